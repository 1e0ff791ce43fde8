"""How a game declares the numbers that it keeps. Every game does it in this way, the built-in ones too.

A field stands once, as a line in the game's class. Its storage in a kernel, what a policy or a house rule sees of it,
its outcome column and its part in a replay are all derived from that line.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol, TypeVar, overload

from .limits import MOST_PLAYERS

T = TypeVar("T")
_PACKAGE = __name__.partition(".")[0] + "."


class BySeat(Protocol):
    """A number for each seat."""

    def __getitem__(self, seat: int, /) -> int: ...
    def __setitem__(self, seat: int, value: int, /) -> None: ...
    def __iter__(self) -> Iterator[int]: ...
    def __len__(self) -> int: ...
    def __contains__(self, value: object, /) -> bool: ...
    def count(self, value: int, /) -> int: ...


@dataclass(frozen=True)
class Field:
    """The declaration of one number, or of a list of them. It starts a game at 0."""

    text: str
    place: str = ""  # the file and line of a designer's
    holds: type = int  # or bool, or a class of `Packed`
    size: int | None = None  # the most numbers that a list can have
    length: Callable[[Any], Any] | None = None  # from the game: how many it has, if that is not its size
    is_by_seat: bool = False
    is_score: bool = False
    is_column: bool = False  # of the outcomes
    column: str = ""  # its name there, if that is another
    counters: int = 0  # for each entry of a list that is only added to
    is_kept: Callable[[Any], bool] | None = None  # from the game. A kernel that does not keep it reads it as 0

    def __get__(self, game: object, owner: type) -> "Field":
        if game is not None:
            raise AttributeError  # which leaves it to the game's `__getattr__`
        return self


def place_of_declaration() -> str:
    """The file and line outside this package whose code is running, if any."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(_PACKAGE):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}" if frame else ""


def _declared(text: str, **properties: Any) -> Any:
    """Editors are told the type that the field has in play."""
    return Field(text, place_of_declaration(), **properties)


@overload
def field(text: str) -> int: ...
@overload
def field(text: str, holds: type[T]) -> T: ...
def field(text: str, holds: type = int) -> Any:
    """Declares one number. The text is its label in reports and replays."""
    return _declared(text, holds=holds)


def count(text: str) -> int:
    """Declares a number that is an outcome column too, and a metric: its mean at the end of a game."""
    declared: int = _declared(text, is_column=True)
    return declared


def per_seat(text: str) -> BySeat:
    """Declares a number for each seat."""
    declared: BySeat = _declared(text, size=MOST_PLAYERS, length=_players, is_by_seat=True)
    return declared


def score(text: str) -> BySeat:
    """Declares the number for each seat that says who leads. It is an outcome column for each."""
    return adjusted(per_seat(text), is_score=True, is_column=True)


def row(size: int, text: str) -> list[int]:
    """Declares `size` numbers, indexed from 0, such as the cards left of each kind."""
    declared: list[int] = _declared(text, size=size)
    return declared


def adjusted(declaration: T, **properties: Any) -> T:
    """A declaration with some of its properties changed."""
    changed: T = replace(declaration, **properties)  # type: ignore[type-var]
    return changed


def _cached(function: T) -> T:
    """`functools.cache`, which mypy would not let take a class."""
    return cache(function)  # type: ignore[arg-type, return-value]


def _players(game: Any) -> Any:
    return game.rules.players


@_cached
def members_of(owner: type) -> dict[str, Any]:
    """All that a class and its bases define, in the order that they do."""
    members: dict[str, Any] = {}
    for each in reversed(owner.__mro__):
        members |= vars(each)
    return members


@_cached
def fields_of(owner: type) -> dict[str, Field]:
    """The fields that a class declares, those of its bases first."""
    return {name: member for name, member in members_of(owner).items() if isinstance(member, Field)}
