"""Plays a job's games: for tallies, for outcome rows, or for one game's events."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...base.arrays import Array
from ...base.errors import EndlessError, PolicyError
from ...base.threads import first_done
from ...jit.steps.data.variables import ROOM
from ...jit.streams import seed_key
from ...measure.sums import Sums
from ...measure.tally import Tallier, Tally
from ...plugins.many_at_once import Promoter
from ...plugins.window.named import table_of
from ...plugins.window.record import EVENT_SIZE
from ...plugins.window.window import Outgrown
from ..kernel.block import WAITING_ROWS, Block, House, Spectator
from ..kernel.narrating import Story
from ..kernel.pool import Form
from ..kernel.rule_values import rule_values
from ..kernel.windows import OpenWindow
from .failures import play_watched
from .house_rules import HouseRules
from .job import Job
from .machine_code import MachineCode
from .own_metrics import Measurer, OwnMetrics

T = TypeVar("T")

_FIRST_BLOCK = 1024  # games
_FIRST_BLOCK_STEPS = 10**8  # rounds or turns, if every game in it ran to `max_length`
_BLOCK_GROWTH = 64
_LARGEST_BLOCK = 2**19
_CAUTION = 10  # once its speed is known, a first block may take a tenth of the time allowed
_SHORT_REST = 128  # lanes are slow to fill and to drain, so fewer games than this join the block before them
_EVERY_SEAT = -1
_NO_SUMS = np.zeros(2, np.int64)
_NO_LOG = np.zeros((0, EVENT_SIZE), np.int64)


class Log(NamedTuple):
    """The events of one game."""

    events: Array  # a row for each
    whole: bool  # false if there were more than were asked for
    failure: PolicyError | None  # if a failure of the designer's code ended the game


def stop_flag() -> Array:
    """A flag that another thread can set to 1, to make play raise `Stopped`."""
    return np.zeros(1, np.int64)


def interruptibly(task: Callable[[Array], T]) -> T:
    """Runs `task(stop flag)` on another thread, since Ctrl-C would wait for a kernel on this one."""
    stop, pool = stop_flag(), ThreadPoolExecutor(1)
    try:
        return first_done([pool.submit(task, stop)]).result()
    finally:
        stop[0] = 1
        pool.shutdown(wait=False)


class Simulation:
    """A job that is ready to play, as `simulation_of` makes it. Any number of threads can share it."""

    def __init__(self, job: Job, tactics: Sequence[Any] | None, brains: Sequence[Any]) -> None:
        """`tactics` are the job's, if they have been worked out already. `brains` has each learning seat's."""
        kernel = job.game.kernel
        self.job = job
        self.columns = job.columns()
        self._brains = brains  # whose addresses the kernel holds
        seats = tuple(
            replace(policy, learner={name: brain.entries[name] for name in names}) if names else policy
            for policy, brain, names in zip(job.seats, brains, job.learned_decisions, strict=True)
        )
        self._calls_out = any(policy.code or policy.learner for policy in seats) or kernel.is_designers
        self.setup = kernel.make_setup(job.rules, seats, tactics or job.tactics())
        self._seed_key = seed_key(job.seed)
        self.tables = kernel.game.tables_for(job.rules)
        self._rule_values = rule_values(job.rules)
        self._own_code = [code for policy in job.policies for code in policy.all_code]
        self._house = HouseRules(job, seats) if job.house_rules else None
        self._named = table_of(self._house.rows if self._house else {})
        self._own_metrics = OwnMetrics(job) if job.own_metrics else None
        callees = [*(self.setup.own.callees if self.setup.own else ()), *(self._house.callees if self._house else ())]
        self._promoter = Promoter(rows for rows in callees if rows is not None)
        self._machine_code: dict[tuple[Form, bool], MachineCode] = {}
        self._seconds_a_game = np.inf  # as last measured
        self._sums_suffice = True  # until a block has had numbers so large that its rows were needed
        self._spectators: Array | None = None

    def watched_by(self, *entries: tuple[int, int]) -> "Simulation":
        """The same, but it counts the waits, and shows these entries each turn. The job must record all columns."""
        watched = copy(self)
        watched._spectators = np.array([(*addresses, _EVERY_SEAT) for addresses in entries], np.int64).reshape(-1, 3)
        return watched

    def tally(self, games: range, stop: Array, seconds: float = np.inf) -> Tally:
        """Plays the first of `games`, and as many more as fit in about `seconds`."""
        if self._own_metrics:
            return self._own_metrics.measuring(partial(self._tally, games, stop, seconds), stop)
        return self._tally(games, stop, seconds)

    def play(self, first: int, outcomes: Array, stop: Array) -> Block:
        """Fills a row of `columns` for each game from `first` on."""
        return self._in_best_form(lambda form: self._play(form, range(first, first + len(outcomes)), outcomes, stop))

    def _summed(self, games: range, stop: Array) -> tuple[Sums, Block]:
        """Plays games, and keeps only the sums of their rows."""
        tries: list[Sums] = []

        def play(form: Form) -> Block:
            tries.append(Sums(self.columns))
            return self._play(form, games, self.columns.new_rows(WAITING_ROWS), stop, tries[-1].for_kernel())

        block = self._in_best_form(play)
        return tries[-1], block

    def _in_best_form(self, play: Callable[[Form], Block]) -> Block:
        """Plays a block, in lanes if that can be done.

        The scalar form has room for large numbers, finds the first game in which a designer's code fails, and gives
        each game a global random generator to itself.
        """
        form = Form(records=not self.job.core)
        if not any(code.uses_global_generator for code in self._own_code):
            block = self._try_in_lanes(form, play)
            if not block and self._promoter.demote():
                block = self._try_in_lanes(form, play)
            if block:
                return block
        return play(form._replace(scalar=True))

    def _try_in_lanes(self, form: Form, play: Callable[[Form], Block]) -> Block | None:
        try:
            block = play(form)
        except EndlessError:
            raise
        except (Outgrown, PolicyError):
            return None
        if block.window is not None:
            self._promoter.count(int(block.window.games_shown))
        return block

    def log(self, game: int, most_events: int, stop: Array) -> Log:
        """Plays one game, and returns its first events."""
        log = np.zeros((most_events + 1, EVENT_SIZE), np.int64)
        form = Form(records=False, scalar=True, logs=True)
        failure = None
        try:
            self._play(form, range(game, game + 1), np.zeros((1, 2), np.int64), stop, log=log)
        except PolicyError as error:
            failure = error
        count = int(log[0, 0])
        return Log(log[1 : count + 1], count <= most_events, failure)

    def plain_game(self) -> Any:
        """A new game in plain Python, through which a narrator goes."""
        job = self.job
        return job.game.kernel.game.plain(rules=job.rules, tables=self.tables, has_house_rules=bool(job.house_rules))

    def story(self, log: Log) -> Story:
        """A game's events in words."""
        events = (row.tolist() for row in log.events)
        story: Story = self.job.game.kernel.narrator.tell(self.plain_game(), events, self.job.house_rules)
        return story

    def _tally(self, games: range, stop: Array, seconds: float, measurer: Measurer | None = None) -> Tally:
        """Plays blocks, each as large as the time that is left allows."""
        tallier = Tallier(self.columns)
        started = time.perf_counter()
        size = min(_FIRST_BLOCK, _FIRST_BLOCK_STEPS // self.job.rules.max_length)
        if seconds < np.inf:
            size = max(size, min(int(seconds / self._seconds_a_game / _CAUTION), _LARGEST_BLOCK))
        done = 0
        waiting = 0  # rows that wait for own metrics, each call of which has a price
        while done < len(games) and size >= 1:
            left = len(games) - done
            is_last = left < size + min(size, _SHORT_REST)
            wanted = games[done:][: left if is_last else size]
            played = self._add_block(tallier, wanted, stop, measurer.rows[waiting:] if measurer else None)
            done += played
            if measurer:
                waiting += played
                if waiting == len(measurer.rows):
                    measurer.add(tallier.tally, games[done - waiting : done])
                    waiting = 0
            elapsed = time.perf_counter() - started + 1e-9
            self._seconds_a_game = elapsed / done
            games_that_fit = max(done * (seconds / elapsed - 1), 0)
            size = int(min(_BLOCK_GROWTH * size, _LARGEST_BLOCK, games_that_fit))
        if measurer and waiting:
            measurer.add(tallier.tally, games[done - waiting : done])
        return tallier.finish()

    def _add_block(self, tallier: Tallier, games: range, stop: Array, rows: Array | None) -> int:
        """Tallies the first of these games, and returns how many. It fills in any `rows` that are given."""
        if rows is None and self._sums_suffice:
            sums, block = self._summed(games, stop)
            if sums.is_whole:
                tallier.add_sums(sums, block.curves, block.cut_offs)
                return len(games)
            self._sums_suffice = False
        if rows is None:
            rows = self.columns.new_rows(min(self.columns.rows_in_a_block, len(games)))
        block = self.play(games.start, rows[: len(games)], stop)
        tallier.add(block.outcomes, block.curves, block.cut_offs)
        return block.games

    def _play(
        self, form: Form, games: range, outcomes: Array, stop: Array, sums: Array = _NO_SUMS, log: Array = _NO_LOG
    ) -> Block:
        """Plays one block in one form."""
        kernel = self.job.game.kernel
        state = (kernel.recorded_game if form.records else kernel.game).new_array()
        house = self._house.for_block() if self._house else None
        spectator = None
        if self._spectators is not None:
            last_parts = np.zeros((len(games), self.job.rules.players), np.int64)
            spectator = Spectator(self._spectators, last_parts, np.zeros(len(games), np.int64))
        window = self._window_on(state, form, house, log) if house or spectator or self._calls_out else None
        block = Block(
            seed_key=self._seed_key,
            first=games.start,
            games=len(games),
            state=state,
            outcomes=outcomes,
            sums=sums,
            curves=self.columns.new_curves(),
            cut_offs=np.zeros(len(kernel.cut_offs) + 1, np.int64),
            window=window and window.record,
            log=log,
            logged_state=np.zeros(len(state), np.int64),
            room=np.empty(ROOM if kernel.is_designers else 0, np.int64),
            stop=stop,
            house=house,
            spectator=spectator,
        )
        arguments = (self._rule_values, self.tables), self.setup, block
        variety = form, spectator is None
        if variety not in self._machine_code:
            kernel_sets_the_pace = not (form.scalar or spectator or any(self._brains))
            self._machine_code[variety] = MachineCode(self.job, form, arguments, may_use_twin=kernel_sets_the_pace)
        play = self._machine_code[variety].ready_for(arguments)
        started = time.perf_counter()
        if window:
            play_watched(self.job, play, block)
        else:
            play()
        self._machine_code[variety].count(time.perf_counter() - started)
        return block

    def _window_on(self, state: Array, form: Form, house: House | None, log: Array) -> OpenWindow:
        """What leads the designer's code to a block's games."""
        table = self._house.table if self._house else None
        window = OpenWindow(state, self._rule_values, self.tables, self.job.game.interface.view, table)
        record = window.record
        record.in_lanes = not form.scalar
        record.named = self._named.ctypes.data
        record.log, record.log_size = log.ctypes.data, len(log)
        if self._house and house:
            record.has_house_rules, record.memory = True, house.memory.ctypes.data
            record.memory_starts[: len(self._house.memory_starts)] = self._house.memory_starts
            record.mistakes[: self.job.rules.players] = self._house.mistakes
        return window
