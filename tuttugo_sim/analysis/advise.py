"""What should I do here?"""

from dataclasses import dataclass, replace

from ..base import names
from ..base.errors import InputError
from ..engine.position import Appraisal, Fact, Position
from ..experiment.plan import Plan

_DIGITS = 11  # moves that agree in so many differ only by rounding


@dataclass(frozen=True)
class Advised:
    game: str
    objective: str
    position: dict[str, Fact]
    appraisal: Appraisal  # with the best move first


def significant(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}")


def advise(plan: Plan, at: object, objective: object) -> Advised:
    job, policies = plan.base.job, plan.experiment.policies
    if (adviser := job.game.adviser) is None:
        raise InputError(f"{job.game.name} has no solver to advise with. Use `run`.")
    job.refuse_house_rules("advise")
    aim = adviser.objectives[0] if objective is None else names.choose(objective, adviser.objectives, "objective")
    position, seats = Position(adviser.keys, at), job.seats if policies else ()
    found = adviser.appraise(job.rules, seats, aim, position)
    moves = sorted(found.moves, key=lambda move: -significant(move.value))
    facts = {name: position.facts[name] for name in adviser.keys if name in position.facts}
    return Advised(job.game.name, aim, facts, replace(found, moves=moves, notes=found.notes + job.notes(seats)))
