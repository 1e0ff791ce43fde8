"""Plays every point of a plan."""

from collections.abc import Iterator

from ..base.progress import tell, tracking
from ..experiment.plan import Plan
from ..measure.wording import counted
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Answer, RunRecord
from .search.points import distances_from_rules
from .search.sweep import recommend

_FIRST_CHECK = 10_000


def sweep(plan: Plan, dispatcher: Dispatcher) -> Answer:
    """A run for each point, in order. With targets, the answer also says which to take."""
    experiment = plan.experiment
    if plan.size > 1:
        each = f"{'up to ' if experiment.precision else ''}{counted(experiment.ceiling, 'game')}"
        tell(f"{counted(plan.size, 'point')} of {each} each: {plan.size * experiment.ceiling:,} in all.")

    runs: dict[int, RunRecord] = {}
    pending = list(range(plan.size))
    for games in _game_counts(experiment.ceiling, experiment.precision):
        works = (Work(plan.point(number).job, games) for number in pending)
        label = f"Playing {counted(games, 'game')}{' a point' if plan.size > 1 else ''}"
        with tracking(label, len(pending) * games) as progress:
            for done in dispatcher.play(works, progress):
                number = pending[done.number]
                runs[number] = record(plan.setting(number), done)
        pending = [number for number in pending if not _is_precise(runs[number], experiment.precision)]

    answer = Answer([runs[number] for number in range(plan.size)], job_of=lambda number: plan.point(number).job)
    distances = distances_from_rules(plan)
    answer.reference = distances.index(min(distances))
    if pending:
        answer.notes.append(f"{counted(len(pending), 'point')} reached the ceiling on games short of the precision.")
    if experiment.targets and plan.size > 1:
        recommend(plan, answer, dispatcher)
    return answer


def _game_counts(ceiling: int, precision: float | None) -> Iterator[int]:
    """Precision is checked only at these counts, so that results do not depend on timing."""
    games = _FIRST_CHECK
    while precision and games < ceiling:
        yield games
        games *= 2
    yield ceiling


def _is_precise(run: RunRecord, precision: float | None) -> bool:
    if precision is None:
        return True
    return all(run.figures.get("win_rate", seat + 1).margin <= precision for seat in range(run.players))
