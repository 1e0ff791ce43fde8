"""The questions that come from a real table: a move in a game, and a sheet of playtests. Nothing is stored."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from ..analysis import advise as advising
from ..base.threads import using_threads
from ..base.version import FORMAT
from ..reporting import advice
from ..reporting.grids import Grid
from ..reporting.terminal import as_text
from .answering import Place
from .questions import single_point


class _Reply(ABC):
    """Prints as text, and displays as tables in a notebook. The answer comes first."""

    findings: list[str]
    notes: list[str]

    @abstractmethod
    def _grids(self) -> list[Grid]: ...

    def __repr__(self) -> str:
        notes = [f"Note: {note}" for note in self.notes]
        return as_text([self.findings, *self._grids(), notes], shutil.get_terminal_size((120, 24)).columns)

    def _repr_html_(self) -> str:
        from ..reporting.markup import render

        return render("reply.html", findings=self.findings, grids=self._grids(), notes=self.notes)


class Advice(_Reply):
    """The legal moves in a position, best first."""

    def __init__(self, advised: advising.Advised) -> None:
        self._advised, found = advised, advised.appraisal
        self.moves = [{"move": move.name, "value": move.value, **move.details} for move in found.moves]
        self.findings, self.notes = advice.findings(advised), found.notes

    def _grids(self) -> list[Grid]:
        return advice.grids(self._advised)

    def to_json(self) -> dict[str, Any]:
        advised, found = self._advised, self._advised.appraisal
        at = {
            name: list(value) if isinstance(value, tuple) else value for name, (value, *_) in advised.position.items()
        }
        return {
            "format": FORMAT,
            "game": advised.game,
            "objective": advised.objective,
            "at": at,
            "assumed": [name for name, fact in advised.position.items() if fact.assumed],
            "moves": self.moves,
            **({"seat": found.seat, "chances": found.chances} if found.chances else {}),
            "findings": self.findings,
            "notes": self.notes,
        }


def advise(
    source: Place | None = None,
    /,
    *,
    at: Mapping[str, Any] | None = None,
    objective: str | None = None,
    threads: int | None = None,
    **keys: Any,
) -> Advice:
    """What should I do here? `at` is the position. The usual keys are `rules` and `policies`."""
    with using_threads(threads):
        plan = single_point(source, keys, measures=False)
        return Advice(advising.advise(plan, {} if at is None else at, objective))
