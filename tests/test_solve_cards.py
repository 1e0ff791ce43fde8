"""Both solvers on mixes of card properties that no printed card has, against a plain recursion over one turn."""

from dataclasses import dataclass
from functools import cache

import pytest
from plain_turn import PlainTurn
from support import assert_near, figure, value

import tuttugo_sim as ts
from tuttugo_sim import InputError
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.games.fill_or_bust.cards import Card
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.solver.frozen import played_as
from tuttugo_sim.games.fill_or_bust.solver.points.best_play import best_points_for
from tuttugo_sim.games.fill_or_bust.solver.points.given_play import points_per_turn
from tuttugo_sim.games.fill_or_bust.solver.strategy_card.strategy import advice_for
from tuttugo_sim.games.fill_or_bust.solver.strategy_card.text import printed_card
from tuttugo_sim.games.fill_or_bust.solver.win.best_play import best_win_for, win_problem
from tuttugo_sim.games.fill_or_bust.tactics import LAST, OPEN

GAME, SOLVER = "fill-or-bust", fill_or_bust.GAME.solver
SMALL = {"printed_cards": False, "single_five": 100, "triples": [0, 100, 100, 0, 0, 0], "straight": 0, "goal": 1500}
ENDINGS = ["first_to_goal", "show_down", "equal_turns"]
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
        *({"like": "must_bust", "on_bust": each} for each in ("lose", "bank", "subtract")),
    ],
    "tasks": [
        {"task": "straight", "may_stop": False, "bonus": 1000},
        {"task": "straight", "dice": 3, "fills": 2, "bonus": 300, "then": "end"},
        {"task": "straight", "dice": 4, "keep_all": True, "optional": True, "bonus": 400},
        {"task": "until_bust", "dice": 4},
        {"task": "until_bust", "may_stop": False, "on_bust": "bank", "optional": True},
        {"task": "gift", "bonus": 100, "then": "draw"},
        {"task": "bust", "optional": True, "on_bust": "bank"},
    ],
    "what follows": [
        {"fills": 2, "may_stop": False, "dice_score": False, "then": "win"},
        {"may_stop": False, "dice_score": False, "bonus": 500, "leader_loses": 500},
        {"dice": 2, "leader_loses": 200, "then": "draw"},
        {"task": "gift", "bonus": 200, "then": "end", "optional": True},
        {"task": "bust"},
    ],
}


def keys_with(rows, **keys):
    """Card 1 is a plain one."""
    cards = {f"card_{number}": {"count": 2} | row for number, row in enumerate([{"count": 6}, *rows], 1)}
    return SMALL | {"cards": cards} | keys


def with_cards(rows, **keys):
    return FillOrBustRules().changed(keys_with(rows, **keys))


@pytest.mark.parametrize("options", [0, 1])
@pytest.mark.parametrize("mix", MIXES)
def test_for_points(mix, options):
    rules = with_cards(
        [*MIXES[mix], {"leader_loses": 300}], must_bust_risks_carry=bool(options), bank_minimum=450 * options
    )
    best = best_points_for(rules, spite := options)

    def succeeded(turn, card, points):
        own = {"bank": points + best.per_turn, "end": points, "win": rules.goal}.get(card.then)
        return spite * card.leader_loses + (own or turn.go_on(card, points))

    found = PlainTurn(rules, float, succeeded, 15_000, minimum=rules.bank_minimum).fresh_draw()
    assert best.per_turn == pytest.approx(found, rel=1e-5)
    if not spite:
        assert points_per_turn(rules, best.moves) == pytest.approx(best.per_turn, rel=1e-9)
        assert 0.9 * best.per_turn < advice_for(rules).per_turn <= best.per_turn


def one_more_turn(rules, wins):
    """A function from a position to its plain turn, which ends in the chances that the solver found."""
    highest = wins.shape[2] - len(wins)  # with a closing phase, the last column is for all beyond

    def ended(layer, score, rival):
        if max(score, rival) >= rules.goal and (layer == LAST or rules.ending == "first_to_goal"):
            return 0.5 if score == rival else float(score > rival)
        closing = layer == OPEN and (rules.ending == "equal_turns" or score >= rules.goal)
        return 1 - wins[LAST if closing else OPEN, rival // 100, min(score // 100, highest)]

    @cache
    def turn(layer, score, rival):
        def succeeded(_, card, points):
            lead = max(score, rival)
            lost = min(card.leader_loses, lead)
            own, other = score - lost * (score == lead and rules.vengeance_hits_drawer), rival - lost * (rival == lead)
            points += card.steals * (score - own + rival - other)
            if card.then in ("choose", "draw"):
                return turn(layer, own, other).go_on(card, points)
            if card.then == "win":
                return 1
            is_over = card.then == "end" or (rules.ending == "first_to_goal" and own + points >= rules.goal)
            drawing = 0 if is_over else wins[layer, min((own + points) // 100, highest), other // 100]
            return max(ended(layer, own + points, other), drawing)

        minimum = max(rules.bank_minimum, rules.opening_minimum * (score == 0))
        most = 2500 if rules.ending == "first_to_goal" else 8000
        return PlainTurn(
            rules, lambda change: ended(layer, max(score + change, 0), rival), succeeded, most, score > rival, minimum
        )

    return turn


def for_the_win(mix, ending, options):
    rows = [row | {"steals": options and "leader_loses" in row} for row in MIXES[mix]]
    rulings = dict.fromkeys(("must_bust_risks_carry", "vengeance_hits_drawer"), options)
    return keys_with(rows, ending=ending, bank_minimum=250 * options, opening_minimum=500 * options, **rulings)


WIN_CASES = [
    *((mix, "first_to_goal", options) for mix in MIXES for options in (False, True)),
    *((mix, ENDINGS[1 + number % 2], number < 2) for number, mix in enumerate(MIXES)),
    ("what follows", "equal_turns", True),
]


def slow_if_long(mix, ending, options):
    is_long = ending != "first_to_goal" and mix not in ("tasks", "busts")
    return pytest.param(mix, ending, options, marks=[pytest.mark.slow] * is_long)


@pytest.mark.parametrize(("mix", "ending", "options"), [slow_if_long(*case) for case in WIN_CASES])
def test_for_the_win(mix, ending, options):
    """The chances of winning are right if one more turn of best play gives them back."""
    rules = FillOrBustRules().changed(for_the_win(mix, ending, options))
    wins = best_win_for(win_problem(rules)).chances.wins
    turn, positions = one_more_turn(rules, wins), [(OPEN, 0, 0), (OPEN, 700, 700), (OPEN, 1400, 1200)]
    positions += [(OPEN, 300, 1300), (OPEN, 800, 100)] if ending == "first_to_goal" else [(LAST, 900, 1700)]
    for layer, score, rival in positions:
        assert wins[layer, score // 100, rival // 100] == pytest.approx(
            turn(layer, score, rival).fresh_draw(), abs=1e-7
        )


@pytest.mark.parametrize(("mix", "ending", "options"), WIN_CASES)
def test_the_kernel_agrees_with_the_win_solver(mix, ending, options):
    keys = for_the_win(mix, ending, options) | {"draw": "independent"}
    run = ts.run(GAME, rules=keys, policies=["best_win"], games=200_000, metrics="core")
    assert_near(figure(run, "win_rate", 1), value(ts.solve(GAME, rules=keys, objective="win"), "win_rate", 1))


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_card_that_only_leads_to_another_changes_nothing(ending):
    without, with_it = (
        keys_with([{"bonus": 300}, {"task": "bust"}, *more], ending=ending)
        for more in ([], [{"task": "gift", "then": "draw", "count": 40}])
    )
    for objective, metric in (("points", ["points_per_turn"]), ("win", ["win_rate", 1])):
        one, other = (value(ts.solve(GAME, rules=keys, objective=objective), *metric) for keys in (without, with_it))
        assert one == pytest.approx(other, abs=1e-7)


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


def test_the_strategy_card_names_own_cards():
    card = printed_card(with_cards([{"fills": 2}, {"optional": True, "may_stop": False}]))
    assert [row[0] for row in card.rows] == ["card_1", "card_2, FILL 1", "card_2, FILL 2"]
    assert card.lines[1] == "Never take card_3."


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


def deck(**cards):
    return {"printed_cards": False, "cards": {name: {"count": 1} | row for name, row in cards.items()}}


EVERY_DIE_SCORES = {"combinations": {"a": 50}}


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


@pytest.mark.parametrize(("ending", "first"), [("first_to_goal", 1), ("show_down", 0.5), ("equal_turns", 0.5)])
def test_players_who_gain_the_same_in_every_turn(ending, first):
    keys = deck(wage={"task": "gift", "bonus": 100, "then": "end"}) | {"goal": 1000, "ending": ending}
    assert value(ts.solve(GAME, rules=keys, objective="win"), "win_rate", 1) == pytest.approx(first)


def test_a_player_who_gains_at_no_risk_wins_at_once():
    assert value(ts.solve(GAME, rules=deck(free={"task": "gift", "bonus": 500}), objective="win"), "win_rate", 1) == 1


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"optional": True}, "draw for ever"),
        ({"barred_to_leader": True}, "draw for ever"),
        ({"task": "bust", "on_bust": "bank"}, "no card in the deck can add"),
        ({"like": "must_bust", "on_bust": "lose"}, "no card in the deck can add"),
    ],
)
def test_decks_that_cannot_be_played(row, reason):
    with pytest.raises(InputError, match=reason):
        FillOrBustRules().changed(deck(only=row))
