"""Teaches numba LLVM's vectors: `Lanes` of 32-bit integers, a `Mask` of truths, and their operators.

Spelling the vectors out means that speed does not hang on the auto-vectoriser. LLVM lowers them to
whatever the processor has, down to scalar code.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.extending import lower_builtin, register_model, type_callable

I32 = ir.IntType(32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"{type(self).__name__}{width}")


class LanesType(Vector):
    pass


class MaskType(Vector):
    """Each lane is all ones or all zeros."""


@register_model(LanesType)
@register_model(MaskType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(I32, vector.width))


class Call:
    """One call being compiled, with the steps that most of them need."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.context, self.builder, self.arguments = context, builder, arguments
        self.types, self.result = signature.args, signature.return_type
        self.width = width_of(*self.types, self.result)

    def number(self, place: int, wanted: Any = types.int64) -> Any:
        return self.context.cast(self.builder, self.arguments[place], self.types[place], wanted)

    def vector(self, place: int) -> Any:
        """An argument as a vector: a plain number or truth is copied to every lane."""
        if isinstance(self.types[place], Vector):
            return self.arguments[place]
        number = self.number(place, types.int32)
        is_truth = isinstance(self.types[place], types.Boolean)
        return self.spread(self.builder.neg(number) if is_truth else number)

    def mask(self, truths: Any) -> Any:
        """The fence stops LLVM from narrowing masks to bits, which AVX2 must pack and unpack at every use."""
        mask = self.builder.sext(truths, ir.VectorType(I32, self.width))
        return mask if self.has("avx512dq") else self.fenced(mask)

    def fenced(self, vector: Any) -> Any:
        """The same vector at no cost, but LLVM no longer knows how it was made."""
        reals = self.builder.bitcast(vector, ir.VectorType(ir.FloatType(), self.width))
        return self.builder.bitcast(
            self.llvm(f"llvm.arithmetic.fence.v{self.width}f32", reals.type, reals), vector.type
        )

    def hidden(self, number: Any) -> Any:
        """Likewise for a plain number, by an empty instruction."""
        return self.builder.asm(ir.FunctionType(number.type, [number.type]), "", "=r,0", [number], side_effect=False)

    def truths(self, place: int) -> Any:
        return self.builder.icmp_signed("<", self.arguments[place], self.spread(I32(0)))

    def spread(self, value: Any) -> Any:
        empty = ir.Constant(ir.VectorType(value.type, self.width), None)
        first = self.builder.insert_element(empty, value, I32(0))
        return self.builder.shuffle_vector(first, empty, self.constants([0] * self.width))

    def constant(self, value: Any) -> Any:
        return self.spread(value) if self.width else value

    def constants(self, numbers: Any) -> Any:
        return ir.Constant(ir.VectorType(I32, len(numbers)), [I32(number) for number in numbers])

    def llvm(self, name: str, result: Any, *operands: Any) -> Any:
        kind = ir.FunctionType(result, [operand.type for operand in operands])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), operands)

    def array(self, place: int) -> Any:
        return self.context.make_array(self.types[place])(self.context, self.builder, self.arguments[place])

    def check_bounds(self, index: Any, size: Any) -> None:
        if config.BOUNDSCHECK:
            cgutils.do_boundscheck(self.context, self.builder, self.builder.sext(index, size.type), size)

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.context.codegen().magic_tuple()[2].split(",")


Emitter = Callable[[Call], Any]


def width_of(*kinds: Any) -> int:
    return next((kind.width for kind in kinds if isinstance(kind, Vector)), 0)


def lanes_or_number(*kinds: Any) -> Any:
    return LanesType(width_of(*kinds)) if width_of(*kinds) else types.int64


def native(function: Any, result: Callable[..., Any], *forms: tuple[Any, ...]) -> Callable[[Emitter], Emitter]:
    """Register how `function` compiles. `result` maps argument types to its type, or to None."""

    def register(emit: Emitter) -> Emitter:
        type_callable(function)(lambda _: result)
        for form in forms or [(types.VarArg(types.Any),)]:
            lower_builtin(function, *form)(lambda *call: emit(Call(*call)))
        return emit

    return register


def _binary(symbol: Any, kind: type[Vector], result: type[Vector], emit: Callable[..., Any]) -> None:
    plain = types.Integer if kind is LanesType else types.Boolean

    def typed(left: Any, right: Any) -> Any:
        fits = width_of(left, right) and isinstance(left, kind | plain) and isinstance(right, kind | plain)
        return result(width_of(left, right)) if fits else None

    in_place = getattr(operator, "i" + symbol.__name__.rstrip("_"), None)
    for each in filter(None, (symbol, in_place)):
        native(each, typed, (kind, kind), (kind, plain), (plain, kind))(
            lambda call: emit(call, call.vector(0), call.vector(1))
        )


def _comparing(relation: str) -> Callable[..., Any]:
    return lambda call, left, right: call.mask(call.builder.icmp_signed(relation, left, right))


def _computing(instruction: str) -> Callable[..., Any]:
    return lambda call, left, right: getattr(call.builder, instruction)(left, right)


for _name, _instruction in {"add": "add", "sub": "sub", "mul": "mul", "lshift": "shl", "rshift": "ashr"}.items():
    _binary(getattr(operator, _name), LanesType, LanesType, _computing(_instruction))

for _name in ("and_", "or_", "xor"):
    _binary(getattr(operator, _name), LanesType, LanesType, _computing(_name))
    _binary(getattr(operator, _name), MaskType, MaskType, _computing(_name))

for _name, _relation in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
    _binary(getattr(operator, _name), LanesType, MaskType, _comparing(_relation))

native(operator.invert, lambda mask: mask if isinstance(mask, MaskType) else None, (MaskType,))(
    lambda call: call.builder.xor(call.arguments[0], call.spread(I32(-1)))
)
