"""Which rulings matter, against the solver's figures."""

import re

import pytest
from support import assert_near, value

import tuttugo_sim as ts


@pytest.mark.slow
def test_audit_ranks_the_rulings_and_measures_them_truly():
    result = ts.audit("tuttugo", games=200_000)
    assert result.runs[0].point == {"ruling": "baseline"}
    assert result.runs[1].point["ruling"].startswith("die: ")
    assert set(result.changes.question) == {
        "die",
        "broke_tuttugo_counts",
        "double_flips_twice",
        "streak_resets",
        "lone_holder_wins",
    }
    base = ts.solve("tuttugo")
    for run in result.runs[1:]:
        exact = ts.solve("tuttugo", rules=run.rules)
        for row in (row for row in result.to_json()["changes"] if row["ruling"] == run.point["ruling"]):
            assert_near(row, value(exact, row["metric"], row["seat"]) - value(base, row["metric"], row["seat"]))
    assert result.findings[0].startswith("The rulebook must settle the faces of the die")
    assert re.search("Whether the only holder.* harmless", repr(result))


def test_audit_plays_a_ruling_the_other_way_from_the_rules_given():
    labels = {
        run.point["ruling"] for run in ts.audit("fill-or-bust", rules={"vengeance_hits_drawer": True}, games=500).runs
    }
    assert labels == {"baseline", "must_bust_risks_carry = true", "vengeance_hits_drawer = false"}


def test_audit_does_not_rank_noise_above_real_changes():
    result = ts.audit("tuttugo", rules={"die.tuttugo": 4, "players": 3}, games=500, metrics="core")
    real = set(result.changes.query("verdict == 'real'").ruling)
    assert real
    assert {run.point["ruling"] for run in result.runs[1 : len(real) + 1]} == real
