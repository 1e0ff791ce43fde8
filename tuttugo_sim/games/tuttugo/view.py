"""What a Tuttugo policy sees."""

from typing import NamedTuple

import numpy as np

from ...base.limits import MOST_PLAYERS
from ...jit.compiling import Array, Record, spliced
from ...jit.memory import lane_of, read_only, whole
from ...jit.steps.machine.lanes import POOL
from ...plugins.policy import PolicyInterface
from ...plugins.position import position_layout
from .rules import BLUE, COLOURS, GREEN, YELLOW

# A set of free chips has bit 0 for blue, bit 1 for green and bit 2 for yellow.
ALL_FREE = 0b111
FREE_COLOURS = [[colour for colour in (BLUE, GREEN, YELLOW) if free >> colour - 1 & 1] for free in range(8)]
_PADDED = np.array([[*colours, 0, 0, 0][:3] for colours in FREE_COLOURS])  # for compiled code
_HOW_MANY = np.array(list(map(len, FREE_COLOURS)))

POSITION = position_layout(
    "free roller direction streak heads_up",
    "pot ante",
    stacks=(np.int64, (MOST_PLAYERS, POOL)),
    die=(np.int64, 5),
    players=(np.int64,),
)


class View(NamedTuple):
    """Stacks and pot are as the round began, before anyone paid."""

    free: Array  # the colours that can still be picked
    die: Array  # faces by colour: die[BLUE], die[TUTTUGO]
    stacks: Array  # every seat's DD, seat 1 first
    stack: int  # the picker's DD
    pot: int
    ante: int  # the ante called in heads-up, and 0 at the table
    heads_up: bool
    seat: int  # the picker's, from 1
    roller: int  # the roller's seat, from 1
    direction: int  # 1 towards higher seats, -1 towards lower; 1 in heads-up
    streak: bool  # a T now would be a double
    stream: int


@spliced
def view_of(position: Record, lane: int, stream: int) -> View:
    free, seat = position.free[lane], position.seat[lane]
    return View(
        read_only(_PADDED[free][: _HOW_MANY[free]]),
        read_only(position.die[:]),
        lane_of(position.stacks, lane, position.players),
        position.stacks[seat, lane],
        position.pot[lane],
        position.ante[lane],
        position.heads_up[lane] != 0,
        seat + 1,
        position.roller[lane] + 1,
        whole(position.direction[lane]),
        position.streak[lane] != 0,
        stream,
    )


INTERFACE = PolicyInterface(
    "tuttugo", ("pick",), POSITION, view_of, {name: colour for colour, name in enumerate(COLOURS)}, has_mistakes=True
)
