"""Runs that a result has besides its own: the base rules to compare with, and the settings that a summary quotes."""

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
_STEPS_OF_A_CUT_OFF = 100_000  # a game can be cut off in a turn that never ends


def affordable(pilot: Done) -> int:
    """How many games like the pilot's fit in a fixed number of rounds or turns."""
    job, tally = pilot.work.job, pilot.tally
    reasons = range(1, len(job.game.kernel.cut_offs) + 1)
    steps = tally.sums["length"]
    steps += (tally.games - tally.finished) * job.rules.max_length
    steps += sum(map(tally.cut_off, reasons)) * _STEPS_OF_A_CUT_OFF
    return max(_MOST_STEPS * tally.games // (steps or 1), PILOT)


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
    with tracking("Playing the rules to compare with", PILOT) as progress:
        (pilot,) = dispatcher.all_of([Work(job, PILOT)], progress)
        for games in (min(most_games, affordable(pilot)), most_games):
            progress.total += games
            run = record(point.setting, *dispatcher.all_of([Work(job, games)], progress))
            if games == most_games or not targets or overall(targets, list(run.figures)) == MISSED:
                break
    return replace(run, tally_file="")
