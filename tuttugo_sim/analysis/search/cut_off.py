"""Where a search cuts a game off. One that is far beyond every bound on time need not be played to its end."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...engine.jobs.job import Job
from ...experiment.goals.aim import CLOSEST, MAXIMISE, Objective
from ...experiment.goals.targets import Target
from ...measure.metrics import ON_TIME

_TIMES_THE_BOUND = 8
_SHORTEST = 64  # rounds or turns
_SHORTEST_WITH_NO_BOUND = 2000
# With more than this share of the games at 8 times a bound, the figure is beyond that bound.
_DECISIVE_SHARE = {
    **dict.fromkeys(("length", "length_p90", "length_p99", "minutes", "minutes_p90"), 0.15),
    "length_p50": 0.51,
    "length_p10": 0.91,
}


class CutOff(NamedTuple):
    """The length at which games are stopped, and the share of such games that shows a setting to be too long."""

    length: int
    decisive_share: float


def bounds_time(target: Target) -> bool:
    """Whether a target sets an upper bound on how long games are."""
    return target.focus.metric.name in _DECISIVE_SHARE and target.max is not None


def prefers_short(objective: Objective) -> bool:
    """Whether very long games are bad for an objective."""
    return objective.focus.metric.name in _DECISIVE_SHARE and objective.sense != MAXIMISE


def steps_per_unit(job: Job, metric: str) -> float:
    """The most rounds or turns that fit in one of the metric's units."""
    if metric.startswith("length"):
        return 1
    seconds = job.game.clock.least_step(job.rules) if job.game.clock else 0
    return 60 / seconds if seconds else math.inf


def cut_off_for(job: Job, targets: Sequence[Target], objective: Objective | None) -> CutOff | None:
    """Where to stop a job's games. None if they have to be played to their ends."""
    bounds = [(target.focus.metric.name, target.max or 0) for target in targets if bounds_time(target)]
    if any(target.focus.metric.name == ON_TIME for target in targets):
        bounds.append(("minutes", job.rules.value("box_minutes")[1]))
    shortest = _SHORTEST
    if objective and prefers_short(objective):
        bounds.append((objective.focus.metric.name, objective.goal if objective.sense == CLOSEST else 0))
        shortest = _SHORTEST_WITH_NO_BOUND
    if not bounds or any(math.isinf(steps_per_unit(job, metric)) for metric, _ in bounds):
        return None
    highest_bound = max(bound * steps_per_unit(job, metric) for metric, bound in bounds)
    length = max(_TIMES_THE_BOUND * highest_bound, shortest)
    if length >= job.rules.max_length:
        return None
    return CutOff(math.ceil(length), max(_DECISIVE_SHARE[metric] for metric, _ in bounds))
