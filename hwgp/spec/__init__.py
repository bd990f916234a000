"""The behaviour that a user wants, and the readers that get it from files."""
