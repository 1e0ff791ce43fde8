"""Notes and the labels of plugins are data until they are shown."""

import pytest

import tuttugo_sim as ts
from tuttugo_sim.reporting.assumptions import notes
from tuttugo_sim.store.records import PluginRecord
from tuttugo_sim.store.stored import read_study


def test_notes_of_one_kind_are_told_once():
    result = ts.sweep("tuttugo", rules={"max_length": 5}, sweep={"die.red": [1, 2, 3]}, games=200, metrics="core")
    for kind in ("die", "unfinished"):
        texts = {note.text for run in result._study.runs for note in run.notes if note.kind == kind}
        assert len(texts) > 1
        assert sum(line.endswith(tuple(texts)) for line in result.notes) == 1


@pytest.mark.parametrize(("rules", "is_warned"), [({}, False), ({"players": 2, "steal": 2}, True)])
def test_a_variants_name_makes_no_note_a_warning(rules, is_warned):
    variants = {"Warning: short": {"max_length": 5}, "long": {}}
    study = ts.sweep("tuttugo", rules=rules, variants=variants, games=200, metrics="core")._study
    assert any(notes(study).values()) == is_warned


def test_labels_keep_their_parts_in_a_stored_result(no_reports):
    lineups = [{1: "threshold(bank_at=1500)", "others": "threshold"}, ["threshold"]]
    keys = {"rules": {"goal": 1000}, "games": 20, "metrics": "core"}
    result = ts.sweep("fill-or-bust", sweep={"policies": lineups}, **keys, out="out")
    stored = read_study(result.folder)
    assert stored.labels == result._study.labels
    assert stored.labels[result.runs[0].point["policies"]] == [
        PluginRecord("1=threshold(bank_at=1500)", "threshold", {"bank_at": 1500}, place="1"),
        PluginRecord("others=threshold", "threshold", {}, place="others"),
    ]
    assert [(run.lineup, run.notes) for run in stored.runs] == [(run.lineup, run.notes) for run in result._study.runs]
