"""Joins steps to numba."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from numba import types
from numba.extending import intrinsic

from ..compiling import numeric_kernel
from ..native import Call, Emitter
from .lanes import Lanes, writing
from .lookups import seen
from .numbers import Number
from .watching import Watcher


def traced(
    play: Callable[..., None], module: str, name: str, alone: bool, watchers: Sequence[Watcher] = ()
) -> Callable[[Any, Any, Any], None]:
    """`play(rules, setup, block)` may write only to `block`. `name` must tell it from the others of `module`.

    The package of `module` must import all the steps that `play` is handed, so that the cache sees edits to them.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with writing(Lanes(context, builder, alone, watchers)):
            play(*map(seen, signature.args, arguments, (True, True, False)))
        return context.get_dummy_value()

    written_out = intrinsic(lambda _, rules, setup, block: (types.none(rules, setup, block), emit))

    def entry(rules: Any, setup: Any, block: Any) -> None:
        written_out(rules, setup, block)

    entry.__module__, entry.__name__, entry.__qualname__ = module, name, name

    return numeric_kernel(entry, built_from=[play.__module__, sys.modules[module].__package__ or module])


def as_native(function: Callable[..., Any]) -> Emitter:
    """Lets code that numba compiles call a function written for a step's whole numbers."""

    def emit(call: Call) -> Any:
        with writing(Lanes(call.context, call.builder, alone=True)):
            return function(*(Number(call.number(place)) for place in range(len(call.types)))).code

    return emit
