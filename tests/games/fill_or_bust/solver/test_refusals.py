"""Rules that a solver does not follow, that have no best play, or that are too large."""

from dataclasses import dataclass

import pytest
from fill_or_bust_decks import GAME, deck, keys_with

import tuttugo_sim as ts
from tuttugo_sim import InputError
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.games.fill_or_bust.cards import Card
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.solver.points.best_play import best_points_for

SOLVER = fill_or_bust.GAME.solver
EVERY_DIE_SCORES = {"combinations": {"a": 50}}


@pytest.mark.parametrize(
    ("keys", "named", "objectives"),
    [
        (
            keys_with([{"steals": True, "leader_loses": 100}]),
            "card_2: the {} solver does not follow steals",
            ["points"],
        ),
        (keys_with([{"bonus": -100}]), "card_2: the {} solver does not follow bonus = -100", SOLVER.objectives),
        ({"preset": "zilch"}, "the {} solver does not follow bust_streak = 3", ["win"]),
        ({"negative_scores": True}, "the {} solver does not follow negative_scores", ["win"]),
        ({"ending": "rounds"}, "the {} solver does not follow ending = rounds", ["win"]),
    ],
)
def test_what_a_solver_does_not_follow_is_refused_by_name(keys, named, objectives):
    for objective in objectives:
        with pytest.raises(InputError, match=named.format(objective)):
            ts.solve(GAME, rules=keys, objective=objective)


def test_a_new_property_is_refused_unless_it_is_at_its_default():
    @dataclass(frozen=True)
    class CardWithMore(Card):
        glows: bool = False

    def rules_with(**row):
        class OneKind(FillOrBustRules):
            card_table = (CardWithMore("only", "Only", 3, **row),)

        return OneKind()

    assert best_points_for(rules_with()).per_turn == pytest.approx(470.185532)
    for objective in SOLVER.objectives:
        with pytest.raises(InputError, match=f"Only: the {objective} solver does not follow glows"):
            SOLVER.solve(rules_with(glows=True), [], objective)


@pytest.mark.parametrize(
    ("keys", "reason", "objectives"),
    [
        (deck(loop={"task": "gift", "then": "draw"}), "need never end", SOLVER.objectives),
        (deck(free={"task": "gift", "bonus": 100}), "need never end", ["points"]),
        (deck(free={"task": "gift", "bonus": 100}) | {"ending": "show_down"}, "need never end", ["win"]),
        (deck() | EVERY_DIE_SCORES, "need never end", ["points"]),
        (EVERY_DIE_SCORES, "under Must Bust a player need never BUST", SOLVER.objectives),
        (deck(plain={}, huge={"task": "gift", "multiplier": 2}), "multiplier of huge.*without limit", ["points"]),
        (
            deck(free={"task": "gift", "bonus": 100, "then": "draw"}, dud={"task": "bust"}) | {"goal": 500},
            "stuck",
            ["win"],
        ),
        (
            deck(swap={"task": "gift", "bonus": 100, "then": "end", "leader_loses": 200}) | {"goal": 300},
            "stuck|hardly end",
            ["win"],
        ),
        (deck(plain={"bonus": 1}) | {"bank_minimum": 10**6}, "steps of 1", SOLVER.objectives),
        (deck(plain={"multiplier": 100, "bonus": 10**5}) | {"ending": "show_down"}, "states", ["win"]),
    ],
)
def test_decks_with_no_best_play_or_too_large_a_one(keys, reason, objectives):
    for objective in objectives:
        with pytest.raises(InputError, match=reason):
            ts.solve(GAME, rules=keys, objective=objective)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"players": 3}, "two players"),
        ({"ending": "show_down", "goal": 30_000}, "with the scores past it.*states"),
        ({"goal": 10**7}, "goal = 10,000,000.*states"),
        ({"single_five": 51}, "steps of 1"),
        ({"max_length": 60}, "max_length"),
    ],
)
def test_rules_that_cannot_be_solved_for_the_win(rules, reason):
    with pytest.raises(ts.InputError, match=reason):
        ts.solve(GAME, rules=rules, objective="win")
