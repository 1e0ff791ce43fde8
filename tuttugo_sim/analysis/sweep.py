"""Plays every point of a plan, and says which to take if there are targets."""

from collections.abc import Iterator

from ..base.progress import tell, tracking
from ..experiment.goals.choosing import Option, case_keys, choose, is_circumstance
from ..experiment.goals.targets import overall, shared_stretch, total_shortfall
from ..experiment.plan import Plan, Point
from ..experiment.sweep.keys import VARIANT
from ..measure.wording import counted
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Answer, Recommendation, RunRecord
from .playing import extra_run
from .search.candidates import Candidates, distances_from_rules

_FIRST_CHECK = 10_000


def sweep(plan: Plan, dispatcher: Dispatcher) -> Answer:
    """A run for each point, in order."""
    experiment, points = plan.experiment, plan.points
    is_grid = len(points) > 1
    if is_grid:
        each = f"{'up to ' if experiment.precision else ''}{counted(experiment.ceiling, 'game')}"
        tell(f"{len(points):,} points of {each} each: {len(points) * experiment.ceiling:,} in all.")

    runs = {}
    pending = points
    for games in _game_counts(experiment.ceiling, experiment.precision):
        works = (Work(point.job, games) for point in pending)
        label = f"Playing {counted(games, 'game')}{' a point' if is_grid else ''}"
        with tracking(label, len(pending) * games) as progress:
            for done in dispatcher.play(works, progress):
                point = pending[done.number]
                runs[point] = record(point.setting, done)
        pending = [point for point in pending if not _is_precise(runs[point], experiment.precision)]

    answer = Answer([runs[point] for point in points], job_of=lambda number: points[number].job)
    answer.reference = points.index(min(points, key=distances_from_rules(plan, points).__getitem__))
    if pending:
        answer.notes.append(f"{counted(len(pending), 'point')} reached the ceiling on games short of the precision.")
    if experiment.targets and is_grid:
        _recommend(plan, answer, dispatcher)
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


def _recommend(plan: Plan, answer: Answer, dispatcher: Dispatcher) -> None:
    """Adds a recommendation for each combination of the circumstances that vary. Only the base rules need games."""
    targets = plan.experiment.targets
    varied = [axis.key for axis in plan.axes if len(axis.values) > 1]
    circumstances = list(filter(is_circumstance, varied))
    variants = plan.experiment.variants.values()
    if VARIANT in varied and all(is_circumstance(key) for each in variants for key in (*each.rules, *each.keys)):
        circumstances.append(VARIANT)
    candidates = Candidates(plan, case_keys(varied, circumstances), dispatcher)
    if len(circumstances) < len(varied):  # or else no rule is in question
        for point in candidates.outside_the_grid:
            answer.extra_runs.append(extra_run(point, answer, dispatcher, targets))

    runs = answer.all_runs
    places: dict[Point | None, int] = dict(zip(candidates.points, range(len(runs)), strict=False))
    stretch = shared_stretch(len(runs))
    cases = []
    for case in candidates.by_case():
        options = {}
        for (point,) in case:
            if point in places:
                figures = list(runs[places[point]].figures)
                verdict = overall(targets, figures, stretch)
                options[point] = Option(places[point], verdict, total_shortfall(targets, figures))
        # Variants can bring circumstances of their own, and the base rules must fit in all of those to be kept.
        if not all(options[point].is_met for point in options if point is candidates.base_of(point)):
            for point in candidates.outside_the_grid:
                if point in options and options[point].is_met:
                    del options[point]
        cases.append({repr(candidates.choice_of(point)): option for point, option in options.items()})
    for option in choose(cases):
        point = candidates.points[option.number]
        base = places.get(candidates.base_of(point))
        answer.recommendations.append(Recommendation(candidates.case_of(point), option.number, base, option.is_met))
