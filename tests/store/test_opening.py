"""A stored result opens whole and runs no code, and a damaged one says so."""

import json
from pathlib import Path

import pandas as pd
import pytest
from support import write

import tuttugo_sim as ts
from tuttugo_sim.reporting.output.publish import write_report

pytestmark = pytest.mark.usefixtures("no_reports")
SMALL = {"sweep": {"starting_dd": [2, 3]}, "games": 300}
POLICY = """
import pathlib
from tuttugo_sim.games import tuttugo
pathlib.Path("ran").touch()
@tuttugo.policy
def mine(view): return view.free[{}]
"""


def test_a_stored_result_opens_whole():
    made, loaded = ts.sweep("tuttugo", **SMALL, out="out", title="Mine"), ts.load("out")
    assert loaded.to_json() == made.to_json()
    assert (loaded.title, loaded.experiment["seed"], loaded.versions["tuttugo-sim"]) == ("Mine", 1, ts.__version__)
    assert loaded.runs[1].tables["ante_escalation"].equals(made.runs[1].tables["ante_escalation"])
    assert loaded.runs[1].outcomes().equals(made.runs[1].outcomes())
    assert pd.read_csv("out/summary.csv", converters={"value": float}).value.equals(made.metrics.value)
    assert set(pd.read_parquet("out/tallies").name) >= {"games", "length"}


def test_outcomes_are_stored_on_request_and_opening_runs_no_policy_file(monkeypatch, no_drawing):
    keys = {"policies": [write("mine.py", POLICY.format(0)) + ":mine"], "games": 500}
    made = ts.run("tuttugo", **keys, out="kept", outcomes=True)
    ts.run("tuttugo", **keys, out="bare")
    Path("ran").unlink()
    assert ts.load("kept").runs[0].outcomes().equals(made.outcomes())
    with pytest.raises(ts.InputError, match="outcomes = true"):
        ts.load("bare").runs[0].outcomes()
    ts.compare("kept", "bare")
    monkeypatch.setattr("tuttugo_sim.reporting.output.publish.write_report", write_report)
    ts.report("bare")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"format": 4}, "format 4, from a newer"),
        ({"runs": [{}]}, "damaged"),
        ({"rows": 5}, "damaged"),
        ({"kind": "tune"}, "damaged"),
        ({"kind": "other"}, "damaged"),
        ({"kind": "tournament", "search": {"entrants": 5, "ladder": 1}}, "damaged"),
        ({"experiment": {"game": "other"}}, "damaged"),
    ],
)
def test_a_result_that_cannot_be_read(edit, message):
    ts.run("tuttugo", games=10, out="out")
    write("out/result.json", json.dumps(json.loads(Path("out/result.json").read_text()) | edit))
    with pytest.raises(ts.InputError, match=message):
        ts.load("out")


def test_an_edited_figure_is_not_passed_off_as_ours(capsys):
    ts.run("tuttugo", games=10, out="out")
    write("out/result.json", Path("out/result.json").read_text().replace('"games": 10', '"games": 90'))
    ts.load("out")
    assert "result.json was edited or damaged" in capsys.readouterr().err
