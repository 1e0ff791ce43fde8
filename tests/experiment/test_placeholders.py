"""A stored experiment whose policies were written in Python runs again as it was."""

import pytest

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust

pytestmark = pytest.mark.usefixtures("no_reports")
SMALL = {"games": 50, "metrics": "core"}


def banker(extra):
    @fill_or_bust.policy
    def threshold(view, limit=0):
        return view.turn_points > limit + extra

    return threshold


OWN, OTHER = banker(0), banker(900)


@pytest.mark.parametrize(
    "keys",
    [
        {"policies": [OWN(limit=700), "by_dice"]},
        {"policies": ["by_dice"], "variants": {"a": {}, "b": {"policies": [OWN, OWN(limit=1.125)]}}},
        {"sweep": {"policies": [OWN, "threshold"]}},
    ],
)
def test_a_given_policy_fills_only_its_own_placeholders(keys):
    first = ts.sweep("fill-or-bust", **keys, **SMALL, out="o")
    with pytest.raises(ts.InputError, match=r"policies=\[threshold\]"):
        ts.sweep("o/experiment.toml", out="o")
    again = ts.sweep("o/experiment.toml", policies=[OWN], out="o")
    assert (again.to_json(), again.experiment) == (first.to_json(), first.experiment)


def test_what_may_be_given(capsys):
    first = ts.run("fill-or-bust", policies=[OWN(limit=700), "by_dice"], **SMALL, out="o")
    for given in ([OWN(limit=700), "by_dice"], [OWN.from_file("renamed", "")], [OWN(limit=5)]):
        assert "Warning" not in capsys.readouterr().err
        assert ts.run("o/experiment.toml", policies=given).metrics.equals(first.metrics)
    assert "plays with the parameters in the file" in capsys.readouterr().err
    with pytest.raises(ts.InputError, match="random has no place"):
        ts.run("o/experiment.toml", policies=[OWN, "random"])


def test_swept_policies_of_one_name_all_play():
    first = ts.sweep("fill-or-bust", sweep={"policies": [OWN, "threshold", OTHER]}, **SMALL, out="o")
    assert [run.point["policies"] for run in first.runs] == ["python:threshold", "threshold", "python#2:threshold"]
    assert first.runs[2].metrics.equals(ts.run("fill-or-bust", policies=[OTHER], **SMALL).metrics)
    assert ts.sweep("o/experiment.toml", policies=[OWN, OTHER], out="o").to_json() == first.to_json()
    with pytest.raises(ts.InputError, match="number 2 of that name"):
        ts.sweep("o/experiment.toml", policies=[OWN], out="o")
    with pytest.raises(ts.InputError, match="same value twice"):
        ts.sweep("fill-or-bust", sweep={"policies": [OWN, banker(0)]})
