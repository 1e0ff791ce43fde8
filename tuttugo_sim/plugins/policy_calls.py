"""Puts a position to a designer's policy, and takes its answer."""

import random
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload, overload_method, register_jitable

from ..jit.compiling import Array, Record, inlined
from ..jit.memory import first, record_at
from ..jit.streams import policy_below
from .calls import Entry, compile_entry_function, compiled_entry
from .compiler.explain import failure_in_play, first_unfit_return
from .compiler.pipeline import CheckedFunction, Compiler
from .compiler.thread_state import place_of
from .parameters import unpacked
from .policy import Policy, PolicyInterface
from .position import position_layout
from .watchdog import watched

_STREAM = position_layout()
_EVERY_LANE = -1


class _UnseededCompiler(Compiler):
    """For a policy whose snapshot shows no global generator, so that none is seeded."""

    no_global_generator = "these random numbers would not repeat with the seed. Write np.random.NAME or view.random()."


def callees(policies: Mapping[int, Policy], decision: str) -> Array:
    """For policies by seat, a row for each distinct function: its address, its arguments' and a bit for each seat."""
    seats: Counter[tuple[int, int]] = Counter()
    for seat, policy in policies.items():
        if decision in policy.code:
            seats[entry_for(policy, decision).addresses] += 1 << seat
    return np.array([(*addresses, bits) for addresses, bits in seats.items()], np.int64).reshape(-1, 3)


def entry_for(policy: Policy, decision: str) -> Entry:
    """The compiled entry for a decision. It is called with a position, and a bit for each seat that it answers for."""
    needs_seeding = policy.code[decision].uses_global_generator
    build = partial(_entry_point, policy.interface, needs_seeding)
    return compiled_entry(policy, decision, build, Compiler if needs_seeding else _UnseededCompiler)


def ask_directly(policy: Policy, decision: str, seat: int, positions: Array) -> None:
    """Fills in `answer` for every lane of some position records, without a kernel."""
    entry = entry_for(policy, decision)
    positions["seat"] = seat
    row = 0

    def ask_all() -> None:
        nonlocal row
        for row in range(len(positions)):
            entry.function(positions.ctypes.data + row * positions.itemsize, _EVERY_LANE, entry.arguments, 1 << seat)

    try:
        watched(ask_all, lambda: (row, positions["lane"][row]))
    except Exception as error:
        subject = f"policy {policy.label} in seat {seat + 1}"
        raise failure_in_play(error, subject, then="Use `run` to find a game where it does.") from None


@inlined
def next_policy_draw(stream: int) -> int:
    """32 random bits. A view's `stream` is the position's address, moved on so that its own lane comes first."""
    position = record_at(stream, _STREAM)
    position.draws[0] += 1
    return int(policy_below(2**32, position.key[0], position.other_key[0], position.third_key[0], position.draws[0]))


@overload_method(types.BaseNamedTuple, "random", strict=False)  # type: ignore[untyped-decorator]
def _view_random(view: Any) -> Any:
    if "stream" in view.fields:
        return lambda view: next_policy_draw(view.stream) / 2.0**32
    return None


def _as_answer(value: object, function: object) -> int:
    """What `function` returned, as a whole number. Anything else raises, with the line that returned it."""
    raise NotImplementedError


@overload(_as_answer, strict=False)  # type: ignore[untyped-decorator]
def _overload_as_answer(value: Any, function: Any) -> Any:
    whole = types.Boolean | types.Integer
    if isinstance(value, whole):
        return lambda value, function: np.int64(value)
    location, returned = first_unfit_return(function.dispatcher, lambda kind: isinstance(kind, whole))
    reason = f"{place_of(location)}: it returns {returned}, where True, False or a whole number is needed"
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
    """Seeds np.random and random once a game, so that they repeat with the game, as all else does."""
    if not record_at(stream, _STREAM).seeded[0]:
        record_at(stream, _STREAM).seeded[0] = 1
        np.random.seed(next_policy_draw(stream))
        random.seed(next_policy_draw(stream))


@inlined
def _note_answer(position: Record, lane: int, answer: int) -> None:
    position.answered = answer
    position.answer[lane] = answer if 0 <= answer < 2**31 else -1


def _entry_point(interface: PolicyInterface, needs_seeding: bool, function: CheckedFunction, kind: Any) -> Any:
    view_of, layout = interface.view_of, interface.position

    def entry(address: int, lanes: int, arguments_address: int, seats: int) -> None:
        position = record_at(address, layout)
        arguments = unpacked(arguments_address, kind)
        while lanes:
            lane = first(lanes)
            lanes &= lanes - 1
            position.lane = lane
            if seats >> position.seat[lane] & 1:
                stream = address + 4 * lane
                if needs_seeding:
                    _seed_generators(stream)
                answer = function(view_of(position, lane, stream), *arguments)
                _note_answer(position, lane, _as_answer(answer, function))

    return compile_entry_function(entry)
