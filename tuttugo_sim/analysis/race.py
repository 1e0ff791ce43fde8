"""The search behind `tune`. It names finalists, and its games are never reported: the lucky would look too good."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.progress import tracking
from ..engine.job import Job
from ..experiment.plan import Plan
from ..experiment.targets import Target
from ..measure.metrics import CORE, Figure, estimates
from ..measure.wording import counted
from ..play.runs import rough_metrics
from ..play.work import Dispatcher, Done, Work
from .nearness import distances

FINALISTS = 5
_FIRST_GAMES = 256
_FIRST_WAVE = 50
_GROWTH = 4
# The room that decides a setting: many are looked at many times, and a sure pass must hold on fresh games too.
_HOPELESS, _SURE = -1.8, 3
_ROUGH_STRETCH = 2  # for an interval that rests on too few games
_SECOND_LOOKS = 40


@dataclass(eq=False)
class Candidate:
    number: int  # in the plan
    games: int = 0
    rooms: tuple[float, ...] = (0.0,)  # by target
    shortfalls: tuple[float, ...] = ()

    @property
    def room(self) -> float:
        return min(self.rooms)


class Race:
    """Races settings in waves, nearest the base rules first, so it can stop once one has surely passed."""

    def __init__(self, plan: Plan, dispatcher: Dispatcher) -> None:
        self.plan, self.dispatcher, self.targets = plan, dispatcher, plan.experiment.targets
        self.games, self.tried = plan.experiment.fixed_games, list[Candidate]()
        unfinished = plan.experiment.game.metric("unfinished")
        self._metrics = list(dict.fromkeys([*(target.focus.metric for target in self.targets), unfinished]))

    def finalists(self) -> list[Candidate]:
        """Runs the race. Those that passed come first, by nearness; then the others, by how nearly they did."""
        order = np.argsort(distances(self.plan), kind="stable").tolist()
        while len(self.tried) < self.plan.size and not self._sure():
            self.tried += map(Candidate, order[len(self.tried) : max(len(self.tried) * _GROWTH, _FIRST_WAVE)])
            self._race_those_tried()
        decided = [each for each in self.tried if each.games == self.games or each.room >= _SURE]
        if not (passed := [each for each in decided if each.room >= 1]):
            return self._nearest_misses()
        # The nearest may all have passed by luck, so the safest has a place too.
        safest = (self._sure() or [max(passed, key=lambda each: each.room)])[0]
        line = passed[:FINALISTS] if safest in passed[:FINALISTS] else [*passed[: FINALISTS - 1], safest]
        return [*line, *(each for each in decided if 0 <= each.room < 1)][:FINALISTS]

    def _sure(self) -> list[Candidate]:
        return [each for each in self.tried if each.room >= _SURE]

    def _race_those_tried(self) -> None:
        while True:
            sure = self._sure()
            # Settings farther away than enough that have passed cannot become finalists.
            near = self.tried[: self.tried.index(sure[FINALISTS - 1])] if len(sure) >= FINALISTS else self.tried
            if going := [each for each in near if each.games < self.games and _HOPELESS <= each.room < _SURE]:
                fewest = min(each.games for each in going)
                games = min(max(fewest * _GROWTH, _FIRST_GAMES), self.games)
                self._screen([each for each in going if each.games == fewest], games)
            elif sure and sure[0].games < self.games:
                self._screen(sure[:1], self.games)  # "none seen" can look sure after a few games
            else:
                return

    def _screen(self, candidates: list[Candidate], games: int) -> None:
        works = (Work(self._lean(self.plan.point(each.number).job), games) for each in candidates)
        label = f"Trying {counted(len(candidates), 'setting')}, {counted(games, 'game')} each"
        with tracking(label, len(candidates) * games) as progress:
            for done in self.dispatcher.play(works, progress):
                candidate = candidates[done.number]
                candidate.games, (candidate.rooms, candidate.shortfalls) = games, self.judge(done)

    def _lean(self, job: Job) -> Job:
        """Recording only what the targets need."""
        needed = {metric.name for metric in self._metrics}
        own = tuple(metric for metric in job.own_metrics if metric.name in needed)
        return replace(job, core=job.core or needed <= set(CORE), own_metrics=own)

    def judge(self, done: Done) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """By target: the room, and the shortfall."""
        estimated = list(estimates(self._metrics, done.work.job.rules, done.tally))
        found, rough = [Figure(metric, seat, *each) for metric, seat, each in estimated], rough_metrics(estimated)

        def room(target: Target) -> float:
            if done.tally.finished and done.tally.games < self.games and target.is_undefined(found):
                return 0  # what it measures may yet come up
            room = target.room(found)
            return room / _ROUGH_STRETCH if room > 0 and target.focus.metric.name in rough else room

        return tuple(map(room, self.targets)), tuple(target.shortfall(found) for target in self.targets)

    def _nearest_misses(self) -> list[Candidate]:
        looks, games = self._nearest(self.tried, _SECOND_LOOKS), max(self.games // _GROWTH**2, min(self.games, 4096))
        self._screen([each for each in looks if each.games < games], games)
        return self._nearest(looks, FINALISTS)

    def _nearest(self, candidates: list[Candidate], count: int) -> list[Candidate]:
        """The nearest overall, and for each target the nearest to it among those that meet all the others."""
        ranked = sorted(candidates, key=lambda each: sum(each.shortfalls))
        misses = [[place for place, gap in enumerate(each.shortfalls) if gap] for each in ranked]
        trades = [ranked[misses.index([place])] for place in range(len(self.targets)) if [place] in misses]
        return list({each.number: each for each in ranked[:count] + trades}.values())
