"""The circuit: its value, its passes, its file and the reference simulator."""
