"""Plays the game."""
