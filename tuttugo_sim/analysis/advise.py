"""The work of `advise`: asks a game's adviser for the moves in a position, and ranks them."""

from dataclasses import dataclass, replace

from ..base import names
from ..base.errors import InputError
from ..engine.definition.adviser import Appraisal, Fact, Position
from ..experiment.plan import Plan

_DIGITS = 11  # moves that agree in so many differ only by rounding


@dataclass(frozen=True)
class Advised:
    """A position, and what the adviser says of it."""

    game: str
    objective: str
    position: dict[str, Fact]
    appraisal: Appraisal  # with the best move first


def significant(value: float) -> float:
    """A move's value without its rounding error, even where that is all there is of it."""
    return float(f"{round(value, _DIGITS + 1):.{_DIGITS}g}")


def advise(plan: Plan, at: object, objective: object) -> Advised:
    """The moves in the position `at`, under the plan's base rules."""
    job = plan.base.job
    adviser = job.game.adviser
    if adviser is None:
        raise InputError(f"advise needs a built-in game, and {job.game.name} is not one. Use `run`.")
    job.refuse_house_rules("advise")
    aim = adviser.objectives[0] if objective is None else names.choose(objective, adviser.objectives, "objective")
    position = Position(adviser.keys, at)
    seats = job.seats if plan.experiment.policies else ()
    found = adviser.appraise(job.rules, seats, aim, position)
    best_first = sorted(found.moves, key=lambda move: -significant(move.value))
    facts = {name: position.facts[name] for name in adviser.keys if name in position.facts}
    notes = [*found.notes, *map(str, job.notes(seats))]
    return Advised(job.game.name, aim, facts, replace(found, moves=best_first, notes=notes))
