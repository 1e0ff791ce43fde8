"""The playtests that share their rules, and what the model expects of each."""

import math
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from ...base.errors import InputError, PolicyError
from ...base.limits import DEFAULT_GAMES, MOST_PLAYTEST_RULES
from ...base.progress import tracking
from ...base.rules import Rules
from ...engine.jobs.job import Job
from ...engine.learning.players import simulation_of
from ...experiment.plan import Plan
from ...experiment.spec import Experiment
from ...measure.columns import LENGTH, WINNERS
from ...measure.metrics import Clock
from ...measure.statistics import Z
from ...measure.tally import Tally
from ...play.executors import Threads
from ...play.outcomes import play_rows
from ...play.work import Dispatcher, Work
from ...store.tally_store import TallyStore
from ..playing import affordable, play_all
from .columns import WINNER, Header, Playtest
from .plausibility import moments

_FIRST_GAMES = 1000
_STEPS = 100_000_000  # rounds or turns to play in all: a second or two
_GAMES_FOR_SPREAD = 5000  # enough to know a standard deviation to about 1%
_PLAYING = "Playing the sheet's rules"


@dataclass
class Group:
    """The playtests under one set of rules, and the tally of simulated games under the same."""

    job: Job
    playtests: list[Playtest] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)


def group_by_rules(experiment: Experiment, header: Header, playtests: list[Playtest]) -> list[Group]:
    """The groups of a sheet, in an order that does not depend on that of its rows."""
    by_setting = defaultdict(list)
    for playtest in playtests:
        by_setting[repr(playtest.rules)].append(playtest)
    if len(by_setting) > MOST_PLAYTEST_RULES:
        raise InputError(f"it has {len(by_setting):,} different sets of rules, and the limit is {MOST_PLAYTEST_RULES}.")
    groups: dict[Rules, Group] = {}
    for alike in by_setting.values():
        job = _job(experiment, header, alike[0])
        groups.setdefault(job.rules, Group(job)).playtests += alike
        for playtest in alike:
            if isinstance(playtest.winner, int) and playtest.winner > job.rules.players:
                with header.locating(playtest.row, WINNER):
                    raise InputError(f"there is no seat {playtest.winner} with players = {job.rules.players}.")
    return sorted(groups.values(), key=lambda group: (group.job.rules.players, str(group.job.rules.flat())))


def _job(experiment: Experiment, header: Header, playtest: Playtest) -> Job:
    try:
        plan = Plan(experiment.updated({"rules": playtest.rules}))
        job = replace(plan.base.job, core=False, own_metrics=())
        job.check()
    except PolicyError:
        raise
    except InputError as error:
        with header.locating(playtest.row, error.key.removeprefix("rules.")):
            raise
    return job


def simulate(groups: list[Group], games: int | None) -> None:
    """Fills in the tallies. Unless `games` is given, a few games show how many there is time for."""
    with closing(Threads()) as threads:
        play = partial(play_all, Dispatcher(threads, TallyStore()), _PLAYING)
        works = [Work(group.job, games or _FIRST_GAMES) for group in groups]
        if not games:
            for pilot in play(works):
                count = round(affordable(pilot, _STEPS // len(groups)), -3)
                works[pilot.number] = Work(pilot.work.job, min(max(count, _FIRST_GAMES), DEFAULT_GAMES))
        for done in play(works):
            groups[done.number].tally = done.tally


def add_expectations(group: Group, clock: Clock) -> None:
    """Gives each playtest of a simulated group its expected minutes: if it has a length, those of so long a game."""
    tally = group.tally
    rules = group.job.rules
    row = group.playtests[0].row
    if not tally.finished:
        raise InputError(f"row {row}: under its rules no simulated game ends within max_length = {rules.max_length:,}.")
    tick = clock.seconds(rules) / 60
    mean_ticks, variance = moments(tally.bins[clock.column])
    minutes = mean_ticks * tick
    if not minutes:
        raise InputError(f"row {row}: its pace is 0, which no factor can mend.")
    margin = Z * math.sqrt(variance / tally.finished) * tick

    mean_length, _ = moments(tally.bins["length"])
    spread = 0.0  # if the clock counts rounds, they all take the same time
    if clock.column != "length" and any(playtest.length for playtest in group.playtests):
        spread = _spread_per_step(group, clock)

    for playtest in group.playtests:
        if playtest.length:
            share = playtest.length / mean_length
            playtest.expected = share * minutes
            # A short game has fewer turns to even its luck out. A long one is given no credit for having more.
            playtest.variance = (spread * minutes) ** 2 * max(share, share**2)
            playtest.margin = share * margin if spread else 0
        else:
            playtest.expected = minutes
            playtest.variance = variance * tick**2
            playtest.margin = margin


def _spread_per_step(group: Group, clock: Clock) -> float:
    """How much the time per round or turn varies from game to game, as a share. A tally does not hold that."""
    simulation = simulation_of(group.job)
    games = min(group.tally.games, _GAMES_FOR_SPREAD)
    with tracking(_PLAYING, games) as progress:
        rows = play_rows(simulation, range(games), progress)
    finished = rows[rows[:, WINNERS] != 0]
    ticks_per_step = finished[:, simulation.columns.names.index(clock.column)] / finished[:, LENGTH]
    return float(ticks_per_step.std() / ticks_per_step.mean()) if len(finished) else 0
