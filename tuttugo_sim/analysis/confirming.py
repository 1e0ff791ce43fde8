"""Plays what a search has chosen on a fresh seed. Only these games are reported."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..base.progress import tracking
from ..engine.job import Job
from ..experiment.plan import Plan
from ..jit import cache
from ..measure.statistics import stretch_for
from ..measure.wording import counted, listed
from ..play.runs import record
from ..play.work import Work
from ..store.records import RunRecord
from .screen import HOPELESS, Candidate, Screen

_STEPS_FOR_A_SURE_MISS = 500_000_000  # rounds or turns


class Trial(NamedTuple):
    candidate: Candidate
    jobs: list[Job]
    runs: list[RunRecord]
    room: float

    @property
    def is_met(self) -> bool:
        return all(run.met for run in self.runs)


def fresh_seed(plan: Plan, replay: int = 0) -> int:
    return int(cache.digest(plan.experiment.seed, "confirmation", *([replay] if replay else []))[:8], 16)


def _games_for(screen: Screen, candidate: Candidate) -> int:
    """Very long games are not played by the million only to say how far they miss."""
    if candidate.room >= HOPELESS:
        return screen.games
    if candidate.latest.is_cut_short:
        screen.look_in_full([candidate], candidate.affordable(screen.games, 0))
    return candidate.affordable(screen.games, _STEPS_FOR_A_SURE_MISS)


def try_afresh(screen: Screen, line: Sequence[Candidate], seed: int, risks: Sequence[float]) -> list[Trial]:
    """Each candidate is called met with no more than its risk of being wrong."""
    points = [(screen.plan.point(n), games) for c in line for games in [_games_for(screen, c)] for n in c.numbers]
    works = [Work(replace(point.job, seed=seed), games) for point, games in points]
    with tracking("Confirming on a fresh seed", sum(work.games for work in works)) as progress:
        played = iter(screen.dispatcher.all_of(works, progress))
    trials = []
    for candidate, risk in zip(line, risks, strict=True):
        dones = [next(played) for _ in candidate.numbers]
        runs = [record(points[done.number][0].setting, done) for done in dones]
        rooms = [screen.judge(done).room for done in dones]
        for run, room in zip(runs, rooms, strict=True):
            run.met = room >= stretch_for(risk)
        trials.append(Trial(candidate, [done.work.job for done in dones], runs, min(rooms)))
    return trials


def confirmation_notes(plan: Plan, trials: Sequence[Trial]) -> list[str]:
    seeds = dict.fromkeys(trial.jobs[0].seed for trial in trials)
    which = f"seed{'s' if len(seeds) > 1 else ''} {listed(seeds)}"
    fresh = f"The figures come from {which}, which played no part in the search."
    strict = (
        "A search has several chances to be lucky, so it calls a target met only with somewhat more than the 95% "
        "interval to spare. It is then wrong less than 1 time in 40."
    )
    notes = [fresh, strict] if plan.experiment.targets else [fresh]
    if plan.sieve and plan.dropped:
        notes.append(f"{counted(plan.dropped, 'setting')} without {plan.sieve.text} took no part.")
    return notes
