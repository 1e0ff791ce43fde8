"""The rules again, for the solver: every way that one round can go, for many positions at once.

This shares no code with the kernel, so that a mistake in either shows as a disagreement.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....base.arrays import Array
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

    def flags(self, seats: Array) -> Array:
        """[position, seat]: true for that one seat in each position."""
        flags: Array = seats[:, None] == np.arange(self.stacks.shape[1])
        return flags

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
    """The position in which a game starts. It is as if the last seat had just rolled, and nothing had come of it."""
    return _end_table_round(rules, Positions.single(rules.stacks, AT_TABLE, roller=rules.players - 1), streak=0)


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


def pickers(now: Positions) -> Array:
    """[position, 3]: the seats that pick first, second and third, or NO_SEAT. In heads-up only the roller picks."""
    is_roller = now.flags(now.roller)
    may_pick = np.where(now.stage[:, None] == AT_TABLE, (now.stacks > 0) & ~is_roller, is_roller)
    has_chips = (now.stage == HEADS_UP) | ((now.stage == AT_TABLE) & (now.stack_of(now.roller) > 0))
    return _in_turn(now, may_pick & has_chips[:, None])[:, :3]


def ante_paid(now: Positions) -> Array:
    """What each finalist pays: the ante, or the shorter stack."""
    paid: Array = np.minimum(now.ante, np.minimum(now.stack_of(now.roller), now.stack_of(now.rival)))
    return paid


def _holder_rolls(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    owners = pickers(now).T
    pays = sum(map(now.flags, owners))
    paid = now._replace(stacks=np.maximum(now.stacks - pays * rules.stake, 0))
    for chip, takers in enumerate([now.roller, *owners]):
        yield Branch(rows, _end_table_round(rules, _give_pot(rules, paid, takers), streak=0), chip)
    yield from _full_t(rules, paid, rows)


def _broke_rolls(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    chance_of_t = rules.die.chances[TUTTUGO]
    yield Branch(rows, _end_table_round(rules, now, streak=0), chance=1 - chance_of_t)
    taken = np.minimum(now.stacks, rules.steal)
    stolen = now.flags(now.roller) * taken.sum(axis=1)[:, None]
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
    waiting = _in_turn(now, (now.stacks == 0) & double[:, None])
    rescue_rolls = (waiting != NO_SEAT).sum(axis=1)
    yield Branch(rows, _end_table_round(rules, now, streak), chance=chance_of_t * (1 - chance_of_t) ** rescue_rolls)
    for failed in range(rescue_rolls.max()):
        some = np.flatnonzero(rescue_rolls > failed)
        rescued = _give_pot(rules, now.select(some), waiting[some, failed])
        chance = chance_of_t * (1 - chance_of_t) ** failed * chance_of_t
        yield Branch(rows[some], _end_table_round(rules, rescued, streak[some]), chance=chance)


def _end_table_round(rules: TuttugoRules, now: Positions, streak: Array | int) -> Positions:
    """The game is over, heads-up begins, or the die passes on."""
    first, second, third = _in_turn(now, now.stacks > 0).T[:3]  # holders, of whom there is always one
    heads_up = (second != NO_SEAT) & (third == NO_SEAT)
    over = (second == NO_SEAT) & ((now.pot(rules) == 0) | rules.lone_holder_wins)
    leaves_table = heads_up | over
    return Positions(
        stacks=now.stacks,
        stage=np.select([heads_up, over], [HEADS_UP, OVER], AT_TABLE),
        roller=np.where(leaves_table, first, (now.roller + now.direction) % rules.players),
        rival=np.where(heads_up, second, 0),
        direction=np.where(leaves_table, 1, now.direction),
        streak=np.where(leaves_table, 0, streak),
        ante=heads_up * rules.opening_ante,
    )


def _heads_up(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    finalists = now.flags(now.roller) | now.flags(now.rival)
    paid = now._replace(stacks=now.stacks - finalists * ante_paid(now)[:, None])
    for chip, takers in enumerate([now.roller, now.roller, now.rival, now.rival]):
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
    return now._replace(stacks=now.stacks + now.flags(takers) * now.pot(rules)[:, None])


def _in_turn(now: Positions, among: Array) -> Array:
    """[position, n]: the seats that `among` flags, from the one after the roller round to the roller, then NO_SEAT."""
    rows = np.arange(len(among))
    players = among.shape[1]
    seats = np.full((len(rows), players + 1), NO_SEAT)
    found = np.zeros_like(rows)
    for distance in range(1, players + 1):
        seat = (now.roller + now.direction * distance) % players
        is_among = among[rows, seat]
        seats[rows, found] = np.where(is_among, seat, NO_SEAT)
        found += is_among
    return seats
