"""House rules on scripted positions, and what they do to whole games."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, rows_of, simulation, value, write

import tuttugo_sim as ts
from tuttugo_sim.engine.jobs.simulation import stop_flag
from tuttugo_sim.games import fill_or_bust, tuttugo
from tuttugo_sim.plugins.house.rule import HouseRule

FILE = ROOT / "experiments" / "house_rules.py"
RULES = {name: each for name, each in runpy.run_path(FILE).items() if getattr(each, "name", "") == name}
GAMES = {"tuttugo": tuttugo, "fill-or-bust": fill_or_bust}
SHORT = {"goal": 2000}


def games_of(game, *house_rules, games=300, **keys):
    return ts.run(game, house_rules=house_rules, games=games, threads=1, **keys).outcomes()


def test_a_rule_is_tried_on_a_position_in_plain_python(capsys):
    @tuttugo.house_rule("after_round", memory=["paid"], memory_per_seat=["gifts"])
    def charity(table, dd=1):
        print(table.richest, {"any": "Python"})
        if table.random() < 0.5:
            table.memory.paid += table.move(table.richest, table.poorest, dd)
            table.memory.gifts[table.roller] += 1

    table = tuttugo.Table([5, 0, 5, 0], roller=2, direction=-1, out=[4], memory={"paid": 10}, random=[0.1, 0.9])
    assert charity(dd=9).try_on(table) == [
        "charity moves 5 DD from seat 1 to seat 2.",
        "charity remembers paid = 15.",
        "charity remembers gifts[2] = 1.",
    ]
    assert charity.try_on(table) == []
    assert [table.dd(seat) for seat in table.seats] == [0, 5, 5, 0]
    assert (table.memory.paid, table.memory.gifts[2]) == (15, 1)
    assert capsys.readouterr().out == "1 {'any': 'Python'}\n3 {'any': 'Python'}\n"


def test_a_rule_may_call_another():
    @tuttugo.house_rule("after_round")
    def tithe(table, dd=1):
        table.move(table.richest, tuttugo.POT, dd)

    @tuttugo.house_rule("after_round")
    def double_tithe(table):
        tithe(table, 2)

    assert double_tithe.try_on(tuttugo.Table([5, 1, 1])) == ["double_tithe moves 2 DD from seat 1 to the pot."]
    rules = {"max_length": 50}
    assert games_of("tuttugo", double_tithe, rules=rules).equals(games_of("tuttugo", tithe(2), rules=rules))


def test_a_scripted_table_keeps_memory_between_moments():
    table = fill_or_bust.Table([0, 900], turn_points=700)
    assert RULES["jackpot"](percent=10).try_on(table) == ["jackpot remembers pot = 70."]
    assert RULES["jackpot"].try_on(table, "on_success")[0] == "jackpot adds 70 to the turn points, which are now 770."
    assert (table.turn_points, table.memory.pot, table.memory.paid) == (770, 0, 70)


@pytest.mark.parametrize(
    ("name", "table", "done"),
    [
        ("rob_the_richest", tuttugo.Table([1, 0, 1], roller=2), "moves 1 DD from seat 3 to seat 2"),
        ("three_strikes", tuttugo.Table([0, 4, 4], memory={"strikes": [2, 0, 0]}), "knocks seat 1 out"),
        ("rising_stakes", tuttugo.Table([4, 4, 4], round=21), "sets the price to 3"),
        ("closing_time", tuttugo.Table([4, 4], round=80), "ends the game"),
        ("winner_rolls", tuttugo.Table([4, 4, 4], taker=3), "hands the die to seat 3"),
        ("rake", tuttugo.Table([4, 4, 4], pot=3, face=tuttugo.TUTTUGO), "moves 1 DD from the pot to the box"),
        ("exact_goal", fill_or_bust.Table([10_600, 0]), "takes 1200 from seat 1's score, which is now 9400"),
        ("underdog", fill_or_bust.Table([0, 2000], card="bonus_400"), "adds 500 to the turn points, which are now 500"),
        ("cursed_face", fill_or_bust.Table([0, 0], toss=[2, 6, 2, 1, 6, 2]), "calls the toss a BUST"),
        ("breather", fill_or_bust.Table([0, 0], seat=2, banked=2000), "remembers resting[2] = 1"),
        ("mercy", fill_or_bust.Table([6000, 0], seat=2), "ends the game"),
    ],
)
def test_the_rules_to_copy_do_what_they_say(name, table, done):
    assert f"{name} {done}." in RULES[name].try_on(table)


@pytest.mark.parametrize("game", GAMES)
def test_the_rules_to_copy_play_together(game):
    rules = [rule for rule in RULES.values() if isinstance(rule, HouseRule) and rule.interface.game == game]
    assert len(rules) == 6
    assert value(ts.run(game, house_rules=[f"{FILE}:{rule.name}" for rule in rules], games=200), "unfinished") == 0


def test_ties_go_round_from_the_seat_in_turn():
    table = fill_or_bust.Table([5, -2, 5, -2, 5], seat=3, negative_scores=True)
    assert (table.leader, table.trailer) == (5, 4)
    assert fill_or_bust.Table([1, 1], seat=2).leader == 1


def test_a_toss_reads_the_same_as_in_a_game():
    toss = fill_or_bust.Table([0, 0], toss=[6, 6, 6, 6, 6, 5])
    seen = []
    fill_or_bust.house_rule("after_toss")(lambda table: seen.append(table.toss)).try_on(toss)
    assert (list(seen[0]), seen[0].count(6), (seen[0] == 5).sum(), seen[0].max()) == ([6, 6, 6, 6, 6, 5], 5, 1, 6)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (lambda: tuttugo.Table([4]), "dd, by seat"),
        (lambda: tuttugo.Table([4, 4], roller=3), "seat 3 does not exist"),
        (lambda: fill_or_bust.Table([0, 0], toss=[7]), "toss"),
        (lambda: RULES["jackpot"].try_on(tuttugo.Table([4, 4])), "needs a Table of fill-or-bust"),
        (lambda: RULES["jackpot"].try_on(fill_or_bust.Table([0, 0]), "after_turn"), "Allowed: on_bust, on_success"),
        (lambda: RULES["jackpot"].try_on(fill_or_bust.Table([0, 0], memory={"pott": 1})), "Did you mean 'pot'"),
        (lambda: RULES["underdog"](bonus=0.5).try_on(fill_or_bust.Table([0, 5000], card="bonus")), "whole number"),
    ],
)
def test_a_bad_script_is_refused(script, message):
    with pytest.raises(ts.InputError, match=message):
        script()


def idle(table):
    table.memory.calls += table.random() < 2


@pytest.mark.parametrize(
    ("game", "policy"),
    [("tuttugo", "likeliest"), *(pytest.param(game, "random", marks=pytest.mark.slow) for game in GAMES)],
)
def test_a_rule_that_does_nothing_leaves_every_game_as_it_was(game, policy):
    moments = [moment for moment in GAMES[game].Table._MOMENTS if moment != "steal"]  # that one replaces a rule
    rule = GAMES[game].house_rule(moments[0], memory=["calls"])(idle)
    for moment in moments[1:]:
        rule.also(moment)(idle)
    keys = {"policies": [policy], "rules": {"players": 5}}
    plain, housed = games_of(game, **keys), games_of(game, rule, **keys)
    assert (housed.pop("idle_calls") >= 2 * housed.length).all()
    assert housed.equals(plain)


def test_an_exact_goal():
    @fill_or_bust.house_rule("after_turn", memory=["best"])
    def exactly(table):
        if table.score(table.seat) > table.goal:
            table.add_score(table.seat, -table.banked)
        table.memory.best = table.score(table.leader)

    games = games_of("fill-or-bust", exactly, rules={"goal": 1000, "printed_cards": False, "max_length": 200})
    assert set(games.exactly_best[games.winners > 0]) == {1000}


@pytest.mark.parametrize("moment", ["after_toss", pytest.param("on_success", marks=pytest.mark.slow), "after_turn"])
def test_points_past_the_limit_leave_a_game_unfinished(moment):
    def flood(table, score=0, points=0):
        table.add_score(table.trailer, score)
        table.add_turn_points(points)
        table.add_score(table.leader, -max(score, 0))

    rule, rules = fill_or_bust.house_rule(moment)(flood), {"negative_scores": True, "goal": 10**6}
    rules |= {"printed_cards": False, "cards.gift": {"count": 1, "multiplier": 100}}
    for amounts in [{"score": 10**18}, {"score": -(10**18)}, *[{"points": 10**18}] * (moment != "after_turn")]:
        played = simulation("fill-or-bust", house_rules=[rule(**amounts)], rules=rules | {"must_redraw": True})
        assert played.tally(range(20), stop_flag()).cut_off(2) == 20


def test_a_key_that_only_a_rule_can_use_is_not_called_idle():
    keys = {"rules": {"negative_scores": True, "vengeance_cards": 0}, "games": 1}
    assert "can have no effect" in " ".join(ts.run("fill-or-bust", **keys).notes)
    assert "can have no effect" not in " ".join(ts.run("fill-or-bust", house_rules=[RULES["exact_goal"]], **keys).notes)


def test_a_try_does_not_hide_an_amount_that_outgrows_a_lane():
    @fill_or_bust.house_rule("after_turn", memory=["most"])
    def windfall(table):
        try:
            table.add_score(1, 10**12)
        except Exception:
            return
        table.memory.most = table.score(1) // 10**12

    assert set(games_of("fill-or-bust", windfall, games=9).windfall_most) == {1}


def test_cards_go_by_name():
    @fill_or_bust.house_rule("on_success", memory=["heists", "others"])
    def counts(table):
        table.memory.heists += table.card_is("Big Heist")
        table.memory.others += any([table.card_is(name) for name in ("fill", "bonus_400", "hiest")])  # noqa: C419

    run = ts.run("fill-or-bust", house_rules=[counts], rules=SHORT | {"cards.big_heist.count": 9}, games=300)
    games = run.outcomes()
    assert games.counts_heists.sum() > 0
    assert games.counts_heists.equals(games.big_heist_filled)
    assert games.counts_others.equals(games.fill_filled + games.bonus_2_filled)
    assert [note for note in run.notes if "house rule counts asks about the card 'hiest'" in note]


def test_memory_stays_with_its_game_in_any_lane():
    played = simulation("tuttugo", house_rules=[RULES["three_strikes"], RULES["rake"]], rules={"players": 5})
    assert rows_of(played, 150).tolist() == [rows_of(played, 1, game)[0].tolist() for game in range(150)]
    assert played.columns.names[-3:] == ("three_strikes_broke_4", "three_strikes_broke_5", "rake_raked")


def test_replay_shows_each_action_under_its_rule():
    rules = [RULES[name] for name in ("cursed_face", "jackpot", "breather")]
    story = ts.replay("fill-or-bust", house_rules=[rules[0](dice=2), rules[1], rules[2](points=300)], game=1)
    assert "  cursed_face calls the toss a BUST.\n    BUST.\n" in story
    assert "  jackpot remembers pot = " in story
    assert "  breather skips seat " in story
    assert "  rake moves 1 DD from the pot to the box." in ts.replay("tuttugo", house_rules=[RULES["rake"]], game=1)


@pytest.mark.slow
def test_a_type_checker_knows_the_table():
    source = """from tuttugo_sim.games import fill_or_bust
@fill_or_bust.house_rule("after_bust")
def mine(table: fill_or_bust.Table) -> None:
    table.add_score(table.leader, table.banked / 2)
    table.turn_points = table.scores
"""
    line = [sys.executable, "-m", "mypy", "--follow-imports=silent", FILE, Path(write("mine.py", source)).resolve()]
    found = subprocess.run(line, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.findall(r"(\w+)\.py:(\d+): error", found) == [("mine", number) for number in "2455"]
