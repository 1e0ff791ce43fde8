"""What can overrule a seat's built-in tactics at a decision: a designer's own policy, and a mistake.

A kernel's setup has a field for each, `own` and `mistakes`. One that no seat needs is None, and is compiled out.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...base.arrays import Array
from ...jit.steps import Packed, array_at, pick, rarely, small_table, step
from ...jit.streams import policy_below
from ...plugins.calls import call_each
from ...plugins.policy import Lineup, Policy
from ...plugins.policy_calls import callees
from ...plugins.window.named import ROW_SIZE
from .block import IllegalAnswer
from .seats import Seats

_CERTAIN = 2**30  # the chance of a mistake is a whole number out of this
_SPREAD = 663_608_943  # _CERTAIN over the golden ratio, whose multiples spread any run of numbers evenly
_MULTIPLIER = 0x915F77F5  # it is 5 modulo 8, so with an odd increment the period is all of 2^32


class OwnPolicies(NamedTuple):
    """The designer's compiled functions. Both fields go by decision."""

    seats: Any  # a bit for each seat that has a function
    callees: tuple[Array, ...]


def own_policies(policies: Mapping[int, Policy], decisions: Iterable[str]) -> OwnPolicies | None:
    """A setup's `own`, for policies by seat. It is None if they have no function for these decisions."""
    by_decision = tuple(callees(policies, decision) for decision in decisions)
    if not any(map(len, by_decision)):
        return None
    return OwnPolicies(np.array([functions[:, 2].sum() for functions in by_decision]), by_decision)


class SetupFromOutside:
    """What `decide` reads of a setup, for a step in a house rule. There a decision has the number of its name.

    Its row in the job's table has the seats that have a function, and the address and the length of its callees.
    """

    shows_options = True

    def __init__(self, window: Any) -> None:
        self._window = window
        self.own = OwnPolicies(_ByDecision(self._seats), _ByDecision(self._callees))  # type: ignore[arg-type]
        self.decides_at_random = _ByDecision(lambda decision: True)

    @property
    def mistakes(self) -> Any:
        """By seat."""
        return self._window.mistakes

    def _row(self, decision: int) -> Any:
        return array_at(self._window.named + 8 * ROW_SIZE * decision, ROW_SIZE, read_only=True)

    def _seats(self, decision: int) -> Any:
        return self._row(decision)[0]

    def _callees(self, decision: int) -> Any:
        row = self._row(decision)
        return array_at(row[1], row[2], 3, read_only=True)


class _ByDecision:
    def __init__(self, item: Any) -> None:
        self._item = item

    def __getitem__(self, decision: int) -> Any:
        return self._item(decision)


@step
def decide(game: Any, seat: int, decision: int, options: Any, form: str) -> Any:
    """The option that the seat takes in a designer's decision: by a mistake, by its policy, or else at random."""
    roll = roll_for_mistake(game, seat)
    is_answered = has_own_policy(game, seat, decision) and not roll.is_mistake
    chosen = 0
    if game.setup.decides_at_random[decision]:  # noqa: SIM102
        if not is_answered:
            place = roll.choice(len(options)) if roll.is_mistake else policy_random_number(game, len(options))
            chosen = options[place] + 0
    if is_answered:
        if game.setup.shows_options:
            _show(game, options)
        chosen = call_policy(game, seat, decision)
        if chosen not in options:
            raise IllegalAnswer("it must be True or False" if form == "ask" else "it must be one of view.options")
    return chosen


@step
def _show(game: Any, options: Any) -> None:
    game.option_count = len(options)
    for place, option in enumerate(options):
        game.options.put(place, option)


@step
def policy_random_number(game: Any, ways: int) -> Any:
    """The next number from 0 to `ways` - 1 in the policies' stream, which never moves the dice."""
    game.policy_draws += 1
    return policy_below(ways, game.key, game.other_key, game.third_key, game.policy_draws)


def has_own_policy(game: Any, seat: int, decision: int) -> Any:
    """Whether a designer's function makes this decision for the seat."""
    return game.setup.own is not None and Seats(game.setup.own.seats[decision]).__contains__(seat)


@step
def call_policy(game: Any, seat: int, decision: int) -> int:
    """What the seat's function answers, as the game stands."""
    game.decider = seat
    call_each(game.setup.own.callees[decision], game.block.window)
    answer: int = game.answer
    return answer


@step
def check_answer(is_legal: bool, reason: str) -> None:
    """Stops the block if a policy's answer is no legal move. The reason follows "it answered X, but"."""
    if rarely(not is_legal):
        raise IllegalAnswer(reason)


def mistake_chance(policy: Policy) -> int:
    """A policy's chance to make a decision at random, as a kernel has it."""
    return round(policy.mistakes * _CERTAIN)


def chances_of_mistakes(seats: Lineup) -> Array | None:
    """A setup's `mistakes`: each seat's chance to make a decision at random."""
    chances = list(map(mistake_chance, seats))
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
def roll_for_mistake(game: Any, seat: int) -> MistakeRoll:
    """Rolls for whether the seat errs. Call it once for each decision.

    The policies' stream is too slow for this, so a game has a linear congruential generator, whose start and increment
    are the game's own. Only its low 32 bits count, as in a lane, and the top ones of those decide.
    """
    if game.setup.mistakes is None:
        return MistakeRoll(0)
    game.mistake_generator = game.mistake_generator * _MULTIPLIER + (game.key | 1)
    rolled = (game.mistake_generator >> 2) & (_CERTAIN - 1)
    return MistakeRoll(rolled - pick(game.setup.mistakes, seat))
