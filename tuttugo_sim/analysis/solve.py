"""The work of `solve`: asks a game's solver for the exact answer and for best play."""

from ..base import names
from ..base.errors import InputError
from ..engine.definition.descriptor import Descriptor, Note, Solver
from ..experiment.plan import Plan
from ..measure.metrics import Figures
from ..play.runs import pace_notes, warnings_for
from ..store.records import PluginRecord, RunRecord
from ..store.study import Answer


def _solver(game: Descriptor) -> Solver:
    if game.solver is None:
        raise InputError(f"solve needs a built-in game, and {game.name} is not one. Use `run`.")
    return game.solver


def objective_for(game: Descriptor, typed: object) -> str:
    """The objective that was typed, or else the solver's first."""
    objectives = list(_solver(game).objectives)
    return objectives[0] if typed is None else names.choose(typed, objectives, "objective")


def solve(plan: Plan, objective: str) -> Answer:
    """The solution for the plan's base rules, as one run that has no seed and no games."""
    job = plan.base.job
    policies = job.policies if plan.experiment.policies else ()
    solution = _solver(job.game).solve(job.rules, policies, objective)
    notes = [*warnings_for(job), *map(Note, solution.notes), *job.notes(policies)]
    if any(figure.metric == "minutes" for figure in solution.figures):
        notes += pace_notes(job.rules)
    labels = solution.policies
    by_label = {policy.label: policy for policy in (*job.game.built_in, *policies)}
    lineup = [PluginRecord.of(by_label[label]) for label in labels]
    run = RunRecord(job.game.name, job.rules.nested(), lineup, labels, None, None, Figures(solution.figures), notes)
    return Answer([run], tables=solution.tables, card=solution.card)
