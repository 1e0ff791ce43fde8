"""Recipes for helpers under numba's decorators. Each is decorated afresh, since the original has frozen its globals."""

from collections.abc import Callable, Iterable
from typing import Any

import numba
from numba import types
from numba.core.ccallback import CFunc
from numba.core.dispatcher import Dispatcher
from numba.experimental import jitclass
from numba.extending import as_numba_type
from numba.np.ufunc.dufunc import DUFunc
from numba.np.ufunc.gufunc import GUFunc
from numba.stencils.stencil import StencilFunc

from .compiler import Helper, jitted
from .constants import Read
from .libraries import by_name
from .recipes import Recipe, as_it_is

# Gives two recipes: for a bare copy of a function, and for filling in what the copy reads.
Copy = Callable[[Any], tuple[Recipe, Recipe]]

_OPTIONS_THAT_MATTER = ("error_model", "fastmath")


def decorated(value: Any, read: Read, copy: Copy) -> Recipe | None:
    """None for a value that is none of these."""
    match value:
        case Dispatcher():
            bare, filled = copy(value.py_func)
            declared = _signatures(() if value._can_compile else value.nopython_signatures, read)
            typed_locals = {name: read(kind) for name, kind in value.locals.items()}
            return Recipe(jitted, (bare, _options(value.targetoptions), typed_locals), _declare, (declared, filled))
        case CFunc():
            bare, filled = copy(value._pyfunc)
            parts = bare, _signatures([value._sig], read), _options(value._compiler.targetoptions)
            return Recipe(_callback, parts, _compile, (filled,))
        case DUFunc():
            bare, filled = copy(value._dispatcher.py_func)
            declared = _signatures(value._dispatcher.overloads if value._frozen else (), read)
            parts = bare, read(value.identity), _options(value.targetoptions)
            return Recipe(_vectorized, parts, _add_loops, (declared, filled))
        case GUFunc():
            builder = value.gufunc_builder
            bare, filled = copy(builder.py_func)
            declared = _signatures(() if value._is_dynamic else builder._sigs, read)
            layout = builder.signature, value._is_dynamic, builder.writable_args
            return Recipe(
                _guvectorized, (bare, *layout, _options(builder.targetoptions)), _add_loops, (declared, filled)
            )
        case StencilFunc():
            options = {name: read(option) for name, option in value.options.items()}
            return Recipe(_stencil, (options, *copy(value.kernel_ir.func_id.func)))
        case type() if isinstance(class_type := getattr(value, "class_type", None), types.ClassType):
            return _jitclass_recipe(class_type, read, copy)
    return None


def numba_type(value: Any, read: Read) -> Recipe | None:
    """One that might hold a class of the designer's is made again, to hold the copy of that class."""
    match value:
        case types.ClassInstanceType():
            made = next(key for key, kind in as_numba_type.lookup.items() if kind is value)
            return Recipe(getattr, (Recipe(getattr, (read(made), "class_type")), "instance_type"))
        case types.DeferredType():
            return Recipe(types.DeferredType, (), types.DeferredType.define, (read(value.get()),))
        case types.BaseTuple():
            return Recipe(types.BaseTuple.from_types, read((value.types, getattr(value, "instance_class", None))))
        case types.Optional():
            return Recipe(types.Optional, (read(value.type),))
        case types.ListType() | types.List():
            return Recipe(type(value), (read(value.dtype),))
        case types.DictType():
            return Recipe(types.DictType, read((value.key_type, value.value_type)))
        case types.Type() if by_name(type(value)) and not isinstance(value, types.Callable | types.Function):
            return as_it_is(value, read((type(value), value.key)))
    return None


def _options(given: dict[str, Any]) -> dict[str, Any]:
    kept = {name: given[name] for name in _OPTIONS_THAT_MATTER if name in given}
    return {name: dict.fromkeys(sorted(each)) if isinstance(each, set) else each for name, each in kept.items()}


def _signatures(signatures: Iterable[Any], read: Read) -> Any:
    return read([(each.return_type, *each.args) for each in signatures])


def _declare(helper: Helper, signatures: tuple[Any, ...], filled: None) -> None:
    helper.declared = tuple(result(*arguments) for result, *arguments in signatures)
    for signature in helper.declared:
        helper.compile(signature)


def _callback(function: Any, signatures: tuple[Any, ...], options: dict[str, Any]) -> Any:
    ((result, *arguments),) = signatures
    return CFunc(function, (tuple(arguments), result), {}, options | {"boundscheck": True})


def _compile(callback: Any, filled: None) -> None:
    callback.compile()


def _vectorized(function: Any, identity: Any, options: dict[str, Any]) -> Any:
    return DUFunc(function, identity, targetoptions=options | {"nopython": True, "boundscheck": True})


def _guvectorized(function: Any, layout: str, dynamic: bool, writable: Any, options: dict[str, Any]) -> Any:
    checked = options | {"nopython": True, "boundscheck": True}
    return GUFunc(function, layout, is_dynamic=dynamic, targetoptions=checked, writable_args=writable)


def _add_loops(ufunc: Any, signatures: tuple[Any, ...], filled: None) -> None:
    for result, *arguments in signatures:
        ufunc.add(result(*arguments))
    if signatures:
        ufunc.disable_compile()
        ufunc.build_ufunc()


def _stencil(options: dict[str, Any], function: Any, filled: None) -> Any:
    return numba.stencil(function, **options)


def _jitclass_recipe(class_type: Any, read: Read, copy: Copy) -> Recipe:
    fills = []

    def bare(method: Any) -> Recipe | None:
        if method is None:
            return None
        made, filled = copy(method.py_func)
        fills.append(filled)
        return made

    members = {name: bare(method) for name, method in class_type.jit_methods.items()}
    members |= {name: Recipe(staticmethod, (bare(each),)) for name, each in class_type.jit_static_methods.items()}
    for name, ways in class_type.jit_props.items():
        members[name] = Recipe(property, (bare(ways.get("get")), bare(ways.get("set"))))
    fields = {name: read(kind) for name, kind in class_type.struct.items()}
    return Recipe(_jitclass, (class_type.class_name, members, fields), _check_bounds, tuple(fills))


def _jitclass(name: str, members: dict[str, Any], fields: dict[str, Any]) -> Any:
    return jitclass(type(name, (), members), fields)


def _check_bounds(made: Any, *filled: None) -> None:
    kind = made.class_type
    accessors = [way for ways in kind.jit_props.values() for way in ways.values()]
    for method in (*kind.jit_methods.values(), *kind.jit_static_methods.values(), *accessors):
        method.targetoptions["boundscheck"] = True
