"""The points of an experiment: one for each combination of its variants and swept values."""

import itertools
import math
import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..base.aliases import Keys, Setting
from ..base.containers import part_of
from ..base.errors import InputError
from ..base.limits import TooManyPoints, check_points
from ..base.rules import PLAYERS, PRESET, layered, without_sizes_of
from ..engine.jobs.job import Job
from ..measure.metrics import exact_figure
from .goals.aim import Aim
from .goals.targets import Target
from .spec import OWN_METRICS, Experiment, Variant
from .sweep.axes import Axis
from .sweep.keys import HOUSE_RULES, POLICIES, VARIANT, RuleKey, SweptKey
from .sweep.parameters import varied_house_rules, varied_policies, with_seats_apart
from .sweep.pruning import combinations_meeting

_SAMPLE = 64


@dataclass(frozen=True, eq=False)
class Point:
    """One set of rules and policies: the experiment with a variant and some swept values laid over it.

    Its job is made on demand, so that a large grid takes little memory.
    """

    plan: "Plan"
    setting: Setting  # what tells it from the other points, as results show it
    variant: Variant
    values: dict[SweptKey, Any]  # a swept key that it lacks stays as in the baseline

    @property
    def job(self) -> Job:
        """Its games, ready to play."""
        return self.unseated_job().in_seat_order()

    def unseated_job(self) -> Job:
        """Its job, with policies that were given by seat still in that form."""
        if self.given("adapt"):
            return self.adapting_job()
        return self.adapting_job().frozen_at(self.plan.baseline.rules).practised_in(self.job_under_base_rules)

    def job_under_base_rules(self) -> Job:
        """The job in which learners that do not adapt learn: [rules], at this point's table and with its policies.

        It keeps the point's house rules if those bring a decision, and its rules if [rules] cannot seat its players.
        """
        job, base = self.adapting_job(), self.plan.baseline
        rules = job.rules
        with suppress(InputError):
            rules = job.game.rules.build(self.plan.experiment.rules | {PLAYERS: job.rules.players})
        brings_a_decision = job.house_decisions.keys() - base.house_decisions.keys()
        house_rules = self.given(HOUSE_RULES) if brings_a_decision else base.house_rules
        policies = self.given(POLICIES) or self.plan.experiment.lineup
        return replace(job, rules=rules, house_rules=house_rules, policies=policies)

    def adapting_job(self) -> Job:
        """Its unseated job, with any solved policies solved for its own rules."""
        experiment = self.plan.experiment
        for key in self.setting:
            if key in self.variant.rules or key in self.variant.keys:
                raise InputError(f"{key} is both swept and set by the variant. Keep one of the two.", key)
        rules = experiment.game.rules.build(self.rule_keys())
        # The baseline has the same entries as the points, so that they can be compared with it one by one.
        policies = with_seats_apart(self.given(POLICIES) or experiment.lineup, experiment.sweep, rules.players)
        return Job(
            game=experiment.game,
            rules=rules,
            policies=varied_policies(policies, self.values, rules.players),
            seed=experiment.seed,
            core=experiment.metrics == "core",
            house_rules=varied_house_rules(self.given(HOUSE_RULES), self.values),
            own_metrics=self.given(OWN_METRICS),
            requested=experiment.requested,
        )

    def rule_keys(self) -> Keys:
        """The rules that are set: those of [rules], then the variant's, then the swept ones."""
        swept = {str(key): value for key, value in self.values.items() if isinstance(key, RuleKey)}
        return without_sizes_of(layered(self.plan.experiment.rules, self.variant.rules), swept) | swept

    def given(self, key: str) -> Any:
        """Its `adapt`, or one of its lists of plugins as that was given, before any parameter is swept."""
        unswept = self.variant.keys.get(key, getattr(self.plan.experiment, key))
        return self.values.get(key, unswept)


class Plan:
    """The points of an experiment, in the order of its grid: the variant varies slowest, and the last key fastest."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.axes = list(experiment.sweep)
        if experiment.variants:
            self.axes.insert(0, Axis(VARIANT, tuple(experiment.variants)))
        self.keys = [axis.key for axis in self.axes]
        self.base = Point(self, {}, Variant(keys={"adapt": True}), {})  # the experiment with nothing varied

        self.aim = experiment.tune.among(self.keys) if experiment.is_search else Aim()
        self.size = math.prod(len(axis.values) for axis in self.axes)
        self.pruned_by = self._pruning_target()
        self.is_explored = False  # it is too large to list, so its points are a sample until a search picks its own
        try:
            self.points = self._every_point()
        except TooManyPoints:
            if not experiment.is_search:
                raise
            self.is_explored = True
        self.is_explored = self.is_explored or 0 < self.aim.budget < len(self.points)
        if self.is_explored:
            self.points = self._sample()
        self.dropped = 0 if self.is_explored else self.size - len(self.points)

    def _pruning_target(self) -> Target | None:
        """A search has no use for a point whose deck, say, is sure to miss its target."""
        for target in self.experiment.targets if self.experiment.is_search else ():
            metric = target.quantity.metric
            if metric.count:
                printed = self.experiment.game.rules.build(part_of(self.experiment.rules, [PRESET]))
                return target.resolved([exact_figure(metric.name, metric.count(printed))])
        return None

    def _every_point(self) -> list[Point]:
        if not self.pruned_by:
            check_points(self.size, "from " + " × ".join(f"{axis.key} ({len(axis.values):,})" for axis in self.axes))
            return self.varying(self.keys)
        values = [axis.values for axis in self.axes]
        kept = combinations_meeting(self.pruned_by, values, lambda each: self.count(self._point(self.axes, each)))
        return [self._point(self.axes, each) for each in kept]

    def _sample(self) -> list[Point]:
        """Some points at random, for the checks, at each value of the given keys."""
        given = [axis for axis in self.axes if axis.key in self.aim.given_keys]
        cases = list(itertools.product(*(range(len(axis.values)) for axis in given)))
        check_points(len(cases), "in for_each and for_all alone")
        generator = random.Random(self.experiment.seed)
        points = []
        for case in cases * math.ceil(_SAMPLE / len(cases)):
            places = {axis.key: generator.randrange(len(axis.values)) for axis in self.axes}
            points.append(self.point_at(places | {axis.key: place for axis, place in zip(given, case, strict=True)}))
        return points

    def point_at(self, places: Mapping[str, int]) -> Point:
        """The point that has the value in that place of each axis."""
        return self._point(self.axes, [axis.values[places[axis.key]] for axis in self.axes])

    def with_points(self, points: list[Point]) -> "Plan":
        """An explored plan, with the points that its search has picked."""
        picked = copy(self)
        picked.points = points
        return picked

    @cached_property
    def baseline(self) -> Job:
        """The unseated job of `base`, or of the first point if [rules] makes no sense alone."""
        try:
            return self.base.adapting_job()
        except InputError:
            return self.points[0].adapting_job()

    def varying(self, keys: Sequence[str]) -> list[Point]:
        """A point for each combination of only these keys. In an explored plan, for each that its points have."""
        axes = [axis for axis in self.axes if axis.key in keys]
        if self.is_explored:
            having = {repr(part_of(point.setting, keys)): point for point in self.points}
            return [self._point(axes, [point.values[axis.swept] for axis in axes]) for point in having.values()]
        return [self._point(axes, values) for values in itertools.product(*(axis.values for axis in axes))]

    def count(self, point: Point) -> int:
        """A point's figure for the target that prunes the grid, whether or not its rules make sense."""
        assert self.pruned_by and self.pruned_by.quantity.metric.count
        return self.pruned_by.quantity.metric.count(self.experiment.game.rules.unchecked().build(point.rule_keys()))

    def _point(self, axes: Sequence[Axis], values: Iterable[Any]) -> Point:
        setting = {}
        swept = {}
        for axis, value in zip(axes, values, strict=True):
            setting[axis.key] = axis.cell(value)
            swept[axis.swept] = value
        variant = self.experiment.variants[setting[VARIANT]] if VARIANT in setting else Variant()
        return Point(self, setting, variant, swept)
