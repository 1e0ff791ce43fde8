"""What a Tuttugo policy sees."""

from typing import NamedTuple

import numpy as np

from ...jit.compiling import Array, Record, inlined, layout
from ...jit.lanes import WIDTH, count
from ...jit.memory import read_only
from ...plugins.policy import Interface
from ...plugins.policy_calls import POSITION_FIELDS, stream_of
from .rules import BLUE, COLOURS, GREEN, YELLOW

# A set of free chips has bit 0 for blue, bit 1 for green and bit 2 for yellow.
ALL_FREE = 0b111
FREE_COLOURS = np.array(
    [([colour for colour in (BLUE, GREEN, YELLOW) if free >> colour - 1 & 1] + [0] * 3)[:3] for free in range(8)]
)

POSITION = layout(
    f"{POSITION_FIELDS} players free pot ante roller direction streak heads_up",
    stacks=(np.int32, WIDTH),
    die=(np.int64, 5),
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


@inlined
def view_of(position: Record) -> View:
    return View(
        read_only(FREE_COLOURS[position.free][: count(position.free)]),
        read_only(position.die[:]),
        read_only(position.stacks[: position.players]),
        np.int64(position.stacks[position.seat]),  # type: ignore[arg-type]
        position.pot,
        position.ante,
        position.heads_up != 0,
        position.seat + 1,
        position.roller + 1,
        position.direction,
        position.streak != 0,
        stream_of(position),
    )


INTERFACE = Interface("tuttugo", ("pick",), POSITION, view_of, {name: colour for colour, name in enumerate(COLOURS)})
