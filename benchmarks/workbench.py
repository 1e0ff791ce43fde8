"""How long a change takes to show in the workbench, from the page's request to its answer."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, OpenerDirector, build_opener

from measuring import Rows

_ROOT = Path(__file__).resolve().parents[1]
_POLL_SECONDS = 0.12  # as the page does
# The game, any other fields, and the rule that is changed with its first value.
_CASES = {
    "Tuttugo": ({"game": "tuttugo"}, "starting_dd", 5),
    "Tuttugo, a house rule": ({"game": "tuttugo", "house.house_rules.py:three_strikes": "true"}, "starting_dd", 5),
    "Fill or Bust": ({"game": "fill-or-bust"}, "goal", 8000),
    "Pig": ({"game": "pig.py:Pig"}, "goal", 60),
}


def workbench(_: Path | None) -> Rows:
    """Each change comes while the slow rows of the last are being played. The first compiles, and is left out."""
    yield ["game", "first scorecard, s", "with all games and the picture, s"]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(_ROOT / "experiments" / "house_rules.py", folder)
        shutil.copy(_ROOT / "examples" / "pig.py", folder)
        line = [sys.executable, "-m", "tuttugo_sim", "serve", folder, "--no-browser"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                browser = build_opener(HTTPCookieProcessor())
                address = browser.open(server.stdout.readline().strip()).url
                for name, (fields, key, first) in _CASES.items():
                    times = [_timed(browser, address, fields | {f"rule.{key}": first + more}) for more in range(5)]
                    yield [name, *(f"{statistics.median(each):.1f}" for each in zip(*times[1:], strict=True))]
            finally:
                server.terminate()


def _timed(browser: OpenerDirector, address: str, fields: dict[str, object]) -> list[float]:
    """The seconds until the first answer, and until the second."""
    started = time.perf_counter()
    reply = browser.open(f"{address}change", urlencode(fields).encode()).read().decode()
    job = re.search(r"jobs/\w+", reply)[0]
    seconds: list[float] = []
    while len(seconds) < 2:
        time.sleep(_POLL_SECONDS)
        seen = re.search(r"seen=(\d+)", browser.open(address + job).read().decode())
        answers = int(seen[1]) if seen else 2  # a job that has ended asks for no more
        seconds += [time.perf_counter() - started] * (answers - len(seconds))
    return seconds[:2]
