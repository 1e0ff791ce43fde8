"""The kernel that plays Fill or Bust. Start with `play.py`, which has the rules: the rest serve it or watch it."""
