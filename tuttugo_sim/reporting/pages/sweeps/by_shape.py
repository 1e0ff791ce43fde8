"""The shape of a sweep says which question it asks."""

import itertools
from collections import defaultdict

from ....base.rules import PLAYERS
from ....measure.wording import counted
from ....store.records import Study
from ...findings.effects import effects_on
from ...findings.sweep_grid import SweepGrid
from ...phrases.grammar import sentence
from .. import fairness, one_run
from ..page import Page
from . import best_play, decisions, fit, key_changes

_MOST_EFFECTS = 12


def page(study: Study) -> Page:
    """The first page of a sweep, and what each key does to each figure."""
    if len(study.runs) == 1:
        return one_run.page(study)
    grid = SweepGrid(study)
    found = _answer(study, grid)
    effects = (effect for quantity in grid.subjects for effect in effects_on(grid, quantity))
    found.more += [effect.finding() for effect in itertools.islice(effects, _MOST_EFFECTS) if effect.trend]

    undefined = defaultdict(list)
    for quantity, run in itertools.product(grid.subjects, study.runs):
        if not (quantity.is_defined(run) or quantity.is_ruled_out(run)):
            undefined[quantity.clause(run)].append(run)
    for clause, (first, *others) in undefined.items():
        more = f" and in {counted(len(others), 'other setting')}" if others else ""
        found.more.append(sentence(f"{clause},{grid.where(first)}{more}"))
    return found


def _answer(study: Study, grid: SweepGrid) -> Page:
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
