"""The rules again, for the solver: every way that one round can go, for many positions at once.

This shares no code with the kernel, so that a mistake in either shows as a disagreement.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array
from ..rules import TUTTUGO, TuttugoRules

AT_TABLE, HEADS_UP, OVER = range(3)  # the stages of a game
NO_SEAT = -1
NO_CHIP = 4  # as a branch's chip: its chance does not depend on the picks


class Positions(NamedTuple):
    """Positions between rounds, a row each. The pot is whatever is not in the stacks."""

    stacks: Array  # [position, seat]
    stage: Array
    roller: Array  # the winner, once the game is over
    rival: Array  # 0 at the table
    direction: Array  # 1 or -1; 1 in heads-up
    streak: Array
    ante: Array  # 0 at the table

    @classmethod
    def single(
        cls,
        stacks: tuple[int, ...],
        stage: int,
        roller: int,
        rival: int = 0,
        direction: int = 1,
        streak: int = 0,
        ante: int = 0,
    ) -> "Positions":
        """One position."""
        return cls(*(np.array([value]) for value in (stacks, stage, roller, rival, direction, streak, ante)))

    def select(self, rows: Array) -> "Positions":
        """Those in the given rows."""
        return Positions(*(column[rows] for column in self))

    def stack_of(self, seats: Array) -> Array:
        """The DD of one seat in each position."""
        stacks: Array = self.stacks[np.arange(len(seats)), seats]
        return stacks

    def pot(self, rules: TuttugoRules) -> Array:
        """The DD in the pot."""
        pot: Array = rules.total_dd - self.stacks.sum(axis=1)
        return pot


class Branch(NamedTuple):
    """One way for a round to go."""

    rows: Array  # which of the positions can go this way
    after: Positions
    # The chip whose colour is rolled: 0 is red, and 1 to 3 are the others in the order that they are picked.
    chip: int = NO_CHIP
    chance: Array | float = 1.0  # with a chip, the chance of its colour is still to be multiplied in


def opening(rules: TuttugoRules) -> Positions:
    """The position in which a game starts."""
    if rules.players == 2:
        return Positions.single(rules.stacks, HEADS_UP, roller=0, rival=1, ante=rules.opening_ante)
    return Positions.single(rules.stacks, AT_TABLE, roller=0)


def branches(rules: TuttugoRules, now: Positions) -> Iterator[Branch]:
    """Every way that the next round can go from these positions."""
    at_table = now.stage == AT_TABLE
    roller_holds = now.stack_of(now.roller) > 0
    for is_of_kind, kind_of_round in (
        (at_table & roller_holds, _holder_rolls),
        (at_table & ~roller_holds, _broke_rolls),
        (now.stage == HEADS_UP, _heads_up),
    ):
        rows = np.flatnonzero(is_of_kind)
        if len(rows):
            yield from kind_of_round(rules, now.select(rows), rows)


def chip_owners(now: Positions) -> Array:
    """[position, 3]: the seats that get the first, second and third chip after red, or NO_SEAT."""
    others = _round_the_table(now)[:, :-1]
    roller_holds = now.stack_of(now.roller) > 0
    may_pick = (np.take_along_axis(now.stacks, others, axis=1) > 0) & roller_holds[:, None]
    at_table = np.stack([_nth(others, may_pick, n) for n in (1, 2, 3)], axis=1)
    in_heads_up = np.stack([now.roller, now.rival, now.rival], axis=1)
    return np.where((now.stage == HEADS_UP)[:, None], in_heads_up, at_table)


def pickers(now: Positions) -> Array:
    """[position, 3]: the seats that pick first, second and third, or NO_SEAT. A heads-up rival gets what is left."""
    seats = chip_owners(now)
    seats[now.stage == HEADS_UP, 1:] = NO_SEAT
    seats[now.stage == OVER] = NO_SEAT
    return seats


def ante_paid(now: Positions) -> Array:
    """What each finalist pays: the ante, or the shorter stack."""
    paid: Array = np.minimum(now.ante, np.minimum(now.stack_of(now.roller), now.stack_of(now.rival)))
    return paid


def _holder_rolls(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    owners = chip_owners(now).T
    pays = sum(_mask(rules, seats) for seats in owners)
    paid = now._replace(stacks=np.maximum(now.stacks - pays * rules.stake, 0))
    for chip, takers in enumerate([now.roller, *owners]):
        yield Branch(rows, _end_table_round(rules, _give_pot(rules, paid, takers), streak=0), chip)
    yield from _full_t(rules, paid, rows)


def _broke_rolls(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    chance_of_t = rules.die.chances[TUTTUGO]
    yield Branch(rows, _end_table_round(rules, now, streak=0), chance=1 - chance_of_t)
    taken = np.minimum(now.stacks, rules.steal)
    stolen = _mask(rules, now.roller) * taken.sum(axis=1)[:, None]
    robbed = now._replace(stacks=now.stacks - taken + stolen)
    if rules.broke_tuttugo_counts:
        yield from _full_t(rules, robbed, rows)
    else:
        yield Branch(rows, _end_table_round(rules, robbed, streak=0), chance=chance_of_t)


def _full_t(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    """A T that flips the direction. If it is a double, each broke player in turn may be the one who is rescued."""
    chance_of_t = rules.die.chances[TUTTUGO]
    double = now.streak == 1
    now = now._replace(direction=np.where(double & rules.double_flips_twice, now.direction, -now.direction))
    streak = np.where(double & rules.streak_resets, 0, 1)
    seats = _round_the_table(now)
    gets_a_roll = (np.take_along_axis(now.stacks, seats, axis=1) == 0) & double[:, None]
    rescue_rolls = gets_a_roll.sum(axis=1)
    yield Branch(rows, _end_table_round(rules, now, streak), chance=chance_of_t * (1 - chance_of_t) ** rescue_rolls)
    for n in range(1, rescue_rolls.max() + 1):
        some = np.flatnonzero(rescue_rolls >= n)
        rescued = _give_pot(rules, now.select(some), _nth(seats[some], gets_a_roll[some], n))
        chance = chance_of_t * (1 - chance_of_t) ** (n - 1) * chance_of_t
        yield Branch(rows[some], _end_table_round(rules, rescued, streak[some]), chance=chance)


def _end_table_round(rules: TuttugoRules, now: Positions, streak: Array | int) -> Positions:
    """The game is over, heads-up begins, or the die passes on."""
    seats = _round_the_table(now)
    holds = np.take_along_axis(now.stacks, seats, axis=1) > 0
    holders = holds.sum(axis=1)
    heads_up = holders == 2
    over = (holders == 1) & ((now.pot(rules) == 0) | rules.lone_holder_wins)
    leaves_table = heads_up | over
    return Positions(
        stacks=now.stacks,
        stage=np.select([heads_up, over], [HEADS_UP, OVER], AT_TABLE),
        roller=np.where(leaves_table, _nth(seats, holds, 1), seats[:, 0]),
        rival=np.where(heads_up, _nth(seats, holds, 2), 0),
        direction=np.where(leaves_table, 1, now.direction),
        streak=np.where(leaves_table, 0, streak),
        ante=heads_up * rules.opening_ante,
    )


def _heads_up(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    finalists = _mask(rules, now.roller) | _mask(rules, now.rival)
    paid = now._replace(stacks=now.stacks - finalists * ante_paid(now)[:, None])
    for chip, takers in enumerate([now.roller, *chip_owners(now).T]):
        yield Branch(rows, _end_heads_up_round(rules, _give_pot(rules, paid, takers)), chip)
    yield Branch(rows, _end_heads_up_round(rules, paid), chance=rules.die.chances[TUTTUGO])


def _end_heads_up_round(rules: TuttugoRules, now: Positions) -> Positions:
    """The game is over, or the ante rises and the rival rolls."""
    over = now.stacks.max(axis=1) == rules.total_dd
    raised = np.minimum(now.ante * rules.ante_factor + rules.ante_step, rules.highest_ante)
    return now._replace(
        stage=np.where(over, OVER, HEADS_UP),
        roller=np.where(over, now.stacks.argmax(axis=1), now.rival),
        rival=np.where(over, 0, now.roller),
        ante=np.where(over, 0, raised),
    )


def _give_pot(rules: TuttugoRules, now: Positions, takers: Array) -> Positions:
    """Where the taker is NO_SEAT, the pot stays."""
    return now._replace(stacks=now.stacks + _mask(rules, takers) * now.pot(rules)[:, None])


def _round_the_table(now: Positions) -> Array:
    """[position, n]: the seats after the roller in the current direction, and the roller last."""
    players = now.stacks.shape[1]
    seats: Array = (now.roller[:, None] + now.direction[:, None] * np.arange(1, players + 1)) % players
    return seats


def _nth(seats: Array, counts: Array, n: int) -> Array:
    """In each row of `seats`, the nth that `counts`, from 1, or NO_SEAT."""
    is_nth = counts & (counts.cumsum(axis=1) == n)
    return np.where(is_nth.any(axis=1), (seats * is_nth).sum(axis=1), NO_SEAT)


def _mask(rules: TuttugoRules, seats: Array) -> Array:
    """[position, seat]: true for the one seat that `seats` has for the position."""
    mask: Array = seats[:, None] == np.arange(rules.players)
    return mask
