"""A designer's timed games: reading their sheet, and holding it against the model.

`reading.py` leads from a file to its games. Each row and column is understood, or is shown not to matter, or else is
asked back with an error that names it.
"""
