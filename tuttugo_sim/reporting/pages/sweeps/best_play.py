"""Which way of playing is best for a seat? It is asked by a sweep that varies nothing but that seat's policy."""

from ....experiment.goals.targets import Focus
from ....measure.wording import counted
from ....store.records import RunRecord
from ...findings.caveats import caveat
from ...findings.changes import change_in
from ...findings.focuses import varied_seat
from ...findings.sweep_grid import SweepGrid
from ...phrases.amounts import amount, bound_phrase, value_of
from ...phrases.grammar import sentence, sentences
from ...phrases.keys import setting_phrase
from ...phrases.policies import MISTAKES
from ...tables.exhibits import of_sweep
from ..page import Page
from .further import figure_name, further


def seat_on_trial(grid: SweepGrid) -> Focus | None:
    """The wins of the seat in question. None if the sweep asks something else."""
    study, first = grid.study, grid.study.runs[0]
    if any((run.rules, run.house_rules) != (first.rules, first.house_rules) for run in study.runs):
        return None
    if not (seat := varied_seat(study)) or any(key.endswith(f".{MISTAKES}") for key in grid.keys):
        return None  # nobody chooses to be careless
    focus = study.focus("win_rate", seat)
    return focus if not study.show or study.show[0].one_seat() == focus else None


def _name(grid: SweepGrid, runs: list[RunRecord], seat: int | None) -> str:
    """With its preposition, if it needs one."""
    study, (key, *others) = grid.study, grid.keys
    if others:
        rest = f" (or in {counted(len(runs) - 1, 'other way')})" if runs[1:] else ""
        text = setting_phrase(study, grid.apart_from(runs[0])) + rest
    else:
        text = grid.values_phrase(key, runs)
    return ("" if text.partition(" ")[0].endswith("ing") else "with ") + text.replace(f" for seat {seat}", "")


def page(grid: SweepGrid, focus: Focus) -> Page:
    """The page for the seat whose wins are the `focus`."""
    study, is_line = grid.study, len(grid.keys) == 1
    *others, best = sorted(study.runs, key=lambda run: value_of(run, focus))
    losses = list(filter(None, (change_in(study, focus, best, run, len(study.runs)) for run in others)))
    level = [each for each in losses if not each.is_real]
    bound = bound_phrase(study, focus, max((each.estimate.reach for each in level), default=0), "difference")
    more = []
    if level == losses:
        verdict = [f"no way of playing that was tried is clearly best for seat {focus.seat}: {bound}"]
    else:
        worst = next(each.after for each in losses if each.is_real)
        wins, loses = amount(study, focus, best, worst), amount(study, focus, worst, best, unit=False)
        verdict = [
            f"seat {focus.seat} does best {_name(grid, [best, *(each.after for each in level)], focus.seat)}",
            f"it then wins {'up to ' if level else ''}{wins}, against {loses} {_name(grid, [worst], focus.seat)}",
        ]
        if level:
            more = [sentence(f"among the best ways of playing, {bound}")]
    return Page(
        sentences(verdict),
        of_sweep(grid, [focus]),
        figure_name(focus) if is_line else "",
        caveat=caveat(study, study.runs, [focus]),
        more=more,
        effects=further(grid, [(grid.keys[0], focus)] if is_line else []),
    )
