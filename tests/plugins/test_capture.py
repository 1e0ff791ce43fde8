"""Whatever a designer's function reads, an edit counts. PYTEST_DONT_REWRITE"""

import os
import pickle
import subprocess
import sys

import pytest
from support import write

import tuttugo_sim as ts
from tuttugo_sim.plugins.capture.snapshot import take_snapshot

IMPORTS = """\
import collections, dataclasses, enum, math, types, typing, numba, numpy as np
from numba.experimental import jitclass
from numba.extending import intrinsic, overload, overload_method, register_jitable
from tuttugo_sim.games import fill_or_bust, tuttugo
"""
# What is defined, an expression that comes to 300, and an edit that makes it 900.
FOLLOWED = {
    "vectorize": ("@numba.vectorize\ndef f(x): return N", "f(0)", "N = 900"),
    "vectorize, typed": ("@numba.vectorize(['int64(int64)'])\ndef f(x): return N + 0.5", "f(0)", "N = 900"),
    "guvectorize": (
        "@numba.guvectorize(['void(int64[:], int64[:])'], '(n)->(n)')\ndef f(x, out): out[0] = N\n"
        "def g():\n out = np.zeros(1, np.int64); f(out, out); return out[0]",
        "g()",
        "N = 900",
    ),
    "cfunc": ("@numba.cfunc('int64(int64)')\ndef f(x): return N", "f(0)", "N = 900"),
    "tuple of cfuncs": (
        "c = numba.cfunc('int64(int64)'); F = (c(lambda x: 1), c(lambda x: N))",
        "F[x + 1](0)",
        "N = 900",
    ),
    "jitclass": (
        "@jitclass([('n', numba.int64[:])])\nclass A:\n def __init__(self): self.n = np.array([N])\n"
        "@jitclass\nclass B:\n a: A\n def __init__(self): self.a = A()\n @property\n def n(self): return self.a.n[0]",
        "B().n",
        "N = 900",
    ),
    "linked jitclass": (
        "later = numba.deferred_type()\n@jitclass([('n', numba.int64), ('next', numba.optional(later))])\nclass A:\n"
        " def __init__(self, next): self.n = N; self.next = next\nlater.define(A.class_type.instance_type)",
        "A(A(None)).next.n",
        "N = 900",
    ),
    "stencil": ("@numba.stencil\ndef f(a): return a[0] + N", "f(np.zeros(1))[0]", "N = 900"),
    "register_jitable": ("@register_jitable\ndef f(): return N", "f()", "N = 900"),
    "signature": (
        "@numba.njit('int64(float64[:])')\ndef f(a): return N + a[0]\nA = np.array([0.5])",
        "f(A)",
        "N = 900",
    ),
    "option": ("@numba.njit(error_model='numpy')\ndef f(x): return min(1 / x, N)", "f(x)", "N = 900"),
    "tuple of functions": ("F = (lambda: 0, numba.njit(lambda: N))", "F[1]()", "N = 900"),
    "closure": ("def make(n): return lambda: n\nf = make(N)", "f()", "f = make(900)"),
    "keyword default": ("def f(*, n=N): return n", "f()", "f.__kwdefaults__['n'] = 900"),
    "strided array": ("A = np.full((2000, 200), N).T[::2]", "A[50, 1000]", "A[50, 1000] = 900"),
    "record": ("R = np.array([(N, 0.5)], 'i8,f4')[0]", "R['f0']", "R['f0'] = 900"),
    "float32": (
        "F = np.float32(1)",
        "300 if F == 1 else 900",
        "F = np.nextafter(F, 2); np.set_printoptions(legacy='1.13')",
    ),
    "minus zero": ("Z = 0.0", "600 - math.copysign(300, Z)", "Z = -0.0"),
    "enum": ("E = enum.Enum('E', {'A': N}).A", "E.value", "E = enum.Enum('E', {'A': 900}).A"),
    "named tuple": ("class T(typing.NamedTuple): n: int = N\nt = T(0)", "T(N).n + t.n", "t = T(600)"),
    "module": (
        "m = types.ModuleType('sched'); m.inner = types.ModuleType('numpy'); m.inner.n = N",
        "m.inner.n",
        "m.inner.n = 900",
    ),
    "module as an argument": (
        "m = types.ModuleType('cfg'); m.LIMIT = N\ndef f(settings): return settings.LIMIT",
        "f(m)",
        "m.LIMIT = 900",
    ),
    "attribute by a global's name": (
        "m = types.ModuleType('cfg'); m.LIMIT = N; NAME = 'LIMIT'",
        "getattr(m, NAME, 10)",
        "m.LIMIT = 900",
    ),
    "policy": ("@fill_or_bust.policy\ndef p(view, n=1): return n\nq = p(300)", "q(x)", "q = p(n=900)"),
    "recursion": ("def f(n): return 0 if n == 0 else N // 3 + f(n - 1)", "f(3)", "N = 900"),
    "mutual recursion": (
        "def f(n): return N if n == 0 else g(n - 1)\ndef g(n): return 0 if n == 0 else f(n - 1)",
        "f(4)",
        "N = 900",
    ),
    "typed dict": (
        "K = numba.int64\ndef f():\n d = numba.typed.Dict.empty(K, K); d[0] = N; return d[0]",
        "f()",
        "N = 900",
    ),
}
OPAQUE = {
    "overload": ("def f(x): pass\n@overload(f)\ndef _(x): return lambda x: N", "f(0)", "N = 900"),
    "intrinsic": (
        "def emit(context): return context.get_constant(numba.int64, D['n'])\nD = {'n': N}\n"
        "@intrinsic\ndef f(typing): return numba.int64(), lambda context, *rest: emit(context)",
        "f()",
        "D['n'] = 900",
    ),
    "objmode": ("D = {'n': N}\ndef f():\n with numba.objmode(n='int64'): n = D['n']\n return n", "f()", "D['n'] = 900"),
}


def notebook(source):
    cells = {}
    exec(f"{IMPORTS}N = 300\n{source}", cells)
    return cells


HEAVY = ("stencil", "typed dict", "guvectorize", "linked jitclass")


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[pytest.mark.slow] * (kind in HEAVY)) for kind in FOLLOWED | OPAQUE]
)
@pytest.mark.filterwarnings("ignore:First-class function")
def test_an_edit_counts_and_nothing_else_does(kind):
    defined, expression, edit = (FOLLOWED | OPAQUE)[kind]
    source = f"{defined}\ndef limit(x): return {expression}"
    cells = notebook(source)
    before = take_snapshot(cells["limit"])
    assert bool(before.opaque) == (kind in OPAQUE)
    if kind in OPAQUE:  # numba now holds what it made of the old value
        assert before.load()(0) == 300
    assert (take_snapshot(notebook(f"# a comment\n{source}")["limit"]).reuse_key == before.reuse_key) == (
        kind in FOLLOWED
    )
    with cells["np"].printoptions():
        exec(edit, cells)
        after = take_snapshot(cells["limit"])
    assert after.reuse_key != before.reuse_key
    assert (pickle.loads(pickle.dumps(after)) if kind in FOLLOWED else after).load()(0) == 900


def test_equal_numbers_of_other_kinds_differ():
    values = ["1", "1.0", "True", "np.int8(1)", "np.uint8(1)", "(1,)", "np.array(1)", "np.array([1])", "'1'", "b'1'"]
    assert len({take_snapshot(notebook(f"V = {value}\ndef f(x): return V")["f"]).fingerprint for value in values}) == 10


@pytest.mark.parametrize(
    ("source", "is_seeded"),
    [
        ("def draw(m): return m.random.random()\ndef f(view): return draw(np)", True),
        ("m = types.ModuleType('m'); m.r = np.random.rand\ndef g(m): return m.r()\ndef f(view): return g(m)", True),
        ("import random\ndef f(view): return view.random()", True),  # as published figures were played
        ("def root(x): return np.sqrt(x)\ndef f(view): return root(view.random())", False),
    ],
)
def test_a_global_generator_is_seen_however_it_is_reached(source, is_seeded):
    assert take_snapshot(notebook(source)["f"]).uses_global_generator == is_seeded


def test_a_global_named_like_a_field_does_not_count():
    assert not take_snapshot(notebook("score = {}\ndef f(view): return view.score")["f"]).opaque


def test_an_edited_overload_of_a_librarys_method_is_refused():
    cells = notebook(
        "@overload_method(numba.types.Array, 'worth')\ndef _(a): return lambda a: N\ndef f(a): return a.worth()"
    )
    assert take_snapshot(cells["f"]).opaque == ("worth",)
    cells["N"] = 900
    with pytest.raises(ts.PolicyError, match="overload of worth has changed"):
        take_snapshot(cells["f"])


def test_a_decision_defined_again_brings_its_defaults():
    cells = notebook("@fill_or_bust.policy\ndef p(view): return True")
    for place in (1, 2):
        exec(f"@p.keep\ndef keep(view, place={place}): return place", cells)
        assert cells["p"].parameters == {"place": place}


def test_a_later_edit_does_not_reach_a_snapshot():
    cells = notebook("A = np.array([N])\ndef f(x): return A[0] + N")
    snapshot = take_snapshot(cells["f"])
    exec("A[0] = N = 1", cells)
    assert snapshot.load()(0) == 600


def test_what_a_game_exports_and_a_docstring_do_not_count():
    body = "return fill_or_bust.BONUS + tuttugo.BLUE + view.random() + np.pi + (view.score in {'a', 'b', 3})"
    plain, told = (take_snapshot(notebook(f"def f(view):\n {doc}\n {body}")["f"]) for doc in ("", "'Says why.'"))
    assert plain.reuse_key == told.reuse_key


FINGERPRINTED = """\
import enum, re, numba, numpy as np, pandas as pd
from pathlib import Path
from tuttugo_sim.games import fill_or_bust
import beside
HERE, WORDS, FRAME = Path(__file__).name, {"a", "b", "c", "d"}, pd.DataFrame({"a": [1], "b": ["x"]})
Size, PATTERN = enum.IntEnum("Size", "SMALL LARGE"), re.compile("a+")
class Limits:
    most = 3
    def twice(self): return 2 * self.most
LIMITS = Limits()
@numba.njit("int64(int64)", fastmath={"nsz", "arcp", "contract"})
def helper(n): return n + beside.TABLE[0] + Size.LARGE
@fill_or_bust.policy
def policy(view, limit=3): return view.card_is("fill") or helper(view.turn) in {1, 2, 3} or "x" in {"a", "b", "c"}
@fill_or_bust.metric
def metric(games):
    return games.length + len(WORDS) + FRAME.a[0] + LIMITS.twice() + helper(Size.SMALL), HERE, PATTERN, beside
"""
PRINT_FINGERPRINTS = """\
import sys, pathlib
from tuttugo_sim.plugins.files import run_file
defined = run_file(pathlib.Path(sys.argv[1]))
print(defined["policy"].pinned().reuse_keys, defined["metric"].pinned().fingerprint)
"""


def test_fingerprints_are_the_same_in_any_process_and_folder(capsys, monkeypatch):
    for folder, comment in (("a", ""), ("b/c", "# a comment\n")):
        write(f"{folder}/beside.py", f"{comment}import numpy as np\nTABLE = np.arange(3)")
        write(f"{folder}/mine.py", comment + FINGERPRINTED)
    monkeypatch.setattr(sys, "argv", ["", "a/mine.py"])
    exec(PRINT_FINGERPRINTS)
    line = [sys.executable, "-c", PRINT_FINGERPRINTS, "b/c/mine.py"]
    assert subprocess.check_output(line, text=True, env=os.environ | {"PYTHONHASHSEED": "7"}) == capsys.readouterr().out
