"""One turn as both solvers see it, and best play in it once each way of ending it has a value.

`tosses.py` lists what dice can offer, and `model.py` packs that and the deck into arrays. `induction.py` works back
from the most turn points to none, in the arrays of `workspace.py`. `move_writer.py` writes its choices down.
"""
