"""Lays the rules and the policies out as the run-time values that the kernels read."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array, Record, inlined, layout, record
from ....jit.lanes import WIDTH, Lanes, where
from ....jit.streams import below
from ....plugins.policy import Policy
from ....plugins.policy_calls import callees
from ..policies import AT_RANDOM, FIRST_FREE, Tactics
from ..rules import BLUE, GREEN, RED, TUTTUGO, YELLOW, TuttugoRules
from ..view import ALL_FREE

NOBODY = WIDTH - 1  # a seat that is always empty
NO_OWNERS = 0xFFFF0  # four bits a face; red's are left for the roller
# Round n draws from position 16 n on, so that two settings share each round's roll whatever went before.
DRAWS_PER_ROUND = 16

_NUMBERS = (
    "players total_dd stake steal first_ante ante_step ante_factor highest_ante max_length "
    "broke_tuttugo_counts double_flips_twice streak_resets lone_holder_wins"
)
RULES = layout(
    f"{_NUMBERS} everyone faces picks_at_random",
    stacks=(np.int32, WIDTH),
    plans=(np.int32, WIDTH),  # by seat: two bits for each set of free chips
    die=(np.int64, 5),
    face_starts=(np.int64, 5),
    callees=(np.int64, (WIDTH, 2)),
)


class Setup(NamedTuple):
    rules: Record
    following: Array
    owners: Array  # by the three pickers, if all picks are known beforehand
    # True if they are not. Otherwise None, which gets a kernel without the picking.
    picks_vary: bool | None


def lay_out(rules: TuttugoRules, seats: Sequence[Policy], plans: Sequence[Tactics | None]) -> Setup:
    faces = rules.die.faces
    padded = [*plans, *[FIRST_FREE] * (WIDTH - len(plans))]
    picks = [plan or FIRST_FREE for plan in padded]
    values = record(
        RULES,
        **{name: getattr(rules, name) for name in _NUMBERS.split()},
        everyone=(1 << rules.players) - 1,
        faces=sum(faces),
        picks_at_random=any(AT_RANDOM in plan for plan in picks),
        stacks=rules.stacks,
        plans=[sum(colour << 2 * free for free, colour in enumerate(plan)) for plan in picks],
        die=faces,
        face_starts=np.cumsum((0, *faces[:-1])),
        callees=callees(seats, "pick") * np.array([plan is None for plan in padded])[:, None],
    )
    return Setup(
        values, _following(rules.players), _owners(tuple(picks)), bool(None in plans or values.picks_at_random) or None
    )


@lru_cache(maxsize=16)
def _owners(picks: tuple[Tactics, ...]) -> Array:
    pickers, plans = np.arange(WIDTH**3), np.array(picks).clip(BLUE)
    owners, free = np.full_like(pickers, NO_OWNERS), np.full_like(pickers, ALL_FREE)
    for place in range(3):
        colour = plans[nth(pickers, place), free]
        owners, free = with_owner(owners, colour, nth(pickers, place)), free & ~(1 << colour - 1)
    return owners.astype(np.int32)


@cache
def _following(players: int) -> Array:
    """For each set of seats, starting seat and direction: the first three members met on the way round."""
    members, start, backwards = np.indices((1 << players, WIDTH, 2))
    met, seats, together = np.zeros_like(members), np.full_like(members, 0xFFF), np.zeros_like(members)
    for distance in range(1, players + 1):
        seat = (start + distance * (1 - 2 * backwards)) % players
        counts = (members >> seat & 1) * (met < 3)
        seats ^= counts * (seat ^ NOBODY) << 4 * met
        together |= counts << seat
        met += counts
    table: Array = (together << 12 | seats).astype(np.int32).ravel()
    return table


@inlined
def face_of(rules: Record, drawn: Lanes) -> Lanes:
    """The colours come first on the die, and T last."""
    side, starts = below(drawn, rules.faces), rules.face_starts
    face = where(side >= starts[GREEN], GREEN, where(side >= starts[BLUE], BLUE, RED))
    return where(side >= starts[TUTTUGO], TUTTUGO, where(side >= starts[YELLOW], YELLOW, face))


@inlined
def next_three(setup: Setup, members: Lanes, seat: Lanes, backwards: Lanes) -> Lanes:
    """The first three of `members` after `seat`, which itself comes last. Read it with `nth` and `all_of`."""
    return setup.following[members << 5 | seat << 1 | backwards]


@inlined
def nth(three: Lanes, place: int) -> Lanes:
    return three >> 4 * place & NOBODY


@inlined
def all_of(three: Lanes) -> Lanes:
    return three >> 12


@inlined
def with_owner(owners: Lanes, colour: Lanes, seat: Lanes) -> Lanes:
    """`nth(owners, face)` is then the seat that holds a face's chip."""
    return owners ^ (seat ^ NOBODY) << 4 * colour
