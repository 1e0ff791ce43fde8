"""How does this game play? `run` simulates it, and `solve` works it out exactly."""

from functools import partial

from ..analysis import quotes
from ..analysis.solve import solve
from ..analysis.sweep import sweep
from ..experiment.plan import Plan
from ..reporting.pages import one_run
from ..reporting.tables import runs as run_tables
from ..reporting.tables.text_table import TextTable
from ..store.records import Study
from .question import Question, Task

_CURVE_ROWS = 12


class OneRun(Question):
    """Simulates one set of rules and policies."""

    name = "run"
    page = staticmethod(one_run.page)
    is_one_run = True
    always_prints_details = True

    def prepare(self, plan: Plan) -> Task:
        """The work for a checked plan of one point."""
        quotes.check_against_points(plan, plan.points)
        return Task(plan.experiment, partial(sweep, plan))

    def details(self, study: Study) -> list[TextTable]:
        found = super().details(study)
        # Only a stored result has played without its own cards. Any other shows how often they came up.
        if study.job_of and not study.own_cards and study.game.own_cards(study.rules_of(study.main)):
            found += [run_tables.curve_table(table) for table in study.tables_of(study.main) if table.counts_events]
        return found


class Solve(Question):
    """Works out one set of rules exactly, with best play or with the policies given."""

    name = "solve"
    page = staticmethod(one_run.page)
    stores_experiment = False
    is_one_run = True
    always_prints_details = True

    def prepare(self, plan: Plan, objective: str) -> Task:
        """The work for a checked plan of one point."""
        quotes.refuse_references(plan.experiment, self.name)
        return Task(plan.experiment, lambda _: solve(plan, objective))

    def details(self, study: Study) -> list[TextTable]:
        found = super().details(study)
        found += [run_tables.curve_table(table, _CURVE_ROWS) for table in study.tables if table.name != "length"]
        if study.card:
            found.append(run_tables.card_table(study.card))
        return found
