"""Value iteration over the positions of a board."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from .....base.errors import InputError
from .....base.progress import Progress
from .....base.threads import thread_count
from .....jit.compiling import Array
from .....jit.reals import WIDTH
from ...tactics import LAST, OPEN
from .positions import Board
from .turn import Rows, solve_turns

TOLERANCE = 1e-8
_MOST_SWEEPS = 300
_NUDGE = 1e-5
_NO_NUDGES = np.zeros(0)
_AT_REST = 0.03  # of the largest change. Positions that last moved by less can sit a sweep out


@dataclass
class _Group:
    """Positions that are solved together. If `paired`, a blank turn leads to the same place from the other end."""

    positions: Array
    paired: bool
    change: float = 1.0


def _groups(board: Board) -> list[_Group]:
    """By falling sum of the scores. Only lost points can lead back to an earlier sum."""
    race, positions = board.race, board.positions
    far, near = positions[positions[:, 2] > race.cap][::-1], positions[positions[:, 2] <= race.cap]
    groups = [_Group(far[start : start + WIDTH].copy(), False) for start in range(0, len(far), WIDTH)]
    layer, score, rival = near.T
    paired = (np.maximum(score, rival) < race.goal) & ((layer == OPEN) | race.equal_turns)
    # An open turn past the goal leads to a last one, and a last one under the goal to an open one.
    stage = np.where(paired, 2, np.where(layer == OPEN, 1, np.where(np.maximum(score, rival) < race.goal, 3, 0)))
    rank = stage - 4 * (score + rival)
    order = np.argsort(rank, kind="stable")
    for part in np.split(order, np.flatnonzero(np.diff(rank[order])) + 1):
        groups.append(_Group(near[part], bool(paired[part[0]])))
    return groups


class Sweeper:
    def __init__(self, board: Board, pool: Executor, narrower: "Sweeper | None" = None) -> None:
        """It starts from what a `narrower` one has found."""
        self.board, self.pool, self.groups, self.is_new = board, pool, _groups(board), narrower is None
        self.spaces = [board.workspace() for _ in range(min(thread_count(), 16))]
        self.chances, self.blanks = board.even_chances(), np.zeros(board.shape)
        if narrower:
            self._take_over(narrower)
        # The kernels write here, so that no thread reads what another is writing.
        self.found = self.chances._replace(wins=np.zeros(board.shape), draws=self.chances.draws.copy())
        self.sweeps, self.change, self.change_before = 0, 1.0, 1.0

    def _take_over(self, narrower: "Sweeper") -> None:
        board, old, new = self.board, narrower.chances, self.chances
        cells = narrower.board.cells(board.positions)
        new.wins[board.is_met], self.blanks[board.is_met] = old.wins[cells], narrower.blanks[cells]
        if board.docks_at_risk:
            sizes = board.tops[board.is_met] + 1
            points = np.arange(len(new.draws)) - np.repeat(new.first_draw[board.is_met], sizes)
            places = np.repeat(old.first_draw[cells], sizes) + np.minimum(points, np.repeat(old.tops[cells], sizes))
            new.draws[:] = old.draws.take(places, mode="clip")

    def _turns(self, positions: Array, nudges: Array) -> Array:
        starts, solve = np.arange(0, len(positions), WIDTH), partial(solve_turns, self.board.model, self.chances)
        spaces = self.spaces[: len(starts)]
        shares = [
            partial(solve, space, positions, starts[n :: len(spaces)].copy(), nudges, self.found, Rows())
            for n, space in enumerate(spaces)
        ]
        others = [self.pool.submit(share) for share in shares[1:]]
        shares[0]()
        for other in others:
            other.result()
        return np.asarray(self.found.wins[self.board.cells(positions)])

    def _update(self, group: _Group, measures_blanks: bool) -> None:
        wins, cells = self.chances.wins, self.board.cells(group.positions)
        if group.paired and self.is_new and not self.sweeps:
            further = np.minimum(group.positions + np.array([0, 1, 1]), [LAST, *[self.board.race.goal - 1] * 2])
            wins[cells] = wins[self.board.cells(further)]
        found = self._turns(group.positions, _NO_NUDGES)
        if group.paired and measures_blanks:
            # The slope in the worth of a blank turn is its chance. A larger nudge would change the play.
            nudges = -(_NUDGE * np.minimum(found, 1 - found)[::-1]).clip(1e-13)
            self.blanks[cells] = ((self._turns(group.positions, nudges) - found) / nudges).clip(0, 0.9999)
        # A blank turn hands the same scores to the rival. Solve that loop outright instead of iterating it.
        error, blank = found - wins[cells], self.blanks[cells]
        change = (error - blank * error[::-1]) / (1 - blank * blank[::-1])
        wins[cells] = (wins[cells] + change).clip(0, 1)
        group.change = np.abs(change).max()

    def _sweep(self, whole: bool, progress: Progress, step: float) -> None:
        measures_blanks = (self.is_new and self.sweeps < 3) or (
            self.sweeps > 1 and self.change > 0.7 * self.change_before
        )
        moving = [each for each in self.groups if whole or each.change >= _AT_REST * self.change]
        for group in moving:
            self._update(group, measures_blanks)
            progress.advance(step / len(moving))
        self.chances.draws[:] = self.found.draws
        self.sweeps, self.change_before = self.sweeps + 1, self.change
        self.change = max(group.change for group in self.groups)

    def settle(self, tolerance: float, progress: Progress) -> None:
        """Until a sweep of every position moves none by the tolerance."""
        while self.sweeps < _MOST_SWEEPS:
            whole = not self.board.race.closes or self.sweeps < 1 + self.is_new or self.change < 3 * tolerance
            ahead = min(max(-np.log(self.change / 2 + 1e-300), progress.done), progress.total) - progress.done
            self._sweep(whole, progress, ahead)
            if whole and self.change < tolerance:
                return
        raise InputError(
            f"the win rates still move by {self.change:.0e} after {_MOST_SWEEPS} sweeps. Scores fall about as fast as "
            f"they rise under these rules, so games hardly end. Try a lower goal or smaller penalties."
        )
