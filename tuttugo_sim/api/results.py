"""What the public functions return: a `Run`, or a `Result` of several."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis import tournament
from ..analysis.scorecard.cases import Scorecard
from ..base import names
from ..base.aliases import Json
from ..base.containers import part_of
from ..base.errors import InputError, shown
from ..base.kinds import Whole
from ..base.progress import warn
from ..base.version import FORMAT
from ..engine.jobs.job import Job
from ..engine.learning.players import look_for_players_in
from ..experiment.goals.targets import read_quantity
from ..experiment.plugin_lists.specs import read_plugins
from ..measure.metrics import Figure
from ..measure.tables import FigureTable
from ..play import outcomes
from ..plugins.policy import Policy
from ..questions import QUESTIONS, RUN
from ..questions.question import Question
from ..reporting import pictures
from ..reporting.assumptions import notes
from ..reporting.output import terminal
from ..reporting.pages.page import Page
from ..reporting.pages.verdicts import on_the_search
from ..store.folder import Folder
from ..store.marker import OUTCOMES, RESULT
from ..store.records import RunRecord, Tried
from ..store.reproducing import how_to_rebuild
from ..store.stored import blaming_damage, read_study
from ..store.study import Study

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def _frame(rows: Iterable[Json], columns: list[str] | None = None) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=columns)
    kinds: dict[str, Any] = {"seat": "Int64", "games": "Int64", "value": float, "low": float, "high": float}
    return frame.astype(part_of(kinds, frame))


def _table_rows(table: FigureTable) -> list[Json]:
    return [
        {"at": at, "series": series.name, **estimate._asdict()}
        for series in table.series
        for at, estimate in zip(table.index, series.estimates, strict=True)
    ]


def _draw(plot: pictures.Picture, ax: "Axes | Sequence[Axes] | None") -> "Axes":
    from matplotlib.axes import Axes

    from ..reporting.output.drawing import draw

    if ax is not None:
        axes: list[Any] = list(np.ravel(np.asarray(ax, object)))
        if not axes or not all(isinstance(each, Axes) for each in axes):
            raise InputError(f"ax must be matplotlib's Axes, or a list of them, not {shown(ax)}.")
        return draw(plot, axes)[0]
    from matplotlib import pyplot

    return draw(plot, new_figure=pyplot.figure)[0]


class _Shown:
    """Prints as text, and displays as tables in a notebook."""

    _study: Study
    _folder: Path | None  # absolute, since a notebook may change its working folder

    @property
    def _question(self) -> Question:
        return QUESTIONS[self._study.kind]

    @property
    def _page(self) -> Page:
        return self._question.page(self._study)

    @property
    def scorecard(self) -> list[Json]:
        """Each figure under the base rules and under each proposal, with a word for the change, as in the JSON."""
        return Scorecard(self._study).to_json()

    @property
    def findings(self) -> list[str]:
        """What the figures say, in plain sentences. The verdict comes first."""
        return self._page.findings + on_the_search(self._study)

    @property
    def notes(self) -> list[str]:
        """Assumptions and warnings."""
        return list(notes(self._study))

    def _judgements(self) -> Json:
        """The part of the JSON that a run and a result share."""
        study = self._study
        found: Json = {"findings": self.findings, "scorecard": self.scorecard}
        if study.adapted:
            found["adapted"] = [run.to_json() for run in study.adapted]
        if study.own_cards:
            found["own_cards"] = [card.to_json() for card in study.own_cards]
        return found

    def _text(self, is_brief: bool = False) -> str:
        folder = self._folder
        if folder and folder.is_relative_to(Path.cwd()):
            folder = folder.relative_to(Path.cwd())
        if is_brief:
            return terminal.brief_text(self._study, self._page, folder)
        return terminal.study_text(self._study, self._page, folder)

    def __repr__(self) -> str:
        return self._text()

    def _repr_html_(self) -> str:
        from ..reporting.output.markup import render

        page = self._page
        tables = terminal.further_tables(self._study, page, is_stored=False)
        return render("notebook.html", page=page, tables=tables, notes=notes(self._study))


class Run(_Shown):
    """One set of rules and policies, simulated or solved."""

    def __init__(self, study: Study, number: int, folder: Path | None) -> None:
        record: RunRecord = study.runs[number]
        self._record = record
        self._whole = study
        self._number = number
        self._folder = folder and folder.absolute()
        self._study = study if QUESTIONS[study.kind].is_one_run else study.only(record, RUN.name)
        self.game = record.game
        self.rules = record.rules
        self.policies = record.policies
        self.house_rules = [rule.plugin.label for rule in record.house_rules]
        self.seed = record.seed
        self.games = record.games
        self.point = record.setting
        self.met = record.met

    @property
    def metrics(self) -> "pd.DataFrame":
        """A row per figure: metric, seat, value, low, high."""
        return _frame((figure._asdict() for figure in self._record.figures), list(Figure._fields))

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """The game's curves and tables, and the distribution of length. Columns: at, series, value, low, high."""
        return {table.name: _frame(_table_rows(table)) for table in self._study.all_tables(self._record)}

    def outcomes(self, games: int | None = None) -> "pd.DataFrame":
        """A row per game, or for the first `games`. They are played again from the seed, unless they were stored."""
        record = self._record
        if not record.games:
            raise InputError("an exact answer has no games, so it has no outcomes.")
        wanted = record.games if games is None else Whole(1, record.games).read("games", games)
        if self._folder:
            stored = outcomes.stored_outcomes(self._folder / OUTCOMES / record.tally_file, record.games)
            if stored is not None:
                return stored[:wanted]
        return outcomes.outcomes(self._job(), wanted)

    def _job(self) -> Job:
        """The job that played this run, or one made from its record if that plays the same games."""
        study, record = self._whole, self._record
        job = study.job(self._number)
        if job and job.digest == record.digest:  # a pickle may outlive its simulator
            return job
        with suppress(InputError):
            if not (study.own_game or record.house_rules) and not any(
                ":" in spec for spec in record.specs
            ):  # it never runs a file
                job = Job(
                    study.game, study.rules_of(record), read_plugins(study.game, Policy, record.specs), record.seed or 0
                )
                for candidate in (job, replace(job, core=True)):
                    if candidate.digest == record.digest:
                        return candidate
        raise InputError(
            "these games cannot be played again from the stored result alone: it used a game or a policy of the "
            "designer's, house rules, own metrics, frozen policies or another version. Run its experiment again, "
            "with outcomes = true."
        )

    def plot(self, name: str = "win_rate", ax: "Axes | Sequence[Axes] | None" = None) -> "Axes":
        """Draws "win_rate" or one of `tables`. A figure with several panels fills as many as `ax` has."""
        plots = {plot.name: plot for plot in pictures.of_run(self._study, self._record)}
        return _draw(plots[names.choose(name, plots, "figure")], ax)

    def to_json(self) -> Json:
        """What `--json` prints."""
        tables = {table.name: _table_rows(table) for table in self._study.all_tables(self._record)}
        found = self._record.to_json() | {"tables": tables}
        if self._record.is_exact and self._study.card:
            found["card"] = vars(self._study.card)
        return found | self._judgements()


class Result(_Shown):
    """Several runs, and what follows from them: a sweep, a search, an audit, a tournament or a comparison."""

    def __init__(self, study: Study, folder: Path | None) -> None:
        self._study = study
        self._folder = folder and folder.absolute()
        self.folder = folder
        self.kind = study.kind
        self.title = study.title
        self.experiment = study.experiment
        self.versions = study.versions

    @property
    def runs(self) -> list[Run]:
        """Each set of rules and policies that was played. Those of `tune` begin with what is recommended."""
        return [Run(self._study, number, self._folder) for number in range(len(self._study.runs))]

    @property
    def metrics(self) -> "pd.DataFrame":
        """The rows of summary.csv."""
        return _frame(row.flat() for row in self._question.summary(self._study))

    @property
    def changes(self) -> "pd.DataFrame":
        """Differences with a verdict on each: of an audit, a comparison, or a tournament's pairs."""
        return _frame(self._study.changes())

    @property
    def standings(self) -> "pd.DataFrame":
        """A tournament's policies, best first: policy, value, low, high."""
        return _frame(tournament.standings_as_json(self._study), ["policy", "value", "low", "high"])

    @property
    def met(self) -> bool | None:
        """Whether `tune` found a setting, or side B of `compare` meets the targets. None without such a test."""
        return self._question.met(self._study)

    @property
    def recommendations(self) -> list[Json]:
        """What `tune`, or a sweep with targets, says to print in each case: `case`, `point`, `met`, `keeps_base`.

        Where `met` is false, `point` is the nearest miss.
        """
        return self._study.recommendations_as_json()

    @property
    def tried(self) -> "pd.DataFrame":
        """A row for each setting that a search played: its keys, `games` and figures. It is empty for no search."""
        tried = self._study.tried or Tried([], [])
        return _frame((dict(zip(tried.columns, row, strict=True)) for row in tried.rows), tried.columns)

    @property
    def decisions(self) -> list[Json]:
        """What `strategy` finds of each decision, as in its JSON."""
        return [each.to_json() for each in self._study.decisions]

    @property
    def exploitable(self) -> Json | None:
        """What a player who learns wins above a fair share against the `policies` given to `strategy`."""
        return self._study.exploitable and self._study.exploitable._asdict()

    def plot(self, name: str | None = None, ax: "Axes | Sequence[Axes] | None" = None) -> "Axes":
        """Draws a metric across the runs ("minutes", "win_rate.2") or a figure of the report. By default, its first."""
        study = self._study
        if name is not None and str(name).endswith("_by_setting"):
            curves = {each.name: each for each in pictures.curves_by_setting(study)}
            return _draw(curves[names.choose(name, curves, "figure")], ax)
        first = self._page.picture() if name in (None, "standings", "ranking", "tried", "decisions") else None
        if first and name in (None, first.name):
            return _draw(first, ax)
        quantity = read_quantity(study.game, "length" if name is None else name).one_seat()
        return _draw(pictures.across_runs(study, quantity), ax)

    def to_json(self) -> Json:
        """What `--json` prints."""
        found = {"format": FORMAT, "kind": self.kind} | self._question.to_json(self._study)
        if self.met is not None:
            found["met"] = self.met
        return found | {"notes": self.notes} | self._judgements()


def opened(path: Path) -> Study:
    """A stored result. One that no checksum vouches for is tried out, so that damage shows now and by name."""
    study, folder = read_study(path), Folder(path)
    look_for_players_in(path)
    if not folder.is_as_written(RESULT):
        with blaming_damage(path):
            result = Result(study, path)
            repr(result)
            result.to_json()
            list(result._question.summary(study))
    if folder.is_edited(RESULT):
        warn(f"{path / RESULT} was edited or damaged, so its figures may be wrong. {how_to_rebuild(path)}")
    return study
