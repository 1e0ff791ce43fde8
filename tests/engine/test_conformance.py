"""What every game must do, an own game too."""

import json
import re
import tomllib

import numpy as np
import pytest
from support import ROOT, assert_near, figure, rows_of, simulation, value

import tuttugo_sim as ts
from tuttugo_sim.engine.kernel.block import Stopped
from tuttugo_sim.engine.kernel.pool import Form, compiled
from tuttugo_sim.games import find_game, game_names
from tuttugo_sim.play.executors import Threads

every_game = pytest.mark.parametrize(
    "game", [*game_names(), pytest.param(ROOT / "tests" / "helpers" / "race.py", id="own")]
)


def test_games_are_found_by_their_folders():
    assert game_names() == ["fill-or-bust", "tuttugo"]


@every_game
@pytest.mark.parametrize("games", [1, 7, 20_003])
def test_exactly_n_games_for_any_threads_and_chunks(game, games, monkeypatch):
    whole = ts.run(game, games=games, threads=1)
    monkeypatch.setattr(Threads, "chunk_seconds", 0.0002)
    cut_up = ts.run(game, games=games, threads=3)
    assert cut_up.to_json() == whole.to_json()
    assert whole.games == games
    assert sum(value(whole, "win_rate", seat + 1) for seat in range(whole.rules["players"])) == pytest.approx(1)


@every_game
def test_core_gives_the_same_figures(game):
    core, full = (ts.run(game, games=5000, metrics=metrics).to_json()["metrics"] for metrics in ("core", "all"))
    assert {row["metric"] for row in core} == {"win_rate", "seat_gap", "length", "unfinished"}
    assert all(row in full for row in core)


@every_game
def test_seeds_are_not_shifts_of_each_other(game):
    one, two, last = (rows_of(simulation(game, seed=seed), 20_000)[:, 1] for seed in (1, 2, 2**64 - 1))
    for other in (two, last, np.roll(one, 1), np.roll(two, 1), np.roll(two, -1)):
        assert abs(np.corrcoef(one, other)[0, 1]) < 4.5 / np.sqrt(len(one))


@every_game
def test_outcomes_replays_and_metrics_agree(game):
    run = ts.run(game, games=3000, seed=9)
    rows = run.outcomes()
    assert rows.game.tolist() == list(range(3000))
    assert rows.length.mean() == pytest.approx(value(run, "length"))
    assert rows.length.std() == pytest.approx(value(run, "length_sd"))
    assert np.quantile(rows.length, 0.9, method="inverted_cdf") == value(run, "length_p90")
    assert (rows.winner == 2).mean() == pytest.approx(value(run, "win_rate", 2))
    for number in (0, 2999):
        assert f"Seat {rows.winner[number]} wins after {rows.length[number]} " in ts.replay(game, seed=9, game=number)


@every_game
def test_unfinished_games_are_nobodys_win(game):
    run = ts.run(game, rules={"max_length": 1}, games=500)
    assert value(run, "unfinished") == 1
    assert value(run, "win_rate", 1) == 0
    assert value(run, "length") is None
    assert "unfinished" in repr(run)
    assert not run.outcomes().finished.any()
    json.dumps(run.to_json(), allow_nan=False)


@every_game
def test_every_figure_lies_in_its_interval(game):
    run = ts.run(game, games=2000)
    for row in run.to_json()["metrics"]:
        assert row["low"] <= row["value"] <= row["high"], row
    for table in run.tables.values():
        assert not ((table.low > table.value) | (table.high < table.value)).any()


@every_game
def test_rules_are_immutable_and_compile_nothing(game):
    played = simulation(game)
    rows_of(played, 1)
    kernel = compiled(played.job.game.kernel, type(played.job.rules), Form(records=True))
    kernels = len(kernel.loaded)
    with pytest.raises(AttributeError, match="cannot assign"):
        played.job.rules.players = 3
    rulings = {name: True for name, key in find_game(game).rules.all_keys.items() if key.ruling and "die" not in name}
    rows_of(simulation(game, rules={"players": 3} | rulings), 1)
    assert len(kernel.loaded) == kernels


@every_game
@pytest.mark.parametrize("metrics", ["all", "core"])
def test_kernels_heed_the_stop_flag(game, metrics):
    with pytest.raises(Stopped):
        simulation(game, metrics=metrics).tally(range(1000), np.ones(1, np.int64))


@every_game
def test_the_starter_experiment_runs_with_every_line_switched_on(game, no_reports):
    path = ts.init(game)
    model, text = find_game(game).rules, re.sub(r"(?m)^# (?=[\w.]+ = )", "", path.read_text())
    assert model.read(tomllib.loads(text)["rules"]) == model().flat()
    assert ts.sweep(path, games=100).runs
    with pytest.raises(ts.InputError, match="exists already"):
        ts.init(game)


@pytest.mark.slow
def test_simulated_reference_values():
    run = ts.run("fill-or-bust", games=4_000_000, metrics="core")
    assert_near(figure(run, "win_rate", 1), 0.5128)
    assert_near(figure(run, "length"), 50.533)
    assert round(value(ts.run("fill-or-bust", games=400_000), "length_sd"), 1) == 12.2
    run = ts.run("tuttugo", games=2_000_000)
    for seat, rate in enumerate([0.276209947, 0.248888568, 0.235922717, 0.238978768], 1):
        assert_near(figure(run, "win_rate", seat), rate)
    assert_near(figure(run, "length"), 17.3160172)
    assert_near(figure(run, "heads_up_rounds"), 5.1327036)
