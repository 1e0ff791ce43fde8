"""`advise fill-or-bust` against published figures, a plain recursion over one turn, and the solved policies."""

import json
import pickle
import random

import pytest
from fill_or_bust_decks import ADDING, FARKLE, GAME, MIXES, SMALL, for_the_win, keys_with, slow
from plain_turn import PlainTurn, one_more_turn
from support import cli, write

import tuttugo_sim as ts
from tuttugo_sim.games.fill_or_bust.card_names import names_of
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.scoring import TossClass, keeps_of, scoring
from tuttugo_sim.games.fill_or_bust.solver.points.best_play import best_points_for
from tuttugo_sim.games.fill_or_bust.solver.win.best_play import best_win_for, win_problem
from tuttugo_sim.games.fill_or_bust.solver.win.moves import winning_moves
from tuttugo_sim.games.fill_or_bust.tactics import DECLINES, LAST, OPEN, PAGE, ROW_SHIFT, STRAIGHT_COLUMNS

PRINTED = SMALL | {"printed_cards": True, "vengeance_penalty": 600}
SHORT = {"goal": 2000}


def worths(rules, objective, **at):
    return {each["move"]: each["value"] for each in ts.advise(GAME, rules=rules, objective=objective, at=at).moves}


@pytest.mark.parametrize(("dice", "points", "worth"), [(5, 50, 363.834), (3, 300, 329.228)])
def test_the_published_worth_of_tossing(dice, points, worth):
    found = worths(ADDING, "points", dice_left=dice, turn_points=points)
    assert (list(found), round(found["toss"], 3), found["bank"]) == (["toss", "bank"], worth, points)


@pytest.mark.parametrize(("dice", "bank_at"), list(enumerate([250, 250, 400, 1000, 2900, 10050], 1)))
def test_the_published_thresholds(dice, bank_at):
    best = [next(iter(worths(FARKLE, "points", dice_left=dice, turn_points=n))) for n in (bank_at - 50, bank_at)]
    assert best == ["toss", "bank"]


@pytest.mark.parametrize(("rules", "mean"), [(FARKLE, 446.57144), ({"preset": "farkle"}, 542.06324)])
def test_a_whole_turn_is_worth_the_published_mean(rules, mean):
    assert round(worths(rules, "points")["draw"], 5) == mean


@pytest.mark.slow
def test_the_published_opening_chance():
    assert round(worths(FARKLE, None)["draw"], 6) == 0.536953


def test_the_opening_chances_are_those_of_solve():
    rules = SHORT | {"head_start": [0, 300]}
    solved = ts.solve(GAME, rules=rules, objective="win").metrics.query("metric == 'win_rate'").value.iloc[0]
    assert worths(rules, None)["draw"] == pytest.approx(solved, abs=1e-7)


def plain_moves(rules, turn, kind, points):
    """Positions under one card, each with what the plain recursion makes of its moves."""
    card = rules.card_table[kind]

    def with_bank(moves, allowed):
        return moves | ({"bank": turn.ended(points)} if allowed and points >= turn.minimum else {})

    if card.barred_to_leader and turn.leads:
        yield {}, {"decline": turn.draw(points)}
        return
    play = "play" if card.optional or not card.has_tosses else "toss"
    yield {}, {play: turn.play(card, points)} | ({"decline": turn.draw(points)} if card.optional else {})
    if card.can_succeed and card.then in ("choose", "draw"):
        yield {"filled": True}, with_bank({"draw": turn.draw(points)}, card.then == "choose")
    for made, dice in [(0, 1), (card.fills - 1, card.dice - 1)] if card.has_tosses else []:
        toss = {"toss": turn.toss(card, made, dice, points)}
        yield {"dice_left": dice, "fills_made": made}, with_bank(toss, card.may_stop)
    if card.task == "until_bust" or card.fills > 1:
        toss = {"toss": turn.toss(card, int(card.fills > 1), card.dice, points)}
        yield {"dice_left": card.dice, "fills_made": 1}, with_bank(toss, card.may_stop)
    if card.has_tosses and card.task != "straight":
        gain, made = 100 * card.dice_score, card.fills - 1
        keeps = {"keep 1,1": turn.kept(card, made, 0, points + 2 * gain)}
        keeps |= {} if card.keep_all else {"keep 1": turn.kept(card, made, 1, points + gain)}
        yield {"toss": [1, 1], "fills_made": made}, keeps
        yield {"toss": [4]}, {"bust": turn.bust(card, points)}
    if card.task == "straight":
        keeps = {"keep 3,4": turn.kept(card, 0, card.dice - 3, points)}
        keeps |= {} if card.keep_all else {"keep 4": turn.kept(card, 0, card.dice - 2, points)}
        yield {"toss": [3, 4, 6, 6, 4][: card.dice - 1], "held": [6]}, keeps


def assert_agrees(keys, objective, turn, points, scores, **tolerance):
    rules = FillOrBustRules().changed(keys)
    for kind in rules.piles:
        for at, moves in plain_moves(rules, turn, kind, points):
            at |= scores | {"card": names_of(rules, kind)[-1], "turn_points": points}
            assert worths(keys, objective, **at) == pytest.approx(moves, **tolerance), at


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        PRINTED,
        PRINTED | {"must_bust_penalty": True, "must_bust_risks_carry": True, "bank_minimum": 450},
        *(keys_with(rows) for rows in MIXES.values()),
    ],
)
def test_points_under_every_card_against_a_plain_recursion(keys):
    rules = FillOrBustRules().changed(keys)

    def succeeded(turn, card, points):
        own = {"bank": points + best_points_for(rules).per_turn, "end": points, "win": rules.goal}.get(card.then)
        return own or turn.go_on(card, points)

    turn = PlainTurn(rules, float, succeeded, 15_000, minimum=rules.bank_minimum)
    turn.fresh_draw()
    assert_agrees(keys, "points", turn, 400, {}, rel=1e-5)


@pytest.mark.parametrize(
    "keys",
    [
        PRINTED,
        slow(PRINTED | {"must_bust_penalty": True, "must_bust_risks_carry": True}),
        slow(PRINTED | {"ending": "show_down"}),
        slow(for_the_win("tasks", "equal_turns", False)),
        *(slow(for_the_win(mix, "first_to_goal", True)) for mix in MIXES),
    ],
)
def test_chances_under_every_card_against_a_plain_recursion(keys):
    rules = FillOrBustRules().changed(keys)
    turns = one_more_turn(rules, best_win_for(win_problem(rules)).values.wins)
    positions = [(OPEN, 0, 900, 400), (OPEN, 1200, 700, 500)]
    for layer, score, rival, points in positions + [(LAST, 900, 1700, 700)] * (rules.ending != "first_to_goal"):
        (turn := turns(layer, score, rival)).fresh_draw()
        assert_agrees(keys, "win", turn, points, {"score": score, "rival": rival}, abs=1e-6)


def test_a_card_that_banks_leaves_the_choice_of_drawing_from_nothing():
    after = worths(SHORT, "win", card="double_trouble", filled=True, turn_points=1200, score=300, rival=1800)
    assert after["draw"] == pytest.approx(worths(SHORT, "win", score=1500, rival=1800)["draw"])
    assert after["bank"] == pytest.approx(1 - worths(SHORT, "win", score=1800, rival=1500)["draw"], abs=1e-7)
    points = worths({}, "points", card="double_trouble", filled=True, turn_points=1200)
    assert points == pytest.approx({"draw": 1200 + worths({}, "points")["draw"], "bank": 1200})


@pytest.mark.parametrize("objective", ["points", "win"])
def test_the_solved_policy_plays_the_advised_move(objective):
    rules, chance = FillOrBustRules().changed(SHORT), random.Random(1)
    table = best_points_for(rules).moves if objective == "points" else winning_moves(win_problem(rules))
    classes, played = scoring(rules.chart).classes, set()
    for _ in range(40):
        score, rival, points = *sorted([chance.randrange(20), chance.randrange(40)]), chance.randrange(1, 20)
        kind, dice = chance.choice([1, 3, 4, 5, 6, 7]), chance.randrange(1, 6)
        scores = (score, rival) if objective == "win" else (0, 0)
        entry = table.entries[table.pages[(0, points // PAGE, *scores, table.first_phases[kind])] + points % PAGE]
        toss = [chance.randrange(1, 7) for _ in range(dice)]
        keeps = keeps_of(rules.chart, toss)
        choice = table.rows[entry >> ROW_SHIFT, STRAIGHT_COLUMNS + classes.index(TossClass(dice, tuple(keeps)))]
        asked = [({"toss": toss}, f"keep {','.join(map(str, list(keeps.values())[choice]))}" if keeps else "bust")]
        if kind == 3:
            asked.append(({}, "decline" if entry & DECLINES else "play"))
        if kind >= 5:
            asked.append(({"dice_left": dice}, "bank" if entry >> dice & 1 else "toss"))
            asked.append(({"filled": True}, "bank" if entry & 1 else "draw"))
        for at, move in asked:
            at |= {"score": 50 * score, "rival": 50 * rival, "turn_points": 50 * points}
            found = worths(SHORT, objective, card=names_of(rules, kind)[-1], **at)
            assert found[move] == pytest.approx(next(iter(found.values())), rel=1e-10), at
            played.add(move.split()[0])
    assert played >= {"keep", "bank", "toss", "draw", "decline"}


def test_minimums_take_away_the_bank():
    zilch, farkle = {"preset": "zilch"}, {"preset": "farkle"}
    assert list(worths(zilch, "points", turn_points=250, dice_left=1)) == ["toss"]
    assert list(worths(farkle, "points", turn_points=450, dice_left=1, score=0)) == ["toss"]
    assert list(worths(farkle, "points", turn_points=450, dice_left=1, score=500)) == ["bank", "toss"]
    assert list(worths(FARKLE | {"must_redraw": True}, "points", turn_points=20_000, filled=True)) == ["draw"]


def test_a_streak_makes_a_bust_dearer():
    tosses = [worths({"preset": "zilch"}, "points", turn_points=300, dice_left=3, blank_turns=n) for n in range(3)]
    assert tosses[0]["toss"] > tosses[1]["toss"] > tosses[2]["toss"]
    assert worths({"preset": "zilch"}, "points", toss=[2, 3], blank_turns=2) == {"bust": -500}


@pytest.mark.parametrize(
    ("rules", "at", "reason"),
    [
        ({}, {"score": 2000}, "the game is over"),
        ({}, {"rival": -50}, "below 0"),
        ({}, {"rival": [100, 200]}, "players = 2"),
        ({}, {"score": 425}, "steps of 50"),
        ({}, {"turn_points": 0, "dice_left": 3}, "at least 150"),
        ({}, {"dice_left": 7}, "0 to 6"),
        ({"dice": 5}, {"toss": "112345"}, "only 5 dice"),
        ({}, {"toss": "1,7"}, "1 to 6"),
        ({}, {"toss": "1 5", "dice_left": 3}, "the toss has 2 dice"),
        ({}, {"toss": "1,5", "filled": True}, "nothing lies tossed"),
        ({}, {"dice_left": 2, "filled": True}, "every die aside"),
        ({}, {"card": "bonus_450"}, "no such card.*bonus_400"),
        ({"fill_cards": 0}, {"card": "fill"}, "no such card"),
        ({}, {"card": "No Dice", "dice_left": 3}, "nothing is tossed"),
        ({}, {"card": "must_bust", "filled": True}, "fresh dice"),
        ({}, {"card": "fill", "fills_made": 1}, "done after 1 FILL"),
        ({}, {"card": "vengeance", "score": 100, "dice_left": 3}, "sole leader"),
        ({}, {"held": [1], "dice_left": 5}, "straight"),
        ({}, {"blank_turns": 1}, "no place.*bust_streak"),
        ({}, {"turn_point": 50}, "Did you mean 'turn_points'"),
        ({"ending": "equal_turns"}, {"rival": 2000, "seat": 1}, "the game is over"),
        ({"ending": "show_down"}, {"rival": 2000, "last_turn": False}, "at the goal"),
        ({"preset": "zilch"}, {}, "does not follow.*--objective points"),
    ],
)
def test_what_is_impossible_is_refused(rules, at, reason):
    with pytest.raises(ts.InputError, match=reason):
        ts.advise(GAME, rules=SHORT | rules, at=at)


def test_house_rules_and_policies_are_refused():
    rule = "from tuttugo_sim.games import fill_or_bust\n@fill_or_bust.house_rule('after_turn')\ndef idle(t): pass\n"
    with pytest.raises(ts.InputError, match="advise cannot follow house rules: idle"):
        ts.advise(GAME, house_rules=[write("house.py", rule) + ":idle"])
    with pytest.raises(ts.InputError, match="takes no policy"):
        ts.advise(GAME, policies=["threshold"])


def test_the_answer_comes_first_and_defaults_are_shown():
    advice = ts.advise(GAME, rules=ADDING, objective="points", at={"dice_left": 5})
    assert repr(advice).startswith(
        "Toss 5 dice: the turn is then worth 364 points on average.\n"
        "The next best, to bank the 50 points, costs 314 points."
    )
    assert (advice.to_json()["at"], advice.to_json()["assumed"]) == (
        {"turn_points": 50, "dice_left": 5},
        ["turn_points"],
    )
    assert ">assumed</td>" in advice._repr_html_()
    assert pickle.loads(pickle.dumps(advice)).to_json() == advice.to_json()


@pytest.mark.parametrize(
    ("table", "rival", "condition"),
    [
        ({"players": 4}, "200,1500,0", "against one rival"),
        ({"max_length": 6}, 1500, "if games are never cut off"),
    ],
)
def test_a_chance_for_another_table_says_so_wherever_it_stands(table, rival, condition):
    at = {"score": 500, "turn_points": 300, "dice_left": 3}
    advice = ts.advise(GAME, rules=SHORT | table, at=at | {"rival": rival})
    plain = ts.advise(GAME, rules=SHORT, at=at | {"rival": "1,500"})
    assert advice.moves == plain.moves
    assert (advice.to_json()["condition"], plain.to_json().get("condition")) == (condition, None)
    assert condition in advice.findings[0]
    assert f"chance to win {condition}" in advice._repr_html_()


def test_the_command():
    at = ["--at", "turn_points=0", "--at", "toss=1,1,5,2,3,4"]
    printed = json.loads(cli("advise", GAME, *at, "--objective", "points", "--json").stdout)
    assert printed["format"] == 1
    assert {each["move"] for each in printed["moves"]} == {f"keep {n}" for n in ("1", "5", "1,1", "1,5", "1,1,5")}
    assert "KEY=VALUE" in cli("advise", GAME, "--at", "filled", status=2).stderr
