"""Puts a position to a designer's policy, and takes its answer."""

import random
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload, overload_method, register_jitable

from ..base.errors import EndlessError
from ..jit.compiling import Array, Record, inlined
from ..jit.memory import first, record_at
from ..jit.streams import policy_below
from .calls import Entry, as_entry, compiled_entry
from .explaining import where_it_returns
from .parameters import unpacked
from .policy import Interface, Policy
from .position import position_layout
from .snapshots import Code
from .watchdog import Endless, never_returns, watched

_STREAM = position_layout()


def callees(policies: Mapping[int, Policy], decision: str) -> Array:
    """Takes policies by seat. Gives a row for each distinct function: its address, its arguments' and its seats."""
    seats: Counter[tuple[int, int]] = Counter()
    for seat, policy in policies.items():
        if decision in policy.code:
            seats[entry_for(policy, decision).addresses] += 1 << seat
    return np.array([(*addresses, bits) for addresses, bits in seats.items()], np.int64).reshape(-1, 3)


def entry_for(policy: Policy, decision: str) -> Entry:
    """It is called with a position, and a bit for each seat that it answers for."""
    view = policy.interface.view_of.__annotations__["return"]
    fields = {*(name for name in vars(view) if name[0] != "_"), "random"} - {"stream", "address"}
    return compiled_entry(policy, decision, partial(_entry_point, policy.interface), fields=sorted(fields))


def ask_directly(policy: Policy, decision: str, seat: int, positions: Array) -> None:
    """Without a kernel: fills in `answer` for every lane of some position records."""
    (entry, arguments), positions["seat"] = entry_for(policy, decision), seat
    asked = [0]

    def ask_all() -> None:
        for asked[0] in range(len(positions)):
            entry(positions.ctypes.data + asked[0] * positions.itemsize, -1, arguments, 1 << seat)

    try:
        watched(ask_all, lambda: (asked[0], positions["lane"][asked[0]]), lambda: False)
    except Endless as error:
        raise EndlessError(f"policy {policy.label} in seat {seat + 1} {never_returns(error)}.") from None


@inlined
def next_policy_draw(stream: int) -> int:
    """A view's `stream` is the position's address, moved on so that its own lane comes first."""
    position = record_at(stream, _STREAM)
    position.draws[0] += 1
    return int(policy_below(2**32, position.key[0], position.other_key[0], position.third_key[0], position.draws[0]))


@overload_method(types.BaseNamedTuple, "random", strict=False)  # type: ignore[untyped-decorator]
def _view_random(view: Any) -> Any:
    if "stream" in view.fields:
        return lambda view: next_policy_draw(view.stream) / 2.0**32
    return None


def _as_answer(value: object, function: object) -> int:
    raise NotImplementedError


@overload(_as_answer, strict=False)  # type: ignore[untyped-decorator]
def _overload_as_answer(value: Any, function: Any) -> Any:
    whole = types.Boolean | types.Integer
    if isinstance(value, whole):
        return lambda value, function: np.int64(value)
    place = where_it_returns(function.dispatcher, lambda kind: isinstance(kind, whole))
    reason = f"{place}, where True, False or a whole number is needed"

    if isinstance(value, types.Optional) and isinstance(value.type, whole):
        return lambda value, function: _refuse(reason) if value is None else np.int64(value + 0)
    return lambda value, function: _refuse(reason)


@register_jitable  # type: ignore[untyped-decorator]
def _refuse(reason: str) -> int:
    if reason:  # numba needs a path that returns, to know the type
        raise TypeError(reason)
    return -1


# numba drops a write to a record's array if it stands beside spliced code, so these two stand apart.
@register_jitable  # type: ignore[untyped-decorator]
def _seed_generators(stream: int) -> None:
    """np.random and random then repeat with the game, as all else does."""
    if not record_at(stream, _STREAM).seeded[0]:
        record_at(stream, _STREAM).seeded[0] = 1
        np.random.seed(next_policy_draw(stream))
        random.seed(next_policy_draw(stream))


@inlined
def _note_answer(position: Record, lane: int, answer: int) -> None:
    position.answered, position.answer[lane] = answer, answer if 0 <= answer < 2**31 else -1


def _entry_point(interface: Interface, code: Code, like: tuple[Any, ...]) -> Any:
    function, view_of, dtype, seeds = code.function, interface.view_of, interface.position, code.uses_global_generator

    def entry(address: int, lanes: int, arguments_address: int, seats: int) -> None:
        position, arguments = record_at(address, dtype), unpacked(arguments_address, like)
        while lanes:
            lane = position.lane = first(lanes)
            lanes, stream = lanes & lanes - 1, address + 4 * lane
            if seats >> position.seat[lane] & 1:
                if seeds:
                    _seed_generators(stream)
                _note_answer(
                    position, lane, _as_answer(function(view_of(position, lane, stream), *arguments), function)
                )

    return as_entry(entry)
