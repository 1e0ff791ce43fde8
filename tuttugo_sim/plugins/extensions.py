"""Recipes for what a designer adds to numba itself: `@overload` and `@intrinsic`."""

from collections.abc import Collection
from typing import Any

from numba.core.extending import _Intrinsic
from numba.core.typing.templates import builtin_registry
from numba.extending import intrinsic, overload, register_jitable

from .decorated import Copy
from .libraries import by_name, library_of
from .recipes import Recipe


def recipe(value: Any, copy: Copy) -> Recipe | None:
    """None for a function that is compiled as it is written."""
    if isinstance(value, _Intrinsic):
        bare, filled = copy(value._defn)
        return Recipe(_intrinsic, (bare, value._prefer_literal), _add_overloads, ((), filled))
    if not (templates := [each for each in builtin_registry.functions if each.key is value and _is_own(each)]):
        return None
    bare, filled = copy(value)
    # The latest comes first, so that running a notebook's cell again replaces what it defined.
    overloads = tuple((each.prefer_literal, *copy(each._overload_func)) for each in reversed(templates))
    return Recipe(_stub, (bare,), _add_overloads, (overloads, filled))


def added_to_libraries(names: Collection[str]) -> dict[str, list[Any]]:
    """By name, the designer's overloads of a library's functions, methods and operators that code might reach.

    These cannot be copied: numba holds them for as long as Python runs.
    """
    added: dict[str, list[Any]] = {}
    for template in filter(_is_own, (*builtin_registry.functions, *builtin_registry.attributes)):
        name = getattr(template, "_attr", None) or getattr(template.key, "__name__", "")
        is_operator = getattr(template.key, "__module__", "") == "_operator"
        if is_operator or (name in names and (hasattr(template, "_attr") or by_name(template.key))):
            added.setdefault(name, []).append(template._overload_func)
    return added


def _is_own(template: Any) -> bool:
    code = getattr(getattr(template, "_overload_func", None), "__code__", None)
    return code is not None and library_of(code.co_filename) is None


def also_compiled(function: Any) -> Any:
    return register_jitable(boundscheck=True)(function)


def _intrinsic(definition: Any, prefer_literal: bool) -> Any:
    return intrinsic(prefer_literal=prefer_literal)(definition)


def _stub(function: Any) -> Any:
    return function


def _add_overloads(stub: Any, overloads: tuple[Any, ...], filled: None) -> None:
    for prefer_literal, chooser, _ in overloads:
        overload(stub, jit_options={"boundscheck": True}, strict=False, prefer_literal=prefer_literal)(chooser)
