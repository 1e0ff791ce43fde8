"""The kinds of value that a key can take. Each reads a value and can say what it allows."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import names, values
from .errors import InputError, shown
from .text import one_line, printable

T = TypeVar("T")


class Kind(ABC, Generic[T]):
    @property
    @abstractmethod
    def allowed(self) -> str: ...

    @abstractmethod
    def convert(self, value: object) -> T | None:
        """The clean value, or None if `value` is not allowed."""

    def read(self, key: str, value: object) -> T:
        try:
            clean = self.convert(value := values.native(value))
        except InputError as question:
            raise InputError(f"{key}: {question}", key) from None
        if clean is None:
            raise InputError(f"{key} = {shown(value)} is not allowed. It must be {self.allowed}.", key)
        return clean


@dataclass(frozen=True)
class Whole(Kind[int]):
    low: int
    high: int

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def convert(self, value: object) -> int | None:
        number = values.as_whole(value)
        return number if number is not None and self.low <= number <= self.high else None


@dataclass(frozen=True)
class Real(Kind[float]):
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
        return number if self.decimals is None or round(number, self.decimals) == number else None


@dataclass(frozen=True)
class Switch(Kind[bool]):
    @property
    def allowed(self) -> str:
        return "true or false (or yes, no, on, off)"

    def convert(self, value: object) -> bool | None:
        return values.as_switch(value)


@dataclass(frozen=True)
class Choice(Kind[str]):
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
    longest: int = 500

    @property
    def allowed(self) -> str:
        return f"text in quotes, up to {self.longest} characters"

    def convert(self, value: object) -> str | None:
        return text if isinstance(value, str) and len(text := one_line(value)) <= self.longest else None


@dataclass(frozen=True)
class Prose(Text):
    """It keeps its lines."""

    longest: int = 20_000

    def convert(self, value: object) -> str | None:
        is_text = isinstance(value, str) and len(text := printable(value.replace("\r\n", "\n"))) <= self.longest
        return text if is_text else None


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
        if isinstance(value, list | tuple | range) and _longer(value, self.longest):
            return None
        items = values.as_list(value, or_number=self.or_single)
        if items is None and self.or_single:
            return self.item.convert(value)
        clean = tuple(self.item.convert(item) for item in ([value] if items is None else items))
        return clean if None not in clean and self.shortest <= len(clean) <= self.longest else None


def _longer(items: Sized, size: int) -> bool:
    try:
        return len(items) > size
    except OverflowError:
        return True


@dataclass(frozen=True)
class Span(ListOf):
    """From one number to another, or else empty."""

    shortest: int = 0
    longest: int = 2

    @property
    def allowed(self) -> str:
        return f"the least and the most, as in [10, 20], each {self.item.allowed}; or [] for none"

    def convert(self, value: object) -> Any:
        ends = re.split(r"(?<=\d)\s*(?:[-–]|to)\s*", value) if isinstance(value, str) else []
        clean = super().convert(ends if len(ends) == 2 else value)
        return clean if clean == () or (clean and len(clean) == 2 and clean[0] <= clean[1]) else None
