"""The one path by which games are played: work is cut into chunks, played, merged and stored."""

import heapq
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..base.errors import EndlessError, InputError, PolicyError
from ..base.progress import Progress
from ..engine.jobs.job import Job
from ..jit import cache
from ..measure.tally import Tally, total
from ..store.tally_store import TallyStore, tally_file_name
from .executors import FIRST_CHUNK_SIZE, Executor, Played, Submit

_CHECKPOINT_SECONDS = 20
_BATCHES = 50


@dataclass(frozen=True)
class Work:
    """A job's first `games` games. In `batches`, they are tallied apart so that two jobs can be paired."""

    job: Job
    games: int
    batches: bool = False

    @property
    def batch_size(self) -> int:
        """How many games are tallied together."""
        if not self.batches:
            return 2**62
        return (self.games + _BATCHES - 1) // _BATCHES

    @cached_property
    def key(self) -> str:
        """The hash under which the tallies are stored."""
        return cache.digest(self.job.tally_key, self.batch_size)

    @property
    def tally_file(self) -> str:
        """The name of the file that holds the finished work."""
        return tally_file_name(self.key, self.games)


@dataclass(frozen=True)
class Done:
    """Finished work, with a tally for each batch."""

    number: int  # the work's place in the order given
    work: Work
    batches: list[Tally]

    @cached_property
    def tally(self) -> Tally:
        """The tally of all the games."""
        return total(self.batches)


class _BegunWork:
    """Work that has been begun. `batches` covers its first `merged` games, and later chunks wait their turn."""

    submit: Submit

    def __init__(self, number: int, work: Work, batches: list[Tally]) -> None:
        self.number = number
        self.work = work
        self.batches = batches
        self.merged = sum(tally.games for tally in batches)
        self.waiting: dict[int, Tally] = {}  # by their first game
        self.is_merging = False  # Ctrl-C can come halfway through a merge, which must not be stored
        self.saved = 0  # the games in the last checkpoint
        self.saved_at = time.monotonic()
        self.unplayed: list[tuple[int, int]] = []  # a heap of ranges, as start and stop
        self._put_back(range(self.merged, work.games))

    @property
    def is_finished(self) -> bool:
        return self.merged == self.work.games

    def next_chunk(self, size: int) -> range:
        """Takes about `size` of the earliest unplayed games, all from one batch."""
        start, stop = heapq.heappop(self.unplayed)
        if self.work.games > 2 * size:  # chunks shrink towards the end, so that the threads finish together
            size = min(size, max((self.work.games - start) // 4, size // 8, 1))
        end = start + size
        if start + size * 1.25 >= stop:  # what would be left is too little for a chunk
            end = stop
        end_of_batch = start - start % self.work.batch_size + self.work.batch_size
        end = min(end, end_of_batch)
        self._put_back(range(end, stop))
        return range(start, end)

    def _put_back(self, games: range) -> None:
        if games:
            heapq.heappush(self.unplayed, (games.start, games.stop))

    def take(self, games: range, tally: Tally) -> None:
        """Takes a chunk's tally in, and merges all that now follows on from the merged games."""
        self._put_back(games[tally.games :])
        self.waiting[games.start] = tally
        self.is_merging = True
        while self.merged in self.waiting:
            following = self.waiting.pop(self.merged)
            if self.merged % self.work.batch_size == 0:
                self.batches.append(following)
            else:
                self.batches[-1].add(following)
            self.merged += following.games
        self.is_merging = False


class _Chunk(NamedTuple):
    """Some games of a work, in flight."""

    begun: _BegunWork
    games: range


_InFlight = dict[Future[Played], _Chunk]


class Dispatcher:
    """Plays work on an executor, with a bounded number of chunks in flight, and stores its tallies."""

    def __init__(self, executor: Executor, tallies: TallyStore) -> None:
        self.executor = executor
        self.tallies = tallies
        self.used: set[str] = set()  # the tally files of all finished work
        self._chunk_size = FIRST_CHUNK_SIZE

    def all_of(self, works: list[Work], progress: Progress) -> list[Done]:
        """Plays the works, and returns them in the order given."""
        return sorted(self.play(works, progress), key=lambda done: done.number)

    def play(self, works: Iterable[Work], progress: Progress) -> Iterator[Done]:
        """Yields each work as it finishes, which may be out of order. An interruption keeps what was played."""
        unfinished: list[_BegunWork] = []
        in_flight: _InFlight = {}
        try:
            for number, work in enumerate(works):
                begun = _BegunWork(number, work, self.tallies.longest(work.key, work.games))
                progress.skip(begun.merged)
                if begun.is_finished:
                    yield self._done(begun)
                    continue
                begun.submit = self.executor.prepare(work.job)
                unfinished.append(begun)
                while self._fill(unfinished, in_flight):
                    yield from self._collect_next(unfinished, in_flight, progress)
            while unfinished:
                self._fill(unfinished, in_flight)
                yield from self._collect_next(unfinished, in_flight, progress)
        except (KeyboardInterrupt, InputError):
            for begun in unfinished:
                self._save(begun)
            raise

    def _fill(self, unfinished: list[_BegunWork], in_flight: _InFlight) -> bool:
        """Submits chunks while there is room, the earliest first. Returns whether the executor is full."""
        for begun in unfinished:
            while begun.unplayed and len(in_flight) < self.executor.capacity:
                self._submit(begun, in_flight)
        return len(in_flight) >= self.executor.capacity

    def _submit(self, begun: _BegunWork, in_flight: _InFlight) -> Future[Played]:
        games = begun.next_chunk(self._chunk_size)
        future = begun.submit(games)
        in_flight[future] = _Chunk(begun, games)
        return future

    def _collect_next(self, unfinished: list[_BegunWork], in_flight: _InFlight, progress: Progress) -> Iterator[Done]:
        """Collects the next chunk to end, and yields its work if that is now finished."""
        future = self.executor.wait(in_flight)
        chunk = in_flight.pop(future)
        try:
            self._collect(chunk, future, progress)
        except EndlessError:
            raise
        except PolicyError:
            self._play_up_to(chunk, unfinished, in_flight, progress)
            raise
        if chunk.begun.is_finished:
            unfinished.remove(chunk.begun)
            yield self._done(chunk.begun)

    def _play_up_to(
        self, failed: _Chunk, unfinished: list[_BegunWork], in_flight: _InFlight, progress: Progress
    ) -> None:
        """Plays all that comes before a failed chunk, in order, so that it is the first failure that is raised."""
        futures = {(chunk.begun, chunk.games.start): future for future, chunk in in_flight.items()}
        for begun in unfinished:
            while not begun.is_finished and (begun.number, begun.merged) < (failed.begun.number, failed.games.start):
                future = futures.get((begun, begun.merged)) or self._submit(begun, in_flight)
                self._collect(in_flight.pop(future), self.executor.wait([future]), progress)

    def _collect(self, chunk: _Chunk, future: Future[Played], progress: Progress) -> None:
        played = self.executor.result(future)
        self._chunk_size = played.next_size
        progress.advance(played.tally.games)
        begun = chunk.begun
        begun.take(chunk.games, played.tally)
        if begun.is_finished or time.monotonic() > begun.saved_at + _CHECKPOINT_SECONDS:
            self._save(begun)

    def _save(self, begun: _BegunWork) -> None:
        """Stores the merged games, in place of the last checkpoint."""
        if begun.merged == begun.saved or begun.is_merging:
            return
        key = begun.work.key
        self.tallies.save(key, begun.batches)
        if begun.saved and tally_file_name(key, begun.saved) not in self.used:
            self.tallies.discard(key, begun.saved)
        begun.saved = begun.merged
        begun.saved_at = time.monotonic()

    def _done(self, begun: _BegunWork) -> Done:
        self.used.add(begun.work.tally_file)
        return Done(begun.number, begun.work, begun.batches)
