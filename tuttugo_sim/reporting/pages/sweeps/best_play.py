"""Which way of playing is best for a seat? It is asked by a sweep that varies nothing but that seat's policy."""

from ....measure.wording import counted
from ....store.records import RunRecord
from ...findings.caveats import caveat
from ...findings.changes import change_in
from ...findings.subjects import varied_seat
from ...findings.sweep_grid import SweepGrid
from ...phrases.grammar import sentences
from ...phrases.keys import setting_phrase
from ...phrases.policies import MISTAKES
from ...phrases.quantities import StudyQuantity
from ...tables.exhibits import of_sweep
from ..page import Page


def _way_of_playing(grid: SweepGrid, runs: list[RunRecord], seat: int) -> str:
    """How the seat plays in these runs, with a preposition if that needs one."""
    key, *others = grid.keys
    if others:
        rest = f" (or in {counted(len(runs) - 1, 'other way')})" if runs[1:] else ""
        text = setting_phrase(grid.study, grid.apart_from(runs[0])) + rest
    else:
        text = grid.values_phrase(key, runs)
    return ("" if text.partition(" ")[0].endswith("ing") else "with ") + text.replace(f" for seat {seat}", "")


def page(grid: SweepGrid) -> Page | None:
    """The page on the wins of the seat in question. None if the sweep asks something else."""
    study, seat = grid.study, varied_seat(grid.study)
    wins, main = StudyQuantity(study, "win_rate", seat), study.main
    if not seat or (study.show and grid.subjects[0] != wins):
        return None
    if any((run.rules, run.house_rules) != (main.rules, main.house_rules) for run in study.runs):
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
            f"seat {seat} does best {_way_of_playing(grid, [best, *(each.after for each in level)], seat)}",
            f"it then wins {'up to ' if level else ''}{most}, against {least} {_way_of_playing(grid, [worst], seat)}",
        ]
        if level:
            found.more = [f"Among the best ways of playing, {bound}."]
    found.verdict = sentences(verdict)
    if len(grid.keys) == 1:
        found.figure = wins.plot_name
    return found
