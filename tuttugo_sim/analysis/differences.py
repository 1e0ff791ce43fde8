"""Differences between figures: their intervals, and whether they are real."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from ..base.aliases import Setting
from ..engine.definition.descriptor import Descriptor
from ..engine.jobs.job import Job
from ..measure.metrics import SHARE, Figure, Metric, measured
from ..measure.statistics import Estimate, Z, around, exact, t_quantile
from ..measure.wording import UNDEFINED
from ..play.runs import recorded
from ..play.work import Done
from ..store.records import Row, RunRecord

REAL, SMALL, NOISE = "real", "too small to matter", "noise"
# A smaller change is called too small to matter.
LEAST_SHARE = 0.005
LEAST_RATIO = 0.02
RISK = 0.05
VERDICT_NOTE = (
    f"A change is called real if it stands out from noise (Holm-corrected, at {RISK:.0%}) and is at least "
    f"{100 * LEAST_SHARE:g} percentage points for a share, or {LEAST_RATIO:.0%} of any other figure."
)


class Difference(NamedTuple):
    """A figure after a change, less the figure before it."""

    estimate: Estimate
    p_value: float  # the chance of one this large from noise alone


def independent(before: Estimate, after: Estimate) -> Difference:
    """From the two intervals alone (the MOVER method). On shared luck it errs on the wide side."""
    if before.value is None or after.value is None:
        return Difference(Estimate(), 1)
    value = after.value - before.value
    (old_low, old_high), (new_low, new_high) = before.ends, after.ends
    down = math.hypot(after.value - new_low, old_high - before.value)
    up = math.hypot(new_high - after.value, before.value - old_low)
    if math.isinf(down + up):
        return Difference(Estimate(value), 1)
    towards_zero = down if value > 0 else up
    p_value = 2 * NormalDist().cdf(-Z * abs(value) / towards_zero) if towards_zero else float(not value)
    return Difference(Estimate(value, value - down, value + up), p_value)


def from_batches(value: float, batches: Sequence[float], sizes: Sequence[int], least_margin: float) -> Difference:
    """From how the figure varies between batches of games.

    `least_margin` covers what is too rare to have come up in any of them.
    """
    count, games = len(batches), sum(sizes)
    if count < 2:
        return Difference(Estimate(value), 1)
    from scipy.special import stdtr

    scatter = math.fsum((size / games * (batch - value)) ** 2 for batch, size in zip(batches, sizes, strict=True))
    quantile = t_quantile(count - 1)
    margin = max(quantile * math.sqrt(scatter * count / (count - 1)), least_margin)
    if not margin:
        return Difference(exact(value), float(not value))
    return Difference(around(value, margin), 2 * float(stdtr(count - 1, -abs(value) / margin * quantile)))


def holm(p_values: Sequence[float]) -> list[bool]:
    """Which differences are real, with at most RISK of calling any real by mistake."""
    real = [False] * len(p_values)
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[place] * (len(p_values) - rank) > RISK:
            break
        real[place] = True
    return real


def least_change(unit: str, before: float | None, after: float | None = None) -> float:
    """The smallest change in a figure that matters.

    A rise from nothing, or next to nothing, is measured against a fiftieth of where it ends.
    """
    if unit == SHARE:
        return LEAST_SHARE
    return LEAST_RATIO * max(abs(before or 0), LEAST_RATIO * abs(after or 0))


class Side(NamedTuple):
    """One of two runs that are compared."""

    run: RunRecord
    played: Done | None = None  # in batches, if it can be paired

    @property
    def job(self) -> Job | None:
        """The job that was played. None for a stored run."""
        return self.played.work.job if self.played else None


FigureKey = tuple[str, int | None]  # a metric's name, and a seat


def differences(game: Descriptor, before: Side, after: Side) -> dict[FigureKey, Difference]:
    """The difference in each figure that both sides have. Means and rates are paired if the sides shared their luck."""
    batches = list(zip(_by_batch(before.played), _by_batch(after.played), strict=False))
    sizes = [batch.games for batch in before.played.batches] if before.played else []
    are_the_same_games = before.run.tally_file and before.run.tally_file == after.run.tally_file
    in_both = {figure[:2] for figure in after.run.figures}
    smooth = {metric.name for metric in game.metrics if metric.smooth}
    found = {}
    for figure in before.run.figures:
        key = figure.metric, figure.seat
        if key not in in_both:
            continue
        found[key] = independent(figure.estimate, after.run.figures.get(*key))
        change = found[key].estimate.value
        if change is None:
            continue
        pairs = [(old[key], new[key]) for old, new in batches]
        changes = [new - old for old, new in pairs if old is not None and new is not None]
        if are_the_same_games:
            found[key] = Difference(exact(0), 1)
        elif figure.metric in smooth and len(changes) == len(batches) > 1:
            least_margin = 3 * _weight_of_one_game(game.metric(figure.metric), figure.value or 0, change) / sum(sizes)
            found[key] = from_batches(change, changes, sizes, least_margin)
    return found


def _by_batch(done: Done | None) -> list[dict[FigureKey, float | None]]:
    if not done:
        return []
    job = done.work.job
    by_batch = (measured(recorded(job), job.rules, batch) for batch in done.batches)
    return [{figure[:2]: figure.value for figure in figures} for figures, _ in by_batch]


def _weight_of_one_game(metric: Metric, before: float, change: float) -> float:
    """About how far one game can differ between the sides. For a count that is 1 or more, however rare it is."""
    if metric.unit == SHARE:
        return 1
    if metric.own:  # it may be of any size
        return max(abs(before), abs(change)) or 1
    return max(abs(before), 1)


def judged(game: Descriptor, comparisons: Sequence[tuple[Setting, Side, Side]], only: Sequence[str] = ()) -> list[Row]:
    """A row with a verdict for each change, or those in `only` these metrics, corrected for how many are looked at."""
    found = []
    for setting, before, after in comparisons:
        for key, difference in differences(game, before, after).items():
            if not only or key[0] in only:
                found.append((setting, before.run, key, difference))
    are_clear = holm([difference.p_value for *_, difference in found])
    rows = []
    for (setting, run, key, difference), is_clear in zip(found, are_clear, strict=True):
        change = difference.estimate.value
        if change is None:
            verdict = UNDEFINED
        elif not is_clear:
            verdict = NOISE
        elif abs(change) < least_change(game.metric(key[0]).unit, run.figures.get(*key).value):
            verdict = SMALL
        else:
            verdict = REAL
        rows.append(Row(setting, Figure(*key, *difference.estimate), run.games or 0, verdict))
    return rows
