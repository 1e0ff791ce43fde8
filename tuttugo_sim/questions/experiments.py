"""The questions that an experiment's `kind` can name."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..analysis import quotes
from ..analysis.audit import audit, points_of
from ..analysis.search.tune import tune
from ..analysis.sweep import sweep
from ..analysis.tournament import make_schedule, standings_as_json, tournament
from ..base.aliases import Json
from ..base.errors import InputError
from ..experiment.checks import checked_plan
from ..experiment.goals.targets import Quantity
from ..experiment.spec import Experiment
from ..reporting.pages import ranking, rulings, search
from ..reporting.pages.sweeps import by_shape as sweep_page
from ..reporting.tables import differences
from ..store.records import Row, Study
from .question import Question, Task

if TYPE_CHECKING:
    from ..reporting.figures.drawing import Plot


class ExperimentQuestion(Question):
    """A question that needs nothing but an experiment."""

    @abstractmethod
    def prepare(self, experiment: Experiment) -> Task:
        """Refuses bad input at once. Only a sample is played, from which to learn about any own metrics."""

    def refuse_sweep(self, experiment: Experiment) -> None:
        """For a question that makes its own points."""
        if experiment.sweep or experiment.variants:
            table = "sweep" if experiment.sweep else "variants"
            raise InputError(f"kind = {self.name} takes no [sweep] or [variants].", table)


class Sweep(ExperimentQuestion):
    """How does the game change across these settings? Plays every point of a grid."""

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


class Tune(ExperimentQuestion):
    """Which setting should be printed? Searches a grid, and the base rules, for the setting to recommend."""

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


class Audit(ExperimentQuestion):
    """Which unclear rules matter? Plays each ruling the other way."""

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


class Tournament(ExperimentQuestion):
    """Which policy is best? Plays them in every seat order. Its answer is the ranking, not any one run."""

    name = "tournament"
    page = staticmethod(ranking.page)
    tables = staticmethod(differences.of_tournament)
    shows_how_it_plays = False

    def prepare(self, experiment: Experiment) -> Task:
        self.refuse_sweep(experiment)
        if experiment.targets:
            advice = "Use `sweep` with the policies that you care about."
            raise InputError(f"a tournament takes no [targets]. {advice}", "targets")
        schedule = make_schedule(experiment)
        quotes.check_against_entrants(schedule.experiment, schedule.entrants)
        return Task(schedule.experiment, partial(tournament, schedule))

    def summary(self, study: Study) -> Iterator[Row]:
        return iter(study.rows)

    def to_json(self, study: Study) -> Json:
        return {"standings": standings_as_json(study), "pairs": study.changes()}

    def plots(self, study: Study) -> list["Plot"]:
        from ..reporting.figures import of_study

        return of_study.of_tournament(study)
