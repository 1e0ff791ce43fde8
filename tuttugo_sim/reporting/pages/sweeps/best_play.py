"""Which way of playing is best for a seat? It is asked by a sweep that varies nothing but that seat's policy."""

from ....plugins.policy import MISTAKES
from ...findings.caveats import caveat
from ...findings.changes import change_in
from ...findings.subjects import varied_seat
from ...findings.sweep_grid import SweepGrid
from ...phrases.grammar import sentences
from ...phrases.quantities import StudyQuantity
from ...tables.exhibits import of_sweep
from ..page import Page


def page(grid: SweepGrid) -> Page | None:
    """The page on the wins of the seat in question. None if the sweep asks something else."""
    study = grid.study
    seat = varied_seat(study)
    wins = StudyQuantity(study, "win_rate", seat)
    if not seat or (study.show and grid.subjects[0] != wins):
        return None
    if any((run.rules, run.house_rules) != (study.main.rules, study.main.house_rules) for run in study.runs):
        return None
    if any(key.endswith(f".{MISTAKES}") for key in grid.keys):  # nobody chooses to be careless
        return None

    *others, best = sorted(study.runs, key=wins.value)
    losses = list(filter(None, (change_in(wins, best, run, len(study.runs)) for run in others)))
    level = [each for each in losses if not each.is_real]
    bound = wins.bound(max((each.reach for each in level), default=0), "difference")
    found = Page([], of_sweep(grid, [wins]), caveat=caveat(study, study.runs, [wins]))
    if level == losses:
        verdict = [f"no way of playing that was tried is clearly best for seat {seat}: {bound}"]
    else:
        worst = next(each.after for each in losses if each.is_real)
        most, least = wins.amount(best, worst), wins.amount(worst, best, unit=False)
        verdict = [
            f"seat {seat} does best {grid.settings_phrase([best, *(each.after for each in level)])}",
            f"it then wins {'up to ' if level else ''}{most}, against {least}{grid.where(worst)}",
        ]
        if level:
            found.more = [f"Among the best ways of playing, {bound}."]
    found.verdict = sentences(verdict)
    if len(grid.keys) == 1:
        found.figure = wins.plot_name
    return found
