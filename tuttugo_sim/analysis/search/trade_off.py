"""A race with several objectives, whose finalists are spread along the trade-off between them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...base.arrays import Array
from ...base.containers import distinct
from ..differences import least_change
from .race import FINALISTS, STAGE_STEPS, Race
from .screening import HOPELESS, Runner

_FEWEST_CONTENDERS = 8 * FINALISTS
_ROOM_TO_SPARE = 2  # with less, a pass may not hold on fresh games
_WORST = 1e150  # stands for the cost of an undefined figure


class TradeOff(Race):
    """All the candidates start. Each stage drops those that miss a target, or that another clearly beats."""

    def finalists(self) -> Iterator[Runner]:
        """Some that pass and that no other beats, the balanced one first. If none passes, the nearest misses."""
        screen = self.screen
        self.tried = contenders = list(map(Runner, self.nearest_first))
        games = 0
        while contenders and games < screen.games:
            games = screen.more_than(games)
            screen.play(contenders, games)
            contenders = [each for each in contenders if each.room >= HOPELESS]
            if contenders and games < screen.games:
                steps = np.mean([each.latest.steps for each in contenders]) * screen.more_than(games)
                contenders = self._most_promising(contenders, max(int(STAGE_STEPS / steps), _FEWEST_CONTENDERS))
        passing = [each for each in contenders if each.room >= _ROOM_TO_SPARE]
        passing = passing or [each for each in contenders if each.room >= 1]
        if passing:
            yield from self._spread(passing, FINALISTS)
        else:
            yield from self.nearest_misses()

    def _most_promising(self, runners: list[Runner], places: int) -> list[Runner]:
        """Those least clearly beaten by one that passes, or out on a target."""
        values, lows, highs = np.moveaxis(_costs(runners), -1, 0)
        noise = np.maximum(highs - lows, 1e-12) / 2
        passing = np.flatnonzero([each.room >= 1 for each in runners])
        doubts = np.array([max(-each.room, 0) for each in runners])
        for best in passing[unbeaten(values[passing])]:
            behind = (values - values[best]) / np.hypot(noise, noise[best])
            doubts = np.maximum(doubts, behind.min(axis=1))
        leading = self._spread([runners[place] for place in passing], places // 2)
        rest = [runners[place] for place in np.argsort(doubts, kind="stable") if doubts[place] <= -HOPELESS]
        kept = set(distinct([*leading, *rest])[:places])
        return [each for each in runners if each in kept]

    def _spread(self, runners: list[Runner], most: int) -> list[Runner]:
        if not runners:
            return []
        units = [objective.quantity.metric.unit for objective in self.screen.objectives]
        return [runners[place] for place in shortlist(_costs(runners)[..., 0], units, most)]


def _costs(runners: Sequence[Runner]) -> Array:
    """[runner, objective, value or end of its interval]."""
    return np.clip([each.latest.costs for each in runners], -_WORST, _WORST)


def unbeaten(costs: Array) -> list[int]:
    """The rows that no other beats on one objective and equals or beats on all. Of equal rows, the first."""
    kept: list[int] = []
    for place in np.lexsort(costs.T).tolist():
        if not (costs[kept] <= costs[place]).all(axis=1).any():
            kept.append(place)
    return sorted(kept)


def shortlist(costs: Array, units: Sequence[str], most: int) -> list[int]:
    """Up to so many unbeaten rows that differ: the balanced one, the best for each objective, then the farthest.

    The balanced one is that whose worst objective is least far from the best, as a part of the objective's range.
    """
    rows = unbeaten(costs)
    front = costs[rows]
    least = np.array([least_change(unit, size) for unit, size in zip(units, np.abs(front).max(axis=0), strict=True)])
    scaled = (front - front.min(axis=0)) / np.maximum(np.ptp(front, axis=0), np.maximum(least, 1e-300))
    picked = [int(np.lexsort((scaled.sum(axis=1), scaled.max(axis=1).round(9)))[0])]
    extremes = scaled.argmin(axis=0).tolist()
    while len(picked) < most:
        differs = (np.abs(front[:, None] - front[picked]) > least).any(axis=2).all(axis=1)
        distances = np.abs(scaled[:, None] - scaled[picked]).sum(axis=2).min(axis=1) * differs
        if not differs.any():
            break
        picked.append(next((place for place in extremes if differs[place]), int(distances.argmax())))
    return [rows[place] for place in picked]
