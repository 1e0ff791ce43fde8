"""The built-in ways to pick a chip."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from ...base.errors import EndlessError, PolicyError
from ...base.kinds import Choice
from ...engine.jobs.asking import ask_directly
from ...plugins.policy import Policy
from ...plugins.policy_calls import entry_for
from .rules import BLUE, COLOURS, FREE_COLOURS, TuttugoRules
from .view import CHIP, INTERFACE

Tactics = tuple[int, ...]  # the colour to pick from each set of free chips, by the set's bits
AT_RANDOM = 0  # in tactics, where red could never be
_CHOICES = (0b011, 0b101, 0b110, 0b111)  # the sets with more than one chip


def _preferring(rank: Callable[[int], Any]) -> Tactics:
    """Tactics that pick the free colour with the lowest rank."""
    return tuple(min(colours, key=rank, default=BLUE) for colours in FREE_COLOURS)


FIRST_FREE = _preferring(lambda colour: colour)


@INTERFACE.built_in()
def likeliest(rules: TuttugoRules) -> Tactics:
    """Picks the colour with most faces; in a tie the first of blue, green, yellow."""
    return _preferring(lambda colour: -rules.die.faces[colour])


@INTERFACE.built_in()
def unlikeliest(rules: TuttugoRules) -> Tactics:
    """Picks the colour with fewest faces."""
    return _preferring(lambda colour: rules.die.faces[colour])


@INTERFACE.built_in()
def random(rules: TuttugoRules) -> Tactics:
    """Picks any free colour, evenly."""
    return (AT_RANDOM,) * 8


@INTERFACE.built_in(colour=Choice(COLOURS[BLUE:]))
def favourite(rules: TuttugoRules, colour: str = "green") -> Tactics:
    """Picks that colour if it is free, and otherwise as likeliest."""
    return _preferring(lambda each: (COLOURS[each] != colour, -rules.die.faces[each]))


learned = INTERFACE.learned()
BUILT_IN = (likeliest, unlikeliest, random, favourite, learned)


def tactics_of(policy: Policy, rules: TuttugoRules, seat: int) -> Tactics | None:
    """A seat's tactics, or None if its function must be asked at each pick."""
    answering = policy.answering(CHIP)
    return _tabulated(answering, rules, seat) if answering else cast(Tactics, policy.tactics(rules))


def _tabulated(policy: Policy, rules: TuttugoRules, seat: int) -> Tactics | None:
    """Tactics for a designer's policy that looks only at the free chips, the die and its seat.

    The compiled policy is asked once for each choice. Any failure just means that the kernel must ask it.
    """
    code = policy.code[CHIP]
    entry_for(policy, CHIP)  # so that code that cannot be compiled is explained
    fields = code.fields_read
    if code.uses_global_generator or code.opaque or fields is None or not fields <= {"free", "options", "die", "seat"}:
        return None
    try:
        answers = ask_directly(policy, CHIP, rules, seat - 1, {"free": np.array(_CHOICES)})
    except EndlessError:
        raise
    except PolicyError:
        return None
    tactics = list(FIRST_FREE)
    for free, colour in zip(_CHOICES, answers.moves.tolist(), strict=True):
        if colour not in FREE_COLOURS[free]:
            return None
        tactics[free] = colour
    return tuple(tactics)
