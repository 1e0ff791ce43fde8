import random
import re

import pytest
from random_rules import turn_rules
from support import NO_CARDS, assert_near, figure, value

import tuttugo_sim as ts
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.solver.advice import advice_for
from tuttugo_sim.games.fill_or_bust.solver.points_solver import best_points_for
from tuttugo_sim.games.fill_or_bust.solver.scopes import POINTS, WIN
from tuttugo_sim.games.fill_or_bust.solver.turn_value import points_per_turn

GAME = "fill-or-bust"
FARKLE = NO_CARDS | {"straight": 0}
RETAIL = {
    "triples": [300, 200, 300, 400, 500, 600],
    "four_of_a_kind": 1000,
    "five_of_a_kind": 2000,
    "six_of_a_kind": 3000,
}
RETAIL |= {"three_pairs": 1500, "four_and_pair": 1500, "two_triples": 2500}
# Long games against the clock, from a score that no penalty can exhaust: turns as the solver assumes them.
ENDLESS = {
    "draw": "independent",
    "ending": "rounds",
    "rounds": 100_000,
    "max_length": 10**6,
    "goal": 10**8,
    "head_start": 9 * 10**7,
}
SEEDS = range(16)


@pytest.mark.parametrize(
    ("rules", "digits", "best"), [(FARKLE, 5, 446.57144), (NO_CARDS, 6, 470.185532), (NO_CARDS | RETAIL, 6, 542.063244)]
)
def test_best_points_per_turn(rules, digits, best):
    assert round(value(ts.solve(GAME, rules=rules, objective="points"), "points_per_turn"), digits) == best


def test_the_card_for_farkle():
    card = ts.solve(GAME, rules=FARKLE).to_json()["card"]
    assert card["rows"] == [["Bank at", "250", "250", "400", "1,000", "2,900"]]
    assert "10,050" in card["lines"][0]


def test_best_play_for_the_win_in_farkle():
    solved = ts.solve(GAME, rules=FARKLE, objective="win")
    assert round(value(solved, "win_rate", 1), 6) == 0.536953
    assert value(solved, "fairest_head_start", 2) == 200


@pytest.mark.parametrize("seed", SEEDS)
def test_simulated_points_agree_on_random_rules(seed):
    changes = turn_rules(random.Random(seed), step=7 if seed % 8 == 7 else 50, scope=POINTS)
    rules = FillOrBustRules().changed(changes)
    best = best_points_for(rules)
    assert points_per_turn(rules, best.moves) == pytest.approx(best.per_turn)
    assert advice_for(rules).per_turn <= best.per_turn + 1e-9
    # The solver's player may always take Vengeance and a real leader may not, so play without it.
    changes |= ENDLESS | {"vengeance_cards": 0}
    rules = rules.changed(changes)
    for policy, exact in (("best_points", best_points_for(rules)), ("strategy_card", advice_for(rules))):
        assert_near(figure(ts.run(GAME, rules=changes, policies=[policy], games=24), "points_per_turn"), exact.per_turn)


def test_simulated_points_agree_on_the_printed_deck():
    run = ts.run(GAME, rules=ENDLESS, policies=["best_points"], games=60)
    assert_near(figure(run, "points_per_turn"), value(ts.solve(GAME), "points_per_turn"))
    assert value(run, "vengeance_played") == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_simulated_wins_agree_on_random_rules(seed):
    chance = random.Random(seed)
    rules = turn_rules(chance) | {
        "head_start": [0, chance.choice([0, 600])],
        "draw": "independent",
    }
    exact = value(ts.solve(GAME, rules=rules, objective="win"), "win_rate", 1)

    def first_seat(*policies):
        return figure(ts.run(GAME, rules=rules, policies=policies, games=600_000, metrics="core"), "win_rate", 1)

    assert_near(first_seat("best_win"), exact)
    # No other play does better against it.
    challenger = first_seat("best_points(spite=1)", "best_win")
    assert_near(challenger, min(challenger["value"], exact))


def test_those_rules_switch_every_option_on():
    drawn = [turn_rules(random.Random(seed)) for seed in SEEDS]
    for switch in (key for key in WIN.follows if isinstance(drawn[0][key], bool)):
        assert any(rules[switch] and rules["must_bust_cards"] and rules["vengeance_cards"] for rules in drawn)


@pytest.mark.slow
def test_the_default_game_for_the_win():
    exact = value(ts.solve(GAME, objective="win"), "win_rate", 1)
    run = ts.run(GAME, rules={"draw": "independent"}, policies=["best_win"], games=3_000_000, metrics="core")
    assert_near(figure(run, "win_rate", 1), exact)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"players": 3}, "two players"),
        ({"ending": "show_down"}, "first_to_goal"),
        ({"goal": 10**7}, "goal = 10,000,000.*states"),
        ({"single_five": 51}, "steps of 1"),
        ({"max_length": 60}, "max_length"),
    ],
)
def test_rules_that_cannot_be_solved_for_the_win(rules, reason):
    with pytest.raises(ts.InputError, match=reason):
        ts.solve(GAME, rules=rules, objective="win")


@pytest.mark.parametrize("cards", ["must_bust_cards", "fill_cards", "double_trouble_cards"])
def test_decks_of_one_kind(cards):
    rules = NO_CARDS | ENDLESS | {cards: 3}
    run = ts.run(GAME, rules=rules, policies=["best_points"], games=24)
    assert_near(figure(run, "points_per_turn"), value(ts.solve(GAME, rules=rules), "points_per_turn"))


def test_a_deck_with_no_kinds_of_bonus_card():
    none = {"bonus_values": [], "bonus_counts": [], "goal": 1500}
    absent = {"bonus_counts": [0, 0, 0], "goal": 1500}
    for objective in ("points", "win"):
        one, other = (ts.solve(GAME, rules=rules, objective=objective).to_json() for rules in (none, absent))
        assert (one["metrics"], one.get("card")) == (other["metrics"], other.get("card"))
    for policy in (name for name, policy in ts.games.fill_or_bust.GAME.policies.items() if policy.solved):
        one, other = (ts.run(GAME, rules=rules, policies=[policy], games=200).outcomes() for rules in (none, absent))
        assert one.equals(other[one.columns])
    # Players who were solved for either deck can play with the other.
    for base, changes in ((none, {"bonus_values": [300], "bonus_counts": [5]}), ({}, none)):
        variants = {"frozen": changes | {"adapt": False}}
        (run,) = ts.sweep(GAME, rules=base, policies=["card_counter"], variants=variants, games=200).runs
        assert value(run, "unfinished") == 0


def test_assumptions_are_stated():
    assert "independent" in repr(ts.solve(GAME))
    assert "approximation" in repr(ts.run(GAME, rules={"players": 3, "goal": 1000}, policies=["best_win"], games=100))


def test_solutions_are_cached_on_disk_by_the_rules_that_matter(monkeypatch):
    from tuttugo_sim.games.fill_or_bust.solver import points_solver

    first = best_points_for(FillOrBustRules(fill_bonus=950)).per_turn
    points_solver._cached.cache_clear()
    monkeypatch.setattr(points_solver, "_solve", None)
    assert best_points_for(FillOrBustRules(fill_bonus=950, goal=500, players=3)).per_turn == first


def test_counting_cards_pays_with_a_small_deck():
    rules = NO_CARDS | ENDLESS | {"bonus_counts": [2, 1, 1], "no_dice_cards": 2, "must_bust_cards": 1, "draw": "deck"}
    counting, plain = (
        figure(ts.run(GAME, rules=rules, policies=[name], games=24), "points_per_turn")
        for name in ("card_counter", "best_points")
    )
    assert counting["low"] > plain["high"]


@pytest.mark.parametrize(
    "changes",
    [
        {"bonus_values": [2000, 3000, 4000]},
        {"bonus_values": [3000], "bonus_counts": [30]},
        {"single_five": 0, "three_pairs": 800, "single_one": 30},
    ],
)
def test_frozen_players_do_worse_than_those_who_adapt(changes):
    variants = {"adapting": changes, "frozen": changes | {"adapt": False}, "base": {}, "frozen base": {"adapt": False}}
    runs = ts.sweep(GAME, rules=ENDLESS, policies=["best_points"], variants=variants, games=12).runs
    adapting, frozen, base, frozen_base = (figure(run, "points_per_turn") for run in runs)
    assert adapting["low"] > frozen["high"]
    assert base == frozen_base


def test_odds_in_a_replay():
    rules = {"goal": 2000}
    text = ts.replay(GAME, rules=rules, game=5, odds=True)
    chances = [float(each) for each in re.findall(r"Chance to win: seat 1 ([\d.]+)%", text)]
    assert chances[0] == round(100 * value(ts.solve(GAME, rules=rules, objective="win"), "win_rate", 1), 1)
    assert len(chances) == text.count("\nTurn ") + 1
    assert chances[-1] == 100 * ("Seat 1 wins" in text)
