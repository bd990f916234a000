"""The guided search, in which every individual is correct and only its structure evolves."""
