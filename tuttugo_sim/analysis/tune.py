"""Which settings meet the targets, with the smallest change?"""

import itertools

from ..base.progress import tell
from ..experiment.plan import Plan
from ..measure.wording import counted
from ..play.work import Dispatcher
from ..store.records import Answer
from .confirming import Trial, confirmation_notes, fresh_seed, try_afresh
from .race import Race
from .screen import Candidate, Screen
from .set_up import set_up

# Of a false "met": for the first in line, and for all the others together. Replays add under 0.4%, so 1 in 40 holds.
_FIRST_RISK, _OTHERS_RISK = 0.015, 0.005


def _confirmed(screen: Screen, line: list[Candidate]) -> list[Trial]:
    """The answer is always the first in line, who was named before the games were played.

    If it fails, those games have chosen among the others, so the ones that passed are played again on another seed.
    """
    fallen: list[Trial] = []
    for replay in itertools.count():
        risks = [_FIRST_RISK, *(_OTHERS_RISK / (len(line) - 1) for _ in line[1:])]
        first, *others = trials = try_afresh(screen, line, fresh_seed(screen.plan, replay), risks)
        line = [each.candidate for each in others if each.room >= 1]
        if first.is_met or not line:
            break
        fallen += [each for each in trials if each.candidate not in line]
    return trials + fallen


def tune(plan: Plan, dispatcher: Dispatcher) -> Answer:
    screen = Screen(plan, dispatcher)
    dropped = f" {plan.dropped:,} more do not have {plan.sieve.text}." if plan.sieve and plan.dropped else ""
    tell(f"Searching {counted(plan.size, 'setting')}, with up to {counted(screen.games, 'game')} each.{dropped}")
    if plan.aim.is_set:
        return set_up(screen)
    trials = _confirmed(screen, (race := Race(screen)).finalists())
    place = race.tried.index(trials[0].candidate)
    farther = [] if trials[0].is_met else race.tried[place + 1 :]  # only a nearer one beats a pass
    return Answer(
        [each.runs[0] for each in trials],
        notes=confirmation_notes(plan, trials),
        search={
            "settings": plan.size,
            "tried": len(race.tried),
            "meeting_each_target": screen.meeting_each_target(race.tried),
            "not_ruled_out": sum(each.room >= -1 for each in race.tried[:place] + farther),
        },
        job_of=lambda number: trials[number].jobs[0],
    )
