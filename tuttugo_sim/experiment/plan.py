"""The points of an experiment. They are made on demand, so a large grid takes no memory."""

import math
from collections.abc import Iterator
from contextlib import nullcontext
from functools import cached_property
from typing import Any, NamedTuple

from ..base.errors import InputError, PolicyError
from ..base.limits import MOST_POINTS
from ..base.progress import WARNING, tell
from ..base.rules import Rules, layered, unchecked
from ..engine.job import Job
from ..measure.wording import counted, setting_text
from .aim import Aim
from .axes import HOUSE_RULES, POLICIES
from .sampling import sampled
from .sieve import sifted
from .spec import OWN_METRICS, Experiment, Variant
from .swept_parameters import doubtful_keys, varied_house_rules, varied_policies
from .targets import Target

VARIANT = "variant"
_MOST_NAMED = 5


class Point(NamedTuple):
    setting: dict[str, Any]  # the columns that tell it from the others
    job: Job


class Plan:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self._variants = experiment, list(experiment.variants.items()) or [("", Variant())]
        self._rule_keys = [axis.key for axis in experiment.sweep if axis.is_rule]
        whole = len(self._variants) * math.prod(len(axis.values) for axis in experiment.sweep)
        # A search has no use for a point whose deck, say, is sure to miss its target.
        searches = experiment.question.searches
        self.sieve = next((target for target in experiment.targets if target.focus.metric.count and searches), None)
        self._kept = self._sifted(self.sieve) if self.sieve else None
        self.size = whole if self._kept is None else len(self._kept)
        self.dropped = whole - self.size
        if self.size > MOST_POINTS:
            sizes = " × ".join(f"{axis.key} ({len(axis.values):,})" for axis in experiment.sweep)
            raise InputError(f"sweep has {self.size:,} points: {sizes}. The limit is {MOST_POINTS:,}.", "sweep")

    def _sifted(self, target: Target) -> list[int]:
        experiment = self.experiment
        model: type = experiment.game.rules

        def count_at(number: int) -> int:
            keys = self._rules_given(*self._in_grid(number)[1:])
            return target.focus.metric.count(unchecked(model).build(keys)) if target.focus.metric.count else 0

        return sifted([self._variants, *(axis.values for axis in experiment.sweep)], count_at, target)

    @property
    def aim(self) -> Aim:
        return self.experiment.tune.among(list(self.setting(0)))

    def cells(self, key: str) -> list[Any]:
        """A swept key's values as results show them. Any other key has just None."""
        found = [axis.cell(value) for axis in self.experiment.sweep if axis.key == key for value in axis.values]
        return list(self.experiment.variants) if key == VARIANT else found or [None]

    def __iter__(self) -> Iterator[Point]:
        return map(self.point, range(self.size))

    @cached_property
    def baseline(self) -> Job:
        """The experiment with nothing swept, or the first point if that makes no sense alone. Nobody is seated yet."""
        try:
            return self._job(Variant(), {})
        except InputError:
            return self._job(*self._choices(0)[1:])

    @cached_property
    def base(self) -> Point:
        return Point({}, self.baseline.in_seat_order())

    def _choices(self, number: int) -> tuple[dict[str, Any], Variant, dict[str, Any]]:
        return self._in_grid(number if self._kept is None else self._kept[number])

    def _in_grid(self, number: int) -> tuple[dict[str, Any], Variant, dict[str, Any]]:
        chosen = {}
        for axis in reversed(self.experiment.sweep):
            number, place = divmod(number, len(axis.values))
            chosen[axis.key] = axis.values[place]
        name, variant = self._variants[number]
        cells = {axis.key: axis.cell(chosen[axis.key]) for axis in self.experiment.sweep}
        return ({VARIANT: name} if self.experiment.variants else {}) | cells, variant, chosen

    def setting(self, number: int) -> dict[str, Any]:
        return self._choices(number)[0]

    def point(self, number: int) -> Point:
        return Point(self.setting(number), self.unseated(number).in_seat_order())

    def unseated(self, number: int) -> Job:
        """With its policies as they were given."""
        _, variant, chosen = self._choices(number)
        adapts = self.experiment.adapt if variant.adapt is None else variant.adapt
        job = self._job(variant, chosen)
        return job if adapts else job.frozen_at(self.baseline.rules)

    def _rules_given(self, variant: Variant, chosen: dict[str, Any]) -> dict[str, Any]:
        swept = {key: value for key, value in chosen.items() if key in self._rule_keys}
        return layered(self.experiment.rules, variant.rules) | swept

    def _job(self, variant: Variant, chosen: dict[str, Any]) -> Job:
        experiment = self.experiment
        if both := [key for key in chosen if key in variant.rules or key in variant.plugins]:
            raise InputError(f"{both[0]} is both swept and set by the variant. Keep one of the two.", both[0])
        rules = experiment.game.rules.build(self._rules_given(variant, chosen))
        policies = varied_policies(chosen.get(POLICIES) or variant.plugins.get(POLICIES) or experiment.lineup, chosen)
        house_rules = chosen.get(HOUSE_RULES, variant.plugins.get(HOUSE_RULES, experiment.house_rules))
        house_rules = varied_house_rules(house_rules, chosen)
        own_metrics, core = variant.plugins.get(OWN_METRICS, experiment.own_metrics), experiment.metrics == "core"
        return Job(experiment.game, rules, policies, experiment.seed, core, house_rules, own_metrics)

    def check(self) -> None:
        """Names the points that make no sense, and warns of what cannot be meant, before any game is played."""
        faults, bad, idle, warnings = [], 0, dict.fromkeys(self._keys_given(), ""), dict[str, None]()
        if self.experiment.question.searches:
            _ = self.aim  # its keys must be swept
        for number in range(self.size):
            try:
                setting, job = self.point(number)
                job.check()
                self._check_focuses(job.rules)
                idle = job.idle(idle)
                warnings |= dict.fromkeys([*job.warnings(), *doubtful_keys(job.policies, setting)])
            except InputError as error:
                if self.size == 1 or isinstance(error, PolicyError):
                    raise
                bad += 1
                faults += [(self.setting(number), error)] if bad <= _MOST_NAMED else []
        if faults:
            lines = [f"  {setting_text(setting)}: {error}" for setting, error in faults]
            more = [f"  and {bad - len(faults):,} more."] if bad > len(faults) else []
            heading = f"{bad:,} of {counted(self.size, 'point')} cannot be played:"
            raise InputError("\n".join([heading, *lines, *more]), faults[0][1].key)
        for warning in (*idle.values(), *warnings):
            tell(WARNING + warning)

    def _keys_given(self) -> list[str]:
        """Rules that are written out in full, as a result has them, ask only for what differs from the defaults."""
        experiment = self.experiment
        keys = list(experiment.rules)
        if set(keys) >= set(experiment.game.rules().flat()):
            keys = list(self.baseline.rules.given())
        return [*keys, *(key for _, variant in self._variants for key in variant.rules), *self._rule_keys]

    def _check_focuses(self, rules: Rules) -> None:
        for focus in self.experiment.focuses:
            if (focus.seat or 0) > rules.players:
                raise InputError(f"{focus.key} does not exist with {rules.players} players.", focus.key)
            if not focus.metric.exists_for(rules):
                needs = focus.metric.needs
                raise InputError(f"{focus.key} needs the rule {needs}: {rules.key(needs).kind.allowed}.", focus.key)


def checked_plan(experiment: Experiment) -> Plan:
    experiment.check()
    try:
        (plan := Plan(experiment)).check()
    except InputError as error:
        files = [file for file in experiment.rules_files if file.line_of(error.key)]
        with files[-1].locating() if files else nullcontext():
            raise
    return Plan(sampled(experiment, plan)) if experiment.every_own_metric else plan
