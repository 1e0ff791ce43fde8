"""For each question that an experiment's `kind` can name: what prepares it, and what answers it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ..experiment.checks import checked_plan
from ..experiment.question import AUDIT, SWEEP, TOURNAMENT, TUNE, Question
from ..experiment.spec import Experiment
from ..play.work import Dispatcher
from ..store.records import Answer
from . import audit, sweep, tournament
from .search import tune

_ANALYSES: dict[Question, tuple[Callable[[Experiment], Any], Callable[[Any, Dispatcher], Answer]]] = {
    SWEEP: (checked_plan, sweep.sweep),
    TUNE: (checked_plan, tune.tune),
    AUDIT: (checked_plan, audit.audit),
    TOURNAMENT: (tournament.make_schedule, tournament.tournament),
}


def analysis_of(experiment: Experiment) -> tuple[Experiment, Callable[[Dispatcher], Answer]]:
    """Refuses bad input at once. Only a sample is played, from which the experiment learns about its own metrics."""
    prepare, answer = _ANALYSES[experiment.question]
    prepared = prepare(experiment)
    return prepared.experiment, partial(answer, prepared)
