"""Teaches numba a function that it cannot compile from Python, by writing the LLVM instructions for a call of it."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from ...base.aliases import Function
from ..compiling import first


def flat_array(context: Any, builder: Any, kind: Any, start: Any, length: Any) -> Any:
    """Writes an array that lies at an address, and does not own its memory."""
    item = context.get_data_type(kind.dtype)
    array, size = context.make_array(kind)(context, builder), length.type(context.get_abi_sizeof(item))
    start = builder.inttoptr(start, item.as_pointer()) if isinstance(start.type, ir.IntType) else start
    context.populate_array(array, data=start, shape=[length], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


class Call:
    """One call that is being compiled."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.context = context  # numba's, which knows how its types are laid out
        self.builder = builder  # llvmlite's, which writes instructions
        self.arguments = arguments  # LLVM values
        self.types = signature.args  # numba's types of the arguments
        self.result = signature.return_type

    def number(self, place: int, wanted: Any = types.int64) -> Any:
        """An argument, converted to the type `wanted`."""
        return self.context.cast(self.builder, self.arguments[place], self.types[place], wanted)

    def array(self, place: int) -> Any:
        """An array argument, with its `data`, `shape` and `itemsize` as attributes."""
        return self.context.make_array(self.types[place])(self.context, self.builder, self.arguments[place])


Emitter = Callable[[Call], Any]  # writes the instructions for a call, and returns the LLVM value of any result


def native(function: Any, result: Function, *forms: tuple[Any, ...]) -> Callable[[Emitter], Emitter]:
    """Decorates the emitter for calls of `function`.

    `result` maps the arguments' types to the result's, or to None if they do not fit. Each of the `forms` is a tuple
    of argument types to use the emitter for. Without any, it is used for all.
    """

    def register(emit: Emitter) -> Emitter:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            code = emit(Call(context, builder, signature, arguments))
            return context.get_dummy_value() if code is None else code

        type_callable(function)(lambda _: result)
        for form in forms or [(types.VarArg(types.Any),)]:
            lower_builtin(function, *form)(lower)
        return emit

    return register


@native(first, lambda members: types.int64)
def _first(call: Call) -> Any:
    return call.builder.cttz(call.number(0), cgutils.false_bit)
