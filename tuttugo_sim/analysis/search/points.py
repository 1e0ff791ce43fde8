"""The points that a search may play: those of the grid, and the base rules in each of their circumstances."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...base.errors import InputError
from ...base.progress import tracking
from ...engine.jobs.job import Job
from ...engine.jobs.seating import entries_of
from ...experiment.goals.choosing import distances, gap, is_circumstance
from ...experiment.plan import Combination, Plan, Point
from ...experiment.references import rule_value
from ...experiment.spec import OWN_METRICS, Variant
from ...experiment.sweep.axes import Axis
from ...experiment.sweep.keys import HOUSE_RULES, POLICIES, VARIANT, HouseRuleParameter
from ...play.work import Dispatcher, Work
from ...plugins.policy import MISTAKES
from ...store.records import BASE_VARIANT, Setting
from ..extra_runs import PILOT


class Points:
    """The points of a plan, followed by the base rules wherever the grid lacks them. Each is known by its number.

    The base rules of a point are [rules] in that point's circumstances: with its table, its players and its pace,
    and with its values of the `given` keys.
    """

    def __init__(self, plan: Plan, given: Sequence[str], dispatcher: Dispatcher | None = None) -> None:
        """With a `dispatcher`, base rules are left out where the designer's code fails under them."""
        self.plan = plan
        self.given = given
        self.settings = [plan.setting(number) for number in range(plan.size)]
        self._base_jobs: list[Job] = []  # those that the grid lacks, not yet seated
        self._bases: dict[str, int] = {}  # by circumstances
        self._kept_keys = [key for key in self.settings[0] if key in (*given, VARIANT) or is_circumstance(key)]
        self._add_bases(dispatcher)

    @property
    def outside_the_grid(self) -> range:
        return range(self.plan.size, len(self.settings))

    def point(self, number: int) -> Point:
        """One point, ready to play."""
        return Point(self.settings[number], self._unseated(number).in_seat_order())

    def case_of(self, number: int) -> Setting:
        """A point's values of the given keys."""
        return part_of(self.settings[number], self.given)

    def choice_of(self, number: int) -> Setting:
        """A point's values of the other keys."""
        return {key: value for key, value in self.settings[number].items() if key not in self.given}

    def circumstances_of(self, number: int) -> Setting:
        """A point's values of the keys that its base rules share."""
        return part_of(self.settings[number], self._kept_keys)

    def base_of(self, number: int) -> int | None:
        """The number of a point's base rules. None if they cannot be played in its circumstances."""
        return number if number >= self.plan.size else self._bases.get(repr(self.circumstances_of(number)))

    def distances_in_case(self) -> list[float]:
        """How far each point is from [rules] with its values of the given keys, which may bring rules of their own."""
        if all(map(is_circumstance, self.given)):  # they add the same to every point of a case
            return self.distances_from_rules
        cases = self._jobs_varying(self.given, self.plan.experiment.variants)
        origins = {repr(case): _values(job) for case, job in cases}
        baseline = _values(self.plan.baseline)
        numbers = range(len(self.settings))
        pairs = ((_values(self._unseated(n)), origins.get(repr(self.case_of(n)), baseline)) for n in numbers)
        return distances(pairs, len(numbers))

    @cached_property
    def distances_from_rules(self) -> list[float]:
        """How far each point is from [rules]."""
        return distances_from_rules(self.plan, self._base_jobs)

    def _unseated(self, number: int) -> Job:
        if number < self.plan.size:
            return self.plan.unseated(number)
        return self._base_jobs[number - self.plan.size]

    def _jobs_varying(self, keys: Sequence[str], variants: dict[str, Variant]) -> Iterator[tuple[Setting, Job]]:
        """[rules] with each combination of only these keys, unless it makes sense only with the other swept ones."""
        axes = [axis for axis in self.plan.experiment.sweep if axis.key in keys]
        named = variants.items() if VARIANT in keys else [("", Variant())]
        for (name, variant), *values in itertools.product(named, *(axis.values for axis in axes)):
            setting: Setting = {VARIANT: name} if VARIANT in keys else {}
            combination = Combination(name, variant)
            for axis, value in zip(axes, values, strict=True):
                setting[axis.key] = axis.cell(value)
                combination.values[axis.swept] = value
            try:
                job = self.plan.job(combination)
                job.in_seat_order().check()
            except InputError:
                continue
            yield setting, job

    def _add_bases(self, dispatcher: Dispatcher | None) -> None:
        variants = self.plan.experiment.variants
        # A variant that changes no rule lends the base rules its name.
        names: dict[str, str] = {}
        for setting, job in self._jobs_varying(self._kept_keys, variants) if variants else ():
            names.setdefault(self._identity(setting, job), setting[VARIANT])
        if VARIANT not in self.given:
            variants = {name: _without_rule_changes(variant) for name, variant in variants.items()}

        numbers = {repr(setting): number for number, setting in enumerate(self.settings)}
        for circumstances, job in self._jobs_varying(self._kept_keys, variants):
            setting = {}
            if variants:
                name = circumstances[VARIANT]
                unnamed = BASE_VARIANT if variants[name] == Variant() else f"{name}, with the {BASE_VARIANT}"
                setting[VARIANT] = names.setdefault(self._identity(circumstances, job), unnamed)
            for axis in self.plan.experiment.sweep:
                setting[axis.key] = circumstances[axis.key] if axis.key in circumstances else _cell_in(job, axis)
            if repr(setting) not in numbers:
                if dispatcher and _own_code_fails(job.in_seat_order(), dispatcher):
                    continue
                numbers[repr(setting)] = len(self.settings)
                self.settings.append(setting)
                self._base_jobs.append(job)
            self._bases[repr(circumstances)] = numbers[repr(setting)]

    def _identity(self, setting: Setting, job: Job) -> str:
        """It is the same for variants that play alike, unless they are given."""
        keys = [key for key in setting if key != VARIANT or key in self.given]
        return repr(part_of(setting, keys)) + job.in_seat_order().digest


def part_of(setting: Setting, keys: Sequence[str]) -> Setting:
    """A setting's values of these keys, in its own order."""
    return {key: value for key, value in setting.items() if key in keys}


def changes_rules(variant: Variant) -> bool:
    """Whether a variant changes more than the circumstances."""
    return not all(map(is_circumstance, [*variant.rules, *variant.plugins]))


def _without_rule_changes(variant: Variant) -> Variant:
    # Own metrics that come with house rules may read what those keep.
    kept = [POLICIES] if HOUSE_RULES in variant.plugins else [POLICIES, OWN_METRICS]
    rules = {key: value for key, value in variant.rules.items() if is_circumstance(key)}
    return replace(variant, rules=rules, plugins=part_of(variant.plugins, kept))


def _cell_in(job: Job, axis: Axis) -> Any:
    """A job's value of a swept key, as results show it. None for a parameter of a house rule that it lacks."""
    if axis.key == HOUSE_RULES:
        return axis.cell(job.house_rules)
    if isinstance(axis.swept, HouseRuleParameter):
        return _values(job).get(axis.key)
    value = rule_value(job.rules, axis.key)
    as_listed = (each for each in axis.values if not gap(each, value))  # the grid may have 4 as [4, 4, 4, 4]
    return axis.cell(next(as_listed, value))


def _values(job: Job) -> dict[str, Any]:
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
    values["frozen"] = any(policy.solved_for for policy in job.policies)
    return values


def distances_from_rules(plan: Plan, more_jobs: Sequence[Job] = ()) -> list[float]:
    """How far each point of a plan, and then each of `more_jobs`, is from [rules]."""
    baseline = _values(plan.baseline)
    jobs = itertools.chain(map(plan.unseated, range(plan.size)), more_jobs)
    return distances(((_values(job), baseline) for job in jobs), plan.size + len(more_jobs))


def _own_code_fails(job: Job, dispatcher: Dispatcher) -> bool:
    """An own metric, say, may need a house rule that only the grid has."""
    if job.own_metrics or any(plugin.code for plugin in job.plugins):
        try:
            with tracking("Trying the base rules", PILOT) as progress:
                dispatcher.all_of([Work(job, PILOT)], progress)
        except InputError:
            return True
    return False
