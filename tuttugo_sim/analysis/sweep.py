"""Plays every point of a plan, and says which to take if there are targets."""

from collections.abc import Iterator

from ..base.progress import tell, tracking
from ..experiment.files.writing import plain_data
from ..experiment.goals.choosing import Option, case_keys, choose
from ..experiment.goals.targets import overall, resolved, shared_stretch, total_shortfall
from ..experiment.plan import Plan, Point
from ..measure.wording import counted
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.proposals import are_few, case_keys_of, cases_to_show, settings_to_show, varied_keys
from ..store.records import Proposal, Recommendation, RunRecord
from ..store.study import Answer
from .playing import add_extra_run, place_of
from .printed import PrintedTargets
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
    printed = PrintedTargets(experiment, dispatcher)
    if any(target.printed_ends for target in experiment.targets):
        for point in points:
            printed.for_run(runs[point], point.job)
    if is_grid:
        _weigh_settings(plan, answer, printed, dispatcher)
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


def _weigh_settings(plan: Plan, answer: Answer, printed: PrintedTargets, dispatcher: Dispatcher) -> None:
    """Adds any recommendations, and the settings to show. Only the base rules need games."""
    targets = plan.experiment.targets
    circumstances = case_keys_of(answer.runs, plain_data(plan.experiment))
    cases = cases_to_show(answer.runs, circumstances)
    if not (cases or targets):
        return
    candidates = Candidates(plan, case_keys(varied_keys(answer.runs), circumstances), dispatcher)
    if targets:
        for point in candidates.outside_the_grid if cases else ():  # or else no rule is in question
            place = add_extra_run(point.setting, point.job, answer, dispatcher, printed.for_job(point.job))
            printed.for_run(answer.all_runs[place], point.job)
        _recommend(plan, answer, candidates)
    if cases:
        shown = _positions_to_show(plan, answer, candidates, cases)
        for places in cases:
            answer.proposals += _proposals(
                plan, answer, candidates, [places[each] for each in shown], places, dispatcher
            )


def _compared_with(plan: Plan, answer: Answer, candidates: Candidates, places: list[int]) -> dict[int, Point | None]:
    """For each run of a case, its base rules. If those cannot be played, a plain sweep takes the nearest setting."""
    points = [plan.points[place] for place in places]
    bases = list(map(candidates.base_of, points))
    if not (any(bases) or answer.recommendations):
        return dict.fromkeys(places, min(points, key=candidates.distances.__getitem__))
    return dict(zip(places, bases, strict=True))


def _positions_to_show(plan: Plan, answer: Answer, candidates: Candidates, cases: list[list[int]]) -> list[int]:
    """The settings to show beside any that is recommended, by their positions in a case. They are the same in each."""
    places = next((each for each in cases if answer.reference in each), cases[0])
    bases = _compared_with(plan, answer, candidates, places)
    others = [place for place in places if plan.points[place] is not bases[place]]
    if answer.recommendations and not are_few(len(others), len(cases)):
        return []
    lead = next(iter(plan.experiment.show), None)
    return list(map(places.index, settings_to_show(answer.runs, others, lead, len(cases))))


def _proposals(
    plan: Plan, answer: Answer, candidates: Candidates, shown: list[int], places: list[int], dispatcher: Dispatcher
) -> list[Proposal]:
    """Those of the case whose runs are at `places`: the ones that are `shown`, and any that is recommended."""
    case = candidates.case_of(plan.points[places[0]])
    bases = _compared_with(plan, answer, candidates, places)
    picked = next((each for each in answer.recommendations if each.case == case), None)
    proposals = []
    for place in shown:
        base = bases[place]
        proposals.append(Proposal(place, place_of(base, answer, dispatcher) if base else None))
    if picked:
        if picked.run not in shown:
            proposals.insert(0, Proposal(picked.run, picked.base))
        for proposal in proposals:
            proposal.is_recommended = picked.met and proposal.run == picked.run
    return proposals


def _recommend(plan: Plan, answer: Answer, candidates: Candidates) -> None:
    """Adds a recommendation for each combination of the circumstances that vary."""
    runs = answer.all_runs
    places: dict[Point | None, int] = dict(zip(candidates.points, range(len(runs)), strict=False))
    stretch = shared_stretch(len(runs))
    cases = []
    for case in candidates.by_case():
        options = {}
        for (point,) in case:
            if point in places:
                figures = list(runs[places[point]].figures)
                targets = resolved(plan.experiment.targets, runs[places[point]].printed)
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
