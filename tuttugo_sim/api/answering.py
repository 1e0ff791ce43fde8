"""The steps that every question goes through: open the folder, play, add what a report needs, and store."""

import importlib.metadata
import os
import platform
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from ..analysis.card_worth import card_worth
from ..analysis.scorecard.cases import Scorecard
from ..analysis.scorecard.further import complete_scorecard
from ..base.errors import InputError
from ..base.progress import tell, tracking, warn
from ..engine.learning.players import files_of, look_for_players_in
from ..experiment.files.writing import plain_data
from ..measure.metrics import Figures
from ..own_games.game import Game
from ..play.cluster import Cluster
from ..play.executors import Executor, Threads
from ..play.outcomes import store_outcomes
from ..play.replay import examples
from ..play.runs import warnings_for
from ..play.work import Dispatcher
from ..plugins.edits import edit_notes
from ..questions import EXPERIMENT_QUESTIONS, QUESTIONS
from ..questions.question import Question, Task
from ..store.folder import Folder
from ..store.marker import OUTCOMES, TALLIES
from ..store.owner import Claim, claiming, is_stored_in
from ..store.records import own_records, swept_labels
from ..store.reproducing import how_to_rebuild, make_portable
from ..store.stored import read_study, write_study
from ..store.study import Study
from ..store.tally_list import mention_unused
from ..store.tally_store import ParquetTallyStore, TallyStore
from .results import Result

Place = str | os.PathLike[str]
Source = Place | type[Game]  # a game or an experiment file


def answer(
    question: Question,
    task: Task,
    command: str,
    path: Path | None,
    scheduler: str | None,
    file: Path | None = None,
    in_full: bool = False,
) -> Result:
    """Does a task's work, and stores the result if there is a `path` for it.

    `command` would ask the same again, and `file` is the one that the experiment was read from. `in_full`, it
    plays all that a report shows, even if nothing is stored.
    """
    experiment = task.experiment
    stored_experiment = plain_data(experiment, path)
    fingerprints = experiment.fingerprints
    earlier = _stored_result_of(file)
    edits = edit_notes(earlier.fingerprints, fingerprints, "from the stored result's") if earlier else []
    for warning in edits:
        warn(warning)
    if experiment.outcomes and not path:
        warn("outcomes are stored only in a result folder. Give --out.")

    # The folder of a `run` or a `solve` belongs to that question, wherever its rules came from.
    claim = Claim(question.name, stored_experiment, file if question.name in EXPERIMENT_QUESTIONS else None)
    with claiming(path, claim) if path else nullcontext() as folder:
        for holder in filter(None, [path, file.parent if file and earlier else None]):
            look_for_players_in(holder)
        tallies = ParquetTallyStore(folder.path / TALLIES) if folder else TallyStore()
        with closing(_executor(scheduler, experiment.game.rules.__module__)) as executor:
            dispatcher = Dispatcher(executor, tallies)
            study = Study(
                **vars(task.work(dispatcher)),
                kind=question.name,
                experiment=stored_experiment,
                own_game=experiment.game.origin and experiment.game.origin.description,
                warnings=edits,
                fingerprints=fingerprints,
                command=command,
                tallies=tallies,
                used=dispatcher.used,
            )
            study.own_metrics = study.own_metrics or own_records(experiment)
            study.labels |= swept_labels(experiment)
            if folder and earlier and is_stored_in(folder.path, claim.file):
                _keep_question_if_rebuilt(study, earlier)
            study.names_policies |= experiment.names_policies
            in_full = in_full or bool(folder)
            if in_full:
                study.own_cards = card_worth(study, dispatcher)
            complete_scorecard(study, experiment, dispatcher, is_stored=in_full)
        _tell_new_warnings(study)
        if folder:
            _store(folder, study)
    return Result(study, path)


def _executor(scheduler: str | None, module: str) -> Executor:
    if scheduler is None:
        return Threads()
    return Cluster(str(scheduler), module)


def _stored_result_of(file: Path | None) -> Study | None:
    """If the file is the experiment of a stored result, that result."""
    with suppress(InputError):
        if file and is_stored_in(file.parent, file):
            return read_study(file.parent)
    return None


def _keep_question_if_rebuilt(study: Study, earlier: Study) -> None:
    """A folder that is filled again from its own experiment still holds the answer to the first question."""
    if earlier.experiment == study.experiment and earlier.kind in QUESTIONS:
        study.kind = earlier.kind
        study.command = earlier.command
        study.command_in_folder = earlier.command_in_folder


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
    _add_examples_and_exact_figures(study)
    if study.experiment.get("outcomes"):
        _store_outcomes(folder, study)
    _store_players(folder, study)
    study.tallies.tidy()
    make_portable(study, folder.path, question.paths_in_command)
    write_study(folder, study, question.summary(study), question.stores_experiment)
    study.rebuild = how_to_rebuild(folder.path, study)
    write_report(folder, study, question.page(study))
    folder.drop_unwritten()
    tell(f"Stored in {folder.path}.")
    mention_unused(folder.path, study)


def _add_examples_and_exact_figures(study: Study) -> None:
    """Adds those of the run that the report looks at closely, since a report plays and solves nothing."""
    place = Scorecard(study).closer_look
    run, job = study.all_runs[place], study.job(place)
    if not job:
        return
    solver = job.game.solver
    if solver and not job.house_rules:
        solution = solver.quick(job.rules, job.seats)
        if solution:
            run.exact = Figures(solution.figures)
            study.card = solution.card
    study.examples = examples(job, run.games or 1, run.steps_a_game)


def _store_players(folder: Folder, study: Study) -> None:
    files: dict[str, bytes] = {}
    for job in (*filter(None, map(study.job, range(len(study.all_runs)))), *study.further_jobs):
        files |= files_of(job)
    for name, content in files.items():
        folder.write_bytes(name, content)


def _store_outcomes(folder: Folder, study: Study) -> None:
    with tracking("Storing outcomes", sum(run.games or 0 for run in study.runs)) as progress:
        for number, run in enumerate(study.runs):
            job = study.job(number)
            if job:
                store_outcomes(job, run.games or 0, folder.path / OUTCOMES / run.tally_file, progress)
