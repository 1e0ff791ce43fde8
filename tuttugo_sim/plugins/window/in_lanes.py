"""Stands in for a window while a designer's function is compiled as a step, for a vector of games at once.

Whatever goes wrong in play is only raised, without its details. The block is then played again, a game at a time.
"""

from collections.abc import Callable
from typing import Any, NoReturn

from ...base.fields import BySeat
from ...jit.steps import library_step, raise_if
from ...jit.steps.data.sequences import Series, checked_index
from ...jit.steps.data.wide_rows import WideRows
from ...jit.steps.library import methods
from ...jit.steps.machine.lanes import POOL, current
from ...jit.steps.machine.numbers import code_of, is_truth
from ...jit.steps.machine.storage import Change
from ...jit.steps.machine.values import whole_number
from ...jit.steps.machine.vectors import I64
from .arrays import Numbers
from .traced import TracedWindow
from .window import Outgrown

_LARGEST_AMOUNT = 2**30 - 1  # a member adds one to a number of the game's, unchecked
_CHECKED = "a number of the designer's"  # in place of a file and line


class WindowInLanes(TracedWindow):
    """Has the members of a window's class for all the lanes in hand. It refuses those that need a game at a time."""

    def _numbers(self, items: Any, count: Any = None) -> Series:
        return self._each(items.at, items.__len__() if count is None else count)

    def _each(self, item_at: Callable[[Any], Any], count: Any) -> Series:
        kinds = {Numbers: _Array, BySeat: _BySeat, list[int]: _Listed}
        return kinds[self._class._result_of(self._member)](item_at, count)

    def _whole(self, value: Any) -> Any:
        with current.get().checking(_CHECKED):
            number = whole_number(value.result() if isinstance(value, Change) else value)
        if not is_truth(value):
            raise_if((number > _LARGEST_AMOUNT) | (number < -_LARGEST_AMOUNT), Outgrown())
        return number

    def _index(self, seat: Any) -> Any:
        with current.get().checking(_CHECKED):
            number = whole_number(seat)
            raise_if((number < 1) | (number > self._game.rules.players), Outgrown())
        return number - 1

    def _is_logged(self) -> bool:
        return False

    def _fit_in_a_lane(self, amount: Any) -> None:
        raise_if(amount > self._game.tables.most_in_a_lane, Outgrown())

    def _refuse(self, reason: str, culprit: Any = 0) -> None:
        raise_if(True, Outgrown())

    def _note(self, *action: Any) -> None:
        """Does nothing, as a replay plays a game at a time."""

    def _memory_from(self, place: Any, length: Any) -> Any:
        address = code_of(self._window.memory + 8 * POOL * place, False)
        return WideRows(current.get().builder.inttoptr(address, I64.as_pointer()), length, _CHECKED)

    def _answer_of(self, *question: Any) -> NoReturn:
        raise TypeError("a rule shows its variables to the learner one game at a time")


class _Listed(Series):
    """Numbers that read as a list does. Each is worked out as it is read, from values that no longer change."""

    kind = "constant list"

    def __init__(self, item_at: Callable[[Any], Any], length: Any) -> None:
        self._item_at = item_at
        self._length = length

    def __len__(self) -> Any:
        return self._length

    def at(self, index: Any) -> Any:
        return self._item_at(index)


class _BySeat(_Listed):
    """Likewise, indexed by seat."""

    kind = "seats"

    def __getitem__(self, seat: Any) -> Any:
        raise_if(whole_number(seat) < 1, Outgrown())
        return self.at(checked_index(seat - 1, self._length))


class _Array(_Listed):
    """Likewise, but read as `Numbers` are."""

    kind = "array"

    @library_step
    def count(self, value: Any) -> Any:
        """How many of them equal the value."""
        return methods.count(self, value)
