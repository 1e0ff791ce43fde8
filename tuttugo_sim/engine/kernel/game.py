"""The two things that a game gives the engine to be played: the state of a game in play, and its `Kernel`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ...base.aliases import Fields
from ...jit.steps import Range, State, Watcher, only_if, step
from ...jit.streams import policy_below, random_below
from ...measure.columns import Columns
from ...plugins.policy import Lineup
from .block import Block
from .seats import Seats


class GameInPlay(State):
    """The state of one game, to which a subclass adds its own fields.

    Every field is 0 as a game starts. The game ends when it has winners, is cut off or reaches `max_length`.
    """

    # All the games of a block share these.
    rules: Any
    setup: Any  # what `Kernel.make_setup` returned
    block: Block

    number: int  # the game's place in the block

    # Its random numbers. The three keys name its streams.
    key: int
    other_key: int
    third_key: int
    policy_draws: int  # how many its policies have used
    mistake_generator: int = only_if(lambda game: getattr(game.setup, "mistakes", None) is not None)

    length: int  # rounds or turns so far
    winners: Seats
    cut_off: int  # which of the kernel's `cut_offs` ended it, counted from 1

    @property
    def seats(self) -> Any:
        """The seats in order, for a step to loop over."""
        return Range(self.rules.players)

    @property
    def everyone(self) -> Seats:
        """The set of all seats."""
        return Seats((1 << self.rules.players) - 1)

    @property
    def has_house_rules(self) -> bool:
        """Whether any house rule is in force. This is known as the kernel is compiled."""
        return self.block.house is not None

    @property
    def may_overflow(self) -> bool:
        """Whether the next `advance` could take a field past 32 bits. Nothing else notices an overflow."""
        return False


@dataclass(frozen=True, eq=False, kw_only=True)
class Kernel:
    """The parts from which the engine compiles the code that plays one game."""

    game: type[GameInPlay]
    start: Callable[[Any], None]  # a step that sets a game up
    advance: Callable[[Any], None]  # a step that plays a short stretch, such as a round or a toss
    # From the rules, each seat's policy and each seat's tactics: the tables that the steps read as `game.setup`.
    make_setup: Callable[[Any, Lineup, Sequence[Any]], Any]
    # From the rules: the fields of a policy's position that never change.
    fixed_position: Callable[[Any], Fields]
    recorder: Watcher  # fills in a game's outcome row
    recorded_game: type[GameInPlay]  # `game`, with the fields that the recorder adds
    columns: Callable[[Any], Columns]  # from the rules: what that row holds
    logger: Watcher  # logs the events of a replay
    cut_offs: tuple[str, ...] = ()  # each way but `max_length` to be unfinished, in words that follow "cut off"


def random_number(game: GameInPlay, ways: int, index: int) -> Any:
    """The number from 0 to `ways` - 1 at an index of the stream that decides the game's dice and cards."""
    return random_below(ways, game.key, game.other_key, game.third_key, index)


@step
def policy_random_number(game: GameInPlay, ways: int) -> Any:
    """The next number from 0 to `ways` - 1 in the policies' stream, which never moves the dice."""
    game.policy_draws += 1
    return policy_below(ways, game.key, game.other_key, game.third_key, game.policy_draws)


@step
def seat_after(game: GameInPlay, seat: int) -> int:
    """The next seat up, or the first one after the last."""
    return 0 if seat == game.rules.players - 1 else seat + 1
