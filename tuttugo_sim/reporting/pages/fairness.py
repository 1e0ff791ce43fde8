"""Does a seat have an edge? Of one run, and across table sizes."""

from typing import NamedTuple

from ...analysis.differences import LEAST_SHARE
from ...experiment.goals.targets import Focus
from ...measure.statistics import Estimate, exact
from ...store.records import RunRecord, Study
from ..findings.caveats import caveat
from ..findings.focuses import odd_seat
from ..findings.sweep_grid import SweepGrid
from ..phrases.amounts import (
    bound_phrase,
    estimate_cell,
    estimate_of,
    estimate_phrase,
    metric_column,
    metric_heading,
)
from ..phrases.grammar import sentences, spelt
from ..phrases.keys import PLAYERS, value_phrase
from ..phrases.policies import seat_with_its_play
from ..tables.exhibits import exhibit
from ..tables.text_table import TextTable
from .page import Page
from .sweeps.further import further


class Edge(NamedTuple):
    """A seat's wins against an equal share of the games that finish."""

    run: RunRecord
    focus: Focus
    fair: float

    def headline(self, study: Study) -> str:
        standing = "has an edge" if self.size > 0 else "is at a disadvantage"
        return f"{seat_with_its_play(study, self.focus.seat or 1)} {standing}"

    @property
    def wins(self) -> Estimate:
        return estimate_of(self.run, self.focus)

    @property
    def size(self) -> float:
        return (self.wins.value or 0) - self.fair

    @property
    def is_real(self) -> bool:
        gap = self.run.figures.get("seat_gap")  # its interval allows for the seat having been picked
        return bool(gap.low) and (gap.value or 0) >= LEAST_SHARE and abs(self.size) > self.wins.margin


def edge_of(study: Study, run: RunRecord, seat: int | None = None) -> Edge:
    """By default, of the seat that wins most."""
    shares = [run.figures.get("win_rate", each + 1).value or 0 for each in range(run.players)]
    focus = study.focus("win_rate", seat or shares.index(max(shares)) + 1)
    return Edge(run, focus, round(sum(shares) / run.players, 12))


def _told_edge(study: Study, run: RunRecord) -> Edge:
    odd = edge_of(study, run, seat if (seat := odd_seat(study) or 0) <= run.players else None)
    return odd if odd.is_real else edge_of(study, run)


def _against_fair(study: Study, edge: Edge, unit: bool = True) -> str:
    fair, focus = exact(edge.fair), edge.focus
    wins = estimate_phrase(study, focus, edge.wins, [fair], unit)
    return f"{wins}, against a fair {estimate_phrase(study, focus, fair, [edge.wins], unit=False)}"


def _no_edge(study: Study, runs: list[RunRecord]) -> str:
    gap, most = study.focus("seat_gap"), max(run.figures.get("seat_gap").reach for run in runs)
    if not most:
        return "every seat has exactly the same chance to win"
    if most >= 1 / max(run.players for run in runs):  # a whole fair share could be hidden
        return "there are too few games to tell whether any seat has an edge"
    clear = any(run.figures.get("seat_gap").low for run in runs)
    return (
        f"no seat {'stands out' if clear else 'shows an edge'}: {bound_phrase(study, gap, most, 'gap between seats')}"
    )


def edge_headline(study: Study, run: RunRecord) -> str:
    return edge.headline(study) if (edge := _told_edge(study, run)).is_real else fairness(study, run)


def fairness(study: Study, run: RunRecord) -> str:
    if not (edge := _told_edge(study, run)).fair:
        return "no game finished, so no seat won"
    if edge.is_real:
        return f"{edge.headline(study)}: it wins {_against_fair(study, edge)}"
    if (known := run.exact.get("seat_gap")).value and known.value >= LEAST_SHARE:
        apart = estimate_phrase(study, study.focus("seat_gap"), known)
        return f"these games are too few to show it, but the best seat leads the worst by {apart} (solved exactly)"
    return _no_edge(study, [run])


def _exhibit(study: Study, edges: list[Edge]) -> TextTable:
    runs, focus = [edge.run for edge in edges], edges[0].focus
    least = min((abs(edge.size) for edge in edges if edge.is_real), default=0)
    columns = (
        [PLAYERS, *(str(run.players) for run in runs)],
        [metric_heading(study, focus), *(estimate_cell(study, focus, edge.wins, least) for edge in edges)],
        ["a fair share (in 100)", *(estimate_cell(study, focus, exact(edge.fair), least) for edge in edges)],
        metric_column(study, study.focus("seat_gap"), runs),
    )
    return exhibit("By table size", columns)


def by_table_size(grid: SweepGrid, asked: Focus) -> Page:
    """The page of a sweep over the number of players that asks about wins."""
    study = grid.study
    seat = asked.seat or odd_seat(study)
    runs = sorted(study.runs, key=lambda run: run.players)
    leaders = [edge.focus.seat for run in runs if (edge := edge_of(study, run)).is_real]
    edges = [edge_of(study, run, seat or max(leaders, key=leaders.count, default=1)) for run in runs]
    edges = [edge for edge in edges if edge.wins.value is not None] or edges
    if not (real := [edge for edge in edges if edge.is_real]):
        own = bound_phrase(study, edges[0].focus, max(abs(each.size) + each.wins.margin for each in edges), "edge")
        verdict = [f"seat {seat} shows no edge at any of these table sizes: {own}" if seat else _no_edge(study, runs)]
    else:
        top = max(real, key=lambda edge: abs(edge.size))
        alike = [edge for edge in real if (edge.size > 0) == (top.size > 0)]
        sizes = grid.values_phrase(PLAYERS, [edge.run for edge in alike])
        usual = next((edge for edge in alike if edge.run is study.main and edge is not top), None)
        also = f"; with {spelt(usual.run.players)} it wins {_against_fair(study, usual, False)}" if usual else ""
        verdict = [
            f"{top.headline(study)} with {sizes}",
            f"with {value_phrase(study, PLAYERS, top.run.players)} it wins {_against_fair(study, top)}{also}",
        ]
    return Page(
        sentences(verdict),
        _exhibit(study, edges),
        caveat=caveat(study, runs, [edges[0].focus]),
        effects=further(grid, [(PLAYERS, asked.one_seat())]),
    )
