"""Sets of seats. A kernel counts seats from 0."""

from typing import Any

from ...jit.steps import Packed

NOBODY = 15  # a seat that no table has


class _Size:
    """The size of a set, which can only be compared with a small number. Counting would take far longer."""

    def __init__(self, bits: Any) -> None:
        self.bits = bits

    def __bool__(self) -> bool:
        raise TypeError("len(seats) can only be compared by ==. To ask if there are any, write `if seats`")

    def __eq__(self, size: Any) -> Any:
        if size == 0:
            return self.bits == 0
        without_lowest = self.bits & (self.bits - 1)
        return (self.bits != 0) & (_Size(without_lowest) == size - 1)


class Seats(Packed):
    """A set of seats, with a bit for each."""

    @classmethod
    def of(cls, *seats: int) -> "Seats":
        """The set of these seats."""
        bits = 0
        for seat in seats:
            bits = bits | (1 << seat)
        return cls(bits)

    def __contains__(self, seat: int) -> Any:
        if isinstance(self.bits, int) and not self.bits:  # known while compiling, so the test costs nothing
            return False
        return (self.bits & (1 << seat)) != 0

    def __len__(self) -> Any:
        return _Size(self.bits)

    def __and__(self, other: "Seats") -> "Seats":
        return Seats(self.bits & other.bits)

    def __sub__(self, other: "Seats") -> "Seats":
        return Seats(self.bits & ~other.bits)


NO_SEATS = Seats(0)
