"""Where a step keeps the numbers that it assigns. An assignment changes only the lanes of the current mask."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir

from .lanes import current
from .numbers import Number, code_of, narrowed, real_code_of, varies
from .values import Packed, choose, present, type_of, unpacked
from .vectors import I64, REAL, Code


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
    """A number for each lane, of the type `holds`. They lie `stride` places apart, `offset` places after `start`.

    Without that address, the row gets room of its own. The offset is added last, since it then costs no register.
    """

    def __init__(self, holds: type, start: Code = None, stride: int = 1, offset: int = 0) -> None:
        self.holds = holds
        lanes = current.get()
        self.start = start or (lanes.allocate(REAL, lanes.size) if holds is float else lanes.allocate_rows())
        self.stride = stride
        self.offset = offset

    def _address(self) -> Code:
        lanes = current.get()
        if self.stride == 1:
            return lanes.address(self.start, offset=self.offset)
        return self._address_in(Number(lanes.cursor.lane))

    def _address_in(self, lane: Any) -> Code:
        builder = current.get().builder
        place = builder.gep(self.start, [(lane * self.stride).code], inbounds=True)
        return builder.gep(place, [I64(self.offset)], inbounds=True)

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
        value = present(value)
        given = type_of(value)
        if self.holds is float and given in (int, bool) and lanes.host.follows_numba:
            value, given = Number(real_code_of(value, varies(value))), float
        if given is not self.holds and (given, self.holds) != (bool, int):
            raise TypeError(f"this holds only values of the type {self.holds.__name__}, not {given.__name__}")
        if mask is not None:
            value = choose(mask, value, self.get())
        address = self._address()
        kind = address.type.pointee
        if self.holds is float:
            lanes.builder.store(real_code_of(value, kind == lanes.reals), address, align=4)
            return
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
        kind = REAL if holds is float else I64
        super().__init__(holds, start or current.get().allocate(kind))

    def _address(self) -> Code:
        return self.start


class LocalRow(Row):
    """A number for each lane of one vector, for code in which the pass is not cut. It can stay in registers."""

    def __init__(self, holds: type, start: Code = None) -> None:
        lanes = current.get()
        self._vector = lanes.reals if holds is float else lanes.vector
        super().__init__(holds, start or lanes.allocate(self._vector))

    def _address(self) -> Code:
        lanes = current.get()
        builder = lanes.builder
        if lanes.cursor.is_vector:
            return builder.bitcast(self.start, self._vector.as_pointer())
        place = builder.and_(lanes.cursor.lane, I64(lanes.width - 1))
        return builder.gep(builder.bitcast(self.start, self._vector.element.as_pointer()), [place])


class ScatteredRow(LocalRow):
    """A number for each lane of one vector, each at its own place from the address `start`."""

    def __init__(self, holds: type, start: Code, places: Number) -> None:
        super().__init__(holds)
        lanes = current.get()
        self._items = start
        self._places = places
        lanes.builder.store(lanes.gather(start, places.code), self.start)

    def set(self, value: Any, masked: bool = True) -> None:
        super().set(value, masked)
        lanes = current.get()
        lanes.scatter(self._items, self._places.code, lanes.builder.load(self.start))


def fastest_row() -> type[Row]:
    """The kind of row for a number that lasts no longer than the code in hand."""
    cursor = current.get().cursor
    if not cursor.is_vector:
        return Cell
    return LocalRow if cursor.depth else Row
