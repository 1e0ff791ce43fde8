"""Does a seat have an edge? Of one run, and across table sizes."""

from collections import Counter
from typing import NamedTuple

from ...analysis.differences import LEAST_SHARE
from ...experiment.goals.targets import Focus
from ...measure.statistics import Estimate, exact
from ...store.records import RunRecord, Study
from ..findings.caveats import caveat
from ..findings.sweep_grid import SweepGrid, odd_seat
from ..phrases.amounts import bound_phrase, cells, estimate_cell, estimate_of, estimate_phrase, metric_heading
from ..phrases.grammar import sentence, spelt
from ..phrases.keys import PLAYERS, value_phrase, values_phrase
from ..phrases.policies import seat_with_its_play
from ..tables.exhibits import footnotes
from ..tables.text_table import TextTable
from .page import Page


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
    focus = Focus(study.game.metric("win_rate"), seat or shares.index(max(shares)) + 1)
    return Edge(run, focus, sum(shares) / run.players)


def _told_edge(study: Study, run: RunRecord) -> Edge:
    odd = edge_of(study, run, seat if (seat := odd_seat(study) or 0) <= run.players else None)
    return odd if odd.is_real else edge_of(study, run)


def _against_fair(study: Study, edge: Edge, unit: bool = True) -> str:
    fair, focus = exact(round(edge.fair, 12)), edge.focus
    wins = estimate_phrase(study, focus, edge.wins, [fair], unit)
    return f"{wins}, against a fair {estimate_phrase(study, focus, fair, [edge.wins], unit=False)}"


def _no_edge(study: Study, runs: list[RunRecord]) -> str:
    gap, most = Focus(study.game.metric("seat_gap")), max(run.figures.get("seat_gap").reach for run in runs)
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
        apart = estimate_phrase(study, Focus(study.game.metric("seat_gap")), known)
        return f"these games are too few to show it, but the best seat leads the worst by {apart} (solved exactly)"
    return _no_edge(study, [run])


def _exhibit(study: Study, edges: list[Edge]) -> TextTable:
    runs, focus, gap = [edge.run for edge in edges], edges[0].focus, Focus(study.game.metric("seat_gap"))
    pairs = [(edge.wins, exact(round(edge.fair, 12))) for edge in edges]
    least = min((abs(edge.size) for edge in edges if edge.is_real), default=0)
    wins, fair = ([estimate_cell(study, focus, pair[side], least) for pair in pairs] for side in (0, 1))
    columns = ([str(run.players) for run in runs], wins, fair, cells(study, gap, runs))
    header = [PLAYERS, metric_heading(study, focus), "a fair share (in 100)", metric_heading(study, gap)]
    rows = list(map(list, zip(*columns, strict=True)))
    return TextTable("By table size", header, rows, footnotes(study, rows))


def by_table_size(grid: SweepGrid, seat: int | None) -> Page:
    study = grid.study
    seat = seat or odd_seat(study)
    runs = sorted(study.runs, key=lambda run: run.players)
    leaders = Counter(edge.focus.seat for run in runs if (edge := edge_of(study, run)).is_real)
    edges = [edge_of(study, run, seat or next(iter(dict(leaders.most_common(1))), 1)) for run in runs]
    edges = [edge for edge in edges if edge.wins.value is not None] or edges
    if not (real := [edge for edge in edges if edge.is_real]):
        own = bound_phrase(study, edges[0].focus, max(abs(each.size) + each.wins.margin for each in edges), "edge")
        verdict = [f"seat {seat} shows no edge at any of these table sizes: {own}" if seat else _no_edge(study, runs)]
    else:
        top = max(real, key=lambda edge: abs(edge.size))
        alike = [edge for edge in real if (edge.size > 0) == (top.size > 0)]
        sizes = values_phrase(study, PLAYERS, [edge.run.players for edge in alike], grid.axes[PLAYERS])
        usual = next((edge for edge in alike if edge.run is study.main and edge is not top), None)
        also = f"; with {spelt(usual.run.players)} it wins {_against_fair(study, usual, False)}" if usual else ""
        verdict = [
            f"{top.headline(study)} with {sizes}",
            f"with {value_phrase(study, PLAYERS, top.run.players)} it wins {_against_fair(study, top)}{also}",
        ]
    return Page(list(map(sentence, verdict)), _exhibit(study, edges), caveat=caveat(study, runs, [edges[0].focus]))
