"""Plays and judges the candidates of a search. These games are never reported: the lucky would look too good."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...base.progress import tracking
from ...engine.jobs.job import Job
from ...experiment.goals.aim import Cost
from ...experiment.goals.targets import Target
from ...measure.metrics import ON_TIME, Figure, estimates
from ...measure.statistics import wilson
from ...measure.wording import counted
from ...play.runs import rough_metrics
from ...play.work import Dispatcher, Done, Work
from .cut_off import CutOff, bounds_time, cut_off_for, prefers_short, steps_per_unit
from .points import Points

FIRST_GAMES = 256
GROWTH = 4
FEWEST_GAMES = 64
# The room that decides a candidate: many are judged many times, and a sure pass must hold on fresh games too.
HOPELESS = -1.8
SURE = 3
_ROUGH_STRETCH = 2  # for an interval that rests on too few games
_CUT_OFF_SHORTFALL = 4  # about the least of a setting whose games had to be cut off


class Judgement(NamedTuple):
    """How some games stand to the targets (see `Target.room` and `Target.shortfall`) and to the objective."""

    rooms: tuple[float, ...] = (0.0,)
    shortfalls: tuple[float, ...] = ()
    cost: Cost = Cost(0, 0, 0)
    steps: float = 1  # rounds or turns in a game
    is_cut_off: bool = False  # then a room of 0 means only that it is not known

    @property
    def room(self) -> float:
        return min(self.rooms)


def _worst(judgements: Sequence[Judgement]) -> Judgement:
    """A candidate is as good as the worst of its points."""
    rooms, shortfalls, costs, steps, are_cut_off = zip(*judgements, strict=True)
    return Judgement(
        tuple(map(min, zip(*rooms, strict=True))),
        tuple(map(max, zip(*shortfalls, strict=True))),
        Cost(*map(max, zip(*costs, strict=True))),
        sum(steps),
        any(are_cut_off),
    )


@dataclass(eq=False)
class Candidate:
    """A setting of the keys that are chosen, and what is known of it so far."""

    numbers: tuple[int, ...]  # of its points: one for each value of `for_all`
    base: "Candidate | None" = field(default=None, repr=False)  # the base rules in the same circumstances
    games: int = 0
    latest: Judgement = field(default_factory=Judgement)
    costs: dict[int, Cost] = field(default_factory=dict)  # by the games played
    plays_to_the_end: bool = False  # its games may not be cut off

    @property
    def room(self) -> float:
        return self.latest.room

    @property
    def cost(self) -> Cost:
        """Its objective, from the most games that it has played."""
        return self.costs[max(self.costs)]

    def affordable(self, games: int, steps: float) -> int:
        """As many of these games as take about so many rounds or turns."""
        return min(games, max(int(steps / self.latest.steps), FEWEST_GAMES))


class Screen:
    """Plays candidates on the experiment's own seed, and keeps their judgements up to date."""

    def __init__(self, points: Points, dispatcher: Dispatcher) -> None:
        experiment = points.plan.experiment
        self.points = points
        self.dispatcher = dispatcher
        self.games = experiment.fixed_games
        self.objective = experiment.tune.objective
        self.targets = experiment.targets
        if self.objective:  # it is also a target with no bounds: it must be defined, and cover nearly all the games
            self.targets += (Target(self.objective.focus),)
        metrics = [target.focus.metric for target in self.targets]
        self._metrics = list(dict.fromkeys([*metrics, experiment.game.metric("unfinished")]))

    def more_than(self, games: int) -> int:
        """The games of the stage that follows one of so many."""
        return min(max(games * GROWTH, FIRST_GAMES), self.games)

    def play(self, candidates: Sequence[Candidate], games: int) -> None:
        """Judges the candidates by so many games, which are cut off where that is enough to judge by."""
        points = [(candidate, number) for candidate in candidates for number in candidate.numbers]
        cut_offs: list[CutOff | None] = []

        def works() -> Iterator[Work]:
            for candidate, number in points:
                job = self._lean(self.points.point(number).job)
                cut_off = None if candidate.plays_to_the_end else cut_off_for(job, self.targets, self.objective)
                cut_offs.append(cut_off)
                if cut_off:
                    job = replace(job, rules=replace(job.rules, max_length=cut_off.length))
                yield Work(job, games)

        judgements = defaultdict[Candidate, list[Judgement | None]](list)
        label = f"Trying {counted(len(candidates), 'setting')}, {counted(games, 'game')} each"
        with tracking(label, len(points) * games) as progress:
            for done in self.dispatcher.play(works(), progress):
                candidate, cut_off = points[done.number][0], cut_offs[done.number]
                if cut_off and done.tally.finished < games:
                    judgements[candidate].append(self._judge_cut_off(done, cut_off))
                else:
                    judgements[candidate].append(self.judge(done))

        unjudged = []
        for candidate in candidates:
            known = [each for each in judgements[candidate] if each]
            # One point that is far too long is enough, whatever the others would have shown.
            if len(known) == len(candidate.numbers) or any(each.is_cut_off and each.room < HOPELESS for each in known):
                candidate.games = games
                candidate.latest = _worst(known)
                candidate.costs[games] = candidate.latest.cost
            else:
                unjudged.append(candidate)
        if unjudged:
            self.play_to_the_end(unjudged, games)

    def play_to_the_end(self, candidates: Sequence[Candidate], games: int) -> None:
        """Judges the candidates by whole games, from now on."""
        for candidate in candidates:
            candidate.plays_to_the_end = True
        self.play(candidates, games)

    def _lean(self, job: Job) -> Job:
        """The job that records only what the targets need."""
        needed = {metric.name for metric in self._metrics}
        own = tuple(metric for metric in job.own_metrics if metric.name in needed)
        return replace(job, core=job.core or all(metric.from_core for metric in self._metrics), own_metrics=own)

    def judge(self, done: Done) -> Judgement:
        """How played games stand to the targets and the objective."""
        tally, rules = done.tally, done.work.job.rules
        estimated = list(estimates(self._metrics, rules, tally))
        figures = [Figure(metric, seat, *estimate) for metric, seat, estimate in estimated]
        rough = rough_metrics(estimated)
        rooms = []
        for target in self.targets:
            room = target.room(figures)
            if tally.finished and tally.games < self.games and target.is_undefined(figures):
                room = 0  # what it measures may yet come up
            elif room > 0 and target.focus.metric.name in rough:
                room /= _ROUGH_STRETCH
            rooms.append(room)
        shortfalls = tuple(target.shortfall(figures) for target in self.targets)
        cost = Cost(0, 0, 0)
        if self.objective:
            cost = self.objective.cost(self.objective.focus.among(figures)[0].estimate)
        steps = tally.sums["length"] + (tally.games - tally.finished) * rules.max_length
        return Judgement(tuple(rooms), shortfalls, cost, steps / tally.games)

    def _judge_cut_off(self, done: Done, cut_off: CutOff) -> Judgement | None:
        """From games of which some were cut off. None if they have to be played to their ends."""
        cut = wilson(done.tally.games - done.tally.finished, done.tally.games)
        least_share = (cut.value or 0) + HOPELESS * ((cut.value or 0) - (cut.low or 0))
        if least_share <= cut_off.decisive_share:
            return None
        seen = self.judge(done)
        rooms, shortfalls = list(seen.rooms), list(seen.shortfalls)
        for place, target in enumerate(self.targets):
            if bounds_time(target):
                rooms[place], shortfalls[place] = -math.inf, _CUT_OFF_SHORTFALL * least_share / cut_off.decisive_share
            elif target.focus.metric.name != ON_TIME:  # a game that was cut off is late, however it would have ended
                rooms[place], shortfalls[place] = 0, 0
        judgement = Judgement(tuple(rooms), tuple(shortfalls), seen.cost, seen.steps, is_cut_off=True)
        objective = self.objective
        if judgement.room < HOPELESS or (objective and objective.focus.metric.name == ON_TIME):
            return judgement
        if objective and prefers_short(objective):
            least = (least_share - 0.01) * cut_off.length / steps_per_unit(done.work.job, objective.focus.metric.name)
            return judgement._replace(cost=Cost(least - objective.goal, least - objective.goal, math.inf))
        return None
