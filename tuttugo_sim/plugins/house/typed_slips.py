"""The slips that show only once numba has given each variable a type."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import ir

from ..compiler import print_aside
from ..explaining import Slip
from .numba_types import Handle, MemoryType, whole

_NO_GENERATOR = (
    "Python's and numpy's random numbers would not repeat with the seed. Use table.random(), which is from 0 up to 1: "
    "a die is 1 + int(table.random() * 6)."
)
_NO_PRINTING = "a game in play can print only numbers, such as table.players. To see it all, use the rule's try_on."


def refuse_typed_slips(step: Any, type_of: Callable[[str], Any]) -> None:
    if isinstance(step, ir.SetAttr) and isinstance(type_of(step.target.name), MemoryType):
        whole(type_of(step.value.name), f"memory.{step.attr}", step.loc)
    if not isinstance(step, ir.Assign):
        return
    if _is_global_generator(type_of(step.target.name)):
        raise Slip(_NO_GENERATOR, step.loc)
    call = step.value if getattr(step.value, "op", "") == "call" else None
    is_print = call and getattr(type_of(call.func.name), "typing_key", None) is print_aside
    if call and is_print and any(isinstance(type_of(each.name), Handle) for each in call.args):
        raise Slip(_NO_PRINTING, step.loc)


def _is_global_generator(kind: Any) -> bool:
    if isinstance(kind, types.Module):
        return kind.pymod in (random, np.random)
    owner = getattr(kind.typing_key, "__self__", None) if isinstance(kind, types.Function) else None
    return isinstance(owner, random.Random | np.random.RandomState)
