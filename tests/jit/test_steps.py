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

def first_above(items, limit):
    for place, item in enumerate(items):
        if item > limit:
            return place

def doubled_in_place(items):
    for place in range(len(items)):
        items[place] *= 2
    items = [0]
    return items

def countdown(number):
    while number > 0:
        yield number
        number -= 2

add_seven, NOTES, TABLE, HALVES = adder(7), [], np.arange(4), np.arange(4) / 2
GRID = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
POINTS = {1: 100, 5: 50, -1: 7}
RAGGED = [[1], [2, 3, 4], [], [5, 6]]
CARDS = (("ace", 11, Pair(1, 2)), ("king", 4, Pair(3, 4)), ("two", 2**40, Pair(5, 6)))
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
        game.a += ~int(game.a > 0)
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
    "jumps": """
        for n in range(game.a, 9, 2):
            if n == game.b:
                continue
            while n > game.c:
                n -= 3
                if n == 1:
                    break
                if n == 4:
                    return
            else:
                game.items[0] += n
                continue
            if game.b:
                break
        else:
            game.items[1] = 1
        game.items[2] = n
    """,
    "lists": """
        counts = [0] * 7
        dice = [game.a % 6 + 1, game.b % 6 + 1, game.c % 6 + 1]
        for die in dice:
            counts[die] += 1
        dice += [die for die in dice if die > 3]
        dice.insert(game.b, 9)
        dice.remove(9 if game.a else dice[1])
        dice.sort(reverse=game.b > 0)
        game.items[:] = [dice[-1], dice.pop(0), counts.index(max(counts)), dice.count(6), len(set(dice))]
        game.a = sum(n * die for n, die in enumerate(dice[::-1] + counts[game.c : game.b], 1))
        game.flag = sorted(dice) == dice and 6 in dice and counts != [0] * 7
    """,
    "two names for one list": """
        one, other = [game.a], [game.b, 1]
        chosen = one if game.c > 0 else other
        chosen.append(5)
        kept = chosen
        for _ in range(game.b):
            chosen = doubled_in_place(chosen) + chosen
        rows = [[0] * 2 for _ in range(3)]
        rows[game.a % 3] = rows[0]
        rows[0][1] = 4
        game.items[:] = sum(one), sum(other), sum(kept), sum(chosen), sum(sum(row) for row in rows)
    """,
    "None": """
        best = None
        for n in (game.a, game.b, game.c):
            if n > 0 and (best is None or (n % 3, n) > best):
                best = n % 3, n
        place = first_above([game.a, game.b], 1)
        game.flag = place == 1 or not best
        game.a = -1 if place is None else place
        game.b = POINTS.get(game.b) or 3
        game.c = best[1]
    """,
    "values that may be unset": """
        if game.a > 0:
            sign = 1
        elif game.a < -1:
            sign = -1
        for n in range(game.b):
            if n:
                game.c += last
            last = n
        game.flag = game.b > 1 and (half := game.b // 2) > 1
        game.a = half if game.c > 2 else sign
    """,
    "constant tables": """
        name, points, pair = CARDS[game.a % 2]
        game.items[0] = points + pair.high + (name == "king") + sum(card[1] for card in CARDS if card[0] != "two")
        game.items[1] = GRID[game.a % 2, game.b % 3, game.c] + GRID[1][game.a % 3].sum() + max(GRID[0, game.c % 3])
        game.items[2] = sum(RAGGED[game.b % 4]) + len(RAGGED[game.c % 4]) + GRID.shape[0] + TABLE.max()
        game.items[3] = sum(value for key, value in POINTS.items() if key != game.a) + (game.b in POINTS)
        game.items[4] = POINTS[game.a] if game.a < 3 else (game.b, 4, game.c)[game.a % 3 - 1]
    """,
    "generators take only what is needed": """
        game.flag = any(bumped(game, by=n) for n in range(4) for _ in range(n))
        game.a = next((n for n in countdown(game.b) if n % 3 == 1), -1) + all(map(abs, filter(None, game.items)))
        game.b = max(range(5), key=lambda n: (n * game.a) % 4) + min((n for n in game.items if n), default=-7)
        for low, high in zip(list(reversed(game.items)), sorted(game.items, key=lambda n: -n % 3), strict=True):
            game.c += low * high
    """,
    "tuples": """
        options = (1, 2, 3) if game.a > 0 else (game.b,)
        while len(options) < game.c:
            options += (len(options),)
        first, *middle, last = *options, 7, 8
        pairs = sorted([(n % 2, n) for n in options])
        game.a, game.b = pairs[-1]
        game.c = first + sum(middle) * last + (options < (1, 2, 4)) + divmod(game.c, -4)[1] + game.b**2
    """,
    "inner functions and match": """
        total = 0
        def add(amount, times=2):
            nonlocal total
            total += amount * times
        match game.a:
            case 0 | 1 if game.b:
                add(game.b)
            case 3:
                return
            case _:
                add(1, times=game.c)
        print("total", total)
        game.c = total
    """,
    "errors of games that never get there": """
        if game.a > 100:
            game.b = game.setup.table[10**6] // (game.setup.size - 5) % 0 << -1
            game.b = 1 // 0 + (1, 2)[2] + 2**70
        assert game.a != 8 or game.b, "eight"
        game.c = game.b and game.a // game.b
    """,
}


@pytest.mark.parametrize("scalar", [False, True])
@pytest.mark.parametrize("name", SAME_AS_PYTHON)
def test_a_step_means_what_it_says(rule_file, name, scalar):
    assert compare(rule_file(SAME_AS_PYTHON[name]), scalar, STARTS) == 0


SEEDS = [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 60))]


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
    "n = Seats(1)\nif game.a: n = 2; print(n)",
    "n = [1]\nif game.a: n = 2; print(n)",
    "n = [1]\nn.append((1, 2))",
    "n = [1]\nif game.a: n = game.items; print(n)",
    "n = (1, 2)\nif game.a: n = [1]; n[0] = 2",
    "n = (1, 2); n[0] = 2",
    "n = range(3); n += [2]",
    "game.flag = game.a",
    "game.flag ^= 2",
    "game.flga = True",
    "game.a = Seats(1) if game.b else 2",
    "game.a = max(game.a)",
    "game.flag = (game.a, 1) == [game.b, 1]",
    "game.flag = game.a == 'one'",
    "game.flag = game.a is game.b",
    "game.flag = game.a is True",
    "game.flag = isinstance(game.a, int)",
    "game.flag = game.a > 0.5",
    "game.flag = bool(len(Seats(game.a)))",
    "game.a = game.b / 2",
    "game.a = int(game.b * 1.5)",
    "game.a = round(game.b)",
    "game.a = game.b.bit_length()",
    "game.a = game.setup.weights[0]",
    "game.a = game.setup.weights[game.b]",
    "if rarely(True): game.a = game.items[game.setup.weights[0]]",
    "game.flag = random.random() > 0.5",
    "game.a = random.randint(1, 6)",
    "game.a = np.zeros(3)[0]",
    "game.a = (TABLE + game.b)[0]",
    "game.a = HALVES[game.b]",
    "game.a = max({game.a, game.b}, key=abs)",
    "for n in {game.a, 9}: pass",
    "game.a = {game.b: 1}[1]",
    "game.a = {n: 1 for n in (1, 2)}[1]",
    "game.a = bumped(*[game, game.b])",
    "game.items.put(99, 1)",
    "game.items.append(1)",
    "game.items[1:] = [1]",
    "game.setup.table[0] = 1",
    "if game.a: NOTES.append(1)",
    "if game.a: TABLE[0] = 1",
    "if game.a: POINTS[1] = 1",
    "if game.a: rule.calls = 1",
    "pairs = enumerate((1, 2)); game.a = len(list(pairs)) + len(list(pairs))",
    "pairs = enumerate((1, 2))\nwhile game.a: game.a = len(list(pairs))",
    "game.a = 'seat ' + str(game.b)",
    "game.a = missing",
    "with game: pass",
    "global NOTES",
    "import math",
    "del game.a",
]
# And each of these in its first.
REFUSED_BLOCKS = ["try: pass\nfinally: pass", "match game.a:\n case [n]: pass"]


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
