"""Plays and judges the candidates of a search. These games are never reported: the lucky would look too good.

A game that is far beyond every bound on time need not be played to its end, so it is cut off.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...base.aliases import Json
from ...base.progress import tracking
from ...engine.jobs.job import Job
from ...experiment.goals.aim import MAXIMISE, Cost
from ...experiment.goals.targets import Target
from ...experiment.plan import Point
from ...experiment.spec import Experiment
from ...measure.metrics import ON_TIME, measured
from ...measure.statistics import wilson
from ...measure.wording import counted
from ...play.work import Dispatcher, Done, Work
from ..playing import PILOT
from ..printed import PrintedTargets
from .candidates import Candidate

_FIRST_GAMES = 256
GROWTH = 4
# The room that decides a candidate: many are judged many times, and a sure pass must hold on fresh games too.
HOPELESS = -1.8
SURE = 3
_ROUGH_STRETCH = 2  # for an interval that rests on too few games

_TIMES_THE_BOUND = 8  # where games are cut off
_SHORTEST_CUT_OFF = 64  # rounds or turns
_SHORTEST_CUT_OFF_FOR_OBJECTIVE = 2000
_CUT_OFF_SHORTFALL = 4  # about the least of a setting whose games had to be cut off
# The metrics of time. With more than this share of the games at 8 times a bound, the figure is beyond that bound.
_DECISIVE_SHARE = {
    **dict.fromkeys(("length", "length_p90", "length_p99", "minutes", "minutes_p90"), 0.15),
    "length_p50": 0.51,
    "length_p10": 0.91,
}


class Judgement(NamedTuple):
    """How some games stand to the targets (see `Target.room` and `Target.shortfall`) and to the objectives."""

    rooms: list[float]
    shortfalls: list[float]
    costs: list[Cost]  # by objective
    steps: float  # rounds or turns in a game
    is_cut_off: bool = False  # then a room of 0 means only that it is not known

    @property
    def cost(self) -> Cost:
        """That of the objective, if there is just one."""
        return self.costs[0] if len(self.costs) == 1 else Cost(0, 0, 0)


def _worst(judgements: Sequence[Judgement]) -> Judgement:
    """A candidate is as good as the worst of its points."""
    rooms, shortfalls, costs, steps, are_cut_off = zip(*judgements, strict=True)
    return Judgement(
        list(map(min, zip(*rooms, strict=True))),
        list(map(max, zip(*shortfalls, strict=True))),
        [Cost(*map(max, zip(*each, strict=True))) for each in zip(*costs, strict=True)],
        sum(steps),
        any(are_cut_off),
    )


@dataclass(eq=False)
class Runner:
    """A candidate in a race, and what is known of it so far."""

    points: Candidate
    games: int = 0
    latest: Judgement = field(init=False)
    costs: dict[int, Cost] = field(default_factory=dict)  # by the games played
    plays_to_the_end: bool = False  # its games may not be cut off

    @property
    def room(self) -> float:
        """Its least room on any target."""
        return min(self.latest.rooms)

    @property
    def cost(self) -> Cost:
        """Its objective, from the most games that it has played."""
        return self.costs[max(self.costs)]

    def affordable(self, games: int, steps: float) -> int:
        """As many of these games as take about so many rounds or turns."""
        return min(games, max(int(steps / self.latest.steps), PILOT))


class Screen:
    """Plays runners on the experiment's own seed, and keeps their judgements up to date."""

    def __init__(self, experiment: Experiment, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self.games = experiment.fixed_games
        self.objective = objective = experiment.tune.objective
        self.objectives = experiment.tune.objectives
        self.printed = PrintedTargets(experiment, dispatcher)
        # An objective is also a target with no bounds: it must be defined, and cover nearly all the games.
        self._unbounded = [Target(each.quantity) for each in self.objectives]
        self.targets = [*experiment.targets, *self._unbounded]
        self.tried: dict[str, Json] = {}  # for each setting that has been played, a row from its most games
        metrics = [target.quantity.metric for target in self.targets]
        self._metrics = {metric.name: metric for metric in (*metrics, experiment.game.metric("unfinished"))}
        # The metric of the objective, if very long games are bad for it.
        self._wanted_short = ""
        if objective and objective.sense != MAXIMISE and objective.quantity.key in _DECISIVE_SHARE:
            self._wanted_short = objective.quantity.key

    def more_than(self, games: int) -> int:
        """The games of the stage that follows one of so many."""
        return min(max(games * GROWTH, _FIRST_GAMES), self.games)

    def play(self, runners: Sequence[Runner], games: int) -> None:
        """Judges the runners by so many games, which are cut off where that is enough to judge by."""
        entries = [(runner, point) for runner in runners for point in runner.points]
        works = (Work(self._job(runner, point), games) for runner, point in entries)
        judgements = defaultdict(list)
        label = f"Trying {counted(len(runners), 'setting')}, {counted(games, 'game')} each"
        with tracking(label, len(entries) * games) as progress:
            for done in self.dispatcher.play(works, progress):
                runner, point = entries[done.number]
                is_cut_off = done.tally.finished < games and done.work.job.rules != point.job.rules
                judgement = self._judge_cut_off(point, done) if is_cut_off else self.judge(point, done)
                self._note(point, done, is_cut_off)
                if judgement:
                    judgements[runner].append(judgement)

        unjudged = []
        for runner in runners:
            known = judgements[runner]
            # One point that is far too long is enough, whatever the others would have shown.
            is_too_long = any(each.is_cut_off and min(each.rooms) < HOPELESS for each in known)
            if is_too_long or len(known) == len(runner.points):
                runner.games = games
                runner.latest = _worst(known)
                runner.costs[games] = runner.latest.cost
            else:
                unjudged.append(runner)
        if unjudged:
            self.play_to_the_end(unjudged, games)

    def play_to_the_end(self, runners: Sequence[Runner], games: int) -> None:
        """Judges the runners by whole games, from now on."""
        for runner in runners:
            runner.plays_to_the_end = True
        self.play(runners, games)

    def _targets_at(self, point: Point) -> list[Target]:
        if not any(target.printed_ends for target in self.targets):
            return self.targets
        return self.printed.for_job(point.job) + self._unbounded

    def _note(self, point: Point, done: Done, is_cut_off: bool) -> None:
        """Figures from games that the search cut short would mislead, and are left out."""
        row = point.setting | {"games": done.games}
        if self.tried.get(repr(point.setting), row)["games"] > done.games:
            return
        metrics = [] if is_cut_off else list(self._metrics.values())
        for metric, seat, *estimate in measured(metrics, done.work.job.rules, done.tally_for(metrics))[0]:
            name = f"{metric}.{seat}" if seat else metric
            row |= zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True)
        self.tried[repr(point.setting)] = row

    def judge(self, point: Point, done: Done) -> Judgement:
        """How a point's games stand to the targets and the objectives."""
        targets = self._targets_at(point)
        tally = done.tally_for(self._metrics.values())
        figures, rough = measured(self._metrics.values(), done.work.job.rules, tally)
        rooms = []
        for target in targets:
            room = target.room(figures)
            if tally.finished and tally.games < self.games and target.is_undefined(figures):
                room = 0  # what it measures may yet come up
            elif room > 0 and target.quantity.metric.name in rough:
                room /= _ROUGH_STRETCH
            rooms.append(room)
        shortfalls = [target.shortfall(figures) for target in targets]
        costs = [each.cost(each.quantity.among(figures)[0].estimate) for each in self.objectives]
        return Judgement(rooms, shortfalls, costs, done.steps / tally.games)

    def _job(self, runner: Runner, point: Point) -> Job:
        """The job that records only what the targets need, and cuts games off if it may. Its learners do not adapt."""
        job = point.job.practised_in(point.job_under_base_rules)
        own = tuple(metric for metric in job.own_metrics if metric.name in self._metrics)
        job = replace(job, core=job.core or all(metric.from_core for metric in self._metrics.values()), own_metrics=own)
        bounds = self._bounds_on_time(point, job)
        if runner.plays_to_the_end or not bounds or any(math.isinf(_steps_in(job, metric)) for metric, _ in bounds):
            return job
        length = _TIMES_THE_BOUND * max(bound * _steps_in(job, metric) for metric, bound in bounds)
        length = max(length, _SHORTEST_CUT_OFF_FOR_OBJECTIVE if self._wanted_short else _SHORTEST_CUT_OFF)
        return replace(job, rules=replace(job.rules, max_length=math.ceil(min(length, job.rules.max_length))))

    def _bounds_on_time(self, point: Point, job: Job) -> list[tuple[str, float]]:
        """Each metric of time that should not be large, with the most that is wanted of it."""
        bounds = [(target.quantity.key, target.max or 0) for target in self._targets_at(point) if _bounds_time(target)]
        if ON_TIME in self._metrics:
            bounds.append(("minutes", job.rules.value("box_minutes")[1]))
        if self.objective and self._wanted_short:
            bounds.append((self._wanted_short, self.objective.goal))
        return bounds

    def _judge_cut_off(self, point: Point, done: Done) -> Judgement | None:
        """From games of which some were cut off. None if they have to be played to their ends."""
        job = done.work.job
        cut = wilson(done.tally.games - done.tally.finished, done.tally.games)
        least_share = (cut.value or 0) + HOPELESS * ((cut.value or 0) - (cut.low or 0))
        decisive_share = max(_DECISIVE_SHARE[metric] for metric, _ in self._bounds_on_time(point, job))
        if least_share <= decisive_share:
            return None
        judgement = self.judge(point, done)._replace(is_cut_off=True)
        for place, target in enumerate(self._targets_at(point)):
            if _bounds_time(target):
                judgement.rooms[place] = -math.inf
                judgement.shortfalls[place] = _CUT_OFF_SHORTFALL * least_share / decisive_share
            elif target.quantity.key != ON_TIME:  # a game that was cut off is late, however it would have ended
                judgement.rooms[place] = judgement.shortfalls[place] = 0
        objective = self.objective
        if min(judgement.rooms) < HOPELESS or (objective and objective.quantity.key == ON_TIME):
            return judgement
        if objective and self._wanted_short:
            least = (least_share - 0.01) * job.rules.max_length / _steps_in(job, self._wanted_short) - objective.goal
            return judgement._replace(costs=[Cost(least, least, math.inf)])
        return None


def _bounds_time(target: Target) -> bool:
    """Whether a target sets an upper bound on how long games are."""
    return target.quantity.key in _DECISIVE_SHARE and target.max is not None


def _steps_in(job: Job, metric: str) -> float:
    """The most rounds or turns that fit in one of the metric's units."""
    if metric.startswith("length"):
        return 1
    seconds = job.game.clock.least_step(job.rules) if job.game.clock else 0
    return 60 / seconds if seconds else math.inf
