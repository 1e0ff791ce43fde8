"""The settings among which one is chosen: those of the grid, and the base rules in each of their circumstances."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...base.aliases import Setting
from ...base.containers import distinct, part_of, without
from ...base.errors import InputError
from ...engine.jobs.job import Job
from ...engine.jobs.seating import entries_of
from ...experiment.goals.choosing import circumstances_in, distances, gap, is_circumstance
from ...experiment.plan import Plan, Point
from ...experiment.spec import OWN_METRICS, Variant
from ...experiment.sweep.axes import Axis
from ...experiment.sweep.keys import HOUSE_RULES, POLICIES, VARIANT, HouseRuleParameter, RuleKey
from ...play.work import Dispatcher
from ...plugins.policy import MISTAKES
from ...store.records import BASE_VARIANT
from ..playing import own_code_fails

Candidate = tuple[Point, ...]  # one setting of the keys that are chosen: its point at each value of `for_all`


class Candidates:
    """The points of a plan, and their base rules, whether or not the grid has those.

    The base rules of a point are [rules] in that point's circumstances: with its table, its players and its pace,
    and with its values of the `given` keys, which are not the designer's to choose.
    """

    def __init__(self, plan: Plan, given: Sequence[str], dispatcher: Dispatcher | None = None) -> None:
        """With a `dispatcher`, base rules are left out where the designer's code fails under them."""
        self.plan = plan
        self.given = given
        self._shared_keys = [key for key in plan.keys if key in (*given, VARIANT) or is_circumstance(key)]
        self._circumstances = plan.varying(self._shared_keys)
        self._bases: dict[str, Point] = {}  # by circumstances

        by_setting = {repr(point.setting): point for point in plan.points}
        for circumstances, base in self._base_rules():
            if repr(base.setting) in by_setting or not (
                dispatcher and own_code_fails(base.job.practised_in(base.job_under_base_rules), dispatcher)
            ):
                base = by_setting.setdefault(repr(base.setting), base)
                self._bases[self._circumstances_of(circumstances)] = base
                self._bases[self._circumstances_of(base)] = base  # its variant may go by another name
        self.points = list(by_setting.values())  # the grid's come first
        self.outside_the_grid = self.points[len(plan.points) :]

    def case_of(self, point: Point) -> Setting:
        """A point's values of the given keys."""
        return part_of(point.setting, self.given)

    def choice_of(self, point: Point) -> Setting:
        """A point's values of the other keys."""
        return without(point.setting, self.given)

    def base_of(self, point: Point) -> Point | None:
        """A point's base rules. None if they cannot be played in its circumstances."""
        return self._bases.get(self._circumstances_of(point))

    def bases_of(self, points: Iterable[Point]) -> Candidate:
        """The base rules of those points that have any."""
        return tuple(filter(None, map(self.base_of, points)))

    @cached_property
    def distances(self) -> dict[Point, float]:
        """How far each point is from [rules]."""
        return distances_from_rules(self.plan, self.points)

    def by_case(self, for_all: str = "") -> list[list[Candidate]]:
        """The candidates, nearest first, for each combination of the given keys other than `for_all`."""
        plan, target = self.plan, self.plan.pruned_by
        found = _joined(plan.points, for_all)
        for bases in map(self.bases_of, _joined(self._circumstances, for_all)):
            if not target or all(target.allows(plan.count(base)) for base in bases):
                found.append(bases)
        size = len(plan.varying([for_all]))
        found = [candidate for candidate in distinct(found) if len(candidate) == size]

        if all(map(is_circumstance, self.given)):  # they add the same to every distance of a case
            distance = self.distances
        else:
            distance = distances_from_rules(plan, self.points, self.given)
        found.sort(key=lambda each: (round(sum(map(distance.__getitem__, each)), 9), each != self.bases_of(each)))

        for_each = [key for key in self.given if key != for_all]
        cases: dict[str, list[Candidate]] = {repr(case.setting): [] for case in plan.varying(for_each)}
        for candidate in found:
            cases[repr(part_of(candidate[0].setting, for_each))].append(candidate)
        return list(cases.values())

    def _circumstances_of(self, point: Point) -> str:
        return repr(part_of(point.setting, self._shared_keys))

    def _base_rules(self) -> Iterator[tuple[Point, Point]]:
        """Each of the circumstances in which the base rules can be played, with those as a point of the whole grid."""
        chooses_variant = VARIANT in self._shared_keys and VARIANT not in self.given
        names: dict[str, str] = {}  # a variant that changes no rule lends the base rules its name
        if chooses_variant:
            for point in filter(is_playable, self._circumstances):
                names.setdefault(_identity(point), point.setting[VARIANT])

        for circumstances in self._circumstances:
            base = circumstances
            if chooses_variant:
                base = replace(base, variant=_without_rule_changes(base.variant))
            if not is_playable(base):
                continue
            job = base.unseated_job()
            setting = {}
            for axis in self.plan.axes:
                setting[axis.key] = base.setting[axis.key] if axis.key in base.setting else _cell_in(job, axis)
            if chooses_variant:
                name = BASE_VARIANT if base.variant == Variant() else f"{setting[VARIANT]}, with the {BASE_VARIANT}"
                setting[VARIANT] = names.setdefault(_identity(base), name)
            yield circumstances, replace(base, setting=setting)


def distances_from_rules(plan: Plan, points: Sequence[Point], given: Sequence[str] = ()) -> dict[Point, float]:
    """How far each point is from [rules], with its values of any `given` keys, which may bring rules of their own."""
    baseline = _values(plan.baseline)
    cases = filter(is_playable, plan.varying(given)) if given else ()
    origins = {repr(case.setting): _values(case.unseated_job()) for case in cases}

    def with_origin(point: Point) -> tuple[Setting, Setting]:
        return _values(point.unseated_job()), origins.get(repr(part_of(point.setting, given)), baseline)

    return dict(zip(points, distances(map(with_origin, points), len(points)), strict=True))


def _joined(points: Iterable[Point], for_all: str) -> list[Candidate]:
    """Joins the points that differ only in `for_all`."""
    groups = defaultdict(list)
    for point in points:
        groups[repr(point.setting | {for_all: None})].append(point)
    return list(map(tuple, groups.values()))


def is_playable(point: Point) -> bool:
    """A point that lacks some swept keys may make no sense without them."""
    with suppress(InputError):
        point.job.check()
        return True
    return False


def _identity(point: Point) -> str:
    """It is the same for variants that play alike."""
    return repr(point.setting | {VARIANT: None}) + point.job.digest


def _without_rule_changes(variant: Variant) -> Variant:
    kept = [POLICIES, "adapt"]
    if HOUSE_RULES not in variant.keys:  # own metrics that come with house rules may read what those keep
        kept.append(OWN_METRICS)
    return Variant(circumstances_in(variant.rules), part_of(variant.keys, kept))


def _cell_in(job: Job, axis: Axis) -> Any:
    """A job's value of a swept rule or house rule, as results show it. None for a parameter that it lacks."""
    if isinstance(axis.swept, RuleKey):
        value = job.rules.value(axis.key)
        as_listed = (each for each in axis.values if not gap(each, value))  # the grid may have 4 as [4, 4, 4, 4]
        return axis.cell(next(as_listed, value))
    if axis.key == HOUSE_RULES:
        return axis.cell(job.house_rules)
    return _values(job).get(axis.key)


def _values(job: Job) -> Setting:
    """All that a sweep can vary in a job, by key."""
    values = job.rules.flat()
    values[POLICIES] = [policy.with_place(policy.name) for policy in job.policies]
    for place, policy in entries_of(job.policies).items():
        for name, value in ({MISTAKES: 0} | policy.defaults | policy.given).items():
            values[f"{place}.{name}"] = value
    values[HOUSE_RULES] = " ".join(rule.name for rule in job.house_rules)
    for rule in job.house_rules:
        for name, value in rule.parameters.items():
            values[str(HouseRuleParameter(rule.name, name))] = value
    values["frozen"] = bool(job.practice) or any(policy.solved_for for policy in job.policies)
    return values
