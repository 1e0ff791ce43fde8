"""Play for the win, between two players: a turn is worth the chance of winning from the scores that it leaves.

`positions.py` lists the pairs of scores, `turn.py` solves a turn from one, and `value_iteration.py` repeats that
until no chance moves. `best_play.py` is the way in, and `moves.py` makes a table for the policy `best_win`.
"""
