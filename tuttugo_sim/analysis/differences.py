"""Differences between figures: their intervals, and whether they are real."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

from ..engine.descriptor import Descriptor
from ..measure.metrics import SHARE, Figure
from ..measure.statistics import Estimate, Z, around, exact, t_quantile
from ..measure.wording import UNDEFINED
from ..play.runs import figures_of
from ..play.work import Done
from ..store.records import Row, RunRecord

REAL, SMALL, NOISE = "real", "too small to matter", "noise"
# A smaller change is called too small to matter.
LEAST_SHARE, LEAST_RATIO = 0.005, 0.02
RISK = 0.05
VERDICT_NOTE = (
    f"A change is called real if it stands out from noise (Holm-corrected, at {RISK:.0%}) and is at least "
    f"{100 * LEAST_SHARE:g} percentage points for a share, or {LEAST_RATIO:.0%} of any other figure."
)


class Difference(NamedTuple):
    estimate: Estimate
    chance: float  # of one this large from noise alone


def independent(before: Estimate, after: Estimate) -> Difference:
    """From the two intervals alone (the MOVER method). On shared luck it errs on the wide side."""
    if before.value is None or after.value is None:
        return Difference(Estimate(), 1)
    value = after.value - before.value
    if before.low is None or before.high is None or after.low is None or after.high is None:
        return Difference(Estimate(value), 1)
    down = math.hypot(after.value - after.low, before.high - before.value)
    up = math.hypot(after.high - after.value, before.value - before.low)
    reach = down if value > 0 else up
    chance = 2 * NormalDist().cdf(-Z * abs(value) / reach) if reach else float(not value)
    return Difference(Estimate(value, value - down, value + up), chance)


def from_batches(value: float, batches: Sequence[float], sizes: Sequence[int], least_margin: float) -> Difference:
    """From how the figure varies between batches of games.

    `least_margin` covers what is too rare to have come up in any of them.
    """
    count, games = len(batches), sum(sizes)
    if count < 2:
        return Difference(Estimate(value), 1)
    from scipy.special import stdtr

    scatter = math.fsum((size / games * (batch - value)) ** 2 for batch, size in zip(batches, sizes, strict=True))
    margin = max(t_quantile(count - 1) * math.sqrt(scatter * count / (count - 1)), least_margin)
    chance = 2 * float(stdtr(count - 1, -abs(value) / margin * t_quantile(count - 1))) if margin else float(not value)
    return Difference(around(value, margin), chance)


def holm(chances: Sequence[float]) -> list[bool]:
    """Which differences are real, with at most RISK of calling any real by mistake."""
    real = [False] * len(chances)
    for rank, place in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        if chances[place] * (len(chances) - rank) > RISK:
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
    run: RunRecord
    played: Done | None = None  # in batches, if it can be paired


def _by_batch(done: Done | None) -> list[dict[tuple[str, int | None], float | None]]:
    batches = done.batches if done else []
    return [{figure[:2]: figure.value for figure in figures_of(done.work.job, batch)} for batch in batches if done]


def differences(game: Descriptor, before: Side, after: Side) -> dict[tuple[str, int | None], Difference]:
    """For each figure that both have. Totals over totals are paired if both sides were played on shared luck."""
    old, new, found = _by_batch(before.played), _by_batch(after.played), {}
    keys, smooth = {figure[:2] for figure in after.run.figures}, {each.name for each in game.metrics if each.smooth}
    for figure in (figure for figure in before.run.figures if figure[:2] in keys):
        key = figure.metric, figure.seat
        found[key] = independent(figure.estimate, after.run.figures.get(*key))
        value, pairs = found[key].estimate.value, [(a[key], b[key]) for a, b in zip(old, new, strict=False)]
        steps = [b - a for a, b in pairs if a is not None and b is not None]
        if value is not None and before.run.tally_file and before.run.tally_file == after.run.tally_file:
            found[key] = Difference(exact(0), 1)
        elif value is not None and before.played and figure.metric in smooth and len(steps) == len(pairs) > 1:
            metric = game.metric(figure.metric)
            # One game could move a share or a count by 1, however rare it is. An own metric may be of any size.
            scale = max(abs(figure.value or 0), abs(value) if metric.own else 1) or 1
            scale = 1 if metric.unit == SHARE else scale
            sizes = [batch.games for batch in before.played.batches]
            found[key] = from_batches(value, steps, sizes, 3 * scale / sum(sizes))
    return found


def judged(
    game: Descriptor, comparisons: Sequence[tuple[dict[str, Any], Side, Side]], only: Sequence[str] = ()
) -> list[Row]:
    """A row with a verdict for each change, corrected for how many are looked at."""
    found = [
        (setting, before.run, key, difference)
        for setting, before, after in comparisons
        for key, difference in differences(game, before, after).items()
        if not only or key[0] in only
    ]
    rows = []
    for (setting, run, key, (estimate, _)), real in zip(found, holm([each[3].chance for each in found]), strict=True):
        matters = abs(estimate.value or 0) >= least_change(game.metric(key[0]).unit, run.figures.get(*key).value)
        verdict = (REAL if matters else SMALL) if real else NOISE
        rows.append(
            Row(setting, Figure(*key, *estimate), run.games or 0, UNDEFINED if estimate.value is None else verdict)
        )
    return rows
