"""Which unclear rules matter?"""

from functools import partial
from typing import TYPE_CHECKING

from ..analysis import quotes
from ..analysis.audit import audit, points_of
from ..experiment.checks import checked_plan
from ..experiment.spec import Experiment
from ..reporting.pages import rulings
from ..reporting.tables import differences
from ..store.records import Study
from .question import ExperimentQuestion, Task

if TYPE_CHECKING:
    from ..reporting.figures.drawing import Plot


class Audit(ExperimentQuestion):
    """Plays each ruling the other way."""

    name = "audit"
    page = staticmethod(rulings.page)
    tables = staticmethod(differences.of_audit)

    def prepare(self, experiment: Experiment) -> Task:
        self.refuse_sweep(experiment)
        plan = checked_plan(experiment)
        quotes.check_against_points(plan, points_of(plan))
        return Task(plan.experiment, partial(audit, plan))

    def plots(self, study: Study) -> list["Plot"]:
        from ..reporting.figures import of_study

        return of_study.of_audit(study)
