"""Both solvers on mixes of card properties that no printed card has, against a plain recursion over one turn."""

from dataclasses import dataclass
from functools import cache

import pytest
from support import assert_near, rows_of

from tuttugo_sim import InputError
from tuttugo_sim.engine.job import Job
from tuttugo_sim.engine.simulation import Simulation
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.games.fill_or_bust.cards import Card
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.scoring import scoring
from tuttugo_sim.games.fill_or_bust.solver.advice import advice_for, printed_card
from tuttugo_sim.games.fill_or_bust.solver.frozen import known_kinds
from tuttugo_sim.games.fill_or_bust.solver.points_solver import best_points_for
from tuttugo_sim.games.fill_or_bust.solver.turn_value import points_per_turn
from tuttugo_sim.games.fill_or_bust.solver.win_solver import win_chances, win_problem
from tuttugo_sim.measure.statistics import wilson

SOLVER = fill_or_bust.GAME.solver
SMALL = {"single_five": 100, "triples": [0, 100, 100, 0, 0, 0], "straight": 0, "goal": 1500}
UNTIL_BUST = {"task": "until_bust", "may_stop": False, "keep_all": True}
MIXES = {
    "optional and barred": [
        {"optional": True, "may_stop": False, "bonus": 2000},
        {"optional": True, "multiplier": 3, "then": "bank"},
        {"optional": True, "barred_to_leader": True, "leader_loses": 600, "then": "bank"},
        {"barred_to_leader": True, "task": "bust"},
        {"barred_to_leader": True, "bonus": 500},
    ],
    "rewards": [
        {"multiplier": 2, "bonus": 100},
        {"fills": 3, "bonus": 900},
        {"fills": 2, "may_stop": False, "keep_all": True, "multiplier": 4, "then": "bank"},
        {"leader_loses": 400, "bonus": 200, "then": "bank"},
    ],
    "busts": [
        {"on_bust": "bank", "may_stop": False, "bonus": 300},
        {"on_bust": "subtract", "fills": 2, "may_stop": False, "bonus": 700},
        {"on_bust": "subtract", "keep_all": True},
        {"task": "bust", "on_bust": "bank"},
        {"task": "bust", "on_bust": "subtract"},
        *(UNTIL_BUST | {"on_bust": each} for each in ("lose", "bank", "subtract")),
    ],
}


def with_cards(rows, card=Card, **keys):
    """Card 1 is a plain one."""

    class OwnCards(FillOrBustRules):
        card_table = (Card("1", "Card 1", 6), *(card(str(n), f"Card {n}", 2, **row) for n, row in enumerate(rows, 2)))

    return OwnCards().changed(SMALL | keys)


def worth_of_a_draw(rules, ended, banked, most, leads=False, spite=0):
    """`ended(change in score)` and `banked(card, points)` say what those are worth. Turn points stop at `most`."""
    tosses, cards = scoring(rules.chart), rules.card_table

    def bust(card, points):
        return ended(points * {"lose": 0, "bank": 1, "subtract": -1}[card.on_bust])

    @cache
    def toss(card, made, dice, points, first=False):
        total, forfeits = 0, first and card.task == "until_bust" and rules.must_bust_risks_carry
        for each, chance in zip(tosses.classes, tosses.chances, strict=True):
            if each.dice == dice:
                keeps = each.keeps[:1] if card.keep_all else each.keeps
                ways = [kept(card, made, dice - keep.dice, min(points + keep.points, most)) for keep in keeps]
                total += chance * max(ways, default=bust(card, 0 if forfeits else points))
        return total

    @cache
    def kept(card, made, dice, points):
        if card.task == "until_bust":
            return bust(card, most) if points == most else toss(card, 0, dice or 6, points)
        if dice or made + 1 < card.fills:
            going_on = toss(card, made + (not dice), dice or 6, points)
            return max(going_on, ended(points)) if card.may_stop else going_on
        points = (points + card.bonus) * card.multiplier
        at_risk = max(ended(points), draw(points)) if points < most else ended(most)
        return spite * card.leader_loses + (banked(card, points) if card.then == "bank" else at_risk)

    @cache
    def draw(points):
        played = [bust(card, points) if card.task == "bust" else toss(card, 0, 6, points, True) for card in cards]
        worth = 0
        for _ in range(80):
            ways = (
                card.count * (worth if card.barred_to_leader and leads else max(one, worth if card.optional else one))
                for card, one in zip(cards, played, strict=True)
            )
            worth = sum(ways) / sum(card.count for card in cards)
        return worth

    return [draw(points) for points in range(most - 100, -1, -100)][-1]


@pytest.mark.parametrize("spite", [0, 1])
@pytest.mark.parametrize("mix", MIXES)
def test_for_points(mix, spite):
    rules = with_cards([*MIXES[mix], {"leader_loses": 300}], must_bust_risks_carry=bool(spite))
    best = best_points_for(rules, spite)
    found = worth_of_a_draw(rules, float, lambda card, points: points + best.per_turn, 15_000, spite=spite)
    assert best.per_turn == pytest.approx(found, rel=1e-5)
    if not spite:
        assert points_per_turn(rules, best.moves) == pytest.approx(best.per_turn, rel=1e-9)
        assert 0.9 * best.per_turn < advice_for(rules).per_turn <= best.per_turn


@pytest.mark.parametrize("rulings", [False, True])
@pytest.mark.parametrize("mix", MIXES)
def test_for_the_win(mix, rulings):
    """The chances of winning are right if one more turn of best play gives them back."""
    rules = with_cards(MIXES[mix], must_bust_risks_carry=rulings, vengeance_hits_drawer=rulings)
    wins = win_chances(win_problem(rules))

    def after(score, rival, may_draw=False):
        own, other = max(score, 0) // 100, rival // 100
        return 1 if score >= rules.goal else max(1 - wins[other, own], wins[own, other] if may_draw else 0)

    def turn(score, rival):
        def banked(card, points):
            lead = max(score, rival)
            docked = max(lead - card.leader_loses, 0)
            own = docked if score == lead and rules.vengeance_hits_drawer else score
            return after(own + points, docked if rival == lead else rival, may_draw=True)

        return worth_of_a_draw(rules, lambda change: after(score + change, rival), banked, 2500, score > rival)

    for score, rival in [(0, 0), (700, 700), (300, 1300), (800, 100), (1400, 1200)]:
        assert wins[score // 100, rival // 100] == pytest.approx(turn(score, rival), abs=1e-7)


def test_the_strategy_card_takes_its_titles_from_the_rows():
    card = printed_card(with_cards([{"fills": 2}, {"optional": True, "may_stop": False}]))
    assert [row[0] for row in card.rows] == ["Card 1", "Card 2, FILL 1", "Card 2, FILL 2"]
    assert card.lines[1] == "Never take Card 3."


def test_a_frozen_player_takes_a_new_card_for_the_most_alike():
    old = with_cards([{"bonus": 500}, {"task": "bust"}, {"bonus": 500, "may_stop": False}])
    new = with_cards([{"task": "bust", "on_bust": "bank"}, {"bonus": 400}, {"fills": 2, "may_stop": False}])
    assert known_kinds(old, new) == [0, 2, 1, 3]
    assert fill_or_bust.best_points.make_tactics(new, old).moves.pages.shape[-1] == 4


@dataclass(frozen=True)
class CardWithMore(Card):
    steals: bool = False


@pytest.mark.parametrize(
    ("row", "named", "objectives"),
    [
        ({"steals": True}, "steals = true", SOLVER.objectives),
        ({"task": "gift"}, "task = 'gift'", SOLVER.objectives),
        ({"then": "win"}, "then = 'win'", SOLVER.objectives),
        ({"bonus": -100}, "bonus = -100", SOLVER.objectives),
        ({"task": "bust", "optional": True}, "optional = true", SOLVER.objectives),
        (UNTIL_BUST | {"may_stop": True}, "may_stop = true", SOLVER.objectives),
        (UNTIL_BUST | {"keep_all": False}, "keep_all = false", SOLVER.objectives),
        ({"leader_loses": 100}, "leader_loses = 100", ["win"]),
    ],
)
def test_what_a_solver_does_not_follow_is_refused_by_name(row, named, objectives):
    for objective in objectives:
        with pytest.raises(InputError, match=f"Card 2: the {objective} solver does not follow {named}"):
            SOLVER.solve(with_cards([row], CardWithMore), [], objective)


@pytest.mark.parametrize("mix", MIXES)
def test_the_kernel_agrees_with_the_win_solver(mix):
    rules, games = with_cards(MIXES[mix], draw="independent"), 400_000
    rows = rows_of(Simulation(Job(fill_or_bust.GAME, rules, (fill_or_bust.best_win,), 1, core=True)), games)
    assert_near(wilson((rows[:, 0] == 1).sum(), games)._asdict(), win_chances(win_problem(rules))[0, 0])


def test_a_new_property_at_its_default_is_solved():
    plain, with_more = (best_points_for(with_cards([{"bonus": 300}], card)).per_turn for card in (Card, CardWithMore))
    assert plain == with_more


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"optional": True}, "draw for ever"),
        ({"barred_to_leader": True}, "draw for ever"),
        ({"task": "bust", "on_bust": "bank"}, "no card in the deck can add"),
        (UNTIL_BUST, "no card in the deck can add"),
    ],
)
def test_decks_that_cannot_be_played(row, reason):
    class OneKind(FillOrBustRules):
        card_table = (Card("absent", "Absent", 0), Card("only", "Only", 3, **row))

    with pytest.raises(InputError, match=reason):
        OneKind()
