"""Which setting should be printed?"""

from functools import partial

from ..analysis import quotes
from ..analysis.search.tune import tune
from ..base.errors import InputError
from ..experiment.checks import checked_plan
from ..experiment.spec import Experiment
from ..reporting.pages import search
from ..store.records import Study
from .question import ExperimentQuestion, Task


class Tune(ExperimentQuestion):
    """Searches a grid, and the base rules, for the setting to recommend."""

    name = "tune"
    page = staticmethod(search.page)

    def prepare(self, experiment: Experiment) -> Task:
        if not (experiment.targets or experiment.tune.objective):
            raise InputError(
                "tune needs [targets], such as minutes = { min = 20, max = 30 }, or under [tune] something "
                "to maximise, minimise or be closest to.",
                "kind",
            )
        plan = checked_plan(experiment)
        return Task(plan.experiment, partial(tune, plan, quoted=quotes.points_named_in_search(plan)))

    def met(self, study: Study) -> bool:
        return all(recommendation.met for recommendation in study.recommendations)
