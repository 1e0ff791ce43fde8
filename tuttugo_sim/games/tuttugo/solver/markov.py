"""The linear algebra on a chain: who wins, how long it takes, and the best picks. Importing this loads scipy."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from ....base.errors import InputError
from ....base.progress import tracking
from ....jit.compiling import Array
from ..metrics import CLOCK
from ..rules import BLUE, TUTTUGO, TuttugoRules
from .chain import Chain, is_among
from .limits import TAIL, TOO_LONG, check_work, rounds_foreseen, work_per_round
from .picks import ORDERS, Picks, transition_chances
from .rounds import HEADS_UP, NO_CHIP, OVER, pickers

_RESIDUAL = 1e-12
_TRIAL = 0.08  # the share of the work allowed after which the rest can be foreseen
_ROUNDS_TOGETHER = 24  # between two forecasts of the work
_LEAST_GAIN = 1e-10  # for which a pick is changed


class Lengths(NamedTuple):
    """The distribution of a game's length."""

    chances: Array  # by number of rounds, from 0
    are_cut_off: bool  # whether `max_length` ends any games


@dataclass(frozen=True)
class SolvedChain:
    """A chain under given picks. Positions from which no game can end are dropped: those games are unfinished.

    A vector has a number for each position. One "by seat" has all positions for each seat in turn. A flag is 0 or 1.
    """

    rules: TuttugoRules
    chain: Chain
    picks: Picks
    most_work: float

    @property
    def size(self) -> int:
        """The number of positions."""
        return len(self.chain.keys)

    @cached_property
    def at_start(self) -> Array:
        """Flags the position in which games start."""
        return np.asarray(np.arange(self.size) == self.chain.start, float)

    @cached_property
    def in_heads_up(self) -> Array:
        """Flags the positions in heads-up."""
        return np.asarray(self.chain.positions.stage == HEADS_UP, float)

    @cached_property
    def is_over(self) -> Array:
        """Flags the positions from which nothing more is followed."""
        return np.asarray(self.chain.positions.stage == OVER, float)

    @cached_property
    def has_won(self) -> Array:
        """Flags, by seat, the positions in which that seat has won."""
        seats = np.arange(self.rules.players)[:, None]
        has_won: Array = (self.is_over * (self.chain.positions.roller == seats)).ravel()
        return has_won

    @cached_property
    def can_end(self) -> Array:
        """Whether a game can ever end from each position."""
        backwards = self._matrix(transition_chances(self.rules, self.chain, self.picks)).T
        rounds = csgraph.dijkstra(backwards, indices=np.flatnonzero(self.is_over), unweighted=True, min_only=True)
        return np.isfinite(rounds)

    @cached_property
    def _chances(self) -> Array:
        """The chance of each transition, or 0 if no game ends after it."""
        chances = transition_chances(self.rules, self.chain, self.picks)
        return np.where(self.can_end[self.chain.transitions.target], chances, 0)

    @cached_property
    def matrix(self) -> Any:
        """[from, to]: the chance that one round leads there."""
        return self._matrix(self._chances)

    def matrix_by_seat(self, chances: list[Array] | None = None) -> Any:
        """Like `matrix`, but it follows each seat as the viewpoint changes. Each may have `chances` of its own."""
        players = self.rules.players
        shape = (self.size, self.size * players)
        blocks = []
        for own, targets in zip(chances or [self._chances] * players, self._targets_by_seat, strict=True):
            blocks.append(sparse.csr_array((own, (self.chain.transitions.source, targets)), shape=shape))
        return sparse.vstack(blocks, "csr")

    @cached_property
    def wins(self) -> Array:
        """[seat, position]: the chance to win, if games are never cut off."""
        return self.fixed_point(self.matrix_by_seat(), self.has_won).reshape(-1, self.size)

    @cached_property
    def lengths(self) -> Lengths:
        """The chance of each length, from following all games round by round."""
        forwards = self.matrix.T.tocsr()
        endings = np.flatnonzero(self.is_over)
        trial_rounds = _TRIAL * self.most_work / work_per_round(forwards.nnz)
        running = self.at_start  # by position, the share of games that is there
        left = 1.0
        ended = [0.0]
        with tracking("Following the games", 0) as progress:
            while left > self._tail(len(ended)):
                if len(ended) > self.rules.max_length:
                    return Lengths(np.array(ended), are_cut_off=True)
                if len(ended) > trial_rounds and len(ended) % _ROUNDS_TOGETHER == 0:
                    rounds = rounds_foreseen(self.rules, ended, _ROUNDS_TOGETHER, left)
                    check_work(self.rules, rounds, forwards.nnz, self.most_work)
                    progress.total = min(rounds, self.rules.max_length)
                    progress.advance(len(ended) - progress.done)
                running = forwards @ running
                ended.append(running[endings].sum())
                running[endings] = 0
                left = running.sum()
        return Lengths(np.array(ended), are_cut_off=False)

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
        seats_that_pick = pickers(self.chain.positions)
        while True:
            aim = wins if best else 1 - wins
            better = [self._improved(own, aim, seat, seats_that_pick == seat) for seat, own in enumerate(picks)]
            if all(map(np.array_equal, itertools.chain(*picks), itertools.chain(*better))):
                return wins[:, self.chain.start]
            picks = better
            matrix = self.matrix_by_seat([transition_chances(self.rules, self.chain, own) for own in picks])
            wins = self.fixed_point(matrix, self.has_won, guess=wins.ravel()).reshape(-1, self.size)

    def fixed_point(self, matrix: Any, constant: Array, guess: Array | None = None) -> Array:
        """Solves x = matrix @ x + constant. The answer is checked, as the methods can stall without saying so."""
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
                found = method(system, constant, x0=answer, rtol=_RESIDUAL / 100, maxiter=2000)[0]
            if np.isfinite(found).all():
                answer = found
            if np.abs(system @ answer - constant).max() <= _RESIDUAL * max(np.abs(answer).max(), 1):
                return answer
        raise InputError(TOO_LONG)

    def _matrix(self, chances: Array) -> Any:
        transitions = self.chain.transitions
        matrix = sparse.csr_array((chances, (transitions.source, transitions.target)), shape=(self.size, self.size))
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def _targets_by_seat(self) -> Array:
        """[seat, transition]: where the transition takes that seat, in a vector by seat."""
        transitions = self.chain.transitions
        seats = np.arange(self.rules.players, dtype=np.int8)[:, None]
        renumbered = (seats - transitions.shift) * transitions.turn % self.rules.players
        targets: Array = renumbered.astype(np.int32) * np.int32(self.size) + transitions.target
        return targets

    def _improved(self, picks: Picks, aim: Array, seat: int, is_picker: Array) -> Picks:
        """The picks, with the seat's changed to those that do best in one round, by its row of `aim` after it."""
        transitions = self.chain.transitions
        by_chip = np.zeros((self.size, NO_CHIP + 1))
        by_chip[transitions.source, transitions.chip] = aim.ravel()[self._targets_by_seat[seat]]
        colour_chances = np.array(self.rules.die.chances[BLUE:TUTTUGO])
        worth = np.full((self.size, 3, 3), -1.0)  # [position, first pick, second pick]
        for order in ORDERS:
            worth[:, order[0], order[1]] = by_chip[:, 1:NO_CHIP] @ colour_chances[list(order)]
        first = _best(picks.first, (worth * picks.second).sum(axis=2), is_picker[:, 0])
        second = _best(picks.second, worth, is_picker[:, 1, None])
        return Picks(first, second)


def _best(current: Array, worth: Array, may_change: Array) -> Array:
    """The chances of picking each colour, changed to the colour that is worth most wherever that gains anything."""
    gains = may_change & (worth.max(axis=-1) > (worth * current).sum(axis=-1) + _LEAST_GAIN)
    return np.where(gains[..., None], np.eye(3)[worth.argmax(axis=-1)], current)


@dataclass(frozen=True)
class SideChain(SolvedChain):
    """A chain that starts in a position which no game reaches, and ends where it joins those with known chances."""

    known_keys: Array
    known_wins: Array

    @cached_property
    def is_over(self) -> Array:
        """Flags the known positions too."""
        return np.maximum(super().is_over, is_among(self.chain.keys, self.known_keys))

    @cached_property
    def has_won(self) -> Array:
        """In a known position, this is the seat's chance there."""
        known = self.known_wins.take(np.searchsorted(self.known_keys, self.chain.keys), axis=1, mode="clip")
        is_known = is_among(self.chain.keys, self.known_keys)
        return np.where(is_known, known, super().has_won.reshape(known.shape)).ravel()
