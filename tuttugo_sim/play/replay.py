"""One game in words, from the events of the kernel that plays them all."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from ..base.errors import InputError, PolicyError
from ..base.progress import tracking
from ..base.threads import interruptibly
from ..engine.commands import command_for
from ..engine.job import Job
from ..engine.simulation import Simulation, stop_flag
from ..measure.columns import LENGTH
from ..store.records import Example
from .outcomes import play_rows

MOST_EVENTS = 2_000_000
_EXAMPLE_EVENTS = 50_000
_EXAMPLE_GAMES = 10_000
_EXAMPLE_STEPS = 20_000_000
_FIRST_LINES, _LAST_LINES = 120, 40


def narrated(
    job: Job, game: int, odds: bool = False, most_events: int = MOST_EVENTS
) -> tuple[list[str], PolicyError | None]:
    """The lines, and the failure of the designer's code if the game ended in one."""
    if odds:
        job.refuse_house_rules("odds")
    solver, simulation, stop = job.game.solver, Simulation(job), stop_flag()
    if odds and not (solver and job.rules.players == 2):
        raise InputError(f"odds need a solved game of two players, and players = {job.rules.players}.")
    try:
        log = interruptibly(lambda: simulation.log(game, most_events, stop))
    finally:
        stop[0] = 1
    chances = solver.odds(job.rules, job.seats, log.events) if odds and solver else []
    lines = list(_with_odds(job.game.narrate(job.rules, log.events, *job.house_rules), iter(chances)))
    lines += [solver.odds_assume] if odds and solver else []
    lines += [] if log.whole else [f"The game goes on: only its first {most_events:,} events are shown."]
    return lines, log.failure


def _with_odds(lines: Iterable[str], chances: Iterator[float]) -> Iterator[str]:
    for line in lines:
        if line:
            yield line
        elif (chance := next(chances, None)) is not None:
            yield f"  Chance to win: seat 1 {chance:.1%}, seat 2 {1 - chance:.1%}."


def examples(job: Job, games: int, mean_length: float) -> list[Example]:
    """A game of median length and the longest, from among the first."""
    count = min(games, _EXAMPLE_GAMES, max(int(_EXAMPLE_STEPS / mean_length), 1))
    with tracking("Finding example games", count) as progress:
        lengths = play_rows(Simulation(job), range(count), progress)[:, LENGTH]
    typical = int(np.flatnonzero(lengths == np.sort(lengths)[(count - 1) // 2])[0])
    chosen = {int(lengths.argmax()): f"The longest of the first {count:,} games", typical: "A typical game"}
    # `replay` has no way to freeze a policy, so its command would show another game.
    can_replay = all(policy.solved_for in (None, job.rules) for policy in job.policies)
    replay_command = partial(command_for, "replay", job.game.name, job.rules, job.plugins, seed=job.seed)
    return [
        Example(
            f"{title}: {lengths[game]:,} {job.game.length_unit}",
            replay_command(game=game) if can_replay else "",
            _shortened(narrated(job, game, most_events=_EXAMPLE_EVENTS)[0]),
        )
        for game, title in reversed(chosen.items())
    ]


def _shortened(lines: list[str]) -> list[str]:
    left_out = len(lines) - _FIRST_LINES - _LAST_LINES
    gap = f"... {left_out:,} lines left out ..."
    return [*lines[:_FIRST_LINES], gap, *lines[-_LAST_LINES:]] if left_out > 20 else lines
