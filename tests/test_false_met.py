"""How often `tune` says "met", with a stand-in for the games whose truth is known."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy import stats

from tuttugo_sim.analysis import race
from tuttugo_sim.analysis.tune import tune
from tuttugo_sim.experiment.plan import Plan
from tuttugo_sim.experiment.spec import Experiment
from tuttugo_sim.games import find_game
from tuttugo_sim.measure.tally import Tally
from tuttugo_sim.play.work import Dispatcher, Done

GAMES, BOUND = 1024, 0.5
ERROR = 0.5 / np.sqrt(GAMES)


class Coins(Dispatcher):
    """Seat 1 wins with a chance given for each first ante. Every setting has its own luck, the worst case."""

    def __init__(self, chances, luck):
        self.chances, self.luck = chances, luck

    def play(self, works, progress):
        for number, work in enumerate(works):
            ante, games = work.job.rules.first_ante, work.games
            wins = int(
                (np.random.default_rng([self.luck, work.job.seed, ante]).random(games) < self.chances[ante - 1]).sum()
            )
            tally = Tally(Counter({"games": games, "finished": games, "length": games, "length*length": games}))
            tally.bins["winners"].update({1: wins, 2: games - wins})
            yield Done(number, work, [tally])


@pytest.fixture
def searches(monkeypatch):
    monkeypatch.setattr(race, "distances", cache(race.distances))
    monkeypatch.setattr("tuttugo_sim.engine.job.Job.digest", "")

    def answers(chances, count):
        keys = {"games": GAMES, "metrics": "core", "rules": {"players": 2}, "targets": {"win_rate.1": {"min": BOUND}}}
        plan = Plan(
            Experiment(find_game("tuttugo")).updated(keys | {"sweep": {"first_ante": range(1, len(chances) + 1)}})
        )
        plan.point = cache(plan.point)
        return [tune(plan, Coins(chances, luck)).runs for luck in range(count)]

    return answers


def test_a_hairline_miss_is_seldom_met_and_its_figures_are_not_flattered(searches):
    found = searches([BOUND - 1e-6] * 20, 200)
    false = sum(any(run.met for run in runs) for runs in found)
    assert stats.binomtest(false, len(found), 1 / 40, "greater").pvalue > 0.01
    shown = [runs[0].figures.get("win_rate", 1).value for runs in found]
    assert abs(np.mean(shown) - BOUND) < 4.5 * ERROR / np.sqrt(len(found))


def test_a_clear_pass_is_found_behind_many_near_misses(searches):
    found = searches([BOUND - 1e-6] * 60 + [BOUND + 7 * ERROR] * 3, 40)
    assert all(runs[0].met for runs in found)
    assert sum(runs[0].setting == {"first_ante": 61} for runs in found) >= 36


def test_the_nearest_pass_beats_a_safer_one(searches):
    found = searches([BOUND - 5 * ERROR, BOUND + 5 * ERROR, BOUND + 20 * ERROR], 40)
    assert sum(runs[0].setting == {"first_ante": 2} for runs in found) >= 38
