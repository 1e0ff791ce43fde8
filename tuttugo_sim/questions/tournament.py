"""Which of these policies is best, and by how much?"""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from ..analysis import quotes
from ..analysis.tournament import make_schedule, standings_as_json, tournament
from ..base.errors import InputError
from ..experiment.spec import Experiment
from ..reporting.pages import ranking
from ..reporting.tables import differences
from ..store.records import Row, Study
from .question import ExperimentQuestion, Task

if TYPE_CHECKING:
    from ..reporting.figures.drawing import Plot


class Tournament(ExperimentQuestion):
    """Plays policies against each other in every seat order. Its answer is the ranking, not any one run."""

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

    def to_json(self, study: Study) -> dict[str, Any]:
        return {"standings": standings_as_json(study), "pairs": study.changes()}

    def plots(self, study: Study) -> list["Plot"]:
        from ..reporting.figures import of_study

        return of_study.of_tournament(study)
