"""Does a seat have an edge? Of one run, and across table sizes."""

from ...analysis.differences import LEAST_SHARE
from ...base.rules import PLAYERS
from ...measure.statistics import exact
from ...store.records import RunRecord, Study
from ..findings.caveats import caveat
from ..findings.subjects import odd_seat
from ..findings.sweep_grid import SweepGrid
from ..phrases.grammar import sentences
from ..phrases.policies import seat_with_its_play
from ..phrases.quantities import StudyQuantity
from ..tables.exhibits import exhibit
from .page import Page


class Edge:
    """A seat's wins against an equal share of the games that finish. By default, the seat is the one that wins most."""

    def __init__(self, study: Study, run: RunRecord, seat: int | None = None) -> None:
        shares = [run.figures.get("win_rate", each + 1).value or 0 for each in range(run.players)]
        self.run = run
        self.seat = seat or shares.index(max(shares)) + 1
        self.quantity = StudyQuantity(study, "win_rate", self.seat)
        self.wins = self.quantity.estimate(run)
        self.fair = round(sum(shares) / run.players, 12)
        self.is_ahead = self.quantity.value(run) > self.fair
        self.size = abs(self.quantity.value(run) - self.fair)
        gap = run.figures.get("seat_gap")  # its interval allows for the seat having been picked
        self.is_real = bool(gap.low) and (gap.value or 0) >= LEAST_SHARE and self.size > self.wins.margin

    @property
    def headline(self) -> str:
        """As in "seat 1 has an edge"."""
        standing = "has an edge" if self.is_ahead else "is at a disadvantage"
        return f"{seat_with_its_play(self.quantity.study, self.seat)} {standing}"

    def proof(self) -> str:
        """As in "it wins 37 games in 100, against a fair 33"."""
        phrase, fair = self.quantity.phrase, exact(self.fair)
        return f"it wins {phrase(self.wins, fair)}, against a fair {phrase(fair, self.wins, unit=False)}"


def edge_to_tell(study: Study, run: RunRecord) -> Edge:
    """That of the seat that plays otherwise than the rest if it is real, or else of the one that wins most."""
    odd = Edge(study, run, odd_seat(study))
    return odd if odd.is_real else Edge(study, run)


def _no_edge(study: Study, runs: list[RunRecord]) -> str:
    gap = StudyQuantity(study, "seat_gap")
    most = max(gap.estimate(run).reach for run in runs)
    if not most:
        return "every seat has exactly the same chance to win"
    if most >= 1 / max(run.players for run in runs):  # a whole fair share could be hidden
        return "there are too few games to tell whether any seat has an edge"
    is_clear = any(gap.estimate(run).low for run in runs)
    return f"no seat {'stands out' if is_clear else 'shows an edge'}: {gap.bound(most, 'gap between seats')}"


def fairness(study: Study, run: RunRecord) -> str:
    """Which seat has an edge in a run, or else the bound on any."""
    edge, known = edge_to_tell(study, run), run.exact.get("seat_gap")
    if not edge.fair:
        return "no game finished, so no seat won"
    if edge.is_real:
        return f"{edge.headline}: {edge.proof()}"
    if known.value and known.value >= LEAST_SHARE:
        apart = StudyQuantity(study, "seat_gap").phrase(known)
        return f"these games are too few to show it, but the best seat leads the worst by {apart} (solved exactly)"
    return _no_edge(study, [run])


def by_table_size(grid: SweepGrid) -> Page:
    """The page of a sweep over the number of players that asks about wins."""
    study = grid.study
    seat = study.show[0].seat or odd_seat(study)
    runs = sorted(study.runs, key=lambda run: run.players)
    leaders = [edge.seat for edge in (Edge(study, run) for run in runs) if edge.is_real]
    edges = [Edge(study, run, seat or max(leaders, key=leaders.count, default=1)) for run in runs]
    wins = edges[0].quantity
    edges = [edge for edge in edges if wins.is_defined(edge.run)] or edges
    real = [edge for edge in edges if edge.is_real]
    if real:
        top = max(real, key=lambda edge: edge.size)
        alike = [edge.run for edge in real if edge.is_ahead == top.is_ahead]
        proof = f"with {grid.values_phrase(PLAYERS, [top.run])} {top.proof()}"
        verdict = [f"{top.headline} with {grid.values_phrase(PLAYERS, alike)}", proof]
    elif seat:
        bound = wins.bound(max(edge.size + edge.wins.margin for edge in edges), "edge")
        verdict = [f"seat {seat} shows no edge at any of these table sizes: {bound}"]
    else:
        verdict = [_no_edge(study, runs)]

    least = min((edge.size for edge in real), default=0)
    columns = (
        [PLAYERS, *(str(edge.run.players) for edge in edges)],
        [wins.heading, *(wins.cell(edge.wins, least) for edge in edges)],
        ["a fair share (in 100)", *(wins.cell(exact(edge.fair), least) for edge in edges)],
        StudyQuantity(study, "seat_gap").column([edge.run for edge in edges]),
    )
    return Page(sentences(verdict), exhibit("By table size", columns), caveat=caveat(study, runs, [wins]))
