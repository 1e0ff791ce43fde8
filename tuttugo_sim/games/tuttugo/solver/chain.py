"""Lists every position that a game can reach, and the rounds that lead from one to another."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....jit.compiling import Array
from ..rules import TuttugoRules
from .positions import HEADS_UP, Branch, Positions, branches, opening

FIXED = 4  # as a move's chip: its chance does not depend on the picks
_NO_KEYS = np.zeros(0, np.int64)


class Transitions(NamedTuple):
    source: Array
    target: Array
    chip: Array
    chance: Array
    # How seats are renumbered on the way: seat s becomes (s - shift) * turn.
    shift: Array
    turn: Array

    def only(self, chosen: Array) -> "Transitions":
        return Transitions(*(column[chosen] for column in self))


def money_unit(rules: TuttugoRules) -> int:
    return math.gcd(*rules.stacks, rules.stake, rules.steal, rules.first_ante, rules.ante_step, rules.ante_cap)


def estimated_size(rules: TuttugoRules, symmetric: bool) -> int:
    """Positions, by counting the ways to share out the DD. The chain has at most about this many."""
    players, units, antes = rules.players, rules.total_dd // money_unit(rules), 1
    ante = min(rules.first_ante, highest := rules.highest_ante)
    while ante != (ante := min(ante * rules.ante_factor + rules.ante_step, highest)):
        antes += 1
    table = 2 * math.comb(units + players, players) * (1 if symmetric else 2 * players) if players > 2 else 0
    duels = math.comb(units + 2, 2) * antes * (players - 1) * (1 if symmetric else players)
    return table + duels // (2 if players == 2 else 1)  # a pot that only antes fill is always even


@dataclass(frozen=True)
class Numbering:
    """Gives each position one whole number. If `symmetric`, the roller is seat 0 and play goes upwards."""

    rules: TuttugoRules
    symmetric: bool

    @property
    def _shape(self) -> tuple[int, ...]:
        amounts, players = self.rules.total_dd // money_unit(self.rules) + 1, self.rules.players
        return (*[amounts] * players, 3, players, players, 2, 2, amounts)

    def frames(self, now: Positions) -> tuple[Array, Array]:
        shift, turn = (now.roller, now.direction) if self.symmetric else (0 * now.roller, 0 * now.roller + 1)
        return shift.astype(np.int8), turn.astype(np.int8)

    def keys(self, now: Positions) -> Array:
        players, unit, (shift, turn) = self.rules.players, money_unit(self.rules), self.frames(now)
        stacks = np.take_along_axis(now.stacks, (shift[:, None] + turn[:, None] * np.arange(players)) % players, axis=1)
        rival = np.where(now.stage == HEADS_UP, (now.rival - shift) * turn % players, 0)
        parts = now.stage, now.roller - shift, rival, now.direction * turn < 0, now.streak, now.ante // unit
        return np.ravel_multi_index((*stacks.T // unit, *parts), self._shape)

    def positions(self, keys: Array) -> Positions:
        *stacks, stage, roller, rival, backwards, streak, ante = np.unravel_index(keys, self._shape)
        unit = money_unit(self.rules)
        return Positions(np.stack(stacks, axis=1) * unit, stage, roller, rival, 1 - 2 * backwards, streak, ante * unit)


@dataclass(frozen=True)
class Chain:
    numbering: Numbering
    keys: Array  # sorted; a position's row is its place here
    positions: Positions
    moves: Transitions
    start: int


def is_among(keys: Array, known: Array) -> Array:
    """`known` is sorted."""
    found: Array = np.searchsorted(known, keys) < np.searchsorted(known, keys, "right")
    return found


def explore(rules: TuttugoRules, symmetric: bool, origin: Positions | None = None, ends: Array = _NO_KEYS) -> Chain:
    """Follows every pick, so that one chain serves any policies. It goes from the opening or `origin`, up to `ends`."""
    numbering = Numbering(rules, symmetric)
    first = known = frontier = numbering.keys(origin or opening(rules))
    found: list[Transitions] = []
    while len(frontier):
        ways = [_moves(numbering, frontier, way) for way in branches(rules, numbering.positions(frontier))]
        if not ways:
            break
        found.append(Transitions(*map(np.concatenate, zip(*ways, strict=True))))
        reached = np.sort(found[-1].target)
        places = np.searchsorted(known, reached)
        fresh = (known[places.clip(max=len(known) - 1)] != reached) & (np.diff(reached, prepend=-1) != 0)
        frontier, known = reached[fresh], np.insert(known, places[fresh], reached[fresh])
        frontier = frontier[~is_among(frontier, ends)]
    moves = Transitions(*map(np.concatenate, zip(*found, strict=True)))
    source, target, start = (np.searchsorted(known, keys).astype(np.int32) for keys in (*moves[:2], first))
    return Chain(numbering, known, numbering.positions(known), moves._replace(source=source, target=target), start[0])


def _moves(numbering: Numbering, sources: Array, way: Branch) -> Transitions:
    chip = np.full(len(way.rows), FIXED if way.chip is None else way.chip, np.int8)
    chance = np.broadcast_to(way.chance, len(way.rows))
    return Transitions(sources[way.rows], numbering.keys(way.after), chip, chance, *numbering.frames(way.after)).only(
        chance > 0
    )
