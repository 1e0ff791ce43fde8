"""Whatever a designer's function reads, an edit counts. PYTEST_DONT_REWRITE"""

import json
import os
import pickle
import py_compile
import sys

import pytest
from support import cli, write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust, tuttugo
from tuttugo_sim.games.tuttugo.policies import tabulated
from tuttugo_sim.games.tuttugo.rules import TuttugoRules
from tuttugo_sim.plugins import running
from tuttugo_sim.plugins.snapshots import snapshot

GAME = "fill-or-bust"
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
UNFOLLOWED = {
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


def length(policy, **keys):
    return ts.run(GAME, policies=[policy], games=300, **keys).to_json()["metrics"]


@fill_or_bust.policy
def banks_at(view, limit):
    return view.turn_points >= limit


@pytest.mark.parametrize("kind", [*FOLLOWED, *UNFOLLOWED])
def test_an_edit_counts_and_nothing_else_does(kind):
    defined, expression, edit = (FOLLOWED | UNFOLLOWED)[kind]
    source = f"{defined}\ndef limit(x): return {expression}"
    cells = notebook(source)
    before = snapshot(cells["limit"])
    assert before.function(0) == 300
    assert (snapshot(notebook(f"# a comment\n{source}")["limit"]).fingerprint == before.fingerprint) == (
        kind in FOLLOWED
    )
    with cells["np"].printoptions():
        exec(edit, cells)
        after = snapshot(cells["limit"])
    assert after.fingerprint != before.fingerprint
    assert (pickle.loads(pickle.dumps(after)) if kind in FOLLOWED else after).function(0) == 900


def test_equal_numbers_of_other_kinds_differ():
    values = ["1", "1.0", "True", "np.int8(1)", "np.uint8(1)", "(1,)", "np.array(1)", "np.array([1])", "'1'", "b'1'"]
    assert len({snapshot(notebook(f"V = {value}\ndef f(x): return V")["f"]).fingerprint for value in values}) == 10


def test_a_global_named_like_a_field_does_not_count():
    assert not snapshot(notebook("score = {}\ndef f(view): return view.score")["f"]).unfollowed


def test_an_edited_overload_of_a_librarys_method_is_refused():
    cells = notebook(
        "@overload_method(numba.types.Array, 'worth')\ndef _(a): return lambda a: N\ndef f(a): return a.worth()"
    )
    assert snapshot(cells["f"]).unfollowed == ("worth",)
    cells["N"] = 900
    with pytest.raises(ts.PolicyError, match="overload of worth has changed"):
        snapshot(cells["f"])


def test_a_decision_defined_again_brings_its_defaults():
    cells = notebook("@fill_or_bust.policy\ndef p(view): return True")
    for place in (1, 2):
        exec(f"@p.keep\ndef keep(view, place={place}): return place", cells)
        assert cells["p"].parameters == {"place": place}


def policy_file(top="", body="return view.turn_points >= LIMIT", name="mine.py"):
    write(
        name, f"from tuttugo_sim.games import fill_or_bust\n{top}\n@fill_or_bust.policy\ndef mine(view):\n    {body}\n"
    )
    return f"{name}:mine"


@pytest.mark.slow
@pytest.mark.parametrize("module", ["sched", "random", "numpy_helpers", "pack.inner.deep", "far.away"])
def test_an_edited_module_counts_in_stored_results(module, monkeypatch, no_reports):
    path = ("elsewhere/" if module == "far.away" else "") + module.replace(".", "/") + ".py"
    monkeypatch.syspath_prepend("elsewhere")
    write("pack/__init__.py", "")
    mine = policy_file(f"import {module}", f"return view.turn_points >= {module}.LIMIT")
    for limit in (300, 900):
        os.utime(write(path, f"import random\nLIMIT = {limit} + int(random.random())"), (1, 1))
        if limit == 300:
            py_compile.compile(path)  # which passes for the next one's too
        assert length(mine, out="o") == length(banks_at(limit))
    assert not hasattr(sys.modules["random"], "LIMIT")


def test_numbas_own_cache_hides_no_edit():
    write("cached.py", "import numba\nfrom far import N\n@numba.njit(cache=True)\ndef n(): return N")
    for limit in (300, 900):
        write("far.py", f"N = {limit}")
        assert length(policy_file("from cached import n; LIMIT = n()")) == length(banks_at(limit))


def test_a_table_comes_from_the_compiled_policy():
    @tuttugo.policy
    def halves(view, power=-1):  # in compiled code a power of whole numbers is whole
        return view.free[0] if 2**power > 0 else [colour for colour in view.free if view.die[colour] >= 0][-1]

    @tuttugo.policy
    def peeks(view):
        return view.free[0] if view[4] else view.free[-1]

    assert tabulated(halves.pinned(), TuttugoRules(), 1) == (1, 1, 2, 2, 3, 3, 3, 3)
    assert tabulated(peeks.pinned(), TuttugoRules(), 1) is None


@pytest.mark.parametrize(
    ("top", "body", "message"),
    [
        ("", "return view.turn_points >= '300'", "line 5: .*a number is compared with text"),
        ("", "return view.turn_points >= None", "line 5: .*a number is compared with None"),
        ("", "return view.scores + 'a'", r"line 5: .*\+ cannot be used between an array and text"),
        ("L = {1: 300}", "return view.score > L[1]", "line 5: .*'L' is a dict.*Write a tuple"),
        ("L = [1, 'a']", "return L[view.seat]", "line 5: .*must be of one kind"),
        ("class C: N = 3", "return view.score > C.N", "line 5: .*'C' is a class"),
        ("", "return len([]) > 0", "line 5: .*an empty list"),
        ("def f(a, b): return a", "return f(1)", r"line 5: .*call of f\(\) does not fit.*'b'"),
        ("def f(a): return a", "return f(1, 2)", r"line 5: .*call of f\(\) does not fit.*too many"),
        ("def f(a): return a > limt", "return f(1)", "line 2: .*'limt' is not defined"),
        ("import time", "return time.time() > 0", r"line 5: .*time\.time .*cannot be used"),
        ("", "import math; return True", "line 5: .*Move the import"),
        ("", "return 'yes' if view.filled else False", "line 5: .*text in one place|line 5: .*text in another"),
        ("", "return 'yes'", "line 5: it returns text"),
        ("", "return view.turn_points / 300", "line 5: it returns a decimal number"),
        ("def f(n): return f(n + 1)", "return f(1)", "line 2: .*recursive function needs"),
        (
            "def f(n): return 0 if n == 0 else f(n + 1) + f(n + 2)",
            "return f(1)",
            "line 2: the recursion of f goes too deep",
        ),
        ("import sys; sys.exit(0)", "pass", "line 2: SystemExit"),
        ("input()", "pass", "line 2: .*reads standard input"),
        (
            "import tuttugo_sim as ts; ts.run('fill-or-bust', policies='mine.py:mine')",
            "pass",
            "line 2: .*asks for itself",
        ),
    ],
)
def test_a_slip_is_explained(top, body, message):
    with pytest.raises(ts.PolicyError, match=f"mine.py, (?:{message})"):
        length(policy_file(top, body))


def test_a_file_that_never_ends_is_named(monkeypatch):
    monkeypatch.setattr(running, "_LONGEST_SECONDS", 0.4)
    with pytest.raises(ts.PolicyError, match=r"mine.py, line 2: the file is still running"):
        length(policy_file("while True: pass"))


@pytest.mark.slow
def test_printing_leaves_json_clean():
    mine = policy_file("import os; print('hello'); os.write(1, b'raw')", "print('at', view.scores); return True")
    done = cli("run", GAME, "--policy", mine, "--games", "1", "--json")
    assert json.loads(done.stdout)["games"] == 1
    assert all(text in done.stderr for text in ("hello", "raw", "at [0 0]"))


def test_a_disabled_compiler_is_refused():
    for words in (["tuttugo", "--metrics", "core"], [GAME, "--policy", "random"]):
        assert "NUMBA_DISABLE_JIT" in cli("run", *words, status=2, env={"NUMBA_DISABLE_JIT": "1"}).stderr


def test_a_policy_from_python_is_never_taken_for_a_built_in_one(no_reports):
    @fill_or_bust.policy
    def threshold(view, limit=0):
        return view.turn_points > limit

    result = ts.sweep(GAME, policies=[threshold], sweep={"policy.limit": [0, 500]}, games=100, out="own")
    assert result.runs[0].policies == ["threshold(limit=0)"]
    with pytest.raises(ts.InputError, match="threshold was written in Python"):
        ts.sweep("own/experiment.toml")
    with pytest.raises(ts.InputError, match="cannot be played again"):
        ts.load("own").runs[0].outcomes()
    assert ts.sweep("own/experiment.toml", policies=[threshold]).runs[1].to_json() == result.runs[1].to_json()
    with pytest.raises(ts.PolicyError, match="built in"):
        fill_or_bust.random.keep(lambda view: 0)


@pytest.mark.slow
def test_namesakes_are_labelled_by_file(no_reports):
    both = [policy_file(f"LIMIT = {limit}", name=f"{folder}/p.py") for folder, limit in (("x", 300), ("y", 900))]
    runs = ts.sweep(GAME, sweep={"policies": both}, games=300, out="o").runs
    assert [run.to_json()["metrics"] for run in runs] == [length(banks_at(300)), length(banks_at(900))]
    variants = {name: {"policies": [name]} for name in both}
    for result in (ts.sweep("o/experiment.toml"), ts.sweep(GAME, variants=variants, games=10)):
        assert [run.policies for run in result.runs] == [[name] for name in both]
    assert ts.run(GAME, policies=both, games=10).policies == both
    assert all(name in str(ts.tournament(GAME, policies=both, games=100)) for name in both)
    with pytest.raises(ts.InputError, match="same value twice"):
        ts.sweep(GAME, sweep={"policies": [both[0], f"y/../{both[0]}"]})
