"""The shape of a sweep says which question it asks."""

from ....store.records import Study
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
        found = key_changes.page(grid)
        found.verdict = ["No game finished with any setting, so what they change is undefined."]
        found.price = ""
        return found
    if grid.keys == [PLAYERS] and study.show and study.show[0].counts_wins:
        return fairness.by_table_size(grid)
    return decisions.page(grid) or best_play.page(grid) or key_changes.page(grid)
