"""Rules by size of table, editions, and targets that name the printed rules."""

from pathlib import Path

import pytest
from support import ROOT, value

import tuttugo_sim as ts

BY_SIZE = {"starting_dd": 5, "by_players.3.starting_dd": 9}
SIZES = {"players": [3, 4]}


def stacks(result):
    return [run.rules["starting_dd"] for run in result.runs]


def test_a_key_for_one_size_wins_there_over_the_plain_key():
    assert stacks(ts.sweep("tuttugo", rules=BY_SIZE, sweep=SIZES, games=10)) == [9, 5]


def test_variants_sweeps_and_later_rules_win_over_it():
    three = BY_SIZE | {"players": 3}
    assert stacks(ts.sweep("tuttugo", rules=three, sweep={"starting_dd": [2, 3]}, games=10)) == [2, 3]
    assert stacks(ts.sweep("tuttugo", rules=three, variants={"a": {}, "b": {"starting_dd": 2}}, games=10)) == [9, 2]
    assert ts.run("tuttugo", rules=[three, {"starting_dd": 2}], games=10).rules["starting_dd"] == 2


@pytest.mark.parametrize("key", ["by_players.13.stake", "by_players.3", "by_players.3.players", "by_players.3.stak"])
def test_a_bad_key_by_size_is_named(key):
    with pytest.raises(ts.InputError, match=key):
        ts.run("tuttugo", rules={key: 2}, games=10)


def test_an_edition_is_set_against_the_printed_rules_at_each_size():
    result = ts.sweep("tuttugo", kind="edition", rules=BY_SIZE | {"pace.round": 30}, sweep=SIZES, games=2000)
    minutes = [each for each in result.scorecard if each["metric"] == "minutes"]
    for players, entry, run in zip(SIZES["players"], minutes, result.runs, strict=True):
        printed = ts.run("tuttugo", rules={"players": players, "pace.round": 30}, games=2000)
        assert entry["point"] == {"players": players}
        assert (entry["base"]["value"], entry["proposed"]["value"]) == (
            value(printed, "minutes"),
            value(run, "minutes"),
        )


def test_an_edition_sweeps_only_the_players():
    with pytest.raises(ts.InputError, match="one rulebook"):
        ts.sweep("tuttugo", kind="edition", sweep={"stake": [1, 2]})


def test_a_search_by_size_stores_an_edition_with_its_shared_keys(no_reports):
    grid = SIZES | {"starting_dd": range(2, 13), "stake": [1, 2]}
    aim = {"for_each": "players", "shared": ["stake"], "closest": {"minutes": 6}}
    found = ts.tune("tuttugo", sweep=grid, games=2000, out="out", **aim)
    assert len({run.point["stake"] for run in found.runs}) == 1
    edition = ts.sweep("out/edition.toml", out="edition")
    assert edition.kind == "edition"
    assert [run.rules for run in edition.runs] == [run.rules for run in found.runs]
    assert len(Path("out/tried.csv").read_text().splitlines()) == len(found.tried) + 1


def test_printed_is_that_figure_eased_by_the_least_size():
    result = ts.tune("tuttugo", sweep={"stake": [2]}, targets={"minutes": {"max": "printed"}}, games=5000)
    printed = value(ts.run("tuttugo", games=5000), "minutes")
    assert result.met
    assert result.scorecard[0]["target"] == {"min": None, "max": pytest.approx(1.1 * printed)}


def test_the_dd_needed_count_those_from_the_box():
    assert value(ts.run("tuttugo", rules={"starting_dd": 7}, games=10), "dd_needed") == 28
    bets = {"house_rules": [f"{ROOT / 'experiments' / 'choices.py'}:side_bet"], "policies": ["random"]}
    run = ts.run("tuttugo", games=2000, **bets)
    assert value(run, "dd_needed") == 16 + sorted(run.outcomes().from_box)[1997] > 16
