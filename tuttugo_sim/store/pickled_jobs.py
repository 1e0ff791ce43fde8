"""Pickles of jobs, for another process. A designer's code is sent whole, and the package's own by its name."""

import io
import pickle
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import cloudpickle

from ..base.containers import distinct
from ..engine.definition.descriptor import Descriptor, Origin
from ..engine.jobs.job import Job
from ..games import find_game
from ..own_games.descriptor import descriptor_for


def dumps(games: Iterable[Descriptor], value: object) -> bytes:
    """The pickle of anything that holds jobs of these games."""
    games = distinct(games)
    places = {id(part): place for place, part in enumerate(_parts_of(games)) if part is not None}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: object) -> int | None:
            return places.get(id(part))

    file = io.BytesIO()
    Pickler(file).dump(value)
    pickled: bytes = cloudpickle.dumps(([game.origin or game.name for game in games], file.getvalue()))
    return pickled


def loads(pickled: bytes) -> Any:
    """What `dumps` was given."""
    games, inner = pickle.loads(pickled)
    parts = _parts_of(descriptor_for(game) if isinstance(game, Origin) else find_game(game) for game in games)

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return parts[place]

    return Unpickler(io.BytesIO(inner)).load()


def _parts_of(games: Iterable[Descriptor]) -> list[object]:
    """What the other process makes for itself."""
    parts: list[object] = []
    for game in games:
        parts += [game, game.rules, game.interface]
        parts += [part for policy in game.built_in if not policy.own for part in (policy.make_tactics, policy.check)]
    return parts


_loads_once = lru_cache(maxsize=1)(loads)


class PickledJobs:
    """Takes the place of `Study.job_of`. It is unpickled when it is used, so the result needs none of the code."""

    def __init__(self, jobs: Iterable[Job | None]) -> None:
        self._pickled = b""
        with suppress(Exception):  # a policy can hold anything, and the figures are worth having without it
            kept = [job and _without_metric_functions(job) for job in jobs]
            self._pickled = dumps((job.game for job in kept if job), kept)

    def __call__(self, number: int) -> Any:
        """The job of the run with that number, or None."""
        with suppress(Exception):  # as when a module that the policy imports is not here
            return _loads_once(self._pickled)[number]
        return None


def _without_metric_functions(job: Job) -> Job:
    """Playing games again never calls them."""
    return replace(job, own_metrics=tuple(replace(metric, functions={}) for metric in job.own_metrics))
