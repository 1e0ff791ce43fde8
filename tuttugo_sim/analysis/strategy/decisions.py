"""The work of `strategy`: what each decision is worth, the simple ways to make it, and what a policy gives away."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle

from ...base.arrays import Array
from ...base.progress import tracking
from ...engine.drama.parts import MOST_GAMES
from ...engine.jobs.job import Job
from ...engine.learning.brain import Brain
from ...engine.learning.lines import Line
from ...engine.learning.players import simulation_of
from ...engine.learning.shards import Runner
from ...engine.learning.strength import every_seat, gain, one_among, shares_of_wins
from ...engine.learning.witness import Testimony, Witness
from ...experiment.plan import Plan
from ...measure.drama import WHOLE
from ...measure.statistics import Estimate, exact
from ...play.work import Dispatcher
from ...store.records import DecisionRecord, Shortcut
from ...store.study import Answer
from ..playing import affordable_run
from ..printed import PrintedTargets
from .features import Features
from .fitting import Fitter
from .habits import habit_in, player_of, witnessed

NEVER_ASKED, NO_MATTER, NO_CHOICE, REAL_CHOICE, UNSURE = "never_asked", "no_matter", "no_choice", "real", "unsure"
NOTHING = 0.01  # a smaller share of the wins is as good as none

_MOST_TURNS = 3_000_000  # in one measurement
_TO_PICK, _TO_WATCH, _TO_MEASURE = 2**42, 2**43, 2**44  # the first games for each purpose
_MOST_FIXED = 4
_ROUNDS = 3  # of fitting, each also to the positions that the last round's rule led to
_POSITIONS_A_ROUND = 12_000
_COST_OF_A_CONDITION = 0.0015  # in wins, so that the simpler of two rules that do as well is taken


def strategy(plan: Plan, dispatcher: Dispatcher) -> Answer:
    """One run, which is of learned players, and a record of each decision. Those of house rules come first."""
    experiment, given = plan.experiment, plan.base.job
    job = given.with_learners()
    run = affordable_run({}, job, experiment.games or MOST_GAMES, dispatcher)
    PrintedTargets(experiment, dispatcher).for_run(run, job)
    answer = Answer([run], job_of=lambda place: job)

    games = max(min(run.games or 1, int(_MOST_TURNS / run.steps_a_game)), job.rules.players)
    names = sorted(job.decisions, key=lambda name: name not in job.house_decisions)
    with closing(Runner()) as runner:
        trials = _Trials(replace(job, core=True, own_metrics=()), games, runner)
        with tracking("Trying simple ways to decide", len(names)) as progress:
            for name in names:
                answer.decisions.append(trials.record(name))
                progress.advance(1)
        if experiment.policies:
            tables = _with_a_learner_in_each_seat(replace(given, core=True, own_metrics=()), job)
            answer.exploitable = _above_a_fair_share(tables, games, runner) if job.choices_matter else exact(0)
            answer.further_jobs += tables
    return answer


def kind_of(decision: DecisionRecord) -> str:
    """Whether a decision is a real choice, or why not."""
    if not decision.habit.answers:
        return NEVER_ASKED
    simplest = decision.best_fixed.loses if decision.best_fixed else decision.worth
    if decision.worth.ends[1] < NOTHING and simplest.ends[1] < NOTHING:
        return NO_MATTER
    if simplest.ends[1] < NOTHING:
        return NO_CHOICE
    return REAL_CHOICE if simplest.ends[0] > 0 else UNSURE


class _Trials:
    """Tries ways to decide in each seat in turn, at a table of learned players."""

    def __init__(self, job: Job, games: int, runner: Runner) -> None:
        self._job, self._runner = job, runner
        self._player = player_of(job)
        self._others = Brain(job, self._player)
        self._to_pick = range(_TO_PICK, _TO_PICK + max(games // 4, 1))
        self._to_measure = range(_TO_MEASURE, _TO_MEASURE + games)
        self._usual = self._shares(self._others, self._to_measure)

    def record(self, name: str) -> DecisionRecord:
        """All that is found of one decision."""
        seen = witnessed(self._job, name)
        habit = habit_in(self._job, name, seen)
        if not habit.answers:
            return DecisionRecord(habit, exact(0), None, None)

        features = Features(self._job, habit)
        fitter = partial(
            Fitter, features, landmarks=[each for each in self._job.rules.flat().values() if type(each) is int]
        )
        wins: dict[tuple[Line, ...], float] = {}

        def best(rules: Sequence[Sequence[Line]]) -> tuple[Line, ...]:
            for lines in map(tuple, rules):
                if lines not in wins:
                    shares = self._shares(self._brain().following(name, lines), self._to_pick)
                    conditions = sum(len(line.conditions) for line in lines)
                    wins[lines] = shares.mean() / WHOLE - _COST_OF_A_CONDITION * conditions
            return max(map(tuple, rules), key=wins.__getitem__)

        def shortcut(lines: Sequence[Line], answer: int | None = None) -> Shortcut:
            return Shortcut(features.text_of(lines), self._loss(self._brain().following(name, lines)), answer)

        fixed = None
        if features.fixed:
            lines = best([[Line((), aim)] for aim in fitter([seen]).best_first(features.fixed)[:_MOST_FIXED]])
            answer = lines[0].aim.value
            fixed = shortcut(lines, bool(answer) if habit.form == "ask" else answer)
        thumb = fixed
        if self._player.decisions and not (fixed and fixed.loses.ends[1] < NOTHING / 2):
            self._fit_in_rounds(name, [seen], fitter, best)
            thumb = shortcut(best(list(wins)))
        return DecisionRecord(habit, self._loss(self._brain().at_random(name)), fixed, thumb)

    def _fit_in_rounds(
        self,
        name: str,
        seen: list[Testimony],
        fitter: Callable[[list[Testimony]], Fitter],
        best: Callable[[Sequence[Sequence[Line]]], Sequence[Line]],
    ) -> None:
        """A rule of thumb leads to positions that the learned player avoids, and must be fitted to those too."""
        for number in range(1, _ROUNDS + 1):
            lines = best(fitter(seen).rules())
            if number < _ROUNDS:
                witness = Witness(self._job, self._player, [name]).following(name, lines)
                tables = cycle([one_among(job, seat, witness, self._others) for job, seat in every_seat(self._job)])
                games = range(number * _TO_WATCH // _ROUNDS + _TO_WATCH, 2**62)[: len(self._to_measure)]
                watch = partial(witness.testimony, self._runner, partial(next, tables), _POSITIONS_A_ROUND)
                seen += [each for each in self._runner.each(watch, [games]) if len(each.game)]

    def _brain(self) -> Brain:
        return Brain(self._job, self._player)

    def _shares(self, one: Brain, games: range) -> Array:
        table = partial(one_among, one=one, others=self._others)
        return shares_of_wins(self._runner, every_seat(self._job), table, games)

    def _loss(self, one: Brain) -> Estimate:
        if not self._job.choices_matter:
            return exact(0)
        return Estimate(*gain(self._shares(one, self._to_measure), self._usual))


def _with_a_learner_in_each_seat(given: Job, learners: Job) -> list[Job]:
    """The designer's table with each seat in turn taken by one player, who practises in them all."""
    (learner,), seats = learners.policies, given.seats
    tables = [replace(given, policies=(*seats[:seat], learner, *seats[seat + 1 :])) for seat in range(len(seats))]
    return [replace(table, practice=tuple(tables)) for table in tables]


def _above_a_fair_share(tables: list[Job], games: int, runner: Runner) -> Estimate:
    seatings = [(table, seat) for seat, table in enumerate(tables)]
    shares = shares_of_wins(runner, seatings, lambda job, seat: simulation_of(job), range(_TO_MEASURE, 2**62)[:games])
    return Estimate(*gain(0 * shares + WHOLE // len(tables), shares))
