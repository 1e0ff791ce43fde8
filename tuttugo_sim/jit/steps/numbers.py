"""What a step computes with while it is compiled. An operator on a `Number` writes an instruction."""

from collections.abc import Callable
from functools import partialmethod, reduce
from typing import Any, cast

import numpy as np
from llvmlite import ir

from .lanes import current
from .vectors import I1, I32, I64, Code

_OPPOSITES = {"!=": "==", "<=": ">", ">=": "<"}


class Number:
    """A whole number, a real one or a truth. It is either one for all lanes, or a vector."""

    def __init__(self, code: Code, is_truth: bool = False) -> None:
        lanes = current.get()
        self._code, self.is_truth = code, is_truth
        self._scope, self._block, self._kept = lanes.scope, lanes.builder.block, None

    @classmethod
    def loaded(cls, address: Code, is_truth: bool = False) -> "Number":
        lanes = current.get()
        code = lanes.builder.load(address, align=4)
        if isinstance(code.type, ir.VectorType):
            code = lanes.builder.trunc(code, lanes.vector)  # a record's row may be wider
            return cls(lanes.as_mask(lanes.signs(code)) if is_truth and lanes.register_bits == 512 else code, is_truth)
        if is_truth:
            return cls(lanes.builder.icmp_signed("!=", code, code.type(0)), is_truth)
        return cls(lanes.builder.sext(code, I64) if isinstance(code.type, ir.IntType) else code)

    @property
    def varies(self) -> bool:
        return isinstance(self._code.type, ir.VectorType) and current.get().scope.is_vector

    @property
    def code(self) -> Code:
        lanes = current.get()
        if self._scope is lanes.scope or not isinstance(self._code.type, ir.VectorType):
            return self._code
        return Number.loaded(lanes.address(self.kept()), self.is_truth).code

    def kept(self) -> Code:
        """A row that holds this vector for later passes."""
        lanes = current.get()
        if self._kept is None:
            self._kept = lanes.rows()
            with lanes.builder.goto_block(self._block):
                lanes.builder.store(self._code, lanes.address(self._kept, self._scope))
        return self._kept

    def __bool__(self) -> bool:
        raise TypeError("only a @step can branch on a game's numbers, and it cannot chain comparisons")

    __hash__ = None  # type: ignore[assignment]

    def __mod__(self, divisor: Any) -> Any:
        assert not (varies(self) or varies(divisor)), "// and % must be under `if rarely(...)`"
        rest: Any = _arithmetic(self, "srem", divisor)
        return rest + where((rest != 0) & (rest ^ divisor < 0), divisor, 0)

    def __floordiv__(self, divisor: Any) -> Any:
        return _arithmetic(_arithmetic(self, "sub", self % divisor), "sdiv", divisor)

    def __neg__(self) -> Any:
        return _arithmetic(0, "sub", self)

    def __invert__(self) -> Any:
        return _arithmetic(self, "xor", True if self.is_truth else -1)

    def __iadd__(self, amount: Any) -> "Change":
        return Change(self, "add", amount)

    def __isub__(self, amount: Any) -> "Change":
        return Change(self, "sub", amount)

    def __ior__(self, amount: Any) -> "Change":
        return Change(self, "or_", amount)

    def __ixor__(self, amount: Any) -> "Change":
        return Change(self, "xor", amount)


class Change:
    """What `+=`, `-=`, `|=` and `^=` assign. Masking the amount is cheaper than choosing between two sums."""

    def __init__(self, start: Any, operation: str, amount: Any) -> None:
        self.start, self.operation, self.amount = start, operation, amount

    def under(self, mask: Any) -> Any:
        amount = True if type(self.amount) is int and self.amount == 1 else self.amount
        masked = self.amount if mask is None else where(mask, amount, False if is_truth(amount) else 0)
        return _arithmetic(self.start, self.operation, masked)


class Packed:
    """Several small things in one number. A subclass names them, so that the rules need no shifts."""

    def __init__(self, bits: Any) -> None:
        self.bits = bits

    def __eq__(self, other: Any) -> Any:
        return self.bits == other.bits

    def __ne__(self, other: Any) -> Any:
        return self.bits != other.bits


def part(start: int, size: int | None = None) -> int:
    """Declares some bits of a Packed. Without `size`, they are all the rest."""
    return cast(int, property(lambda self: self.bits >> start & ((1 << size) - 1 if size else -1)))


def bare(value: Any) -> Any:
    return value.bits if isinstance(value, Packed) else value


def varies(value: Any) -> bool:
    return isinstance(value, Number) and value.varies


def is_truth(value: Any) -> bool:
    return isinstance(value, bool) or (isinstance(value, Number) and value.is_truth)


def truth(value: Any) -> Any:
    """A plain bool if it is known while compiling."""
    if not isinstance(value := bare(value), Number):
        return bool(value)
    return value if value.is_truth else _compared(value, "!=", 0)


def code_of(value: Any, vector: bool, as_truth: bool = False) -> Code:
    """As an operand. A truth counts as 0 or 1, unless it is wanted `as_truth`."""
    lanes, value = current.get(), bare(value)
    if not isinstance(value, Number):
        if vector and not -(2**31) <= value < 2**32:
            raise OverflowError(f"{value} does not fit in a lane")
        return (
            lanes.vector([-value if as_truth else +value] * lanes.width)
            if vector
            else (I1 if as_truth else I64)(+value)
        )
    builder, code = lanes.builder, value.code
    if value.varies:
        return builder.neg(code) if value.is_truth and not as_truth else code
    if not vector:
        return builder.zext(code, I64) if value.is_truth and not as_truth else code
    if as_truth:
        return lanes.spread(builder.sext(code, I32))
    return lanes.spread(builder.zext(code, I32) if value.is_truth else builder.trunc(code, I32))


def _operands(*values: Any, as_truth: bool = False) -> list[Code]:
    codes = [code_of(value, any(map(varies, values)), as_truth) for value in values]
    if real := next((code.type for code in codes if isinstance(code.type, ir.DoubleType)), None):
        return [code if code.type == real else current.get().builder.sitofp(code, real) for code in codes]
    return codes


def _arithmetic(left: Any, operation: str, right: Any) -> Number:
    logical = operation in ("and_", "or_", "xor") and is_truth(left) and is_truth(right)
    one, other = _operands(left, right, as_truth=logical)
    prefix = "f" if isinstance(one.type, ir.DoubleType) else ""
    return Number(getattr(current.get().builder, prefix + operation)(one, other), logical)


def _reflected(right: Any, operation: str, left: Any) -> Number:
    return _arithmetic(left, operation, right)


def _compared(left: Any, relation: str, right: Any) -> Any:
    if relation in _OPPOSITES and (varies(left) or varies(right)):
        return ~_compared(left, _OPPOSITES[relation], right)  # AVX2 lacks these, and the `not` often folds away
    lanes, (one, other) = current.get(), _operands(left, right)
    compare = lanes.builder.fcmp_ordered if isinstance(one.type, ir.DoubleType) else lanes.builder.icmp_signed
    found = compare(relation, one, other)
    return Number(lanes.as_mask(found) if one.type == lanes.vector else found, is_truth=True)


_OPERATIONS = {"add": "add", "sub": "sub", "mul": "mul", "lshift": "shl", "rshift": "ashr", "and": "and_", "or": "or_"}
for _name, _operation in (_OPERATIONS | {"xor": "xor"}).items():
    setattr(Number, f"__{_name}__", partialmethod(_arithmetic, _operation))
    setattr(Number, f"__r{_name}__", partialmethod(_reflected, _operation))
for _name, _relation in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
    setattr(Number, f"__{_name}__", partialmethod(_compared, _relation))


def where(condition: Any, chosen: Any, otherwise: Any) -> Any:
    """A choice without a branch."""
    lanes, truths = current.get(), is_truth(chosen) and is_truth(otherwise)
    if not varies(condition):
        return Number(lanes.builder.select(condition.code, *_operands(chosen, otherwise, as_truth=truths)), truths)
    builder, mask = lanes.builder, condition.code
    one, other = (code_of(each, True, truths) for each in (chosen, otherwise))
    if any(not isinstance(each, Number) and (truths or not each) for each in map(bare, (chosen, otherwise))):
        # In this form a choice of 0, True or False comes down to one instruction.
        return Number(builder.xor(other, builder.and_(builder.xor(one, other), mask)), truths)
    return Number(builder.select(lanes.signs(mask), one, other), truths)


def _intrinsic(name: str, *values: Any) -> Number:
    codes = _operands(*values)
    suffix = f"v{codes[0].type.count}i32" if isinstance(codes[0].type, ir.VectorType) else "i64"
    return Number(current.get().llvm(f"llvm.{name}.{suffix}", codes[0].type, *codes))


def _extreme(name: str) -> Callable[..., Any]:
    return lambda *values: reduce(lambda left, right: _intrinsic(name, left, right), values)


least, most, unsigned_least = _extreme("smin"), _extreme("smax"), _extreme("umin")


def out_of_reach() -> int:
    """More than any number in a game."""
    return 2**62 if current.get().alone else 2**31 - 1


def is_beyond(number: Any, limit: int) -> Any:
    """For a limit that no lane can hold, and so only a game that is played alone can pass."""
    return current.get().alone and number > limit


def reciprocal(unit: int) -> int:
    """The bits of 1 / unit as a float32, so that it can sit in a table of whole numbers."""
    return int(np.float32(1 / unit).view(np.int32))


def rounded_quotient(number: Any, factor: Any) -> Any:
    """`number / unit` to the nearest whole number, where `factor` is `reciprocal(unit)`: vectors cannot divide."""
    lanes, real = current.get(), ir.FloatType()
    builder, vector = lanes.builder, varies(number) or varies(factor)
    code, bits, kind = (
        code_of(number, vector),
        code_of(factor, vector),
        ir.VectorType(real, lanes.width) if vector else real,
    )
    product = builder.fmul(
        builder.sitofp(code, kind), builder.bitcast(bits if vector else builder.trunc(bits, I32), kind)
    )
    return Number(builder.fptosi(builder.fadd(product, lanes.spread(real(0.5)) if vector else real(0.5)), code.type))
