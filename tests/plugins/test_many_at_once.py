"""A busy function of the designer's is compiled again for many games at once, and that changes no result."""

import numpy as np
import pytest
from support import ROOT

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


@tuttugo.policy
def has_real_numbers(view):
    return view.free[int(view.pot * 0.5 > 1.2)]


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
    "policy", [has_real_numbers, outgrows_a_lane, slow(has_a_list), slow(works_on_a_whole_array), slow(prints)]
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
