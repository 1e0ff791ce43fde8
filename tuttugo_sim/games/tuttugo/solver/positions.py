"""The rules again, for the solver: every way that one round can go, for many positions at once.

This shares no code with `mechanics`, so that a mistake in either shows as a disagreement.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array
from ..rules import TuttugoRules

TABLE, HEADS_UP, OVER = range(3)


class Positions(NamedTuple):
    """Positions between rounds, a row each. The pot is whatever is not in the stacks."""

    stacks: Array  # [position, seat]
    stage: Array
    roller: Array
    rival: Array  # 0 at the table
    direction: Array  # 1 or -1; 1 in heads-up
    streak: Array
    ante: Array  # 0 at the table

    def only(self, chosen: Array) -> "Positions":
        return Positions(*(column[chosen] for column in self))

    def stack_of(self, seats: Array) -> Array:
        stacks: Array = self.stacks[np.arange(len(seats)), seats]
        return stacks


class Branch(NamedTuple):
    """One way for a round to go. `chip` is 0 for red, and 1 to 3 for the colours in the order they are picked."""

    rows: Array  # which of the positions can go this way
    after: Positions
    chip: int | None  # None if the chance does not depend on the picks
    chance: Array | float = 1.0


def opening(rules: TuttugoRules) -> Positions:
    duel = rules.players == 2
    ante = min(rules.first_ante, rules.highest_ante) * duel
    return Positions(*(np.array([each]) for each in (rules.stacks, HEADS_UP * duel, 0, int(duel), 1, 0, ante)))


def _round_the_table(now: Positions) -> Array:
    """[position, place]: the seats after the roller in the current direction, and the roller last."""
    players = now.stacks.shape[1]
    seats: Array = (now.roller[:, None] + now.direction[:, None] * np.arange(1, players + 1)) % players
    return seats


def _nth(seats: Array, among: Array, place: int) -> Array:
    """The `place`th of `seats` for which `among` holds, or -1."""
    found = among & (among.cumsum(axis=1) == place)
    return np.where(found.any(axis=1), (seats * found).sum(axis=1), -1)


def pickers(now: Positions) -> Array:
    """[position, 3]: the seats that pick first, second and third, or -1."""
    seats = _round_the_table(now)[:, :-1]
    holding = (np.take_along_axis(now.stacks, seats, axis=1) > 0) & (now.stack_of(now.roller) > 0)[:, None]
    at_table = np.stack([_nth(seats, holding, place) for place in (1, 2, 3)], axis=1)
    return np.where((now.stage == HEADS_UP)[:, None], np.stack([now.roller, now.rival, now.rival], axis=1), at_table)


def _is(seats: Array, players: int) -> Array:
    marks: Array = seats[:, None] == np.arange(players)
    return marks


def _give_pot(rules: TuttugoRules, now: Positions, takers: Array) -> Positions:
    pot = rules.total_dd - now.stacks.sum(axis=1)
    return now._replace(stacks=now.stacks + _is(takers, rules.players) * pot[:, None])


def ante_paid(now: Positions) -> Array:
    paid: Array = np.minimum(now.ante, np.minimum(now.stack_of(now.roller), now.stack_of(now.rival)))
    return paid


def branches(rules: TuttugoRules, now: Positions) -> Iterator[Branch]:
    at_table, holds = now.stage == TABLE, now.stack_of(now.roller) > 0
    for chosen, ways in ((at_table & holds, _holder_rolls), (at_table & ~holds, _broke_rolls)):
        if len(rows := np.flatnonzero(chosen)):
            for way in ways(rules, now.only(rows), rows):
                yield way._replace(after=_end_table_round(rules, way.after))
    if len(rows := np.flatnonzero(now.stage == HEADS_UP)):
        yield from _heads_up(rules, now.only(rows), rows)


def _chance_of_t(rules: TuttugoRules) -> float:
    return rules.die.tuttugo / sum(rules.die.faces)


def _holder_rolls(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    owners = [now.roller, *pickers(now).T]
    paying = sum(_is(seats, rules.players) for seats in owners[1:])
    paid = now._replace(stacks=np.maximum(now.stacks - paying * rules.stake, 0))
    for chip, takers in enumerate(owners):
        yield Branch(rows, _give_pot(rules, paid, takers)._replace(streak=0 * now.streak), chip)
    yield from _full_t(rules, paid, rows)


def _broke_rolls(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    yield Branch(rows, now._replace(streak=0 * now.streak), None, 1 - _chance_of_t(rules))
    taken = np.minimum(now.stacks, rules.steal)
    robbed = now._replace(stacks=now.stacks - taken + _is(now.roller, rules.players) * taken.sum(axis=1)[:, None])
    if rules.broke_tuttugo_counts:
        yield from _full_t(rules, robbed, rows)
    else:
        yield Branch(rows, robbed._replace(streak=0 * now.streak), None, _chance_of_t(rules))


def _full_t(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    chance, double = _chance_of_t(rules), now.streak == 1
    now = now._replace(
        direction=np.where(double & rules.double_flips_twice, now.direction, -now.direction),
        streak=np.where(double & rules.streak_resets, 0, 1),
    )
    seats = _round_the_table(now)
    hopeful = (np.take_along_axis(now.stacks, seats, axis=1) == 0) & double[:, None]
    rolls = hopeful.sum(axis=1)
    yield Branch(rows, now, None, chance * (1 - chance) ** rolls)
    for place in range(1, rolls.max() + 1):
        some = np.flatnonzero(rolls >= place)
        rescued = _give_pot(rules, now.only(some), _nth(seats[some], hopeful[some], place))
        yield Branch(rows[some], rescued, None, chance * (1 - chance) ** (place - 1) * chance)


def _end_table_round(rules: TuttugoRules, now: Positions) -> Positions:
    seats = _round_the_table(now)
    holding = np.take_along_axis(now.stacks, seats, axis=1) > 0
    holders, pot_is_empty = holding.sum(axis=1), now.stacks.sum(axis=1) == rules.total_dd
    duel, over = holders == 2, (holders == 1) & (pot_is_empty | rules.lone_holder_wins)
    return Positions(
        now.stacks,
        np.select([duel, over], [HEADS_UP, OVER], TABLE),
        np.where(duel | over, _nth(seats, holding, 1), seats[:, 0]),
        np.where(duel, _nth(seats, holding, 2), 0),
        np.where(duel | over, 1, now.direction),
        np.where(duel | over, 0, now.streak),
        duel * min(rules.first_ante, rules.highest_ante),
    )


def _heads_up(rules: TuttugoRules, now: Positions, rows: Array) -> Iterator[Branch]:
    """When a game is over, `roller` is its winner."""
    both = _is(now.roller, rules.players) | _is(now.rival, rules.players)
    paid = now._replace(stacks=now.stacks - both * ante_paid(now)[:, None])
    raised = np.minimum(now.ante * rules.ante_factor + rules.ante_step, rules.highest_ante)
    for chip, takers in (*enumerate([now.roller, *pickers(now).T]), (None, np.full(len(rows), -1))):
        after = _give_pot(rules, paid, takers)
        over = after.stacks.max(axis=1) == rules.total_dd
        after = after._replace(
            stage=np.where(over, OVER, HEADS_UP),
            roller=np.where(over, after.stacks.argmax(axis=1), now.rival),
            rival=np.where(over, 0, now.roller),
            ante=np.where(over, 0, raised),
        )
        yield Branch(rows, after, chip, _chance_of_t(rules) if chip is None else 1.0)
