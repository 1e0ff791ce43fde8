"""The record that a kernel shares with a designer's compiled code. It leads to the games, and says what went wrong."""

import numpy as np

from ...base import limits
from ...jit.steps.python.interpreter import MOST_CULPRITS

_MOST_TABLES = 24
EVENT_SIZE = 5  # numbers in a row of a replay's log
NO_RULE = -1  # as the `rule` that is being called: it is a policy

# These stay the same for a block, and so need be read only once for all its lanes.
FIXED = {
    "state": (),  # the address of the games' state
    "in_lanes": (),  # whether that has 32 bits for each of many games, and not 64 for one
    "has_house_rules": (),
    "rules": (),  # the address of the rules' values
    "tables": (_MOST_TABLES, 3),  # each of the game's: its value, or else its address and its shape
    "scratch": (2,),  # the addresses of room for a view's arrays, and for a table's
    "memory": (),  # the address of the house rules'
    "memory_starts": (limits.MOST_HOUSE_RULES,),
    "named": (),  # the address of the job's table of decisions and memories: see `named.py`
    "mistakes": (limits.MOST_PLAYERS,),  # each seat's chance of one
    "log": (),  # the address of a replay's events
    "log_size": (),
    "abandoned": (),  # the address of the watchdog's number
}
_CHANGING = {
    "calls": (),  # it is odd during a call of the designer's code
    "turns": (),  # that an own game has begun, each for many lanes
    "games_shown": (),  # to that code, so far
    "lane": (),  # of the last of them
    "rule": (),  # the house rule that was called last
    "moment": (),
    "answered": (),  # by the policy that was called last
    "culprits": (MOST_CULPRITS,),  # the numbers in an error's message
    "locals": (limits.MOST_LOCALS,),  # the variables of the house rule that is running, for the learner
    "outgrown": (),  # whether a number has been too large for a lane
}
WINDOW = np.dtype([(name, np.int64, shape) for name, shape in (FIXED | _CHANGING).items()])
