"""What the policies pick in every position of a chain, and so the chance of each transition."""

import itertools
from typing import TypeAlias

import numpy as np

from ....base.arrays import Array
from ....base.errors import InputError
from ....engine.jobs.asking import ask_directly
from ....plugins.policy import Lineup, Policy
from ..policies import FIRST_FREE, Tactics, tactics_of
from ..rules import ALL_FREE, BLUE, FREE_COLOURS, RED, TUTTUGO, TuttugoRules
from ..view import CHIP
from .chain import Chain
from .rounds import HEADS_UP, NO_CHIP, Positions, pickers

# [position, row, colour]: the chance that the colour is picked. Colours count from blue here. Row 0 is for the first
# pick, and the others are for the second, by the colour that is gone. The third picker gets what is left.
Picks: TypeAlias = Array


def all_pick_alike(rules: TuttugoRules, seats: Lineup) -> bool:
    """Whether it makes no difference to a pick which seat makes it."""
    tactics = set(_known_tactics(rules, seats))
    err_alike = len({policy.mistakes for policy in seats}) == 1 or not rules.die.picks_matter
    return len(tactics) == 1 and None not in tactics and err_alike


def picks_of(rules: TuttugoRules, seats: Lineup, now: Positions) -> Picks:
    """What these policies pick in each position, their mistakes included."""
    first, second, _ = pickers(now).T
    picks = np.zeros((len(first), 4, 3))
    by_seat = _known_tactics(rules, seats)
    for row, picker in enumerate([first, second, second, second]):
        free = ALL_FREE & ~(1 << row >> 1)  # without the bit of the colour that is gone, if any
        at_random = np.isin(range(BLUE, TUTTUGO), FREE_COLOURS[free]) / free.bit_count()
        chances = np.vstack([at_random, np.eye(3)])  # of each colour, by what tactics say: AT_RANDOM, or a colour
        picks[:, row] = chances[FIRST_FREE[free]]  # where nobody picks, any colour will do
        for seat, tactics in enumerate(by_seat):
            rows = np.flatnonzero(picker == seat)
            meant = chances[tactics[free] if tactics else _asked(rules, seats[seat], seat, now.select(rows), free)]
            picks[rows, row] = meant + seats[seat].mistakes * (at_random - meant)
    return picks


def chip_chances(rules: TuttugoRules) -> Array:
    """[first pick, second pick, chip]: the chance that a branch's chip has the colour rolled. It is 1 for NO_CHIP."""
    red, *colours, _ = rules.die.chances
    chances = np.zeros((3, 3, NO_CHIP + 1))
    for first, second, third in itertools.permutations(range(3)):
        chances[first, second] = red, colours[first], colours[second], colours[third], 1
    return chances


def transition_chances(chain: Chain, picks: Picks) -> Array:
    """The chance of each transition under these picks."""
    rules = chain.rules
    both_picks = picks[:, 0, :, None] * picks[:, 1:]
    by_chip = np.einsum("pfs,fsc->pc", both_picks, chip_chances(rules))
    by_chip[:, [RED, NO_CHIP]] = rules.die.chances[RED], 1  # free of rounding, since no pick changes them
    chances: Array = chain.chance * by_chip[chain.source, chain.chip]
    return chances


def _known_tactics(rules: TuttugoRules, seats: Lineup) -> list[Tactics | None]:
    """Each seat's tactics, or None if its pick depends on more than the free chips. On an even die all are the same."""
    if any(policy.is_learned and not policy.answering(CHIP) for policy in seats):
        raise InputError("policy learned cannot be solved. Use `run`.")
    by_seat = [tactics_of(policy, rules, seat) for seat, policy in enumerate(seats, 1)]
    if rules.die.picks_matter:
        return by_seat
    return [tactics and FIRST_FREE for tactics in by_seat]


def _asked(rules: TuttugoRules, policy: Policy, seat: int, now: Positions, free: int) -> Array:
    """The colour that a designer's policy picks in each position, from one set of free chips."""
    if not len(now.stage):
        return np.zeros(0, np.int64)
    fields = {name: getattr(now, name) for name in ("roller", "streak", "ante")}
    fields |= {"dd": now.stacks, "pot": now.pot(rules), "heads_up": now.stage == HEADS_UP}
    fields |= {"backwards": now.direction < 0, "free": np.full(len(now.stage), free)}
    answers, drew_random_numbers = ask_directly(policy.answering(CHIP) or policy, CHIP, rules, seat, fields)
    if drew_random_numbers:
        raise InputError(f"policy {policy.label} draws random numbers, so it cannot be solved. Use `run`.")
    if not np.isin(answers, FREE_COLOURS[free]).all():
        raise InputError(f"policy {policy.label} picks a chip that is not in view.free. Use `run` to find such a game.")
    return answers
