"""The numbers that a step computes with. An operator on a `Number` does no sum: it writes the instruction for one.

A value in a step is one of three things. A *constant* is an ordinary Python value, known while compiling. A *uniform*
`Number` is the same for all the lanes in hand, and has 64 bits. A `Number` that *varies* is a vector of 32-bit lanes.
A real one has 64 bits either way.
"""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from numbers import Integral
from operator import eq, ge, gt, le, lt, ne
from typing import Any, cast

from llvmlite import ir

from ....base.aliases import Function
from ...entries import write_raise
from .lanes import current
from .vectors import I1, I32, I64, REAL, Code

_OPPOSITES = {"!=": "==", "<=": ">", ">=": "<"}
_RELATIONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}
_CAN_OVERFLOW = ("add", "sub", "mul", "shl")
_TOO_LARGE = "a whole number has outgrown 64 bits (about 9 × 10^18)"  # or a lane's 32, which no designer is told
_EXACT_AS_REAL = 2**53
CULPRIT = "\0"  # stands in an error's message for a number that is known only in play


def _operator(instruction: str) -> tuple[Function, Function]:
    """The methods for `number + other` and `other + number`, or the like."""
    return (
        lambda number, other: _arithmetic(number, instruction, other),
        lambda number, other: _arithmetic(other, instruction, number),
    )


def _comparison(relation: str) -> Function:
    return lambda number, other: _compared(number, relation, other)


class Number:
    """A whole number, a real one or a truth, whose value is known only when the kernel runs."""

    def __init__(self, code: Code, is_truth: bool = False) -> None:
        lanes = current.get()
        self.is_truth = is_truth
        self.is_real: bool = getattr(code.type, "element", code.type) == REAL
        self._code = code
        self._is_vector = isinstance(code.type, ir.VectorType)
        self._cursor = lanes.cursor
        self._block = lanes.builder.block
        self._row = None

    @classmethod
    def loaded(cls, address: Code, is_truth: bool = False) -> "Number":
        """The number or vector at an address."""
        lanes = current.get()
        code = lanes.builder.load(address, align=4)
        if code.type == lanes.reals:
            return cls(code)
        if isinstance(code.type, ir.VectorType):
            code = narrowed(code, lanes.vector)  # a record's row has 64 bits
        elif is_truth:
            code = lanes.builder.icmp_signed("!=", code, code.type(0))
        elif code.type == I32:
            code = lanes.builder.sext(code, I64)
        return cls(code, is_truth)

    @property
    def code(self) -> Code:
        """The LLVM value. A vector from an earlier pass is fetched from memory."""
        lanes = current.get()
        if self._is_vector and self._cursor is not lanes.cursor:
            return Number.loaded(lanes.address(self.spilled()), self.is_truth).code
        return self._code

    def spilled(self) -> Code:
        """A row that holds this vector for later passes. The store is added back where the vector was made."""
        lanes = current.get()
        if self._row is None:
            self._row = lanes.allocate(self._code.type.element, lanes.size)
            with lanes.builder.goto_block(self._block):
                lanes.builder.store(self._code, lanes.address(self._row, self._cursor))
        return self._row

    def __bool__(self) -> bool:
        raise TypeError("this runs before play, so it cannot test a number that is known only in play")

    __array_ufunc__ = None  # numpy's numbers then leave an operator to this class

    __add__, __radd__ = _operator("add")
    __sub__, __rsub__ = _operator("sub")
    __mul__, __rmul__ = _operator("mul")
    __lshift__, __rlshift__ = _operator("shl")
    __rshift__, __rrshift__ = _operator("ashr")
    __and__, __rand__ = _operator("and_")
    __or__, __ror__ = _operator("or_")
    __xor__, __rxor__ = _operator("xor")
    __truediv__, __rtruediv__ = _operator("div")
    __floordiv__, __rfloordiv__ = _operator("sdiv")
    __mod__, __rmod__ = _operator("srem")
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("<", "<=", ">", ">="))
    __eq__ = _comparison("==")
    __ne__ = _comparison("!=")

    def __neg__(self) -> Any:
        return 0 - self

    def __invert__(self) -> Any:
        return self ^ -1


def known(value: int) -> Number:
    """A constant that stands in for a uniform number. The same code is written for it, and LLVM then folds that."""
    is_switch = isinstance(value, bool)
    return Number(code_of(value, False, is_switch), is_switch)


def varies(value: Any) -> bool:
    """Whether the lanes in hand can differ in this value."""
    return isinstance(value, Number) and value._is_vector and current.get().cursor.is_vector


def is_truth(value: Any) -> bool:
    """Whether a value is True or False, and not some other number."""
    return isinstance(value, bool) or (isinstance(value, Number) and value.is_truth)


def is_real(value: Any) -> bool:
    """Whether a value is a real number that the step in hand can work with."""
    if isinstance(value, Number):
        return value.is_real
    return isinstance(value, float) and current.get().host.follows_numba


def negated(truth: Any) -> Any:
    """`not truth`"""
    return truth ^ True


def code_of(value: Any, vector: bool, as_truth: bool = False) -> Code:
    """The LLVM operand for a value, as a vector or a single number. A truth is 0 or 1, unless wanted `as_truth`."""
    lanes = current.get()
    if not isinstance(value, Number):
        return _constant(value, vector, as_truth)
    builder = lanes.builder
    code = value.code
    as_number = value.is_truth and not as_truth
    if varies(value):
        if not vector:
            raise TypeError("this number differs between games, so it must stand under `if rarely(...)`")
        return builder.neg(code) if as_number else code  # a mask is -1 where it holds
    if not vector:
        return builder.zext(code, I64) if as_number else code
    if value.is_truth:
        return lanes.broadcast(builder.zext(code, I32) if as_number else builder.sext(code, I32))
    if value.is_real:
        return lanes.broadcast(code)
    return lanes.broadcast(narrowed(code, I32))


def real_code_of(value: Any, vector: bool) -> Code:
    """Likewise for any number, as a real one. In a checked step that is exact."""
    lanes = current.get()
    if is_real(value) and isinstance(value, Number):
        return code_of(value, vector)
    if is_real(value) or (isinstance(value, Integral) and abs(int(value)) <= _EXACT_AS_REAL):
        if math.isnan(value):
            raise not_whole(value)
        return lanes.reals([float(value)] * lanes.width) if vector else REAL(float(value))
    code = code_of(value, vector)
    if vector:
        return lanes.builder.sitofp(code, lanes.reals)
    return lanes.builder.sitofp(narrowed(code, I32) if lanes.checked_at else code, REAL)


def call_on_real(name: str, number: Any) -> Number:
    """One of LLVM's functions of a real number, such as `fabs` or `floor`."""
    lanes = current.get()
    code = real_code_of(number, varies(number))
    suffix = f"v{lanes.width}f64" if varies(number) else "f64"
    return Number(lanes.intrinsic(f"llvm.{name}.{suffix}", code.type, code))


def check_real(number: Number, limit: int = _EXACT_AS_REAL) -> Number:
    """Passes a real result on. A designer's raises for a NaN, and for a size at which whole numbers are rounded."""
    if current.get().host.follows_numba:
        check(negated(call_on_real("fabs", number) < limit), OverflowError, "a real number is too large")
    return number


def not_whole(value: Any) -> TypeError:
    """The error for a value that stands where a whole number must."""
    advice = ""
    if isinstance(value, float):
        advice = ". A game has only whole numbers: for x * 1.5 write x * 3 // 2"
    elif callable(value):
        advice = ". Are its brackets missing?"
    return TypeError(f"a whole number is needed here, not {in_words(value)}{advice}")


def in_words(value: Any) -> str:
    """What sort of value this is, for a message."""
    if value is None:
        return "None"
    if isinstance(value, Number | Integral):
        return "a number"
    if isinstance(value, str):
        return "text"
    if callable(value):
        return "a class" if isinstance(value, type) else "a function"
    if getattr(value, "kind", "") in ("set", "tuple"):
        return f"a {value.kind}"
    return f"a {getattr(type(value), 'noun', None) or type(value).__name__}"


def _constant(value: Any, vector: bool, as_truth: bool) -> Code:
    lanes = current.get()
    if not isinstance(value, Integral):
        raise not_whole(value)
    number = int(value)
    bits = 32 if vector else 64
    value_bits = bits - 1 if lanes.checked_at else bits  # a hash's constants use the sign bit too
    if not -(2 ** (bits - 1)) <= number < 2**value_bits:
        if not lanes.checked_at:
            raise OverflowError(f"{number} does not fit in {bits} bits")
        check(True, OverflowError, _TOO_LARGE)
        number = 0
    if vector:
        return lanes.vector([-number if as_truth else number] * lanes.width)
    return I1(number) if as_truth else I64(number)


def raise_if(truth: Any, error: BaseException, culprits: Sequence[Any] = ()) -> None:
    """Makes the kernel raise `error` if `truth` holds for any game that gets here."""
    lanes = current.get()
    if not isinstance(truth, Number) and not truth:
        return
    with ExitStack() as tests:
        if not varies(truth):
            tests.enter_context(lanes.builder.if_then(code_of(truth, False, as_truth=True), likely=False))
        if lanes.cursor.is_vector:
            tests.enter_context(lanes.builder.if_then(holds_for_any(narrowed_mask(truth)), likely=False))
        elif lanes.host.culprits is not None:
            with lanes.checking(""):
                for place, culprit in enumerate(culprits):
                    lanes.host.culprits[place] = culprit
        write_raise(lanes.builder, error)


def check(fails: Any, kind: type[Exception], reason: str, *culprits: Any) -> None:
    """Likewise for an error of Python's own. In a checked step its message begins with the file and line.

    Each CULPRIT in the reason stands for one of the `culprits`.
    """
    place = current.get().checked_at
    raise_if(fails, kind(f"{place}: {reason}" if place else reason), culprits)


def holds_for_any(mask: Number) -> Code:
    """Whether a mask holds for any game of the vector."""
    lanes = current.get()
    if lanes.checked_at:  # its masks leave the idle lanes out
        return lanes.holds_for_any(mask.code)
    return lanes.builder.icmp_signed("!=", lanes.without_idle(lanes.pool_bits(mask)), I64(0))


def narrowed_mask(truth: Any) -> Number:
    """The mask of the lanes that have taken the open `if`s and in which `truth` holds."""
    outer = current.get().mask
    mask = Number(code_of(truth, True, as_truth=True), is_truth=True)
    return mask if outer is None else outer & mask


def narrowed(code: Code, kind: Any) -> Code:
    """A whole number or a vector, cut down to the type `kind`. A checked step raises if that changes it."""
    lanes = current.get()
    narrow = lanes.builder.trunc(code, kind)
    if lanes.checked_at and code.type != kind:
        differs = lanes.builder.icmp_signed("!=", lanes.builder.sext(narrow, code.type), code)
        check(_as_truth(differs), OverflowError, _TOO_LARGE)
    return narrow


def _as_truth(comparison: Code) -> Number:
    if isinstance(comparison.type, ir.VectorType):
        comparison = current.get().as_mask(comparison)
    return Number(comparison, is_truth=True)


def _operands(*values: Any, as_truth: bool = False) -> list[Code]:
    """LLVM operands of one type: vectors if any value varies, and reals if any is real."""
    vector = any(map(varies, values))
    if any(map(is_real, values)):
        return [real_code_of(value, vector) for value in values]
    return [code_of(value, vector, as_truth) for value in values]


def _arithmetic(left: Any, instruction: str, right: Any) -> Any:
    lanes = current.get()
    if instruction == "div" or is_real(left) or is_real(right):
        return _real_arithmetic(left, instruction, right)
    if instruction in ("sdiv", "srem"):
        quotient, remainder = _divmod(left, right)
        if instruction == "srem":
            return remainder
        return quotient * where(right == -1, -1, 1)
    if instruction in ("shl", "ashr") and lanes.checked_at:
        check(right < 0, ValueError, "negative shift count")
        # LLVM leaves a shift by the whole width undefined. A checked left shift has twice the width.
        bits = 32 if varies(left) or varies(right) else 64
        right = extreme("umin", right, bits if instruction == "shl" else bits - 1)
    return _instruction(left, instruction, right)


def _real_arithmetic(left: Any, name: str, right: Any) -> Number:
    lanes = current.get()
    if name == "div":
        if not lanes.host.follows_numba:
            raise TypeError("/ gives a decimal number, and a game has only whole ones. Write //, which rounds down")
        check(right == 0, ZeroDivisionError, "division by zero")
    elif name not in ("add", "sub", "mul"):
        raise TypeError("this operator needs whole numbers")
    vector = varies(left) or varies(right)
    write = getattr(lanes.builder, f"f{name}")
    return check_real(Number(write(real_code_of(left, vector), real_code_of(right, vector))))


def _instruction(left: Any, name: str, right: Any) -> Number:
    lanes = current.get()
    is_logical = name in ("and_", "or_", "xor") and is_truth(left) and is_truth(right)
    one, other = _operands(left, right, as_truth=is_logical)
    write = getattr(lanes.builder, name)
    if lanes.checked_at and name in ("add", "sub") and one.type == lanes.vector:
        return _checked_sum(one, name, other)
    if lanes.checked_at and name in _CAN_OVERFLOW:
        wide = ir.VectorType(I64, lanes.width) if one.type == lanes.vector else ir.IntType(128)
        exact = write(lanes.builder.sext(one, wide), lanes.builder.sext(other, wide))
        return Number(narrowed(exact, one.type))
    return Number(write(one, other), is_logical)


def _checked_sum(one: Code, name: str, other: Code) -> Number:
    """The sum or difference of two vectors. An overflow shows in the signs, which is cheaper than 64 bits."""
    builder = current.get().builder
    result = getattr(builder, name)(one, other)
    total, part = (result, one) if name == "add" else (one, result)
    overflows = builder.and_(builder.xor(total, part), builder.xor(total, other))
    check(Number(overflows, is_truth=True), OverflowError, _TOO_LARGE)  # which looks only at the signs
    return Number(result)


def _divmod(left: Any, right: Any) -> tuple[Any, Any]:
    """As Python's, which rounds down, but -1 divides as 1 does.

    The processor rounds towards 0, and kills the process on 0 and sometimes on -1.
    """
    if varies(left) or varies(right):
        left, right = map(_in_lanes, (left, right))
    check(right == 0, ZeroDivisionError, "division by zero")
    divisor = where((right == 0) | (right == -1), 1, right)
    with current.get().checking(""):
        quotient = _truncated_quotient(left, divisor)
        remainder = left - quotient * divisor
        rounded_up = (remainder != 0) & ((remainder ^ divisor) < 0)
        quotient -= rounded_up
        remainder += where(rounded_up, divisor, 0)
    return quotient, remainder


def _in_lanes(value: Any) -> Any:
    """The value, checked to fit a lane. A constant that fits stays one."""
    if isinstance(value, Integral) and abs(int(value)) < 2**31:
        return value
    return Number(code_of(value, True))


def _truncated_quotient(left: Any, right: Any) -> Any:
    """A vector has no instruction for it, but 64-bit reals hold the quotient of two lanes closely enough."""
    if not (isinstance(right, Number) and (varies(left) or varies(right))):
        return _instruction(left, "sdiv", right)  # LLVM multiplies in place of dividing by a constant
    lanes = current.get()
    one, other = real_code_of(left, True), real_code_of(right, True)
    return Number(lanes.builder.fptosi(lanes.builder.fdiv(one, other), lanes.vector))


def _is_past_any_lane(number: Any, constant: Any) -> bool:
    """Whether the number is in lanes and the constant is too large for one, so that it is known which is greater."""
    return varies(number) and isinstance(constant, int) and not -(2**31) <= constant < 2**31


def _compared(left: Any, relation: str, right: Any) -> Any:
    builder = current.get().builder
    if is_real(left) or is_real(right):
        compare = builder.fcmp_unordered if relation == "!=" else builder.fcmp_ordered  # only != holds for a NaN
        return _as_truth(compare(relation, *_operands(left, right)))
    if _is_past_any_lane(left, right):
        return _RELATIONS[relation](0, right)
    if _is_past_any_lane(right, left):
        return _RELATIONS[relation](left, 0)
    if relation in _OPPOSITES and (varies(left) or varies(right)):
        return negated(_compared(left, _OPPOSITES[relation], right))  # AVX2 lacks these, and `not` often folds away
    return _as_truth(builder.icmp_signed(relation, *_operands(left, right)))


def where(truth: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen if truth else otherwise`, for numbers that are both at hand. It needs no branch."""
    if not isinstance(truth, Number):
        return chosen if truth else otherwise
    lanes = current.get()
    builder = lanes.builder
    truths = is_truth(chosen) and is_truth(otherwise)
    if not varies(truth):
        return Number(builder.select(truth.code, *_operands(chosen, otherwise, as_truth=truths)), truths)
    mask = truth.code
    if is_real(chosen) or is_real(otherwise):
        return Number(builder.select(lanes.as_truths(mask), real_code_of(chosen, True), real_code_of(otherwise, True)))
    one = code_of(chosen, True, truths)
    other = code_of(otherwise, True, truths)
    constants = [value for value in (chosen, otherwise) if not isinstance(value, Number)]
    if 0 in constants or (truths and constants):
        # In this form a choice of 0, True or False comes down to one instruction.
        return Number(builder.xor(other, builder.and_(builder.xor(one, other), mask)), truths)
    return Number(builder.select(lanes.as_truths(mask), one, other), truths)


def extreme(name: str, left: Any, right: Any) -> Number:
    """LLVM's `smin` or `smax` of two whole numbers, or `umin`, to which a negative number is very large."""
    lanes = current.get()
    if is_real(left) or is_real(right):
        raise TypeError("a whole number is needed here, not a float")
    if _is_past_any_lane(left, right) and name == ("smin" if right > 0 else "smax"):
        return cast(Number, left + 0)
    one, other = _operands(left, right)
    suffix = f"v{lanes.width}i32" if one.type == lanes.vector else "i64"
    return Number(lanes.intrinsic(f"llvm.{name}.{suffix}", one.type, one, other))
