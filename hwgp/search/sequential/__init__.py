"""Circuits with state: the logic between their registers is a table for the guided search."""
