"""A compiled step does what the same source does as plain Python, in lanes and one game at a time, or is refused."""

import itertools
import textwrap

import pytest
from random_steps import Writer, compare, compiled, plain, random_starts

from tuttugo_sim.jit.steps import StepError

HELPERS = """
class Pair(NamedTuple):
    low: int
    high: int

def bumped(game, by=10):
    game.c += by
    game.items[1] += 1
    return game.a > game.b

def adder(amount):
    def add(number):
        return number + amount
    return add

def endless(number):
    return endless(number - 1) if number else 0

add_seven, NOTES, TABLE = adder(7), [], np.arange(4)
"""
STARTS = list(itertools.product((-5, -1, 0, 1, 3, 8), (-2, 0, 1, 4, 9), (-3, 0, 2, 7)))


@pytest.fixture
def rule_file(tmp_path):
    """Writes a file whose `rule` has the given body, from line 2 on."""

    def written(body):
        path = tmp_path / "rule.py"
        path.write_text(f"def rule(game):\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}\n{HELPERS}")
        return path

    return written


# What the generated steps do not reach.
SAME_AS_PYTHON = {
    "calls": """
        game.items[game.a & 1] += bumped(game, by=add_seven(game.b))
        game.c += bumped(game)
        game.flag = game.b < bumped(game) < bumped(game, *(3,)) + 1
        alias, before = game.items, game.a
        game.a += ~(game.a > 0)
        alias[-1] = before + max((game.b, TABLE[2])) + TABLE[3] * game.b
    """,
    "variables": """
        is_large = game.a > 1
        pair = Pair(0, 0)
        if is_large:
            pair = Pair(game.b, game.c)
        game.b = 0
        if is_large:
            game.b = pair.high - pair.low
        both = game.a, game.b
        for place, number in enumerate([game.c, 4]):
            both = (both[1] + place, number) if game.setup.size > place + 4 else both
        for place in range(200):
            game.items[0] += place
        game.a, game.c = both
    """,
    "packed": """
        seats = Seats(0)
        if game.a > 0:
            seats |= Seats.of(game.a, 1)
        seats = (seats - Seats.of(3)) or Seats(game.b & 6)
        game.flag = game.c & 3 in seats and seats != Seats(2)
        game.a = seats.bits
    """,
    "tables": """
        game.a = pick(game.setup.small[0], game.a & 3)
        game.b = pick(game.setup.small[1], game.b + 5 & 11)
        if game.c >= 0:
            game.c = pick(game.setup.small[2], game.c * 4)
        if rarely(game.a):
            game.flag = game.setup.weights[game.c & 1] * game.a != 0
    """,
    "counts": """
        if game.a != 0:
            game.tallies.add(game.b & 3, 1, game.a, game.b > 0, game.c)
        game.tallies.add(1, 2, 0, 0, game.a)
        if rarely(True):
            for counter in range(4):
                game.items[counter] = game.tallies.get(1, counter) + game.tallies.get(2, 2)
    """,
    "errors of games that never get there": """
        if game.a > 100:
            game.b = game.setup.table[10**6] // (game.setup.size - 5) % 0 << -1
        assert game.a != 8 or game.b, "eight"
        game.c = game.b and game.a // game.b
    """,
}


@pytest.mark.parametrize("scalar", [False, True])
@pytest.mark.parametrize("name", SAME_AS_PYTHON)
def test_a_step_means_what_it_says(rule_file, name, scalar):
    assert compare(rule_file(SAME_AS_PYTHON[name]), scalar, STARTS) == 0


SEEDS = [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 100))]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_step_means_what_it_says(tmp_path, seed):
    path = tmp_path / "rule.py"
    path.write_text(Writer(seed).source())
    for scalar in (False, True):
        compare(path, scalar, random_starts(seed))


@pytest.mark.parametrize(("scalar", "bits"), [(False, 32), (True, 64)])
def test_just_the_numbers_that_do_not_fit_overflow(rule_file, scalar, bits):
    sums = ["game.a + game.b", "game.a - game.b", "game.a * game.b", "game.a // (game.b or 1)", "abs(game.a)"]
    sums += ["game.a << (game.b & 127)", "game.a >> (game.b & 127)", "game.setup.table[game.b % 20]"]
    path = rule_file("\n".join(f"if game.c == {place}: game.a = {text}" for place, text in enumerate(sums)))
    expected, outcomes = plain(path), compiled(path, scalar)
    top = 2 ** (bits - 1)
    edges = [-top, -top + 1, -2, -1, 0, 1, bits - 1, bits, top // 2, top - 1]
    for start in itertools.product(edges, edges, range(len(sums))):
        if -top <= expected(start)[0] < top:
            assert outcomes([start]) == [expected(start)]
        else:
            with pytest.raises(OverflowError, match=f"rule.py, line {start[2] + 2}:"):
                outcomes([start])


def test_an_error_in_one_lane_stops_the_pool_with_its_line(rule_file):
    outcomes = compiled(rule_file("game.a //= game.b\ngame.a = game.items[game.c]"), scalar=False)
    with pytest.raises(ZeroDivisionError, match="rule.py, line 2:"):
        outcomes([(1, 1, 1)] * 40 + [(1, 0, 1)])
    with pytest.raises(IndexError, match="rule.py, line 3:"):
        outcomes([(1, 1, 5)] + [(1, 1, 1)] * 40)


# Each is at fault in its last line.
REFUSED = [
    "for _ in range(3): break",
    "for _ in range(3): continue",
    "for _ in range(3): return",
    "for n in range(3): pass\ngame.a = n",
    "for n in range(3):\n for n in range(2): pass",
    "for n in range(game.setup.size):\n if n: game.a = last; last = n",
    "for n in range(game.a): pass",
    "for n in range(game.setup.size, 0, -1): pass",
    "for n in game.items: pass",
    "for n in enumerate(range(game.setup.size)): pass",
    "while game.a: game.a -= 1",
    "if game.a: n = 1\ngame.b = n",
    "big = game.a > 1\nif big: n = 1\nif big: game.b = n",
    "if game.a: return 1\ngame.b = 1",
    "n = game.a > 0\nn += game.b > 0",
    "n = None; n = 1",
    "n = Seats(1)\nif game.a: n = 2",
    "game.flag = game.a",
    "game.flag ^= 2",
    "game.flga = True",
    "game.a = Seats(1) if game.b else 2",
    "game.a = (n := 1)",
    "game.a = [n for n in (1, 2)][0]",
    "game.a = sum(game.items)",
    "game.a = max(game.items)",
    "game.a = max(game.a)",
    "game.a = min(game.a, game.b, key=abs)",
    "game.a, game.b = game.items",
    "game.flag = any((game.a, game.b))",
    "game.flag = 1 in game.items",
    "game.flag = game.a in {1, 2}",
    "game.a = {1: 2}[1]",
    "game.flag = game.items == [0] * 5",
    "game.flag = (game.a, 1) < (game.b, 2)",
    "game.flag = not range(game.setup.size)",
    "game.flag = game.a is game.b",
    "game.flag = isinstance(game.a, int)",
    "game.flag = game.a > 0.5",
    "game.flag = bool(len(Seats(game.a)))",
    "game.a = game.b / 2",
    "game.a = game.b ** 2",
    "game.a = game.b + 2**31",
    "game.a = game.setup.weights[0]",
    "game.a = game.setup.weights[game.b]",
    "game.a = game.items[1:][0]",
    "game.a = (1, 2)[game.b]",
    "if rarely(True): game.a = game.items[game.setup.weights[0]]",
    "game.flag = game.a in TABLE",
    "if game.a > 100: game.a = 1 // 0",
    "game.a = TABLE[game.b]",
    "game.flag = random.random() > 0.5",
    "game.setup.table[0] = 1",
    "if game.a: NOTES.append(1)",
    "if game.a: TABLE[0] = 1",
    "if game.a: rule.calls = 1",
    "pairs = enumerate((1, 2))",
    "print(game.a)",
    "raise ValueError(game.a)",
    "raise ValueError(f'{game.a}')",
    "with game: pass",
    "global NOTES",
    "del game.a",
    "def inner(): pass",
    "game.a = (lambda: 1)()",
    "yield",
]
# And each of these in its first.
REFUSED_BLOCKS = ["try: pass\nfinally: pass", "match game.a:\n case 1: pass", "for n in range(3): pass\nelse: pass"]


@pytest.mark.parametrize("body", REFUSED + REFUSED_BLOCKS)
def test_what_would_mean_something_else_is_refused_with_its_line(rule_file, body):
    path = rule_file(body)
    with pytest.raises(StepError) as refusal:
        compiled(path, scalar=False)([(0, 0, 0)])
    line = 2 if body in REFUSED_BLOCKS else 2 + body.count("\n")
    assert (refusal.value.file, refusal.value.line) == (str(path), line)


def test_recursion_on_a_games_number_is_refused(rule_file):
    with pytest.raises(StepError, match="recursion"):
        compiled(rule_file("game.a = endless(game.b)"), scalar=True)([(0, 0, 0)])
