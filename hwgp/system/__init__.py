"""Designs of many parts: compositions, the library, voting and the planner."""
