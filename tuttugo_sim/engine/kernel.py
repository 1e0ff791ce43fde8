"""What a game's kernel is made of, and what the engine gives each game in play."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..jit.compiling import Array
from ..jit.steps import State, Watcher, only_if, rarely, step
from ..jit.steps.control import Range
from ..jit.streams import policy_below, random_below
from ..measure.columns import CORE_COLUMNS, LENGTH, WINNERS, Columns
from ..plugins.calls import call_each
from ..plugins.policy import Policy
from ..plugins.policy_calls import callees
from .block import Block, IllegalAnswer
from .seats import Seats


class GameInPlay(State):
    """Every field is 0 as a game starts. The game ends when it has winners, is cut off or reaches `max_length`."""

    rules: Any
    setup: Any
    block: Block

    number: int  # within the block
    key: int
    other_key: int
    third_key: int
    policy_draws: int
    lapse_luck: int = only_if(lambda game: getattr(game.setup, "mistakes", None) is not None)
    length: int  # rounds or turns
    winners: Seats
    cut_off: int  # which of the kernel's `cut_offs` ended it, from 1

    @property
    def seats(self) -> Any:
        return Range(self.rules.players)

    @property
    def everyone(self) -> Seats:
        return Seats((1 << self.rules.players) - 1)

    @property
    def has_house_rules(self) -> bool:
        """This is known as the kernel is compiled."""
        return self.block.house is not None

    @property
    def is_outgrowing(self) -> bool:
        """Whether the next `play_on` could take a field past 32 bits."""
        return False


@dataclass(frozen=True, eq=False)
class Kernel:
    game: type[GameInPlay]
    start: Callable[[Any], None]
    play_on: Callable[[Any], None]  # moves a game on by a short stretch: a round, or a toss
    setup: Callable[[Any, Sequence[Policy], Sequence[Any]], Any]  # from the rules, the seats and their tactics
    fixed_position: Callable[[Any], dict[str, Any]]  # what the rules fix of the position that a policy sees
    recorded_game: type[GameInPlay]  # with the fields that the recorder adds
    recorder: Watcher
    columns: Callable[[Any], Columns]
    logger: Watcher
    cut_offs: tuple[str, ...] = ()  # each way but `max_length` to be unfinished, as it follows "cut off"


def luck(game: GameInPlay, ways: int, position: int) -> Any:
    """The number from 0 to `ways` - 1 at a position in the game's stream."""
    return random_below(ways, game.key, game.other_key, game.third_key, position)


@step
def whim(game: GameInPlay, ways: int) -> Any:
    """The policies' next random number."""
    game.policy_draws += 1
    return policy_below(ways, game.key, game.other_key, game.third_key, game.policy_draws)


class OwnPolicies(NamedTuple):
    """A setup's `own`, by decision. Where it is None, the asking is compiled out."""

    seats: Any  # a bit for each seat that has a function
    callees: tuple[Array, ...]


def own_policies(seats: Sequence[Policy], tactics: Sequence[object], *decisions: str) -> OwnPolicies | None:
    """For the seats that have no tactics."""
    asked = {seat: seats[seat] for seat, each in enumerate(tactics) if each is None}
    found = tuple(callees(asked, decision) for decision in decisions)
    return OwnPolicies(np.array([each[:, 2].sum() for each in found]), found) if asked else None


def decides_itself(game: GameInPlay, seat: int, decision: int) -> Any:
    """Whether a designer's function makes this decision for the seat."""
    return game.setup.own is not None and Seats(game.setup.own.seats[decision]).__contains__(seat)


@step
def ask(game: GameInPlay, seat: int, decision: int) -> int:
    """Puts `block.position` to that function. An answer that is out of all range comes back as -1."""
    position = game.block.position
    position.key, position.other_key, position.third_key = game.key, game.other_key, game.third_key
    position.number, position.seat, position.draws = game.number, seat, game.policy_draws
    call_each(game.setup.own.callees[decision], position)
    game.policy_draws = position.draws
    answer: int = position.answer
    return answer


@step
def insist(legal: bool, reason: str) -> None:
    if rarely(not legal):
        raise IllegalAnswer(reason)


@step
def hand_in(game: GameInPlay, outcome: Any) -> None:
    """The end of a game. A recorder fills in the rest of the row."""
    outcome[WINNERS], outcome[LENGTH] = game.winners, game.length


def write_columns(game: GameInPlay, outcome: Any, names: Sequence[str], worked_out: dict[str, Any]) -> None:
    """A column that is not `worked_out` is the field of its name."""
    for place, name in enumerate(names[len(CORE_COLUMNS) :], len(CORE_COLUMNS)):
        outcome[place] = worked_out[name] if name in worked_out else getattr(game, name)


@step
def note(game: GameInPlay, *event: int) -> None:
    """Logs what happened, the seat and up to three numbers. Events beyond the log's end are only counted."""
    log = game.block.log
    log[0][0] += 1
    if log[0][0] < len(log):
        for place, number in enumerate(event):
            log[log[0][0]][place] = number
