"""One game in words, from the events of the kernel that plays them all."""

from functools import partial

import numpy as np

from ..base.errors import InputError, PolicyError
from ..base.progress import tracking
from ..engine.jobs.commands import command_for
from ..engine.jobs.job import Job
from ..engine.jobs.simulation import interruptibly
from ..engine.learning.players import simulation_of
from ..measure.columns import LENGTH
from ..store.records import Example
from .outcomes import play_rows

MOST_EVENTS = 8_000_000  # each change of a field is one
_EXAMPLE_EVENTS = 200_000
_EXAMPLE_GAMES = 10_000  # to look through for examples
_EXAMPLE_STEPS = 20_000_000  # rounds or turns in all of those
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
    """A game of median length and the longest, from among the first."""
    count = min(games, _EXAMPLE_GAMES, max(int(_EXAMPLE_STEPS / max(mean_length, 1)), 1))
    with tracking("Finding example games", count) as progress:
        lengths = play_rows(simulation_of(job), range(count), progress)[:, LENGTH]
    median = np.sort(lengths)[(count - 1) // 2]
    typical = int(np.argmax(lengths == median))
    longest = int(lengths.argmax())
    found = [_example(job, typical, "A typical game", lengths[typical])]
    if longest != typical:
        found.append(_example(job, longest, f"The longest of the first {count:,} games", lengths[longest]))
    return found


def _example(job: Job, game: int, title: str, length: int) -> Example:
    command = ""
    # `replay` has no way to freeze a policy, so its command would show another game.
    if not job.practice and all(policy.solved_for in (None, job.rules) for policy in job.policies):
        command = command_for("replay", job.game.spec, job.rules, job.plugins, seed=job.seed, game=game)
    lines, _ = narrated(job, game, most_events=_EXAMPLE_EVENTS)
    left_out = len(lines) - _FIRST_LINES - _LAST_LINES
    if left_out > 20:
        lines[_FIRST_LINES:-_LAST_LINES] = [f"... {left_out:,} lines left out ..."]
    return Example(f"{title}: {length:,} {job.game.length_unit}", command, lines)
