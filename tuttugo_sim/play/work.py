"""The one path by which games are played: work is cut into chunks, played, merged and stored."""

import heapq
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property

from ..base.errors import EndlessError, InputError, PolicyError
from ..base.progress import Progress
from ..base.threads import first_done
from ..engine.job import Job
from ..jit import cache
from ..measure.tally import Tally, total
from ..store.tally_store import TallyStore, tally_file_name
from .executors import Executor, Played

_CHECKPOINT_SECONDS = 20
_FIRST_CHUNK = 256
_BATCHES = 50


@dataclass(frozen=True)
class Work:
    """A job's first `games` games. In `batches`, they are tallied apart so that two jobs can be paired."""

    job: Job
    games: int
    batches: bool = False

    @property
    def batch_size(self) -> int:
        return -(-self.games // _BATCHES) if self.batches else 2**62

    @cached_property
    def key(self) -> str:
        return cache.digest(self.job.digest, self.batch_size)

    @property
    def tally_file(self) -> str:
        return tally_file_name(self.key, self.games)


@dataclass(frozen=True)
class Done:
    number: int  # the work's place in the order given
    work: Work
    batches: list[Tally]

    @cached_property
    def tally(self) -> Tally:
        return total(self.batches)


class _BegunWork:
    """Work that has been begun. `batches` covers its first `done` games; later chunks wait their turn."""

    def __init__(self, number: int, work: Work, batches: list[Tally]) -> None:
        self.number, self.work, self.batches = number, work, batches
        self.done = sum(tally.games for tally in batches)
        self.unplayed = [(self.done, work.games)] if self.done < work.games else []
        self.waiting: dict[int, Tally] = {}
        self.merging = False  # Ctrl-C can come halfway through a merge, which must not be stored
        self.checkpoint, self.saved_at = 0, time.monotonic()
        self.submit: Callable[[range], Future[Played]]

    def next_chunk(self, size: int) -> range:
        start, stop = heapq.heappop(self.unplayed)
        if self.work.games > 2 * size:  # chunks shrink towards the end, so that the threads finish together
            size = min(size, max((self.work.games - start) // 4, size // 8, 1))
        end = start + size if start + size * 1.25 < stop else stop
        end = min(end, start - start % self.work.batch_size + self.work.batch_size)
        self.put_back(range(end, stop))
        return range(start, end)

    def put_back(self, games: range) -> None:
        if games:
            heapq.heappush(self.unplayed, (games.start, games.stop))

    def take(self, games: range, tally: Tally) -> None:
        self.put_back(games[tally.games :])
        self.waiting[games.start], self.merging = tally, True
        while following := self.waiting.pop(self.done, None):
            begins_batch = self.done % self.work.batch_size == 0
            self.done += following.games
            if begins_batch:
                self.batches.append(following)
            else:
                self.batches[-1].add(following)
        self.merging = False


_Flying = dict[Future[Played], tuple[_BegunWork, range]]


class Dispatcher:
    """Keeps a bounded number of chunks in flight, whatever the size of the work."""

    def __init__(self, executor: Executor, tallies: TallyStore) -> None:
        self.executor, self.tallies = executor, tallies
        self.used: set[str] = set()  # the tally files of all finished work
        self._chunk_size = _FIRST_CHUNK

    def play(self, works: Iterable[Work], progress: Progress) -> Iterator[Done]:
        """Yields each work as it finishes, which may be out of order."""
        queue, flying = enumerate(works), _Flying()
        begun: list[_BegunWork] = []
        try:
            while True:
                while len(flying) < self.executor.capacity:
                    if task := next((task for task in begun if task.unplayed), None):
                        games = task.next_chunk(self._chunk_size)
                        flying[task.submit(games)] = task, games
                    elif (entry := next(queue, None)) is None:
                        break
                    elif (task := self._begin(*entry, progress)).unplayed:
                        begun.append(task)
                    else:
                        yield self._done(task)
                if not flying:
                    return
                task, games = flying.pop(future := first_done(flying))
                try:
                    self._collect(task, games, future, progress)
                except PolicyError as error:
                    if not isinstance(error, EndlessError):
                        self._play_up_to((task.number, games.start), begun, flying, progress)
                    raise
                if task.done == task.work.games:
                    begun.remove(task)
                    yield self._done(task)
        except (KeyboardInterrupt, InputError):
            for task in begun:
                self._save(task)
            raise

    def _play_up_to(
        self, failed: tuple[int, int], begun: list[_BegunWork], flying: _Flying, progress: Progress
    ) -> None:
        """Plays all that comes before a failed chunk, in order, so that it is the first failure that is raised."""
        waiting = {(task.number, games.start): (games, future) for future, (task, games) in flying.items()}
        for task in begun:
            while task.done < task.work.games and (place := (task.number, task.done)) < failed:
                if place not in waiting:
                    waiting[place] = (games := task.next_chunk(self._chunk_size)), task.submit(games)
                self._collect(task, waiting[place][0], first_done([waiting[place][1]]), progress)

    def all_of(self, works: list[Work], progress: Progress) -> list[Done]:
        return sorted(self.play(works, progress), key=lambda done: done.number)

    def _begin(self, number: int, work: Work, progress: Progress) -> _BegunWork:
        task = _BegunWork(number, work, self.tallies.longest(work.key, work.games))
        progress.skip(task.done)
        if task.unplayed:
            task.submit = self.executor.seat(work.job)
        return task

    def _collect(self, task: _BegunWork, games: range, future: Future[Played], progress: Progress) -> None:
        tally, seconds = self.executor.result(future)
        self._chunk_size = max(int(tally.games * self.executor.chunk_seconds / (seconds + 1e-9)), min(tally.games, 256))
        progress.advance(tally.games)
        task.take(games, tally)
        if task.done == task.work.games or time.monotonic() > task.saved_at + _CHECKPOINT_SECONDS:
            self._save(task)

    def _save(self, task: _BegunWork) -> None:
        if task.checkpoint < task.done and not task.merging:
            self.tallies.save(task.work.key, task.batches)
            if task.checkpoint and tally_file_name(task.work.key, task.checkpoint) not in self.used:
                self.tallies.discard(task.work.key, task.checkpoint)
            task.checkpoint, task.saved_at = task.done, time.monotonic()

    def _done(self, task: _BegunWork) -> Done:
        self.used.add(task.work.tally_file)
        return Done(task.number, task.work, task.batches)
