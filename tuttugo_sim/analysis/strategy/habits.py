"""How learned players answer, from games that a witness has noted."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

import numpy as np

from ...base.arrays import Array
from ...engine.definition.descriptor import Offer
from ...engine.jobs.job import Job
from ...engine.jobs.simulation import Simulation
from ...engine.learning.brain import beginner
from ...engine.learning.player import Player
from ...engine.learning.players import players_of
from ...engine.learning.shards import Runner
from ...engine.learning.witness import Testimony, Witness
from ...measure import statistics
from ...measure.statistics import Estimate
from ...plugins.window.position import COMMON_FACTS, FACTS
from ...store.records import OTHER_ANSWERS, Habit

_ENOUGH = 40_000  # decisions
_MOST_GAMES = 20_000
_MOST_ANSWERS = 12


def player_of(job: Job) -> Player:
    """That of a table of learned players."""
    return players_of(job)[0] or beginner()


def witnessed(job: Job, decision: str) -> Testimony:
    """The positions in which a table of learned players makes a decision."""
    witness = Witness(job, player_of(job), [decision])
    table = Simulation(job, None, [witness] * job.rules.players)
    with closing(Runner()) as runner:
        (seen,) = runner.each(partial(witness.testimony, runner, lambda: table, _ENOUGH), [range(_MOST_GAMES)])
    return seen


def habits_of(job: Job) -> list[Habit]:
    """One for each decision at a table of learned players."""
    return [habit_in(job, name, witnessed(job, name)) for name in job.decisions]


def habit_in(job: Job, decision: str, seen: Testimony) -> Habit:
    """What a testimony of one decision shows."""
    answers = seen.answers
    words = job.game.words.decisions.get(decision)
    if words and words.other_answers:
        answers = np.where(np.isin(answers, list(words.answers)), answers, OTHER_ANSWERS)
    given, counts = np.unique(answers, return_counts=True)
    commonest = given[np.argsort(-counts, kind="stable")[:_MOST_ANSWERS]].tolist()

    asked = np.bincount(seen.game, minlength=seen.games)
    per_game = statistics.mean_size(int(asked.sum()), int((asked**2).sum()), seen.games)
    if len(answers):
        per_game = per_game.scaled(seen.asked / len(answers))  # there may not have been room to note them all
    shares = [(answer, _share(seen, answers == answer, np.ones(len(answers), bool))) for answer in commonest]
    return Habit(decision, job.decisions[decision], per_game, shares)


def share_accepted(job: Job, offer: Offer) -> Estimate:
    """The share of an optional card's offers that learned players accept."""
    seen = witnessed(job, offer.decision)
    if not len(seen.game):
        return Estimate()
    is_offered = seen.at(FACTS + COMMON_FACTS + offer.fact) == offer.value
    return _share(seen, is_offered & (seen.answers == 1), is_offered)


def _share(seen: Testimony, some: Array, among: Array) -> Estimate:
    """The decisions of one game hang together, so the interval takes games as its unit."""
    top, bottom = (np.bincount(seen.game[each], minlength=seen.games) for each in (some, among))
    hits, total, *squares = _sums([top, bottom, top**2, top * bottom, bottom**2])
    if hits in (0, total):
        games = int(np.count_nonzero(bottom))
        return statistics.wilson(games if hits else 0, games)
    return Estimate(*statistics.ratio(hits, total, squares[0], squares[1], squares[2], seen.games).within(0, 1))


def _sums(arrays: Sequence[Array]) -> list[int]:
    return [int(each.sum()) for each in arrays]
