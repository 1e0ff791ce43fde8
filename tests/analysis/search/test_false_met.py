"""How often `tune` says "met", with a stand-in for the games whose truth is known."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy import stats

from tuttugo_sim.analysis.search.candidates import Candidates
from tuttugo_sim.analysis.search.tune import tune
from tuttugo_sim.experiment.plan import Plan, Point
from tuttugo_sim.experiment.spec import Experiment
from tuttugo_sim.games import find_game
from tuttugo_sim.measure.tally import Tally
from tuttugo_sim.play.work import Dispatcher, Done

GAMES, BOUND = 1024, 0.5
ERROR = 0.5 / np.sqrt(GAMES)


def tally_of(wins, games):
    tally = Tally(Counter({"games": games, "finished": games, "length": games, "length*length": games}))
    tally.bins["winners"].update({1: wins, 2: games - wins})
    return tally


class Coins(Dispatcher):
    """Seat 1 wins with a chance given for each first ante. Every setting has its own luck, the worst case."""

    def __init__(self, chances, luck):
        self.chances, self.luck = chances, luck

    def play(self, works, progress):
        for number, work in enumerate(works):
            ante, steal, games = work.job.rules.first_ante, work.job.rules.steal, work.games
            tosses = np.random.default_rng([self.luck, work.job.seed, ante, steal - 1]).random(games)
            yield Done(number, work, [tally_of(int((tosses < self.chances[ante - 1]).sum()), games)])


@pytest.fixture
def searches(monkeypatch):
    """A function that searches one plan many times. What does not depend on the games is worked out once."""

    @cache
    def candidates_of(plan, *given):
        candidates = Candidates(plan, given)
        candidates.by_case = cache(candidates.by_case)
        return candidates

    monkeypatch.setattr("tuttugo_sim.analysis.search.tune.Candidates", lambda plan, keys, _: candidates_of(plan, *keys))
    monkeypatch.setattr(Point, "job", property(cache(Point.job.fget)))
    monkeypatch.setattr("tuttugo_sim.engine.jobs.job.Job.digest", "")

    def answers(chances, count, steals=(1,), **more):
        keys = {"games": GAMES, "metrics": "core", "rules": {"players": 2}, "targets": {"win_rate.1": {"min": BOUND}}}
        keys["sweep"] = {"first_ante": range(1, len(chances) + 1)} | ({"steal": steals} if steals[1:] else {})
        plan = Plan(Experiment(find_game("tuttugo")).updated(keys | more))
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


@pytest.mark.parametrize("aim", [{}, {"minimise": "win_rate.1"}], ids=str)
def test_the_last_place_goes_to_a_sure_pass_when_shared_luck_flatters_all_the_others(searches, monkeypatch, aim):
    def play(self, works, progress):
        for number, work in enumerate(works):
            share = self.chances[work.job.rules.first_ante - 1]
            if work.job.seed == 1:  # the search's own
                share += 4 * ERROR
            yield Done(number, work, [tally_of(round(share * work.games), work.games)])

    monkeypatch.setattr(Coins, "play", play)
    (runs,) = searches([BOUND - ERROR] * 10 + [BOUND + 7 * ERROR], 1, tune=aim)
    assert (runs[0].met, runs[0].setting) == (True, {"first_ante": 11})


def test_the_nearest_pass_beats_a_safer_one(searches):
    found = searches([BOUND - 5 * ERROR, BOUND + 5 * ERROR, BOUND + 20 * ERROR], 40)
    assert sum(runs[0].setting == {"first_ante": 2} for runs in found) >= 38


@pytest.mark.slow
@pytest.mark.parametrize(
    "aim",
    [
        {"maximise": "win_rate.1"},
        {"closest": {"win_rate.1": 0.6}, "for_each": "steal"},
        {"minimise": "win_rate.1", "for_all": "steal"},
    ],
    ids=str,
)
def test_a_winners_interval_holds_the_truth_95_times_in_100(searches, aim):
    """The settings are so alike that luck picks the winner, and its own games would flatter it."""
    chances = np.linspace(0.6 - ERROR / 2, 0.6 + ERROR / 2, 12)
    runs = [run for each in searches(chances, 150, steals=(1, 2)[: len(aim)], tune=aim) for run in each]
    shown = np.array([run.figures.get("win_rate", 1) for run in runs])
    truths = chances[[run.setting["first_ante"] - 1 for run in runs]]
    held = int(((shown[:, 1] <= truths) & (truths <= shown[:, 2])).sum())
    assert stats.binomtest(held, len(runs), 0.95, "less").pvalue > 0.001
    assert abs(np.mean(shown[:, 0] - truths)) < 4.5 * ERROR / np.sqrt(len(runs))


def test_no_row_of_a_table_of_hairline_misses_is_often_met(searches):
    found = searches([BOUND - 1e-6] * 10, 150, steals=(1, 2, 3), tune={"for_each": "steal", "maximise": "win_rate.1"})
    false = sum(any(run.met for run in runs) for runs in found)
    assert stats.binomtest(false, len(found), 1 / 40, "greater").pvalue > 0.01


def test_the_best_that_meets_the_target_is_found_behind_better_ones_that_miss(searches):
    chances = [BOUND + 30 * ERROR, BOUND + 8 * ERROR, BOUND + 16 * ERROR, *[BOUND - 4 * ERROR] * 30]
    found = searches(chances, 20, tune={"minimise": "win_rate.1"})
    assert [(runs[0].met, runs[0].setting["first_ante"]) for runs in found] == [(True, 2)] * 20
