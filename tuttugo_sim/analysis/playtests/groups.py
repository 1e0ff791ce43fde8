"""The playtests that share their rules, and what the model makes of those rules."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

from ...base.errors import InputError, PolicyError
from ...base.limits import DEFAULT_GAMES, MOST_PLAYTEST_RULES
from ...base.progress import tracking
from ...base.rules import Rules
from ...engine.job import Job
from ...experiment.plan import Plan
from ...experiment.spec import Experiment
from ...measure.tally import Tally
from ...play.executors import Threads
from ...play.work import Dispatcher, Work
from ...store.tally_store import TallyStore
from .columns import WINNER, Playtest
from .reading import Playtests

_FIRST_GAMES = 1000
_STEPS = 100_000_000  # rounds or turns to play in all: a second or two


@dataclass
class Group:
    job: Job
    playtests: list[Playtest] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)


def _job(experiment: Experiment, sheet: Playtests, playtest: Playtest) -> Job:
    try:
        job = Plan(experiment.updated({"rules": playtest.rules})).base.job
        (job := replace(job, core=False, own_metrics=())).check()
    except PolicyError:
        raise
    except InputError as error:
        with sheet.header.locating(playtest.row, error.key.removeprefix("rules.")):
            raise
    return job


def grouped(experiment: Experiment, sheet: Playtests) -> list[Group]:
    """In an order that does not depend on the sheet's."""
    settings = {tuple(each.rules.items()): each for each in reversed(sheet.games)}
    if len(settings) > MOST_PLAYTEST_RULES:
        raise InputError(f"it has {len(settings):,} different sets of rules, and the limit is {MOST_PLAYTEST_RULES}.")
    jobs = {key: _job(experiment, sheet, each) for key, each in sorted(settings.items(), key=lambda pair: pair[1].row)}
    groups: dict[Rules, Group] = {}
    for each in sheet.games:
        job = jobs[tuple(each.rules.items())]
        if isinstance(each.winner, int) and each.winner > job.rules.players:
            with sheet.header.locating(each.row, WINNER):
                raise InputError(f"there is no seat {each.winner} with players = {job.rules.players}.")
        groups.setdefault(job.rules, Group(job)).playtests.append(each)
    return sorted(groups.values(), key=lambda group: (group.job.rules.players, str(group.job.rules.flat())))


def _affordable(groups: list[Group]) -> Iterator[int]:
    for group in groups:
        tally, cap = group.tally, group.job.rules.max_length
        steps = (tally.sums["length"] + (tally.games - tally.finished) * cap) / tally.games
        yield min(max(round(int(_STEPS / len(groups) / steps), -3), _FIRST_GAMES), DEFAULT_GAMES)


def simulate(groups: list[Group], games: int | None) -> None:
    """Fills in the tallies. Unless `games` is given, a few games show how many there is time for."""
    with closing(Threads()) as threads:
        dispatcher = Dispatcher(threads, TallyStore())

        def play(counts: list[int]) -> None:
            works = [Work(group.job, count) for group, count in zip(groups, counts, strict=True)]
            with tracking("Playing the sheet's rules", sum(counts)) as progress:
                for done in dispatcher.play(works, progress):
                    groups[done.number].tally = done.tally

        play([games or _FIRST_GAMES] * len(groups))
        if not games:
            play(list(_affordable(groups)))
