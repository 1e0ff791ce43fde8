"""Plays chunks on a dask.distributed cluster."""

import logging
import pickle
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..base.errors import InputError, PolicyError, missing_extra, shown
from ..base.progress import tell_once
from ..base.threads import thread_count
from ..base.version import VERSION
from ..engine.job import Job
from ..engine.simulation import Simulation, stop_flag
from ..games import find_game
from ..jit import cache
from .executors import Played, play_chunk

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 5
_PYTHON = "{}.{}".format(*sys.version_info)  # bytecode differs between these


def build_of(game: str) -> str:
    """Results are identical only if the simulator's sources are."""
    return f"{VERSION} ({cache.source_digest(find_game(game).rules.__module__)[:8]}) on Python {_PYTHON}"


def _other_build(worker: str, theirs: str, ours: str) -> InputError:
    return InputError(
        f"scheduler: {worker} has tuttugo-sim version {theirs}, but this is {ours}. Install the same version there."
    )


def _deliver(parcel: bytes) -> bytes:
    """A task rather than scattered data, so that the scheduler can send it again if a worker dies."""
    return parcel


@lru_cache(maxsize=4)
def _unpack(parcel: bytes) -> Simulation:
    game, *parts, tactics = pickle.loads(zlib.decompress(parcel))
    return Simulation(Job(find_game(game), *parts), tactics)


def _play(parcel: bytes, game: str, build: str, start: int, stop: int, seconds: float) -> Played | PolicyError:
    if build_of(game) != build:  # a worker that joined after the check
        raise _other_build("a worker", build_of(game), build)
    try:
        return play_chunk(_unpack(parcel), range(start, stop), stop_flag(), seconds)
    except PolicyError as error:  # if it were raised, dask would try again, and wait again for endless code
        return error


class Cluster:
    chunk_seconds = 0.5

    def __init__(self, address: str, game: str) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("--scheduler", "cluster") from None
        self._game, self._threads, self._counted = game, 1, -float("inf")
        with ExitStack() as stack:
            # A lost scheduler gets our one line, not dask's tracebacks as well.
            log = logging.getLogger("distributed.client")
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
            place = stack.enter_context(_local(distributed)) if address.strip().lower() == "local" else address
            try:
                self._client = stack.enter_context(
                    distributed.Client(place, timeout=_CONNECT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError, TypeError) as error:
                raise InputError(f"cannot reach the scheduler at {shown(address)}: {error}") from None
            self._check_workers()
            self._tasks = self._client.get_executor(pure=False, retries=2)
            stack.callback(self._tasks.shutdown, wait=False)
            self.close = stack.pop_all().close

    def _check_workers(self) -> None:
        game = self._game

        def build() -> str:  # a nested function travels as code, so it runs where the package is missing too
            try:
                from tuttugo_sim.play.cluster import build_of

                return build_of(game)
            except Exception as error:
                return f"none that works ({error})"

        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"scheduler: no worker joined within {_WORKER_SECONDS} s. Start one: dask worker ADDRESS"
            ) from None
        workers = self._on_our_python()
        for worker, theirs in self._client.run(build, workers=workers, on_error="ignore").items():
            if theirs != build_of(game):
                raise _other_build(f"worker {worker}", theirs, build_of(game))

    def _on_our_python(self) -> list[str]:
        """The workers, asked without sending them any code."""
        with _trouble_explained():
            workers = self._client.get_versions()["workers"]
        for worker, versions in workers.items():
            if not (theirs := versions["host"]["python"]).startswith(f"{_PYTHON}."):
                raise InputError(
                    f"scheduler: worker {worker} has Python {'.'.join(theirs.split('.')[:2])}, but this is {_PYTHON}. "
                    "Use the same version there."
                )
        return list(workers)

    @property
    def capacity(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            with _trouble_explained():
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
            if not self._threads:
                tell_once("The cluster has no worker. Waiting for one.")
        return 2 * self._threads + 2

    def seat(self, job: Job) -> Callable[[range], Future[Played]]:
        import cloudpickle

        # Tables are solved here and sent, so a worker solves nothing.
        bare = {policy: replace(policy, make_tactics=None, check=None) for policy in job.policies}
        policies = tuple(map(bare.get, job.policies))
        contents = (
            job.game.name,
            job.rules,
            policies,
            job.seed,
            job.core,
            job.house_rules,
            job.own_metrics,
            job.tactics(),
        )
        with _trouble_explained():
            parcel = self._client.submit(_deliver, zlib.compress(cloudpickle.dumps(contents), 1), pure=False)
        checks = self._game, build_of(self._game)

        def submit(games: range) -> Future[Played]:
            with _trouble_explained():
                future: Future[Played] = self._tasks.submit(
                    _play, parcel, *checks, games.start, games.stop, self.chunk_seconds
                )
            return future

        return submit

    def result(self, future: Future[Played]) -> Played:
        with _trouble_explained():
            played: Played | PolicyError = future.result()
        if isinstance(played, PolicyError):
            raise played
        return played


@contextmanager
def _trouble_explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"the scheduler or a worker failed: {error!r}. Run the same command to go on.") from None


def _local(distributed: Any) -> Any:
    return distributed.LocalCluster(
        n_workers=thread_count(),
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.ERROR,
    )
