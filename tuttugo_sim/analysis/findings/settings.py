"""The figures to follow across settings that change no rule, where one is highest, and whether a seat has an edge."""

from typing import NamedTuple

from ...base.containers import distinct
from ...experiment.goals.targets import Quantity
from ...measure.metrics import least_size
from ...measure.statistics import Estimate
from ...store.records import RunRecord
from ...store.study import Study
from ..differences import RISK, independent, least_change

_MOST_SUBJECTS = 5


def subjects(study: Study) -> list[Quantity]:
    """Those that the designer asked about, and without a `show` the usual ones."""
    game, main = study.game, study.main
    found = [*study.quantities, *(Quantity(game.metric(name)) for name in study.own_names)]
    seat = _seat_that_varies(study)
    if seat:
        found.append(Quantity(game.metric("win_rate"), seat))
    if not study.show:
        found += [
            Quantity(game.metric("minutes" if main.has("minutes") else "length")),
            Quantity(game.metric("seat_gap")),
        ]
    return distinct(each.one_seat() for each in found)[: max(_MOST_SUBJECTS, len(study.show))]


def _seat_that_varies(study: Study) -> int | None:
    """The seat whose policy differs from run to run, if there is just one."""
    players = study.main.players
    lineups = [run.specs * (players // len(run.specs)) for run in study.runs if run.players == players]
    varied = [seat for seat, specs in enumerate(zip(*lineups, strict=True), 1) if len(set(specs)) > 1]
    return varied[0] if len(varied) == 1 else None


def spread_in(study: Study, quantity: Quantity) -> float:
    """How far a figure's highest value is from its lowest."""
    values = [value for run in study.runs if (value := run.estimate(quantity).value) is not None]
    return max(values) - min(values) if values else 0


class Extreme(NamedTuple):
    """The run in which a figure is highest or lowest."""

    run: RunRecord
    level: list[RunRecord]  # all that the games cannot tell from it, itself included


def extremes(study: Study, quantity: Quantity) -> list[Extreme]:
    """The highest and then the lowest. There are none if no run has the figure."""
    values = {run: value for run in study.runs if (value := run.estimate(quantity).value) is not None}

    def is_level(one: RunRecord, other: RunRecord) -> bool:
        change, chance_of_noise = independent(one.estimate(quantity), other.estimate(quantity))
        least = least_change(quantity.metric.unit, values[one]) / 5
        return chance_of_noise * len(values) > RISK or abs(change.value or 0) < least

    ends = [pick(values, key=values.__getitem__) for pick in (max, min) if values]
    return [Extreme(end, [run for run in values if is_level(end, run)]) for end in ends]


class Seats(NamedTuple):
    """The wins of the best and the worst seat."""

    best_seat: int
    best: Estimate
    worst: Estimate
    has_edge: bool | None  # one that players would notice. None if the games cannot tell


def seats_in(study: Study, run: RunRecord, prefer_exact: bool = False) -> Seats:
    """Those of a run."""
    figures = run.exact if prefer_exact and run.exact.get("seat_gap").value is not None else run.figures
    wins = [figures.get("win_rate", seat + 1) for seat in range(run.players)]
    worst, *_, best = sorted(wins, key=lambda each: each.value or 0)
    gap, least = figures.get("seat_gap"), least_size(study.game.metric("seat_gap"), 0, 0)
    has_edge = None
    if gap.ends[0] > 0 and (gap.value or 0) >= least:
        has_edge = True
    elif gap.ends[1] < 2 * least:
        has_edge = False
    return Seats(wins.index(best) + 1, best, worst, has_edge)
