"""A compiled step does what the same source does as plain Python, in lanes and alone."""

from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest
from support import write

from tuttugo_sim.engine.kernel.seats import Seats
from tuttugo_sim.jit.steps import Counts, Packed, State, counts, pick, rarely, rows, small_table, step
from tuttugo_sim.jit.steps.control import Single
from tuttugo_sim.jit.steps.lanes import POOL, current
from tuttugo_sim.jit.steps.numbers import Number
from tuttugo_sim.jit.steps.tracing import traced

VALUES = [list(range(5)), list(range(100, 112)), [number * number for number in range(40)]]


class Setup(NamedTuple):
    size: int
    table: np.ndarray
    small: tuple


class Game(State):
    setup: Setup
    a: int
    b: int
    c: int
    flag: bool
    items: list[int] = rows(8, lambda game: game.setup.size)
    tallies: Counts = counts(5, lambda game: 5, 4)


@step
def bumped(game):
    game.c += 10
    return game.a > game.b


@step
def sign(number):
    if number > 0:
        return 1
    if number == 0:
        return 0
    return -1


@step
def early_returns_and_side_effects(game):
    if game.a & 1 and bumped(game):
        game.b = sign(game.b - 2)
        return
    if game.b <= 0 or not bumped(game):
        if game.a != 4:
            game.flag = True
            return
        game.flag ^= game.b >= 2
    game.a, game.b = game.b, abs(game.a)
    game.c -= game.flag if game.b > 3 else -5


@step
def variables_and_loops(game):
    total = 0
    for place in range(game.setup.size):
        game.items[place] = place * game.a
        if place > game.b:
            last = place
            total |= 1 << place
    if game.a > 0:
        outlives = max(game.a, 3, game.b)
    game.items[game.c & 3] += 7
    game.items[game.b & 3] = min(game.items[game.a & 3], total)
    game.c = (outlives if game.a > 0 else 0) + (last if game.b < game.setup.size - 1 else 0) + game.items[1]


@step
def passes_inside_branches(game):
    before = game.a * 3
    if game.b > 0:
        found = game.setup.table[game.b]
        if rarely(found & 1):
            while game.a > 1:
                game.a = game.a // 2 if game.a % 2 == 0 else game.a - 1
                found += before
        elif game.setup.size > 2:
            if rarely(game.a < 0):
                found = -game.setup.table[-game.a]
            game.flag = game.setup.table[game.b + 1] > 9
        game.c = found + before


@step
def small_tables(game):
    game.a = pick(game.setup.small[0], game.a & 3)
    game.b = pick(game.setup.small[1], game.b + 5 & 11)
    if game.c >= 0:
        game.c = pick(game.setup.small[2], game.c * 4)


@step
def counting(game):
    if game.a != 0:
        game.tallies.add(game.b & 3, 1, game.a, game.b > 0, game.c)
    game.tallies.add(1, 2, 0, 0, game.a)
    if rarely(True):
        game.a, game.b, game.c = (game.tallies.get(1, counter) + game.tallies.get(2, 2) for counter in (0, 1, 3))


@step
def dividing(game):
    if rarely(game.b != 0):
        game.a, game.c = game.a // game.b, (game.c - 1) % game.b
    game.flag = Packed(game.a) == Packed(game.c)


@step
def _play(rule, game, numbers):
    lanes = current.get()
    for start in range(len(numbers) // lanes.size):
        Single(int, lanes.in_play).set(lanes.size)
        with lanes.all_lanes():
            if rarely(True):
                row = numbers[start * lanes.size + Number(lanes.scope.lane)]
                game.clear(a=row[0], b=row[1], c=row[2])
            rule(game)
            if rarely(True):
                out = numbers[start * lanes.size + Number(lanes.scope.lane)]
                out[0], out[1], out[2], out[3] = game.a, game.b, game.c, game.flag


class PlainCounts(dict):
    def add(self, index, *amounts):
        self.update({(index, n): self.get(index, n) + amount for n, amount in enumerate(amounts)})

    def get(self, index, counter):
        return super().get((index, counter), 0)


def as_plain_python(rule, setup, a, b, c, flag):
    game = SimpleNamespace(setup=setup, a=a, b=b, c=c, flag=False, items=[0] * 8, tallies=PlainCounts())
    plain = {"bumped": bumped.__wrapped__, "sign": sign.__wrapped__, "rarely": bool, "pick": lambda t, n: t[n]}
    with patch.dict(globals(), plain):
        rule.__wrapped__(game)
    return [game.a, game.b, game.c, game.flag]


def compiled(rule, alone):
    def play(_, setup, numbers):
        _play(rule, Game(setup=setup), numbers)

    return traced(play, __name__, f"{rule.__name__}_{alone}", alone)


@pytest.fixture(autouse=True)
def _no_disk_cache(monkeypatch):
    monkeypatch.setattr("tuttugo_sim.jit.cache.load", lambda name: None)


SETUP = Setup(5, np.arange(0, 60, 3), tuple(map(small_table, VALUES)))


@pytest.mark.parametrize("alone", [False, True])
@pytest.mark.parametrize(
    "rule",
    [early_returns_and_side_effects, variables_and_loops, passes_inside_branches, small_tables, counting, dividing],
)
def test_a_step_means_what_it_says(rule, alone):
    numbers = np.random.default_rng(1).integers(-5, 10, (10 * POOL, 4))
    expected = [as_plain_python(rule, SETUP._replace(small=VALUES), *row) for row in numbers.tolist()]
    compiled(rule, alone)(None, SETUP, numbers)
    assert numbers.tolist() == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("for _ in range(3): break", "cannot use Break"),
        ("while game.a: game.a -= 1", "rarely"),
        ("game.a = game.a // 2", "rarely"),
        ("game.flag = 0 < game.a < 5", "chain"),
        ("game.flga = True", "no field flga"),
        ("game.flag = game.a in {1, 2}", "unhashable"),
        ("for n in range(game.setup.size - 1, -1, -1): game.a += n", "positional arguments"),
        ("n = game.a > 0; n += game.b > 0", "cannot become a number"),
        ("game.flag ^= 1", "cannot become a number"),
        ("game.a = game.items[-1]", "negative"),
        ("game.a = min(game.a or 50, 50)", "only truths"),
        ("if len(Seats(game.a)): game.b = 1", "compared by =="),
        ("for place, n in enumerate(range(game.setup.size)): game.a += place", "not iterable"),
        ("for n in range(game.setup.size): pass\n    game.a = n", "outside it"),
        ("for n in range(3): pass\n    else: game.a = 1", "loop's else"),
        ("game.items[game.a] += bumped(game)", "name first"),
    ],
)
def test_what_would_mean_something_else_is_refused(body, message, tmp_path):
    path = write(tmp_path / "rule.py", f"@step\ndef rule(game):\n    {body}\n")
    names = {"step": step, "Seats": Seats, "bumped": bumped}
    exec(compile(Path(path).read_text(), path, "exec"), names)
    with pytest.raises(Exception, match=message):
        compiled(names["rule"], False)(None, SETUP, np.zeros((POOL, 4), np.int64))
