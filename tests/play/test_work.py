"""The dispatcher, on an executor that ends its chunks in any order, and some of them early."""

import random
from collections import Counter
from concurrent.futures import Future
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuttugo_sim import PolicyError
from tuttugo_sim.analysis.playing import play_all
from tuttugo_sim.measure.tally import Tally
from tuttugo_sim.play.executors import Executor, Played
from tuttugo_sim.play.work import Dispatcher, Work
from tuttugo_sim.store.tally_store import TallyStore


class Disorderly(Executor):
    capacity = 5

    def __init__(self, seed):
        self.random = random.Random(seed)

    def prepare(self, job):
        def submit(games):
            future = Future()
            games = games[: self.random.choice([7, len(games)])]
            failed = [game for game in games if game in job.failing]
            if failed:
                future.set_exception(PolicyError(f"{job.tally_key} {failed[0]}"))
            else:
                tally = Tally(Counter(games=len(games), numbers=sum(games)))
                future.set_result(Played(tally, self.random.randint(1, 60)))
            return future

        return submit

    def wait(self, futures):
        return self.random.choice(list(futures))

    def close(self):
        pass


def work(name, failing=(), batches=False):
    return Work(SimpleNamespace(tally_key=name, failing=failing), 500, batches)


@given(st.integers())
def test_each_game_is_counted_once_in_its_own_batch(seed):
    dispatcher = Dispatcher(Disorderly(seed), TallyStore())
    whole, batched = play_all(dispatcher, "", [work("a"), work("b", batches=True)])
    assert [batch.sums["numbers"] for batch in whole.batches] == [sum(range(500))]
    assert [batch.sums["numbers"] for batch in batched.batches] == [sum(range(n, n + 10)) for n in range(0, 500, 10)]


@given(st.integers())
def test_the_first_failure_is_raised_and_what_came_before_is_stored(seed):
    works, tallies = [work("a"), work("b", failing=(430, 499)), work("c", failing=(0,))], TallyStore()
    with pytest.raises(PolicyError, match="b 430"):
        play_all(Dispatcher(Disorderly(seed), tallies), "", works)
    assert tallies.longest(works[0].key, 500)[0].games == 500
    for first in tallies.longest(works[1].key, 500):
        assert first.sums["numbers"] == sum(range(first.games))
