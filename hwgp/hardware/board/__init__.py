"""Boards, and the way from a design to its bitstream."""
