"""`advise fill-or-bust`: every legal move in one position, with its value.

`adviser.py` reads the position (`keys.py`, `turn_state.py`, `scores.py`), solves the turn that it is in
(`move_values.py`) and lists the moves (`legal_moves.py`).
"""
