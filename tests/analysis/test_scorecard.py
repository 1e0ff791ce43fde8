"""The scorecard's words, against changes whose size is known."""

import pytest
from support import value

import tuttugo_sim as ts

FIXED = ["minutes", "minutes_p90", "on_time", "seat_gap", "longest_wait", "suspense", "late_upsets", "skill"]


def words(before, after, games=100_000, **keys):
    result = ts.compare({"game": "tuttugo"} | before, after, games=games, **keys)
    return {each["metric"]: each["change"] for each in result.to_json()["scorecard"]}


@pytest.mark.parametrize(("seconds", "word"), [(16, "same"), (17, "more"), (14, "same"), (13, "less")])
def test_a_time_must_change_by_a_tenth(seconds, word):
    found = words({}, {"pace.round": seconds})
    assert (found["minutes"], found["seat_gap"]) == (word, "same")
    assert found["longest_wait"] == {"more": "worse", "less": "better", "same": "same"}[word]


@pytest.mark.parametrize(
    ("target", "word"), [({"min": 6}, "better"), ({"max": 4}, "worse"), ({"min": 1, "max": 60}, "more")]
)
def test_a_length_is_better_nearer_its_target(target, word):
    assert words({}, {"pace.round": 20}, games=5000, targets={"minutes": target})["minutes"] == word


def test_the_gap_between_seats_is_judged_as_the_solver_would():
    exact = [value(ts.solve("tuttugo", rules={"players": players}), "seat_gap") for players in (3, 4)]
    assert exact[0] - exact[1] > 0.02
    assert words({"players": 3}, {"players": 4})["seat_gap"] == "better"
    assert words({"players": 4}, {"players": 3})["seat_gap"] == "worse"


def test_identical_rules_are_the_same_however_few_the_games():
    assert set(words({}, {"starting_dd": [4, 4, 4, 4]}, games=20).values()) == {"same"}


def test_too_few_games_are_unknown():
    assert set(words({}, {"ante_cap": 9}, games=20).values()) == {"unknown"}


def test_unfinished_games_hide_all_but_that_their_side_is_longer():
    found = words({"max_length": 100}, {"max_length": 100, "starting_dd": 12}, games=5000)
    assert (found["minutes"], found["seat_gap"], found["unfinished"]) == ("more", "unknown", "worse")


def test_the_rows_come_in_order(full_scorecards, no_reports):
    keys = {"rules": {"box_minutes": [3, 9]}, "sweep": {"stake": [1, 2]}, "games": 2000, "show": ["steals"]}
    keys["targets"] = {"largest_pot": {"max": 99}}
    stored, unstored = (ts.sweep("tuttugo", out=out, **keys).scorecard for out in ("out", None))
    of_the_change = [each["metric"] for each in stored if each["point"] == {"stake": 2}]
    assert of_the_change == [*FIXED, "largest_pot", "steals"]
    assert {each["metric"] for each in stored} - {each["metric"] for each in unstored} == set(FIXED[-3:])
    assert ts.load("out").scorecard == stored


def test_core_has_only_length_and_fairness(full_scorecards, no_reports):
    result = ts.sweep("tuttugo", sweep={"stake": [1, 2]}, games=500, metrics="core", out="out")
    assert [each["metric"] for each in result.scorecard] == ["length", "seat_gap"]


def test_variants_are_set_against_the_nearest_one_if_the_base_rules_cannot_be_played():
    heist = {"cards.heist": {"like": "vengeance", "leader_loses": 1000}}  # it has no count
    variants = {"none": {"cards.heist.count": 0}, "short": {"cards.heist.count": 4, "goal": 2000}}
    result = ts.sweep("fill-or-bust", rules=heist, variants=variants, games=2000)
    (minutes,) = (entry for entry in result.to_json()["scorecard"] if entry["metric"] == "minutes")
    assert (minutes["point"], minutes["change"]) == ({"variant": "short"}, "less")
