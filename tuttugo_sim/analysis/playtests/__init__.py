"""A designer's timed games: reading their sheet, and holding it against the model.

`calibrate.py` is the way in, and `reading.py` leads from a file to its games. Each row under the header is a game
unless it says otherwise (`left_out.py`). A column is read if its heading is known, and is otherwise ignored
(`columns.py`). Whatever is in between, and would change the fit, is asked back with an error that names its place.
"""
