"""A game's adviser: the position that a designer describes to `advise`, and what it says of the moves there."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...base import names
from ...base.aliases import Keys
from ...base.errors import InputError, add_once, shown
from ...base.rules import Key
from ...base.values import as_table
from ...plugins.policy import Lineup


class Fact(NamedTuple):
    """One key of a position, as the advice shows it."""

    value: Any
    meaning: str
    assumed: bool  # it took its default


class Position:
    """What was typed after `--at`. An adviser takes the keys that count there, and `facts` remembers them."""

    def __init__(self, keys: Mapping[str, Key], typed: object) -> None:
        self.keys = keys
        self.given: Keys = {}
        self.facts: dict[str, Fact] = {}
        typed = as_table(typed)
        if not isinstance(typed, Mapping):
            raise InputError(f"at must be a table of keys and values, not {shown(typed)}.", "at")
        for spelling, value in typed.items():
            name = names.choose(spelling, keys, "part of a position", "at")
            add_once(self.given, name, keys[name].kind.read(name, value), "at")

    def take(self, name: str, default: Any) -> Any:
        """The value given for a key, or else the default. Either becomes a fact."""
        return self.settle(name, self.given.get(name, default))

    def settle(self, name: str, value: Any) -> Any:
        """Makes this value a fact, whatever was given, and returns it."""
        self.facts[name] = Fact(value, self.keys[name].meaning, name not in self.given)
        return value

    def impossible(self, name: str, reason: str) -> InputError:
        """The error for a value that the rules or the rest of the position rule out."""
        fact = self.facts.get(name) or Fact(self.given[name], "", False)
        source = " (the default)" if fact.assumed else ""
        return InputError(f"{name} = {shown(fact.value)}{source} is impossible here: {reason}.", name)

    def refuse_the_rest(self) -> None:
        """Refuses a key that was given but never taken, which would otherwise be ignored in silence."""
        for name, value in self.given.items():
            if value and name not in self.facts:
                meaning = self.keys[name].meaning
                raise self.impossible(name, f"it has no place in this position under these rules (it means: {meaning})")


class Move(NamedTuple):
    """A legal move, and what it is worth."""

    name: str
    value: float
    words: str  # as an order: "toss 3 dice"
    details: Mapping[str, Any] = {}  # further fields for the JSON


@dataclass(frozen=True)
class Appraisal:
    """What an adviser says of a position."""

    moves: list[Move]  # of equal ones, the solved policies play the first
    unit: str  # of a move's value: a share of games won, or points
    notes: list[str]
    why_forced: str = ""  # a sentence, if there is only one move
    seat: int | None = None  # whose move it is, if not simply the reader's
    chances: list[float] = field(default_factory=list)  # to win, by seat
    condition: str = ""  # if the chances are not for the table asked about, what they are for: "against one rival"


class Adviser(NamedTuple):
    """What a game needs for `advise`: the keys of a position, and a function that values each legal move."""

    keys: Mapping[str, Key]
    objectives: tuple[str, ...]  # the first is the default
    # From the rules, the policies given, the objective and the position.
    appraise: Callable[[Any, Lineup, str, Position], Appraisal]
