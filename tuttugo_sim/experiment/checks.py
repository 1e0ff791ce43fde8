"""Checks every point of a plan before any game is played."""

from ..base.errors import InputError, PolicyError
from ..base.progress import WARNING, tell
from ..base.rules import Rules
from ..measure.wording import counted, setting_text
from .plan import Plan
from .reach import Reach
from .sampling import sampled
from .spec import Experiment
from .sweep.keys import RuleKey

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
    if experiment.every_own_metric:
        return Plan(sampled(experiment, plan))
    return plan


def _check_points(plan: Plan) -> None:
    if plan.experiment.question.searches:
        _ = plan.aim  # refuses keys that are not swept
    errors = {}
    reach = Reach(plan)
    idle_rules = dict.fromkeys(_rules_asked_for(plan), "")  # a warning for each that has been idle at every point
    warnings: dict[str, None] = {}
    for number in range(plan.size):
        try:
            unseated = plan.unseated(number)
            job = unseated.in_seat_order()
            job.check()
            _check_focuses(plan.experiment, job.rules)
            idle_rules = job.idle(idle_rules)
            warnings |= dict.fromkeys(job.warnings())
            reach.add(plan.combination(number), unseated)
        except InputError as error:
            if plan.size == 1 or isinstance(error, PolicyError):
                raise
            errors[number] = InputError(str(error), error.key)  # without its traceback, which holds the whole job
    if errors:
        raise _unplayable(plan, errors)
    reach.check()
    for warning in (*idle_rules.values(), *warnings, *reach.warnings()):
        tell(WARNING + warning)


def _unplayable(plan: Plan, errors: dict[int, InputError]) -> InputError:
    """One error that names the first few points that cannot be played."""
    named = list(errors)[:_MOST_POINTS_NAMED]
    lines = [f"{len(errors):,} of {counted(plan.size, 'point')} cannot be played:"]
    lines += [f"  {setting_text(plan.setting(number))}: {errors[number]}" for number in named]
    if len(errors) > len(named):
        lines.append(f"  and {len(errors) - len(named):,} more.")
    return InputError("\n".join(lines), errors[named[0]].key)


def _rules_asked_for(plan: Plan) -> list[str]:
    """The rules that the designer set. Of rules written out in full, as in a result, only the changed ones count."""
    experiment = plan.experiment
    keys = list(experiment.rules)
    if set(keys) >= set(experiment.game.rules().flat()):
        keys = list(plan.baseline.rules.given())
    for variant in experiment.variants.values():
        keys += variant.rules
    return keys + [axis.key for axis in experiment.sweep if isinstance(axis.swept, RuleKey)]


def _check_focuses(experiment: Experiment, rules: Rules) -> None:
    """Refuse a figure that is shown or aimed at, and that these rules do not have."""
    for focus in experiment.focuses:
        if focus.seat and focus.seat > rules.players:
            raise InputError(f"{focus.key} does not exist with {rules.players} players.", focus.key)
        if not focus.metric.exists_for(rules):
            needs = focus.metric.needs
            raise InputError(f"{focus.key} needs the rule {needs}: {rules.key(needs).kind.allowed}.", focus.key)
