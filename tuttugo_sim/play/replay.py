"""One game in words, from the events of the kernel that plays them all."""

from functools import partial

import numpy as np

from ..base.arrays import Array
from ..base.errors import InputError, PolicyError
from ..base.progress import tracking
from ..engine.jobs.commands import command_for
from ..engine.jobs.job import Job
from ..engine.jobs.simulation import interruptibly
from ..engine.learning.players import simulation_of
from ..measure.columns import LENGTH, WINNERS
from ..store.records import Example
from .outcomes import play_rows

TYPICAL, LONGEST, COMEBACK = "typical", "longest", "comeback"
MOST_EVENTS = 8_000_000  # each change of a field is one
_EXAMPLE_EVENTS = 200_000
_EXAMPLE_GAMES = 10_000  # to look through for examples
_EXAMPLE_STEPS = 20_000_000  # rounds or turns in all of those
_TOLD_STEPS = 10_000  # likewise, where each game has to be told
_PILOT = 16  # games
_FIRST_LINES = 120
_LAST_LINES = 40


def narrated(
    job: Job, game: int, odds: bool = False, most_events: int = MOST_EVENTS
) -> tuple[list[str], PolicyError | None]:
    """A game's lines, and the failure of the designer's code if the game ended in one."""
    solver = job.game.solver
    if odds:
        job.refuse_house_rules("odds")
        if not solver:
            raise InputError(f"odds need a built-in game, and {job.game.name} is not one.")
        if job.rules.players != 2:
            raise InputError(f"odds need a solved game of two players, and players = {job.rules.players}.")
    simulation = simulation_of(job)
    log = interruptibly(partial(simulation.log, game, most_events))
    story = simulation.story(log)
    lines = story.lines
    if odds and solver:
        chances = solver.odds(job.rules, job.seats, story.standings)
        told = (f"  Chance to win: seat 1 {chance:.1%}, seat 2 {1 - chance:.1%}." for chance in chances)
        lines = [line or next(told, "") for line in lines]  # an empty line marks where a turn ends
        lines.append(solver.odds_assume)
    lines = [line for line in lines if line]
    if not log.whole:
        lines.append(f"The game goes on: only its first {most_events:,} events are shown.")
    return lines, log.failure


def examples(job: Job, games: int, mean_length: float) -> list[Example]:
    """A game of median length and the longest, from among the first. The middle of a long one is left out."""
    rows = _first_games(job, games, _EXAMPLE_STEPS / max(mean_length, 1))
    picks = dict([_longest(rows), _typical(rows)])  # they may be one game
    found = [_example(job, game, title, rows) for game, title in reversed(picks.items())]
    for example in found:
        left_out = len(example.lines) - _FIRST_LINES - _LAST_LINES
        if left_out > 20:
            example.lines[_FIRST_LINES:-_LAST_LINES] = [f"... {left_out:,} lines left out ..."]
    return found


def game_to_watch(job: Job, which: str) -> Example:
    """The game that is TYPICAL, the LONGEST, or the biggest COMEBACK, among as many as take a moment."""
    mean_length = max(_first_games(job, _PILOT, _PILOT)[:, LENGTH].mean(), 1)
    steps = _TOLD_STEPS if which == COMEBACK else _EXAMPLE_STEPS
    rows = _first_games(job, _EXAMPLE_GAMES, steps / mean_length)
    if which == COMEBACK:
        return _example(job, *_biggest_comeback(job, rows), rows)
    return _example(job, *(_typical if which == TYPICAL else _longest)(rows), rows)


def _first_games(job: Job, games: int, affordable: float) -> Array:
    count = min(games, _EXAMPLE_GAMES, max(int(affordable), 1))
    with tracking("Finding example games", count) as progress:
        return play_rows(simulation_of(job), range(count), progress)


def _typical(rows: Array) -> tuple[int, str]:
    median = np.sort(rows[:, LENGTH])[(len(rows) - 1) // 2]
    return int(np.argmax(rows[:, LENGTH] == median)), "A typical game"


def _longest(rows: Array) -> tuple[int, str]:
    return int(rows[:, LENGTH].argmax()), f"The longest of the first {len(rows):,} games"


def _biggest_comeback(job: Job, rows: Array) -> tuple[int, str]:
    """The game whose winner was ever farthest behind the leader."""
    simulation = simulation_of(job)
    deficits = []
    with tracking("Looking for comebacks", len(rows)) as progress:
        for game, winners in enumerate(rows[:, WINNERS]):
            story = simulation.story(interruptibly(partial(simulation.log, game, _EXAMPLE_EVENTS)))
            scores = np.array([each.scores for each in story.standings]).reshape(-1, job.rules.players)
            has_won = winners >> np.arange(job.rules.players) & 1
            behind = scores.max(axis=1, keepdims=True) - scores
            deficits.append(int((behind * has_won).max(initial=0)))
            progress.advance(1)
    among = f"the first {len(rows):,} games"
    if not max(deficits):
        return 0, f"No winner of {among} was ever behind. The first game"
    return int(np.argmax(deficits)), f"The biggest comeback of {among}, from {max(deficits):,} behind"


def _example(job: Job, game: int, title: str, rows: Array) -> Example:
    command = ""
    # `replay` has no way to freeze a policy, so its command would show another game.
    if not job.practice and all(policy.solved_for in (None, job.rules) for policy in job.policies):
        command = command_for("replay", job.game.spec, job.rules, job.plugins, seed=job.seed, game=game)
    lines, _ = narrated(job, game, most_events=_EXAMPLE_EVENTS)
    return Example(f"{title}: {rows[game, LENGTH]:,} {job.game.length_unit}", command, lines)
