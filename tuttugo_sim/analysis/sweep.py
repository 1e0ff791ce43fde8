"""How does the game change across these settings?"""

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


def _game_counts(ceiling: int, precision: float | None) -> Iterator[int]:
    """Precision is checked only at these counts, so that results do not depend on timing."""
    games = _FIRST_CHECK
    while precision and games < ceiling:
        yield games
        games *= 2
    yield ceiling


def _is_precise(run: RunRecord, precision: float) -> bool:
    return all(run.figures.get("win_rate", seat + 1).margin <= precision for seat in range(run.players))


def sweep(plan: Plan, dispatcher: Dispatcher) -> Answer:
    experiment, runs, pending = plan.experiment, dict[int, RunRecord](), list(range(plan.size))
    if plan.size > 1:
        each = f"{'up to ' if experiment.precision else ''}{counted(experiment.ceiling, 'game')}"
        tell(f"{counted(plan.size, 'point')} of {each} each: {plan.size * experiment.ceiling:,} in all.")
    for games in _game_counts(experiment.ceiling, experiment.precision):
        works = (Work(plan.point(number).job, games) for number in pending)
        with tracking(
            f"Playing {counted(games, 'game')}{' a point' if plan.size > 1 else ''}", len(pending) * games
        ) as progress:
            for done in dispatcher.play(works, progress):
                runs[pending[done.number]] = record(plan.setting(pending[done.number]), done)
        pending = [number for number in pending if not _is_precise(runs[number], experiment.precision or 1)]
    short = f"{counted(len(pending), 'point')} reached the ceiling on games short of the precision."
    in_order, notes = [runs[number] for number in range(plan.size)], [short] if pending else []
    distance = distances_from_rules(plan)
    answer = Answer(in_order, notes=notes, reference=distance.index(min(distance)), job_of=lambda n: plan.point(n).job)
    if experiment.targets and plan.size > 1:
        recommend(plan, answer, dispatcher)
    return answer
