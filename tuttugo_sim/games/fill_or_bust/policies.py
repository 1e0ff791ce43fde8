"""The built-in policies. All stop as soon as that wins, and go on while a rival is at the goal."""

from ...core.kinds import Real, Whole
from .plans import Plan
from .rules import FillOrBustRules
from .view import INTERFACE, View

_POINTS = Whole(0, 1_000_000_000)


@INTERFACE.table(bank_at=_POINTS, redraw_below=_POINTS)
def threshold(rules: FillOrBustRules, bank_at: int = 350, redraw_below: int = 1000) -> Plan:
    """Keeps all. Banks at `bank_at` in mid-dice, and draws again after a FILL below `redraw_below`."""
    return Plan((redraw_below, *[bank_at] * 6))

BUILT_IN=(threshold,)
