"""The points of an experiment: one for each combination of its variants and swept values."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..base.errors import InputError
from ..base.limits import MOST_POINTS
from ..base.rules import layered, unchecked
from ..engine.jobs.job import Job
from .goals.aim import Aim
from .goals.targets import Target
from .spec import OWN_METRICS, Experiment, Variant
from .sweep.keys import HOUSE_RULES, POLICIES, VARIANT, RuleKey, SweptKey, WholeKey
from .sweep.parameters import varied_house_rules, varied_policies, with_seats_apart
from .sweep.pruning import points_meeting


class Point(NamedTuple):
    """One set of rules and policies to play."""

    setting: dict[str, Any]  # what tells it from the other points, by the text of each key
    job: Job


@dataclass(frozen=True)
class Combination:
    """A variant, and a value for each swept key. The empty one stands for the experiment with nothing varied."""

    variant_name: str = ""
    variant: Variant = field(default_factory=Variant)
    values: dict[SweptKey, Any] = field(default_factory=dict)


class Plan:
    """The numbered points of an experiment. They are made on demand, so a large grid takes no memory."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self._variants = list(experiment.variants.items()) or [("", Variant())]
        axes: list[Sequence[object]] = [self._variants, *(axis.values for axis in experiment.sweep)]
        grid_size = math.prod(map(len, axes))

        # A search has no use for a point whose deck, say, is sure to miss its target.
        self.pruned_by = _target_on_a_count(experiment)
        self._grid_numbers: Sequence[int] = range(grid_size)
        if self.pruned_by:
            self._grid_numbers = points_meeting(self.pruned_by, axes, self._count_at)
        elif grid_size > MOST_POINTS:
            sizes = " × ".join(f"{axis.key} ({len(axis.values):,})" for axis in experiment.sweep)
            raise InputError(f"sweep has {grid_size:,} points: {sizes}. The limit is {MOST_POINTS:,}.", "sweep")
        self.size = len(self._grid_numbers)
        self.dropped = grid_size - self.size

    def __iter__(self) -> Iterator[Point]:
        return map(self.point, range(self.size))

    @property
    def aim(self) -> Aim:
        """The table [tune], with its keys spelt as the settings have them."""
        return self.experiment.tune.among(list(self.setting(0)))

    @cached_property
    def baseline(self) -> Job:
        """The experiment with nothing varied, or the first point if that makes no sense alone. It is unseated."""
        try:
            return self._adapting_job(Combination())
        except InputError:
            return self._adapting_job(self.combination(0))

    @cached_property
    def base(self) -> Point:
        """The baseline, ready to play."""
        return Point({}, self.baseline.in_seat_order())

    def cells(self, key: str) -> list[Any]:
        """A swept key's values as settings show them. Any other key has just None."""
        if key == VARIANT:
            return list(self.experiment.variants)
        for axis in self.experiment.sweep:
            if axis.key == key:
                return [axis.cell(value) for value in axis.values]
        return [None]

    def point(self, number: int) -> Point:
        """One point, ready to play."""
        return Point(self.setting(number), self.unseated(number).in_seat_order())

    def setting(self, number: int) -> dict[str, Any]:
        """What tells a point from the others."""
        combination = self.combination(number)
        setting: dict[str, Any] = {}
        if self.experiment.variants:
            setting[VARIANT] = combination.variant_name
        for axis in self.experiment.sweep:
            setting[axis.key] = axis.cell(combination.values[axis.swept])
        return setting

    def unseated(self, number: int) -> Job:
        """A point's job, with policies that were given by seat still in that form."""
        return self.job(self.combination(number))

    def job(self, combination: Combination) -> Job:
        """The unseated job of any combination. Swept keys that it has no value for are left as in the baseline."""
        job = self._adapting_job(combination)
        adapt = combination.variant.adapt
        if adapt is None:
            adapt = self.experiment.adapt
        if adapt:
            return job
        return job.frozen_at(self.baseline.rules)

    def combination(self, number: int) -> Combination:
        """The variant and the swept values of a point."""
        return self._in_grid(self._grid_numbers[number])

    def rule_keys(self, combination: Combination) -> dict[str, Any]:
        """The rules that are set: those of [rules], then the variant's, then the swept ones."""
        swept = {str(key): value for key, value in combination.values.items() if isinstance(key, RuleKey)}
        return layered(self.experiment.rules, combination.variant.rules) | swept

    def plugins(self, combination: Combination, key: str) -> tuple[Any, ...]:
        """The policies, house rules or own metrics as they were given, before any parameter is swept."""
        unswept = combination.variant.plugins.get(key, getattr(self.experiment, key))
        plugins: tuple[Any, ...] = combination.values.get(WholeKey(key), unswept)
        return plugins

    def _in_grid(self, grid_number: int) -> Combination:
        """The last axis varies fastest, and the variant slowest."""
        values = {}
        for axis in reversed(self.experiment.sweep):
            grid_number, index = divmod(grid_number, len(axis.values))
            values[axis.swept] = axis.values[index]
        return Combination(*self._variants[grid_number], values)

    def _count_at(self, grid_number: int) -> int:
        assert self.pruned_by and self.pruned_by.focus.metric.count
        model: type = self.experiment.game.rules
        rules = unchecked(model).build(self.rule_keys(self._in_grid(grid_number)))
        return self.pruned_by.focus.metric.count(rules)

    def _adapting_job(self, combination: Combination) -> Job:
        experiment, variant, values = self.experiment, combination.variant, combination.values
        for key in map(str, values):
            if key in variant.rules or key in variant.plugins:
                raise InputError(f"{key} is both swept and set by the variant. Keep one of the two.", key)
        rules = experiment.game.rules.build(self.rule_keys(combination))
        policies = self.plugins(combination, POLICIES) or experiment.lineup
        # The baseline has the same entries as the points, so that they can be compared with it one by one.
        policies = with_seats_apart(policies, (axis.swept for axis in experiment.sweep), rules.players)
        return Job(
            game=experiment.game,
            rules=rules,
            policies=varied_policies(policies, values, rules.players),
            seed=experiment.seed,
            core=experiment.metrics == "core",
            house_rules=varied_house_rules(self.plugins(combination, HOUSE_RULES), values),
            own_metrics=self.plugins(combination, OWN_METRICS),
        )


def _target_on_a_count(experiment: Experiment) -> Target | None:
    """In a search, the first target that the rules alone decide."""
    if not experiment.is_search:
        return None
    return next((target for target in experiment.targets if target.focus.metric.count), None)
