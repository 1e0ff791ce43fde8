"""Rules written for one game, compiled to play many at once."""
