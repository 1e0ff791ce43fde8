"""Results of format 1, as release 1.1.0 stored them, get the recommendations that they lack."""

import json
from pathlib import Path

import pytest
from support import ROOT, write

import tuttugo_sim as ts
from tuttugo_sim.reporting.output.summary import filled_summary

STORED = json.loads((ROOT / "tests" / "store" / "format_1_searches.json").read_text("utf-8"))
FAULTY = json.loads((ROOT / "tests" / "store" / "format_1_faults.json").read_text("utf-8"))


def opened(data):
    write("old/result.json", json.dumps(data))
    return ts.load(Path("old"))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("overruled", [(4, True)]),
        ("other-table", [(6, 2, False)]),  # its stored base rules are for four players
        ("table", [(3, 4, True), (5, 2, False)]),
        ("sweep", [(3, 4, True), (5, 2, False)]),
    ],
)
def test_it_recommends_and_keeps_its_runs(name, advice):
    result = opened(STORED[name])
    assert [(*each["point"].values(), each["keeps_base"]) for each in result.recommendations] == advice
    assert [run.point for run in result.runs] == [run["setting"] for run in STORED[name]["runs"]]
    assert result.findings


@pytest.mark.parametrize(
    ("name", "cause"), [("seat", "policy.1.mistakes"), ("outside", "base rules"), ("head_start", "seat 1")]
)
def test_a_result_that_a_mended_fault_made_wrong_has_a_warning(name, cause):
    result = opened(FAULTY[name])
    (warning,) = result._study.warnings
    assert cause in warning
    assert warning in " ".join(str(result).split())


@pytest.mark.parametrize("name", ["overruled", "table", "sweep"])
def test_a_sound_result_has_no_warning(name):
    assert opened(STORED[name])._study.warnings == []


def test_its_summary_quotes_what_is_recommended():
    study = opened(STORED["overruled"])._study
    quoted = [float(word) for word in filled_summary(study).split() if word[0].isdigit()]
    lengths = {run.rules["starting_dd"]: run.figures.get("length").value for run in study.all_runs}
    assert quoted == pytest.approx([lengths[4], lengths[2]], abs=0.5)


def test_rivals_that_are_texts_are_only_counted():
    data = json.loads(json.dumps(STORED["table"]))
    data["search"]["answers"][1] |= {"rivals": ["starting_dd = 3"], "alike": 1}
    recommendation = opened(data)._study.recommendations[1]
    assert (recommendation.rivals, recommendation.rival_count) == ([], 1)


def test_an_undefined_change_is_not_noise():
    data = json.loads((ROOT / "tests/fixtures/format-1/compare/result.json").read_text("utf-8"))
    data["rows"][0][1][2:] = [None] * 3
    data["rows"][0][3] = "noise"
    assert opened(data).changes.verdict[0] == "undefined"
