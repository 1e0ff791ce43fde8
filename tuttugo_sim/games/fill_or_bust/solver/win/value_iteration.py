"""Value iteration: sweeps over the positions, solving a turn in each, until no chance of winning moves."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from .....base.arrays import Array
from .....base.errors import InputError
from .....base.progress import Progress, tracking
from .....base.threads import thread_count
from .....jit.reals import WIDTH
from ...tactics import OPEN
from .positions import Positions
from .turn import solve_turns

TOLERANCE = 1e-8
_MOST_SWEEPS = 300
_MOST_THREADS = 16
_OFFSET = 1e-5  # for measuring a slope. A larger one would change the play
NO_DRAWS = np.zeros(0)
_AT_REST = 0.03  # of the largest change. Positions that last moved by less can sit a sweep out


@dataclass
class _Group:
    """Positions that are solved together."""

    positions: Array
    is_paired: bool  # a blank turn leads from each to the one as far from the other end
    change: float = 1.0  # the largest, when it was last solved


def _groups(positions: Positions) -> list[_Group]:
    """The order of a sweep: by falling sum of the scores. Only lost points can lead back to an earlier sum."""
    rules = positions.score_rules
    is_past_cap = positions.reachable[:, 2] > rules.cap
    far = positions.reachable[is_past_cap][::-1]
    groups = [_Group(far[start : start + WIDTH].copy(), False) for start in range(0, len(far), WIDTH)]

    near = positions.reachable[~is_past_cap]
    layer, score, rival = near.T
    is_under_goal = np.maximum(score, rival) < rules.goal
    is_paired = is_under_goal & ((layer == OPEN) | rules.equal_turns)
    # Within a sum, an open turn past the goal leads to a last one, and a last one under the goal to an open one.
    stage = np.select([is_paired, layer == OPEN, is_under_goal], [2, 1, 3], 0)
    rank = stage - 4 * (score + rival)
    order = np.argsort(rank, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(rank[order])) + 1):
        groups.append(_Group(near[members], bool(is_paired[members[0]])))
    return groups


class ValueIteration:
    """The chances of winning in some positions, which `settle` improves until they are right."""

    def __init__(self, positions: Positions, pool: Executor, earlier: "ValueIteration | None" = None) -> None:
        """It starts from even chances, or from those of an `earlier` one whose margin was no wider."""
        self.positions = positions
        self.pool = pool
        self.values = positions.even_chances()
        self._blank_chances = np.zeros(positions.shape)  # that a turn banks nothing
        self._is_first = earlier is None
        if earlier:
            self._start_from(earlier)
        # The kernels write here, so that no thread reads what another is writing.
        self._new_draws = self.values.draws.copy()
        self._spaces = [positions.workspace() for _ in range(min(thread_count(), _MOST_THREADS))]
        self._groups = _groups(positions)
        self._sweeps = 0
        self._change = self._last_change = 1.0

    def _start_from(self, earlier: "ValueIteration") -> None:
        old, new = earlier.values, self.values
        here = self.positions.is_reachable
        there = earlier.positions.cells(self.positions.reachable)
        new.wins[here] = old.wins[there]
        self._blank_chances[here] = earlier._blank_chances[there]
        if len(new.draws):
            sizes = self.positions.rows[here]
            points = np.arange(len(new.draws)) - np.repeat(new.first_draw[here], sizes)
            points = np.minimum(points, np.repeat(old.ceilings[there], sizes))
            new.draws[:] = old.draws.take(np.repeat(old.first_draw[there], sizes) + points, mode="clip")

    def settle(self, label: str) -> None:
        """Sweep until a sweep of every position moves none by the tolerance."""
        with tracking(label, -np.log(TOLERANCE)) as progress:
            while self._sweeps < _MOST_SWEEPS:
                is_early = self._sweeps < 1 + self._is_first
                is_whole = not self.positions.margin or is_early or self._change < 3 * TOLERANCE
                self._sweep(is_whole, progress)
                if is_whole and self._change < TOLERANCE:
                    return
        raise InputError(
            f"the win rates still move by {self._change:.0e} after {_MOST_SWEEPS} sweeps. Scores fall about as fast "
            "as they rise under these rules, so games hardly end. Try a lower goal or smaller penalties."
        )

    def _sweep(self, is_whole: bool, progress: Progress) -> None:
        is_slow = self._sweeps > 1 and self._change > 0.7 * self._last_change
        measures_blanks = is_slow or (self._is_first and self._sweeps < 3)
        moving = [group for group in self._groups if is_whole or group.change >= _AT_REST * self._change]
        expected = np.clip(-np.log(self._change / 2 + 1e-300), progress.done, progress.total)  # if the change halves
        step = (expected - progress.done) / len(moving)
        for group in moving:
            self._update(group, measures_blanks)
            progress.advance(step)
        self.values.draws[:] = self._new_draws
        self._sweeps += 1
        self._last_change = self._change
        self._change = max(group.change for group in self._groups)

    def _update(self, group: _Group, measures_blanks: bool) -> None:
        wins = self.values.wins
        cells = self.positions.cells(group.positions)
        if group.is_paired and self._is_first and self._sweeps == 0:
            # A good first guess is the position in which both players have one unit more.
            layer, *scores = cells
            ahead = np.minimum(np.add(scores, 1), self.values.rules.goal - 1)
            wins[cells] = wins[layer, *ahead]
        found = self._solve(group.positions, np.zeros(len(group.positions)), self._new_draws)
        if group.is_paired and measures_blanks:
            # The chance of a blank turn is the slope of a turn's value in the payoff for one.
            offsets = -(_OFFSET * np.minimum(found, 1 - found)[::-1]).clip(1e-13)
            slopes = (self._solve(group.positions, offsets, NO_DRAWS) - found) / offsets
            self._blank_chances[cells] = slopes.clip(0, 0.9999)
        # A blank turn hands the same scores to the rival. Solve that loop outright instead of iterating it.
        error = found - wins[cells]
        blank = self._blank_chances[cells]
        change = (error - blank * error[::-1]) / (1 - blank * blank[::-1])
        wins[cells] = (wins[cells] + change).clip(0, 1)
        group.change = np.abs(change).max()

    def _solve(self, batch: Array, blank_offsets: Array, draws: Array) -> Array:
        """The chance that one more turn gives in each of these positions. The threads share the work."""
        starts = np.arange(0, len(batch), WIDTH)
        threads = min(len(self._spaces), len(starts))
        chances = np.empty(len(batch))

        def solve_share(thread: int) -> None:
            share = starts[thread::threads].copy()
            solve_turns(self.values, self._spaces[thread], batch, blank_offsets, share, chances, draws, 0, 0)

        others = [self.pool.submit(solve_share, thread) for thread in range(1, threads)]
        solve_share(0)
        for other in others:
            other.result()
        return chances
