"""How long a search follows a game. One that is far beyond every bound on time need not be played to its end."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..engine.job import Job
from ..experiment.aim import CLOSEST, MAXIMISE, Objective
from ..experiment.targets import Target
from ..measure.metrics import ON_TIME

_TIMES_THE_BOUND = 8
_SHORTEST, _WITH_NO_BOUND = 64, 2000  # rounds or turns
# With more than this share of the games at 8 times a bound, the figure is beyond that bound.
_TELLING_SHARE = {
    **dict.fromkeys(("length", "length_p90", "length_p99", "minutes", "minutes_p90"), 0.15),
    "length_p50": 0.51,
    "length_p10": 0.91,
}


class Patience(NamedTuple):
    length: int
    telling_share: float


def bounds_time(target: Target) -> bool:
    return target.focus.metric.name in _TELLING_SHARE and target.max is not None


def prefers_short(objective: Objective) -> bool:
    return objective.focus.metric.name in _TELLING_SHARE and objective.sense != MAXIMISE


def steps_per_unit(job: Job, metric: str) -> float:
    """The most rounds or turns that fit in one of the metric's units."""
    if metric.startswith("length"):
        return 1
    seconds = job.game.clock.least_step(job.rules) if job.game.clock else 0
    return 60 / seconds if seconds else math.inf


def patience_for(job: Job, targets: Sequence[Target], objective: Objective | None) -> Patience | None:
    bounds = [(target.focus.metric.name, target.max or 0) for target in targets if bounds_time(target)]
    if any(target.focus.metric.name == ON_TIME for target in targets):
        bounds.append(("minutes", job.rules.value("box_minutes")[1]))
    is_open = objective is not None and prefers_short(objective)
    if objective and is_open:
        bounds.append((objective.focus.metric.name, objective.goal if objective.sense == CLOSEST else 0))
    if not bounds or any(math.isinf(steps_per_unit(job, metric)) for metric, _ in bounds):
        return None
    longest = _TIMES_THE_BOUND * max(bound * steps_per_unit(job, metric) for metric, bound in bounds)
    length = max(longest, _WITH_NO_BOUND if is_open else _SHORTEST)
    share = max(_TELLING_SHARE[metric] for metric, _ in bounds)
    return Patience(math.ceil(length), share) if length < job.rules.max_length else None
