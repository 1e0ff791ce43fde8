"""Best play for points and the strategy card, against published figures, a plain recursion and the kernel."""

import random

import pytest
from fill_or_bust_decks import ADDING, ALONE, ENDLESS, FARKLE, GAME, MIXES, SMALL, slow, with_cards
from plain_turn import PlainTurn
from random_rules import turn_rules
from support import NO_CARDS, assert_near, figure, value

import tuttugo_sim as ts
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.solver.points import best_play as points_solver
from tuttugo_sim.games.fill_or_bust.solver.points.best_play import best_points_for
from tuttugo_sim.games.fill_or_bust.solver.points.long_run import points_per_turn
from tuttugo_sim.games.fill_or_bust.solver.strategy_card.strategy import strategy_for
from tuttugo_sim.games.fill_or_bust.solver.strategy_card.text import printed_card
from tuttugo_sim.games.fill_or_bust.solver.supported_rules import POINTS

RETAIL = {"triples": [300, 200, 300, 400, 500, 600], "three_pairs": 1500, "four_and_pair": 1500, "two_triples": 2500}
RETAIL |= {"four_of_a_kind": 1000, "five_of_a_kind": 2000, "six_of_a_kind": 3000}
DOUBLING = {"printed_cards": False, "triple_multiples": [2, 4, 8]}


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


@pytest.mark.parametrize("options", [slow(0), 1])
@pytest.mark.parametrize("mix", MIXES)
def test_against_a_plain_recursion(mix, options):
    rules = with_cards(
        [*MIXES[mix], {"leader_loses": 300}], must_bust_risks_carry=bool(options), bank_minimum=450 * options
    )
    best = best_points_for(rules, spite := options)

    def succeeded(turn, card, points):
        own = {"bank": points + best.per_turn, "end": points, "win": rules.goal}.get(card.then)
        return spite * card.leader_loses + (own or turn.go_on(card, points))

    found = PlainTurn(rules, float, succeeded, 15_000, minimum=rules.bank_minimum).fresh_draw()
    assert best.per_turn == pytest.approx(found, rel=1e-5)
    plain = best_points_for(rules)
    assert points_per_turn(rules, plain.moves) == pytest.approx(plain.per_turn, rel=1e-9)
    if not options:
        assert 0.9 * best.per_turn < strategy_for(rules).per_turn <= best.per_turn


def test_gifts_that_multiply_have_the_mean_of_their_series():
    """Nobody may stop, so the turn points have no ceiling."""
    gift = {"task": "gift", "then": "draw", "count": 1}
    cards = {
        "add": gift | {"bonus": 100},
        "double": gift | {"multiplier": 2},
        "end": gift | {"then": "end", "count": 2},
    }
    # If x turn points are worth a x + b, then a = a / 4 + a / 2 + 1 / 2 and b = 25 a + b / 2.
    assert best_points_for(FillOrBustRules().changed(SMALL | {"cards": cards})).per_turn == pytest.approx(100)


@pytest.mark.parametrize("preset", ["zilch", slow("farkle"), slow("tutto")])
def test_simulated_points_agree_on_the_presets(preset):
    """Without what a run counts in another way: the opening, and a win by a card."""
    keys = (
        ENDLESS
        | {"preset": preset, "opening_minimum": 0, "rounds": 30_000}
        | ({"cards.cloverleaf.count": 0} if preset == "tutto" else {})
    )
    rules = FillOrBustRules().changed(keys)
    for policy, exact in (("best_points", best_points_for(rules)), ("strategy_card", strategy_for(rules))):
        assert_near(figure(ts.run(GAME, rules=keys, policies=[policy], games=24), "points_per_turn"), exact.per_turn)


@pytest.mark.parametrize("seed", [*range(4), *map(slow, range(4, 16))])
def test_simulated_points_agree_on_random_rules(seed):
    changes = turn_rules(random.Random(seed), step=7 if seed % 8 == 7 else 50, scope=POINTS)
    rules = FillOrBustRules().changed(changes)
    best = best_points_for(rules)
    assert points_per_turn(rules, best.moves) == pytest.approx(best.per_turn)
    assert strategy_for(rules).per_turn <= best.per_turn + 1e-9
    for policy, moves in (("best_points", best.moves), ("strategy_card", strategy_for(rules).moves())):
        run = ts.run(GAME, rules=changes | ENDLESS | {"rounds": 10_000}, policies=[policy], games=100)
        assert_near(figure(run, "points_per_turn"), points_per_turn(rules, moves))


@pytest.mark.parametrize("cards", ["must_bust_cards", "fill_cards", "double_trouble_cards"])
def test_decks_of_one_kind(cards):
    rules = NO_CARDS | ENDLESS | {cards: 3, "rounds": 10_000}
    run = ts.run(GAME, rules=rules, policies=["best_points"], games=24)
    assert_near(figure(run, "points_per_turn"), value(ts.solve(GAME, rules=rules), "points_per_turn"))


def test_simulated_points_agree_on_the_printed_deck():
    run = ts.run(GAME, rules=ENDLESS, policies=["best_points"], games=24)
    assert_near(figure(run, "points_per_turn"), value(ts.solve(GAME), "points_per_turn"))
    assert value(run, "vengeance_played") == 0


def test_counting_cards_pays_with_a_small_deck():
    rules = NO_CARDS | ENDLESS | {"bonus_counts": [2, 1, 1], "no_dice_cards": 2, "must_bust_cards": 1, "draw": "deck"}
    counting, plain = (
        figure(ts.run(GAME, rules=rules, policies=[name], games=24), "points_per_turn")
        for name in ("card_counter", "best_points")
    )
    assert counting["low"] > plain["high"]


def test_the_card_for_farkle():
    card = ts.solve(GAME, rules=FARKLE).to_json()["card"]
    assert card["rows"] == [["Bank at", "250", "250", "400", "1,000", "2,900"]]
    assert "10,050" in card["lines"][0]


def test_the_card_for_zilch_minds_the_streak():
    card = ts.solve(GAME, rules={"preset": "zilch"}).to_json()["card"]
    (usual, *bank_at), (last_chance, *sooner) = (
        [row[0], *(int(n.replace(",", "")) for n in row[1:])] for row in card["rows"]
    )
    assert (usual, last_chance) == ("Bank at", "Bank at, after 2 blank turns")
    assert sooner != bank_at
    assert all(300 <= one <= other for one, other in zip(sooner, bank_at, strict=True))


def test_the_strategy_card_names_own_cards():
    card = printed_card(with_cards([{"fills": 2}, {"optional": True, "may_stop": False}]))
    assert [row[0] for row in card.rows] == ["card_1", "card_2, FILL 1", "card_2, FILL 2"]
    assert card.lines[1] == "Never take card_3."


def test_a_card_with_no_choice_of_when_to_bank_has_no_table_and_loses_nothing():
    solved = ts.solve(GAME, rules={"dice": 1})
    printed = solved.to_json()["card"]
    assert (printed["header"], printed["rows"]) == ([], [])
    assert printed["lines"][-1].endswith("nothing is lost.")
    assert "dice left" not in repr(solved)


@pytest.mark.parametrize(
    "unused",
    [
        {"straight": 999_999},
        {"combinations.aaaa": 999_999},
        {"cards": {f"spare_{n}": {"count": 0, "fills": 10, "bonus": 10**6} for n in range(40)}},
    ],
)
def test_what_cannot_come_up_counts_towards_no_limit(unused):
    rules = FillOrBustRules().changed(
        ALONE | {"dice": 2, "single_five": 1, "bust_streak": 3, "bust_streak_penalty": 10}
    )
    assert best_points_for(rules.changed(unused)).per_turn == pytest.approx(best_points_for(rules).per_turn, rel=1e-9)


def test_assumptions_are_stated():
    assert "independent" in repr(ts.solve(GAME))
    assert "opening_minimum = 500 is left out" in repr(ts.solve(GAME, rules={"preset": "farkle"}))
    assert "cloverleaf counts as banking goal = 6,000" in repr(ts.solve(GAME, rules={"preset": "tutto"}))
    assert "approximation" in repr(ts.run(GAME, rules={"players": 3, "goal": 1000}, policies=["best_win"], games=100))


def test_solutions_are_cached_on_disk_by_the_rules_that_matter(monkeypatch):
    first = best_points_for(FillOrBustRules(fill_bonus=950)).per_turn
    points_solver._cached.cache_clear()
    monkeypatch.setattr(points_solver, "_solve", None)
    assert best_points_for(FillOrBustRules(fill_bonus=950, goal=500, players=3)).per_turn == first
