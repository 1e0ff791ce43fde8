"""The jobs behind a result, pickled for another process, so that its games can be played again there."""

import io
import pickle
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import cloudpickle

from ..engine.jobs.job import Job
from ..games import find_game


class PickledJobs:
    """Takes the place of `Study.job_of`. It is unpickled on first use, so the result itself needs none of the code."""

    def __init__(self, game: str, jobs: Iterable[Job | None]) -> None:
        places = {id(part): place for place, part in enumerate(_built_in_parts(game)) if part is not None}

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, value: object) -> int | None:
                return places.get(id(value))

        file = io.BytesIO()
        self._game = game
        try:
            Pickler(file).dump([job and _bare(job) for job in jobs])
            self._pickled = file.getvalue()
        except Exception:  # a policy can hold anything, and the figures are worth having without it
            self._pickled = b""

    def __getstate__(self) -> dict[str, Any]:
        return {"_game": self._game, "_pickled": self._pickled}

    def __call__(self, number: int) -> Job | None:
        """The job of the run with that number, if it can be had."""
        return self._jobs[number] if self._jobs else None

    @cached_property
    def _jobs(self) -> list[Job | None]:
        parts = _built_in_parts(self._game)

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, place: int) -> object:
                return parts[place]

        try:
            return list(Unpickler(io.BytesIO(self._pickled)).load())
        except Exception:  # as when a module that the policy imports is not here
            return []


def _built_in_parts(name: str) -> list[object]:
    """What the other process has of its own. A designer's code is not among it, and is sent whole."""
    game = find_game(name)
    return [game, game.interface, *(part for policy in game.built_in for part in (policy.make_tactics, policy.check))]


def _bare(job: Job) -> Job:
    """The job without its own metrics' functions, which playing games again never calls."""
    own_metrics = tuple(replace(metric, functions={}) for metric in job.own_metrics)
    return replace(job, game=find_game(job.game.name), own_metrics=own_metrics)
