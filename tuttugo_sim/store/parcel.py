"""The jobs behind a result, packed for another process, so that its games can be played again there."""

import io
import pickle
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ..engine.job import Job
from ..games import find_game


def _parts(name: str) -> list[object]:
    """What the other process has of its own. A designer's code is not among it, and is sent whole."""
    game = find_game(name)
    return [game, game.interface, *(part for policy in game.built_in for part in (policy.make_tactics, policy.check))]


class JobParcel:
    """Stands in for `Study.job_of`. It is opened on first use, so the result itself needs none of the code."""

    def __init__(self, game: str, jobs: Iterable[Job | None]) -> None:
        import cloudpickle

        places = {id(part): place for place, part in enumerate(_parts(game)) if part is not None}

        class Packer(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, value: object) -> int | None:
                return places.get(id(value))

        plain = [
            job and (job.rules, job.policies, job.seed, job.core, job.house_rules, job.own_metrics) for job in jobs
        ]
        try:
            Packer(packed := io.BytesIO()).dump(plain)
        except Exception:  # a policy can hold anything, and the figures are worth having without it
            packed = io.BytesIO()
        self._game, self._packed = game, packed.getvalue()

    def __getstate__(self) -> dict[str, Any]:
        return {"_game": self._game, "_packed": self._packed}

    @cached_property
    def _jobs(self) -> list[Any]:
        parts = _parts(self._game)

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, place: int) -> object:
                return parts[place]

        try:
            return list(Unpacker(io.BytesIO(self._packed)).load())
        except Exception:  # as when a module that the policy imports is not here
            return []

    def __call__(self, number: int) -> Job | None:
        return Job(find_game(self._game), *self._jobs[number]) if self._jobs and self._jobs[number] else None
