"""The printed rules' figures, for the targets that name them."""

from dataclasses import replace

from ..base.errors import concerning
from ..engine.jobs.job import Job
from ..experiment.goals.targets import PRINTED, Target, resolved
from ..experiment.spec import Experiment
from ..measure.metrics import Figures
from ..play.work import Dispatcher
from ..plugins.house.entries import only_measures
from ..store.records import RunRecord
from .playing import affordable_run


def printed_job(job: Job) -> Job:
    """The job under the printed rules, with the same players. A house rule that only measures stays."""
    house_rules = tuple(filter(only_measures, job.house_rules))
    return replace(job, rules=job.rules.printed(), house_rules=house_rules, practice=()).frozen_at(None)


class PrintedTargets:
    """An experiment's targets, with a number for each bound that is "printed". Those rules are played as needed."""

    def __init__(self, experiment: Experiment, dispatcher: Dispatcher) -> None:
        self._experiment, self._dispatcher = experiment, dispatcher
        self._metrics = {target.quantity.metric.name for target in experiment.targets if target.printed_ends}
        self._known: dict[str, Figures] = {}

    def figures_for(self, job: Job) -> Figures:
        """Those that the targets need of the printed rules, in a job's circumstances."""
        if not self._metrics:
            return Figures()
        printed = replace(
            printed_job(job),
            seed=self._experiment.seed,
            own_metrics=tuple(each for each in job.own_metrics if each.name in self._metrics),
            requested=tuple(self._metrics.intersection(job.requested)),
        )
        if printed.digest not in self._known:
            with concerning(f'a target of "{PRINTED}"'):
                printed.check()
                run = affordable_run({}, printed, self._experiment.fixed_games, self._dispatcher)
            self._known[printed.digest] = Figures(each for each in run.figures if each.metric in self._metrics)
        return self._known[printed.digest]

    def for_job(self, job: Job) -> list[Target]:
        """The targets in a job's circumstances."""
        return resolved(self._experiment.targets, self.figures_for(job))

    def for_run(self, run: RunRecord, job: Job) -> list[Target]:
        """Likewise. The job's run keeps the figures, for its report."""
        run.printed = self.figures_for(job)
        return resolved(self._experiment.targets, run.printed)
