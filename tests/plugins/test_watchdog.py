"""A designer's code that never returns is named, and its thread ends."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import wait_until, write

import tuttugo_sim as ts

SLOW = pytest.mark.slow
HEAD = """\
import ctypes, ctypes.util
from tuttugo_sim.games import fill_or_bust, tuttugo
pause = ctypes.CDLL(ctypes.util.find_library("c")).pause
pause.argtypes, pause.restype = [], ctypes.c_int
def slow(n): return 1 if n < 2 else slow(n - 1) + slow(n - 2)
"""


def stuck(game, body):
    return [
        write("p.py", f"{HEAD}@{game.replace('-', '_')}.policy\ndef stuck(view):\n    {body}\n    return 1\n")
        + ":stuck"
    ]


@pytest.mark.parametrize(
    ("ask", "game", "body", "message"),
    [
        (ts.run, "fill-or-bust", "while view.random() < 2: pass", r"p.py, line 8\. .*--seed 1 --game \d$"),
        pytest.param(ts.replay, "fill-or-bust", "if slow(view.turn + 90) == 5: return 0", "line 5", marks=SLOW),
        (ts.run, "tuttugo", "while len(view.free): pass", "p.py, line 8"),
        pytest.param(ts.solve, "tuttugo", "while view.pot == 3: pass", "p.py, line 8", marks=SLOW),
    ],
)
def test_it_is_named_with_its_line(ask, game, body, message, monkeypatch):
    monkeypatch.setattr("tuttugo_sim.plugins.watchdog.LONGEST_CALL_SECONDS", 0.3)
    with pytest.raises(ts.InputError, match=rf"policy stuck in seat \d gave no answer in .*{message}"):
        ask(game, policies=stuck(game, body), games=10)
    wait_until(lambda: not any(thread.name.endswith("(_run)") for thread in threading.enumerate()))


SCRIPT = """\
import tuttugo_sim as ts, tuttugo_sim.plugins.watchdog as watchdog
watchdog.LONGEST_CALL_SECONDS = {}
try:
    ts.run("fill-or-bust", policies={}, games=10)
except (KeyboardInterrupt, ts.PolicyError) as error:
    print(repr(error))
"""


@pytest.mark.slow
def test_python_exits_after_ctrl_c():
    policies = stuck("fill-or-bust", "print('asked')\n    while view.turn: pass")
    line = [sys.executable, write("script.py", SCRIPT.format(10**6, policies))]
    with Path("log").open("w") as log, subprocess.Popen(line, stdout=subprocess.PIPE, stderr=log, text=True) as python:
        wait_until(lambda: "asked" in Path("log").read_text())
        python.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in python.communicate(timeout=120)[0]
    assert python.returncode == 0


@pytest.mark.slow
def test_python_exits_when_a_library_call_never_returns():
    line = [sys.executable, write("script.py", SCRIPT.format(1, stuck("fill-or-bust", "pause()")))]
    assert "stuck in seat 1 gave no answer" in subprocess.check_output(line, text=True, timeout=120)
