"""Games that an analysis plays on the side, such as those of the base rules, and how many of them it can afford."""

from collections.abc import Sequence
from dataclasses import replace

from ..base.progress import tracking
from ..experiment.goals.targets import MISSED, Target, overall
from ..experiment.plan import Point
from ..play.runs import record
from ..play.work import Dispatcher, Done, Work
from ..store.records import Answer, RunRecord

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


def place_of(point: Point, answer: Answer, dispatcher: Dispatcher) -> int:
    """Where a point is among all of an answer's runs. It is played and added if it is not there."""
    settings = [run.setting for run in answer.all_runs]
    if point.setting in settings:
        return settings.index(point.setting)
    answer.extra_runs.append(extra_run(point, answer, dispatcher))
    return len(settings)


def extra_run(point: Point, answer: Answer, dispatcher: Dispatcher, targets: Sequence[Target] = ()) -> RunRecord:
    """Plays a point on an answer's seed. Very long games are played fewer times, unless they may meet the `targets`."""
    job = replace(point.job, seed=answer.main.seed or 0)
    most_games = max(run.games or 1 for run in answer.runs)
    (pilot,) = play_all(dispatcher, _PLAYING_EXTRA, [Work(job, PILOT)])
    for games in (min(most_games, affordable(pilot)), most_games):
        run = record(point.setting, *play_all(dispatcher, _PLAYING_EXTRA, [Work(job, games)]))
        if games == most_games or not targets or overall(targets, run.figures) == MISSED:
            break
    return replace(run, tally_file="")
