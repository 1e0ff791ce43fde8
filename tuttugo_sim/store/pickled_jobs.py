"""Pickles of jobs, for another process. A designer's code is sent whole, and a game's own code by its name."""

import io
import pickle
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import cloudpickle

from ..engine.definition.descriptor import Descriptor
from ..engine.jobs.job import Job
from ..games import find_game


def dumps(game: str, value: object) -> bytes:
    """The pickle of anything that holds jobs of this game."""
    places = {id(part): place for place, part in enumerate(_built_in_parts(game)) if part is not None}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: object) -> int | None:
            if isinstance(part, Descriptor):  # it may be a copy, with own metrics
                return 0
            return places.get(id(part))

    file = io.BytesIO()
    Pickler(file).dump(value)
    return file.getvalue()


def loads(game: str, pickled: bytes) -> Any:
    """What `dumps` was given."""
    parts = _built_in_parts(game)

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return parts[place]

    return Unpickler(io.BytesIO(pickled)).load()


def _built_in_parts(name: str) -> list[object]:
    """What the other process has of its own."""
    game = find_game(name)
    return [game, game.interface, *(part for policy in game.built_in for part in (policy.make_tactics, policy.check))]


_loads_once = lru_cache(maxsize=1)(loads)


class PickledJobs:
    """Takes the place of `Study.job_of`. It is unpickled when it is used, so the result needs none of the code."""

    def __init__(self, game: str, jobs: Iterable[Job | None]) -> None:
        self._game = game
        self._pickled = b""
        with suppress(Exception):  # a policy can hold anything, and the figures are worth having without it
            self._pickled = dumps(game, [job and _without_metric_functions(job) for job in jobs])

    def __call__(self, number: int) -> Any:
        """The job of the run with that number, or None."""
        with suppress(Exception):  # as when a module that the policy imports is not here
            return _loads_once(self._game, self._pickled)[number]
        return None


def _without_metric_functions(job: Job) -> Job:
    """Playing games again never calls them."""
    return replace(job, own_metrics=tuple(replace(metric, functions={}) for metric in job.own_metrics))
