"""A circuit against a spec. Nothing here shares code with the search."""
