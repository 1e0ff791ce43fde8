"""`@step`: a rule written for one game, in plain Python, and compiled to play many at once.

A step may use whole numbers and truths, `if`, `and`, `or`, `not`, `in`, `for` over a `range`, `min`, `max`, `abs`
and `return`. `while`, `raise`, `//` and `%` of a game's numbers belong under `if rarely(...)`. An index must be in
range, and is never negative. A step is not a function to call: it runs once, while a kernel is compiled.
"""

from .control import rarely
from .lookups import is_raised, pick, small_table
from .numbers import Packed, is_beyond, out_of_reach, part, reciprocal, rounded_quotient
from .state import Counts, State, counts, only_if, rows
from .watching import Watcher, step

__all__ = [
    "Counts",
    "Packed",
    "State",
    "Watcher",
    "counts",
    "is_beyond",
    "is_raised",
    "only_if",
    "out_of_reach",
    "part",
    "pick",
    "rarely",
    "reciprocal",
    "rounded_quotient",
    "rows",
    "small_table",
    "step",
]
