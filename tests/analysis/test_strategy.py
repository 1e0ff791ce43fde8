"""`strategy`, on a game whose decisions have known answers."""

import pytest
from support import assert_near

import tuttugo_sim as ts
from tuttugo_sim.analysis.strategy.habits import witnessed
from tuttugo_sim.api.questions import single_point
from tuttugo_sim.plugins.window.position import COMMON_FACTS

pytestmark = pytest.mark.xdist_group("strategy")


class Quiz(ts.Game):
    """One turn each. Say whether your roll is high, for two points, and take a point or leave it."""

    score = ts.score("points")
    shown = ts.field("your roll")

    def play_turn(self):
        self.shown = self.roll(10)
        if self.ask(self.seat, "high") == (self.shown >= 6):
            self.score[self.seat] += 2
        if self.ask(self.seat, "take"):
            self.score[self.seat] += 1
        if self.turn == self.players:
            self.finish()


@pytest.fixture(scope="module")
def quiz():
    return ts.strategy(Quiz, games=20_000, policies=["learned(games=30000)"])


def test_a_real_choice_has_a_rule_of_thumb_that_loses_nothing(quiz):
    high = next(each for each in quiz.decisions if each["name"] == "high")
    assert high["per_game"] == 2
    assert high["answers"]["true"] == pytest.approx(0.5, abs=0.02)
    for loss in (high["worth"], high["best_fixed"]["loses"]):
        assert_near(loss, 0.25)  # half the time it is wrong, and then loses its half of a tie
    assert high["rule_of_thumb"]["loses"]["value"] == 0
    assert "“your roll” is " in high["rule_of_thumb"]["text"] and " 6," in high["rule_of_thumb"]["text"]
    assert quiz.findings[0].startswith("The decision “high” is a real choice")


def test_an_answer_that_never_changes_loses_nothing(quiz):
    take = next(each for each in quiz.decisions if each["name"] == "take")
    assert (take["best_fixed"]["answer"], take["best_fixed"]["loses"]["value"]) == (True, 0)
    assert_near(take["worth"], 0.25)


@pytest.mark.slow
def test_a_weak_policy_is_exploited():
    result = ts.strategy(Quiz, games=20_000, policies=["random"])
    assert_near(result.exploitable, 0.375)  # it ties only with a rival who is right twice
    assert "A player who learns wins 3" in result.findings[0]


def test_the_printed_tuttugo_has_no_choice():
    result = ts.strategy("tuttugo", games=1000)
    (chip,) = result.to_json()["decisions"]
    assert (chip["name"], chip["worth"]["high"], result.exploitable) == ("chip", 0, None)
    assert "is no choice" in result.findings[0]


def test_games_that_never_end_get_a_plain_answer():
    assert ts.strategy("tuttugo", rules={"max_length": 1}, games=100).findings[0].startswith("No game finished")


@pytest.mark.parametrize(("game", "decision"), [("tuttugo", "chip"), ("fill-or-bust", "stop"), (Quiz, "high")])
def test_every_fact_that_the_learner_sees_is_listed(game, decision, monkeypatch):
    monkeypatch.setattr("tuttugo_sim.analysis.strategy.habits.players_of", lambda job: [None])
    job = single_point(game, {"policies": ["learned"], "metrics": "core"}).base.job
    facts = job.game.facts(job.rules)
    listed = COMMON_FACTS + len(facts.of_position) + len(facts.of_seat) * (job.rules.players + 1)
    assert witnessed(job, decision).fact_count == listed
