"""Tries own metrics on a sample of games before the work starts. That tells what is wrong, and which are shares."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..base import names
from ..base.errors import EndlessError, InputError, PolicyError, concerning
from ..base.progress import tell_once
from ..base.threads import interruptibly
from ..engine.job import Job
from ..engine.own_metrics import Measurer, OwnMetrics
from ..engine.simulation import Simulation, stop_flag
from ..jit.compiling import Array
from ..measure.columns import LENGTH
from ..measure.wording import listed, setting_text
from ..plugins.metric.metric import OwnMetric
from ..plugins.metric.values import Values
from .spec import Experiment

_GAMES, _GAMES_TOGETHER = 512, 64
_STEPS = 2_000_000  # rounds or turns, after which a sample is cut short
_MOST_SAMPLES = 4  # for a metric that has a value in too few games
_ENOUGH = 16


def sampled(experiment: Experiment, points: Iterable[tuple[dict[str, object], Job]]) -> Experiment:
    """With what the samples tell of its own metrics."""
    found: dict[str, list[Values]] = {}
    tables_seen = set()
    for setting, job in points:
        marks = [_mark(metric) for metric in job.own_metrics]
        plays = any(_needs_games(found.get(mark, [])) for mark in marks)
        if marks and (plays | ((table := (job.columns().names, *marks)) not in tables_seen)):
            tables_seen.add(table)
            with concerning(setting_text(setting)):
                samples = _sample(job, plays=True) if plays or _lacks_a_column(job) else []
            for mark, values in zip(marks, samples, strict=True) if plays else ():
                found.setdefault(mark, []).append(values)
    return _with_findings(experiment, found)


def _mark(metric: OwnMetric) -> str:
    return repr((metric.definition, metric.parameters))


def _needs_games(samples: list[Values]) -> bool:
    return len(samples) < _MOST_SAMPLES and sum(np.isfinite(each.numbers).sum() for each in samples) < _ENOUGH


def _lacks_a_column(job: Job) -> bool:
    """As far as a table with no rows can tell. Real games then decide."""
    try:
        _sample(job, plays=False)
    except PolicyError as error:
        if isinstance(error, EndlessError):
            raise
        return True
    return False


def _sample(job: Job, plays: bool) -> list[Values]:
    stop = stop_flag()
    simulation = Simulation(job) if plays else None

    def sample() -> list[Values]:
        rows = _first_rows(simulation, stop) if simulation else np.zeros((0, len(job.columns().names)), np.int64)
        return OwnMetrics(job).measuring(Measurer.sample, rows, stop)

    try:
        return interruptibly(sample)
    finally:
        stop[0] = 1


def _first_rows(simulation: Simulation, stop: Array) -> Array:
    rows, done = np.zeros((_GAMES, len(simulation.columns.names)), np.int64), 0
    size = min(max(50 * _STEPS // simulation.job.rules.max_length, 1), _GAMES_TOGETHER)
    while done < _GAMES and rows[:done, LENGTH].sum() < _STEPS:
        simulation.play(done, rows[done : done + size], stop)
        done += size
        size = _GAMES if rows[:done, LENGTH].sum() * _GAMES < _STEPS * done else size  # short games need no caution
    return rows[:done]


def _with_findings(experiment: Experiment, found: dict[str, list[Values]]) -> Experiment:
    def told(metric: OwnMetric) -> OwnMetric:
        samples = found.get(_mark(metric), [])
        kinds = {each.are_truths for each in samples if np.isfinite(each.numbers).any()}
        are_truths = all(kinds) if kinds else any(each.are_truths for each in samples)
        if unfollowed := listed(metric.snapshot.unfollowed):
            subject = f"Own metric {metric.name} uses {unfollowed}"
            tell_once(f"{subject}, where an edit cannot be seen: no stored game is reused.")
        return replace(metric, is_share=metric.is_share or are_truths, wobbles=any(each.wobbles for each in samples))

    experiment = experiment.with_own_metrics(lambda metrics: tuple(map(told, metrics)))
    kinds: dict[str, tuple[str, str]] = {}
    for metric in (each.metric for each in experiment.every_own_metric):
        if kinds.setdefault(names.plain(metric.name), (metric.name, metric.unit)) != (metric.name, metric.unit):
            raise InputError(
                f"two own metrics are called {metric.name}, but differ in unit, kind or spelling. Rename one.",
                OwnMetric.naming.key,
            )
    return experiment
