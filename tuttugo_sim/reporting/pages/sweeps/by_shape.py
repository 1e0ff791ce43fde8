"""The shape of a sweep says which question it asks."""

from dataclasses import replace

from ....store.records import Study
from ...findings.changes import FAIRNESS, family
from ...findings.sweep_grid import SweepGrid
from ...phrases.keys import PLAYERS
from .. import fairness, one_run
from ..page import Page
from . import best_play, decisions, fit, key_changes


def page(study: Study) -> Page:
    """The first page of a sweep."""
    if len(study.runs) == 1:
        return one_run.page(study)
    grid = SweepGrid(study)
    if study.targets:
        return fit.page(grid)
    if all(run.unfinished == 1 for run in study.runs):
        return replace(
            key_changes.page(grid),
            verdict=["No game finished with any setting, so what they change is undefined."],
            price="",
        )
    if pairs := decisions.pairs_in(grid):
        return decisions.page(grid, pairs)
    if focus := best_play.seat_on_trial(grid):
        return best_play.page(grid, focus)
    if grid.keys == [PLAYERS] and study.show and family(first := study.show[0]) == FAIRNESS:
        return fairness.by_table_size(grid, first)
    return key_changes.page(grid)
