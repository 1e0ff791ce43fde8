"""The steps that every question goes through: open the folder, play, add what a report needs, store."""

import importlib.metadata
import os
import platform
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from ..base.files import as_path
from ..base.progress import tell, tracking
from ..base.threads import using_threads
from ..engine.job import Job
from ..experiment.question import Question
from ..experiment.sources import resolved
from ..experiment.spec import Experiment
from ..play.executors import Executor, Threads
from ..play.outcomes import store_outcomes
from ..play.replay import examples
from ..play.work import Dispatcher
from ..store.folder import OUTCOMES, TALLIES, Folder, holding
from ..store.records import Answer, Figures, Study
from ..store.stored import EXPERIMENT, RESULT, SUMMARY, write_study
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
        self, question: Question, experiment: Experiment, command: str, analysis: Callable[[Dispatcher], Answer]
    ) -> Study:
        with ExitStack() as stack:
            stack.enter_context(using_threads(self.threads))
            folder = stack.enter_context(holding(self.folder)) if self.folder else None
            if folder:
                folder.refuse_taken(SUMMARY, RESULT, EXPERIMENT)
            tallies = ParquetTallyStore(folder.path / TALLIES) if folder else TallyStore()
            with closing(self._executor(experiment.game.name)) as executor:
                answer = analysis(dispatcher := Dispatcher(executor, tallies))
            plain = resolved(experiment, self.folder if question.has_experiment_file else None)
            study = Study(**vars(answer), kind=question.name, experiment=plain, command=command, tallies=tallies)
            if folder:
                _store(folder, study, dispatcher.used)
            return study


def _add_close_look(study: Study, job: Job) -> None:
    """A report plays and solves nothing, so its examples and exact figures are made now."""
    run = study.main
    if job.game.solver and (solution := job.game.solver.quick(job.rules, job.seats)):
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
    folder.drop_unused(OUTCOMES, {run.tally_file for run in wanted})


def _store(folder: Folder, study: Study, used: set[str]) -> None:
    from ..reporting.publish import write_report

    study.versions["Python"] = platform.python_version()
    study.versions |= {name: importlib.metadata.version(name) for name in ("numba", "numpy")}
    if job := study.job(study.reference):
        _add_close_look(study, job)
    _store_outcomes(folder, study)
    write_study(folder, study)
    folder.drop_unused(TALLIES, used)
    page = write_report(folder, study)
    folder.drop_unwritten()
    tell(f"Stored in {folder.path}. The report is {page}.")
