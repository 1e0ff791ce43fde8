"""Steps 64 games together, and starts the next game in a lane as soon as its own has ended."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..base.rules import Rules
from ..jit.compiling import Array, Record, inlined, layout
from ..jit.lanes import WIDTH, first
from ..jit.streams import game_key
from ..measure.columns import LENGTH, WINNERS
from .block import Block, heed_stop

# While one group waits for a look-up, the processor can work on the next.
GROUPS = 4
NOT_COVERED = -1  # as `winners`: the game left the range that 32-bit lanes can hold


def covers(keys: str, rules: Rules) -> bool:
    """Whether every rule that is not among `keys` has its default."""
    return all(key.partition(".")[0] in keys.split() for key in rules.differences(type(rules)()))


def lane_layout(numbers: str, **rows: int) -> np.dtype[Any]:
    """The record of one group: a vector for each of `numbers`, and the given count for each of `rows`."""
    vectors = f"game key other_key winners length {numbers}".split()
    shapes = dict.fromkeys(vectors, (WIDTH,)) | {name: (count, WIDTH) for name, count in rows.items()}
    return layout("", **{name: (np.int32, shape) for name, shape in shapes.items()})


@inlined
def play_pool(
    setup: Any,
    block: Block,
    groups: Array,
    start: Callable[[Any, Record, int], None],
    step: Callable[[Any, Array], int],
) -> bool:
    """`start` sets up a lane. `step` moves all games on and returns a bit for each that ended."""
    games = len(block.outcomes)
    started = finished = steps = 0
    idle = -1
    while finished < games:
        heed_stop(block.stop, steps)
        while idle:
            place = first(idle)
            idle &= idle - 1
            group, lane = groups[place // WIDTH], place % WIDTH
            # Lanes past the last game play on for nothing, which is cheaper than masking them.
            if steps and group.game[lane] < games:
                if group.winners[lane] == NOT_COVERED:
                    return False
                block.outcomes[group.game[lane], WINNERS] = group.winners[lane]
                block.outcomes[group.game[lane], LENGTH] = group.length[lane]
                finished += 1
            key = game_key(block.seed_key, block.first + started)
            group.game[lane], group.key[lane], group.other_key[lane] = min(started, games), key, key >> 32
            group.length[lane] = 0
            start(setup, group, lane)
            started += 1
        idle = step(setup, groups)
        steps += 1
    return True
