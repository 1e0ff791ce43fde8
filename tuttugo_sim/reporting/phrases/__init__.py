"""Keys, policies and figures in the game's words. Nothing here decides what is worth saying."""
