"""Teaches numba a function by writing its instructions."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import lower_builtin, type_callable


class Call:
    """One call being compiled."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.context, self.builder, self.arguments = context, builder, arguments
        self.types, self.result = signature.args, signature.return_type

    def number(self, place: int, wanted: Any = types.int64) -> Any:
        return self.context.cast(self.builder, self.arguments[place], self.types[place], wanted)


Emitter = Callable[[Call], Any]


def native(function: Any, result: Callable[..., Any], *forms: tuple[Any, ...]) -> Callable[[Emitter], Emitter]:
    """Register how `function` compiles. `result` maps argument types to its type, or to None."""

    def register(emit: Emitter) -> Emitter:
        type_callable(function)(lambda _: result)
        for form in forms or [(types.VarArg(types.Any),)]:
            lower_builtin(function, *form)(lambda *call: emit(Call(*call)))
        return emit

    return register
