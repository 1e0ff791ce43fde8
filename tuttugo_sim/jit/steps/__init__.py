"""The step compiler. A `@step` is a rule written for one game in plain Python, and compiled to play many at once.

How a step becomes machine code:

1. `python` finds its syntax tree and runs it once, on stand-ins for the game's numbers. A stand-in does no sum:
   `a + b` writes an instruction of LLVM's, a portable assembly language. `library` has Python's built-in functions.
2. `data` has the stand-ins for a game's state, and for variables, lists and tables.
3. In `machine`, each instruction works on a vector with one game in each *lane*. Where games disagree about an `if`,
   both arms run, and a *mask* lets each assignment change only the lanes that took its arm.
4. LLVM optimises the instructions and turns them into code for this processor (`kernels`).

A step means what it means in Python, or is refused with a `StepError` that has its file and line. A lane has 32 bits
and a scalar kernel 64, so a *checked* step raises OverflowError for a number that does not fit. Every step is checked
but this package's own, which for speed must keep their numbers, shifts and indexes in range by themselves.
docs/internals/kernels.md lists what a step may use.
"""

from .data.arrays import (
    LaneArray,
    StepArray,
    StepRecord,
    append_row,
    array_at,
    pick,
    read_flag,
    small_table,
)
from .data.rows import Counts, counts
from .data.sequences import Range
from .data.state import State
from .data.totals import add_with_squares
from .kernels import StepKernel
from .library.marks import library_step
from .machine.control import counted_loop, rarely
from .machine.numbers import raise_if
from .machine.storage import Cell
from .machine.values import Packed, out_of_reach, part, reciprocal, rounded_quotient
from .pool import for_each_game, for_game_in, games_in_play, lane_number, pool_size
from .python.source import StepError
from .watching import Watcher, cuts_before, step

__all__ = [
    "Cell",
    "Counts",
    "LaneArray",
    "Packed",
    "Range",
    "State",
    "StepArray",
    "StepError",
    "StepKernel",
    "StepRecord",
    "Watcher",
    "add_with_squares",
    "append_row",
    "array_at",
    "counted_loop",
    "counts",
    "cuts_before",
    "for_each_game",
    "for_game_in",
    "games_in_play",
    "lane_number",
    "library_step",
    "out_of_reach",
    "part",
    "pick",
    "pool_size",
    "raise_if",
    "rarely",
    "read_flag",
    "reciprocal",
    "rounded_quotient",
    "small_table",
    "step",
]
