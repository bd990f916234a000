"""The search: islands, checkpoints, run folders, and the methods that islands run."""
