"""Lists every position that a game can reach, and the rounds that lead from one to another."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array
from ..rules import TuttugoRules
from .rounds import HEADS_UP, NO_SEAT, OVER, Branch, Positions, branches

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


class Transitions(NamedTuple):
    """Rounds that lead from one position to another, a row each."""

    source: Array
    target: Array
    chip: Array  # as in a `Branch`
    chance: Array  # likewise
    seats: Array  # [transition, seat]: the number that the seat has in the target


@dataclass(frozen=True)
class Chain:
    """Positions, and the transitions between them under any picks. Those name a position by its row."""

    numbering: Numbering
    keys: Array  # sorted, so that a position's row is its place here
    positions: Positions
    transitions: Transitions
    start: int

    @property
    def has_won(self) -> Array:
        """[seat, position]: whether that seat has won there."""
        now = self.positions
        return now.flags(np.where(now.stage == OVER, now.roller, NO_SEAT)).T


def is_among(keys: Array, known: Array) -> Array:
    """Whether each key is in `known`, which is sorted."""
    found: Array = np.searchsorted(known, keys) < np.searchsorted(known, keys, "right")
    return found


def explore(numbering: Numbering, start: Positions, stop_at: Array = _NO_KEYS) -> Chain:
    """The chain of all that can follow one position. It goes no further from a key in `stop_at`."""
    start_key = numbering.keys(start)
    keys = frontier = start_key
    found: list[Transitions] = []
    while len(frontier):
        ways = branches(numbering.rules, numbering.positions(frontier))
        onward = [_transitions(numbering, frontier, branch) for branch in ways]
        if not onward:
            break
        found += onward
        reached = np.sort(np.concatenate([transitions.target for transitions in onward]))
        reached = reached[np.diff(reached, prepend=-1) != 0]
        new = reached[~is_among(reached, keys)]
        keys = np.insert(keys, np.searchsorted(keys, new), new)
        frontier = new[~is_among(new, stop_at)]

    def rows_of(some_keys: Array) -> Array:
        return np.searchsorted(keys, some_keys).astype(np.int32)

    source, target, *rest = map(np.concatenate, zip(*found, strict=True))
    transitions = Transitions(rows_of(source), rows_of(target), *rest)
    return Chain(numbering, keys, numbering.positions(keys), transitions, rows_of(start_key)[0])


def _transitions(numbering: Numbering, sources: Array, branch: Branch) -> Transitions:
    """Those of a branch that have any chance, from key to key."""
    chip = np.full(len(branch.rows), branch.chip, np.int8)
    chance = np.broadcast_to(branch.chance, len(branch.rows))
    columns = sources[branch.rows], numbering.keys(branch.after), chip, chance, numbering.seats(branch.after)
    return Transitions(*(column[chance > 0] for column in columns))
