"""The built-in ways to pick a chip. A plan is the colour picked from each set of free chips."""

from collections.abc import Callable
from types import SimpleNamespace

import numpy as np

from ...base.kinds import Choice
from ...jit.memory import read_only
from ...plugins.policy import Policy
from .rules import BLUE, COLOURS, GREEN, YELLOW, TuttugoRules
from .view import FREE_COLOURS, INTERFACE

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
    """A plan for a designer's policy that looks only at the free chips, the die and its seat.

    It is tried on a view with nothing else in it. Any failure just means that the kernel must ask it.
    """
    code, picks = policy.code["pick"], [BLUE]
    if code.uses_global_generator:
        return None
    arguments, die = [policy.parameters[name] for name in code.parameters], read_only(np.array(rules.die.faces))
    for free in range(1, 8):
        colours = read_only(FREE_COLOURS[free, : free.bit_count()])
        try:
            view = SimpleNamespace(free=colours, die=die, seat=seat)
            picked = code.function.py_func(view, *arguments) if len(colours) > 1 else colours[0]
        except Exception:
            return None
        if not isinstance(picked, int | np.integer) or picked not in colours:
            return None
        picks.append(int(picked))
    return tuple(picks)
