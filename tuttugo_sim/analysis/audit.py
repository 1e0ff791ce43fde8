"""Plays each unclear rule the other way, and ranks them by how much that changes the game."""

from ..engine.definition.descriptor import Alternative, Descriptor
from ..experiment.plan import Plan, Point
from ..experiment.spec import Variant
from ..measure.wording import UNDEFINED, counted, typed
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Row, RunRecord
from ..store.study import Answer, Study
from .differences import REAL, VERDICT_NOTE, Side, judged, least_change
from .playing import play_all
from .printed import PrintedTargets

RULING = "ruling"
BASELINE = "baseline"
MUST_SETTLE, HARMLESS, UNSURE = "must be settled", "harmless", "needs more games"
JUDGED_BY = ("win_rate", "length")


def _alternatives(plan: Plan) -> list[Alternative]:
    """The other readings of the rules: each ruling that is a switch, flipped, and those that the game adds."""
    rules = plan.baseline.rules
    flipped = []
    for key, value in rules.flat().items():
        if rules.key(key).ruling and isinstance(value, bool):
            flipped.append(Alternative(f"{key} = {typed(not value)}", {key: not value}, key))
    return flipped + plan.experiment.game.alternatives(rules)


def points_of(plan: Plan) -> list[Point]:
    """The baseline, and then each alternative."""
    points = []
    for each in [Alternative(BASELINE, {}, ""), *_alternatives(plan)]:
        points.append(Point(plan, {RULING: each.label}, Variant(plan.baseline.rules.read(each.changes)), {}))
    return points


def audit(plan: Plan, dispatcher: Dispatcher) -> Answer:
    """The baseline's run comes first, and the others follow by the size of their effect."""
    points = points_of(plan)
    game, games = plan.experiment.measured, plan.experiment.fixed_games
    works = [Work(point.job, games, batches=True) for point in points]
    played = play_all(dispatcher, f"Playing {counted(len(points) - 1, 'other reading')}", works)
    baseline, *others = (Side(record(point.setting, done), done) for point, done in zip(points, played, strict=True))
    PrintedTargets(plan.experiment, dispatcher).for_run(baseline.run, points[0].job)
    comparisons = []
    for alternative, side in zip(_alternatives(plan), others, strict=True):
        comparisons.append(({RULING: alternative.label, "question": alternative.ruling}, baseline, side))
    rows = judged(game, comparisons, JUDGED_BY)

    def weight(side: Side) -> tuple[float, float]:
        """Real changes come first, so that a large one that is only noise cannot lead."""
        changes = changes_under(side.run, rows)
        sizes = [(row, abs(row.figure.value or 0) / _least(game, baseline.run, row)) for row in changes]
        largest_real = max((size for row, size in sizes if row.verdict == REAL), default=0)
        return largest_real, max((size for _, size in sizes), default=0)

    ranked = [baseline, *sorted(others, key=weight, reverse=True)]
    return Answer([side.run for side in ranked], rows, [VERDICT_NOTE], job_of=lambda place: ranked[place].job)


def changes_under(run: RunRecord, rows: list[Row]) -> list[Row]:
    """The rows of what one alternative's run changes."""
    return [row for row in rows if row.setting[RULING] == run.setting[RULING]]


def verdict(study: Study, rows: list[Row]) -> str:
    """Whether a ruling that makes these changes must be settled."""
    if any(row.verdict == REAL for row in rows):
        return MUST_SETTLE
    if any(row.figure.value is None for row in rows):
        return UNDEFINED
    if all(row.figure.estimate.reach < _least(study.game, study.runs[0], row) for row in rows):
        return HARMLESS
    return UNSURE


def _least(game: Descriptor, baseline: RunRecord, change: Row) -> float:
    """The least change in this figure that matters. Only an undefined length has none."""
    before = baseline.figures.get(change.figure.metric, change.figure.seat)
    return least_change(game.metric(change.figure.metric).unit, before.value) or 1
