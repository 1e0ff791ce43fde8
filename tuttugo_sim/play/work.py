"""The one path by which games are played: work is cut into chunks, played, merged and stored."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property

from ..base.containers import distinct
from ..base.errors import EndlessError, InputError, PolicyError
from ..base.progress import Progress
from ..engine.drama.parts import further_tally
from ..engine.jobs.job import Job
from ..jit import cache
from ..measure.metrics import Metric
from ..measure.tally import Tally, total
from ..store.tally_store import TallyStore, tally_file_name
from .executors import Executor, Played, Submit

_CHECKPOINT_SECONDS = 20
_BATCHES = 50
_STEPS_OF_A_CUT_OFF = 100_000  # a game can be cut off in a turn that never ends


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


@dataclass
class Done:
    """What has been played of a work: its first games, with a tally for each batch. In the end that is all of them."""

    number: int  # the work's place in the order given
    work: Work
    batches: list[Tally]
    saved: int = 0  # the games in its last checkpoint

    @property
    def games(self) -> int:
        return sum(batch.games for batch in self.batches)

    @cached_property
    def tally(self) -> Tally:
        """The tally of all the games, once the work is finished."""
        return total(self.batches)

    @property
    def steps(self) -> int:
        """About how many rounds or turns were played, counting those of unfinished games."""
        job, tally = self.work.job, self.tally
        reasons = range(1, len(job.game.kernel.cut_offs) + 1)
        steps = int(tally.sums["length"])
        steps += (tally.games - tally.finished) * job.rules.max_length
        steps += sum(map(tally.cut_off, reasons)) * _STEPS_OF_A_CUT_OFF
        return steps or 1

    def tally_for(self, metrics: Iterable[Metric]) -> Tally:
        """Its tally, with any further play that these metrics need."""
        parts = distinct(metric.further_play for metric in metrics if metric.further_play and self.tally.finished)
        further = [further_tally(self.work.job, part, self.games, self.steps / self.games) for part in parts]
        return total([self.tally, *further])

    def add(self, following: Tally) -> None:
        """Adds the games that come next."""
        if self.games % self.work.batch_size:
            # The batch is out of the list meanwhile, so that Ctrl-C cannot leave half a sum there to be stored.
            following = self.batches.pop().add(following)
        self.batches.append(following)


@dataclass(eq=False)
class _Chunk:
    """Some games of a work."""

    done: Done
    games: range
    submit: Submit
    is_submitted: bool = False
    result: Tally | PolicyError | None = None

    def length_for(self, size: int, capacity: int) -> int:
        """How many of its games to submit together: about `size`, all from one batch."""
        work, start = self.done.work, self.games.start
        if work.games > 2 * size:  # chunks shrink towards the end, so that the threads finish together
            threads = max(capacity // 2, 1)  # each has a chunk in hand, and one waiting
            size = min(size, max((work.games - start) // threads, size // 8, 1))
        if size * 1.25 >= len(self.games):  # what would be left is too little for a chunk
            size = len(self.games)
        return min(size, work.batch_size - start % work.batch_size)


class _Queue:
    """The games that are yet to be merged, in order. The earliest unplayed ones are kept in flight."""

    def __init__(self, executor: Executor, progress: Progress) -> None:
        self.chunks: list[_Chunk] = []
        self._in_flight: dict[Future[Played], _Chunk] = {}
        self._executor = executor
        self._progress = progress

    def fill(self) -> bool:
        """Submits chunks while there is room. Returns whether the executor is full."""
        for chunk in self.chunks:
            if len(self._in_flight) >= self._executor.capacity:
                return True
            if not chunk.is_submitted:
                self._cut(chunk, chunk.length_for(self._executor.chunk_size, self._executor.capacity))
                chunk.is_submitted = True
                self._in_flight[chunk.submit(chunk.games)] = chunk
        return False

    def collect(self) -> None:
        """Waits for any chunk to end, and gives it its result."""
        future = self._executor.wait(self._in_flight)
        chunk = self._in_flight.pop(future)
        try:
            played = self._executor.result(future)
        except EndlessError:
            raise
        except PolicyError as error:  # it waits its turn, so that it is always the first failure that is raised
            chunk.result = error
            return
        self._executor.chunk_size = played.next_size
        self._progress.advance(played.tally.games)
        self._cut(chunk, played.tally.games)
        chunk.result = played.tally

    def _cut(self, chunk: _Chunk, length: int) -> None:
        """Makes the games after the first `length` a chunk of their own, which is not submitted."""
        rest = chunk.games[length:]
        if rest:
            chunk.games = chunk.games[:length]
            self.chunks.insert(self.chunks.index(chunk) + 1, _Chunk(chunk.done, rest, chunk.submit))


class Dispatcher:
    """Plays work on an executor, with a bounded number of chunks in flight, and stores its tallies."""

    def __init__(self, executor: Executor, tallies: TallyStore) -> None:
        self.executor = executor
        self.tallies = tallies
        self.used: set[str] = set()  # the tally files of all finished work
        self._saved_at = time.monotonic()

    def play(self, works: Iterable[Work], progress: Progress) -> Iterator[Done]:
        """Yields each work when it is finished, a stored one at once. An interruption keeps what was played."""
        queue = _Queue(self.executor, progress)
        try:
            for number, work in enumerate(works):
                done = Done(number, work, self.tallies.longest(work.key, work.games))
                progress.skip(done.games)
                if done.games == work.games:
                    self.used.add(work.tally_file)
                    yield done
                    continue
                queue.chunks.append(_Chunk(done, range(done.games, work.games), self.executor.prepare(work.job)))
                while queue.fill():
                    yield from self._merge_next(queue)
            while queue.chunks:
                queue.fill()
                yield from self._merge_next(queue)
        except (KeyboardInterrupt, InputError):
            if queue.chunks:
                self._save(queue.chunks[0].done)
            raise

    def _merge_next(self, queue: _Queue) -> Iterator[Done]:
        """Waits for a chunk, merges all that has ended at the front of the queue, and yields the work that finishes."""
        queue.collect()
        while queue.chunks and queue.chunks[0].result:
            done, result = queue.chunks[0].done, queue.chunks[0].result
            if isinstance(result, PolicyError):
                raise result
            done.add(result)
            is_finished = done.games == done.work.games
            if is_finished or time.monotonic() > self._saved_at + _CHECKPOINT_SECONDS:
                self._save(done)
            del queue.chunks[0]
            if is_finished:
                self.used.add(done.work.tally_file)
                yield done

    def _save(self, done: Done) -> None:
        """Stores the games that are merged, in place of the work's last checkpoint."""
        if done.games <= done.saved:
            return
        self.tallies.save(done.work.key, done.batches)
        checkpoint = tally_file_name(done.work.key, done.saved)
        if checkpoint not in self.used:
            self.tallies.delete(checkpoint)
        done.saved = done.games
        self._saved_at = time.monotonic()
