"""A mistake in a designer's code gets its line, and what to write instead."""

import pytest
from support import write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.plugins.policy_calls import entry_for

IMPORTS = "import functools, time\nfrom tuttugo_sim.games import fill_or_bust, tuttugo\n"


@pytest.mark.parametrize(
    ("top", "body", "message"),
    [
        ("", "return view.turn_pionts > 3", "line 5: .*Did you mean 'turn_points'"),
        ("", "return open('x') is None", r"line 5: .*open\(\) cannot be used"),
        ("", "return view.turn_points >= '300'", "line 5: .*a number is compared with text"),
        ("", "return view.card == 'BONUS'", "line 5: .*a number is compared with text"),
        ("", "return view.turn_points >= None", "line 5: .*a number is compared with None"),
        ("", "return view.scores + 'a'", r"line 5: .*\+ cannot be used between an array and text"),
        ("", "return ~(view.turn > 1)", "line 5: .*Write `not`"),
        ("def f(a): return a < 10**19", "return f(1)", "line 3: .*beyond 64 bits"),
        ("L = {1: 300}", "return view.score > L[1]", "line 5: .*'L' is a dict.*Write a tuple"),
        ("L = [1, 'a']", "return L[view.seat]", "line 5: .*must be of one kind"),
        ("class C: N = 3", "return view.score > C.N", "line 5: .*'C' is a class"),
        ("", "return len([]) > 0", "line 5: .*an empty list"),
        ("def f(a, b): return a", "return f(1)", r"line 5: .*call of f\(\) does not fit.*'b'"),
        ("def f(a): return a", "return f(1, 2)", r"line 5: .*call of f\(\) does not fit.*too many"),
        ("def f(a): return a > limt", "return f(1)", "line 3: .*'limt' is not defined"),
        ("", "return time.time() > 0", r"line 5: .*time\.time .*cannot be used"),
        ("", "import math; return True", "line 5: .*Move the import"),
        ("", "return 'yes' if view.filled else False", "line 5: .*text in (one place|another)"),
        ("def f(n): return f(n + 1)", "return f(1)", "line 3: .*recursive function needs"),
    ],
)
def test_code_that_cannot_be_compiled(top, body, message):
    source = f"{IMPORTS}{top}\ndef mine(view):\n    {body}\n"
    exec(compile(source, write("mine.py", source), "exec"), defined := {})
    policy = fill_or_bust.policy(defined["mine"]).pinned()
    with pytest.raises(ts.PolicyError, match=f"^mine.py, {message}") as raised:
        entry_for(policy, "stop")
    assert len(str(raised.value)) < 500


FUNCTION = "def mine(given): pass"
POLICY = f"@fill_or_bust.policy\n{FUNCTION}\n"
RULE = f"@fill_or_bust.house_rule('on_bust')\n{FUNCTION}\n"


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        *[
            (f"@fill_or_bust.policy{brackets}\n{FUNCTION}", "Write @policy above")
            for brackets in ("()", "(base='x')", "(limit=3)", "(1, 2)", "\n@fill_or_bust.policy", "\n@functools.cache")
        ],
        *[
            (f"@fill_or_bust.metric{brackets}\n{FUNCTION}", '@metric(unit="rounds")')
            for brackets in ("('rounds')", "(units='rounds')", "('a', 'b')", "\n@fill_or_bust.policy")
        ],
        *[
            (f"@tuttugo.house_rule{brackets}\n{FUNCTION}", '("after_round")')
            for brackets in ("", "()", "(memory=['pot'])", "(3)")
        ],
        (f"@tuttugo.house_rule('steal', 'after_round')\n{FUNCTION}", ".also("),
        (f"@tuttugo.house_rule('steal', amount=3)\n{FUNCTION}", "(table, amount=2)"),
        ("@tuttugo.policy\nclass Mine: pass", "not the class Mine"),
        ("@tuttugo.metric\nclass Mine: pass", "not the class Mine"),
        ("@tuttugo.metric(unit='DD')\nclass Mine: pass", "not the class Mine"),
        ("@tuttugo.house_rule('steal')\nclass Mine: pass", '@house_rule("steal")'),
        (f"{POLICY}@mine.keep()\ndef other(view): pass", "Write @mine.keep above"),
        (f"{POLICY}@mine.kep\ndef other(view): pass", "Did you mean 'keep'"),
        (f"{RULE}@mine.also\ndef other(table): pass", '("after_turn")'),
        (f"{RULE}@mine.also()\ndef other(table): pass", '("after_turn")'),
    ],
)
def test_a_decorator_that_is_written_wrongly(source, advice):
    with pytest.raises(ts.PolicyError, match=r"^mine.py, line \d: ") as raised:
        ts.run("fill-or-bust", policies=[write("mine.py", IMPORTS + source) + ":mine"])
    assert advice in str(raised.value)
