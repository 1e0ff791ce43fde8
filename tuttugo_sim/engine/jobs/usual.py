"""A kernel in lanes has a faster twin for the usual job: the default rules and policy, with any amounts changed."""

from functools import cache
from typing import Any

from ..definition.descriptor import Descriptor
from ..kernel.givens import Givens, givens_of
from .job import Job


def usual_givens(job: Job, tables: Any, setup: Any) -> Givens:
    """The givens of that twin if the job has them all, and otherwise none."""
    rules_class: Any = job.rules.__class__
    usual = _givens_of_defaults(job.game, rules_class)
    return usual if usual <= givens_of(job.rules, tables, setup) else frozenset()


@cache
def _givens_of_defaults(game: Descriptor, rules_class: Any) -> Givens:
    kernel, rules = game.kernel, rules_class()
    if kernel.is_designers:  # whose switches are swept as often as their amounts, and must not compile it again
        return frozenset({("rules.players", rules.players)})
    job = Job(game, rules, (game.built_in[0].pinned(),), seed=0)
    return givens_of(rules, kernel.game.tables_for(rules), kernel.make_setup(rules, job.seats, job.tactics()))
