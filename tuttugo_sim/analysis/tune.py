"""Which settings meet the targets, with the smallest change?"""

import itertools
from dataclasses import replace
from typing import NamedTuple

from ..base.progress import tell, tracking
from ..engine.job import Job
from ..experiment.plan import Plan
from ..jit import cache
from ..measure.statistics import stretch_for
from ..measure.wording import counted, listed
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Answer, RunRecord
from .race import Candidate, Race

# Of a false "met": for the first in line, and for all the others together. Replays add under 0.4%, so 1 in 40 holds.
_FIRST_RISK, _OTHERS_RISK = 0.015, 0.005


class _Trial(NamedTuple):
    candidate: Candidate
    job: Job
    run: RunRecord
    room: float


def _play(race: Race, line: list[Candidate], seed: int) -> list[_Trial]:
    points = [race.plan.point(each.number) for each in line]
    works = [Work(replace(point.job, seed=seed), race.games) for point in points]
    with tracking("Confirming on a fresh seed", len(works) * race.games) as progress:
        played = race.dispatcher.all_of(works, progress)
    trials = []
    for place, (candidate, point, done) in enumerate(zip(line, points, played, strict=True)):
        run, room = record(point.setting, done), min(race.judge(done)[0])
        run.met = room >= stretch_for(_OTHERS_RISK / (len(line) - 1) if place else _FIRST_RISK)
        trials.append(_Trial(candidate, done.work.job, run, room))
    return trials


def _confirmed(race: Race, line: list[Candidate]) -> list[_Trial]:
    """The answer is always the first in line, who was named before the games were played.

    If it fails, those games have chosen among the others, so the ones that passed are played again on another seed.
    """
    fallen: list[_Trial] = []
    for replay in itertools.count():
        seed = int(cache.digest(race.plan.experiment.seed, "confirmation", *([replay] if replay else []))[:8], 16)
        first, *others = trials = _play(race, line, seed)
        line = [each.candidate for each in others if each.room >= 1]
        if first.run.met or not line:
            break
        fallen += [each for each in trials if each.candidate not in line]
    return trials + fallen


def tune(plan: Plan, dispatcher: Dispatcher) -> Answer:
    race = Race(plan, dispatcher)
    tell(f"Searching {counted(plan.size, 'setting')}, with up to {counted(race.games, 'game')} each.")
    trials = _confirmed(race, race.finalists())
    seeds, place = dict.fromkeys(each.job.seed for each in trials), race.tried.index(trials[0].candidate)
    rivals = race.tried[:place] + (
        [] if trials[0].run.met else race.tried[place + 1 :]
    )  # only a nearer one beats a pass
    return Answer(
        [each.run for each in trials],
        notes=[
            f"The figures come from seed{'s' if len(seeds) > 1 else ''} {listed(seeds)}, "
            "which played no part in the search.",
            "A search has several chances to be lucky, so it calls a target met only with somewhat more than the 95% "
            "interval to spare. It is then wrong less than 1 time in 40.",
        ],
        search={
            "settings": plan.size,
            "tried": len(race.tried),
            "meeting_each_target": [sum(each.rooms[n] >= -1 for each in race.tried) for n in range(len(race.targets))],
            "not_ruled_out": sum(each.room >= -1 for each in rivals),
        },
        job_of=lambda number: trials[number].job,
    )
