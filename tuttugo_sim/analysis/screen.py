"""Plays and judges settings for a search. These games are never reported: the lucky would look too good."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..base.progress import tracking
from ..engine.job import Job
from ..experiment.aim import Cost
from ..experiment.plan import Plan
from ..experiment.targets import Target
from ..measure.metrics import ON_TIME, Figure, estimates
from ..measure.statistics import wilson
from ..measure.wording import counted
from ..play.runs import rough_metrics
from ..play.work import Dispatcher, Done, Work
from .patience import Patience, bounds_time, patience_for, prefers_short, steps_per_unit

FIRST_GAMES, GROWTH = 256, 4
# The room that decides a setting: many are looked at many times, and a sure pass must hold on fresh games too.
HOPELESS, SURE = -1.8, 3
_ROUGH_STRETCH = 2  # for an interval that rests on too few games
_FEWEST_GAMES = 64
_FAR = 4  # about the least shortfall of a setting whose games had to be cut short


class Judgement(NamedTuple):
    rooms: tuple[float, ...] = (0.0,)  # by target
    shortfalls: tuple[float, ...] = ()
    cost: Cost = Cost(0, 0, 0)
    steps: float = 1  # rounds or turns in a game
    is_cut_short: bool = False  # so that a room of 0 means only that it is not known

    @property
    def room(self) -> float:
        return min(self.rooms)


def _worst(found: Sequence[Judgement]) -> Judgement:
    rooms, shortfalls, costs, steps, cut = zip(*found, strict=True)
    return Judgement(
        tuple(map(min, zip(*rooms, strict=True))),
        tuple(map(max, zip(*shortfalls, strict=True))),
        Cost(*map(max, zip(*costs, strict=True))),
        sum(steps),
        any(cut),
    )


@dataclass(eq=False)
class Candidate:
    """A setting of the keys that are chosen. It has several points if it must hold for all values of another."""

    numbers: tuple[int, ...]  # in the plan
    games: int = 0
    latest: Judgement = field(default_factory=Judgement)
    costs: dict[int, Cost] = field(default_factory=dict)  # by the games played
    in_full: bool = False  # its games are followed to their ends

    @property
    def room(self) -> float:
        return self.latest.room

    def affordable(self, games: int, steps: float) -> int:
        return min(games, max(int(steps / self.latest.steps), _FEWEST_GAMES))


class Screen:
    def __init__(self, plan: Plan, dispatcher: Dispatcher) -> None:
        experiment = plan.experiment
        self.plan, self.dispatcher, self.games = plan, dispatcher, experiment.fixed_games
        self.objective = experiment.tune.objective
        # An objective is a target with no bounds: it must be defined, and cover nearly all the games.
        self.targets = (*experiment.targets, *([Target(self.objective.focus)] if self.objective else []))
        unfinished = experiment.game.metric("unfinished")
        self._metrics = list(dict.fromkeys([*(target.focus.metric for target in self.targets), unfinished]))

    def more_than(self, games: int) -> int:
        return min(max(games * GROWTH, FIRST_GAMES), self.games)

    def look(self, candidates: Sequence[Candidate], games: int) -> None:
        points = [(candidate, number) for candidate in candidates for number in candidate.numbers]
        patiences: dict[int, Patience | None] = {}

        def work(place: int, candidate: Candidate, number: int) -> Work:
            job = self._lean(self.plan.point(number).job)
            patiences[place] = patience = None if candidate.in_full else patience_for(job, self.targets, self.objective)
            return Work(replace(job, rules=replace(job.rules, max_length=patience.length)) if patience else job, games)

        found = defaultdict[Candidate, list[Judgement | None]](list)
        label = f"Trying {counted(len(candidates), 'setting')}, {counted(games, 'game')} each"
        with tracking(label, len(points) * games) as progress:
            for done in self.dispatcher.play((work(place, *each) for place, each in enumerate(points)), progress):
                patience, some_are_cut = patiences.pop(done.number), done.tally.finished < games
                judgement = self._judge_cut(done, patience) if patience and some_are_cut else self.judge(done)
                found[points[done.number][0]].append(judgement)
        again = [candidate for candidate in candidates if not self._take(candidate, found[candidate], games)]
        if again:
            self.look_in_full(again, games)

    def meeting_each_target(self, tried: Sequence[Candidate]) -> list[int]:
        return [sum(each.latest.rooms[place] >= -1 for each in tried) for place in range(len(self.targets))]

    def look_in_full(self, candidates: Sequence[Candidate], games: int) -> None:
        for candidate in candidates:
            candidate.in_full = True
        self.look(candidates, games)

    def _take(self, candidate: Candidate, found: list[Judgement | None], games: int) -> bool:
        """One hopeless point is enough, whatever the others would have shown."""
        known = [each for each in found if each]
        if len(known) < len(found) and not any(each.room < HOPELESS for each in known):
            return False
        candidate.games, candidate.latest = games, _worst(known)
        candidate.costs[games] = candidate.latest.cost
        return True

    def _lean(self, job: Job) -> Job:
        """Recording only what the targets need."""
        needed = {metric.name for metric in self._metrics}
        own = tuple(metric for metric in job.own_metrics if metric.name in needed)
        return replace(job, core=job.core or all(metric.from_core for metric in self._metrics), own_metrics=own)

    def judge(self, done: Done) -> Judgement:
        tally, rules = done.tally, done.work.job.rules
        estimated = list(estimates(self._metrics, rules, tally))
        found, rough = [Figure(metric, seat, *each) for metric, seat, each in estimated], rough_metrics(estimated)

        def room(target: Target) -> float:
            if tally.finished and tally.games < self.games and target.is_undefined(found):
                return 0  # what it measures may yet come up
            room = target.room(found)
            return room / _ROUGH_STRETCH if room > 0 and target.focus.metric.name in rough else room

        cost = self.objective.cost(self.objective.focus.among(found)[0].estimate) if self.objective else Cost(0, 0, 0)
        steps = (tally.sums["length"] + (tally.games - tally.finished) * rules.max_length) / tally.games
        shortfalls = tuple(target.shortfall(found) for target in self.targets)
        return Judgement(tuple(map(room, self.targets)), shortfalls, cost, steps)

    def _judge_cut(self, done: Done, patience: Patience) -> Judgement | None:
        """From games of which some were cut short. None if they have to be played to their ends."""
        cut = wilson(done.tally.games - done.tally.finished, done.tally.games)
        share = (cut.value or 0) + HOPELESS * ((cut.value or 0) - (cut.low or 0))
        if share <= patience.telling_share:
            return None
        seen, verdicts = self.judge(done), []
        for target, *judged in zip(self.targets, seen.rooms, seen.shortfalls, strict=True):
            too_long = (-math.inf, _FAR * share / patience.telling_share) if bounds_time(target) else (0, 0)
            verdicts.append(judged if target.focus.metric.name == ON_TIME else too_long)
        rooms, shortfalls = zip(*verdicts, strict=True)
        found, objective = Judgement(rooms, shortfalls, seen.cost, seen.steps, True), self.objective
        if found.room < HOPELESS or (objective and objective.focus.metric.name == ON_TIME):
            return found
        if objective and prefers_short(objective):
            least = (share - 0.01) * patience.length / steps_per_unit(done.work.job, objective.focus.metric.name)
            return found._replace(cost=Cost(least - objective.goal, least - objective.goal, math.inf))
        return None
