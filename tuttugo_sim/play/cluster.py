"""The executor that plays on a dask.distributed cluster. `worker` has what runs at the other end."""

import logging
import time
from collections.abc import Collection, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ..base.errors import InputError, PolicyError, shown
from ..base.progress import warn
from ..base.threads import first_done, thread_count
from ..engine.jobs.job import Job
from ..engine.jobs.own_metrics import OwnMetrics
from ..engine.jobs.simulation import stop_flag
from . import worker
from .executors import Executor, Played, Submit

_SCHEDULER_SECONDS = 10  # for the scheduler to answer
_WORKER_SECONDS = 30  # for a cluster to be without a live worker
_VERSIONS_SECONDS = 120  # for new workers to import the simulator
_WATCH_SECONDS = 1  # between two looks at the workers
_SPARE_CHUNKS = 2  # in flight, beyond two for each thread
_GO_ON = "Then run the same command again: a result folder keeps the games that were played."


class Cluster(Executor):
    """A connection to a scheduler. `address` is the scheduler's, or "local" to start one.

    `module` has the game's rules. While it waits, it sees that a worker is alive, and that each has our versions.
    """

    chunk_seconds = 0.5

    def __init__(self, address: str, module: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--scheduler needs the 'cluster' extra. In a clone of the project run: pip install \".[cluster]\" "
                "(for a wheel, put its path in place of the dot)"
            ) from None
        self._module = module
        self._versions = worker.versions(module)
        self._to_measure: dict[Future[Played], tuple[OwnMetrics, int]] = {}  # with the chunk's first game
        self._checked: set[str] = set()  # the addresses of workers
        self._looked_at = 0.0
        self._heartbeat = 0.0  # the latest of any worker, by the scheduler's clock
        self._silent_looks = 0  # they are counted, not timed, so that a laptop may sleep
        with ExitStack() as stack:
            # A lost scheduler gets our one line, not dask's tracebacks as well.
            log = logging.getLogger("distributed.client")
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
            if address.strip().lower() == "local":
                address = stack.enter_context(_local_cluster()).scheduler_address
            try:
                self._client = distributed.Client(address, timeout=_SCHEDULER_SECONDS, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"cannot reach the scheduler at {shown(address)}: {error}") from None
            stack.callback(self._disconnect)
            self._tasks = self._client.get_executor(pure=False, retries=2)
            self._look_at_workers()
            self._opened = stack.pop_all()

    def close(self) -> None:
        self._opened.close()

    def _disconnect(self) -> None:
        """The scheduler drops the tasks of a client that has left. One that is lost needs no goodbye."""
        with suppress(OSError):
            self._client.close(timeout=_SCHEDULER_SECONDS)

    def prepare(self, job: Job) -> Submit:
        packed = worker.pack(job)
        with _explaining_failure():
            # Unlike scattered data, the result of a task can be had again if its worker dies.
            held = self._client.submit(bytes, packed, pure=False)
        own_metrics = OwnMetrics(job)
        with_rows = bool(job.own_metrics)

        def submit(games: range) -> Future[Played]:
            with _explaining_failure():
                future: Future[Played] = self._tasks.submit(
                    worker.play, held, self._module, self._versions, games, self.chunk_seconds, with_rows
                )
            self._to_measure[future] = own_metrics, games.start
            return future

        return submit

    def wait(self, futures: Collection[Future[Played]]) -> Future[Played]:
        return first_done(futures, self._watch_workers)

    def result(self, future: Future[Played]) -> Played:
        own_metrics, first_game = self._to_measure.pop(future)
        with _explaining_failure():
            if future.exception():
                self._look_at_workers()  # one with other versions is the likeliest cause, and this names it
            played: Played | PolicyError = future.result()
        if isinstance(played, PolicyError):
            raise played
        if played.rows is not None:
            own_metrics.add(played.tally, first_game, played.rows, stop_flag())
        return played

    def _watch_workers(self) -> None:
        if time.monotonic() > self._looked_at + _WATCH_SECONDS:
            self._look_at_workers()

    def _look_at_workers(self) -> None:
        """Raises an error if the scheduler is lost, no worker is left, or a new one has other versions."""
        with _explaining_failure():
            status = self._client.sync(self._client.scheduler.identity, callback_timeout=_SCHEDULER_SECONDS)
            running = {address: facts for address, facts in status["workers"].items() if facts["status"] == "running"}
            self._check_versions(sorted(running.keys() - self._checked))
        self._check_alive(max((facts["last_seen"] for facts in running.values()), default=0.0))
        self.capacity = _SPARE_CHUNKS + 2 * sum(facts["nthreads"] for facts in running.values())
        self._looked_at = time.monotonic()

    def _check_versions(self, addresses: list[str]) -> None:
        if not addresses:
            return
        # The function travels by name, as its bytecode could crash another version of Python.
        answers = self._client.run(
            worker.versions, self._module, workers=addresses, on_error="return", callback_timeout=_VERSIONS_SECONDS
        )
        for address, answer in answers.items():
            if isinstance(answer, OSError):  # it has died meanwhile
                continue
            if isinstance(answer, Exception):
                raise InputError(
                    f"scheduler: worker {address} cannot load this version of tuttugo-sim ({answer}). "
                    f"Install {self._versions['tuttugo-sim']} there, on Python {self._versions['Python']}."
                )
            worker.check_versions(f"worker {address}", answer, self._versions)
            self._checked.add(address)

    def _check_alive(self, heartbeat: float) -> None:
        """The scheduler lists a frozen or unplugged worker for minutes, so only a new heartbeat counts."""
        if heartbeat > self._heartbeat:
            self._heartbeat = heartbeat
            self._silent_looks = 0
            return
        if not heartbeat and (self.capacity > _SPARE_CHUNKS or not self._silent_looks):
            warn(f"the cluster has no worker. Waiting up to {_WORKER_SECONDS} s for one.")
        self._silent_looks += 1
        if self._silent_looks * _WATCH_SECONDS > _WORKER_SECONDS:
            raise InputError(
                f"scheduler: the cluster has had no worker that answers for {_WORKER_SECONDS} s. "
                f"Start one with `dask worker {self._client.scheduler.address}`. {_GO_ON}"
            )


@contextmanager
def _explaining_failure() -> Iterator[None]:
    """Turns dask's many kinds of error into one message."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise InputError(
            f"scheduler: the scheduler was lost, or a worker failed ({cause}). See that they run. {_GO_ON}"
        ) from None


def _local_cluster() -> Any:
    """A worker for each thread, which only this machine can reach."""
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=thread_count(),
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.ERROR,
    )
