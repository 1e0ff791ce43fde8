"""Verdicts are checked by players who adapt."""

import pytest
from support import value

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust

pytestmark = pytest.mark.usefixtures("full_scorecards", "no_reports")
DARE = {"cards.dare": {"count": 6, "like": "fill", "optional": True, "fills": 3, "bonus": 2000}}


@fill_or_bust.house_rule("on_bust")
def soft_bust(table):
    """A BUST keeps three quarters of the turn points."""
    if not table.card_is("must_bust"):
        table.add_score(table.seat, table.turn_points * 3 // 4)


def test_they_play_the_base_and_then_the_change_unless_a_policy_is_named():
    keys = {"sweep": {"stake": [1, 2]}, "games": 500, "metrics": "core"}
    result = ts.sweep("tuttugo", out="a", **keys)
    adapted = result.to_json()["adapted"]
    assert [(run["point"], run["policies"]) for run in adapted] == [({"stake": n}, ["learned"]) for n in (1, 2)]
    assert [run.policies for run in result.runs] == [["likeliest"]] * 2
    assert "adapted" in ts.sweep("a/experiment.toml", out="again").to_json()
    assert "adapted" not in ts.sweep("tuttugo", policies=["likeliest"], out="b", **keys).to_json()
    assert "adapted" not in ts.sweep("tuttugo", **keys).to_json()


def test_a_learner_that_is_refused_costs_only_its_rows(monkeypatch):
    def refuse(jobs, games):
        raise ts.InputError("too hard")

    monkeypatch.setattr("tuttugo_sim.engine.learning.players.practise", refuse)
    result = ts.sweep("tuttugo", sweep={"die.blue": [1, 2]}, games=500, seed=987, out="out")
    assert any("players who adapt is left out: too hard" in finding for finding in result.findings)
    assert "suspense" in {each["metric"] for each in result.scorecard}


@pytest.mark.slow
def test_a_card_that_they_pass_up_is_dead_and_makes_no_game_longer():
    run = ts.run("fill-or-bust", rules=DARE, games=20_000, metrics="core", out="out")
    data = run.to_json()
    assert run.findings[0].startswith("The Dare card is dead")
    assert data["own_cards"][0]["played"]["high"] < 0.1
    assert data["scorecard"][0]["change"] == "same"
    assert value(run, "length") > 1.1 * data["scorecard"][0]["proposed"]["value"]  # the default player's games


@pytest.mark.slow
def test_a_rule_that_makes_stopping_pointless_is_found_out():
    run = ts.run("fill-or-bust", rules={"goal": 4000}, house_rules=[soft_bust], games=5000, metrics="core", out="out")
    assert run.findings[0].startswith("The change all but removes a choice: players who adapt stop only")
