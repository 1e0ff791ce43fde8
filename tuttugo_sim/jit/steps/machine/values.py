"""What a step has besides plain numbers: packed numbers, truth tests, and a few functions of numbers."""

from dataclasses import dataclass
from typing import Any, NoReturn, Self, cast

import numpy as np
from llvmlite import ir

from .lanes import current
from .numbers import Number, check, code_of, in_words, is_real, is_truth, negated, not_whole, varies, where
from .vectors import I32


class Packed:
    """Several small things in one number. A subclass names them with `part`, so that the rules need no shifts."""

    def __init__(self, bits: Any) -> None:
        self.bits = bits

    def __bool__(self) -> bool:
        return bool(self.bits)

    def __eq__(self, other: Any) -> Any:
        return self.bits == other.bits

    def __ne__(self, other: Any) -> Any:
        return self.bits != other.bits

    def __or__(self, other: Self) -> Self:
        return type(self)(self.bits | other.bits)


def part(start: int, size: int | None = None) -> int:
    """Declares `size` bits of a Packed, from bit `start` up. Without `size`, they are all the rest."""
    mask = (1 << size) - 1 if size else -1
    return cast(int, property(lambda self: (self.bits >> start) & mask))


def unpacked(value: Any) -> Any:
    """The number in a Packed, or any other value as it is."""
    return value.bits if isinstance(value, Packed) else value


class Text(Packed):
    """A text that is chosen in play, held as its place among the host's texts."""

    noun = "text"

    @classmethod
    def of(cls, text: "str | Text") -> "Text":
        """The one that stands for a constant text."""
        if isinstance(text, Text):
            return text
        texts = current.get().host.texts
        if text not in texts:
            texts.append(text)
        return cls(texts.index(text))


@dataclass(frozen=True, eq=False)
class Sentence:
    """What an f-string gives if it has a game's numbers: constant texts, with a number between each two."""

    noun = "text with numbers in it"

    parts: list[Any]


@dataclass(frozen=True, eq=False)
class Maybe:
    """A value that is None in some games."""

    is_none: Any
    value: Any


def present(value: Any) -> Any:
    """A value that must not be None."""
    if not isinstance(value, Maybe):
        return value
    check(value.is_none, TypeError, "this is None, where a value is needed")
    return value.value


class Opaque:
    """A list, record or range whose contents are known only when the kernel runs.

    Python's defaults would compare it by identity, call it true, and loop over it for ever.
    """

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError(f"{in_words(self)} cannot be used in this way")

    __iter__ = __bool__ = __eq__ = _refuse


def is_whole(value: Any) -> bool:
    """Whether a value is a whole number or a truth."""
    return isinstance(value, int | np.integer) or (isinstance(value, Number) and not value.is_real)


def type_of(value: Any) -> type:
    """The type that a value would have in plain Python: bool, int, float or a Packed."""
    if is_truth(value):
        return bool
    if is_real(value):
        return float
    if isinstance(value, Packed):
        return type(value)
    if is_whole(value):
        return int
    raise not_whole(value)


def whole_number(value: Any) -> Any:
    """A whole number as it is, or a truth as 0 or 1."""
    value = present(value)
    if type_of(value) not in (int, bool):
        raise not_whole(value)
    return value + 0 if is_truth(value) else value


def truth_of(value: Any) -> Any:
    """`bool(value)`. It is a plain bool if it is known while compiling."""
    if isinstance(value, Maybe):
        return negated(value.is_none) & truth_of(value.value)
    if getattr(value, "kind", "") == "array":
        raise TypeError("a row of a numpy table is neither true nor false. Write any(...) or len(...)")
    if isinstance(value, Opaque) and hasattr(type(value), "__len__"):
        value = cast(Any, value).__len__()
    value = unpacked(value)
    if not isinstance(value, Number):
        return bool(value)
    return value if value.is_truth else value != 0


def choose(truth: Any, chosen: Any, otherwise: Any) -> Any:
    """As `where`, and also for two Packed of one type."""
    kinds = {type_of(chosen), type_of(otherwise)}
    if kinds <= {int, bool, float}:
        return where(truth, chosen, otherwise)
    if len(kinds) > 1:
        raise TypeError(f"games cannot choose between a {type_of(chosen).__name__} and a {type_of(otherwise).__name__}")
    return type(chosen)(where(truth, chosen.bits, otherwise.bits))


def out_of_reach() -> int:
    """A number greater than any in a game."""
    lanes = current.get(None)
    return 2**31 - 1 if lanes and not lanes.scalar else 2**62


def reciprocal(unit: int) -> int:
    """The bits of 1 / unit as a float32, so that it can sit in a table of whole numbers."""
    return int(np.float32(1 / unit).view(np.int32))


def rounded_quotient(number: Any, factor: Any) -> Any:
    """`number / unit` to the nearest whole number, where `factor` is `reciprocal(unit)`. Dividing vectors is slow."""
    lanes = current.get()
    builder = lanes.builder
    vector = varies(number) or varies(factor)
    code = code_of(number, vector)
    bits = code_of(factor, vector)
    half = ir.FloatType()(0.5)
    if vector:
        half = lanes.broadcast(half)
    else:
        bits = builder.trunc(bits, I32)
    product = builder.fmul(builder.sitofp(code, half.type), builder.bitcast(bits, half.type))
    return Number(builder.fptosi(builder.fadd(product, half), code.type))
