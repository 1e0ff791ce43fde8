"""Checked arithmetic: the instructions for an operation give Python's result, or raise.

Every whole number, whatever its numpy type, is worked with as a signed one of 64 bits. Operations on whole arrays are
numpy's, which wrap round in plain Python too.
"""

import inspect
import math
import operator
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils, lowering

from ...base.aliases import Function
from . import exact
from .explain import CodeError
from .statements import callee_of

WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_MAKE_WHOLE = (int, round, math.floor, math.ceil, math.trunc, *types.integer_domain)  # the last are np.int8 and so on
# numba gets these right for signed numbers.
_SAFE = (*_COMPARISONS, operator.and_, operator.or_, operator.xor, operator.invert, operator.mod, min, max)


class Operand(NamedTuple):
    """An LLVM value with its numba type."""

    value: Any
    kind: Any


def needs_array_check(function: Any, result: Any) -> bool:
    """Whether this is a shift or a power of an array of whole numbers."""
    return _is_whole_array(result) and function in exact.ARRAY_CHECKS


def _is_whole_array(kind: Any) -> bool:
    return isinstance(kind, types.Array) and isinstance(kind.dtype, types.Integer)


def _is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember)


def _is_real(kind: Any) -> bool:
    return _is_whole(kind) or isinstance(kind, types.Float)


def _constant(number: int) -> Operand:
    return Operand(ir.IntType(64)(number), types.int64)


class ArithmeticLower(lowering.Lower):  # type: ignore[misc]
    """numba's lowering, which writes a typed function's instructions, with checked arithmetic."""

    builder: Any

    def raise_if(self, condition: Any, error: type[BaseException], message: str) -> None:
        """Writes a test that raises."""
        with self.builder.if_then(condition, likely=False):
            self.return_exception(error, (message,))

    def lower_expr(self, result: Any, expression: Any) -> Any:
        function = callee_of(expression, self.typeof)
        signature = self.fndesc.calltypes.get(expression)
        is_in_exact = self.func_ir.func_id.func.__module__ == exact.__name__
        if function and signature and (function in WITH_OVERFLOW or not is_in_exact):
            found = self._operation(function, self._operands(expression), signature.return_type)
            if found:
                self._check_fits(found, signature.return_type)
                return self._cast(self._cast(found, signature.return_type), result).value
        return super().lower_expr(result, expression)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        """numpy refuses a number that an array of whole numbers cannot hold."""
        array = self.typeof(target.name)
        if _is_whole_array(array) and _is_real(self.typeof(value.name)):
            self._check_fits(self._whole(self._operand(value)), array.dtype)
        return super().lower_setitem(target, index, value, signature)

    def _operand(self, variable: Any) -> Operand:
        return Operand(self.loadvar(variable.name), self.typeof(variable.name))

    def _operands(self, expression: Any) -> list[Operand]:
        if expression.op != "call":
            return [self._operand(each) for each in expression.list_vars()]
        operands = [self._operand(each) for each in (*expression.args, *dict(expression.kws).values())]
        if expression.vararg:
            operands += self._items(self._operand(expression.vararg))
        return operands

    def _items(self, operand: Operand) -> list[Operand]:
        return list(map(Operand, cgutils.unpack_tuple(self.builder, operand.value), operand.kind))

    def _operation(self, function: Any, operands: list[Operand], result: Any) -> Operand | None:
        """Writes the checks and the result. None means that numba's own instructions, which must follow, are right."""
        if needs_array_check(function, result):
            self._call(exact.ARRAY_CHECKS[function], *operands[:2])
        if function is sum and _is_whole(result):
            items, start, *_ = *operands, _constant(0)
            return self._call(exact.whole_sum, items, start)
        kinds = [operand.kind for operand in operands]
        if function not in (operator.eq, operator.ne):  # which are the only ones that take None
            kinds = [kind.type if isinstance(kind, types.Optional) else kind for kind in kinds]
        elif any(map(_is_real, kinds)) and types.unicode_type in map(types.unliteral, kinds):
            # numba would call them unequal, so that `view.card == "BONUS"` is silently never true.
            raise CodeError("a number is compared with text. Cards and colours are constants.", self.loc)
        if not kinds or not all(map(_is_real, kinds)):
            return None
        if function is math.ldexp:
            self._check_fits(self._whole(operands[1]), types.int32)
        if getattr(function, "__module__", "") == "math" and isinstance(result, types.Float):
            return self._call(exact.finite(function), *map(self._decimal, operands))
        if all(map(_is_whole, kinds)):
            return self._of_whole_numbers(function, operands)
        return self._of_decimal_numbers(function, operands)

    def _of_whole_numbers(self, function: Any, operands: list[Operand]) -> Operand | None:
        numbers = map(self._whole, operands)  # nothing is written until this is used
        if function is operator.invert and isinstance(operands[0].kind, types.Boolean):
            raise CodeError("~ of True or False is -2 or -1 in Python. Write `not`.", self.loc)
        if function in WITH_OVERFLOW:
            write = getattr(self.builder, f"{WITH_OVERFLOW[function]}_with_overflow")
            value, has_overflowed = cgutils.unpack_tuple(self.builder, write(*(each.value for each in numbers)))
            self.raise_if(has_overflowed, OverflowError, exact.TOO_LARGE)
            return Operand(value, types.int64)
        if (function, len(operands)) in exact.OF_WHOLE_NUMBERS:
            return self._call(exact.OF_WHOLE_NUMBERS[function, len(operands)], *numbers)
        if function in _MAKE_WHOLE:
            return next(numbers)
        if function in _SAFE and any(operand.kind in types.unsigned_domain for operand in operands):
            return self._call(exact.unchanged(function), *numbers)
        if function is operator.truediv:
            for number in numbers:
                self._check_fits(number, types.float64)
        return None

    def _of_decimal_numbers(self, function: Any, operands: list[Operand]) -> Operand | None:
        if function is round and len(operands) == 2:
            return self._call(exact.round_decimal, self._decimal(operands[0]), self._whole(operands[1]))
        if function is operator.pow:  # numba would multiply again and again, and round each time
            power = exact.decimal_power if _is_whole(operands[1].kind) else math.pow
            return self._call(exact.finite(power), *map(self._decimal, operands))
        if function in _MAKE_WHOLE:
            truncated = self._whole(operands[0])
            if function in types.integer_domain:
                return truncated
        if function in _COMPARISONS:
            for one, other in (operands, operands[::-1]):
                if _is_whole(one.kind):
                    self._call(exact.check_exact, self._whole(one), self._decimal(other))
        return None

    def _check_fits(self, number: Operand, kind: Any) -> None:
        """Raises unless the type that numba expects can hold a signed whole number, or each of a pair, exactly."""
        if isinstance(kind, types.UniTuple):
            for item in self._items(number):
                self._check_fits(item, kind.dtype)
        elif number.kind == types.int64 and isinstance(kind, types.Float):
            self._call(exact.check_exact, number, self._decimal(number))
        elif number.kind != kind and isinstance(kind, types.Integer):
            self._call(exact.check_range, number, _constant(kind.minval), _constant(min(kind.maxval, 2**63 - 1)))

    def _whole(self, operand: Operand) -> Operand:
        if isinstance(operand.kind, types.Float):
            return self._call(exact.truncate, self._decimal(operand))
        number = self._cast(operand, types.int64)
        if types.unliteral(operand.kind) == types.uint64:
            self.raise_if(cgutils.is_neg_int(self.builder, number.value), OverflowError, exact.TOO_LARGE)
        return number

    def _decimal(self, operand: Operand) -> Operand:
        if isinstance(operand.kind, types.IntEnumMember):
            operand = self._whole(operand)
        return self._cast(operand, types.float64)

    def _cast(self, operand: Operand, kind: Any) -> Operand:
        return Operand(self.context.cast(self.builder, *operand, kind), kind)

    def _call(self, function: Function, *operands: Operand) -> Operand:
        """Writes a call of a function of `exact`."""
        values, kinds = zip(*(self._cast(each, types.unliteral(each.kind)) for each in operands), strict=True)
        if function.__code__.co_flags & inspect.CO_VARARGS:
            values, kinds = (cgutils.pack_array(self.builder, values),), (types.Tuple(kinds),)
        compiled = self.metadata["compile_exact"](function, kinds)
        self.context.add_linking_libs([compiled.library])
        value = self.context.call_internal(self.builder, compiled.fndesc, compiled.signature, values)
        return Operand(value, compiled.signature.return_type)
