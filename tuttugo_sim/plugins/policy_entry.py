"""Compiles the entry that puts a position to a designer's policy, and takes its answer."""

import random
from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload, register_jitable

from ..jit.compiling import first
from .calls import Entry
from .compiler.entries import compile_entry_function, compiled_entry, unpacked
from .compiler.explain import first_unfit_return
from .compiler.pipeline import CheckedFunction, Compiler
from .compiler.thread_state import place_of
from .policy import Policy
from .window.numba_types import compiled_method, opener
from .window.record import NO_RULE
from .window.traced import WindowUse
from .window.window import BaseView

is_asked = compiled_method(BaseView._is_asked)
_needs_seeding = compiled_method(BaseView._needs_seeding)
random_bits = compiled_method(BaseView._random_bits)
answer = compiled_method(BaseView._answer)


class _UnseededCompiler(Compiler):
    """For a policy whose snapshot shows no global generator, so that none is seeded."""

    no_global_generator = "these random numbers would not repeat with the seed. Write np.random.NAME or view.random()."


def compiled_policy(policy: Policy, decision: str) -> Entry:
    """The entry for one of its decisions."""
    needs_seeding = policy.code[decision].uses_global_generator
    use = WindowUse(policy.interface.view, memory=policy.memory)
    compiler = Compiler if needs_seeding else _UnseededCompiler
    return compiled_entry(policy, decision, use, partial(_entry_point, needs_seeding), compiler)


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


def _entry_point(uses_global_generator: bool, use: WindowUse, function: CheckedFunction, kind: Any) -> Any:
    view_at = opener(use)

    def entry(address: int, lanes: int, arguments_address: int, seats: int) -> None:
        arguments = unpacked(arguments_address, kind)
        while lanes:
            view = view_at(address, first(lanes), NO_RULE)
            lanes &= lanes - 1
            if is_asked(view, seats):
                if uses_global_generator and _needs_seeding(view):  # they then repeat with the game
                    np.random.seed(random_bits(view))
                    random.seed(random_bits(view))
                answer(view, _as_answer(function(view, *arguments), function))

    return compile_entry_function(entry)
