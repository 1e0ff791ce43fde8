"""Which setting meets the targets, and is the best by the objective or else the smallest change?"""

from collections.abc import Sequence

from ...base.progress import tell
from ...experiment.plan import Plan
from ...measure.wording import counted
from ...play.work import Dispatcher
from ...store.records import Answer, Recommendation, SearchExtent
from ..extra_runs import add_extra_runs
from .candidates import candidates_by_row
from .confirming import Trial, confirm, confirmation_notes
from .points import Points, unplayable_bases
from .race import Race
from .screening import Screen

_MOST_RIVALS_KEPT = 20


def tune(plan: Plan, dispatcher: Dispatcher) -> Answer:
    """Searches a plan. The runs begin with what is recommended: one for each value of `for_each` and `for_all`."""
    points = Points(plan, plan.aim.given_keys)
    unplayable = unplayable_bases(points, dispatcher)
    usable = [number for number in range(points.size) if number not in unplayable and _passes_sieve(points, number)]
    screen = Screen(points, dispatcher)
    dropped = f" {plan.dropped:,} more do not have {plan.pruned_by.text}." if plan.pruned_by and plan.dropped else ""
    tell(f"Searching {counted(len(usable), 'setting')}, with up to {counted(screen.games, 'game')} each.{dropped}")

    races = [Race(screen, row) for row in candidates_by_row(points, usable)]
    cases = len(races) * len(plan.cells(plan.aim.for_all))
    rows = [confirm(race, cases, with_runners_up=not plan.aim.is_set) for race in races]
    winners = [trials[0] for trials in rows]
    reported = winners + [trial for trials in rows for trial in trials[1:]]

    jobs = [job for trial in reported for job in trial.jobs]
    answer = Answer(
        [run for trial in reported for run in trial.runs],
        notes=confirmation_notes(plan, reported),
        search=_extent(races, winners),
        job_of=jobs.__getitem__,
    )
    recommended = [number for winner in winners for number in winner.candidate.numbers]
    if len(recommended) > 1:
        distance = points.distances_from_rules
        answer.reference = min(range(len(recommended)), key=lambda place: distance[recommended[place]])

    bases = [base for base in map(points.base_of, recommended) if base is not None and base not in unplayable]
    base_runs = dict(zip(bases, add_extra_runs(answer, list(map(points.point, bases)), dispatcher), strict=True))
    for race, winner in zip(races, winners, strict=True):
        _recommend(answer, race, winner, base_runs)
    return answer


def _passes_sieve(points: Points, number: int) -> bool:
    """Whether a point has the count, such as the size of deck, that a target asks for. The grid is sifted already."""
    pruned_by = points.plan.pruned_by
    if not (pruned_by and pruned_by.focus.metric.count and number in points.outside_the_grid):
        return True
    return pruned_by.allows(pruned_by.focus.metric.count(points.point(number).job.rules))


def _recommend(answer: Answer, race: Race, winner: Trial, base_runs: dict[int, int]) -> None:
    """Adds a recommendation for each point of a race's winner."""
    points = race.screen.points
    rivals = race.rivals_of(winner.candidate) if winner.is_met else []
    settings = [points.setting(rival.numbers[0]) for rival in rivals[:_MOST_RIVALS_KEPT]]
    chosen = [{key: value for key, value in setting.items() if key not in points.given} for setting in settings]
    for number in winner.candidate.numbers:
        base = points.base_of(number)
        recommendation = Recommendation(
            case=points.case_of(number),
            run=len(answer.recommendations),
            base=None if base is None else base_runs.get(base),
            met=winner.is_met,
            rivals=chosen,
            rival_count=len(rivals),
            is_level=race.is_level and winner.is_met,
        )
        answer.recommendations.append(recommendation)


def _extent(races: Sequence[Race], winners: Sequence[Trial]) -> SearchExtent:
    experiment = races[0].screen.points.plan.experiment
    tried = [candidate for race in races for candidate in race.tried]
    meeting = [sum(each.latest.rooms[place] >= -1 for each in tried) for place in range(len(experiment.targets))]
    extent = SearchExtent(sum(len(race.candidates) for race in races), len(tried), meeting)
    if not experiment.tune.is_set:
        (winner,) = winners
        place = tried.index(winner.candidate)
        others = tried[:place]
        if not winner.is_met:  # only a nearer one could beat a pass
            others += tried[place + 1 :]
        extent.not_ruled_out = sum(each.room >= -1 for each in others)
    return extent
