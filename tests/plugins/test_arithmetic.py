"""Compiled arithmetic gives plain Python's result, or stops."""

import itertools
import math
import operator
import platform
import random

import numba
import numpy as np
import pytest

from tuttugo_sim.plugins.capture.snapshot import take_snapshot
from tuttugo_sim.plugins.compiler.explain import CodeError
from tuttugo_sim.plugins.watchdog import watched

SMALL = [0, 1, 2, 3, 7, 25, 250, -1, -2, -15]
LARGE = [62, 63, 64, 65, 130, 2**31, 2**32 + 1, 3_037_000_500, 2**53 + 1, 2**62, 2**63 - 1, -(2**53) - 1, -(2**63)]
DECIMALS = [0.0, 0.5, 0.9, 2.5, -0.5, -8.0, 2.675, 0.285, 1e-300, 2.0**53, 2.0**63, 1e300, math.inf, math.nan]
NAMES = {"math": math, "operator": operator, "np": np, "numba": numba}


def functions(expressions, kind="int", top=""):
    """A plain and a compiled `f(which, a, b)`. One function holds all the expressions, so that it compiles once."""
    branches = "".join(f"    if which == {n}: return {text}\n" for n, text in enumerate(expressions))
    names = dict(NAMES)
    exec(f"{top}\ndef f(which, a, b):\n{branches}    return {kind}(0)", names)
    return names["f"], take_snapshot(names["f"]).load()


def outcome(function, *arguments):
    if hasattr(function, "compile") and not function.signatures:  # so that a failure to compile is no mere stop
        function.compile(tuple(map(numba.typeof, arguments)))
    try:
        return function(*arguments)
    except (ArithmeticError, ValueError, TypeError):
        return "stops"


class Bounded(int):
    """Keeps plain Python from working out a number with billions of digits."""

    def __rpow__(self, base):
        return operator.pow(base, int(self) if self < 200 or abs(base) < 2 else None)

    def __rlshift__(self, number):
        return operator.lshift(number, int(self) if self < 200 or not number else None)


def assert_as_python(expressions, pairs, kind="int", top="", may_stop=lambda a, b, right: False):
    plain, compiled = functions(expressions, kind, top)
    for (which, text), (a, b) in itertools.product(enumerate(expressions), pairs):
        right = outcome(plain, which, a, Bounded(b) if type(b) is int else b)
        found = outcome(compiled, which, a, b)
        is_same = found == right or (found != found and right != right)
        assert is_same or (found == "stops" and may_stop(a, b, right)), (text, a, b, found, right)


def is_beyond_64_bits_or_not_whole(a, b, right):
    return not isinstance(right, int) or not -(2**63) <= right < 2**63


def is_large(a, b, right):
    return max(abs(a), abs(b)) > 2**53


WHOLE_PAIRS = list(itertools.product(SMALL + LARGE, repeat=2))


def test_an_operation_on_whole_numbers_stops_only_if_its_result_does_not_fit():
    operators = ["+", "-", "*", "//", "%", "**", "<<", ">>"]
    expressions = [f"a {each} b" for each in operators] + [f"assign_{n}(a, b)" for n in (0, 2, 5, 7)]
    expressions += [f"operator.{name}(a, b)" for name in ("add", "imul", "pow", "rshift", "lshift", "floordiv")]
    expressions += ["-a", "abs(a)", "operator.neg(a)", "~a", "pow(a, b)", "pow(*(a, b))", "divmod(a, b)[0]"]
    expressions += [
        "a ** 2",
        "a ** 3",
        "2 ** b",
        "1000 >> b",
        "sum((a, b))",
        "sum([a], b)",
        "round(a)",
        "math.floor(a)",
    ]
    expressions += ["(a > 0) + (b > 0)", "-(a > 0)", "abs(a > 0)", "a + True", "list(map(lambda n: n * n, [a]))[0]"]
    top = "".join(f"def assign_{n}(a, b):\n    a {each}= b\n    return a\n" for n, each in enumerate(operators))
    assert_as_python(expressions, WHOLE_PAIRS, top=top, may_stop=is_beyond_64_bits_or_not_whole)


def test_except_catches_only_what_python_would_raise():
    body = "    try:\n        return {}\n    except:\n        return -1\n"
    tried = ["a * b // b", "square(a) % b", "(a << 40) // b"]
    top = "def square(n): return n * n\n" + "".join(f"def try_{n}(a, b):\n{body.format(tried[n])}" for n in range(3))
    _, compiled = functions([f"try_{n}(a, b)" for n in range(3)], top=top)

    def on_a_new_thread(*arguments):
        return watched(lambda: compiled(*arguments), lambda: None)

    for which in range(3):
        assert on_a_new_thread(which, 5, 0) == -1
        with pytest.raises(OverflowError):
            on_a_new_thread(which, 2**40, 2**40)


def random_expression(chance, depth):
    if depth == 0:
        return chance.choice(["a", "b", "a", "b", "3", "1000", "(a < b)"])
    left, right = random_expression(chance, depth - 1), random_expression(chance, chance.randrange(depth))
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} // {})", "({} % {})", "({} >> {})", "({} ^ {})", "-{}"]
    forms += ["({} << min({}, 99))", "pow({}, min({}, 70))", "abs({})", "min({}, {})", "sum(({} + 0, {} + 0))"]
    return chance.choice(forms).format(left, right)


def test_generated_expressions_never_give_another_number():
    chance = random.Random(0)
    expressions = [f"{random_expression(chance, 3)} + 0" for _ in range(25)]
    stops = []
    assert_as_python(expressions, WHOLE_PAIRS, may_stop=lambda *case: stops.append(case) or True)
    assert len(stops) < len(expressions) * len(WHOLE_PAIRS) / 4


def test_whole_numbers_that_become_decimal():
    expressions = [
        "a / b",
        "1.0 * (a == b + 0.0)",
        "1.0 * (a > float(b))",
        "float(round(a, b % 7 - 4))",
        "math.sqrt(a)",
    ]
    assert_as_python(expressions, WHOLE_PAIRS, "float", may_stop=is_large)


def test_decimal_numbers():
    expressions = ["a ** b", "a ** 7", "a ** -2", "math.pow(a, b)", "a / b", "a // b", "a % b", "round(a, 2)"]
    expressions += [f"math.{name}(a)" for name in ("sqrt", "log", "exp", "sin", "acos", "log1p")]
    expressions += [f"float({name}(a))" for name in ("int", "round", "math.floor", "math.ceil", "math.trunc")]

    def may_stop(a, b, right):
        return isinstance(right, complex) or abs(a) >= 2**63

    assert_as_python(expressions, list(itertools.product(DECIMALS, repeat=2)), "float", may_stop=may_stop)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="another library's pow may be less exact than ours")
def test_whole_powers_of_decimal_numbers():
    chance = random.Random(0)
    pairs = [(chance.uniform(-9, 9), chance.randint(-2, 10)) for _ in range(20_000)]
    assert_as_python(["a ** b"], pairs + list(itertools.product(DECIMALS, range(9))), "float")


def test_rounding_to_digits():
    chance = random.Random(0)
    pairs = [(chance.randint(-9999, 9999) * 5 / 10 ** chance.randrange(6), chance.randint(-3, 5)) for _ in range(3000)]
    assert_as_python(["round(a, b)"], pairs, "float")


@pytest.mark.parametrize("kinds", [(np.uint64, np.int64), (np.uint8, np.uint8), (np.int8, np.uint32)])
def test_numpy_scalars_count_as_whole_numbers(kinds):
    expressions = ["a + b", "a - b", "a * b", "a // b", "a >> b", "-a", "abs(a)", "max(a, b)", "a > b"]
    plain, compiled = functions([f"np.int64({each})" for each in expressions])
    edges = [[0, 1, 5, 70, np.iinfo(kind).max, np.iinfo(kind).min] for kind in kinds]
    for which, a, b in itertools.product(range(len(expressions)), *edges):
        found = outcome(compiled, which, kinds[0](a), kinds[1](b))
        assert found in ("stops", outcome(plain, which, a, b)), (expressions[which], a, b)
    assert compiled(0, kinds[0](5), kinds[1](1)) == 6


def test_a_narrow_type_refuses_what_it_cannot_hold():
    top = "def stored(n):\n    items = np.zeros(1, np.int8)\n    items[0] = n\n    return items[0]"
    expressions = ["np.int8(a) + 0", "np.int64(np.uint32(a))", "stored(a)", "stored(a * 0.5)", "math.gcd(a, 0)"]
    assert_as_python(expressions, [(a, 0) for a in SMALL + LARGE], top=top, may_stop=is_large)


def test_arrays_shift_and_raise_as_in_numpy():
    expressions = ["((np.array([a]) + 0) >> b)[0]", "(a ** np.array([b]))[0]", "np.right_shift(a, b)"]
    pairs = list(itertools.product([3, 1000], [-1, 0, 5, 64, 70]))
    plain, compiled = functions(expressions)
    for which, (a, b) in itertools.product(range(3), pairs):
        found = outcome(compiled, which, a, b)
        assert found == outcome(plain, which, a, b) or (found == "stops" and b not in (0, 5))


@pytest.mark.parametrize("decorator", ["numba.njit", "numba.cfunc('int64(int64)')", "numba.vectorize"])
def test_a_decorated_helper_is_checked_and_names_its_line(decorator):
    _, compiled = functions(["square(a)"], top=f"@{decorator}\ndef square(n):\n    return n * n")
    assert compiled(0, 9, 0) == 81
    with pytest.raises(ArithmeticError) as raised:
        watched(lambda: compiled(0, 2**32, 0), lambda: None)
    assert raised.value.place == "<string>, line 5 (in <string>, line 3)"


@pytest.mark.parametrize(
    "expression",
    ["~(a > b)", "min(a, 10**19)", "a % HUGE", "(1, 2**64)[a]", "list(map(operator.mul, [a], [b]))[0]"],
)
def test_what_cannot_be_done_as_in_python_is_not_compiled(expression):
    with pytest.raises(CodeError):
        functions([expression], top="HUGE = 10**30")[1](0, 1, 1)
