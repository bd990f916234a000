"""Circuits in Amaranth."""
