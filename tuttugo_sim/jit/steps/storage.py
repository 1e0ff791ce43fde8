"""Where a step keeps the numbers that it assigns. An assignment changes only the lanes of the current mask."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir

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
    """A number for each lane, `stride` places apart from the address `start` on. `holds` is as from `type_of`."""

    def __init__(self, holds: type, start: Code, stride: int = 1) -> None:
        self.holds = holds
        self.start = start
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
        return self._storage and _load(self._storage)

    def set(self, value: Any) -> None:
        """Assigns a value or a `Change`."""
        # Lanes that hold nothing yet, or did not make this call, have nothing to lose.
        masked = self._storage is not None and current.get().mask is not self._mask_of_call
        if self._storage is None:
            self._storage = self._allocate(value)
        _store(self._storage, value, masked)

    def _allocate(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return _tuple_like(value, map(self._allocate, value))
        if not self._is_vector:
            return Cell(type_of(value))
        if type_of(value) is float:
            raise TypeError("a real number can be stored only by a step that is called under `if rarely(...)`")
        return Row(type_of(value), current.get().allocate_rows())


def _tuple_like(model: tuple[Any, ...], items: Iterable[Any]) -> Any:
    """A tuple of the same type as `model`, which may be a NamedTuple."""
    return getattr(model, "_make", tuple)(items)


def _load(storage: Any) -> Any:
    if isinstance(storage, Row):
        return storage.get()
    return _tuple_like(storage, map(_load, storage))


def _store(storage: Any, value: Any, masked: bool) -> None:
    if isinstance(storage, Row):
        storage.set(value, masked)
        return
    if type(value) is not type(storage) or len(value) != len(storage):
        raise TypeError(f"this holds only a {type(storage).__name__} of {len(storage)} values")
    for member, item in zip(storage, value, strict=True):
        _store(member, item, masked)
