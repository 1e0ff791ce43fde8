"""Play for points: a turn is worth what it banks, whatever the scores.

`turn.py` values the ways a turn can end. `best_play.py` finds the best moves, and `given_play.py` values any others.
"""
