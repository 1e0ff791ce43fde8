"""A list for each game that has 64 bits for each item, even in lanes."""

from typing import Any

from llvmlite import ir

from ..machine.control import counted_loop
from ..machine.lanes import POOL, current
from ..machine.numbers import Number, code_of, extreme, narrowed, narrowed_mask, varies
from ..machine.storage import Change
from ..machine.vectors import I64, Code
from .sequences import Series, checked_index


class WideRows(Series):
    """Each item is a row of lanes. One that is read must fit in a lane, or the error names `place`."""

    noun = "field"
    kind = "row"

    def __init__(self, start: Code, length: Any, place: str) -> None:
        self._start = start
        self._length = length
        self._place = place

    def __len__(self) -> Any:
        return self._length

    def at(self, index: Any) -> Any:
        lanes = current.get()
        builder = lanes.builder
        if varies(index):
            found = lanes.allocate(ir.VectorType(I64, lanes.width))
            builder.store(found.type.pointee(None), found)
            for row in counted_loop(0, self._length):
                _blend_into(found, builder.load(self._address(row), align=8), index == row)
        else:
            found = self._address(index)
        with lanes.checking(self._place):
            return Number(narrowed(builder.load(found, align=8), lanes.vector))

    def __setitem__(self, index: Any, value: Any) -> None:
        lanes = current.get()
        lanes.stores += 1
        index = checked_index(index, self._length)
        amounts = code_of(value.result() if isinstance(value, Change) else value, True)
        if varies(index):
            for row in counted_loop(0, self._length):
                _blend_into(self._address(row), _widened(amounts), narrowed_mask(index == row))
        else:
            _blend_into(self._address(index), _widened(amounts), narrowed_mask(True))

    def _address(self, row: Any) -> Code:
        lanes = current.get()
        with lanes.checking(""):
            offset = extreme("umin", row, self._length - 1) * POOL  # no game may be here, to check the index
        return lanes.address(lanes.builder.gep(self._start, [offset.code]))


def _widened(vector: Code) -> Code:
    return current.get().builder.sext(vector, ir.VectorType(I64, vector.type.count))


def _blend_into(address: Code, items: Code, mask: Number) -> None:
    """Stores the items of the lanes in the mask, without LLVM's masked stores."""
    builder = current.get().builder
    old = builder.load(address, align=8)
    changes = builder.and_(builder.xor(old, items), _widened(mask.code))
    builder.store(builder.xor(old, changes), address, align=8)
