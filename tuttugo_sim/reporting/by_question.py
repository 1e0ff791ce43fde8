"""What is said, tabled and drawn for each question."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..experiment.question import AUDIT, COMPARE, RUN, SOLVE, SWEEP, TOURNAMENT, TUNE
from ..experiment.targets import Focus
from ..store.records import Study
from . import grids, question_grids
from .grid import Grid
from .page import Page
from .questions import comparison, one_run, ranking, rulings, search, sweep

if TYPE_CHECKING:
    from .figures.style import Plot


def _drawn(name: str) -> Callable[..., Any]:
    """A function of `figures.of_study`, imported on first use."""
    return lambda *arguments: getattr(importlib.import_module(".figures.of_study", __package__), name)(*arguments)


class Presentation(NamedTuple):
    page: Callable[[Study], Page]
    grids: Callable[[Study], list[Grid]] = grids.of_settings  # with the intervals
    plots: Callable[[Study], list["Plot"]] = _drawn("of_runs")  # about the study as a whole
    focus_plot: Callable[[Study, Focus], "Plot"] = _drawn("run_by_run")


PRESENTATIONS = {
    RUN: Presentation(one_run.page),
    SOLVE: Presentation(one_run.page),
    SWEEP: Presentation(sweep.page, plots=_drawn("of_sweep"), focus_plot=_drawn("across_sweep")),
    TUNE: Presentation(search.page),
    AUDIT: Presentation(rulings.page, question_grids.of_audit, _drawn("of_audit")),
    TOURNAMENT: Presentation(ranking.page, question_grids.of_tournament, _drawn("of_tournament")),
    COMPARE: Presentation(comparison.page, question_grids.of_compare, _drawn("of_compare")),
}


def first_page(study: Study) -> Page:
    return PRESENTATIONS[study.question].page(study)
