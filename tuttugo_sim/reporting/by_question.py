"""What is said, tabled and drawn for each question."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..experiment.question import AUDIT, COMPARE, RUN, SOLVE, SWEEP, TOURNAMENT, TUNE
from ..experiment.targets import Focus
from ..store.records import Study
from . import change_findings, findings, grids, tournament_findings
from .grids import Grid

if TYPE_CHECKING:
    from .figures.style import Plot


def _drawn(name: str) -> Callable[..., Any]:
    """A function of `plots`, imported on first use: the terminal need not wait for matplotlib."""
    return lambda *arguments: getattr(importlib.import_module(".figures.of_study", __package__), name)(*arguments)


class Presentation(NamedTuple):
    findings: Callable[[Study], list[str]]
    grids: Callable[[Study], list[Grid]] = grids.of_settings
    plots: Callable[[Study], list["Plot"]] = _drawn("of_runs")  # about the study as a whole
    focus_plot: Callable[[Study, Focus], "Plot"] = _drawn("run_by_run")


PRESENTATIONS = {
    RUN: Presentation(findings.of_run),
    SOLVE: Presentation(findings.of_solve),
    SWEEP: Presentation(findings.of_sweep, plots=_drawn("of_sweep"), focus_plot=_drawn("across_sweep")),
    TUNE: Presentation(findings.of_tune, grids.of_tune),
    AUDIT: Presentation(change_findings.of_audit, grids.of_audit, _drawn("of_audit")),
    TOURNAMENT: Presentation(tournament_findings.of_tournament, grids.of_tournament, _drawn("of_tournament")),
    COMPARE: Presentation(change_findings.of_compare, grids.of_compare, _drawn("of_compare")),
}
