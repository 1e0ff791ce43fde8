"""Plays a job's games: for tallies, for outcome rows, or for one game's events."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import InputError, PolicyError
from ..jit.compiling import Array
from ..jit.memory import aligned
from ..jit.streams import seed_key
from ..measure.columns import CORE_COLUMNS, Columns
from ..measure.tally import Tallier, Tally
from ..plugins.policy_calls import NOT_A_NUMBER
from .block import EVENT_SIZE, Block, IllegalAnswer, Simulator, Stopped
from .descriptor import Event
from .job import Job
from .lane_pool import GROUPS

_BLOCK_WORDS = 1 << 20  # 8 MB of outcomes at a time: in smaller blocks, threads would often wait for the GIL
_FEWEST_IN_LANES = 128
_FIRST_BLOCK = 1024
_FIRST_BLOCK_STEPS = 10**8  # rounds or turns, if every game ran to `max_length`


class Log(NamedTuple):
    events: list[Event]
    whole: bool
    failure: PolicyError | None  # if a policy's failure ended the game


def stop_flag() -> Array:
    return np.zeros(1, np.int64)


class Simulation:
    """A job that is ready to play. Any number of threads can share it."""

    def __init__(self, job: Job, tactics: Sequence[Any] | None = None) -> None:
        self.job, self._seed_key = job, seed_key(job.seed)
        self.simulator: Simulator = job.game.simulator(job.rules, job.seats, tactics or job.tactics())
        self.columns = CORE_COLUMNS if job.core else self.simulator.columns.names

    def tally(self, games: range, stop: Array, seconds: float = np.inf) -> Tally:
        """Plays the first of `games`, and as many more as fit in about `seconds`."""
        tallier, started = Tallier(Columns() if self.job.core else self.simulator.columns), time.perf_counter()
        space = np.empty((min(_BLOCK_WORDS // len(self.columns), len(games)), len(self.columns)), np.int64)
        size, done = min(_FIRST_BLOCK, _FIRST_BLOCK_STEPS // self.job.rules.max_length), 0
        while done < len(games) and size >= 1:
            # Lanes are slow to fill and to drain, so a short rest joins the block before it.
            outcomes = space[: size if size + _FEWEST_IN_LANES <= len(games) - done else len(games) - done]
            tallier.add(outcomes, self.play(games[done], outcomes, stop))
            done += len(outcomes)
            elapsed = time.perf_counter() - started + 1e-9
            size = int(min(64 * size, len(space), max(done * (seconds / elapsed - 1), 0)))
        return tallier.finish()

    def play(self, first: int, outcomes: Array, stop: Array) -> Array:
        """Fills a row of `columns` for each game from `first` on. Returns the curves."""
        simulator, block = self.simulator, self._block(first, outcomes, stop)
        if not self.job.core:
            outcomes.fill(0)
            self._play(block)
        elif not (
            simulator.play_in_lanes
            and len(outcomes) >= _FEWEST_IN_LANES
            and simulator.play_in_lanes(simulator.setup, block, aligned(GROUPS, simulator.lane_group))
        ):
            self._play_core_in_full(block)
        return block.curves

    def _play_core_in_full(self, block: Block) -> None:
        size = _BLOCK_WORDS // len(self.simulator.columns.names)
        for start in range(0, len(block.outcomes), size):
            part = block.outcomes[start : start + size]
            full = np.zeros((len(part), len(self.simulator.columns.names)), np.int64)
            self._play(block._replace(first=block.first + start, outcomes=full))
            part[:] = full[:, : len(CORE_COLUMNS)]

    def log(self, game: int, most_events: int, stop: Array) -> Log:
        log = np.zeros((most_events + 1, EVENT_SIZE), np.int64)
        outcomes, failure = np.zeros((1, len(self.simulator.columns.names)), np.int64), None
        try:
            self._play(self._block(game, outcomes, stop)._replace(log=log))
        except PolicyError as error:
            failure = error
        return Log([tuple(row) for row in log[1 : log[0, 0] + 1].tolist()], bool(log[0, 0] <= most_events), failure)

    def _block(self, first: int, outcomes: Array, stop: Array) -> Block:
        curves = np.zeros((self.simulator.columns.curve_steps, len(self.simulator.columns.curves)), np.int64)
        position = aligned(1, self.job.game.interface.position)
        return Block(self._seed_key, first, outcomes, curves, position, None, stop)

    def _play(self, block: Block) -> None:
        try:
            self.simulator.play(self.simulator.setup, block)
        except (Stopped, InputError):
            raise
        except Exception as error:
            position, job = block.position[0], self.job
            if not job.seats[position.seat].code:
                raise
            answer = (
                "None, or something else that is no whole number"
                if position.answer == NOT_A_NUMBER
                else position.answer
            )
            what = f"answered {answer}, but {error}" if isinstance(error, IllegalAnswer) else f"raised {error!r}"
            raise PolicyError(
                f"policy {job.seats[position.seat].label} in seat {position.seat + 1} {what}. "
                f"To see it, replay with the same rules and policies and --seed {job.seed} --game {position.game}"
            ) from None
