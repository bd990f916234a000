"""Designs too large for a table: their logic is evolved a window at a time."""
