"""`advise fill-or-bust`: every legal move in one position, with its value.

`adviser.py` reads the position (`turn_state.py`, `scores.py`), has a solver work down to its turn points,
and reads the moves off that solver's values (`legal_moves.py`).
"""
