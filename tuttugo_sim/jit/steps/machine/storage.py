"""Where a step keeps the numbers that it assigns. An assignment changes only the lanes of the current mask."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from llvmlite import ir

from ....base.aliases import Function
from .lanes import current
from .numbers import Number, code_of, narrowed
from .values import Packed, choose, type_of, unpacked
from .vectors import I64, Code


@dataclass
class Change:
    """What `+=`, `-=`, `|=` and `^=` assign. Masking the amount is cheaper than choosing between two sums."""

    start: Any
    operation: Callable[[Any, Any], Any]
    amount: Any

    def result(self, mask: Any = None) -> Any:
        """The new value in the lanes of `mask`, and the old one in the others."""
        amount = self.amount
        if mask is not None:
            if type(amount) is int and amount == 1:
                amount = True  # the mask itself can then be the amount
            amount = choose(mask, amount, type_of(amount)(0))
        return self.operation(self.start, amount)


class Row:
    """A number for each lane, of the type `holds`. They lie `stride` places apart from the address `start` on.

    Without an address, the row gets room of its own.
    """

    def __init__(self, holds: type, start: Code = None, stride: int = 1) -> None:
        self.holds = holds
        self.start = start or current.get().allocate_rows()
        self.stride = stride

    def _address(self) -> Code:
        lanes = current.get()
        if self.stride == 1:
            return lanes.address(self.start)
        return self._address_in(Number(lanes.cursor.lane))

    def _address_in(self, lane: Any) -> Code:
        return current.get().builder.gep(self.start, [(lane * self.stride).code], inbounds=True)

    def get(self, lane: Any = None) -> Any:
        """The value under the cursor, or else that in another `lane`."""
        address = self._address() if lane is None else self._address_in(lane)
        number = Number.loaded(address, self.holds is bool)
        return self.holds(number) if issubclass(self.holds, Packed) else number

    def set(self, value: Any, masked: bool = True) -> None:
        """Assigns a value or a `Change`. Unless it is `masked`, that is to all the lanes under the cursor."""
        lanes = current.get()
        lanes.stores += 1
        mask = lanes.mask if masked else None
        if isinstance(value, Change):
            value = value.result(mask)
            mask = None
        given = type_of(value)
        if given is not self.holds and (given, self.holds) != (bool, int):
            raise TypeError(f"this holds only values of the type {self.holds.__name__}, not {given.__name__}")
        if mask is not None:
            value = choose(mask, value, self.get())
        address = self._address()
        kind = address.type.pointee
        code = code_of(unpacked(value), isinstance(kind, ir.VectorType), self.holds is bool)
        if kind == lanes.vector:
            code = lanes.fenced(code)  # or LLVM makes masked stores, which are very slow on AMD processors
        elif code.type == I64:
            code = narrowed(code, kind)
        else:
            code = lanes.builder.sext(code, kind)
        lanes.builder.store(code, address, align=4)


class Cell(Row):
    """One value of 64 bits, which all the lanes share."""

    def __init__(self, holds: type = int, start: Code = None) -> None:
        kind = ir.DoubleType() if holds is float else I64
        super().__init__(holds, start or current.get().allocate(kind))

    def _address(self) -> Code:
        return self.start


class Variable:
    """A local variable of the call that is starting. Its first value fixes its type, which may be a tuple."""

    def __init__(self) -> None:
        lanes = current.get()
        self._is_vector = lanes.cursor.is_vector
        self._mask_of_call = lanes.mask
        self._storage: Any = None  # a Row, or a tuple of them

    def get(self) -> Any:
        """The value, or None if there has never been one."""
        return self._storage and _map(Row.get, self._storage)

    def set(self, value: Any) -> None:
        """Assigns a value or a `Change`."""
        # Lanes that hold nothing yet, or did not make this call, have nothing to lose.
        masked = self._storage is not None and current.get().mask is not self._mask_of_call
        if self._storage is None:
            self._storage = _map(self._allocate, value)
        _map(partial(Row.set, masked=masked), self._storage, value)

    def _allocate(self, value: Any) -> Row:
        if not self._is_vector:
            return Cell(type_of(value))
        if type_of(value) is float:
            raise TypeError("a real number can be stored only by a step that is called under `if rarely(...)`")
        return Row(type_of(value))


def _map(function: Function, first: Any, *others: Any) -> Any:
    """Calls the function on single values, or on the items of tuples that have one shape, which its result has too."""
    if not isinstance(first, tuple):
        return function(first, *others)
    if any(type(other) is not type(first) or len(other) != len(first) for other in others):
        raise TypeError(f"this holds only a {type(first).__name__} of {len(first)} values")
    make: Any = getattr(first, "_make", tuple)  # a NamedTuple keeps its type
    return make(map(partial(_map, function), first, *others))
