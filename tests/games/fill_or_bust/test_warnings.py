"""Keys, parameters and rewards that the rules or the players leave with nothing to do."""

import re
from dataclasses import replace

import pytest
from fill_or_bust_decks import ALONE, GAME, card, warnings
from support import assert_near

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.games.fill_or_bust.solver.turn.tosses import success_chance

HEIST = {"count": 2, "like": "vengeance", "leader_loses": 1000, "steals": True}
ONE_DIE = {"dice": 1, "goal": 2000}
NO_CHOICES = ALONE | card(may_stop=False, keep_all=True, then="end")
PLAYED = ["winner", "length", "points", "margin"]


def run(rules, games=300, **keys):
    return ts.run("fill-or-bust", rules=rules, games=games, **keys)


IDLE = [
    ("cards.x.bonus", card(task="bust", bonus=5)),
    ("cards.x.multiplier", card(like="must_bust", multiplier=2)),
    ("cards.x.on_bust", card(task="gift", on_bust="bank")),
    ("cards.x.steals", card(steals=True)),
    ("no_dice_cards", ALONE | {"no_dice_cards": 6}),
    ("bonus_values", {"preset": "farkle", "bonus_values": [1, 2, 3]}),
    ("fill_bonus", {"fill_cards": 0, "fill_bonus": 5}),
    ("combinations.111", {"combinations.111": 900}),
    ("combinations.15", {"combinations.15": 150}),
    ("combinations.aaaaa", {"dice": 4, "combinations.aaaaa": 900}),
    ("no_score_toss", {"combinations.aa": 10, "no_score_toss": 500}),
    ("cards.x.keep_all", card(dice=1, keep_all=True)),
    ("cards.x.may_stop", card(dice=1, may_stop=False)),
    ("cards.x.dice_score", card(task="straight", dice_score=False)),
    ("combo_five", ONE_DIE | {"combo_five": True}),
    ("bank_minimum", ONE_DIE | {"must_redraw": True, "bank_minimum": 300}),
    ("must_redraw", ALONE | card(then="draw") | {"must_redraw": True}),
    ("dice", ALONE | card(task="gift", bonus=500, then="end") | {"dice": 3}),
    ("rounds", {"rounds": 5}),
    ("bust_streak", {"bust_streak": 3}),
    ("opening_minimum", {"opening_minimum": 400, "bank_minimum": 500}),
    ("negative_scores", {"preset": "farkle", "negative_scores": True}),
]


@pytest.mark.parametrize(("key", "rules"), IDLE, ids=[key for key, _ in IDLE])
def test_a_key_with_no_effect_is_named_and_really_has_none(key, rules, capsys):
    found = run(rules)
    (warning,) = warnings(found)
    assert f"{key} can have no effect" in warning
    assert warning in capsys.readouterr().err
    flat = fill_or_bust.GAME.rules.read(rules)
    without = run({each: flat[each] for each in flat if each != key})
    assert without.outcomes()[PLAYED].equals(found.outcomes()[PLAYED])


@pytest.mark.parametrize(
    "rules",
    [
        ALONE | card(like="fill") | {"fill_bonus": 5},
        card(task="bust", on_bust="bank"),
        {"combinations.aaa": 250},
        {"dice": 4, "combinations.aaaaa": 900} | card(dice=5),
        {"preset": "farkle", "no_dice_cards": 0},
    ],
)
def test_a_key_with_an_effect_gets_no_warning(rules, capsys):
    assert not warnings(run(rules))
    assert "Warning" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("key", "rules"),
    [
        ("cards.x.bonus", card(count=0)),
        ("bonus_values.2", {"bonus_counts": [12, 0, 8]}),
        ("triple_multiples.3", {"dice": 5, "triple_multiples": [2, 3, 4]}),
    ],
)
def test_a_swept_key_with_no_effect_is_named_before_play(key, rules, capsys):
    low, high = ts.sweep(GAME, games=100, rules=rules, sweep={key: [5, 100]}).runs
    assert f"{key} can have no effect" in capsys.readouterr().err
    assert low.outcomes()[PLAYED].equals(high.outcomes()[PLAYED])


@pytest.mark.parametrize(
    ("rules", "sweep"),
    [
        ({"no_dice_cards": 6}, {"printed_cards": [False, True]}),
        (card(may_stop=False), {"cards.x.count": [0, 2], "cards.x.bonus": [100, 200]}),
    ],
)
def test_a_key_that_matters_at_some_point_is_not_warned_of_before_play(rules, sweep, capsys):
    ts.sweep(GAME, games=10, rules=rules, sweep=sweep)
    assert "Warning" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("policy", "name", "values", "idle_under", "useful_under"),
    [
        ("threshold", "bank_at", [100, 2000], ONE_DIE, ONE_DIE | {"dice": 2}),
        ("threshold", "bank_at", [100, 2000], ONE_DIE | card(), ONE_DIE | card(fills=2)),
        ("threshold", "bank_at", [100, 250], {"bank_minimum": 300}, {"bank_minimum": 100}),
        ("catch_up", "bank_at", [100, 2000], {"bonus_counts": [0, 0, 0]}, {}),
        ("by_dice", "bank_at", [[300, 250, 400, at, 3000] for at in (100, 900)], {"dice": 4}, {"dice": 5}),
        ("threshold", "redraw_below", [100, 2000], {"must_redraw": True}, ONE_DIE),
        ("threshold", "redraw_below", [0, 2000], {"preset": "farkle", "must_redraw": True}, {"preset": "farkle"}),
        ("catch_up", "daring", [0.1, 1], ALONE | card(may_stop=False, then="end"), ONE_DIE),
        ("best_points", "spite", [0.5, 5], {"vengeance_cards": 0}, {}),
        ("threshold", "mistakes", [0.1, 0.9], NO_CHOICES, ONE_DIE),
    ],
)
def test_a_parameter_is_warned_of_just_where_it_has_no_effect(policy, name, values, idle_under, useful_under, capsys):
    for rules in (idle_under, useful_under):
        runs = ts.sweep(GAME, games=100, rules=rules, policies=[policy], sweep={f"policy.{name}": values}).runs
        is_idle = rules is idle_under
        assert runs[0].outcomes()[PLAYED].equals(runs[1].outcomes()[PLAYED]) == is_idle
        assert (f"{name} can have no effect" in capsys.readouterr().err) == is_idle
        assert any(f"{name} can have no effect" in note for note in runs[1].notes) == is_idle


@pytest.mark.parametrize(
    ("properties", "is_untried"),
    [
        ({"then": "win"}, True),
        ({"fills": 3, "bonus": 500}, True),
        ({"then": "win", "may_stop": False}, False),
        ({"bonus": 500}, False),
        ({"like": "vengeance"}, False),
    ],
)
def test_a_reward_that_nobody_tries_for(properties, is_untried, capsys):
    assert any("seldom try" in each for each in warnings(run(card(**properties), 5000))) == is_untried
    assert ("seldom try" in capsys.readouterr().err) == is_untried


@pytest.mark.parametrize(
    ("policy", "rules", "advised"),
    [
        ("best_win", card(like="fill", optional=True, fills=4, bonus=100), []),
        ("best_points", card(like="fill", optional=True, fills=4, bonus=100), []),
        ("threshold", card(then="win"), ["best_points", "best_win"]),
        ("threshold", card(then="win") | {"negative_scores": True}, ["best_points"]),
    ],
)
def test_only_policies_that_can_play_and_do_not_yet_are_advised(policy, rules, advised):
    (warning,) = warnings(run(rules | {"goal": 2000}, 60_000, policies=[policy]))
    assert re.findall(r"best_\w+", warning) == advised


@pytest.mark.parametrize(
    ("properties", "chance"), [({}, 0.2761260), ({"fills": 2}, 0.2761260**2), ({"task": "straight"}, 0.162763)]
)
def test_the_chance_of_a_task(properties, chance):
    rules = ALONE | card(may_stop=False, bonus=1000, **properties)
    resolved = fill_or_bust.GAME.rules().changed(rules)
    assert success_chance(resolved.chart, replace(resolved.deck[0], keep_all=True)) == pytest.approx(chance, abs=5e-7)
    assert_near(run(rules, 5000).tables["cards"].query("series == 'fill_rate'").iloc[0], chance)


def test_a_policy_that_asks_for_a_card_that_the_rules_lack(capsys):
    @fill_or_bust.policy
    def wary(view):
        return view.turn_points >= (100 if view.card_is("hiest") or view.card_is("fill") else 400)

    (warning,) = warnings(run({"cards": {"heist": HEIST}}, policies=[wary]))
    assert "'hiest'" in warning
    assert "'heist'" in warning
    assert warning in capsys.readouterr().err


def test_a_warning_that_holds_at_some_points_says_at_how_many(capsys):
    ts.sweep(GAME, games=10, policies=["best_points(spite=1)"], sweep={"vengeance_cards": [0, 4]})
    assert "at 1 point of the sweep, policy best_points: spite" in capsys.readouterr().err
