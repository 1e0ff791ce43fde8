"""What would the base rules have given? A choice is reported beside them, so they are played if the search did not."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ..base.errors import InputError
from ..base.progress import tracking
from ..experiment.axes import PARAMETER, POLICIES
from ..experiment.plan import VARIANT, Plan, Point
from ..experiment.spec import Experiment
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import RunRecord, Study
from .pilot import PILOT, affordable

_MOST_TABLES = 48


def is_circumstance(key: str) -> bool:
    """The people at the table decide it, and the rulebook cannot."""
    return key in ("players", POLICIES) or key.startswith((PARAMETER, "pace."))


def given_keys(study: Study) -> list[str]:
    """The swept keys for each of whose values the others are chosen."""
    return study.aim.given_keys if study.question.searches else list(filter(is_circumstance, study.columns))


def _base_points(study: Study, experiment: Experiment) -> Iterator[Point]:
    given = given_keys(study)
    if not (study.question.searches or study.targets) or study.question.compares or set(study.columns) <= set(given):
        return
    sweep = tuple(axis for axis in experiment.sweep if axis.key in given)
    plan = Plan(replace(experiment, sweep=sweep, variants=experiment.variants if VARIANT in given else {}, targets=()))
    for number in range(plan.size if plan.size <= _MOST_TABLES else 0):
        with suppress(InputError):  # [rules] may make sense only with the swept keys
            (point := plan.point(number)).job.check()
            yield point


def _run_of(point: Point, study: Study, dispatcher: Dispatcher) -> RunRecord:
    """A run of the study stands for itself, so that the report has one figure for it."""
    digests = {replace(point.job, seed=seed or 0).digest for seed in {run.seed for run in study.runs}}
    twin = next((run for run in study.runs if run.digest in digests), None)
    if twin is None:
        job = replace(point.job, seed=study.main.seed or 0)
        with tracking("Playing the rules to compare with", PILOT) as progress:
            (pilot,) = dispatcher.all_of([Work(job, PILOT)], progress)
            progress.total += (games := min(max(run.games or 1 for run in study.runs), affordable(pilot)))
            twin = record({}, *dispatcher.all_of([Work(job, games)], progress))
    return replace(twin, setting=point.setting, tally_file="", met=None)


def beside(study: Study, experiment: Experiment, quoted: Sequence[Point], dispatcher: Dispatcher) -> list[RunRecord]:
    found = [_run_of(point, study, dispatcher) for point in quoted]
    for point in _base_points(study, experiment) if study.question.takes_sweep else ():
        with suppress(InputError):  # an own metric may need a variant's house rule
            found.append(_run_of(point, study, dispatcher))
    return found
