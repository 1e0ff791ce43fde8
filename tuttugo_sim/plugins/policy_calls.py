"""Compiles a designer's function on its own, and lets a kernel call it by address.

The kernel therefore stays in the disk cache whatever the policy, and parameters stay run-time values.
"""

import random
import re
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import overload, overload_method

from ..base import names
from ..base.errors import PolicyError
from ..jit.compiling import Array, Record, inlined
from ..jit.lane_types import Call, native
from ..jit.lanes import WIDTH
from ..jit.memory import address_of, record_at
from ..jit.streams import policy_draw
from .parameters import packed, unpacked
from .policy import Interface, Policy
from .policy_code import Code

# Every game's position starts with these. They also say where a policy failed.
POSITION_FIELDS = "game key other_key draws seeded seat answer"
NOT_A_NUMBER = -(2**62)
_STREAM = np.dtype([(name, np.int64) for name in POSITION_FIELDS.split()], align=True)

_compiled: dict[object, Any] = {}
_arguments: dict[object, Array] = {}
_compiling = threading.Lock()


def callees(policies: Sequence[Policy], decision: str) -> Array:
    """For each seat, the addresses of its function and of its arguments. Zeros where it has none."""
    addresses = np.zeros((WIDTH, 2), np.int64)
    for seat, policy in enumerate(policies):
        if code := policy.code.get(decision):
            parameters = policy.parameters
            arguments = tuple(parameters[name] for name in code.parameters)
            with _compiling:
                kept = _arguments.setdefault(repr(arguments), packed(arguments))
                addresses[seat] = _address(policy, code, arguments), kept.ctypes.data
    return addresses


@inlined
def begin_game(position: Record, game: int, key: int) -> None:
    position.game, position.key, position.other_key = game, key, key >> 32
    position.draws = position.seeded = 0


@inlined
def next_policy_draw(position: Record) -> int:
    position.draws += 1
    return int(policy_draw(position.key, position.other_key, position.draws))


@inlined
def ask(addresses: Array, seat: int, position: Record) -> int:
    """Put the position to a seat's function. `addresses` comes from `callees`."""
    position.seat = seat
    position.answer = _call(addresses[seat, 0], position, addresses[seat, 1])
    return int(position.answer)


def _call(function: int, position: Record, arguments: int) -> int:
    raise NotImplementedError("only compiled code can call a compiled policy")


@native(_call, lambda function, position, arguments: types.int64)
def _emit_call(call: Call) -> Any:
    convention, builder, takes = call.context.call_conv, call.builder, (types.int64, types.int64)
    pointer = builder.inttoptr(call.number(0), convention.get_function_type(types.int64, takes).as_pointer())
    position = builder.ptrtoint(call.arguments[1], ir.IntType(64))
    status, answer = convention.call_function(builder, pointer, types.int64, takes, [position, call.number(2)])
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return answer


@inlined
def stream_of(position: Record) -> int:
    """Goes in a view's `stream` field, which gives the view its `random()`."""
    return address_of(position)


@overload_method(types.BaseNamedTuple, "random", strict=False)  # type: ignore[untyped-decorator]
def _view_random(view: Any) -> Any:
    if "stream" in view.fields:
        return lambda view: next_policy_draw(record_at(view.stream, _STREAM)) / 2.0**32
    return None


def _as_answer(value: object) -> int:
    raise NotImplementedError


@overload(_as_answer, strict=False)  # type: ignore[untyped-decorator]
def _overload_as_answer(value: Any) -> Any:
    whole = types.Boolean | types.Integer
    if isinstance(value, whole):
        return lambda value: np.int64(value)
    if isinstance(value, types.Optional) and isinstance(value.type, whole):
        return lambda value: NOT_A_NUMBER if value is None else np.int64(value + 0)
    return lambda value: NOT_A_NUMBER


def _address(policy: Policy, code: Code, arguments: tuple[Any, ...]) -> int:
    key = policy.interface.game, code.fingerprint, numba.typeof(arguments)
    if key not in _compiled:
        entry = _entry_point(policy.interface, code, arguments)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                _compiled[key] = numba.njit("int64(int64, int64)", no_cfunc_wrapper=True)(entry)
        except Exception as error:
            raise PolicyError(_explain(policy, code, error)) from None
    (result,) = _compiled[key].overloads.values()
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _entry_point(interface: Interface, code: Code, like: tuple[Any, ...]) -> Any:
    function, view_of, dtype, seeds = code.function, interface.view_of, interface.position, code.uses_global_generator

    def entry(position_address: int, arguments_address: int) -> int:
        position = record_at(position_address, dtype)
        if seeds and not position.seeded:  # np.random and random then repeat with the game, as all else does
            position.seeded = 1
            np.random.seed(next_policy_draw(position))
            random.seed(next_policy_draw(position))
        return _as_answer(function(view_of(position), *unpacked(arguments_address, like)))

    return entry


def _explain(policy: Policy, code: Code, error: Exception) -> str:
    """numba's page of diagnostics, cut down to the reason and the designer's own line."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    source = code.function.py_func.__code__
    places = [(file, int(line)) for file, line in re.findall(r'File "(.+?)", line (\d+):', text)]
    own = [place for place in places if not re.search(r"tuttugo_sim[/\\]|site-packages", place[0])]
    file, line = own[0] if own else (source.co_filename, source.co_firstlineno)
    reasons = [each.strip() for each in text.splitlines() if each.strip() and not each.startswith("Failed in")]
    reason = re.sub(r"\bView\(.*\)", "view", reasons[0] if reasons else type(error).__name__)
    if unknown := re.match(r"Unknown attribute '(\w+)' of type view", reason):
        fields = policy.interface.view_of.__annotations__["return"]._fields
        hint = names.suggestion(unknown[1], [*(field for field in fields if field != "stream"), "random"])
        reason = f"the view has no '{unknown[1]}'. {hint}"
    return f"{file}, line {line}: policy {policy.name} cannot be compiled: {reason[:400]}"
