"""Best play for the win, against published figures, a plain recursion and the kernel."""

import random
import re

import pytest
from fill_or_bust_decks import ALONE, FARKLE, GAME, MIXES, PIG, SMALL, deck, for_the_win, keys_with, slow
from plain_turn import one_more_turn
from random_rules import turn_rules
from support import NO_CARDS, assert_near, figure, value

import tuttugo_sim as ts
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.solver.supported_rules import WIN
from tuttugo_sim.games.fill_or_bust.solver.win.best_play import best_win_for, win_problem
from tuttugo_sim.games.fill_or_bust.tactics import LAST, OPEN

ENDINGS = ["first_to_goal", "show_down", "equal_turns"]
SEEDS = range(16)
WIN_CASES = [
    *((mix, "first_to_goal", options) for mix in MIXES for options in (False, True)),
    *((mix, ENDINGS[1 + number % 2], number < 2) for number, mix in enumerate(MIXES)),
    ("what follows", "equal_turns", True),
]
# Between them these have every mix, ending and option.
QUICK = [(mix, "first_to_goal", True) for mix in MIXES] + [
    ("tasks", "equal_turns", False),
    ("busts", "show_down", False),
]
CASES = [case if case in QUICK else slow(*case) for case in WIN_CASES]


@pytest.mark.parametrize(("mix", "ending", "options"), CASES)
def test_against_a_plain_recursion(mix, ending, options):
    """The chances of winning are right if one more turn of best play gives them back."""
    rules = FillOrBustRules().changed(for_the_win(mix, ending, options))
    wins = best_win_for(win_problem(rules)).values.wins
    turn, positions = one_more_turn(rules, wins), [(OPEN, 0, 0), (OPEN, 700, 700), (OPEN, 1400, 1200)]
    positions += [(OPEN, 300, 1300), (OPEN, 800, 100)] if ending == "first_to_goal" else [(LAST, 900, 1700)]
    for layer, score, rival in positions:
        assert wins[layer, score // 100, rival // 100] == pytest.approx(
            turn(layer, score, rival).fresh_draw(), abs=1e-7
        )


@pytest.mark.parametrize(("mix", "ending", "options"), CASES)
def test_the_kernel_agrees_with_the_win_solver(mix, ending, options):
    keys = for_the_win(mix, ending, options) | {"draw": "independent"}
    run = ts.run(GAME, rules=keys, policies=["best_win"], games=200_000, metrics="core")
    assert_near(figure(run, "win_rate", 1), value(ts.solve(GAME, rules=keys, objective="win"), "win_rate", 1))


@pytest.mark.parametrize("seed", [*SEEDS[:3], *map(slow, SEEDS[3:])])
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


@pytest.mark.slow
def test_those_rules_switch_every_option_on():
    drawn = [turn_rules(random.Random(seed), step=100) for seed in SEEDS]
    for switch in (key for key in WIN.follows if isinstance(drawn[0][key], bool)):
        assert any(rules[switch] and rules["printed_cards"] and rules["vengeance_cards"] for rules in drawn)
    assert len({rules["ending"] for rules in drawn}) == 3
    cards = [card for rules in drawn for card in FillOrBustRules().changed(rules).deck]
    assert [name for name in vars(cards[0]) if len({getattr(card, name) for card in cards}) < 2] == []


@pytest.mark.slow
def test_best_play_for_the_win_in_farkle():
    solved = ts.solve(GAME, rules=FARKLE, objective="win")
    assert round(value(solved, "win_rate", 1), 6) == 0.536953
    assert value(solved, "fairest_head_start", 2) == 200


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["printed", "farkle", "tutto"])
def test_the_presets_for_the_win(preset):
    rules = {"preset": preset, "draw": "independent"}
    exact = value(ts.solve(GAME, rules=rules, objective="win"), "win_rate", 1)
    run = ts.run(GAME, rules=rules, policies=["best_win"], games=3_000_000, metrics="core")
    assert_near(figure(run, "win_rate", 1), exact)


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


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_card_that_only_leads_to_another_changes_nothing(ending):
    without, with_it = (
        keys_with([{"bonus": 300}, {"task": "bust"}, *more], ending=ending)
        for more in ([], [{"task": "gift", "then": "draw", "count": 40}])
    )
    for objective, metric in (("points", ["points_per_turn"]), ("win", ["win_rate", 1])):
        one, other = (value(ts.solve(GAME, rules=keys, objective=objective), *metric) for keys in (without, with_it))
        assert one == pytest.approx(other, abs=1e-7)


@pytest.mark.parametrize(("ending", "first"), [("first_to_goal", 1), ("show_down", 0.5), ("equal_turns", 0.5)])
def test_players_who_gain_the_same_in_every_turn(ending, first):
    keys = deck(wage={"task": "gift", "bonus": 100, "then": "end"}) | {"goal": 1000, "ending": ending}
    assert value(ts.solve(GAME, rules=keys, objective="win"), "win_rate", 1) == pytest.approx(first)


def test_a_player_who_gains_at_no_risk_wins_at_once():
    assert value(ts.solve(GAME, rules=deck(free={"task": "gift", "bonus": 500}), objective="win"), "win_rate", 1) == 1


def test_the_fairest_head_start_can_be_for_seat_1():
    solved = ts.solve(GAME, rules=ALONE | {"ending": "equal_turns", "goal": 2000}, objective="win")
    assert [value(solved, "fairest_head_start", seat) for seat in (1, 2)] == [150, 0]
    assert [round(value(solved, name, 1), 4) for name in ("win_rate", "fairest_win_rate")] == [0.4548, 0.5017]


@pytest.mark.parametrize("given", [[0, 0], [0, 600], [500, 0]])
@pytest.mark.parametrize("ending", ["first_to_goal", "equal_turns"])
def test_the_fairest_head_start_gives_its_win_rate_and_no_neighbour_is_fairer(ending, given):
    def solved(starts):
        return ts.solve(GAME, rules=SMALL | {"ending": ending, "head_start": starts}, objective="win")

    fairest = solved(given).metrics.query("metric == 'fairest_head_start'")
    seat, start = int(fairest.seat.iloc[0]), int(fairest.value.iloc[0])
    rates = {}
    for points in {max(start - 100, 0), start, start + 100}:
        starts = [points, given[1]] if seat == 1 else [given[0], points]
        rates[points] = value(solved(starts), "win_rate", 1)
    assert rates[start] == value(solved(given), "fairest_win_rate", 1)
    assert min(rates, key=lambda points: abs(rates[points] - 0.5)) == start


def test_an_even_game_has_no_gap_from_rounding():
    keys = deck(wage={"task": "gift", "bonus": 100, "then": "end"}, dud={"task": "bust"})
    assert value(ts.solve(GAME, rules=keys | {"goal": 500, "ending": "equal_turns"}, objective="win"), "seat_gap") == 0


@pytest.mark.parametrize(("goal", "first"), [(10, None), slow(100, 0.45642)])
def test_combinations_that_one_die_cannot_make_change_nothing(goal, first):
    pig = PIG | {"goal": goal, "ending": "equal_turns"}
    without, with_them = (
        value(ts.solve(GAME, rules=pig | chart, objective="win"), "win_rate", 1)
        for chart in ({"triples": [0] * 6, "straight": 0}, {"six_of_a_kind": 10**6})
    )
    assert with_them == pytest.approx(without, abs=1e-9)
    assert first in (None, round(with_them, 5))


@pytest.mark.parametrize(
    "rules",
    [
        {"goal": 2000},
        SMALL | {"ending": "show_down"},
        SMALL | {"ending": "equal_turns"},
        slow({"preset": "tutto", "goal": 1000}),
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
