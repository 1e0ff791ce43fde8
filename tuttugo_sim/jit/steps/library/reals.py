"""Python's functions of real numbers, for the steps that may have those. Each is exact, so numba's gives the same."""

import math
from typing import Any

from ....base.aliases import Function
from ..machine.lanes import current
from ..machine.numbers import Number, call_on_real, check_real, extreme, is_real, real_code_of, varies, where
from ..machine.values import present, whole_number
from ..machine.vectors import I64


def absolute(number: Any) -> Any:
    """`abs(number)`"""
    if is_real(number):
        return call_on_real("fabs", number)
    number = whole_number(number)
    return extreme("smax", number, -number)


def truncated(number: Any) -> Any:
    """`int(number)`"""
    if not is_real(number):
        return whole_number(number)
    lanes = current.get()
    check_real(number, limit=2**31)
    kind = lanes.vector if varies(number) else I64
    # A game that is not here may have any number, and LLVM could then make nonsense of all that is built on it.
    number = where(call_on_real("fabs", number) < 2**31, number, 0)
    return Number(lanes.builder.fptosi(number.code, kind))


def _rounding_by(name: str) -> Function:
    """The function that makes a number whole with LLVM's function of that name."""
    return lambda number: truncated(call_on_real(name, number) if is_real(number) else number)


def _float(number: Any) -> Number:
    number = present(number)
    return Number(real_code_of(number, varies(number)))


def _square_root(number: Any) -> Number:
    return check_real(call_on_real("sqrt", number))


OF_REALS: dict[Any, Function] = {
    float: _float,
    round: _rounding_by("rint"),
    math.ceil: _rounding_by("ceil"),
    math.floor: _rounding_by("floor"),
    math.sqrt: _square_root,
}
