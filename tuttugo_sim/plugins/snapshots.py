"""Snapshots of a designer's function together with every helper and constant that it reads.

numba freezes globals when it compiles and never looks again. So each run takes a fresh snapshot, and
compiled code and stored games are reused only for a snapshot with the same fingerprint.
"""

import inspect
import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numba.core import compiler, ir

from ..base.errors import PolicyError
from ..jit.cache import digest
from .extensions import added_to_libraries
from .libraries import toolchain
from .reading import Reading
from .recipes import Recipe, cook, fingerprint

_cooked: dict[object, Any] = {}
_first_seen: dict[str, str] = {}


@dataclass(frozen=True)
class Code:
    fingerprint: str
    places: tuple[tuple[str, int, bytes], ...]  # each function's file and lines, its own first. Only messages use them
    parameters: tuple[str, ...]  # after the first
    uses_global_generator: bool
    unfollowed: tuple[str, ...]  # with any of these, no other snapshot has this fingerprint
    recipe: Recipe = field(compare=False)
    first_uses: dict[str, str] = field(compare=False)  # each name's file and line

    @property
    def function(self) -> Any:
        """A numba dispatcher."""
        if self not in _cooked:
            _cooked[self] = cook(self.recipe)
        return _cooked[self]

    @cached_property
    def fields_read(self) -> set[str] | None:
        """The attributes that it takes from its first argument. None if it uses that in any other way."""
        blocks = compiler.run_frontend(self.function.py_func, inline_closures=True).blocks
        steps = [step for block in blocks.values() for step in block.body]
        assignments = [step for step in steps if isinstance(step, ir.Assign)]
        names = {each.target.name for each in assignments if isinstance(each.value, ir.Arg) and each.value.index == 0}
        copies = [(each.target.name, each.value.name) for each in assignments if isinstance(each.value, ir.Var)]
        while aliases := {copy for copy, original in copies if original in names} - names:
            names |= aliases
        uses = [each for each in steps if _uses(each, names)]
        if all(isinstance(each, ir.Assign) and getattr(each.value, "op", "") == "getattr" for each in uses):
            return {each.value.attr for each in uses}
        return None


def _uses(step: Any, names: set[str]) -> bool:
    """Other than to give it a name."""
    if isinstance(step, ir.Assign) and isinstance(step.value, ir.Arg | ir.Var):
        return False
    return any(variable.name in names for variable in step.list_vars())


def snapshot(function: Callable[..., Any], way: type[Reading] = Reading) -> Code:
    reading = way()
    try:
        recipe = reading.helper(function)
    except RecursionError:
        raise PolicyError(f"{function.__name__} reads a list that holds itself, or is nested too deeply.") from None
    unfollowed = (*reading.unfollowed, *_unedited_additions(reading.first_uses))
    state = uuid.uuid4().hex if unfollowed else toolchain()
    return Code(
        digest(fingerprint(recipe), reading.uses_global_generator, state),
        tuple((code.co_filename, code.co_firstlineno, code.co_linetable) for code in reading.codes),
        tuple(inspect.signature(function).parameters)[1:],
        reading.uses_global_generator,
        unfollowed,
        recipe,
        reading.first_uses,
    )


def _unedited_additions(names: Collection[str]) -> list[str]:
    added = added_to_libraries(names)
    for name, overloads in added.items():
        for each in overloads:
            now = fingerprint(Reading().copy(each, in_python=True)[1])
            if _first_seen.setdefault(f"{name} {each.__qualname__}", now) != now:
                raise PolicyError(
                    f"{each.__code__.co_filename}, line {each.__code__.co_firstlineno}: the overload of {name} has "
                    "changed, but numba keeps the old one. Restart Python, or write it as a plain function."
                )
    return list(added)
