"""How far each point of a plan lies from its baseline."""

from typing import Any

import numpy as np

from ..engine.job import Job
from ..engine.seating import entries_of
from ..experiment.plan import Plan
from ..jit.compiling import Array
from ..plugins.policy import MISTAKES


def _values(job: Job) -> dict[str, Any]:
    values = job.rules.flat() | {"policies": [policy.with_place(policy.name) for policy in job.policies]}
    for place, policy in entries_of(job.policies).items():
        values |= {f"{place}.{name}": value for name, value in ({MISTAKES: 0} | policy.defaults | policy.given).items()}
    values["house_rules"] = " ".join(rule.name for rule in job.house_rules)
    for rule in job.house_rules:
        values |= {f"house_rule.{rule.name}.{name}": value for name, value in rule.parameters.items()}
    return values | {"frozen": any(policy.solved_for for policy in job.policies)}


def gap(one: Any, other: Any) -> float:
    try:
        return float(np.abs(np.subtract(one, other)).sum())
    except (TypeError, ValueError):  # words, switches, or lists of different lengths
        return 1.0


def distances(plan: Plan) -> Array:
    """Each key adds up to 1: its change, over its largest change in the plan."""
    base = _values(plan.baseline)
    gaps: dict[str, Array] = {}
    for number in range(plan.size):
        for key, value in _values(plan.unseated(number)).items():
            if value != base.get(key):
                gaps[key] = gaps[key] if key in gaps else np.zeros(plan.size)
                gaps[key][number] = gap(value, base.get(key))
    total: Array = sum((each / each.max() for each in gaps.values() if each.max()), np.zeros(plan.size)).round(9)
    return total
