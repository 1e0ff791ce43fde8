"""A busy function of the designer's is compiled again for many games at once, and that changes no result."""

import math
from random import Random

import numpy as np
import pytest
from support import ROOT, write

import tuttugo_sim as ts
from tuttugo_sim.api.questions import single_point
from tuttugo_sim.engine.jobs.simulation import stop_flag
from tuttugo_sim.engine.learning.players import simulation_of
from tuttugo_sim.games import fill_or_bust, tuttugo
from tuttugo_sim.plugins import many_at_once

RULES = ROOT / "experiments" / "house_rules.py"
WEIGHTS = np.array([3, 1, 4, 1, 5, 9, 2])


@pytest.fixture
def played_both_ways(monkeypatch):
    """Checks that the same games are played before and after, and returns which functions then serve many at once."""

    def play(game, games=2000, **keys):
        simulation = simulation_of(single_point(game, keys).base.job)
        promoter = simulation._promoter
        promoter.demote()
        for source in promoter._sources:
            source.in_lanes = None
        monkeypatch.setattr(many_at_once, "BUSY_CALLS", 0)
        before, after = (simulation.columns.new_rows(games) for _ in range(2))
        curves = [simulation.play(0, rows, stop_flag()).curves for rows in (before, after)]
        assert (before == after).all() and (curves[0] == curves[1]).all()
        return {source.is_promoted for source in promoter._sources}

    return play


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("game", "names"),
    [
        ("tuttugo", "three_strikes rising_stakes"),
        ("fill-or-bust", "breather underdog"),
        slow("tuttugo", "rob_the_richest closing_time winner_rolls rake"),
        slow("fill-or-bust", "jackpot exact_goal cursed_face mercy"),
    ],
)
def test_the_rules_to_copy(played_both_ways, game, names):
    assert played_both_ways(game, house_rules=[f"{RULES}:{name}" for name in names.split()]) == {True}


def mixed(total, number):
    return (total * 7 + number) % 1009


@tuttugo.policy
def reads_all_of_tuttugo(view, offsets=(1, 5, 2), shifts=True):
    total = view.pot + view.heads_up + view.roller + view.streak + view.face + view.stack + view.ante + view.direction
    total = mixed(total, view.stacks[view.seat - 1] + max(view.stacks) + view.stacks[-1] + view.stacks.count(0))
    for colour in view.free:
        total = mixed(total, view.die[colour] * WEIGHTS[colour] + offsets[colour - 1] * shifts)
    return view.options[total % len(view.free)]


@fill_or_bust.policy
def reads_all_of_fill_or_bust(view):
    total = view.turn_points // 50 + view.score // 50 + view.best_rival // 50 + view.turn + view.active + view.goal
    total = mixed(total, view.would_win + 2 * view.must_chase + 4 * view.filled + view.dice_left + view.card)
    total = mixed(total, view.bonus + view.cards_left + view.undrawn[view.dice_left - 1] + view.undrawn_bonus_points)
    total = mixed(total, view.card_is("bonus_400") + view.undrawn_of("no dice") + min(view.scores) // 50)
    return total % 3 > 0


@reads_all_of_fill_or_bust.keep
def keeps_by_the_faces(view):
    total = view.toss.sum() + view.toss.count(5) + view.toss[-1] + sum(view.keep_points) // 50 + view.keep_dice[0]
    return total % len(view.keep_points)


@pytest.mark.parametrize(
    ("game", "policy", "rules"),
    [
        ("tuttugo", reads_all_of_tuttugo, {"die.green": 2}),
        slow("tuttugo", reads_all_of_tuttugo, {"players": 5}),
        slow("fill-or-bust", reads_all_of_fill_or_bust, {"goal": 3000}),
        slow("fill-or-bust", reads_all_of_fill_or_bust, {"preset": "tutto", "players": 3}),
    ],
)
def test_a_policy_sees_the_same_position(played_both_ways, game, policy, rules):
    by_seat = {"2": "likeliest" if game == "tuttugo" else "threshold", "others": policy}
    assert played_both_ways(game, policies=by_seat, rules=rules) == {True}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "policy"), [("pig", "hold_at"), ("dive", "by_the_odds"), ("standoff", "strongest")])
def test_the_example_games(played_both_ways, game, policy):
    assert played_both_ways(ROOT / "examples" / f"{game}.py", policies=[policy])


@fill_or_bust.house_rule("after_toss", memory=["seen"])
def turns_dice(table):
    before = table.toss
    if table.is_bust and table.turn % 3 == 0:
        table.reroll()
    elif table.dice_left > 2:
        table.set_die(table.turn % 2, before[-1])
    table.memory.seen += before[0] * table.toss[0]


@turns_dice.also("after_draw")
def changes_cards(table):
    if table.card_is("no_dice") and table.seat == table.trailer:
        table.redraw()
    elif table.score(table.leader) > 1000:
        table.set_dice(5)


@turns_dice.also("before_stop")
def rules_on_stops(table):
    if table.turn_points < 200:
        table.forbid_stop()
    elif table.banked + table.turn_points > 1500:
        table.force_stop()


@tuttugo.house_rule("after_roll", memory_per_seat=["lent"])
def lends_from_the_box(table):
    if table.holder_of(table.face) == table.richest and table.round % 4 == 0:
        table.reroll()
    elif table.face == tuttugo.TUTTUGO and table.memory.lent[table.poorest] < 3:
        table.memory.lent[table.poorest] += table.move(tuttugo.BOX, table.poorest, 2)
        table.set_face(table.round % 4)
    elif table.pot > 10**6 and table.dd(10**6) > 0:  # no game gets here
        table.move(table.players * 10**6, 1, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "rule"), [("fill-or-bust", turns_dice), ("tuttugo", lends_from_the_box)])
def test_every_action(played_both_ways, game, rule):
    assert played_both_ways(game, house_rules=[rule], rules={"max_length": 300}) == {True}


SHARES = (0.25, 1.0, -0.1, 2.5)


@tuttugo.policy
def has_real_numbers(view, weights=(0.5, 1.5, 0.3), patience=0.35):
    best, best_worth = 0, -math.inf
    for colour in view.free:
        worth = weights[colour - 1] * view.pot / (view.stack + 1) + SHARES[view.roller - 1] * colour
        if view.random() < patience:
            worth = max(worth, round(math.sqrt(abs(worth)) * 3) - 2)
        if worth >= best_worth:
            best, best_worth = colour, worth
    return best


@fill_or_bust.house_rule("after_turn", memory=["tax"])
def taxes_at_random(table, rate=0.075):
    if table.random() < 0.4:
        tax = math.ceil(table.banked * rate) + int(-table.turn / 3)
        table.add_score(table.seat, -tax)
        table.memory.tax += tax


def test_real_numbers(played_both_ways):
    assert played_both_ways("tuttugo", policies=[has_real_numbers]) == {True}


@pytest.mark.slow
def test_real_numbers_in_a_house_rule(played_both_ways):
    assert played_both_ways("fill-or-bust", house_rules=[taxes_at_random]) == {True}


def real_expression(chance, depth):
    """A number, whole or real, of the variables a, b and x."""
    if not depth:
        return chance.choice(["a", "b", "x", "x", "view.turn", "view.bonus", "view.filled", "share", "0.1", "2.5", "3"])
    one, other, third = (real_expression(chance, chance.randrange(depth)) for _ in range(3))
    forms = [
        *(f"({one} {symbol} {other})" for symbol in "+-*"),
        *(f"{function}({one} * 0.5)" for function in ("int", "round", "math.floor", "math.ceil", "abs", "float", "-")),
        *(f"({one} if {other} {relation} {third} else {other})" for relation in ("<", "<=", "==", "!=", ">=")),
        f"({one} / (abs({other}) + 1))",
        f"min({one} + 0, {other} + 0)",
        f"max({one} + 0, {other} + 0, {third} + 0)",
        f"math.sqrt(abs({one} + 0))",
        f"({one} * 1.0 or {other} + 0)",
        f"SHARES[view.dice_left % 4] * {one}",
    ]
    return chance.choice(forms)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_generated_arithmetic_on_real_numbers(played_both_ways, seed):
    chance = Random(seed)
    expressions = [real_expression(chance, 3) for _ in range(6)]
    source = """
import math
from tuttugo_sim.games import fill_or_bust
SHARES = (0.25, 1.0, -0.1, 2.5)

@fill_or_bust.policy
def generated(view, share=0.3):
    a, b, x = view.turn_points // 50 - 9, view.dice_left, view.score / 700
    total = 0
    for place in range(b):
        if {} > place:
            x = {} / 4000
        total += {}
    if view.goal > 0:
        total += {}
    total = total * 0.37 + {} - {}
    return int((total - math.floor(total / 8) * 8) * 2**24) % 2 == 1
"""
    write("generated.py", source.format(*expressions))
    assert played_both_ways("fill-or-bust", 300, policies=["generated.py:generated"], rules={"goal": 3000}) == {True}


@tuttugo.policy
def outgrows_a_real(view):
    return view.free[int(view.pot * 1e300 * 1e300 - view.stack * 1e300 * 1e300 < 1)]


@tuttugo.policy
def takes_a_logarithm(view):
    return view.free[int(math.log(view.pot + 1) > 1)]


@tuttugo.policy
def has_a_list(view):
    return sorted(view.free)[view.pot % 2]


@tuttugo.policy
def works_on_a_whole_array(view):
    return view.free[int((view.stacks * 2).sum() % 3 > 0)]


@tuttugo.policy
def prints(view):
    if view.pot > 10**6:
        print(view.pot)
    return view.free[0]


@tuttugo.policy
def outgrows_a_lane(view):
    return view.free[int(view.pot * 10**9 % 7 > 3)]


@pytest.mark.parametrize(
    "policy",
    [
        outgrows_a_lane,
        slow(outgrows_a_real),
        slow(takes_a_logarithm),
        slow(has_a_list),
        slow(works_on_a_whole_array),
        slow(prints),
    ],
)
def test_what_lanes_cannot_do_stays_a_game_at_a_time(played_both_ways, policy):
    assert played_both_ways("tuttugo", policies=[policy]) == {False}


@tuttugo.house_rule("after_round", memory=["sum"])
def remembers_much(table):
    table.memory.sum += 10**9 * (table.round > 30)


def test_a_memory_keeps_its_64_bits(played_both_ways):
    assert played_both_ways("tuttugo", house_rules=[remembers_much]) == {False}


def test_a_late_failure_has_its_line_and_its_game(monkeypatch):
    @tuttugo.house_rule("after_round")
    def fails_late(table):
        table.move(1, 2, 0 // (table.round - 95))

    messages = []
    for calls in (10**18, 0):
        monkeypatch.setattr(many_at_once, "BUSY_CALLS", calls)
        with pytest.raises(ts.PolicyError, match=r"line \d+.*ZeroDivisionError.*--game \d{4,}") as failure:
            ts.run("tuttugo", house_rules=[fails_late], games=10**7, threads=1)
        messages.append(str(failure.value))
    assert messages[0] == messages[1]


CONSTANTS = """
import math
import numpy as np
from tuttugo_sim.games import fill_or_bust
TENTHS, SMALL, NARROW = np.full(10, 0.1), np.array([100, 50], np.int8), np.array([0.3, 0.5], np.float32)

@fill_or_bust.house_rule("after_toss", memory=["n"])
def rule(table):
    down, large = -1, 2**40
    {}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "amount",
    [
        "int(100 * TENTHS.sum())",
        "int(100 * sum(TENTHS))",
        "sum(SMALL)",
        "(SMALL * 2)[table.seat - 1]",
        "(NARROW > 0.3)[table.seat - 1]",
        "int(math.gamma(0.5) ** 2 / math.pi)",
    ],
)
def test_constants_are_worked_out_alike(played_both_ways, amount):
    write("rule.py", CONSTANTS.format(f"table.memory.n += {amount}"))
    assert played_both_ways("fill-or-bust", 200, house_rules=["rule.py:rule"])


@pytest.mark.slow
@pytest.mark.parametrize("amount", ["int(10 * 2**down)", "large * large // large"])
def test_an_error_among_constants_is_not_lost(played_both_ways, amount):
    write("rule.py", CONSTANTS.format(f"table.memory.n += {amount} if table.turn > 10**6 else 0"))
    assert played_both_ways("fill-or-bust", 200, house_rules=["rule.py:rule"]) == {False}


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "seen = [False] * 7; seen[table.toss[0]] += 1",
        "seen = [0, 0]; seen[0] = table.turn / 2",
        "seen = [table.is_bust]; seen += [table.dice_left]",
        "seen = [(1, True)]; seen[0] = (1, table.turn)",
        "table.memory.n += table.toss[0] / 2 in {1, 2, 3}",
    ],
)
def test_a_number_is_never_cut_down_to_fit_a_list_or_a_set(line):
    write("rule.py", CONSTANTS.format(line))
    with pytest.raises(ts.PolicyError, match=r"line 10.*cut down to fit"):
        ts.run("fill-or-bust", house_rules=["rule.py:rule"], games=10)
