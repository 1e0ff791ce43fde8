"""A sweep plays each combination of its keys as a run of those settings would."""

import pytest
from support import figure, value, write

import tuttugo_sim as ts
from tuttugo_sim.play.executors import Threads

EVERY_SORT_OF_KEY = """
game = "fill-or-bust"
games = 300
policies = ["threshold"]
[rules]
players = 2
[sweep]
goal = { from = 5000, to = 10000, step = 2500 }
bonus_values = [[300, 400, 500], [500, 750, 1000]]
"head_start.2" = [0, 200]
policy.bank_at = [300, 400]
[variants.printed]
[variants.gentle]
no_dice_cards = 4
vengeance_cards = 0
[targets]
minutes = { min = 20, max = 30 }
"""


def test_every_point_is_the_run_of_its_settings(no_reports):
    result = ts.sweep(write("all.toml", EVERY_SORT_OF_KEY))
    assert len(result.runs) == 48
    assert list(result.metrics) == [
        "variant",
        "goal",
        "bonus_values",
        "head_start.2",
        "policy.bank_at",
        "metric",
        "seat",
        "value",
        "low",
        "high",
        "games",
    ]
    rules = {"bonus_values": [500, 750, 1000], "head_start": [0, 200], "no_dice_cards": 4, "vengeance_cards": 0}
    assert result.runs[-1].metrics.equals(
        ts.run("fill-or-bust", rules=rules, policies=["threshold(400)"], games=300).metrics
    )
    assert len(result.metrics.groupby("bonus_values")) == 2


def test_points_share_their_luck():
    runs = ts.sweep("tuttugo", sweep={"ante_step": [1, 2]}, games=2000).runs
    one, two = (run.outcomes() for run in runs)
    assert (one.length - one.heads_up_rounds).equals(two.length - two.heads_up_rounds)


def test_senseless_points_are_named_before_any_game(monkeypatch):
    monkeypatch.setattr(Threads, "prepare", None)
    with pytest.raises(
        ts.InputError, match=r"2 of 3 points cannot be played:\n  players = 2: head_start.*\n  players = 4: "
    ):
        ts.sweep("fill-or-bust", rules={"head_start": [0, 0, 100]}, sweep={"players": [3, 2, 4]})
    with pytest.raises(ts.InputError, match="both swept and set by the variant"):
        ts.sweep("tuttugo", sweep={"stake": [1, 2]}, variants={"dear": {"stake": 3}})


def test_precision_stops_at_fixed_counts():
    result = ts.sweep("tuttugo", sweep={"players": [2, 4]}, precision=0.0045, metrics="core")
    assert [run.games for run in result.runs] == [80_000, 40_000]
    assert all(figure(run, "win_rate", 1)["high"] - value(run, "win_rate", 1) <= 0.0045 for run in result.runs)
    assert result.runs[0].metrics.equals(ts.run("tuttugo", rules={"players": 2}, games=80_000, metrics="core").metrics)


def test_the_ceiling_holds_and_is_reported():
    result = ts.sweep("tuttugo", precision=0.0001, games=25_000)
    assert result.runs[0].games == 25_000
    assert "ceiling" in result.notes[0]


def test_few_chunks_are_in_flight_and_slow_ones_come_back_early(monkeypatch):
    seat, flying, most, short = Threads.prepare, set(), [0], []

    def counting(self, job):
        def submit(games):
            flying.add(future := inner(games))
            future.add_done_callback(
                lambda done: (flying.discard(done), short.append(done.result().tally.games < len(games)))
            )
            most[0] = max(most[0], len(flying))
            return future

        inner = seat(self, job)
        return submit

    monkeypatch.setattr(Threads, "prepare", counting)
    monkeypatch.setattr("tuttugo_sim.play.executors._OVERRUN", 0)
    monkeypatch.setattr(Threads, "chunk_seconds", 1000)
    result = ts.sweep("tuttugo", sweep={"stake": range(1, 11), "players": [2, 7]}, games=6000, threads=2)
    assert most[0] <= 2 * 2 + 2
    assert any(short)
    assert result.runs[1].metrics.equals(ts.run("tuttugo", rules={"players": 7}, games=6000).metrics)


def test_a_fixed_element_holds_while_its_list_is_swept():
    runs = ts.sweep(
        "tuttugo",
        rules={"starting_dd.2": 7},
        variants={"x": {"starting_dd.1": 9}},
        sweep={"starting_dd": [3, 5]},
        games=1,
    ).runs
    assert [run.rules["starting_dd"] for run in runs] == [[9, 7, 3, 3], [9, 7, 5, 5]]


def test_a_figure_from_the_few_games_that_finish_is_marked():
    result = ts.sweep("tuttugo", games=1000, sweep={"max_length": [8, 1000]}, show=["length", "win_rate"])
    assert "games never finished with a cut-off at 8. Averages leave those out" in result.findings[1]
    assert ["a game takes over " in run.findings[0] for run in result.runs] == [True, False]
