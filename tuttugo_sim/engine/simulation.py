"""Plays a job's games: for tallies, for outcome rows, or for one game's events."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..base.errors import EndlessError, PolicyError
from ..jit.compiling import Array, Record, record
from ..jit.streams import seed_key
from ..measure.tally import Tallier, Tally
from ..plugins.calls import call_under_way
from ..plugins.compiler.explain import failure_in_play
from ..plugins.house.table import EVENT_SIZE
from ..plugins.watchdog import watched
from .descriptor import Event
from .house import BlockTable, HouseRules
from .job import Job
from .kernel.block import Block, IllegalAnswer, Outgrown, Stopped
from .kernel.pool import Form, compiled
from .kernel.rule_values import rule_values
from .own_metrics import Measurer, OwnMetrics

_BLOCK_WORDS = 1 << 20  # 8 MB of outcomes at a time: in smaller blocks, threads would often wait for the GIL
_SHORT_REST = 128
_NO_LOG = np.zeros((0, EVENT_SIZE), np.int64)
_FIRST_BLOCK = 1024
_FIRST_BLOCK_STEPS = 10**8  # rounds or turns, if every game ran to `max_length`


class Log(NamedTuple):
    events: list[Event]
    whole: bool
    failure: PolicyError | None  # if a failure of the designer's code ended the game


def stop_flag() -> Array:
    return np.zeros(1, np.int64)


class Simulation:
    """A job that is ready to play. Any number of threads can share it."""

    def __init__(self, job: Job, tactics: Sequence[Any] | None = None) -> None:
        self.job, self._kernel = job, job.game.kernel
        self.setup = self._kernel.make_setup(job.rules, job.seats, tactics or job.tactics())
        self.columns = job.columns()
        self._seed_key, self._rules = seed_key(job.seed), rule_values(job.rules)
        self._model: type = type(job.rules)
        self._own_code = [code for policy in job.policies for code in policy.code.values()]
        self._fixed_position = self._kernel.fixed_position(job.rules) if self._own_code else {}
        self._house = HouseRules(job) if job.house_rules else None
        self._own_metrics = OwnMetrics(job) if job.own_metrics else None

    def tally(self, games: range, stop: Array, seconds: float = np.inf) -> Tally:
        """Plays the first of `games`, and as many more as fit in about `seconds`."""
        width = len(self.columns.names)
        tally = partial(self._tally, games, stop, seconds)
        if self._own_metrics:
            return self._own_metrics.measuring(lambda measurer: tally(measurer.rows, measurer), stop)
        return tally(np.empty((min(_BLOCK_WORDS // width, len(games)), width), np.int64))

    def _tally(self, games: range, stop: Array, seconds: float, space: Array, own: Measurer | None = None) -> Tally:
        tallier, started = Tallier(self.columns), time.perf_counter()
        size, done = min(_FIRST_BLOCK, _FIRST_BLOCK_STEPS // self.job.rules.max_length), 0
        held = 0  # rows that wait for own metrics, each call of which has a price
        while done < len(games) and size >= 1:
            # Lanes are slow to fill and to drain, so a short rest joins the block before it.
            outcomes = space[held:][: size if size + min(size, _SHORT_REST) <= len(games) - done else len(games) - done]
            block = self.play(games[done], outcomes, stop)
            tallier.add(outcomes, block.curves, block.cut_offs)
            done, held = done + len(outcomes), held + len(outcomes) if own else 0
            if own and held == len(space):
                own.add(tallier.tally, games[done - held : done])
                held = 0
            elapsed = time.perf_counter() - started + 1e-9
            size = int(min(64 * size, len(space), max(done * (seconds / elapsed - 1), 0)))
        if own and held:
            own.add(tallier.tally, games[done - held : done])
        return tallier.finish()

    def play(self, first: int, outcomes: Array, stop: Array) -> Block:
        """Fills a row of `columns` for each game from `first` on."""
        form = Form(records=not self.job.core)
        # Games cannot take turns with one global generator. After a failure, one game at a time finds the first.
        if not any(code.uses_global_generator for code in self._own_code):
            try:
                return self._play(form, first, outcomes, stop)
            except (Outgrown, PolicyError) as error:
                if isinstance(error, EndlessError):
                    raise
        return self._play(form._replace(scalar=True), first, outcomes, stop)

    def log(self, game: int, most_events: int, stop: Array) -> Log:
        log, failure = np.zeros((most_events + 1, EVENT_SIZE), np.int64), None
        try:
            self._play(Form(records=False, scalar=True, logs=True), game, np.zeros((1, 2), np.int64), stop, log)
        except PolicyError as error:
            failure = error
        return Log([tuple(row) for row in log[1 : log[0, 0] + 1].tolist()], bool(log[0, 0] <= most_events), failure)

    def _play(self, form: Form, first: int, outcomes: Array, stop: Array, log: Array = _NO_LOG) -> Block:
        curves = np.zeros((self.columns.curve_steps, len(self.columns.curves)), np.int64)
        position = record(self.job.game.interface.position, lane=-1, **self._fixed_position)
        cut_offs = np.zeros(len(self._kernel.cut_offs) + 1, np.int64)
        house = BlockTable(self._house, first, form.scalar, log) if self._house else None
        shown = house.shown if house else None
        block = Block(self._seed_key, first, outcomes, curves, cut_offs, position, log, stop, shown)
        play: Callable[[], None] = partial(compiled(self._kernel, self._model, form), self._rules, self.setup, block)
        play = partial(house.run, play) if house else play

        def doing() -> object:
            return call_under_way(position) or (house and house.call_under_way())

        try:
            watched(play, doing, lambda: stop[0]) if self._own_code or house else play()
        except (Stopped, Outgrown):
            raise
        except Exception as error:
            if house and house.call_under_way():
                raise Stopped if stop[0] else house.failure(error) from None
            if position.lane < 0:  # no policy has been asked
                raise
            raise Stopped if stop[0] else self._failure(first, position, error) from None
        return block

    def _failure(self, first: int, position: Record, error: Exception) -> PolicyError:
        seat, game = position.seat[position.lane], first + int(position.number[position.lane])
        what = f"answered {position.answered}, but {error}" if isinstance(error, IllegalAnswer) else ""
        subject = f"policy {self.job.seats[seat].label} in seat {seat + 1}"
        return failure_in_play(error, subject, what, self.job.how_to_see(game))
