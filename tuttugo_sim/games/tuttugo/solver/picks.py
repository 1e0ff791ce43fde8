"""What the policies pick in every position of a chain, and so the chance of each transition."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....base.errors import InputError
from ....jit.compiling import Array
from ....jit.steps.lanes import POOL
from ....plugins.policy import Policy
from ....plugins.policy_calls import ask_directly
from ..policies import AT_RANDOM, FIRST_FREE, Tactics, tabulated
from ..rules import BLUE, RED, TuttugoRules
from ..view import ALL_FREE, FREE_COLOURS, POSITION
from .chain import Chain
from .rounds import HEADS_UP, NO_CHIP, Positions, pickers

# The orders in which the three chips can be picked. Colours count from blue here.
ORDERS = tuple(itertools.permutations(range(3)))
_ASKED_TOGETHER = 100_000


class Picks(NamedTuple):
    """The chance that each colour is picked. The third picker gets what is left."""

    first: Array  # [position, colour]
    second: Array  # [position, colour picked first, colour]


def all_pick_alike(rules: TuttugoRules, seats: Sequence[Policy]) -> bool:
    """Whether it makes no difference to a pick which seat makes it."""
    tactics = set(_known_tactics(rules, seats))
    err_alike = len({policy.mistakes for policy in seats}) == 1 or not rules.die.picks_matter
    return len(tactics) == 1 and None not in tactics and err_alike


def picks_of(rules: TuttugoRules, seats: Sequence[Policy], now: Positions) -> Picks:
    """What these policies pick in each position, their mistakes included."""
    by_seat = _known_tactics(rules, seats)

    def chances(picker: Array, free: int) -> Array:
        is_free = (free >> np.arange(3)) & 1
        at_random = is_free / is_free.sum()
        found = np.tile(_certainly(FIRST_FREE[free]), (len(picker), 1))  # where nobody picks, any colour will do
        for seat, tactics in enumerate(by_seat):
            rows = np.flatnonzero(picker == seat)
            if tactics is None:
                meant = _certainly(_asked(rules, seats[seat], seat, now.select(rows), free))
            elif tactics[free] == AT_RANDOM:
                meant = at_random
            else:
                meant = _certainly(tactics[free])
            found[rows] = meant + seats[seat].mistakes * (at_random - meant)
        return found

    first, second, _ = pickers(now).T
    seconds = [chances(second, ALL_FREE ^ (1 << gone)) for gone in range(3)]
    return Picks(chances(first, ALL_FREE), np.stack(seconds, axis=1))


def chip_chances(rules: TuttugoRules, order: Sequence[int]) -> Array:
    """By a branch's chip: the chance that its colour is rolled, after picks in this order. It is 1 for NO_CHIP."""
    red, *colours, _ = rules.die.chances
    return np.array([red, *(colours[colour] for colour in order), 1])


def transition_chances(rules: TuttugoRules, chain: Chain, picks: Picks) -> Array:
    """The chance of each transition under these picks."""
    by_chip = np.tile([rules.die.chances[RED], 0, 0, 0, 1], (len(chain.keys), 1))
    for order in ORDERS:
        chance_of_order = picks.first[:, order[0]] * picks.second[:, order[0], order[1]]
        by_chip[:, 1:NO_CHIP] += chance_of_order[:, None] * chip_chances(rules, order)[1:NO_CHIP]
    transitions = chain.transitions
    chances: Array = transitions.chance * by_chip[transitions.source, transitions.chip]
    return chances


def _known_tactics(rules: TuttugoRules, seats: Sequence[Policy]) -> list[Tactics | None]:
    """Each seat's tactics, or None if its pick depends on more than the free chips. On an even die all are the same."""
    by_seat = [policy.tactics(rules) or tabulated(policy, rules, seat) for seat, policy in enumerate(seats, 1)]
    if rules.die.picks_matter:
        return by_seat
    return [tactics and FIRST_FREE for tactics in by_seat]


def _certainly(colour: Array | int) -> Array:
    """The chances of a pick that is sure to be this colour."""
    return np.asarray(np.eye(3)[colour - BLUE])


def _asked(rules: TuttugoRules, policy: Policy, seat: int, now: Positions, free: int) -> Array:
    """The colour that a designer's policy picks in each position, from one set of free chips."""
    answers = np.zeros(len(now.stage), np.int64)
    for start in range(0, len(answers), _ASKED_TOGETHER):
        rows = np.arange(start, min(start + _ASKED_TOGETHER, len(answers)))
        padded = np.resize(rows, math.ceil(len(rows) / POOL) * POOL)
        shown = _as_shown(rules, now.select(padded), free)
        ask_directly(policy, "pick", seat, shown)
        if shown["draws"].any():
            raise InputError(f"policy {policy.label} draws random numbers, so it cannot be solved. Use `run`.")
        answers[rows] = shown["answer"].ravel()[: len(rows)]
    if not np.isin(answers, FREE_COLOURS[free, : free.bit_count()]).all():
        raise InputError(f"policy {policy.label} picks a chip that is not in view.free. Use `run` to find such a game.")
    return answers


def _as_shown(rules: TuttugoRules, now: Positions, free: int) -> Array:
    """The positions as a policy is shown them: a record for each POOL of them, with one in each lane."""
    shown = np.zeros(len(now.stage) // POOL, POSITION)
    shown["players"], shown["free"], shown["die"] = rules.players, free, rules.die.faces
    shown["stacks"][:, : rules.players] = now.stacks.reshape(-1, POOL, rules.players).swapaxes(1, 2)
    columns = now._asdict() | {"pot": now.pot(rules), "heads_up": now.stage == HEADS_UP}
    for name in ("pot", "heads_up", "roller", "direction", "streak", "ante"):
        shown[name] = columns[name].reshape(-1, POOL)
    return shown
