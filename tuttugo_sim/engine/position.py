"""A position as a designer describes it, and what a game's adviser says of the moves there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..base import names
from ..base.errors import InputError, shown
from ..base.rules import Key
from ..base.values import as_table
from ..plugins.policy import Policy


class Fact(NamedTuple):
    value: Any
    meaning: str
    assumed: bool


class Position:
    """What was typed after `--at`. An adviser takes the keys that count there, and `facts` remembers them."""

    def __init__(self, keys: Mapping[str, Key], typed: object) -> None:
        if not isinstance(typed := as_table(typed), Mapping):
            raise InputError(f"at must be a table of keys and values, not {shown(typed)}.", "at")
        self.keys, self.given, self.facts = keys, dict[str, Any](), dict[str, Fact]()
        for spelling, value in typed.items():
            if (name := names.choose(spelling, keys, "part of a position", "at")) in self.given:
                raise InputError(f"{name} is given twice.", "at")
            self.given[name] = keys[name].kind.read(name, value)

    def take(self, name: str, default: Any) -> Any:
        return self.settle(name, self.given.get(name, default))

    def settle(self, name: str, value: Any) -> Any:
        self.facts[name] = Fact(value, self.keys[name].meaning, name not in self.given)
        return value

    def impossible(self, name: str, reason: str) -> InputError:
        fact = self.facts.get(name) or Fact(self.given[name], "", False)
        source = " (the default)" if fact.assumed else ""
        return InputError(f"{name} = {shown(fact.value)}{source} is impossible here: {reason}.", name)

    def refuse_the_rest(self) -> None:
        """A key that was never taken would be ignored in silence."""
        for name, value in self.given.items():
            if value and name not in self.facts:
                raise self.impossible(
                    name, f"it has no place in this position under these rules (it means: {self.keys[name].meaning})"
                )


class Move(NamedTuple):
    name: str
    value: float
    words: str  # as an order: "toss 3 dice"
    details: Mapping[str, Any] = {}


@dataclass(frozen=True)
class Appraisal:
    moves: list[Move]  # of equal ones, the solved policies play the first
    unit: str  # of a move's value: a share of games won, or points
    notes: list[str]
    why_forced: str = ""  # a sentence, if there is only one move
    seat: int | None = None  # whose move it is, if not simply the reader's
    chances: list[float] = field(default_factory=list)  # to win, by seat
    condition: str = ""  # if the chances are not for the table asked about, what they are for: "against one rival"


class Adviser(NamedTuple):
    keys: Mapping[str, Key]
    objectives: tuple[str, ...]  # the first is the default
    appraise: Callable[[Any, Sequence[Policy], str, Position], Appraisal]  # rules, the policies given, objective
