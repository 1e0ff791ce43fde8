"""Finds a house rule's compiled moments, and what they do."""

from collections.abc import Sequence

import numpy as np

from ...base.arrays import Array
from ..calls import Entry
from ..window.traced import WindowUse
from .rule import HouseRule
from .table import REMEMBER


def uses_of(rule: HouseRule) -> list[WindowUse]:
    """What each moment of a pinned rule does with its table. This compiles it."""
    return [entry_for(rule, moment).source.use for moment in rule.code]


def decisions_of(rule: HouseRule) -> list[tuple[str, str]]:
    """The name of each decision that a pinned rule can ask, and the method that does."""
    return [decision for use in uses_of(rule) for decision in use.decisions.items()]


def only_measures(rule: HouseRule) -> bool:
    """Whether a pinned rule does nothing but remember."""
    return all(use.actions <= {REMEMBER} for use in uses_of(rule))


def callees(rules: Sequence[HouseRule], moment: str) -> Array:
    """A row for each rule that has this moment: its entry's addresses and its number."""
    rows = [(*entry_for(rule, moment).addresses, number) for number, rule in enumerate(rules) if moment in rule.code]
    return np.array(rows, np.int64).reshape(-1, 3)


def entry_for(rule: HouseRule, moment: str) -> Entry:
    """The compiled entry for a moment. It is called with a window's record, and the rule's number."""
    from .compiling import compiled_rule  # which needs numba

    return compiled_rule(rule, moment)
