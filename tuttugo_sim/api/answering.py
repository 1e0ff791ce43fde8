"""The steps that every question goes through: open the folder, play, add what a report needs, store."""

import importlib.metadata
import os
import platform
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..analysis.card_worth import card_worth
from ..analysis.extra_runs import add_extra_runs
from ..analysis.quotes import checked_quotes
from ..base.errors import InputError
from ..base.files import as_path
from ..base.progress import WARNING, tell, tracking
from ..base.threads import using_threads
from ..engine.job import Job
from ..experiment.files.writing import plain_data
from ..experiment.question import Question
from ..experiment.spec import Experiment
from ..play.executors import Executor, Threads
from ..play.outcomes import store_outcomes
from ..play.replay import examples
from ..play.runs import warnings_for
from ..play.work import Dispatcher
from ..store.folder import Folder
from ..store.marker import OUTCOMES, TALLIES
from ..store.owner import Claim, claiming, is_stored_in
from ..store.records import Answer, Figures, Study, own_records
from ..store.reproducing import how_to_rebuild, make_portable
from ..store.stored import read_study, write_study
from ..store.tally_list import mention_unused
from ..store.tally_store import ParquetTallyStore, TallyStore

Place = str | os.PathLike[str]


@dataclass(frozen=True)
class WorkOptions:
    """Where and how a question is worked on. None of it changes a figure."""

    out: Place | None
    threads: object
    scheduler: str | None

    @property
    def folder(self) -> Path | None:
        return None if self.out is None else as_path(self.out, "out")

    def _executor(self, game: str) -> Executor:
        if self.scheduler is None:
            return Threads()
        from ..play.cluster import Cluster

        return Cluster(str(self.scheduler), game)

    def answer_and_store(
        self,
        question: Question,
        experiment: Experiment,
        command: str,
        analysis: Callable[[Dispatcher], Answer],
        file: Path | None = None,
    ) -> Study:
        """`file` is the experiment's, if the folder is to belong to that file."""
        path = self.folder
        plain, quoted = plain_data(experiment, path), checked_quotes(experiment, question)
        if experiment.outcomes and not path:
            tell("Warning: outcomes are stored only in a result folder. Give --out.")
        with ExitStack() as stack:
            stack.enter_context(using_threads(self.threads))
            folder = stack.enter_context(claiming(path, Claim(question.name, plain, file))) if path else None
            kind, in_folder = question.name, False
            if path and is_stored_in(path, file):
                kind, command, in_folder = _as_before(path, plain) or (kind, command, in_folder)
            tallies = ParquetTallyStore(folder.path / TALLIES) if folder else TallyStore()
            with closing(self._executor(experiment.game.name)) as executor:
                answer = analysis(dispatcher := Dispatcher(executor, tallies))
                answer.own_metrics = answer.own_metrics or own_records(experiment)
                study = Study(**vars(answer), kind=kind, experiment=plain, command=command, tallies=tallies)
                study.command_in_folder = in_folder
                study.quoted = add_extra_runs(study, quoted, dispatcher)
                if folder:  # these games are played for the report
                    study.own_cards = card_worth(study, dispatcher)
            _tell_new_warnings(study)
            if folder:
                study.used = dispatcher.used
                _store(folder, study)
            return study


def _tell_new_warnings(study: Study) -> None:
    """Those that only the games could show. The rest were told before play."""
    if job := study.job(study.reference):
        told = warnings_for(job)
        for note in study.main.notes:
            if note.startswith(WARNING) and note not in told:
                tell(note)


def _as_before(folder: Path, experiment: dict[str, Any]) -> tuple[str, str, bool] | None:
    """The stored result's kind and command, if it is only being rebuilt."""
    with suppress(InputError):
        if (before := read_study(folder)).experiment == experiment:
            return before.kind, before.command, before.command_in_folder
    return None


def _add_close_look(study: Study, job: Job) -> None:
    """A report plays and solves nothing, so its examples and exact figures are made now."""
    run = study.main
    is_solvable = not any(each.house_rules for each in study.runs)
    if job.game.solver and is_solvable and (solution := job.game.solver.quick(job.rules, job.seats)):
        run.exact, study.card = Figures(solution.figures), solution.card
    unfinished = run.figures.get("unfinished").value or 0
    steps = (run.figures.get("length").value or 0) * (1 - unfinished) + job.rules.max_length * unfinished
    study.examples = examples(job, run.games or 1, steps)


def _store_outcomes(folder: Folder, study: Study) -> None:
    wanted = study.runs if study.experiment.get("outcomes") else []
    with tracking("Storing outcomes", sum(run.games or 0 for run in wanted)) as progress:
        for number, run in enumerate(wanted):
            if job := study.job(number):
                store_outcomes(job, run.games or 0, folder.path / OUTCOMES / run.tally_file, progress)


def _store(folder: Folder, study: Study) -> None:
    from ..reporting.publish import write_report

    study.versions["Python"] = platform.python_version()
    study.versions |= {name: importlib.metadata.version(name) for name in ("numba", "numpy")}
    if job := study.job(study.reference):
        _add_close_look(study, job)
    _store_outcomes(folder, study)
    make_portable(study, folder.path)
    write_study(folder, study)
    study.rebuild = how_to_rebuild(folder.path, study)
    write_report(folder, study)
    folder.drop_unwritten()
    tell(f"Stored in {folder.path}.")
    mention_unused(folder.path, study)
