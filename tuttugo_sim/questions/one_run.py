"""How does this game play? `run` simulates it, and `solve` works it out exactly."""

from functools import partial

from ..analysis import quotes
from ..analysis.solve import solve
from ..analysis.sweep import sweep
from ..experiment.plan import Plan
from .question import Question, Task


class OneRun(Question):
    """Simulates one set of rules and policies."""

    name = "run"
    is_one_run = True

    def prepare(self, plan: Plan) -> Task:
        """The work for a checked plan of one point."""
        quotes.check_against_points(plan, plan.points)
        return Task(plan.experiment, partial(sweep, plan))


class Solve(Question):
    """Works out one set of rules exactly, with best play or with the policies given."""

    name = "solve"
    stores_experiment = False
    is_one_run = True

    def prepare(self, plan: Plan, objective: str) -> Task:
        """The work for a checked plan of one point."""
        quotes.refuse_references(plan.experiment, self.name)
        return Task(plan.experiment, lambda _: solve(plan, objective))
