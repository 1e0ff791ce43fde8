"""The parameters of a designer's policy: how they are read, and how they reach compiled code."""

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from ..base import names, values
from ..base.kinds import Kind
from ..jit.compiling import Array
from ..jit.native import Call, native

_LARGEST = 10**18
_LONGEST = 100


@dataclass(frozen=True)
class Parameter(Kind[Any]):
    """Takes values like its default: a switch, a number or a list of numbers."""

    default: Any
    constants: Mapping[str, int]

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, list | tuple | np.ndarray):
            return f"a list of 1 to {_LONGEST} numbers"
        return "a number" + (f", or one of {', '.join(self.constants)}" if self.constants else "")

    def convert(self, value: object) -> Any:
        if isinstance(self.default, bool):
            return values.as_switch(value)
        if not isinstance(self.default, list | tuple | np.ndarray):
            return self._number(value, self.default)
        items = [self._number(item, next(iter(self.default), 0)) for item in values.as_list(value) or [value]]
        if None in items or len(items) > _LONGEST:
            return None
        # numba can index a tuple only if its items are of one type.
        return tuple(map(float, items)) if any(isinstance(item, float) for item in items) else tuple(items)

    def _number(self, value: object, like: object) -> Any:
        if isinstance(value, str) and (name := names.find(value.strip("'\""), self.constants)):
            return self.constants[name]
        number: float | None = None if isinstance(like, float) else values.as_whole(value)
        number = values.as_number(value) if number is None else number
        if number is None or abs(number) > _LARGEST:
            return None
        return float(number) if isinstance(like, float) else number


def packed(arguments: tuple[Any, ...]) -> Array:
    """Eight bytes for each number, in order."""
    words = [struct.pack("=d" if isinstance(each, float) else "=q", each) for each in _numbers(arguments)]
    return np.frombuffer(b"".join(words) or bytes(8), np.int64)


def _numbers(arguments: tuple[Any, ...]) -> Iterator[Any]:
    for argument in arguments:
        yield from argument if isinstance(argument, tuple) else [argument]


def unpacked(address: int, like: tuple[Any, ...]) -> tuple[Any, ...]:
    """The arguments that `packed` wrote at `address`, with the types of `like`."""
    raise NotImplementedError("only compiled code has use for an address")


@native(unpacked, lambda address, like: _plain(like))
def _unpacked(call: Call) -> Any:
    builder, word = call.builder, ir.IntType(64)
    start, places = builder.inttoptr(call.number(0), word.as_pointer()), iter(range(2**31))

    def read(kind: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            return call.context.make_tuple(builder, kind, [read(item) for item in kind])
        value = builder.load(builder.gep(start, [word(next(places))]))
        if isinstance(kind, types.Float):
            return builder.bitcast(value, ir.DoubleType())
        return call.context.cast(builder, value, types.int64, kind)

    return read(call.result)


def _plain(kind: Any) -> Any:
    """A type without the particular values that numba attaches to constants."""
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types([_plain(item) for item in kind])
    return types.unliteral(kind)
