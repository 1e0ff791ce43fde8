"""`advise` and `calibrate`, the questions about games that people really play. Their answers are not stored."""

from typing import TYPE_CHECKING, Any

from ..analysis import advise as advising
from ..base.aliases import Json, Typed
from ..base.errors import InputError
from ..base.threads import using_threads
from ..base.values import as_json
from ..base.version import FORMAT
from ..experiment.files.sources import read_experiment
from ..reporting.output.terminal import as_text
from ..reporting.real_games import moves
from ..reporting.text_table import TextTable
from .answering import Place, Source
from .questions import single_point

if TYPE_CHECKING:
    import pandas as pd

    from ..analysis.playtests.calibrate import Calibrated


class _Reply:
    """An answer that prints as text, and displays as tables in a notebook. Its `findings` come first."""

    def __init__(self, data: Json, findings: list[str], tables: list[TextTable], notes: list[str]) -> None:
        self.findings = findings
        self.notes = notes
        self._data = data
        self._tables = tables

    def to_json(self) -> Json:
        """What the command prints with `--json`."""
        return dict(as_json({"format": FORMAT, **self._data, "findings": self.findings, "notes": self.notes}))

    def __repr__(self) -> str:
        notes = [f"Note: {note}" for note in self.notes]
        return as_text([self.findings, *self._tables, notes])

    def _repr_html_(self) -> str:
        from ..reporting.output.markup import render

        return render("reply.html", findings=self.findings, tables=self._tables, notes=self.notes)


class MoveAdvice(_Reply):
    """The legal `moves` in a position, best first."""

    def __init__(self, advised: advising.Advised) -> None:
        found = advised.appraisal
        self.moves = [{"move": move.name, "value": move.value, **move.details} for move in found.moves]
        data: Json = {
            "game": advised.game,
            "objective": advised.objective,
            "at": {name: fact.value for name, fact in advised.position.items()},
            "assumed": [name for name, fact in advised.position.items() if fact.assumed],
            "moves": self.moves,
        }
        if found.chances:
            data |= {"seat": found.seat, "chances": found.chances}
        if found.condition:
            data["condition"] = found.condition
        super().__init__(data, moves.findings(advised), moves.tables(advised), found.notes)


class Calibration(_Reply):
    """The `pace` that fits a sheet's `games`, and the `factor` that leads to it."""

    def __init__(self, fit: "Calibrated") -> None:
        from ..reporting.real_games import pace

        self.games = fit.games
        self.factor = fit.factor._asdict()
        self.pace = fit.pace
        data = {
            "game": fit.game,
            "games": self.games,
            "factor": self.factor,
            "pace": self.pace,
            "settings": [setting._asdict() for setting in fit.settings],
            "lengths": fit.lengths and fit.lengths.to_json(),
            "winners": fit.winners and fit.winners.to_json(),
        }
        super().__init__(data, pace.findings(fit), pace.tables(fit), fit.notes)


def advise(
    source: Source | None = None,
    /,
    *,
    at: Typed | None = None,
    objective: str | None = None,
    threads: int | None = None,
    **keys: Any,
) -> MoveAdvice:
    """What should I do here? `at` is the position. The usual keys are `rules` and `policies`."""
    with using_threads(threads):
        plan = single_point(source, keys, measures=False)
        return MoveAdvice(advising.advise(plan, {} if at is None else at, objective))


def calibrate(
    source: Source, sheet: "Place | pd.DataFrame", /, *, threads: int | None = None, **keys: Any
) -> Calibration:
    """Are the minutes right? `sheet` has a row for each timed game: a CSV or .xlsx file, or a DataFrame.

    The usual keys are `rules`, `policies` and `house_rules`.
    """
    from ..analysis.playtests import calibrate as calibrating  # only this waits for pandas and scipy

    with using_threads(threads):
        experiment = read_experiment(source, keys)[0]
        if experiment.sweep or experiment.variants:
            raise InputError("calibrate takes one set of rules, and the sheet's columns for what varies.")
        return Calibration(calibrating.calibrate(experiment, sheet))
