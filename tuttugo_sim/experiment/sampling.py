"""Tries own metrics on a sample of games before the work starts. That tells what is wrong, and which are shares."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..base import names
from ..base.aliases import Setting
from ..base.arrays import Array
from ..base.errors import InputError, concerning
from ..engine.jobs.job import Job
from ..engine.jobs.own_metrics import OwnMetrics
from ..engine.jobs.simulation import interruptibly
from ..engine.learning.players import simulation_of
from ..measure.columns import LENGTH
from ..measure.wording import setting_text
from ..plugins.metric.metric import OwnMetric
from ..plugins.metric.values import Values
from .spec import OWN_METRICS, Experiment

_GAMES = 512
_STEPS = 2_000_000  # rounds or turns, after which a sample is cut short
_ENOUGH_VALUES = 16
_MOST_SAMPLES = 4  # for a metric that has a value in too few games


def sampled(experiment: Experiment, points: Iterable[tuple[Setting, Job]]) -> Experiment:
    """The experiment with what samples of these points tell of its own metrics."""
    samples: defaultdict[str, list[Values]] = defaultdict(list)
    tried = set()  # each set of columns, with the metrics that were tried on it
    for setting, job in points:
        keys = [_key_of(metric) for metric in job.own_metrics]
        if not keys:
            continue
        trial = job.columns().names, *keys
        if trial not in tried or any(_needs_more_games(samples[key]) for key in keys):
            with concerning(setting_text(setting)):
                for key, values in zip(keys, _sample(job), strict=True):
                    samples[key].append(values)
        tried.add(trial)

    def as_sampled(metrics: Iterable[OwnMetric]) -> tuple[OwnMetric, ...]:
        return tuple(_as_sampled(metric, samples[_key_of(metric)]) for metric in metrics)

    experiment = experiment.with_plugins(OWN_METRICS, as_sampled).with_quantities_reread()
    _check_names(experiment.every_own_metric)
    return experiment


def _key_of(metric: OwnMetric) -> str:
    return repr((metric.definition, metric.parameters))


def _needs_more_games(samples: list[Values]) -> bool:
    values = sum(np.isfinite(each.numbers).sum() for each in samples)
    return len(samples) < _MOST_SAMPLES and values < _ENOUGH_VALUES


def _sample(job: Job) -> list[Values]:
    """The values of a job's own metrics in its first games, which are played a few at a time as they may be long."""
    simulation = simulation_of(job)
    rows = simulation.columns.new_rows(_GAMES)

    def sample(stop: Array) -> list[Values]:
        done = 0
        while done < _GAMES and rows[:done, LENGTH].sum() < _STEPS:
            end = 2 * done or 1
            simulation.play(done, rows[done:end], stop)
            done = end
        return OwnMetrics(job).sample(rows[:done], stop)

    return interruptibly(sample)


def _as_sampled(metric: OwnMetric, samples: list[Values]) -> OwnMetric:
    with_values = [each for each in samples if np.isfinite(each.numbers).any()]
    if with_values:
        are_truths = all(each.are_truths for each in with_values)
    else:
        are_truths = any(each.are_truths for each in samples)
    rounds_by_place = any(each.rounds_by_place for each in samples)
    return replace(metric, is_share=metric.is_share or are_truths, rounds_by_place=rounds_by_place)


def _check_names(own_metrics: list[OwnMetric]) -> None:
    first_of_name: dict[str, tuple[str, str]] = {}
    for own in own_metrics:
        name_and_unit = own.name, own.metric.unit
        if first_of_name.setdefault(names.plain(own.name), name_and_unit) != name_and_unit:
            raise InputError(
                f"two own metrics are called {own.name}, but differ in unit, kind or spelling. Rename one.",
                OwnMetric.naming.key,
            )
