"""Records, result folders and their formats."""
