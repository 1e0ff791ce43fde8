"""What a game is, and the pool that plays a block of games."""
