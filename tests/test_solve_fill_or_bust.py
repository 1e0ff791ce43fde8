import random
import re

import pytest
from random_rules import turn_rules
from support import NO_CARDS, assert_near, figure, value

import tuttugo_sim as ts
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.solver.points.best_play import best_points_for, turn_solved_to
from tuttugo_sim.games.fill_or_bust.solver.points.given_play import points_per_turn
from tuttugo_sim.games.fill_or_bust.solver.strategy_card.strategy import advice_for
from tuttugo_sim.games.fill_or_bust.solver.supported_rules import POINTS, WIN
from tuttugo_sim.games.fill_or_bust.solver.turn.workspace import kept_row

GAME = "fill-or-bust"
FARKLE = NO_CARDS | {"straight": 0}
RETAIL = {
    "triples": [300, 200, 300, 400, 500, 600],
    "four_of_a_kind": 1000,
    "five_of_a_kind": 2000,
    "six_of_a_kind": 3000,
}
RETAIL |= {"three_pairs": 1500, "four_and_pair": 1500, "two_triples": 2500}
DOUBLING = {"printed_cards": False, "triple_multiples": [2, 4, 8]}
ADDING = {"printed_cards": False, "triple_multiples": [2, 3, 4], "three_pairs": 750}
# Long games against the clock, in which losses count in full: turns as the solver assumes them.
ENDLESS = {
    "draw": "independent",
    "ending": "rounds",
    "rounds": 100_000,
    "max_length": 10**6,
    "negative_scores": True,
}
SEEDS = range(16)


@pytest.mark.parametrize(
    ("rules", "digits", "best"),
    [
        (FARKLE, 5, 446.57144),
        (NO_CARDS, 6, 470.185532),
        (NO_CARDS | RETAIL, 6, 542.063244),
        ({"preset": "farkle"}, 6, 542.063244),
        ({"preset": "zilch"}, 6, 620.854672),
        ({"preset": "zilch", "bust_streak_penalty": 0}, 6, 623.017489),
        (DOUBLING | {"straight": 2000, "three_pairs": 1500}, 6, 590.657753),
        (ADDING, 4, 548.8576),
        (DOUBLING | {"combinations": {"12345": 500, "23456": 750}}, 4, 564.4376),
    ],
)
def test_best_points_per_turn(rules, digits, best):
    assert round(value(ts.solve(GAME, rules=rules, objective="points"), "points_per_turn"), digits) == best


@pytest.mark.parametrize(("dice", "points", "worth"), [(5, 50, 363.834), (3, 300, 329.228)])
def test_the_worth_of_tossing_in_mid_turn(dice, points, worth):
    turn = turn_solved_to(FillOrBustRules().changed(ADDING), points, 0)
    (card,) = turn.model.cards
    kept = turn.worth.kept[kept_row(turn.model.ring, card["first_phase"], points // turn.unit * 8 + dice)]
    assert round(kept * turn.unit, 3) == worth


@pytest.mark.parametrize(
    ("card", "chance"),
    [
        ({}, 0.270998),
        ({"fills": 2}, 0.073440),
        ({"task": "straight"}, 0.196902),
        ({"task": "straight", "keep_all": True}, 0.162763),
    ],
)
def test_the_best_chance_of_a_task(card, chance):
    """A card that pays just 1,000 for it is worth 1,000 times the chance."""
    prize = {"count": 1, "may_stop": False, "dice_score": False, "bonus": 1000, "then": "end"} | card
    solved = ts.solve(GAME, rules=FARKLE | {"cards": {"prize": prize}})
    assert round(value(solved, "points_per_turn") / 1000, 6) == chance


def test_the_card_for_zilch_minds_the_streak():
    card = ts.solve(GAME, rules={"preset": "zilch"}).to_json()["card"]
    (usual, *bank_at), (last_chance, *sooner) = (
        [row[0], *(int(n.replace(",", "")) for n in row[1:])] for row in card["rows"]
    )
    assert (usual, last_chance) == ("Bank at", "Bank at, after 2 blank turns")
    assert sooner != bank_at
    assert all(300 <= one <= other for one, other in zip(sooner, bank_at, strict=True))


@pytest.mark.parametrize("preset", ["zilch", "farkle", "tutto"])
def test_simulated_points_agree_on_the_presets(preset):
    """Without what a run counts in another way: the opening, and a win by a card."""
    keys = (
        ENDLESS
        | {"preset": preset, "opening_minimum": 0}
        | ({"cards.cloverleaf.count": 0} if preset == "tutto" else {})
    )
    rules = FillOrBustRules().changed(keys)
    for policy, exact in (("best_points", best_points_for(rules)), ("strategy_card", advice_for(rules))):
        assert_near(figure(ts.run(GAME, rules=keys, policies=[policy], games=24), "points_per_turn"), exact.per_turn)


def test_the_card_for_farkle():
    card = ts.solve(GAME, rules=FARKLE).to_json()["card"]
    assert card["rows"] == [["Bank at", "250", "250", "400", "1,000", "2,900"]]
    assert "10,050" in card["lines"][0]


@pytest.mark.slow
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
    for policy, moves in (("best_points", best.moves), ("strategy_card", advice_for(rules).moves())):
        run = ts.run(GAME, rules=changes | ENDLESS | {"rounds": 10_000}, policies=[policy], games=100)
        assert_near(figure(run, "points_per_turn"), points_per_turn(rules, moves))


def test_simulated_points_agree_on_the_printed_deck():
    run = ts.run(GAME, rules=ENDLESS, policies=["best_points"], games=60)
    assert_near(figure(run, "points_per_turn"), value(ts.solve(GAME), "points_per_turn"))
    assert value(run, "vengeance_played") == 0


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed >= 8)) for seed in SEEDS])
def test_simulated_wins_agree_on_random_rules(seed):
    chance = random.Random(seed)
    rules = turn_rules(chance, step=100) | {"head_start": [0, chance.choice([0, 600])], "draw": "independent"}
    exact = value(ts.solve(GAME, rules=rules, objective="win"), "win_rate", 1)

    def first_seat(*policies):
        return figure(ts.run(GAME, rules=rules, policies=policies, games=300_000, metrics="core"), "win_rate", 1)

    assert_near(first_seat("best_win"), exact)
    # No other play does better against it.
    challenger = first_seat("by_dice", "best_win")
    assert_near(challenger, min(challenger["value"], exact))


def test_those_rules_switch_every_option_on():
    drawn = [turn_rules(random.Random(seed), step=100) for seed in SEEDS]
    for switch in (key for key in WIN.follows if isinstance(drawn[0][key], bool)):
        assert any(rules[switch] and rules["printed_cards"] and rules["vengeance_cards"] for rules in drawn)
    assert len({rules["ending"] for rules in drawn}) == 3
    cards = [card for rules in drawn for card in FillOrBustRules().changed(rules).deck]
    assert [name for name in vars(cards[0]) if len({getattr(card, name) for card in cards}) < 2] == []


@pytest.mark.parametrize("ending", ["show_down", "equal_turns"])
def test_best_win_goes_past_the_goal_if_a_rival_can_answer(ending):
    """A player who stopped as soon as they reached the goal would give seat 2 far more."""
    rules = {"preset": "farkle", "goal": 50, "opening_minimum": 0, "ending": ending}
    solved, hasty = (
        figure(ts.run(GAME, rules=rules, policies=[first, "best_win"], games=50_000), "win_rate", 1)
        for first in ("best_win", "best_points")
    )
    assert_near(solved, value(ts.solve(GAME, rules=rules, objective="win"), "win_rate", 1))
    assert hasty["high"] < solved["low"]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["printed", "farkle", "tutto"])
def test_the_presets_for_the_win(preset):
    rules = {"preset": preset, "draw": "independent"}
    exact = value(ts.solve(GAME, rules=rules, objective="win"), "win_rate", 1)
    run = ts.run(GAME, rules=rules, policies=["best_win"], games=3_000_000, metrics="core")
    assert_near(figure(run, "win_rate", 1), exact)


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
    assert "opening_minimum = 500 is left out" in repr(ts.solve(GAME, rules={"preset": "farkle"}))
    assert "cloverleaf counts as banking goal = 6,000" in repr(ts.solve(GAME, rules={"preset": "tutto"}))
    assert "approximation" in repr(ts.run(GAME, rules={"players": 3, "goal": 1000}, policies=["best_win"], games=100))


def test_solutions_are_cached_on_disk_by_the_rules_that_matter(monkeypatch):
    from tuttugo_sim.games.fill_or_bust.solver.points import best_play as points_solver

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


@pytest.mark.parametrize(
    "rules",
    [
        {"goal": 2000},
        {"preset": "farkle", "goal": 1000},
        {"preset": "tutto", "goal": 1000},
        NO_CARDS | {"goal": 2000, "cards.lucky": {"count": 1, "then": "win"}},
    ],
)
@pytest.mark.parametrize("game", [5, 6, 7])
def test_odds_in_a_replay(rules, game):
    text = ts.replay(GAME, rules=rules, game=game, odds=True)
    chances = [float(each) for each in re.findall(r"Chance to win: seat 1 ([\d.]+)%", text)]
    assert chances[0] == round(100 * value(ts.solve(GAME, rules=rules, objective="win"), "win_rate", 1), 1)
    assert len(chances) == text.count("\nTurn ") + 1
    assert chances[-1] == 100 * ("Seat 1 wins" in text) + 50 * ("share the win" in text)
