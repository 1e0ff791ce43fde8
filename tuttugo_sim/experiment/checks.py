"""Checks every point of a plan before any game is played."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ..base import names
from ..base.containers import distinct
from ..base.errors import InputError, PolicyError
from ..base.progress import warn
from ..base.rules import Rules
from ..engine.jobs.job import Job
from ..engine.jobs.seating import LAST, OTHERS, has_a_seat
from ..measure.wording import counted, listed, setting_text
from ..plugins.house.entries import decisions_of
from .plan import Plan, Point
from .sampling import sampled
from .spec import Experiment
from .sweep.keys import HOUSE_RULES, POLICIES, HouseRuleParameter, PolicyParameter, RuleKey, SweptKey
from .sweep.parameters import has_parameter, keys_reaching_a_seat

_MOST_POINTS_NAMED = 5


def checked_plan(experiment: Experiment) -> Plan:
    """The experiment's plan. It refuses what makes no sense, and warns of what was probably not meant."""
    experiment.check()
    try:
        plan = Plan(experiment)
        _check_points(plan)
    except InputError as error:
        for file in reversed(experiment.rules_files):
            if file.line_of(error.key):
                with file.locating():
                    raise
        raise
    _warn_of_unasked(experiment)
    if experiment.every_own_metric:
        return Plan(sampled(experiment, ((point.setting, point.job) for point in plan.points)))
    return plan


def warn_of_unseated(is_seated: Mapping[str, bool]) -> None:
    """Warn of each entry of `policies` that never plays. The entries are given by their labels."""
    for label in is_seated:
        if not is_seated[label]:
            warn(f"{POLICIES}: {label} covers no seat, since every seat has another entry.")


def _warn_of_unasked(experiment: Experiment) -> None:
    """Warn of each decision that a policy answers and that no setting asks, whose name may be misspelt."""
    rules = (*experiment.every(HOUSE_RULES), *experiment.compared_rules)
    answered = distinct((policy.subject, name) for policy in experiment.every(POLICIES) for name in policy.code)
    for subject, name in answered:
        if name not in experiment.game.interface.decisions:
            asked = distinct(each for rule in rules for each, _ in decisions_of(rule))
            if name not in asked:
                warn(f"{subject} answers '{name}', which no house rule asks. {names.suggestion(name, asked)}")


def _check_points(plan: Plan) -> None:
    errors = {}
    reach = _Reach()
    # Why each of these rules is absent, or idle, for as long as it has been so at every point.
    absent = {axis.key: "" for axis in plan.axes if isinstance(axis.swept, RuleKey)}
    idle_rules = dict.fromkeys(_rules_set(plan), "") | absent
    warnings = Counter[str]()  # at how many points each holds
    for point in plan.points:
        try:
            unseated = point.unseated_job()
            job = unseated.in_seat_order()
            job.check()
            _check_quantities(plan.experiment, job.rules)
            idle_rules = job.idle(idle_rules)
            absent = {key: job.rules.why_absent(key) for key in absent if job.rules.why_absent(key)}
            warnings.update(distinct(job.warnings()))
            reach.add(point, unseated)
        except InputError as error:
            if len(plan.points) == 1 or isinstance(error, PolicyError):
                raise
            errors[point] = InputError(str(error), error.key)  # without its traceback, which holds the whole job
    if errors and not (plan.is_explored and len(errors) < len(plan.points)):  # a search passes over such points
        raise _unplayable(plan, errors)
    reach.check()
    idle_rules |= {key: f"{key} can have no effect, as {why} at every point." for key, why in absent.items()}
    for warning in idle_rules.values():
        warn(warning)
    for warning, points in warnings.items():
        warn(warning if points == len(plan.points) else f"at {counted(points, 'point')} of the sweep, {warning}")
    reach.warn()


def _unplayable(plan: Plan, errors: dict[Point, InputError]) -> InputError:
    """One error that names the first few points that cannot be played."""
    named = list(errors)[:_MOST_POINTS_NAMED]
    lines = [f"{len(errors):,} of {counted(len(plan.points), 'point')} cannot be played:"]
    lines += [f"  {setting_text(point.setting)}: {errors[point]}" for point in named]
    if len(errors) > len(named):
        lines.append(f"  and {len(errors) - len(named):,} more.")
    return InputError("\n".join(lines), errors[named[0]].key)


def _rules_set(plan: Plan) -> list[str]:
    """Those under [rules] and [variants]. Of rules written out in full, as in a result, only the changed ones count."""
    experiment = plan.experiment
    keys = list(experiment.rules)
    if set(keys) >= set(experiment.game.rules().flat()):
        keys = list(plan.baseline.rules.given())
    for variant in experiment.variants.values():
        keys += variant.rules
    return keys


def _check_quantities(experiment: Experiment, rules: Rules) -> None:
    """Refuse a figure that is shown or aimed at, and that these rules do not have."""
    for quantity in experiment.quantities:
        if quantity.seat and quantity.seat > rules.players:
            raise InputError(f"{quantity.key} does not exist with {rules.players} players.", quantity.key)
        if not quantity.metric.exists_for(rules):
            needs = quantity.metric.needs
            raise InputError(f"{quantity.key} needs the rule {needs}: {rules.key(needs).kind.allowed}.", quantity.key)


class _Reach:
    """Finds the swept keys and the entries of `policies` that reach nobody, over the points that are added to it."""

    def __init__(self) -> None:
        self._reaching: set[SweptKey] = set()
        self._tables_missed: dict[SweptKey, set[int]] = defaultdict(set)
        self._overruled: dict[SweptKey, list[str]] = {}  # for a swept list, the elements that are set apart from it
        self._is_seated: dict[str, bool] = defaultdict(bool)  # by the label of an entry

    def add(self, point: Point, job: Job) -> None:
        """Take note of one point, whose job is unseated."""
        players = job.rules.players
        for key in point.values:
            if self._reaches(key, point, job):
                self._reaching.add(key)
            else:
                self._tables_missed[key].add(players)

        for label, is_seated in has_a_seat(point.given(POLICIES), players).items():
            self._is_seated[label] |= is_seated

    def check(self) -> None:
        """Refuse a key that reaches nobody at any point, since all its values would play the same games."""
        for key in self._tables_missed:
            if key not in self._reaching:
                raise InputError(f"{key} is swept, but {self._why_nobody(key)}.", str(key))

    def warn(self) -> None:
        """Warn of what reaches less than it seems to. A parameter that only some variants have is no surprise."""
        for key in self._tables_missed:
            if isinstance(key, PolicyParameter) and key.place:
                warn(f"{key} changes nothing at some points: {self._why_nobody(key)}.")
        for key, elements in self._overruled.items():
            warn(f"the lists that are swept for {key} give way to {listed(elements)}.")
        warn_of_unseated(self._is_seated)

    def _reaches(self, key: SweptKey, point: Point, job: Job) -> bool:
        match key:
            case PolicyParameter():
                return key in keys_reaching_a_seat(job.policies, point.values, job.rules.players)
            case HouseRuleParameter():
                return any(has_parameter(rule, key) for rule in job.house_rules)
            case RuleKey(rule, element=None):
                set_apart = [each for each in point.rule_keys() if each.rpartition(".")[0] == rule]
                if set_apart and isinstance(point.values[key], tuple):
                    self._overruled[key] = set_apart
                return not set_apart or len(set_apart) < len(job.rules.value(rule))
        return True

    def _why_nobody(self, key: SweptKey) -> str:
        tables = f"with {listed(sorted(self._tables_missed[key]), 12, 'or')} players"
        match key:
            case PolicyParameter(place=place) if place in (LAST, OTHERS):
                return f"`{place}` covers no seat {tables}, since every seat has another entry or key"
            case PolicyParameter():
                return "it reaches no seat, since no policy in play has it, or a key for the seat wins over it"
            case HouseRuleParameter():
                return f"that rule is not among the {HOUSE_RULES} at any point"
        return "each of its elements is also set, and an element wins over the whole"
