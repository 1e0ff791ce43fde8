"""Checked arithmetic: the instructions for an operation give Python's result, or raise.

Every whole number, whatever its numpy type, is worked with as a signed one of 64 bits. Operations on whole arrays are
numpy's, which wrap round in plain Python too.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from . import builtins
from .explain import CodeError

_WHOLE, _DECIMAL = ir.IntType(64), ir.DoubleType()

_TOO_LARGE = OverflowError("a whole number has outgrown 64 bits (about 9 × 10^18). Put a ceiling on it with min()")
_NOT_WHOLE = OverflowError("a decimal number is infinite, is NaN or has outgrown 64 bits, and cannot be made whole")
_NOT_HELD = OverflowError("a whole number does not fit the numpy type that is to hold it. Use np.int64")
_NOT_EXACT = OverflowError("a whole number beyond 2^53 has no exact decimal form. Use float() on it first")
_NO_RESULT = ValueError("a power or a math function has no finite result for these numbers")

_WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_MAKE_WHOLE = (int, round, math.floor, math.ceil, math.trunc, *types.integer_domain)  # the last are np.int8 and so on
_DIVISIONS = (operator.floordiv, operator.mod, divmod)
# numba gets these right for signed numbers.
_SAFE = (*_COMPARISONS, operator.and_, operator.or_, operator.xor, operator.invert, operator.pos)

# Other spellings of an operation. For numbers, `a += b` is `a = a + b`.
_SPELLINGS: dict[Any, Any] = {
    getattr(operator, f"__i{name}__"): getattr(operator, f"__{name}__")
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor")
}
_SPELLINGS |= {pow: operator.pow, np.power: operator.pow, operator.abs: abs, operator.inv: operator.invert}
_SPELLINGS |= {np.left_shift: operator.lshift, np.right_shift: operator.rshift}

_ARRAY_CHECKS = {
    operator.lshift: builtins.check_shifts,
    operator.rshift: builtins.check_shifts,
    operator.pow: builtins.check_powers,
}


class Operand(NamedTuple):
    """An LLVM value with its numba type."""

    value: Any
    kind: Any


def needs_array_check(function: Any, result: Any) -> bool:
    """Whether this is a shift or a power of an array of whole numbers."""
    is_whole_array = isinstance(result, types.Array) and isinstance(result.dtype, types.Integer)
    return is_whole_array and _SPELLINGS.get(function, function) in _ARRAY_CHECKS


def can_outgrow(function: Any) -> bool:
    """Whether this is a function, such as `operator.mul`, that is checked only where the designer's code calls it."""
    return _SPELLINGS.get(function, function) in (*_WITH_OVERFLOW, *_ARRAY_CHECKS)


def _is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember)


def _is_real(kind: Any) -> bool:
    return _is_whole(kind) or isinstance(kind, types.Float)


class Operation:
    """One operator or call in the function that `lower` is writing. `result` is the type that numba gave it."""

    def __init__(self, lower: Any, function: Any, operands: list[Operand], result: Any) -> None:
        self._lower, self._builder, self._result = lower, lower.builder, result
        self._function = _SPELLINGS.get(function, function)
        self._operands = operands

    def checked(self) -> Operand | None:
        """Writes the checks and the result. None means that numba's own instructions, which must follow, are right."""
        function, operands = self._function, self._operands
        if needs_array_check(function, self._result):
            self._lower.call_compiled(_ARRAY_CHECKS[function], operands[:2])
            return None
        if function is sum and _is_whole(self._result):
            start = operands[1:] or [Operand(_WHOLE(0), types.int64)]
            return self._as_result(self._lower.call_compiled(builtins.whole_sum, [operands[0], *start]).value)
        kinds = [operand.kind for operand in operands]
        if function in (operator.eq, operator.ne):
            if any(map(_is_real, kinds)) and any(types.unliteral(kind) == types.unicode_type for kind in kinds):
                # numba would call them unequal, so that `view.card == "BONUS"` is silently never true.
                raise CodeError("a number is compared with text. Cards and colours are constants.", self._lower.loc)
        else:
            kinds = [kind.type if isinstance(kind, types.Optional) else kind for kind in kinds]
        if not kinds or not all(map(_is_real, kinds)):
            return None
        if all(map(_is_whole, kinds)) and not self._is_math():
            return self._of_whole_numbers()
        return self._of_decimal_numbers()

    def _is_math(self) -> bool:
        """Whether this is a function of `math` that gives a decimal number."""
        return getattr(self._function, "__module__", "") == "math" and isinstance(self._result, types.Float)

    def _of_whole_numbers(self) -> Operand | None:
        function = self._function
        if function is operator.invert and isinstance(self._operands[0].kind, types.Boolean):
            raise CodeError("~ of True or False is -2 or -1 in Python. Write `not`.", self._lower.loc)
        if function is operator.truediv:
            for operand in self._operands:
                self._check_exact(self._whole(operand), cgutils.true_bit)
            return None
        write = self._writer()
        if write is None:
            return None
        value = write(*map(self._whole, self._operands))
        return value if isinstance(value, Operand) else self._as_result(value)

    def _writer(self) -> Callable[..., Any] | None:
        """The method that writes this operation on whole numbers, if numba's own way will not do."""
        function = self._function
        if function in _WITH_OVERFLOW:
            return lambda left, right: self._with_overflow(function, left, right)
        if function in _MAKE_WHOLE:
            return self._round_whole
        if function in _DIVISIONS:
            return self._divide
        if any(operand.kind in types.unsigned_domain for operand in self._operands):
            if function in (min, max):
                return self._extreme
            if function in _SAFE:
                return self._as_numba_does
        writers: dict[Any, Callable[..., Any]] = {
            operator.neg: self._negate,
            abs: self._absolute,
            math.gcd: lambda *numbers: self._as_numba_does(*map(self._absolute, numbers)),
            operator.pow: self._power,
            operator.lshift: self._shift_left,
            operator.rshift: self._shift_right,
        }
        return writers.get(function)

    def _with_overflow(self, function: Any, left: Any, right: Any) -> Any:
        both = getattr(self._builder, f"{_WITH_OVERFLOW[function]}_with_overflow")(left, right)
        self._lower.raise_if(self._builder.extract_value(both, 1), _TOO_LARGE)
        return self._builder.extract_value(both, 0)

    def _negate(self, number: Any) -> Any:
        return self._with_overflow(operator.sub, _WHOLE(0), number)

    def _absolute(self, number: Any) -> Any:
        return self._builder.select(cgutils.is_neg_int(self._builder, number), self._negate(number), number)

    def _extreme(self, best: Any, *others: Any) -> Any:
        for number in others:
            is_better = self._builder.icmp_signed("<" if self._function is min else ">", number, best)
            best = self._builder.select(is_better, number, best)
        return best

    def _power(self, base: Any, exponent: Any) -> Any:
        return self._call_on_whole(builtins.whole_power, base, exponent)

    def _round_whole(self, number: Any, digits: Any = None) -> Any:
        return number if digits is None else self._call_on_whole(builtins.round_whole, number, digits)

    def _shift_right(self, number: Any, count: Any) -> Any:
        return self._builder.ashr(number, self._shift_count(count))

    def _shift_left(self, number: Any, count: Any) -> Any:
        builder, places = self._builder, self._shift_count(count)
        shifted = builder.shl(number, places)
        is_capped = builder.icmp_signed("!=", places, count)
        shifted_back = builder.select(is_capped, _WHOLE(0), builder.ashr(shifted, places))
        self._lower.raise_if(builder.icmp_signed("!=", shifted_back, number), _TOO_LARGE)
        return shifted

    def _shift_count(self, count: Any) -> Any:
        """At most 63, since the processor would take a larger count modulo 64."""
        builder = self._builder
        self._lower.raise_if(cgutils.is_neg_int(builder, count), ValueError("negative shift count"))
        return builder.select(builder.icmp_signed(">", count, _WHOLE(63)), _WHOLE(63), count)

    def _divide(self, dividend: Any, divisor: Any) -> Any:
        builder = self._builder
        if self._function is not operator.mod:
            is_lowest = builder.icmp_signed("==", dividend, _WHOLE(-(2**63)))
            self._lower.raise_if(builder.and_(is_lowest, builder.icmp_signed("==", divisor, _WHOLE(-1))), _TOO_LARGE)
        return self._as_numba_does(dividend, divisor)

    def _as_numba_does(self, *numbers: Any) -> Any:
        result = self._numbas_own(*(Operand(number, types.int64) for number in numbers))
        if self._function is divmod:
            both = cgutils.unpack_tuple(self._builder, result.value)
            parts = [self._as_result(part, self._result.dtype).value for part in both]
            return Operand(self._lower.context.make_tuple(self._builder, self._result, parts), self._result)
        return result.value if result.kind == types.int64 else result

    def _numbas_own(self, *operands: Operand) -> Operand:
        """Writes numba's instructions for this operation, on other operands."""
        numbers, kinds = zip(*operands, strict=True)
        context = self._lower.context
        function = context.typing_context.resolve_value_type(self._function)
        signature = function.get_call_type(context.typing_context, kinds, {})
        return Operand(context.get_function(function, signature)(self._builder, numbers), signature.return_type)

    def _of_decimal_numbers(self) -> Operand | None:
        function, operands, builder = self._function, self._operands, self._builder
        if function is round and len(operands) == 2:
            number = Operand(self._decimal(operands[0]), types.float64)
            digits = Operand(self._whole(operands[1]), types.int64)
            rounded: Operand = self._lower.call_compiled(builtins.round_decimal, [number, digits])
            return rounded
        if function in _MAKE_WHOLE:
            size = self._intrinsic("llvm.fabs", self._decimal(operands[0]))
            self._lower.raise_if(builder.fcmp_unordered(">=", size, _DECIMAL(2.0**63)), _NOT_WHOLE)
            if function in types.integer_domain:
                return self._as_result(builder.fptosi(self._decimal(operands[0]), _WHOLE))
        elif function in _COMPARISONS:
            seem_equal = builder.fcmp_ordered("==", *map(self._decimal, operands))
            for operand in operands:
                if _is_whole(operand.kind):
                    self._check_exact(self._whole(operand), seem_equal)
        elif function in (operator.pow, math.pow):  # numba would multiply again and again, and round each time
            return self._finite(Operand(self._intrinsic("llvm.pow", *map(self._decimal, operands)), types.float64))
        elif function is math.ldexp:
            power = self._as_result(self._whole(operands[1]), types.int32)
            return self._finite(self._numbas_own(Operand(self._decimal(operands[0]), types.float64), power))
        elif self._is_math():
            return self._finite(self._numbas_own(*(Operand(self._decimal(each), types.float64) for each in operands)))
        return None

    def _finite(self, result: Operand) -> Operand:
        """Python raises where numbers give NaN, or where finite ones give infinity."""
        builder, value = self._builder, self._decimal(result)
        is_nan, is_infinite = builder.fcmp_unordered("uno", value, value), builder.not_(self._is_finite(value))
        for number in map(self._decimal, self._operands):
            is_nan = builder.and_(is_nan, builder.fcmp_ordered("ord", number, number))
            is_infinite = builder.and_(is_infinite, self._is_finite(number))
        self._lower.raise_if(builder.or_(is_nan, is_infinite), _NO_RESULT)
        return result

    def _is_finite(self, number: Any) -> Any:
        return self._builder.fcmp_ordered("<", self._intrinsic("llvm.fabs", number), _DECIMAL(math.inf))

    def _check_exact(self, number: Any, matters: Any) -> None:
        """Raises if making a whole number decimal would round it, and that `matters`."""
        builder = self._builder
        is_large = builder.icmp_unsigned(">", builder.add(number, _WHOLE(2**53)), _WHOLE(2**54))
        with builder.if_then(builder.and_(is_large, matters), likely=False):
            # 53 bits fit in a float, once the zeros at the end are dropped.
            digits = builder.ashr(number, builder.cttz(number, cgutils.true_bit))
            is_rounded = builder.icmp_unsigned(">", builder.add(digits, _WHOLE(2**53)), _WHOLE(2**54))
            self._lower.raise_if(is_rounded, _NOT_EXACT)

    def _whole(self, operand: Operand) -> Any:
        number = self._lower.context.cast(self._builder, *operand, types.int64)
        if getattr(operand.kind, "literal_type", operand.kind) == types.uint64:
            self._lower.raise_if(cgutils.is_neg_int(self._builder, number), _TOO_LARGE)
        return number

    def _decimal(self, operand: Operand) -> Any:
        if isinstance(operand.kind, types.IntEnumMember):
            operand = Operand(self._whole(operand), types.int64)
        return self._lower.context.cast(self._builder, *operand, types.float64)

    def _as_result(self, number: Any, kind: Any = None) -> Operand:
        """A signed whole number in the type that numba expects, which must hold it exactly."""
        context, builder, kind = self._lower.context, self._builder, kind or self._result
        value = context.cast(builder, number, types.int64, kind)
        if isinstance(kind, types.Float):
            self._check_exact(number, cgutils.true_bit)
        elif isinstance(kind, types.Integer) and kind != types.int64:
            lowest, highest = _WHOLE(kind.minval), _WHOLE(min(kind.maxval, 2**63 - 1))
            is_outside = builder.or_(
                builder.icmp_signed("<", number, lowest), builder.icmp_signed(">", number, highest)
            )
            self._lower.raise_if(is_outside, _NOT_HELD)
        return Operand(value, kind)

    def _call_on_whole(self, function: Callable[..., int], *numbers: Any) -> Any:
        return self._lower.call_compiled(function, [Operand(number, types.int64) for number in numbers]).value

    def _intrinsic(self, name: str, *numbers: Any) -> Any:
        return self._builder.call(self._builder.module.declare_intrinsic(name, [_DECIMAL]), numbers)
