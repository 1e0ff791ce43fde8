"""Lists every position that a game can reach, and the rounds that lead from one to another."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....base.arrays import Array
from ..rules import TuttugoRules
from .rounds import HEADS_UP, OVER, Positions, branches

_NO_KEYS = np.zeros(0, np.int64)


def money_unit(rules: TuttugoRules) -> int:
    """The largest amount of which every stack and payment is a multiple. A key that has no effect does not count."""
    amounts = [rules.value(key) for key in ("stake", "steal", "ante_step", "ante_cap") if not rules.why_idle(key)]
    return math.gcd(*rules.stacks, rules.opening_ante, *(min(amount, rules.total_dd) for amount in amounts))


@dataclass(frozen=True)
class Numbering:
    """Gives each position a key, which is one whole number."""

    rules: TuttugoRules
    unit: int  # DD are counted in multiples of this
    # Whether all seats pick alike. Positions are then seen from the roller, who is seat 0, with play going upwards.
    symmetric: bool

    @property
    def _shape(self) -> tuple[int, ...]:
        """How many values each stack, the stage, roller, rival, direction, streak and ante can have."""
        players = self.rules.players
        amounts = self.rules.total_dd // self.unit + 1
        return (*[amounts] * players, 3, players, players, 2, 2, amounts)

    def seats(self, now: Positions) -> Array:
        """[position, seat]: the number that the seat has in the position's key."""
        seats = np.broadcast_to(np.arange(self.rules.players), now.stacks.shape)
        if self.symmetric:
            seats = (seats - now.roller[:, None]) * now.direction[:, None] % self.rules.players
        return seats.astype(np.int8)

    def keys(self, now: Positions) -> Array:
        """The key of each position."""
        seats = self.seats(now)
        stacks = np.zeros_like(now.stacks)
        np.put_along_axis(stacks, seats, now.stacks // self.unit, axis=1)
        rows = np.arange(len(seats))
        rival = seats[rows, now.rival] * (now.stage == HEADS_UP)
        backwards = (now.direction < 0) & (not self.symmetric)
        rest = now.stage, seats[rows, now.roller], rival, backwards, now.streak, now.ante // self.unit
        return np.ravel_multi_index((*stacks.T, *rest), self._shape)

    def positions(self, keys: Array) -> Positions:
        """The position of each key."""
        *by_seat, stage, roller, rival, backwards, streak, ante = np.unravel_index(keys, self._shape)
        stacks = np.stack(by_seat, axis=1) * self.unit
        return Positions(stacks, stage, roller, rival, 1 - 2 * backwards, streak, ante * self.unit)


def is_among(keys: Array, known: Array) -> Array:
    """Whether each key is in `known`, which is sorted."""
    found: Array = np.searchsorted(known, keys) < np.searchsorted(known, keys, "right")
    return found


class Chain:
    """All the positions that can follow one, and the transitions between them under any picks.

    A position's row is its place in `keys`. A transition is one round, and has an entry in each of these arrays:
    `source` and `target` are rows, `chip` and `chance` are as in a `Branch`, and `seats`, by [transition, seat], is the
    number that the seat has in the target.
    """

    def __init__(self, numbering: Numbering, start: Positions, stop_at: Array = _NO_KEYS) -> None:
        """It goes no further from a key in `stop_at`."""
        self.numbering = numbering
        self.rules = numbering.rules
        self.keys = frontier = start_key = numbering.keys(start)
        found = []
        while len(frontier):
            onward = list(_transitions(numbering, frontier))
            if not onward:
                break
            found += onward
            reached = np.sort(np.concatenate([targets for _, targets, *_ in onward]))
            reached = reached[np.diff(reached, prepend=-1) != 0]
            new = reached[~is_among(reached, self.keys)]
            self.keys = np.insert(self.keys, np.searchsorted(self.keys, new), new)
            frontier = new[~is_among(new, stop_at)]

        sources, targets, self.chip, self.chance, self.seats = map(np.concatenate, zip(*found, strict=True))
        self.source = self._rows(sources)
        self.target = self._rows(targets)
        (self.start,) = self._rows(start_key)
        now = self.positions = numbering.positions(self.keys)
        self.in_heads_up = now.stage == HEADS_UP
        self.has_won = now.flags(now.roller).T & (now.stage == OVER)  # [seat, position]

    def _rows(self, keys: Array) -> Array:
        return np.searchsorted(self.keys, keys).astype(np.int32)


def _transitions(numbering: Numbering, keys: Array) -> Iterator[list[Array]]:
    """For each branch from these positions, its transitions that have any chance, from key to key."""
    for rows, after, chip, chance in branches(numbering.rules, numbering.positions(keys)):
        chips = np.full(len(rows), chip, np.int8)
        chances = np.broadcast_to(chance, len(rows))
        columns = keys[rows], numbering.keys(after), chips, chances, numbering.seats(after)
        yield [column[chances > 0] for column in columns]
