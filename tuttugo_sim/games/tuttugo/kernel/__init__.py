"""The kernel that plays Tuttugo. Start with `play.py`, which has the rules: the other files serve it or watch it."""
