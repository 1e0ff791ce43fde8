"""How does the game change across these settings?"""

from functools import partial
from typing import TYPE_CHECKING

from ..analysis import quotes
from ..analysis.sweep import sweep
from ..experiment.checks import checked_plan
from ..experiment.goals.targets import Quantity
from ..experiment.spec import Experiment
from ..reporting.pages.sweeps import by_shape as sweep_page
from ..store.records import Study
from .question import ExperimentQuestion, Task

if TYPE_CHECKING:
    from ..reporting.figures.drawing import Plot


class Sweep(ExperimentQuestion):
    """Plays every point of a grid."""

    name = "sweep"
    page = staticmethod(sweep_page.page)

    def prepare(self, experiment: Experiment) -> Task:
        plan = checked_plan(experiment)
        quotes.check_against_points(plan, plan.points)
        return Task(plan.experiment, partial(sweep, plan))

    def plots(self, study: Study) -> list["Plot"]:
        from ..reporting.figures import of_sweep

        return of_sweep.of_sweep(study)

    def metric_plot(self, study: Study, quantity: Quantity) -> "Plot":
        from ..reporting.figures import of_sweep

        return of_sweep.across_sweep(study, quantity)
