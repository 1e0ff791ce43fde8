"""The questions that an experiment's `kind` can name."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial

from ..analysis import quotes
from ..analysis.audit import audit, points_of
from ..analysis.edition import check_edition, edition
from ..analysis.search.tune import tune
from ..analysis.strategy.decisions import strategy
from ..analysis.sweep import sweep
from ..analysis.tournament import make_schedule, standings_as_json, tournament
from ..base.aliases import Json
from ..base.errors import InputError
from ..experiment.checks import checked_plan
from ..experiment.spec import Experiment
from ..reporting.pages import change, ranking, rulings
from ..reporting.pages import strategy as strategy_page
from ..reporting.pages.page import Page
from ..store.records import Row
from ..store.study import Study
from .question import Question, Task


class ExperimentQuestion(Question, ABC):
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

    def prepare(self, experiment: Experiment) -> Task:
        plan = checked_plan(experiment)
        quotes.check_against_points(plan, plan.points)
        return Task(plan.experiment, partial(sweep, plan))


class Tune(ExperimentQuestion):
    """Which setting should be printed? Searches a grid, and the base rules, for the setting to recommend."""

    name = "tune"

    def prepare(self, experiment: Experiment) -> Task:
        if not (experiment.targets or experiment.tune.objectives):
            raise InputError(
                "tune needs [targets], such as minutes = { min = 20, max = 30 }, or under [tune] something "
                "to maximise, minimise or be closest to.",
                "kind",
            )
        plan = checked_plan(experiment)
        return Task(plan.experiment, partial(tune, plan, quoted=quotes.points_named_in_search(plan)))

    def met(self, study: Study) -> bool:
        return min(recommendation.met for recommendation in study.recommendations)  # a search has at least one


class Audit(ExperimentQuestion):
    """Which unclear rules matter? Plays each ruling the other way."""

    name = "audit"
    page = staticmethod(rulings.page)

    def prepare(self, experiment: Experiment) -> Task:
        self.refuse_sweep(experiment)
        plan = checked_plan(experiment)
        quotes.check_against_points(plan, points_of(plan))
        return Task(plan.experiment, partial(audit, plan))


class Tournament(ExperimentQuestion):
    """Which policy is best? Plays them in every seat order. Its answer is the ranking, not any one run."""

    name = "tournament"
    page = staticmethod(ranking.page)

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


class Edition(ExperimentQuestion):
    """Should this rulebook be printed? Sets it against the printed rules at each size of table."""

    name = "edition"
    heads_the_index = True

    def prepare(self, experiment: Experiment) -> Task:
        plan = checked_plan(experiment)
        check_edition(plan)
        quotes.check_against_points(plan, plan.points)
        return Task(plan.experiment, partial(edition, plan))

    def page(self, study: Study) -> Page:
        return change.page(study, "edition")

    def met(self, study: Study) -> bool | None:
        return all(run.met for run in study.runs) if study.targets else None


class Strategy(ExperimentQuestion):
    """Is this choice interesting, how do I play it, and does anything break the game?"""

    name = "strategy"
    page = staticmethod(strategy_page.page)

    def prepare(self, experiment: Experiment) -> Task:
        self.refuse_sweep(experiment)
        plan = checked_plan(experiment)
        plan.base.job.with_learners().check()
        quotes.check_against_points(plan, plan.points)
        return Task(plan.experiment, partial(strategy, plan))

    def to_json(self, study: Study) -> Json:
        exploitable = study.exploitable and study.exploitable._asdict()
        decisions = [each.to_json() for each in study.decisions]
        return super().to_json(study) | {"decisions": decisions, "exploitable": exploitable}
