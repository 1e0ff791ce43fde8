"""Play for points: a turn is worth what it banks, whatever the scores.

`turn.py` solves one turn, and `long_run.py` finds the mean of many. `best_play.py` finds the best moves.
"""
