"""Finds the compiled code that answers for each seat."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from ..base.arrays import Array
from .calls import Entry
from .policy import Policy


def callees(policies: Mapping[int, Policy], decision: str) -> Array:
    """For policies by seat, a row for each distinct function: its address, its arguments' and a bit for each seat."""
    seats: Counter[tuple[int, int]] = Counter()
    for seat, policy in policies.items():
        answering = policy.answering(decision)
        if answering:
            seats[entry_for(answering, decision).addresses] += 1 << seat
        elif decision in policy.learner:
            seats[policy.learner[decision]] += 1 << seat
    return np.array([(*addresses, bits) for addresses, bits in seats.items()], np.int64).reshape(-1, 3)


def entry_for(policy: Policy, decision: str) -> Entry:
    """The compiled entry for a decision. It is called with a window's record, and a bit for each of its seats."""
    from .policy_entry import compiled_policy  # which needs numba

    return compiled_policy(policy, decision)
