"""The two things that a game gives the engine to be played: the state of a game in play, and its `Kernel`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Self, get_type_hints

from ...base.fields import adjusted, field, row
from ...base.limits import MOST_OPTIONS
from ...jit.steps import State, Watcher, step
from ...jit.streams import random_below
from ...measure.columns import Columns
from ...plugins.policy import Lineup
from .block import Block
from .decisions import SetupFromOutside, decide
from .rule_values import RuleValues
from .seats import Seats
from .windows import TablesFromOutside


def house_field(text: str, holds: Any = int) -> Any:
    """Declares a field that means something only under house rules. Without them it is always 0, at no cost."""
    return adjusted(field(text, holds), is_kept=lambda game: game.has_house_rules)


def shown_field(text: str, holds: Any = int) -> Any:
    """Likewise for a field that is kept only for a designer's policies and house rules to see."""
    return adjusted(field(text, holds), is_kept=_is_shown)


def _is_shown(game: Any) -> bool:
    return game.has_house_rules or game.setup.own is not None or _has_spectator(game)


def _has_spectator(game: Any) -> bool:
    return game.block.spectator is not None


class GameInPlay(State):
    """The state of one game, to which a subclass adds its own fields.

    Every field is 0 as a game starts. The game ends when it has winners, is cut off or reaches `max_length`.
    """

    # All the games of a block share these. A subclass annotates the first two with its own classes.
    rules: Any
    tables: Any  # a NamedTuple of arrays and numbers, whose `of` works them out from the rules
    has_house_rules: bool  # in a kernel, this is known as it is compiled
    setup: Any  # what `Kernel.make_setup` returned. Only a kernel has this and the next
    block: Block

    number = field("the game's place in the block")
    key = field("the first of the three keys that name its streams of random numbers")
    other_key = field("the second")
    third_key = field("the third")
    policy_draws = field("the random numbers that its policies have used")
    mistake_generator = adjusted(field("its state"), is_kept=lambda game: game.setup.mistakes is not None)

    length = field("rounds or turns so far")
    winners = field("the seats that have won", Seats)
    cut_off = field("which of the kernel's `cut_offs` ended it, counted from 1")

    decider: int = shown_field("the seat that a designer's policy is asked for")
    answer: int = shown_field("what that answered")
    option_count: int = shown_field("of a designer's decision that is in hand")
    options = adjusted(row(MOST_OPTIONS, "those options, which need not be cleared"), length=lambda game: 0)
    has_seeded: bool = shown_field("whether it has seeded Python's and numpy's random numbers", bool)
    took_part = adjusted(field("those who have had a part in this turn", Seats), is_kept=_has_spectator)
    is_finished: bool = house_field("whether a house rule has ended the game", bool)
    named_winners: Seats = house_field("those whom it gave the win, if any", Seats)

    @classmethod
    def tables_for(cls, rules: Any) -> Any:
        """Its `tables` under these rules."""
        return get_type_hints(cls)["tables"].of(rules)

    @classmethod
    def seen_through(cls, window: Any) -> Self:
        """The game in the lane in hand, for a step in a designer's code."""
        rules_class, tables_class = (get_type_hints(cls)[name] for name in ("rules", "tables"))
        return cls.from_outside(
            window.state,
            window.in_lanes != 0,
            rules=RuleValues.lying_at(window.rules, rules_class),
            tables=TablesFromOutside(window, tables_class, rules_class),
            has_house_rules=window.has_house_rules != 0,
            setup=SetupFromOutside(window),
            block=SimpleNamespace(window=window),
        )

    @property
    @step
    def seats(self) -> range:
        """The seats in order."""
        return range(self.rules.players)

    @property
    def everyone(self) -> Seats:
        """The set of all seats."""
        return Seats((1 << self.rules.players) - 1)

    def decide(self, seat: int, decision: int, options: Any, form: str) -> Any:
        """The option that the seat takes in a designer's decision. `form` is the method that asks."""
        self.took_part |= Seats.of(seat)
        return decide(self, seat, decision, options, form)

    def finish(self, named_winners: int) -> None:
        """Notes that a house rule has ended the game, in favour of the seats whose bits are given, if any."""
        self.is_finished = True
        self.named_winners = Seats(named_winners)

    @property
    def may_overflow(self) -> bool:
        """Whether the next `advance` could take a field past 32 bits. Nothing else notices an overflow."""
        return False


@dataclass(frozen=True, eq=False, kw_only=True)
class Kernel:
    """The parts from which the engine compiles the code that plays one game."""

    module: str  # one that imports all the parts, so that the cache sees an edit to any. "" keeps it out of there
    game: type[GameInPlay]
    start: Callable[[Any], None]  # a step that sets a game up
    advance: Callable[[Any], None]  # a step that plays a short stretch, such as a round or a toss
    # From the rules, each seat's policy and each seat's tactics: what the steps read as `game.setup`.
    make_setup: Callable[[Any, Lineup, Sequence[Any]], Any]
    recorder: Watcher  # keeps the counts behind a game's outcome row
    recorded_game: type[GameInPlay]  # `game`, with the fields and the columns that the recorder adds
    columns: Callable[[Any], Columns]  # from the rules: what that row holds
    narrator: Any  # a `Narrator`, which logs the events of a replay and tells them
    # Steps that begin a new pass over the pool. The processor overlaps the lanes of short passes: measure to choose.
    cuts: tuple[Callable[..., Any], ...] = ()
    is_designers: bool = False  # the steps are: they may fail, never end, or make lists
    variety: str = ""  # all that its code depends on, beside the package's own
    cut_offs: tuple[str, ...] = ()  # each way but `max_length` to be unfinished, in words that follow "cut off"


def random_number(game: GameInPlay, ways: int, index: int) -> Any:
    """The number from 0 to `ways` - 1 at an index of the stream that decides the game's dice and cards."""
    return random_below(ways, game.key, game.other_key, game.third_key, index)


@step
def seat_after(game: GameInPlay, seat: int) -> int:
    """The next seat up, or the first one after the last."""
    return 0 if seat == game.rules.players - 1 else seat + 1
