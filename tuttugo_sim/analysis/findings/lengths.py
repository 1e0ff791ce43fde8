"""How the lengths of games are spread, in bins that several runs share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...store.records import RunRecord
from ...store.study import Study

RAREST = 0.003  # of the games. The bins end there
_BINS = 40


class Spread(NamedTuple):
    """A histogram of finished games for each run."""

    unit: str  # minutes, if the games have a clock
    edges: list[float]
    shares: list[list[float]]
    box: Sequence[float]  # the time on the box, if there is one and the unit is minutes


class _Counts(NamedTuple):
    games: Mapping[int, float]  # by the number of steps that they last
    step: float
    unit: str


def spread_of(study: Study, runs: Sequence[RunRecord]) -> Spread | None:
    """The bins suit the last run. None unless each has games that finished."""
    counts = [_counts(study, run) for run in runs]
    _, last_step, unit = counts[-1]
    if not all(each.games and each.unit == unit for each in counts):
        return None

    lengths, ends = [], []
    for each in counts:
        steps, games = np.transpose(sorted(each.games.items()))
        shares = games / games.sum()
        lengths.append((steps * each.step, shares))
        ends.append(each.step * steps[np.searchsorted(shares.cumsum(), 1 - RAREST)])

    box = runs[-1].rules.get("box_minutes", ()) if unit == "minutes" else ()
    end = max([min(max(ends), 3 * ends[-1]), *box[1:]])  # or another run's long games would squeeze the rest
    width = last_step * (end / last_step // _BINS + 1)
    edges = np.arange(0, end + 2 * width, width) - last_step / 2
    histograms = [np.histogram(values, edges, weights=shares)[0].tolist() for values, shares in lengths]
    return Spread(unit, edges.tolist(), histograms, box)


def _counts(study: Study, run: RunRecord) -> _Counts:
    tally, clock = study.tally(run), study.game.clock
    histograms: dict[str, Mapping[int, float]] = dict(tally.bins) if tally else {}
    for table in study.tables:  # a solver's
        if table.name == "length":
            chances = (each.value or 0 for each in table.series[0].estimates)
            histograms["length"] = dict(zip(table.index, chances, strict=True))
    if clock and run.figures.get("minutes").value and histograms.get(clock.column):
        return _Counts(histograms[clock.column], clock.seconds(study.rules_of(run)) / 60, "minutes")
    return _Counts(histograms.get("length", {}), 1, study.game.length_unit)
