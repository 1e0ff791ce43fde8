"""No sentence or verdict says more than the games support."""

import pytest
from support import figure

import tuttugo_sim as ts
from tuttugo_sim.measure import statistics
from tuttugo_sim.measure.metrics import SHARE
from tuttugo_sim.measure.wording import bound_text, rounded, value_text

ENDLESS = {"max_length": 1}


def said(result):
    return " ".join(result.findings)


def test_an_interval_across_the_bound_is_not_met():
    keys = {"games": 2000, "metrics": "core", "targets": {"length": {"max": 1000}}}
    for ask in (lambda: ts.tune("tuttugo", **keys), lambda: ts.compare({"stake": 2}, {"stake": 1}, **keys)):
        keys["targets"] = {"length": {"max": 1000}}
        length = figure(ask().runs[-1], "length")
        keys["targets"] = {"length": {"max": (length["value"] + length["high"]) / 2}}
        result = ask()
        assert result.met is result.runs[-1].met is result.to_json()["met"] is False
        assert "too close to call" in result.findings[0].lower()
        assert "If the estimate holds, about 40,000 games would tell" in said(result)


def test_never_is_met_if_it_is_never_seen():
    result = ts.tune("tuttugo", sweep={"max_length": [1000, 30]}, targets={"unfinished": {"max": 0}}, games=2000)
    assert (result.met, result.runs[0].point) == (True, {"max_length": 1000})


def test_a_sweep_allows_for_how_many_settings_it_tried():
    keys = {"games": 2000, "metrics": "core", "sweep": {"pace.round": range(1, 21)}}
    length = figure(ts.sweep("tuttugo", **keys).runs[0], "length")
    bound = length["high"] + 0.1 * (length["high"] - length["value"])
    assert (
        ts.sweep("tuttugo", targets={"length": {"max": bound}}, **keys)
        .findings[0]
        .startswith("No setting that was tried clearly")
    )


def test_an_undefined_figure_is_never_the_same():
    result = ts.sweep("tuttugo", variants={"cut": ENDLESS | {"stake": 2}, "printed": {}}, games=1000)
    assert {each["change"] for each in result.scorecard if each["metric"] == "minutes"} == {"unknown"}


def test_an_undefined_change_is_not_noise():
    result = ts.compare({"game": "tuttugo"}, ENDLESS, games=1000, targets={"length": {"max": 9}})
    assert (result.changes.verdict == "undefined").equals(result.changes.value.isna())
    assert result.findings[0].startswith("No game finished")
    assert result.met is False


@pytest.mark.parametrize("ask", [ts.audit, ts.tournament])
def test_nothing_is_harmless_or_equal_if_no_game_finishes(ask):
    result = ask("tuttugo", rules=ENDLESS | {"die.blue": 2}, games=100, metrics="core")
    assert result.findings[0].startswith("No game finished")
    assert "undefined" in set(result.changes.verdict)
    assert not any(word in said(result).lower() for word in ("harmless", "equal", "more games are needed"))


@pytest.mark.parametrize(
    "ask",
    [
        lambda **keys: ts.run("tuttugo", **keys),
        lambda **keys: ts.sweep("tuttugo", sweep={"stake": [1, 2]}, **keys),
        lambda **keys: ts.tune("tuttugo", targets={"length": {"max": 99}}, **keys),
        lambda **keys: ts.audit("tuttugo", **keys),
        lambda **keys: ts.tournament("tuttugo", **keys),
        lambda **keys: ts.compare({"stake": 1}, {"stake": 2}, **keys),
    ],
)
def test_every_question_warns_once_of_too_few_games(ask):
    result = ask(games=20)
    assert sum("Too few games" in note for note in result.to_json()["notes"]) == 1
    assert "Too few games" in repr(result)


def test_the_warning_goes_by_the_games_that_count():
    assert not any("Too few" in note for note in ts.run("tuttugo", games=20_000).notes)
    few_finish = ts.run("tuttugo", rules={"max_length": 6}, games=2000, metrics="core").notes
    assert any("finished, cannot give a sure 95% interval for" in note and "length" in note for note in few_finish)
    assert isinstance(statistics.mean(5, 5, 10**6), statistics.Rough)  # five events in a million games


def test_intervals_from_twenty_games_hold_the_truth():
    truth, runs = ts.solve("tuttugo"), [ts.run("tuttugo", games=20, seed=seed, threads=1) for seed in range(300)]
    for metric in ("length", "length_sd"):
        true, found = figure(truth, metric)["value"], [run._record.figures.get(metric) for run in runs]
        assert sum(each.low <= true <= each.high for each in found) >= 0.95 * 300 - 3 * (300 * 0.95 * 0.05) ** 0.5


def test_figures_read_well():
    assert value_text(statistics.exact(7.25), "DD") == "7.25"
    assert [rounded(share, SHARE) for share in (1e-7, 0.99996, 1, -1e-17)] == ["0.00001%", "99.996%", "100%", "0%"]
    assert [bound_text(bound, "rounds") for bound in (0.0000412, 1.01, 123.4)] == [
        "0.000042 rounds",
        "1.1 rounds",
        "124 rounds",
    ]
