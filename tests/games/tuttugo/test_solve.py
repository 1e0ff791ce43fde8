"""`solve tuttugo` against published figures, and against the kernel on random rules."""

import random
import re

import pytest
from random_rules import each_seed, tuttugo_policies, tuttugo_rules
from support import assert_near, figure, value

import tuttugo_sim as ts
from tuttugo_sim.games import tuttugo
from tuttugo_sim.games.tuttugo.solver import chain, limits, rounds

THREE = [0.371451606, 0.322298000, 0.306250394]
SEEDS = range(20)
FOLLOWED = tuttugo.GAME.solver.objectives["win"].follows


@pytest.mark.parametrize(
    ("rules", "rates", "length", "heads_up"),
    [
        ({"players": 2}, [0.5, 0.5], 4.5, 4.5),
        ({"players": 3}, THREE, 10.8438819, 4.2109062),
        ({"players": 3, "ante_step": 0}, THREE, 20.2768693, 13.6438937),
        ({}, [0.276209947, 0.248888568, 0.235922717, 0.238978768], 17.3160172, 5.1327036),
        ({"die.red": 2, "die.tuttugo": 1}, [0.290922398, 0.251955664, 0.232377192, 0.224744746], 19.4918623, 5.1098482),
    ],
)
def test_reference_values(rules, rates, length, heads_up):
    solved = ts.solve("tuttugo", rules=rules)
    assert [round(value(solved, "win_rate", seat + 1), 9) for seat in range(len(rates))] == rates
    assert (round(value(solved, "length"), 7), round(value(solved, "heads_up_rounds"), 7)) == (length, heads_up)
    assert (solved.metrics.low == solved.metrics.high).all()


def assert_alike_by_chance(run, running, row):
    """Games that all show one amount have no standard error. Missing 12 expected others is as rare as 4.5 of those."""
    games = run.games * (1 - value(run, "unfinished")) * value(run, "heads_up_rate") * running.value.item()
    total_dd = tuttugo.GAME.rules().changed(run.rules).total_dd
    assert abs(row["value"] - row["value_exact"]) * games <= 12 * total_dd, row


def assert_agree(games=100_000, **keys):
    solved, run = ts.solve("tuttugo", **keys), ts.run("tuttugo", games=games, **keys)
    few_finish = value(run, "unfinished") > 0.99
    for row in solved.to_json()["metrics"]:
        if row["metric"] in ("win_rate", "unfinished") or not (few_finish or row["metric"].startswith("best")):
            assert_near(figure(run, row["metric"], row["seat"]), row["value"])
    for name in set(solved.tables) & set(run.tables) if not few_finish else ():
        both = run.tables[name].merge(solved.tables[name], on=["at", "series"], suffixes=("", "_exact"))
        common = both[both.series.isin(["share", "running"]) & (both.value_exact > 0.02)]["at"]
        for row in both[both["at"].isin(common)].to_dict("records"):
            if row["low"] < row["high"] or row["series"] in ("share", "running"):
                assert_near(row, row["value_exact"])
            else:
                assert_alike_by_chance(run, both[(both["at"] == row["at"]) & (both.series == "running")], row)
    return solved


@each_seed(quick=len(SEEDS), in_all=40)
def test_simulation_agrees_on_random_rules(seed):
    rules = tuttugo_rules(chance := random.Random(seed), most_players=5, most_dd=3, keys=FOLLOWED)
    assert_agree(rules=rules, policies=tuttugo_policies(chance, rules["players"]), games=40_000)


def test_those_rules_play_every_ruling_both_ways():
    drawn = [tuttugo_rules(random.Random(seed), 5, 3, FOLLOWED) for seed in SEEDS]
    for ruling in (key for key in FOLLOWED if isinstance(drawn[0][key], bool)):
        assert {rules[ruling] for rules in drawn if rules["players"] > 2} == {True, False}


@pytest.mark.slow
def test_six_players():
    assert round(value(assert_agree(rules={"players": 6}), "length")) == 81


def test_a_policy_that_reads_the_position():
    @tuttugo.policy
    def moody(view):
        mood = (
            view.pot + view.stack + view.stacks[0] + view.roller + view.direction + view.streak + view.ante + view.seat
        )
        return view.free[(mood + view.heads_up + 1) % len(view.free)]

    assert_agree(
        rules={"players": 3, "die.blue": 4, "die.green": 2}, policies=[moody, "likeliest", moody], games=400_000
    )


def test_a_policy_that_draws_random_numbers_is_refused():
    @tuttugo.policy
    def any_chip(view):
        return view.free[int(view.random() * len(view.free))]

    with pytest.raises(ts.InputError, match="draws random numbers"):
        ts.solve("tuttugo", rules={"players": 3, "die.blue": 2}, policies=[any_chip])


def test_best_response():
    rules = {"players": 3, "die.blue": 3, "die.green": 2}
    solved = ts.solve("tuttugo", rules=rules, policies=["unlikeliest"])
    for seat in (1, 2, 3):
        policies = ["likeliest" if other == seat else "unlikeliest" for other in (1, 2, 3)]
        obvious = value(ts.solve("tuttugo", rules=rules, policies=policies), "win_rate", seat)
        assert obvious - 1e-9 <= value(solved, "best_response", seat) < obvious + 0.01
        gain = value(solved, "best_response", seat) - value(solved, "win_rate", seat)
        assert value(solved, "best_response_gain", seat) == pytest.approx(gain)
        assert gain > 0.1


def test_an_even_die_is_said_to_leave_no_choice():
    assert any("no pick can change" in note for note in ts.solve("tuttugo", rules={"players": 3}).notes)


def test_games_that_never_end():
    solved = ts.solve("tuttugo", rules={"die": {"blue": 0, "green": 0, "yellow": 0, "tuttugo": 0}})
    assert (value(solved, "unfinished"), value(solved, "win_rate", 1), value(solved, "length")) == (1, 0, None)


def test_too_large_a_chain_is_refused_with_its_size_and_the_alternative():
    with pytest.raises(ts.InputError, match=r"about [\d,]+ states.*tuttugo-sim run tuttugo --set players=9"):
        ts.solve("tuttugo", rules={"players": 9})


@pytest.mark.parametrize("players", [2, 3])
def test_amounts_that_are_never_paid_do_not_count_towards_the_limit(players):
    """Nobody steals at these tables, and with two nobody pays the stake."""
    thousands = {"starting_dd": 4000, "first_ante": 1000, "ante_step": 1000, "stake": 1 if players == 2 else 1000}
    large, small = (ts.solve("tuttugo", rules=rules | {"players": players}) for rules in (thousands, {}))
    assert large.metrics.value.tolist() == small.metrics.value.tolist()


def test_pots_that_no_t_can_leave_do_not_count_towards_the_limit():
    rules = {"players": 2, "starting_dd": [50, 350], "die.tuttugo": 0}
    # With an even die each round is a fair bet.
    assert value(ts.solve("tuttugo", rules=rules), "win_rate", 1) == pytest.approx(50 / 400)


@pytest.mark.parametrize("symmetric", [False, True])
def test_a_chain_is_about_as_large_as_foreseen_at_most(symmetric):
    for seed in SEEDS:
        rules = tuttugo.GAME.rules().changed(tuttugo_rules(random.Random(seed), 4, 3, FOLLOWED))
        numbering = chain.Numbering(rules, chain.money_unit(rules), symmetric)
        positions = chain.Chain(numbering, rounds.opening(rules)).positions
        assert (positions.stage != rounds.OVER).sum() <= limits.estimated_positions(numbering)


def test_odds_in_a_replay_follow_the_stacks():
    text = ts.replay("tuttugo", rules={"players": 2, "starting_dd": [2, 6]}, game=3, odds=True)
    chances = [float(each) for each in re.findall(r"Chance to win: seat 1 ([\d.]+)%", text)]
    positions = [(2, 0), *(map(int, each) for each in re.findall(r"Stacks: (\d+), \d+\. Pot: (\d+)", text))]
    # With an even die each round is a fair bet, so a chance is one's own DD and half the pot.
    assert chances == [pytest.approx(100 * (own + pot / 2) / 8, abs=0.051) for own, pot in positions]


def test_an_illegal_pick_is_refused_even_where_picks_do_not_matter():
    @tuttugo.policy
    def stubborn(view):
        return tuttugo.BLUE

    with pytest.raises(ts.InputError, match="not in view.free"):
        ts.solve("tuttugo", rules={"players": 3}, policies=[stubborn])


def test_best_picks_are_said_to_be_best_and_bad_ones_to_lose():
    rules = {"players": 3, "die.blue": 2}
    (note,) = (note for note in ts.solve("tuttugo", rules=rules).notes if "Bad picks" in note)
    bad = value(ts.solve("tuttugo", rules=rules, policies=["unlikeliest", "likeliest", "likeliest"]), "win_rate", 1)
    assert note.startswith("These policies already pick best")
    assert float(re.search(r"seat 1 from [\d.]+% to ([\d.]+)%", note)[1]) == pytest.approx(100 * bad, abs=0.05)


@pytest.mark.parametrize(
    "rules",
    [
        {"players": 2, "ante_step": 0, "starting_dd": 300},
        {"players": 2, "ante_step": 0, "starting_dd": 1000},
        {"players": 2, "ante_cap": 2, "starting_dd": [1, 1999]},
        {"players": 3, "ante_step": 0, "starting_dd": 60},
    ],
)
def test_games_too_long_to_follow_are_refused_before_any_work(rules, monkeypatch):
    monkeypatch.setattr("tuttugo_sim.games.tuttugo.solver.exact.Chain", None)
    with pytest.raises(ts.InputError, match="too long to solve. Simulate instead"):
        ts.solve("tuttugo", rules=rules)


def test_long_games_that_the_rules_do_not_betray_are_refused_too(monkeypatch):
    monkeypatch.setattr(limits, "FULL", limits.FULL._replace(work=1e8))
    with pytest.raises(ts.InputError, match="too long to solve"):
        ts.solve("tuttugo", rules={"players": 2, "die.tuttugo": 1000})
