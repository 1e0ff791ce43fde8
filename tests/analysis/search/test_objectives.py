"""`tune` with a [tune] table, against the solver's figures."""

import itertools
import json
from pathlib import Path

import pytest
from support import assert_near, cli, figure, value, write

import tuttugo_sim as ts
from tuttugo_sim.play.work import Dispatcher

BOX = {"box_minutes": [2, 4]}
GRID = {"players": [3, 4], "starting_dd": [1, 2, 3, 4]}


def tune(**keys):
    return ts.tune("tuttugo", **{"games": 50_000, "rules": BOX, "sweep": GRID} | keys)


@pytest.fixture(scope="module")
def exact():
    points = itertools.product(*GRID.values())
    return {each: ts.solve("tuttugo", rules=BOX | dict(zip(GRID, each, strict=True))) for each in points}


def chosen(result):
    return [tuple(run.point.values()) for run in result.runs]


@pytest.mark.parametrize(
    ("aim", "cost"),
    [
        ({"maximise": "on_time"}, lambda run: -value(run, "on_time")),
        ({"minimize": "seat_gap"}, lambda run: value(run, "seat_gap")),
        ({"closest": {"minutes": 2.5}}, lambda run: abs(value(run, "minutes") - 2.5)),
    ],
)
def test_for_each_finds_the_best_for_every_value(exact, aim, cost):
    result = tune(for_each="Players", **aim)
    best = [min((each for each in exact if each[0] == n), key=lambda each: cost(exact[each])) for n in (3, 4)]
    assert chosen(result) == best
    assert result.met
    for run, point in zip(result.runs, best, strict=True):
        assert run.seed != 1
        assert_near(figure(run, "on_time"), value(exact[point], "on_time"))


def test_for_all_goes_by_the_worst_value(exact):
    result = tune(tune={"for_all": "players", "maximise": "on_time"})
    best = max(GRID["starting_dd"], key=lambda dd: min(value(exact[n, dd], "on_time") for n in (3, 4)))
    assert chosen(result) == [(3, best), (4, best)]


def test_without_an_objective_the_nearest_wins(exact):
    targets = {"minutes": {"max": 3}}
    fits = {each for each, run in exact.items() if value(run, "minutes") <= 3}
    assert chosen(tune(for_each="players", targets=targets)) == [max(e for e in fits if e[0] == n) for n in (3, 4)]
    both = max(dd for players, dd in fits if players == 4)
    assert chosen(tune(for_all="players", targets=targets)) == [(3, both), (4, both)]


def test_an_objective_that_is_the_same_for_all_says_so():
    result = tune(rules={"players": 2, "box_minutes": [10, 20]}, sweep={"starting_dd": range(2, 9)}, maximise="on_time")
    assert chosen(result) == [(4,)]
    assert "No setting does better than another" in result.findings[-1]


def test_settings_that_cannot_be_told_from_the_winner_are_named():
    result = tune(sweep={"starting_dd": [3, 9], "streak_resets": [False, True]}, games=2000, minimise="length")
    assert result.runs[0].point["starting_dd"] == 3
    assert result.findings[-1].startswith("These games cannot tell the pick from 3 DD and ")
    assert "9 DD" not in result.findings[-1]


@pytest.mark.slow
def test_a_value_that_nothing_meets_shows_its_nearest_miss_and_fails_the_whole():
    text = """game = "tuttugo"
        games = 20_000
        sweep = { players = [2, 4], starting_dd = [3, 4, 5] }
        targets.minutes = { min = 4, max = 9 }
        [tune]
        for_each = "players"
    """
    answer = json.loads(cli("tune", write("table.toml", text), "--json", status=1).stdout)
    assert [(*run["point"].values(), run["met"]) for run in answer["runs"]] == [(2, 5, False), (4, 4, True)]
    assert answer["met"] is False
    assert "the length of a game with 2 players" in answer["findings"][0]
    assert ts.load("results/table").to_json() == answer
    assert "(4 players)" in Path("results/table/report.html").read_text("utf-8")
    assert ts.sweep("results/table/experiment.toml", out="results/table").to_json() == answer


@pytest.mark.parametrize(
    "aim", [{"maximise": "on_time"}, {"minimise": "minutes"}, {"targets": {"minutes": {"max": 30}}}], ids=str
)
def test_long_games_are_not_played_to_their_ends(aim, monkeypatch):
    caps, play = [], Dispatcher.play

    def watched(self, works, progress):
        for done in play(self, works, progress):
            caps.append((done.work.job.rules.starting_dd, done.work.job.rules.max_length))
            yield done

    monkeypatch.setattr(Dispatcher, "play", watched)
    result = tune(rules={"players": 8, "box_minutes": [10, 20]}, sweep={"starting_dd": [2, 20]}, games=2000, **aim)
    assert (result.met, result.runs[0].point) == (True, {"starting_dd": 2})
    assert max(cap for dd, cap in caps if dd == 20) <= 2000


def test_games_that_never_finish_win_no_objective():
    result = tune(rules={"max_length": 10}, sweep={"starting_dd": [9, 12]}, games=500, minimise="seat_gap")
    assert result.met is False
    assert "never finished" in result.findings[1]


def test_a_target_on_the_deck_drops_settings_unplayed():
    counts = {f"{kind}_cards": range(0, 201) for kind in ("no_dice", "fill", "must_bust")}
    keys = {"sweep": counts, "rules": {"bonus_counts": [16, 15, 15]}, "targets": {"deck_size": {"min": 54, "max": 54}}}
    result = ts.tune("fill-or-bust", games=2000, minimise="blank_turn_rate", **keys)
    assert result.runs[0].point == {"no_dice_cards": 0, "fill_cards": 0, "must_bust_cards": 2}
    assert "The search tried 6 of 6 settings." in result.findings
    assert any(f"{201**3 - 6:,} settings" in note for note in result.notes)


def test_the_deck_is_counted_through_presets_lists_and_own_cards():
    sweep = {
        "preset": ["printed", "tutto", "farkle"],
        "bonus_counts": [[12, 10, 8], [9, 9, 9]],
        "cards.x.count": [0, 3, 54],
    }
    result = ts.tune("fill-or-bust", games=20, sweep=sweep, targets={"deck_size": {"min": 54, "max": 54}})
    assert {value(run, "deck_size") for run in result.runs} == {54}
    assert len(result.runs) == 4


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"for_each": "player_count", "maximise": "on_time"}, "for_each: unknown key under .sweep."),
        ({"for_each": "players", "for_all": "players", "maximise": "on_time"}, "both"),
        ({"for_each": ["players"], "maximise": "on_time"}, "one swept key"),
        ({"for_each": "players"}, "needs .targets."),
        ({"maximise": "on_time", "minimise": "on_time"}, "an objective twice"),
        ({"maximise": "win_rate"}, "win_rate.1"),
        ({"maximise": "on_tim"}, "Did you mean 'on_time'"),
        ({"closest": "minutes"}, "a value"),
        ({"maximise": "on_time", "rules": {}}, "box_minutes"),
        ({"tune": {"foreach_": "players", "best": "length"}}, "under .tune."),
    ],
)
def test_bad_input(keys, cause):
    with pytest.raises(ts.InputError, match=cause):
        tune(**keys)


def test_a_deck_that_no_setting_has():
    with pytest.raises(ts.InputError, match="runs from 46 to 48"):
        ts.tune("fill-or-bust", sweep={"no_dice_cards": [0, 2]}, targets={"deck_size": {"min": 54}})


def test_a_keyword_that_is_none_leaves_the_files_aim(no_reports):
    text = 'game = "tuttugo"\ngames = 300\nsweep.starting_dd = [2, 4]\ntune.minimise = "length"'
    result = ts.tune(write("short.toml", text), maximise=None, minimise=None, for_each=None)
    assert result.experiment["tune"] == {"minimise": "length"}
    assert result.runs[0].rules["starting_dd"] == 2
