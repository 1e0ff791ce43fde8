"""The built-in ways to pick a chip. A plan is the colour picked from each set of free chips."""

from collections.abc import Callable

import numpy as np

from ...base.errors import EndlessError
from ...base.kinds import Choice
from ...jit.steps.lanes import POOL
from ...plugins.policy import Policy
from ...plugins.policy_calls import ask_directly, entry_for
from .rules import BLUE, COLOURS, GREEN, YELLOW, TuttugoRules
from .view import FREE_COLOURS, INTERFACE, POSITION

Tactics = tuple[int, ...]
AT_RANDOM = 0  # in a plan, where red could never be


def _preferring(rank: Callable[[int], object]) -> Tactics:
    order = sorted((BLUE, GREEN, YELLOW), key=rank)  # type: ignore[arg-type]
    return (BLUE, *(next(colour for colour in order if free >> colour - 1 & 1) for free in range(1, 8)))


FIRST_FREE = _preferring(lambda colour: colour)


@INTERFACE.table()
def likeliest(rules: TuttugoRules) -> Tactics:
    """Picks the colour with most faces; in a tie the first of blue, green, yellow."""
    return _preferring(lambda colour: -rules.die.faces[colour])


@INTERFACE.table()
def unlikeliest(rules: TuttugoRules) -> Tactics:
    """Picks the colour with fewest faces."""
    return _preferring(lambda colour: rules.die.faces[colour])


@INTERFACE.table()
def random(rules: TuttugoRules) -> Tactics:
    """Picks any free colour, evenly."""
    return (AT_RANDOM,) * 8


@INTERFACE.table(colour=Choice(COLOURS[BLUE:]))
def favourite(rules: TuttugoRules, colour: str = "green") -> Tactics:
    """Picks that colour if it is free, and otherwise as likeliest."""
    return _preferring(lambda each: (COLOURS[each] != colour, -rules.die.faces[each]))


BUILT_IN = (likeliest, unlikeliest, random, favourite)


def tabulated(policy: Policy, rules: TuttugoRules, seat: int) -> Tactics | None:
    """Tactics for a designer's policy that looks only at the free chips, the die and its seat.

    The compiled policy is asked once for each choice. Any failure just means that the kernel must ask it.
    """
    code = policy.code["pick"]
    entry_for(policy, "pick")  # so that code that cannot be compiled is explained
    fields = code.fields_read
    if code.uses_global_generator or code.opaque or fields is None or not fields <= {"free", "die", "seat"}:
        return None
    choices = [free for free in range(8) if free.bit_count() > 1]
    shown = np.zeros(1, POSITION)
    shown["free"], shown["die"] = np.resize(choices, POOL), rules.die.faces
    try:
        ask_directly(policy, "pick", seat - 1, shown)
    except EndlessError:
        raise
    except Exception:
        return None
    picks = dict(zip(choices, shown["answer"][0].tolist(), strict=False))
    if any(picked not in FREE_COLOURS[free, : free.bit_count()] for free, picked in picks.items()):
        return None
    return tuple(picks.get(free, first) for free, first in enumerate(FIRST_FREE))
