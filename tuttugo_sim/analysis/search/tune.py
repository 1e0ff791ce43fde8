"""Which setting meets the targets, and is the best by the objective or else the smallest change?"""

from collections.abc import Sequence

from ...base.progress import tell
from ...experiment.plan import Plan
from ...measure.wording import counted
from ...play.work import Dispatcher
from ...store.records import Answer, Recommendation, SearchExtent
from ..extra_runs import place_of
from .candidates import candidates_by_row
from .confirming import Trial, confirm, confirmation_notes
from .points import Points
from .race import Race
from .screening import Screen

_MOST_RIVALS_KEPT = 20


def tune(plan: Plan, dispatcher: Dispatcher) -> Answer:
    """Searches a plan. The runs begin with what is recommended: one for each value of `for_each` and `for_all`."""
    points = Points(plan, plan.aim.given_keys, dispatcher)
    screen = Screen(points, dispatcher)
    races = [Race(screen, row) for row in candidates_by_row(points)]
    settings = counted(sum(len(race.candidates) for race in races), "setting")
    dropped = f" {plan.dropped:,} more do not have {plan.pruned_by.text}." if plan.pruned_by and plan.dropped else ""
    tell(f"Searching {settings}, with up to {counted(screen.games, 'game')} each.{dropped}")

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
    answer.reference = recommended.index(min(recommended, key=points.distances_from_rules.__getitem__))
    for race, winner in zip(races, winners, strict=True):
        _recommend(answer, race, winner)
    return answer


def _recommend(answer: Answer, race: Race, winner: Trial) -> None:
    """Adds a recommendation for each point of a race's winner, and the run of the base rules to set it against."""
    points = race.screen.points
    rivals = race.rivals_of(winner.candidate) if winner.is_met else []
    for number in winner.candidate.numbers:
        base = points.base_of(number)
        recommendation = Recommendation(
            case=points.case_of(number),
            run=len(answer.recommendations),
            base=None if base is None else place_of(points.point(base), answer, race.screen.dispatcher),
            met=winner.is_met,
            rivals=[points.choice_of(rival.numbers[0]) for rival in rivals[:_MOST_RIVALS_KEPT]],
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
