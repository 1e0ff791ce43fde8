"""What is the exact answer, and what is best play?"""

from ..base import names
from ..base.errors import InputError
from ..engine.descriptor import Descriptor, Solver
from ..experiment.plan import Plan
from ..play.runs import pace_notes, warnings_for
from ..store.records import Answer, Figures, RunRecord


def _solver(game: Descriptor) -> Solver:
    if game.solver is None:
        raise InputError(f"{game.name} has no solver. Use `run`.")
    return game.solver


def objective_for(game: Descriptor, typed: object) -> str:
    objectives = list(_solver(game).objectives)
    return objectives[0] if typed is None else names.choose(typed, objectives, "objective")


def solve(plan: Plan, objective: str) -> Answer:
    job = plan.base.job
    policies = job.policies if plan.experiment.policies else ()
    solution = _solver(job.game).solve(job.rules, policies, objective)
    timed = any(figure.metric == "minutes" for figure in solution.figures)
    notes = warnings_for(job) + solution.notes
    notes += job.notes(policies) + (pace_notes(job.rules) if timed else [])
    labels, figures = solution.policies, Figures(solution.figures)
    run = RunRecord(job.game.name, job.rules.nested(), labels, labels, None, None, figures, notes)
    return Answer([run], tables=solution.tables, card=solution.card)
