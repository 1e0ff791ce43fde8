"""How to pickle what numba's own decorators make. Each is made afresh, since the original has frozen its globals.

A Python function among the arguments comes out of the pickle as a `CheckedFunction`.
"""

import inspect
from collections.abc import Callable, Container
from typing import Any

import numba
from numba import types
from numba.core.ccallback import CFunc
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic
from numba.core.typing.templates import Signature, builtin_registry
from numba.experimental import jitclass
from numba.extending import as_numba_type, intrinsic, overload
from numba.np.ufunc.dufunc import DUFunc
from numba.np.ufunc.gufunc import GUFunc
from numba.stencils.stencil import StencilFunc

from ...base.aliases import Keys
from ...base.containers import part_of
from ..compiler.pipeline import CheckedFunction, compiler_in_use
from ..libraries import is_library_file, library_name
from .pickling import Aside, Opaque, Reduced, as_it_is, described_by, filled_later


def reduce_numba_object(value: Any, copy_function: Callable[..., CheckedFunction]) -> Reduced | None:
    """None for a value that is none of numba's. `copy_function(function)` gives a fresh, checked copy."""
    match value:
        case Dispatcher():
            declared = [] if value._can_compile else value.nopython_signatures
            return _jitted, (value.py_func, declared, value.locals, _options(value.targetoptions))
        case CFunc():  # a real one would swallow its exceptions
            return _jitted, (value._pyfunc, [value._sig], {}, {})
        case DUFunc():
            declared = list(value._dispatcher.overloads) if value._frozen else []
            return _vectorized, (value._dispatcher.py_func, declared, value.identity, _options(value.targetoptions))
        case GUFunc():
            builder = value.gufunc_builder
            declared = [] if value._is_dynamic else builder._sigs
            return _guvectorized, (builder.py_func, declared, builder.signature, builder.writable_args)
        case StencilFunc():
            return _stencil, (value.kernel_ir.func_id.func, value.options)
        case type(class_type=types.ClassType() as kind):  # type: ignore[misc]
            return _jitclass, (
                kind.class_name,
                dict(kind.struct),
                kind.jit_methods,
                kind.jit_static_methods,
                kind.jit_props,
            )
        case Signature():
            return Signature, (value.return_type, value.args, None)
        case types.Type():
            return _reduce_type(value)
        case _Intrinsic():  # this and an overload run as Python while numba compiles, and so could read anything
            return described_by(value._defn, _intrinsic, (Opaque(value._defn), value._prefer_literal))
    # The latest comes first, so that running a notebook's cell again replaces what it defined.
    templates = [each for each in reversed(builtin_registry.functions) if each.key is value and _is_designers(each)]
    choosers = [(each._overload_func, each.prefer_literal) for each in templates if each._overload_func is not value]
    if choosers:
        return described_by(choosers, _overloaded, (Opaque(value), Aside(choosers), copy_function))
    return None


def overloads_of_libraries(names: Container[str]) -> list[tuple[str, Any]]:
    """The designer's overloads of a library's functions, methods and operators that code might reach, with their names.

    These cannot be made afresh: numba holds them for as long as Python runs.
    """
    found = []
    for template in filter(_is_designers, (*builtin_registry.functions, *builtin_registry.attributes)):
        is_method = hasattr(template, "_attr")
        name = template._attr if is_method else getattr(template.key, "__name__", "")
        is_operator = getattr(template.key, "__module__", "") == "_operator"
        if is_operator or (name in names and (is_method or library_name(template.key))):
            found.append((name, template._overload_func))
    return found


def _is_designers(template: Any) -> bool:
    code = getattr(getattr(template, "_overload_func", None), "__code__", None)
    return code is not None and not is_library_file(code.co_filename)


def _options(given: Keys) -> Keys:
    """Those that change a result."""
    options = part_of(given, ("error_model", "fastmath"))
    if isinstance(options.get("fastmath"), set):  # which has no fixed order
        options["fastmath"] = dict.fromkeys(sorted(options["fastmath"]), True)
    return options


def _reduce_type(kind: Any) -> Reduced | None:
    """A type that might hold a class of the designer's is made again, to hold the copy of that class."""
    match kind:
        case types.ClassInstanceType():
            return _instance_type, (next(key for key, each in as_numba_type.lookup.items() if each is kind),)
        case types.DeferredType():
            return filled_later(types.DeferredType, (), _define, kind.get())
        case types.BaseTuple():
            return _tuple_type, (kind.types, getattr(kind, "instance_class", None))
        case types.Optional():
            return types.Optional, (kind.type,)
        case types.ListType() | types.List():
            return type(kind), (kind.dtype,)
        case types.DictType():
            return types.DictType, (kind.key_type, kind.value_type)
    if library_name(type(kind)) and not isinstance(kind, types.Callable):
        return as_it_is(Aside(kind, (type(kind), str(kind))))
    return None


# The rest is called as a pickle is loaded.


def _instance_type(made_class: Any) -> Any:
    return made_class.class_type.instance_type


def _define(deferred: Any, kind: Any) -> None:
    deferred.define(kind)


def _tuple_type(items: Any, named_tuple: Any) -> Any:
    return types.BaseTuple.from_types(items, named_tuple)


def _jitted(copy: CheckedFunction, declared: Any, typed_locals: Any, options: Any) -> CheckedFunction:
    checked = CheckedFunction(copy.py_func, typed_locals, **options)
    checked.declared = declared
    return checked


def _calling(copy: CheckedFunction, options: Any) -> Any:
    """A plain function that calls `copy`. numba compiles a ufunc's own function without our checks."""
    copy.targetoptions.update({"error_model": "numpy"} | options)
    parameters = ", ".join(inspect.signature(copy.py_func).parameters)
    function = eval(f"lambda {parameters}: _checked({parameters})", {"_checked": copy})
    function.__name__ = copy.__name__
    return function


def _vectorized(copy: CheckedFunction, declared: Any, identity: Any, options: Any) -> Any:
    return numba.vectorize(declared, identity=identity)(_calling(copy, options))


def _guvectorized(copy: CheckedFunction, declared: Any, layout: str, writable: Any) -> Any:
    return numba.guvectorize(declared, layout, is_dynamic=not declared, writable_args=writable)(_calling(copy, {}))


def _stencil(copy: CheckedFunction, options: Any) -> Any:
    return numba.stencil(copy.py_func, **options)


def _jitclass(name: str, fields: Any, methods: Any, static_methods: Any, properties: Any) -> Any:
    """numba compiles a class's functions in its own way, so they are exchanged for the checked ones."""
    members = {key: copy.py_func for key, copy in methods.items()}
    members |= {key: staticmethod(copy.py_func) for key, copy in static_methods.items()}
    made = jitclass(type(name, (), members), fields)
    vars(made.class_type).update(jit_methods=methods, jit_static_methods=static_methods, jit_props=properties)
    return made


def _intrinsic(definition: Any, prefer_literal: bool) -> Any:
    return intrinsic(prefer_literal=prefer_literal)(definition)


def _overloaded(function: Any, choosers: Any, copy_function: Any) -> Any:
    """A new function with the same overloads, whose implementations are copied and checked as they are chosen."""

    def stub(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    def register(chooser: Any, prefer_literal: bool) -> None:
        def choose(*kinds: Any, **keywords: Any) -> Any:
            chosen = chooser(*kinds, **keywords)
            if isinstance(chosen, tuple):  # a signature comes with it
                return chosen[0], copy_function(chosen[1]).py_func
            return chosen and copy_function(chosen).py_func

        options = {"boundscheck": True, "pipeline_class": compiler_in_use.get()}
        overload(stub, jit_options=options, strict=False, prefer_literal=prefer_literal)(choose)

    for each in choosers:
        register(*each)
    return stub
