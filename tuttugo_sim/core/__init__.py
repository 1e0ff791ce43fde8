"""What any game needs. Nothing here knows a particular game."""
