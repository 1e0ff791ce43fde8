"""The kinds of value that a key can take. Each reads a value and can say what it allows."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import names, values
from .errors import InputError, shown
from .text import one_line, printable

T = TypeVar("T")


class Kind(ABC, Generic[T]):
    """A type of value with its limits, such as a whole number from 2 to 12."""

    @property
    @abstractmethod
    def allowed(self) -> str:
        """The values of this kind, in words that can follow "It must be"."""

    @abstractmethod
    def convert(self, value: object) -> T | None:
        """The clean value, or None if `value` is not allowed."""

    def read(self, key: str, value: object) -> T:
        """The clean value for what the user gave `key`, or else an error that says what is allowed."""
        try:
            value = values.native(value)
            clean = self.convert(value)
        except InputError as question:
            raise InputError(f"{key}: {question}", key) from None
        if clean is None:
            raise InputError(f"{key} = {shown(value)} is not allowed. It must be {self.allowed}.", key)
        return clean


@dataclass(frozen=True)
class Whole(Kind[int]):
    """A whole number from `low` to `high`."""

    low: int
    high: int

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def convert(self, value: object) -> int | None:
        number = values.as_whole(value)
        if number is None or not self.low <= number <= self.high:
            return None
        return number


@dataclass(frozen=True)
class Real(Kind[float]):
    """A number from `low` to `high`, perhaps with a limit on its decimals."""

    low: float
    high: float
    decimals: int | None = None

    @property
    def allowed(self) -> str:
        places = f", with at most {self.decimals} decimals" if self.decimals else ""
        return f"a number from {self.low:,g} to {self.high:,g}{places}"

    def convert(self, value: object) -> float | None:
        number = values.as_number(value)
        if number is None or not self.low <= number <= self.high:
            return None
        if self.decimals is not None and round(number, self.decimals) != number:
            return None
        return number


@dataclass(frozen=True)
class Switch(Kind[bool]):
    """True or false."""

    allowed = "true or false (or yes, no, on, off)"
    convert = staticmethod(values.as_switch)


@dataclass(frozen=True)
class Choice(Kind[str]):
    """One of a few names."""

    options: tuple[str, ...]
    advice: str = ""  # for someone who knows an option by another name

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.options)

    def convert(self, value: object) -> str | None:
        typed = value.strip("'\"") if isinstance(value, str) else value
        return names.choose(typed, self.options, "value", advice=self.advice)


@dataclass(frozen=True)
class Text(Kind[str]):
    """Text on one line, such as a title."""

    longest: int = 500

    @property
    def allowed(self) -> str:
        return f"text in quotes, up to {self.longest} characters"

    def convert(self, value: object) -> str | None:
        if not isinstance(value, str):
            return None
        text = self._tidy(value)
        return text if len(text) <= self.longest else None

    def _tidy(self, text: str) -> str:
        return one_line(text)


@dataclass(frozen=True)
class Prose(Text):
    """Text that keeps its lines, such as a summary."""

    longest: int = 20_000

    def _tidy(self, text: str) -> str:
        return printable(text.replace("\r\n", "\n"))


@dataclass(frozen=True)
class ListOf(Kind[Any]):
    """A list. With `or_single`, one value may stand for a whole list of equal ones."""

    item: Kind[Any]
    shortest: int
    longest: int
    or_single: bool = False

    @property
    def allowed(self) -> str:
        if self.or_single:
            return f"{self.item.allowed}, or a list with one per seat"
        size = self.longest if self.shortest == self.longest else f"up to {self.longest}"
        return f"a list of {size} values, each {self.item.allowed}"

    def convert(self, value: object) -> Any:
        # A range may be too long to list, or even for len().
        if isinstance(value, list | tuple | range) and value[self.longest :]:
            return None
        items = values.as_list(value, or_number=self.or_single)
        if items is None:
            if self.or_single:
                return self.item.convert(value)
            items = [value]
        clean = tuple(self.item.convert(item) for item in items)
        if None in clean or not self.shortest <= len(clean) <= self.longest:
            return None
        return clean


@dataclass(frozen=True)
class Span(ListOf):
    """A least and a most, as in [10, 20] or "10-20", or else an empty list."""

    shortest: int = 0
    longest: int = 2

    @property
    def allowed(self) -> str:
        return f"the least and the most, as in [10, 20], each {self.item.allowed}; or [] for none"

    def convert(self, value: object) -> Any:
        if isinstance(value, str):
            ends = re.split(r"(?<=\d)\s*(?:[-–]|to)\s*", value)
            if len(ends) == 2:
                value = ends
        clean = super().convert(value)
        if clean and (len(clean) != 2 or clean[0] > clean[1]):
            return None
        return clean
