"""Games that an analysis plays on the side, such as those of the base rules, and how many of them it can afford."""

from collections.abc import Sequence
from dataclasses import replace

from ..base.aliases import Setting
from ..base.errors import InputError
from ..base.progress import tracking
from ..engine.jobs.job import Job
from ..experiment.goals.targets import MISSED, Target, overall
from ..experiment.plan import Point
from ..play.runs import record
from ..play.work import Dispatcher, Done, Work
from ..store.records import RunRecord
from ..store.study import Answer

PILOT = 64  # games, which tell how long the rest will take
_MOST_STEPS = 20_000_000  # rounds or turns
_PLAYING_EXTRA = "Playing the rules to compare with"


def play_all(dispatcher: Dispatcher, label: str, works: list[Work]) -> list[Done]:
    """Plays the works under one progress bar, and returns them in the order given."""
    with tracking(label, sum(work.games for work in works)) as progress:
        return sorted(dispatcher.play(works, progress), key=lambda done: done.number)


def affordable(pilot: Done, steps: int = _MOST_STEPS) -> int:
    """How many games like the pilot's fit in so many rounds or turns."""
    return max(steps * pilot.tally.games // pilot.steps, PILOT)


def own_code_fails(job: Job, dispatcher: Dispatcher) -> bool:
    """Whether a few games fail in the designer's code. An own metric, say, may need a house rule that is absent."""
    if job.own_metrics or any(plugin.code for plugin in job.plugins):
        try:
            play_all(dispatcher, "Trying the base rules", [Work(job, PILOT)])
        except InputError:
            return True
    return False


def with_metrics_that_work(job: Job, dispatcher: Dispatcher) -> Job:
    """The job without the own metrics that fail in it."""
    kept = [each for each in job.own_metrics if not own_code_fails(replace(job, own_metrics=(each,)), dispatcher)]
    return replace(job, own_metrics=tuple(kept))


def place_of(point: Point, answer: Answer, dispatcher: Dispatcher, targets: Sequence[Target] = ()) -> int:
    """Where a point is among all of an answer's runs. It is played and added if it is not there."""
    settings = [run.setting for run in answer.all_runs]
    if point.setting in settings:
        return settings.index(point.setting)
    return add_extra_run(point.setting, point.job, answer, dispatcher, targets)


def add_extra_run(
    setting: Setting, job: Job, answer: Answer, dispatcher: Dispatcher, targets: Sequence[Target] = ()
) -> int:
    """Plays a job on an answer's seed, as often as its runs, and returns the new run's place."""
    job = replace(job, seed=answer.main.seed or 0)
    most_games = max(run.games or 1 for run in answer.runs)
    return answer.add_extra(affordable_run(setting, job, most_games, dispatcher, targets), job)


def affordable_run(
    setting: Setting, job: Job, most_games: int, dispatcher: Dispatcher, targets: Sequence[Target] = ()
) -> RunRecord:
    """The run of a job. Very long games are played fewer times, unless they may meet the `targets`."""
    (pilot,) = play_all(dispatcher, _PLAYING_EXTRA, [Work(job, PILOT)])
    for games in (min(most_games, affordable(pilot)), most_games):
        run = record(setting, *play_all(dispatcher, _PLAYING_EXTRA, [Work(job, games)]))
        if games == most_games or not targets or overall(targets, run.figures) == MISSED:
            break
    return run
