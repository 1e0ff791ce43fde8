"""Runs that a result has besides its own: the base rules to compare with, and the settings that a summary quotes."""

from collections.abc import Sequence
from dataclasses import replace

from ..base.progress import tracking
from ..engine.job import Job
from ..experiment.plan import Point
from ..experiment.targets import MISSED, Target, overall
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Answer, RunRecord
from .pilot import PILOT, affordable


def add_extra_runs(
    answer: Answer, points: Sequence[Point], dispatcher: Dispatcher, targets: Sequence[Target] = ()
) -> list[int]:
    """Plays those points that the answer lacks, and returns where each point is among all its runs.

    Very long games are played fewer times than the answer's own, unless they might meet the `targets`.
    """
    places = {repr(run.setting): place for place, run in enumerate(answer.all_runs)}
    games = max(run.games or 1 for run in answer.runs)
    for point in points:
        if repr(point.setting) not in places:
            places[repr(point.setting)] = len(answer.runs) + len(answer.extra_runs)
            run = _play(replace(point.job, seed=answer.main.seed or 0), games, targets, dispatcher)
            answer.extra_runs.append(replace(run, setting=point.setting, tally_file=""))
    return [places[repr(point.setting)] for point in points]


def _play(job: Job, most_games: int, targets: Sequence[Target], dispatcher: Dispatcher) -> RunRecord:
    with tracking("Playing the rules to compare with", PILOT) as progress:
        (pilot,) = dispatcher.all_of([Work(job, PILOT)], progress)
        games = min(most_games, affordable(pilot))
        progress.total += games
        run = record({}, *dispatcher.all_of([Work(job, games)], progress))
        if targets and games < most_games and overall(targets, list(run.figures)) != MISSED:
            progress.total += most_games
            run = record({}, *dispatcher.all_of([Work(job, most_games)], progress))
    return run
