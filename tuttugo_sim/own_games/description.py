"""What an own game declares, checked, as plain data."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, overload

from ..base import names
from ..base.errors import InputError, PolicyError, concerning, shown
from ..base.fields import Field, members_of, place_of_declaration
from ..base.kinds import Kind, ListOf, Real, Span, Switch, Text, Whole
from ..base.limits import MOST_PLAYERS
from ..base.rules import Rules
from ..base.values import native
from ..jit.steps.data.variables import LONGEST_LIST

LONGEST_KEY = 100  # numbers in a list
MOST_DECLARATIONS = 200
MOST_NUMBERS = 10_000  # in all of a game's fields
BOX_MINUTES = "box_minutes"
_USUAL_LIMIT = 10**9  # of a key that states none
_LARGEST = 10**18
_LABEL = Text(200)
_RANGES = {"players": Whole(2, MOST_PLAYERS), "max_length": Whole(1, 100_000_000)}

# The names that a policy's view, an experiment, playtests, a summary.csv or the outcomes have for something else.
_OF_A_VIEW = ("random", "options", "memory")
_OF_AN_EXPERIMENT = ("pace", "preset", "variant", "policy", "policies", "house_rule", "house_rules", "by_players")
_OF_PLAYTESTS = ("length", "minutes")
_OF_A_SUMMARY = ("metric", "low", "high", "games", "side", "ruling", "verdict")
_OF_THE_OUTCOMES = ("game", "games", "finished", "winner", "winners", "ticks")


@dataclass(frozen=True)
class KeyDeclaration:
    """What `key` was given."""

    default: Any
    text: str
    low: int | None
    high: int | None
    ruling: bool
    place: str

    __get__ = Field.__get__


@overload
def key(default: bool, text: str, *, ruling: bool = False) -> bool: ...
@overload
def key(default: int, text: str, *, low: int | None = None, high: int | None = None) -> int: ...
@overload
def key(default: Sequence[int], text: str, *, low: int | None = None, high: int | None = None) -> list[int]: ...
def key(default: Any, text: str, *, low: int | None = None, high: int | None = None, ruling: bool = False) -> Any:
    """Declares a rule that can be set, swept and tuned: a whole number, a switch or a list of whole numbers.

    `low` and `high` are the least and the most that it may be set to. `audit` tries a switch that is a `ruling`.
    """
    return KeyDeclaration(default, text, low, high, ruling, place_of_declaration())


class OwnKey(NamedTuple):
    """A key of an own game."""

    name: str
    text: str
    default: bool | int | tuple[int, ...]
    low: int
    high: int
    ruling: bool

    @property
    def kind(self) -> Kind[Any]:
        """The values that it takes."""
        if isinstance(self.default, bool):
            return Switch()
        if self.name == BOX_MINUTES:
            return Span(Real(0, 100_000))
        number = Whole(self.low, self.high)
        return ListOf(number, 0, LONGEST_KEY) if isinstance(self.default, tuple) else number


class OwnField(NamedTuple):
    """A field of an own game."""

    name: str
    text: str
    form: Literal["field", "count", "per_seat", "score", "row"]  # the function that declares it
    size: int = 0  # of a row

    @property
    def how_to_change(self) -> str:
        """For code that tries another way to change a field with several numbers."""
        index = "place" if self.form == "row" else "seat"
        return (
            f"{self.name} is a field with a number for each {index}. Write self.{self.name}[{index}] = ..., "
            f"or self.{self.name}[:] = ... for them all, or work on a copy: list(self.{self.name})"
        )


class Description(NamedTuple):
    """All that is needed to read and to report on an own game's results."""

    name: str
    doc: str
    family: tuple[str, ...]  # its own name, and those of the games that it extends
    keys: tuple[OwnKey, ...]
    fields: tuple[OwnField, ...]

    @property
    def score(self) -> OwnField:
        """The field that says who leads."""
        return next(each for each in self.fields if each.form == "score")

    def joined_with(self, earlier: "Description") -> "Description":
        """This one, widened so that it can also read the results of another version of the game."""
        keys = {each.name: each for each in earlier.keys}
        for new in self.keys:
            old = keys.get(new.name, new)
            if type(old.default) is not type(new.default):
                raise InputError(f"the key {new.name} is of another kind on each side, so they cannot be compared.")
            keys[new.name] = new._replace(low=min(old.low, new.low), high=max(old.high, new.high))
        counts = {each.name for each in self.fields if each.form == "count"}
        lacking = [each for each in earlier.fields if each.form == "count" and each.name not in counts]
        kept = [each for each in self.fields if each.name not in {other.name for other in lacking}]
        return self._replace(keys=tuple(keys.values()), fields=(*kept, *lacking))


def describe(game: type, base: type, metric_names: Sequence[str]) -> Description:
    """The description of a class that extends `base`. Whatever is wrong with it is refused with its line."""
    declared = {name: each for name, each in members_of(game).items() if isinstance(each, Field | KeyDeclaration)}
    keys = []
    fields = []
    for name, declaration in declared.items():
        try:
            with concerning(name):
                _check_name(name, declaration, base, metric_names)
                if isinstance(declaration, Field):
                    fields.append(_own_field(name, declaration))
                else:
                    keys.append(_own_key(name, declaration))
        except InputError as error:
            raise PolicyError(f"{declaration.place}: {error}") from None
    family = tuple(each.__name__ for each in game.__mro__ if issubclass(each, base) and each is not base)
    description = Description(game.__name__, inspect.cleandoc(game.__doc__ or ""), family, tuple(keys), tuple(fields))
    problem = _problem_with(description) or _problem_with_methods(game, base)
    if problem:
        raise PolicyError(f"{vars(game)['_place']}: {game.__name__} {problem}")
    return description


def _check_name(name: str, declaration: Field | KeyDeclaration, base: type, metric_names: Sequence[str]) -> None:
    taken = {*vars(base), *_OF_A_VIEW, *_RANGES, BOX_MINUTES}
    if isinstance(declaration, KeyDeclaration):
        taken |= {*dir(Rules), *_OF_AN_EXPERIMENT, *_OF_PLAYTESTS, *_OF_A_SUMMARY}
        taken -= {*_RANGES, BOX_MINUTES}
    elif declaration.is_column and not declaration.is_by_seat:
        taken |= {*_OF_THE_OUTCOMES, *metric_names}
    if name in taken:
        raise InputError(f"every game has that name for something else. Choose another, such as my_{name}.")
    if name.startswith("_"):
        raise InputError("a key or a field cannot begin with an underscore.")


def _label(text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f'it needs a label in quotes, as in ts.field("points in this turn"), not {shown(text)}.')
    return _LABEL.read("its label", text).strip()


def _own_field(name: str, declaration: Field) -> OwnField:
    text = _label(declaration.text)
    if declaration.holds not in (int, bool):
        raise InputError("every field starts at 0, and takes only its label. Give it another value in set_up.")
    if declaration.is_by_seat:
        return OwnField(name, text, "score" if declaration.is_score else "per_seat")
    if declaration.size is None:
        return OwnField(name, text, "count" if declaration.is_column else "field")
    if isinstance(declaration.size, KeyDeclaration):
        raise InputError("the size of a row must be a plain number. Give it the most that its key allows.")
    return OwnField(name, text, "row", Whole(1, LONGEST_LIST).read("its size", declaration.size))


def _own_key(name: str, declaration: KeyDeclaration) -> OwnKey:
    default = native(declaration.default)
    default = tuple(default) if isinstance(default, list | tuple | range) else default
    numbers = default if isinstance(default, tuple) else (default,)
    if not all(isinstance(number, int) for number in numbers):
        raise InputError(
            f"a key is a whole number, True or False, or a list of whole numbers, and not {shown(default)}. "
            "For a fraction, use a percentage."
        )
    if declaration.ruling and not isinstance(default, bool):
        raise InputError("only a switch can be a ruling.")
    allowed = _RANGES.get(name, Whole(-_LARGEST, _LARGEST))
    low = max(min([-_USUAL_LIMIT, *numbers]), allowed.low)
    high = min(max([_USUAL_LIMIT, *numbers]), allowed.high)
    if declaration.low is not None:
        low = allowed.read("low", declaration.low)
    if declaration.high is not None:
        high = allowed.read("high", declaration.high)
    if name in _RANGES and type(default) is not int:
        raise InputError(f"it must be {allowed.allowed}.")
    own = OwnKey(name, _label(declaration.text), default, low, high, bool(declaration.ruling))
    own.kind.read("its default", default)
    return own


def _problem_with(description: Description) -> str:
    """What is wrong with the declarations together, if anything."""
    declared = [each.name for each in description.keys] + [each.name for each in description.fields]
    scores = [each.name for each in description.fields if each.form == "score"]
    if not scores:
        return 'needs a score, which says who leads. Add the line: score = ts.score("points")'
    if len(scores) > 1:
        return f"has the scores {' and '.join(scores)}, but only one can say who leads. Make the rest ts.per_seat."
    if len(declared) > MOST_DECLARATIONS:
        return f"has {len(declared)} keys and fields. The limit is {MOST_DECLARATIONS}."
    numbers = sum(each.size for each in description.fields)
    if numbers > MOST_NUMBERS:
        return f"has {numbers:,} numbers in its rows. The limit is {MOST_NUMBERS:,}."
    for name in declared:
        if names.plain(name) in map(names.plain, set(declared) - {name}):
            return f"has another name that differs from {name} only in letter case or underscores. Rename one."
        if name.rpartition("_")[0] == scores[0] and name.rpartition("_")[2].isdigit():
            return f"has {name}, which is the name of an outcome column of {scores[0]}. Rename it."
    return ""


def _problem_with_methods(game: type, base: type) -> str:
    members, of_base = members_of(game), members_of(base)
    if members["play_turn"] is of_base["play_turn"]:
        guess = names.meant("play_turn", members.keys() - of_base.keys())
        return "needs a method `def play_turn(self):`" + (f". It has {guess}." if guess else ", which plays one turn.")
    if members["__init__"] is not of_base["__init__"]:
        return "cannot have an __init__. Declare its numbers as fields, and give them values in `def set_up(self):`."
    for name in sorted(members.keys() - of_base.keys()):
        if names.plain(name) == "setup" and members["set_up"] is of_base["set_up"]:
            return f"has {name}, which is never called. The method that sets a game up is `set_up`."
    for name in sorted(of_base.keys() - {"play_turn", "set_up", "_place"}):
        is_replaced = members[name] is not of_base[name] and not isinstance(members[name], KeyDeclaration)
        if is_replaced and not name.startswith("__"):
            return f"has its own {name}, but every game has that name for something else. Rename it."
    for name in sorted(members.keys() & {*_RANGES, BOX_MINUTES}):
        if not isinstance(members[name], KeyDeclaration):
            return f'sets {name}, which is a key. Write {name} = ts.key({shown(members[name])}, "...").'
    return ""
