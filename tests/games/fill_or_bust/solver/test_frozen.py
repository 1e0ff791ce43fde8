"""Players who keep the moves that were solved for other rules."""

import pytest
from fill_or_bust_decks import ENDLESS, GAME, MIXES, SMALL, keys_with, with_cards
from support import figure, value

import tuttugo_sim as ts
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.solver.frozen import played_as
from tuttugo_sim.games.fill_or_bust.solver.points.best_play import best_points_for


@pytest.mark.parametrize(
    "changes",
    [
        {"bonus_values": [2000, 3000, 4000]},
        {"bonus_values": [3000], "bonus_counts": [30]},
        {"single_five": 0, "three_pairs": 800, "single_one": 30},
    ],
)
@pytest.mark.slow
def test_frozen_players_do_worse_than_those_who_adapt(changes):
    variants = {"adapting": changes, "frozen": changes | {"adapt": False}}
    runs = ts.sweep(
        GAME, rules=ENDLESS | {"rounds": 30_000}, policies=["best_points"], variants=variants, games=12
    ).runs
    adapting, frozen = (figure(run, "points_per_turn") for run in runs)
    assert adapting["low"] > frozen["high"]


def test_freezing_changes_nothing_under_the_base_rules():
    variants = {"adapting": {}, "frozen": {"adapt": False}}
    adapting, frozen = ts.sweep(GAME, policies=["best_points"], variants=variants, games=200).runs
    assert adapting.outcomes().equals(frozen.outcomes())


def test_a_frozen_player_takes_a_new_card_for_the_most_alike():
    old = with_cards([{"bonus": 500}, {"task": "bust"}, {"bonus": 500, "may_stop": False}])
    cards = {"dud": {"task": "bust", "on_bust": "bank"}, "plain": {"bonus": 400}, "card_1": {"bonus": 500}}
    new = FillOrBustRules().changed(SMALL | {"cards": {name: row | {"count": 1} for name, row in cards.items()}})
    kinds = played_as(best_points_for(old).moves, old, new)
    known = {card.name: old.card_table[kind] for card, kind in zip(new.card_table, kinds, strict=True) if card.count}
    assert (known["card_1"].name, known["dud"].task, known["plain"].bonus) == ("card_1", "bust", 400)


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["best_points", "card_counter", "strategy_card", "best_win"])
def test_frozen_players_can_meet_any_other_deck_and_table(policy):
    streak = {"bust_streak": 3, "bust_streak_penalty": 300}
    base = keys_with(MIXES["rewards"], ending="show_down", **({} if policy == "best_win" else streak))
    others = [
        {"cards.extra": row | {"count": 3}}
        for row in ({"task": "straight", "bonus": 500}, {"task": "gift"}, {"fills": 3})
    ]
    others += [
        {"ending": "first_to_goal"},
        {"ending": "equal_turns", "players": 3},
        {"dice": 5},
        {"printed_cards": True},
    ]
    others += [streak | {"bust_streak": length} for length in (0, 2, 5)]
    variants = {f"variant {number}": changes | {"adapt": False} for number, changes in enumerate(others)}
    for run in ts.sweep(GAME, rules=base, policies=[policy], variants=variants, games=500).runs:
        assert value(run, "unfinished") == 0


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
