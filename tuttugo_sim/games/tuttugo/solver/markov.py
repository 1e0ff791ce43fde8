"""The linear algebra on a chain: who wins, how long it takes, and the best picks."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from ....base.errors import InputError
from ....base.progress import tracking
from ....jit.compiling import Array
from ..metrics import CLOCK
from ..rules import TuttugoRules
from .chain import Chain
from .effort import TAIL, TOO_LONG, check_work, rounds_foreseen, work_per_round
from .picks import ORDERS, Picks, move_chances
from .positions import HEADS_UP, OVER, pickers

RESIDUAL = 1e-12
_TRIAL = 0.08  # the share of the work allowed after which the rest can be foreseen
_ROUNDS_TOGETHER = 24
_LEAST_GAIN = 1e-10


@dataclass(frozen=True)
class SolvedChain:
    """A chain under given picks. Positions from which no game can end are dropped: those games are unfinished."""

    rules: TuttugoRules
    chain: Chain
    picks: Picks
    most_work: float  # moves followed, over all the rounds of one calculation

    def solved(self, matrix: Any, constant: Array, guess: Array | None = None) -> Array:
        """x = matrix @ x + constant. The answer is checked, as the methods can stall without saying so."""
        products = itertools.count(1)

        def times(x: Array) -> Any:
            if next(products) * work_per_round(matrix.nnz) > self.most_work:
                raise InputError(TOO_LONG)
            return x - matrix @ x

        system = linalg.LinearOperator(matrix.shape, times, dtype=float)
        # BiCGSTAB breaks down from 0 when `constant` has few entries.
        answer = np.cos(np.arange(len(constant))) * 1e-3 if guess is None else guess
        methods: list[Any] = [linalg.bicgstab, linalg.bicgstab, linalg.gcrotmk]
        for method in methods:
            with np.errstate(all="ignore"):
                found = method(system, constant, x0=answer, rtol=RESIDUAL / 100, maxiter=2000)[0]
            answer = found if np.isfinite(found).all() else answer
            if np.abs(system @ answer - constant).max() <= RESIDUAL * max(np.abs(answer).max(), 1):
                return answer
        raise InputError(TOO_LONG)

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
        return self.solved(matrix, self.won).reshape(self.rules.players, -1)

    @cached_property
    def lengths(self) -> tuple[Array, bool]:
        """The chance of each length from 0, and whether `max_length` cuts any games off."""
        forwards, mass, ended, left = self.step.T.tocsr(), self.start, [0.0], 1.0
        endings, trial = np.flatnonzero(self.over), _TRIAL * self.most_work / work_per_round(forwards.nnz)
        on_time = CLOCK.on_time(self.rules).stop if self.rules.box_minutes else 0  # these are all wanted
        with tracking("Following the games", 0) as progress:
            # What is left falls geometrically, so three times as many rounds leave the cube of it.
            while left > (TAIL if on_time <= len(ended) < self.rules.max_length / 3 else TAIL**3):
                if len(ended) > self.rules.max_length:
                    return np.array(ended), True
                if len(ended) > trial and len(ended) % _ROUNDS_TOGETHER == 0:
                    rounds = rounds_foreseen(self.rules, ended, _ROUNDS_TOGETHER, left)
                    check_work(self.rules, rounds, forwards.nnz, self.most_work)
                    progress.total = min(rounds, self.rules.max_length)
                    progress.advance(len(ended) - progress.done)
                mass = forwards @ mass
                ended.append(mass[endings].sum())
                mass[endings] = 0
                left = mass.sum()
        return np.array(ended), False

    def responses(self, best: bool) -> Array:
        """Each seat's chance to win if it alone picks as well, or as badly, as possible. By policy iteration."""
        players, wins = self.rules.players, self.wins
        picks, order = [self.picks] * players, pickers(self.chain.positions)
        order[self.in_heads_up > 0, 1] = -1
        while True:
            aim = wins if best else 1 - wins
            better = [self._improved(picks[seat], aim, seat, order == seat) for seat in range(players)]
            if all(
                np.array_equal(*pair) for both in zip(picks, better, strict=True) for pair in zip(*both, strict=True)
            ):
                return wins[:, self.chain.start]
            picks = better
            matrix = self.seat_step([move_chances(self.rules, self.chain, each) for each in picks])
            wins = self.solved(matrix, self.won, wins.ravel()).reshape(players, -1)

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
