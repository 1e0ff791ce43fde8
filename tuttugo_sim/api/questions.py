"""The functions that play or solve."""

import os
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..analysis.solve import objective_for
from ..base.aliases import Keys, Typed
from ..base.containers import without
from ..base.errors import InputError, shown
from ..base.files import as_path
from ..base.progress import warn
from ..base.threads import using_threads
from ..base.values import as_table
from ..engine.jobs.commands import command_for, command_line, path_word, rule_flags
from ..experiment.checks import checked_plan
from ..experiment.files.sources import read_experiment
from ..experiment.files.toml_file import TomlFile, read_toml
from ..experiment.goals.aim import aim_key, overlaid_aim
from ..experiment.plan import Plan
from ..experiment.spec import OWN_METRICS, Experiment, proper_keys
from ..experiment.sweep.keys import HOUSE_RULES
from ..own_games.naming import names_own_game
from ..questions import AUDIT, COMPARE, EXPERIMENT_QUESTIONS, RUN, SOLVE, STRATEGY, SWEEP, TOURNAMENT, TUNE
from ..questions.question import Question
from ..store.owner import default_folder
from ..store.reproducing import RERUN_IN_FOLDER
from ..store.study import Study
from .answering import Place, Source, answer
from .results import Result, Run, opened

_COMPARE_FLAGS = ("games", "seed", "metrics", "game")
_MAY_BE_EMPTIED = (HOUSE_RULES, OWN_METRICS)  # from Python: no option takes them away


def _ask(
    asked: Question, source: object, keys: Typed, out: Place | None, threads: object, scheduler: str | None
) -> Result:
    """Runs an experiment, from a file or a game's name, with `keys` laid over it."""
    aim = {key: value for key, value in keys.items() if aim_key(key) and value is not None}
    keys = without(keys, list(filter(aim_key, keys)))
    experiment, file = read_experiment(source, keys)
    if aim:
        experiment = experiment.updated({"tune": overlaid_aim(experiment.tune, aim)})
    if experiment.kind == SWEEP.name:  # the default, which gives way to any other
        experiment = replace(experiment, kind=asked.name)
    elif asked.name not in (SWEEP.name, experiment.kind):
        raise InputError(f"this experiment has kind = {experiment.kind}. Run it with `sweep`, which runs any kind.")

    question = EXPERIMENT_QUESTIONS[experiment.kind]
    path = _path(out)
    with using_threads(threads):
        with file.locating() if file else nullcontext():
            task = question.prepare(experiment)
        if not file:
            return answer(question, task, RERUN_IN_FOLDER, path, scheduler)
        usual_path = default_folder(file.path)
        is_as_written = not aim and not keys and path in (None, usual_path)
        # A path from the top of this machine would mean nothing to a reader.
        is_portable = not file.path.is_absolute() and str(file.path).isprintable()
        command = command_line(asked.name, path_word(file.path)) if is_as_written and is_portable else RERUN_IN_FOLDER
        return answer(question, task, command, path or usual_path, scheduler, file.path)


def _path(place: Place | None) -> Path | None:
    return None if place is None else as_path(place, "out")


def _file_of(source: object) -> Path | None:
    return None if source is None or names_own_game(source) else as_path(source, "the experiment")


def sweep(
    source: Source | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """How does the game change across these settings? Runs an experiment of any kind.

    `source` is a game or an experiment file, and `keys` are the experiment's keys, which win over the
    file's. Results are stored in `out`, which for a file defaults to results/<its stem>.
    """
    return _ask(SWEEP, source, keys, out, threads, scheduler)


def tune(
    source: Source | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """Which setting in `sweep`, or the base rules, meets the `targets`? Arguments are as for `sweep`.

    The runs begin with what is recommended: one, or one for each value of `for_each` and `for_all`.
    The keys of [tune] are keywords too: `for_each`, `for_all`, `shared`, `budget` and the objectives.
    """
    return _ask(TUNE, source, keys, out, threads, scheduler)


def audit(
    source: Source | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """Which unclear rules matter? The baseline comes first, then the rest by effect. Arguments are as for `sweep`."""
    return _ask(AUDIT, source, keys, out, threads, scheduler)


def tournament(
    source: Source | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """Which of `policies` is best? Without any, the game's ladder of skill. Arguments are as for `sweep`."""
    return _ask(TOURNAMENT, source, keys, out, threads, scheduler)


def strategy(
    source: Source | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """Is a choice interesting, how do I play it, and can `policies` be beaten? Arguments are as for `run`."""
    return _ask(STRATEGY, source, keys, out, threads, scheduler)


def single_point(source: object, keys: Typed, measures: bool = True) -> Plan:
    """The checked plan of one set of rules. `measures` is False where no games are tallied."""
    experiment = read_experiment(source, keys)[0]
    if experiment.own_metrics and not measures:
        warn("own metrics need simulated games, so they are left aside here.")
        experiment = replace(experiment.without_own_quantities(), own_metrics=())
    if experiment.sweep or experiment.variants or experiment.kind != SWEEP.name:
        raise InputError("this takes one set of rules. Use `sweep` for [sweep], [variants] or another kind.")
    return checked_plan(experiment)


def run(
    source: Source | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Run:
    """How does this game play? The usual keys are `rules`, `policies`, `house_rules`, `games`, `seed` and `metrics`."""
    with using_threads(threads):
        plan = single_point(source, keys)
        result = answer(RUN, RUN.prepare(plan), _run_command(plan), _path(out), scheduler, _file_of(source))
    return result.runs[0]


def _run_command(plan: Plan) -> str:
    job, experiment = plan.base.job, plan.experiment
    if experiment.precision or experiment.targets or experiment.show or experiment.title:  # these have no option
        return RERUN_IN_FOLDER
    flags: Keys = {"games": experiment.ceiling, "seed": job.seed}
    if experiment.metrics != "all":
        flags["metrics"] = experiment.metrics
    plugins = job.plugins if experiment.names_policies else job.house_rules
    return command_for("run", job.game.spec, job.rules, (*plugins, *job.own_metrics), **flags)


def solve(
    source: Source | None = None,
    /,
    *,
    objective: str | None = None,
    out: Place | None = None,
    threads: int | None = None,
    **keys: Any,
) -> Run:
    """What is the exact answer, and what is best play? The usual keys are `rules` and `policies`."""
    plan = single_point(source, keys, measures=False)
    job = plan.base.job
    job.refuse_house_rules("solve")
    objective = objective_for(job.game, objective)
    policies = job.policies if plan.experiment.policies else ()
    command = command_for("solve", job.game.spec, job.rules, policies, objective=objective)
    with using_threads(threads):
        result = answer(SOLVE, SOLVE.prepare(plan, objective), command, _path(out), None, _file_of(source))
    return result.runs[0]


def _side(name: str, given: object) -> tuple[Study | TomlFile, Path | None]:
    """A side of a comparison, and the file or folder that holds it, if any."""
    if isinstance(given, Result | Run):
        return given._study, given._folder
    if names_own_game(given):
        return TomlFile(Path("the game given"), "", {"game": given}), None
    if isinstance(given, str | os.PathLike):
        path = as_path(given, name)
        return opened(path) if path.is_dir() else read_toml(path), path
    table = as_table(given)
    if not isinstance(table, dict):
        raise InputError(f"compare takes rule files, result folders, results or tables of rules, not {shown(table)}.")
    return TomlFile(Path("the rules given"), "", table), None


def compare(
    before: object,
    after: object,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """What did my change do? Each side is a rules file, an own game, a table of rules, a result folder or a result."""
    (one, first), (other, second) = _side("A", before), _side("B", after)
    path = _path(out)
    if path and path.resolve() in [place.resolve() for place in (first, second) if place]:
        raise InputError(f"out: {path} is one of the sides, and would be replaced. Choose another --out.")
    with using_threads(threads):
        task = COMPARE.prepare([one, other], keys)
        command = ""
        if first and second and not any(isinstance(side, Result | Run) for side in (before, after)):
            command = _compare_command([first, second], proper_keys(keys), task.experiment)
        return answer(COMPARE, task, command, path, scheduler)


def _compare_command(paths: list[Path], keys: Keys, experiment: Experiment) -> str:
    """Empty if no command could ask the same."""
    have_options = set(keys) <= {*_COMPARE_FLAGS, "rules", "policies", *_MAY_BE_EMPTIED, "title"}
    empties_a_list = any(keys.get(key) in ([], ()) for key in _MAY_BE_EMPTIED)
    if not have_options or empties_a_list:
        return ""
    flags = [(key, keys[key]) for key in _COMPARE_FLAGS if key in keys]
    flags += rule_flags(experiment.rules, (*experiment.policies, *experiment.house_rules, *experiment.own_metrics))
    return command_line("compare", *map(path_word, paths), flags=flags)
