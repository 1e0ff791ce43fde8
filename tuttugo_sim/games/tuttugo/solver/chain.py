"""Lists every position that a game can reach, and the rounds that lead from one to another."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array
from ..rules import TuttugoRules
from .rounds import HEADS_UP, Branch, Positions, branches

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

    def viewpoint(self, now: Positions) -> tuple[Array, Array]:
        """The `shift` and `turn` with which seat s of each position becomes seat (s - shift) * turn of its key."""
        if self.symmetric:
            return now.roller.astype(np.int8), now.direction.astype(np.int8)
        return np.zeros_like(now.roller, np.int8), np.ones_like(now.roller, np.int8)

    def keys(self, now: Positions) -> Array:
        """The key of each position."""
        players = self.rules.players
        shift, turn = self.viewpoint(now)
        seats = (shift[:, None] + turn[:, None] * np.arange(players)) % players
        stacks = np.take_along_axis(now.stacks, seats, axis=1)
        rival = np.where(now.stage == HEADS_UP, (now.rival - shift) * turn % players, 0)
        backwards = now.direction * turn < 0
        rest = now.stage, now.roller - shift, rival, backwards, now.streak, now.ante // self.unit
        return np.ravel_multi_index((*stacks.T // self.unit, *rest), self._shape)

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
    shift: Array  # the target's `Numbering.viewpoint`
    turn: Array


@dataclass(frozen=True)
class Chain:
    """Positions, and the transitions between them under any picks. Those name a position by its row."""

    numbering: Numbering
    keys: Array  # sorted, so that a position's row is its place here
    positions: Positions
    transitions: Transitions
    start: int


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
    columns = sources[branch.rows], numbering.keys(branch.after), chip, chance, *numbering.viewpoint(branch.after)
    return Transitions(*(column[chance > 0] for column in columns))
