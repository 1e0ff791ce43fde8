"""The steps that every question goes through: open the folder, play, add what a report needs, and store."""

import importlib.metadata
import os
import platform
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..analysis.card_worth import card_worth
from ..base.errors import InputError
from ..base.files import as_path
from ..base.progress import WARNING, tell, tracking
from ..base.threads import using_threads
from ..engine.jobs.job import Job
from ..play.executors import Executor, Threads
from ..play.outcomes import store_outcomes
from ..play.replay import examples
from ..play.runs import warnings_for
from ..play.work import Dispatcher
from ..plugins.edits import Fingerprints, edit_notes, fingerprints_of
from ..questions import QUESTIONS
from ..questions.question import Question, Task
from ..store.folder import Folder
from ..store.marker import OUTCOMES, TALLIES
from ..store.owner import Claim, claiming, is_stored_in
from ..store.records import Figures, Study, own_records, swept_labels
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

    def executor(self, game: str) -> Executor:
        """This machine's threads, or the cluster."""
        if self.scheduler is None:
            return Threads()
        from ..play.cluster import Cluster

        return Cluster(str(self.scheduler), game)


def answer(
    question: Question,
    task: Task,
    options: WorkOptions,
    command: str,
    file: Path | None = None,
    source: Place | None = None,
) -> Study:
    """Does a task's work, and stores the result if the options name a folder.

    `command` would ask the same again. `file` is the experiment's, if the folder is to belong to that file.
    If it is not to, `source` is.
    """
    path, experiment = options.folder, task.experiment
    fingerprints = fingerprints_of(experiment.every_plugin)
    edits = _warn_of_edits(file or source, fingerprints)
    stored_experiment = question.stored_experiment(experiment, path)
    if experiment.outcomes and not path:
        tell("Warning: outcomes are stored only in a result folder. Give --out.")

    with ExitStack() as stack:
        stack.enter_context(using_threads(options.threads))
        folder, tallies, before = None, TallyStore(), None
        if path:
            folder = stack.enter_context(claiming(path, Claim(question.name, stored_experiment, file)))
            tallies = ParquetTallyStore(folder.path / TALLIES)
            if is_stored_in(path, file):
                before = _same_result(path, stored_experiment)

        with closing(options.executor(experiment.game.name)) as executor:
            dispatcher = Dispatcher(executor, tallies)
            found = task.work(dispatcher)
            found.own_metrics = found.own_metrics or own_records(experiment)
            study = Study(
                **vars(found), kind=question.name, experiment=stored_experiment, command=command, tallies=tallies
            )
            study.fingerprints, study.warnings = fingerprints, edits
            study.labels |= swept_labels(experiment)
            if before:  # it is only being rebuilt
                study.kind = before.kind
                study.command = before.command
                study.command_in_folder = before.command_in_folder
            if folder:  # these games are played only for the report
                study.own_cards = card_worth(study, dispatcher)
        _tell_new_warnings(study)
        if folder:
            study.used = dispatcher.used
            _store(folder, study)
    return study


def _warn_of_edits(source: Place | None, fingerprints: Fingerprints) -> list[str]:
    """If `source` is a stored experiment, warns of each plugin whose code has changed. Returns the warnings."""
    file = as_path(source, "the experiment") if source else None
    warnings: list[str] = []
    if file and fingerprints and is_stored_in(file.parent, file):
        with suppress(InputError):
            stored = read_study(file.parent).fingerprints
            warnings = edit_notes(stored, fingerprints, "from the stored result's")
    for warning in warnings:
        tell(WARNING + warning)
    return warnings


def _same_result(folder: Path, experiment: dict[str, Any]) -> Study | None:
    """The result in a folder, if it is of this very experiment."""
    with suppress(InputError):
        before = read_study(folder)
        if before.experiment == experiment and before.kind in QUESTIONS:
            return before
    return None


def _tell_new_warnings(study: Study) -> None:
    """Tells those that only the games could show. The rest were told before play."""
    job = study.job(study.reference)
    if not job:
        return
    told = warnings_for(job)
    for note in study.main.notes:
        if note.is_warning and note not in told:
            tell(str(note))


def _store(folder: Folder, study: Study) -> None:
    from ..reporting.output.publish import write_report

    question = QUESTIONS[study.kind]
    study.versions["Python"] = platform.python_version()
    study.versions |= {name: importlib.metadata.version(name) for name in ("numba", "numpy")}
    if job := study.job(study.reference):
        _add_close_look(study, job)
    if study.experiment.get("outcomes"):
        _store_outcomes(folder, study)
    make_portable(study, folder.path, question.paths_in_command)
    write_study(folder, study, question.summary(study), question.stores_experiment)
    study.rebuild = how_to_rebuild(folder.path, study)
    write_report(folder, study, question)
    folder.drop_unwritten()
    tell(f"Stored in {folder.path}.")
    mention_unused(folder.path, study)


def _add_close_look(study: Study, job: Job) -> None:
    """Adds the main run's example games and exact figures, since a report plays and solves nothing."""
    run, solver = study.main, job.game.solver
    if solver and not any(each.house_rules for each in study.runs):
        solution = solver.quick(job.rules, job.seats)
        if solution:
            run.exact = Figures(solution.figures)
            study.card = solution.card
    length = run.figures.get("length").value or 0
    steps = length * (1 - run.unfinished) + job.rules.max_length * run.unfinished
    study.examples = examples(job, run.games or 1, steps)


def _store_outcomes(folder: Folder, study: Study) -> None:
    with tracking("Storing outcomes", sum(run.games or 0 for run in study.runs)) as progress:
        for number, run in enumerate(study.runs):
            if job := study.job(number):
                store_outcomes(job, run.games or 0, folder.path / OUTCOMES / run.tally_file, progress)
