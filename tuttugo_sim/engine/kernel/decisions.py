"""What can overrule a seat's built-in tactics at a decision: a designer's own policy, and a mistake.

A kernel's setup has a field for each, `own` and `mistakes`. One that no seat needs is None, and is compiled out.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...jit.compiling import Array
from ...jit.steps import Packed, pick, rarely, small_table, step
from ...plugins.calls import call_each
from ...plugins.policy import Lineup
from ...plugins.policy_calls import callees
from .block import IllegalAnswer
from .game import GameInPlay
from .seats import Seats

_CERTAIN = 2**30  # the chance of a mistake is a whole number out of this
_SPREAD = 663_608_943  # _CERTAIN over the golden ratio, whose multiples spread any run of numbers evenly
_MULTIPLIER = 0x915F77F5  # it is 5 modulo 8, so with an odd increment the period is all of 2^32


class OwnPolicies(NamedTuple):
    """The designer's compiled functions. Both fields go by decision."""

    seats: Any  # a bit for each seat that has a function
    callees: tuple[Array, ...]


def own_policies(seats: Lineup, tactics: Sequence[object], *decisions: str) -> OwnPolicies | None:
    """A setup's `own`: the functions of the seats that have no tactics."""
    own = {seat: policy for seat, policy in enumerate(seats) if tactics[seat] is None}
    if not own or not decisions:
        return None
    by_decision = tuple(callees(own, decision) for decision in decisions)
    return OwnPolicies(np.array([functions[:, 2].sum() for functions in by_decision]), by_decision)


def has_own_policy(game: GameInPlay, seat: int, decision: int) -> Any:
    """Whether a designer's function makes this decision for the seat."""
    return game.setup.own is not None and Seats(game.setup.own.seats[decision]).__contains__(seat)


@step
def call_policy(game: GameInPlay, seat: int, decision: int) -> int:
    """What the seat's function answers, as the game stands."""
    game.decider = seat
    call_each(game.setup.own.callees[decision], game.block.window)
    return game.answer


@step
def check_answer(is_legal: bool, reason: str) -> None:
    """Stops the block if a policy's answer is no legal move. The reason follows "it answered X, but"."""
    if rarely(not is_legal):
        raise IllegalAnswer(reason)


def chances_of_mistakes(seats: Lineup) -> Array | None:
    """A setup's `mistakes`: each seat's chance to make a decision at random."""
    chances = [round(policy.mistakes * _CERTAIN) for policy in seats]
    return small_table(chances) if any(chances) else None


class MistakeRoll(Packed):
    """Whether one decision is made at random, and how. It is a random number less the seat's chance of a mistake."""

    @property
    def is_mistake(self) -> Any:
        """Whether the decision is made at random."""
        return self.bits < 0

    def choice(self, ways: int) -> Any:
        """The move then made, evenly from 0 to `ways` - 1, for up to 64 ways. It is cheaper than a second draw."""
        spread = (self.bits * _SPREAD) & (_CERTAIN - 1)
        return ((spread >> 6) * ways) >> 24


@step
def roll_for_mistake(game: GameInPlay, seat: int) -> MistakeRoll:
    """Rolls for whether the seat errs. Call it once for each decision.

    The policies' stream is too slow for this, so a game has a linear congruential generator, whose start and increment
    are the game's own. Only its low 32 bits count, as in a lane, and the top ones of those decide.
    """
    if game.setup.mistakes is None:
        return MistakeRoll(0)
    game.mistake_generator = game.mistake_generator * _MULTIPLIER + (game.key | 1)
    rolled = (game.mistake_generator >> 2) & (_CERTAIN - 1)
    return MistakeRoll(rolled - pick(game.setup.mistakes, seat))
