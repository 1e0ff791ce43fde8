"""Some dice on a table: a read-only array that can also count a face, in plain Python and when compiled."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types
from numba.core.datamodel import models
from numba.extending import overload_method, register_model

_MOST_DICE = 6


class Dice(np.ndarray[Any, np.dtype[np.int64]]):
    """The faces of some dice."""

    @classmethod
    def of(cls, faces: Sequence[int]) -> "Dice":
        """Dice that show these faces."""
        dice = np.array(faces, np.int64).view(cls)
        dice.flags.writeable = False
        return dice

    def count(self, face: int) -> int:
        """How many of them show that face."""
        return int(np.count_nonzero(self == face))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is worked out from them is a plain number or array."""
        return np.asarray(array)[()]


class DiceType(types.Array):  # type: ignore[misc]
    """numba's type for `Dice`."""

    def __init__(self) -> None:
        super().__init__(types.int64, 1, "C", readonly=True, name="readonly array of dice")


register_model(DiceType)(models.ArrayModel)


@overload_method(DiceType, "count", strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def _compiled_count(dice: Any, face: Any) -> Any:
    def count(dice: Any, face: Any) -> Any:
        """The loop is as long for any number of dice, since a branch on that would often miss."""
        found, last = 0, len(dice) - 1
        for die in range(_MOST_DICE if len(dice) else 0):
            found += (die <= last) & (dice[min(die, last)] == face)
        return found

    return count if isinstance(face, types.Integer) else None
