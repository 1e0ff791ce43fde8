"""Which way of playing is best for a seat? It is asked by a sweep that varies nothing but that seat's policy."""

from ....experiment.goals.targets import Focus
from ....measure.wording import counted
from ....store.records import RunRecord
from ...findings.caveats import caveat
from ...findings.changes import change_in
from ...findings.sweep_grid import SweepGrid, varied_seat
from ...phrases.amounts import amount, bound_phrase, estimate_of
from ...phrases.grammar import sentence
from ...phrases.keys import setting_phrase, values_phrase
from ...phrases.policies import MISTAKES
from ...tables.exhibits import by_value, pivot
from ..page import Finding, Page
from .further import figure_name, further


def seat_on_trial(grid: SweepGrid) -> Focus | None:
    study, first = grid.study, grid.study.runs[0]
    if any((run.rules, run.house_rules) != (first.rules, first.house_rules) for run in study.runs):
        return None
    if not (seat := varied_seat(study)) or any(key.endswith(f".{MISTAKES}") for key in grid.keys):
        return None  # nobody chooses to be careless
    focus = Focus(study.game.metric("win_rate"), seat)
    return focus if not study.show or study.show[0].one_seat() == focus else None


def _name(grid: SweepGrid, runs: list[RunRecord], seat: int | None) -> str:
    """With its preposition, if it needs one."""
    study, (key, *others) = grid.study, grid.keys
    if others:
        rest = f" (or in {counted(len(runs) - 1, 'other way')})" if runs[1:] else ""
        text = setting_phrase(study, grid.apart_from(runs[0])) + rest
    else:
        text = values_phrase(study, key, [run.setting[key] for run in runs], grid.axes[key])
    return ("" if text.partition(" ")[0].endswith("ing") else "with ") + text.replace(f" for seat {seat}", "")


def page(grid: SweepGrid, focus: Focus) -> Page:
    study, key, is_line = grid.study, grid.keys[0], len(grid.keys) == 1
    *_, best = ranked = sorted(study.runs, key=lambda run: estimate_of(run, focus).value or 0)
    losses = list(filter(None, (change_in(study, focus, best, run, len(ranked)) for run in ranked[:-1])))
    level, more = [each for each in losses if not each.is_real], further(grid, [(key, focus)] if is_line else [])
    bound = bound_phrase(study, focus, max((each.estimate.reach for each in level), default=0), "difference")
    if len(level) == len(losses):
        verdict = [f"no way of playing that was tried is clearly best for seat {focus.seat}: {bound}"]
    else:
        worst, tops = next(each.after for each in losses if each.is_real), [best, *(each.after for each in level)]
        wins, loses = amount(study, focus, best, worst), amount(study, focus, worst, best, unit=False)
        verdict = [
            f"seat {focus.seat} does best {_name(grid, tops, focus.seat)}",
            f"it then wins {'up to ' if level else ''}{wins}, against {loses} {_name(grid, [worst], focus.seat)}",
        ]
        more = [Finding(sentence(f"among the best ways of playing, {bound}")), *more] if level else more
    exhibit = by_value(grid, key, study.runs, [focus]) if is_line else pivot(grid, focus)
    doubt = caveat(study, study.runs, [focus])
    return Page(list(map(sentence, verdict)), exhibit, figure_name(focus) if is_line else "", caveat=doubt, more=more)
