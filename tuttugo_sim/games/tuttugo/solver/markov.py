"""The linear algebra on a chain: who wins, how long it takes, and the best picks."""

import itertools
from functools import cached_property
from typing import Any

import numpy as np
import scipy  # its parts, which are slow to load, are loaded as they are first used

from ....base.arrays import Array
from ....base.errors import InputError
from ....base.progress import tracking
from ....plugins.policy import Lineup
from ..metrics import CLOCK
from .chain import Chain
from .limits import TAIL, TOO_LONG, check_work, rounds_foreseen, work_per_round
from .picks import Picks, chip_chances, picks_of, transition_chances
from .rounds import NO_CHIP, pickers

_RESIDUAL = 1e-12
_TRIAL = 0.08  # the share of the work allowed after which the rest can be foreseen
_ROUNDS_TOGETHER = 24  # between two forecasts of the work
_LEAST_GAIN = 1e-10  # for which a pick is changed


class SolvedChain:
    """A chain under given picks. Positions from which no game can end are dropped: those games are unfinished.

    A vector has a number for each position. One "by seat" has all positions for each seat in turn.
    """

    def __init__(self, chain: Chain, seats: Lineup, most_work: float) -> None:
        self.rules = chain.rules
        self.chain = chain
        self.picks = picks_of(chain.rules, seats, chain.positions)
        self.most_work = most_work
        self.size = len(chain.keys)
        self.has_won = chain.has_won.ravel().astype(float)
        self.is_over = chain.has_won.any(axis=0)
        self.at_start = np.asarray(np.arange(self.size) == chain.start, float)
        # [seat, transition]: where the transition takes that seat, in a vector by seat.
        self._targets_by_seat = chain.seats.T.astype(np.int32, "C") * self.size + chain.target

        self._chances = transition_chances(chain, self.picks)
        backwards = self._matrix(self._chances, chain.target).T
        rounds = scipy.sparse.csgraph.dijkstra(
            backwards, indices=np.flatnonzero(self.is_over), unweighted=True, min_only=True
        )
        self.can_end = np.isfinite(rounds)
        self._chances *= self.can_end[chain.target]
        self.matrix = self._matrix(self._chances, chain.target)  # [from, to]: the chance of that, in one round

    def _matrix(self, chances: Array, targets: Array, seats: int = 1) -> Any:
        matrix = scipy.sparse.csr_array((chances, (self.chain.source, targets)), shape=(self.size, self.size * seats))
        matrix.eliminate_zeros()
        return matrix

    def matrix_by_seat(self, chances: list[Array] | None = None) -> Any:
        """Like `matrix`, but it follows each seat as its number changes. Each may have `chances` of its own."""
        players = self.rules.players
        by_seat = zip(chances or [self._chances] * players, self._targets_by_seat, strict=True)
        return scipy.sparse.vstack([self._matrix(own, targets, players) for own, targets in by_seat], "csr")

    @cached_property
    def wins(self) -> Array:
        """[seat, position]: the chance to win, if games are never cut off."""
        return self.fixed_point(self.matrix_by_seat(), self.has_won).reshape(-1, self.size)

    @cached_property
    def lengths(self) -> tuple[Array, bool]:
        """The chance of each length from 0 on, and whether `max_length` ends any games. It follows them all."""
        forwards = self.matrix.T.tocsr()
        endings = np.flatnonzero(self.is_over)
        trial_rounds = _TRIAL * self.most_work / work_per_round(forwards.nnz)
        running = self.at_start  # by position, the share of games that is there
        left = 1.0
        ended = [0.0]
        with tracking("Following the games", 0) as progress:
            while left > self._tail(len(ended)):
                if len(ended) > self.rules.max_length:
                    return np.array(ended), True
                if len(ended) > trial_rounds and len(ended) % _ROUNDS_TOGETHER == 0:
                    rounds = rounds_foreseen(self.rules, ended, _ROUNDS_TOGETHER, left)
                    check_work(self.rules, rounds, forwards.nnz, self.most_work)
                    progress.total = min(rounds, self.rules.max_length)
                    progress.advance(len(ended) - progress.done)
                running = forwards @ running
                ended.append(running[endings].sum())
                running[endings] = 0
                left = running.sum()
        return np.array(ended), False

    def _tail(self, rounds: int) -> float:
        """The share of games that may be left unfollowed after so many rounds.

        Every length that is on time is wanted, and so is whether `max_length` cuts games off. What is left falls
        geometrically, so three times as many rounds leave the cube of it.
        """
        on_time = CLOCK.on_time(self.rules).stop if self.rules.box_minutes else 0
        return TAIL if on_time <= rounds < self.rules.max_length / 3 else TAIL**3

    def responses(self, best: bool) -> Array:
        """Each seat's chance to win if it alone picks as well, or as badly, as possible. By policy iteration."""
        wins = self.wins
        picks = [self.picks] * self.rules.players
        seats_that_pick = pickers(self.chain.positions)[:, [0, 1, 1, 1]]  # by row of the picks
        while True:
            aim = wins if best else 1 - wins
            better = [self._improved(own, aim, seat, seats_that_pick == seat) for seat, own in enumerate(picks)]
            if all(map(np.array_equal, picks, better)):
                return wins[:, self.chain.start]
            picks = better
            matrix = self.matrix_by_seat([transition_chances(self.chain, own) for own in picks])
            wins = self.fixed_point(matrix, self.has_won, guess=wins.ravel()).reshape(-1, self.size)

    def _improved(self, picks: Picks, aim: Array, seat: int, may_change: Array) -> Picks:
        """The picks, with the seat's changed to those that do best in one round, by its row of `aim` after it."""
        by_chip = np.zeros((self.size, NO_CHIP + 1))
        by_chip[self.chain.source, self.chain.chip] = aim.ravel()[self._targets_by_seat[seat]]
        of_second = np.inner(by_chip, chip_chances(self.rules))  # [position, first pick, second pick]
        of_first = (of_second * picks[:, 1:]).sum(axis=2)
        worth = np.insert(of_second, 0, of_first, axis=1)  # of each pick, laid out as the picks are
        gains = may_change & (worth.max(axis=2) > (worth * picks).sum(axis=2) + _LEAST_GAIN)
        return np.where(gains[..., None], np.eye(3)[worth.argmax(axis=2)], picks)

    def fixed_point(self, matrix: Any, constant: Array, guess: Array | None = None) -> Array:
        """Solves x = matrix @ x + constant. The answer is checked, as the methods can stall without saying so."""
        products = itertools.count(1)

        def times(x: Array) -> Any:
            if next(products) * work_per_round(matrix.nnz) > self.most_work:
                raise InputError(TOO_LONG)
            return x - matrix @ x

        system = scipy.sparse.linalg.LinearOperator(matrix.shape, times, dtype=float)
        # BiCGSTAB breaks down from 0 when `constant` has few entries.
        answer = np.cos(np.arange(len(constant))) * 1e-3 if guess is None else guess
        methods: list[Any] = [scipy.sparse.linalg.bicgstab, scipy.sparse.linalg.bicgstab, scipy.sparse.linalg.gcrotmk]
        for method in methods:
            with np.errstate(all="ignore"):
                found = method(system, constant, x0=answer, rtol=_RESIDUAL / 100, maxiter=2000)[0]
            if np.isfinite(found).all():
                answer = found
            if np.abs(system @ answer - constant).max() <= _RESIDUAL * max(np.abs(answer).max(), 1):
                return answer
        raise InputError(TOO_LONG)
