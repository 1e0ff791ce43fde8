"""The linear algebra on a chain: who wins, how long it takes, and the best picks."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from ....base.errors import InputError
from ....base.progress import tracking
from ....jit.compiling import Array
from ..rules import TuttugoRules
from .chain import Chain
from .picks import ORDERS, Picks, move_chances
from .positions import HEADS_UP, OVER, pickers

RESIDUAL = 1e-12
_TAIL = 1e-6  # the length distribution is followed until this share of games is left
_MOST_WORK = 3e10  # moves followed, over all rounds
_LEAST_WORK_PER_ROUND = 30_000
_LEAST_GAIN = 1e-10


def solved(matrix: Any, constant: Array, guess: Array | None = None) -> Array:
    """x = matrix @ x + constant. The answer is checked, as the methods can stall without saying so."""
    system = linalg.LinearOperator(matrix.shape, lambda x: x - matrix @ x, dtype=float)
    # BiCGSTAB breaks down from 0 when `constant` has few entries.
    answer = np.cos(np.arange(len(constant))) * 1e-3 if guess is None else guess
    methods: list[Any] = [linalg.bicgstab, linalg.bicgstab, linalg.gcrotmk]
    for method in methods:
        with np.errstate(all="ignore"):
            found = method(system, constant, x0=answer, rtol=RESIDUAL / 100, maxiter=2000)[0]
        answer = found if np.isfinite(found).all() else answer
        if np.abs(system @ answer - constant).max() <= RESIDUAL * max(np.abs(answer).max(), 1):
            return answer
    raise InputError("these rules make games too long to solve accurately.")


@dataclass(frozen=True)
class SolvedChain:
    """A chain under given picks. Positions from which no game can end are dropped: those games are unfinished."""

    rules: TuttugoRules
    chain: Chain
    picks: Picks

    @cached_property
    def over(self) -> Array:
        return np.asarray(self.chain.positions.stage == OVER, float)

    @cached_property
    def in_heads_up(self) -> Array:
        return np.asarray(self.chain.positions.stage == HEADS_UP, float)

    @cached_property
    def start(self) -> Array:
        return np.asarray(np.arange(len(self.over)) == self.chain.start, float)

    def _matrix(self, chances: Array) -> Any:
        moves, size = self.chain.moves, len(self.over)
        matrix = sparse.csr_array((chances, (moves.source, moves.target)), shape=(size, size))
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def can_end(self) -> Array:
        backwards = self._matrix(move_chances(self.rules, self.chain, self.picks)).T
        steps = csgraph.dijkstra(backwards, indices=np.flatnonzero(self.over), unweighted=True, min_only=True)
        return np.isfinite(steps)

    @cached_property
    def chances(self) -> Array:
        chances: Array = move_chances(self.rules, self.chain, self.picks) * self.can_end[self.chain.moves.target]
        return chances

    @cached_property
    def step(self) -> Any:
        """[from, to]"""
        return self._matrix(self.chances)

    @cached_property
    def _seat_targets(self) -> Array:
        """[seat, move]: where a move takes a seat, in a list of all positions for each seat in turn."""
        moves, players = self.chain.moves, self.rules.players
        seats = (np.arange(players, dtype=np.int8)[:, None] - moves.shift) * moves.turn % players
        targets: Array = seats.astype(np.int32) * np.int32(len(self.over)) + moves.target
        return targets

    def seat_step(self, chances: list[Array]) -> Any:
        """Like `step`, but following one seat through the renumbering. Each seat has its own chances."""
        shape, source = (len(self.over), len(self.over) * self.rules.players), self.chain.moves.source
        blocks = zip(chances, self._seat_targets, strict=True)
        return sparse.vstack([sparse.csr_array((each, (source, to)), shape=shape) for each, to in blocks], "csr")

    @cached_property
    def won(self) -> Array:
        """For each seat and position, whether that seat has won."""
        won: Array = (self.over * (self.chain.positions.roller == np.arange(self.rules.players)[:, None])).ravel()
        return won

    @cached_property
    def wins(self) -> Array:
        """[seat, position]: the chance to win, if games are never cut off."""
        matrix = self.seat_step([self.chances] * self.rules.players)
        return solved(matrix, self.won).reshape(self.rules.players, -1)

    @cached_property
    def lengths(self) -> tuple[Array, bool]:
        """The chance of each length from 0, and whether `max_length` cuts any games off."""
        forwards, mass, ended, left = self.step.T.tocsr(), self.start, [0.0], 1.0
        endings, most_rounds = np.flatnonzero(self.over), _MOST_WORK / (forwards.nnz + _LEAST_WORK_PER_ROUND)
        with tracking("Following the games", -math.log(_TAIL)) as progress:
            # What is left falls geometrically, so three times as many rounds leave the cube of it.
            while left > (_TAIL if 3 * len(ended) < self.rules.max_length else _TAIL**3):
                if len(ended) > self.rules.max_length:
                    return np.array(ended), True
                if len(ended) > most_rounds:
                    raise InputError("these rules make games too long to solve.")
                mass = forwards @ mass
                ended.append(mass[endings].sum())
                mass[endings] = 0
                left = mass.sum()
                progress.advance(-math.log(max(left, _TAIL)) - progress.done)
        return np.array(ended), False

    def best_responses(self) -> Array:
        """Each seat's chance to win if it alone picks as well as possible, by policy iteration."""
        players, wins = self.rules.players, self.wins
        picks, order = [self.picks] * players, pickers(self.chain.positions)
        order[self.in_heads_up > 0, 1] = -1
        while True:
            better = [self._improved(picks[seat], wins, seat, order == seat) for seat in range(players)]
            if all(
                np.array_equal(*pair) for both in zip(picks, better, strict=True) for pair in zip(*both, strict=True)
            ):
                return wins[:, self.chain.start]
            picks = better
            matrix = self.seat_step([move_chances(self.rules, self.chain, each) for each in picks])
            wins = solved(matrix, self.won, wins.ravel()).reshape(players, -1)

    def _improved(self, picks: Picks, wins: Array, seat: int, is_picker: Array) -> Picks:
        moves, faces = self.chain.moves, np.array(self.rules.die.faces[1:4]) / sum(self.rules.die.faces)
        by_chip, worth = np.zeros((len(self.over), 5)), np.full((len(self.over), 3, 3), -1.0)
        by_chip[moves.source, moves.chip] = wins.ravel()[self._seat_targets[seat]]
        for order in ORDERS:
            worth[:, order[0], order[1]] = by_chip[:, 1:4] @ faces[list(order)]
        first = _best(picks.first, (worth * picks.second).sum(axis=2), is_picker[:, 0])
        return Picks(first, _best(picks.second, worth, is_picker[:, 1, None]))


def _best(current: Array, worth: Array, may_change: Array) -> Array:
    gains = may_change & (worth.max(axis=-1) > (worth * current).sum(axis=-1) + _LEAST_GAIN)
    return np.where(gains[..., None], np.eye(3)[worth.argmax(axis=-1)], current)
