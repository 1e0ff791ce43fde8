"""The classes that follow from an own game's description: its rules, its state in play, and its policies' view."""

from collections.abc import Iterator
from functools import cache
from typing import Any, ClassVar, NamedTuple

from ..base import fields
from ..base.fields import BySeat, Field, adjusted, count, field, row
from ..base.kinds import Real, Whole
from ..base.limits import MOST_LOCALS
from ..base.rules import Group, Rules, box_minutes_key, rule_key
from ..engine.definition.words import Facts, FactWords
from ..engine.kernel.game import GameInPlay
from ..engine.kernel.recording import column
from ..engine.kernel.seats import Seats
from ..jit.cache import digest
from ..jit.steps import step
from ..measure.metrics import in_ticks
from ..plugins.window.window import BaseView, Shown
from .description import BOX_MINUTES, Description, OwnField

_SECONDS = Real(0, 3600, 2)


class Pace(Group):
    """How long things take at a real table."""

    turn: float = rule_key(5, _SECONDS, "seconds per turn at a real table (an assumption)")
    roll: float = rule_key(3, _SECONDS, "seconds per roll or draw (an assumption)")
    decision: float = rule_key(3, _SECONDS, "seconds per decision (an assumption)")


class OwnRules(Rules):
    """The keys that every own game has."""

    max_length: int = rule_key(10_000, Whole(1, 100_000_000), "turns after which a game counts as unfinished")
    pace: Pace = Pace()
    box_minutes: tuple[float, ...] = box_minutes_key()

    is_checked_in_play = True


def ticks_of(rules: OwnRules) -> tuple[float, list[int]]:
    """The step of the game's clock, in seconds, and the steps per turn, roll and decision."""
    return in_ticks(rules.pace.turn, rules.pace.roll, rules.pace.decision)


class Tables(NamedTuple):
    """What the steps read as `game.tables`."""

    per_turn: int  # ticks of the clock
    per_roll: int
    per_decision: int

    @classmethod
    def of(cls, rules: OwnRules) -> "Tables":
        """The tables for these rules."""
        return cls(*ticks_of(rules)[1])


class OwnGameInPlay(GameInPlay):
    """The state that every own game has. A subclass adds the designer's fields, each under its `stored_name`."""

    rules: OwnRules
    tables: Tables

    turn = field("the number of this one, from 1. It is 0 as the game is set up")
    seat = field("whose turn it is")
    out = field("those who are knocked out", Seats)
    plays_next = field("the seat that is to have the next turn, from 1, or 0")
    is_finished = field("whether the game ends with this turn", bool)
    named_winners = field("those who are then to win, if any are named", Seats)
    position = field("in the stream of its dice")
    local_numbers: Any = adjusted(row(MOST_LOCALS, "those in hand, for the learner"), length=lambda game: 0)

    leader = field("the last sole leader", Seats)
    lead_changes = count("times that the sole leader changed")
    rolls = field("rolls and draws")
    decisions = field("those that were asked")

    @property
    @step
    def may_overflow(self) -> bool:
        """Whether the next turn could take a count past 32 bits. It would be stopped long before its billionth roll."""
        return max(self.rolls, self.decisions) >= 2**30

    @column()
    def ticks(self) -> int:
        """The time at a real table, in the steps of the game's clock."""
        tables = self.tables
        return tables.per_turn * self.length + tables.per_roll * self.rolls + tables.per_decision * self.decisions


class OwnView(BaseView):
    """What a policy sees of every own game. A subclass adds the designer's keys and fields."""

    _GAME = OwnGameInPlay
    _SINGLE: ClassVar[tuple[str, ...]]  # the designer's fields of each sort, by their stored names
    _ROWS: ClassVar[tuple[str, ...]]
    _BY_SEAT: ClassVar[tuple[str, ...]]
    _game: OwnGameInPlay

    players: int
    max_length: int
    turn: int

    @property
    def seats(self) -> range:
        """From 1 to `players`."""
        return range(1, self.players + 1)

    def _facts(self) -> Iterator[int]:
        game = self._game
        yield self._seats_on(game.seat)
        yield game.is_finished
        yield self._seats_on(game.plays_next - 1) if game.plays_next else -1
        for number in _stored(game, self._SINGLE):
            yield number
        for numbers in _stored(game, self._ROWS):
            for number in numbers:
                yield number

    def _facts_of_seat(self, seat: int) -> Iterator[int]:
        yield seat in self._game.out
        for numbers in _stored(self._game, self._BY_SEAT):
            yield numbers[seat]

    def _local(self, place: int) -> int:
        return int(self._game.local_numbers.at(place))


def facts_in(description: Description) -> Facts:
    """The words for what its view gives the learner."""

    def having(*forms: str) -> list[OwnField]:
        return [each for each in description.fields if each.form in forms]

    of_position = [FactWords(clauses={0: "it is your turn"}), FactWords(), FactWords()]
    of_position += [FactWords(f"“{each.text}”") for each in having("field", "count")]
    of_position += [
        FactWords(f"“{each.text}” in place {place}") for each in having("row") for place in range(each.size)
    ]
    by_seat = having("per_seat", "score")
    of_seat = [FactWords(), *(FactWords(f"“{each.text}”") for each in by_seat)]
    return Facts(of_position, of_seat, 1 + by_seat.index(description.score))


def _named(description: Description, *forms: str) -> tuple[str, ...]:
    return tuple(stored_name(each.name) for each in description.fields if each.form in forms)


def _stored(game: Any, names: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple(getattr(game, name) for name in names)


def stored_name(name: str) -> str:
    """The name of a designer's field in the state, where it cannot meet any of ours."""
    return f"own_{name}"


class Classes(NamedTuple):
    """Those of one own game."""

    rules: type[OwnRules]
    game: type[OwnGameInPlay]
    view: type[OwnView]


@cache
def classes_for(description: Description) -> Classes:
    """The classes that a description declares."""
    keys = {each.name: rule_key(each.default, each.kind, each.text, each.ruling) for each in description.keys}
    rules = _subclass(OwnRules, keys, dict.fromkeys(keys, Any))
    stored = {stored_name(each.name): _declaration(each) for each in description.fields}
    game = _subclass(OwnGameInPlay, stored, {"rules": rules})

    shown = {}
    for key in description.keys:
        if key.name != BOX_MINUTES:
            shown[key.name] = Shown(
                f"rules.{key.name}", list[int] if isinstance(key.default, tuple) else type(key.default)
            )
    for each in description.fields:
        gives = {"row": list[int], "per_seat": BySeat, "score": BySeat}.get(each.form, int)
        shown[each.name] = Shown(stored_name(each.name), gives)
    hidden = {
        "_GAME": game,
        "_VARIETY": digest(description),
        "_SINGLE": _named(description, "field", "count"),
        "_ROWS": _named(description, "row"),
        "_BY_SEAT": _named(description, "per_seat", "score"),
    }
    return Classes(rules, game, _subclass(OwnView, shown | hidden, {}))


def _subclass(base: Any, members: dict[str, Any], annotations: dict[str, Any]) -> Any:
    return type(base.__name__, (base,), {**members, "__annotations__": annotations, "__module__": __name__})


def _declaration(own: OwnField) -> Field:
    declared: Any = row(own.size, own.text) if own.form == "row" else getattr(fields, own.form)(own.text)
    named: Field = adjusted(declared, column=own.name)
    return named
