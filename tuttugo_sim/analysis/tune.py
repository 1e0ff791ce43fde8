"""Which settings meet the targets, with the smallest change?"""

from dataclasses import dataclass, replace

import numpy as np

from ..base.progress import tell, tracking
from ..experiment.plan import Plan
from ..experiment.targets import CLOSE, MET, overall
from ..jit import cache
from ..measure.metrics import CORE, figures
from ..measure.wording import counted
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Answer, RunRecord
from .nearness import distances

FINALISTS = 5
_FIRST_GAMES = 256
_FIRST_WAVE = 50
_GROWTH = 4
_WIDENING = 1.8  # of a 95% interval before it may drop a setting: many settings are looked at many times
_SECOND_LOOKS = 40


@dataclass
class _Candidate:
    number: int  # in the plan
    games: int = 0
    verdict: str = CLOSE
    shortfalls: tuple[float, ...] = ()  # by target
    confirmed: RunRecord | None = None

    @property
    def passes(self) -> bool:
        return self.games > 0 and not any(self.shortfalls)


class _Search:
    """Races settings in waves, nearest the base rules first, so it can stop once a few have passed."""

    def __init__(self, plan: Plan, dispatcher: Dispatcher) -> None:
        self.plan, self.dispatcher, self.targets = plan, dispatcher, plan.experiment.targets
        self.distances, self.games = distances(plan), plan.experiment.fixed_games
        self.candidates = [_Candidate(number) for number in np.argsort(self.distances, kind="stable").tolist()]
        self.metrics = list(
            dict.fromkeys([*(t.focus.metric for t in self.targets), plan.experiment.game.metric("unfinished")])
        )
        self.fresh_seed = int(cache.digest(plan.experiment.seed, "confirmation")[:8], 16)

    def screen(self, candidates: list[_Candidate], games: int) -> None:
        core = all(metric.name in CORE for metric in self.metrics)
        works = (Work(replace(self.plan.point(each.number).job, core=core), games) for each in candidates)
        with tracking(
            f"Trying {counted(len(candidates), 'setting')}, {games:,} games each", len(candidates) * games
        ) as progress:
            for done in self.dispatcher.play(works, progress):
                candidate, found = candidates[done.number], list(figures(self.metrics, done.work.job.rules, done.tally))
                unseen = done.tally.finished and any(figure.value is None for figure in found)
                candidate.games, candidate.verdict = games, CLOSE if unseen else overall(self.targets, found, _WIDENING)
                candidate.shortfalls = tuple(target.shortfall(found) for target in self.targets)

    def race(self, wave: list[_Candidate]) -> None:
        games = 0
        while wave and games < self.games:
            games = min(max(games * _GROWTH, _FIRST_GAMES), self.games)
            self.screen(wave, games)
            # Settings farther away than enough that have passed cannot become finalists.
            passed = [place for place, each in enumerate(self.candidates) if each.verdict == MET]
            near = {each.number for each in self.candidates[: [*passed[FINALISTS - 1 :], None][0]]}
            wave = [each for each in wave if each.verdict == CLOSE and each.number in near]

    def confirm(self, finalists: list[_Candidate]) -> None:
        points = [self.plan.point(each.number) for each in finalists]
        works = [Work(replace(point.job, seed=self.fresh_seed), self.games) for point in points]
        with tracking("Confirming on a fresh seed", len(works) * self.games) as progress:
            for candidate, point, done in zip(finalists, points, self.dispatcher.all_of(works, progress), strict=True):
                candidate.confirmed = run = record(point.setting, done)
                run.met = not any(target.shortfall(run.figures) for target in self.targets)

    def unconfirmed(self, sure: bool) -> list[_Candidate]:
        hopeful = [each for each in self.candidates if each.passes and not each.confirmed]
        return [each for each in hopeful if each.verdict == MET or (each.games == self.games and not sure)]

    def confirmed(self) -> list[tuple[_Candidate, RunRecord]]:
        """Best first: sure passes, then close ones, each by nearness; then misses by how far they miss."""

        def rank(candidate: _Candidate, run: RunRecord) -> tuple[float, bool, float]:
            shortfall = sum(target.shortfall(run.figures) for target in self.targets)
            return shortfall, overall(self.targets, list(run.figures)) != MET, self.distances[candidate.number]

        return sorted(
            ((each, each.confirmed) for each in self.candidates if each.confirmed), key=lambda pair: rank(*pair)
        )

    def has_passed(self, surely: bool) -> bool:
        runs = [run for _, run in self.confirmed()]
        return any(run.met and not (surely and overall(self.targets, list(run.figures)) != MET) for run in runs)

    def nearest_misses(self) -> list[_Candidate]:
        """The nearest overall, and for each target the nearest to it among those that meet all the others."""

        def nearest(candidates: list[_Candidate], count: int) -> list[_Candidate]:
            ranked = sorted(candidates, key=lambda each: sum(each.shortfalls))
            misses = [[place for place, gap in enumerate(each.shortfalls) if gap] for each in ranked]
            trades = [ranked[misses.index([place])] for place in range(len(self.targets)) if [place] in misses]
            return list({each.number: each for each in ranked[:count] + trades}.values())

        looks, games = nearest(self.candidates, _SECOND_LOOKS), max(self.games // _GROWTH**2, min(self.games, 4096))
        self.screen([each for each in looks if each.games < games], games)
        return [each for each in nearest(looks, FINALISTS) if not each.confirmed]


def tune(plan: Plan, dispatcher: Dispatcher) -> Answer:
    search, tried = _Search(plan, dispatcher), 0
    tell(f"Searching {counted(plan.size, 'setting')}, with up to {search.games:,} games each.")
    while tried < plan.size and not search.has_passed(surely=True):
        wave = search.candidates[tried : max(tried * _GROWTH, _FIRST_WAVE)]
        tried += len(wave)
        search.race(wave)
        while search.unconfirmed(sure=False) and not search.has_passed(surely=True):
            near = search.unconfirmed(sure=False)[:FINALISTS]
            search.confirm(near + [each for each in search.unconfirmed(sure=True)[:1] if each not in near])
    if not search.has_passed(surely=False):
        search.confirm(search.nearest_misses())
    best = search.confirmed()[: FINALISTS + len(search.targets)]
    alone = [
        sum(not each.shortfalls[place] for each in search.candidates[:tried]) for place in range(len(search.targets))
    ]
    return Answer(
        [run for _, run in best],
        notes=[f"The figures come from seed {search.fresh_seed}, which played no part in the search."],
        search={"settings": plan.size, "tried": tried, "meeting_each_target": alone},
        job_of=lambda number: replace(plan.point(best[number][0].number).job, seed=search.fresh_seed),
    )
