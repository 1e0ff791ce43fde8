"""The functions that play or solve."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..analysis import compare as comparing
from ..analysis import solve as solving
from ..analysis.by_question import analysis_of
from ..analysis.sweep import sweep as play_points
from ..base.errors import InputError
from ..base.files import as_path
from ..base.progress import tell
from ..base.threads import using_threads
from ..base.values import as_table
from ..engine.commands import command_for, command_line, path_word, rule_flags
from ..experiment.aim import aim_key, overlaid_aim
from ..experiment.checks import checked_plan
from ..experiment.files.sources import read_experiment
from ..experiment.plan import Plan
from ..experiment.question import AUDIT, COMPARE, RUN, SOLVE, SWEEP, TOURNAMENT, TUNE, Question
from ..experiment.spec import OWN_METRICS, proper_keys
from ..experiment.sweep.keys import HOUSE_RULES
from ..store.owner import default_folder
from ..store.reproducing import RERUN_IN_FOLDER
from .answering import Place, WorkOptions
from .results import Result, Run, opened

_COMPARE_FLAGS = ("games", "seed", "metrics", "game")
_MAY_BE_EMPTIED = (HOUSE_RULES, OWN_METRICS)  # from Python: no option takes them away


def _ask(question: Question, source: object, keys: dict[str, Any], options: WorkOptions) -> Result:
    aim = {key: value for key, value in keys.items() if aim_key(key) and value is not None}
    keys = {key: value for key, value in keys.items() if not aim_key(key)}
    experiment, file = read_experiment(source, keys)
    if aim:
        experiment = experiment.updated({"tune": overlaid_aim(experiment.tune, aim)})
    as_written = (
        file
        and not aim
        and all(value in ([], ()) and key not in _MAY_BE_EMPTIED for key, value in proper_keys(keys).items())
    )
    if experiment.question is SWEEP:  # the default, which gives way to any other
        experiment = replace(experiment, kind=question.name)
    elif question not in (SWEEP, experiment.question):
        raise InputError(f"this experiment has kind = {experiment.kind}. Run it with `sweep`, which runs any kind.")
    with file.locating() if file else nullcontext(), using_threads(options.threads):
        experiment, analysis = analysis_of(experiment)
    path, command = file.path if file else None, RERUN_IN_FOLDER
    if path:
        usual = default_folder(path)
        options = replace(options, out=usual) if options.out is None else options
        # A path from the top of this machine would mean nothing to a reader.
        if as_written and options.folder == usual and not path.is_absolute() and str(path).isprintable():
            command = command_line(question.name, path_word(path))
    return Result(options.answer_and_store(experiment.question, experiment, command, analysis, path), options.folder)


def sweep(
    source: Place | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """How does the game change across these settings? Runs an experiment of any kind.

    `source` is a game's name or an experiment file, and `keys` are the experiment's keys, which win over the
    file's. Results are stored in `out`, which for a file defaults to results/<its stem>.
    """
    return _ask(SWEEP, source, keys, WorkOptions(out, threads, scheduler))


def tune(
    source: Place | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """Which settings in `sweep` meet the `targets`? The runs come best first. Arguments are as for `sweep`.

    The keys of [tune] are keywords too: `for_each`, `for_all`, and one of `maximise`, `minimise` and `closest`.
    """
    return _ask(TUNE, source, keys, WorkOptions(out, threads, scheduler))


def audit(
    source: Place | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """Which unclear rules matter? The baseline comes first, then the rest by effect. Arguments are as for `sweep`."""
    return _ask(AUDIT, source, keys, WorkOptions(out, threads, scheduler))


def tournament(
    source: Place | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Result:
    """Which of `policies` is best? Without any, the game's ladder of skill. Arguments are as for `sweep`."""
    return _ask(TOURNAMENT, source, keys, WorkOptions(out, threads, scheduler))


def single_point(source: object, keys: Mapping[str, Any], measures: bool = True) -> Plan:
    """`measures` is False where no games are tallied."""
    experiment = read_experiment(source, keys)[0]
    if experiment.own_metrics and not measures:
        tell("Warning: own metrics need simulated games, so they are left aside here.")
        experiment = replace(experiment.without_own_focuses(), own_metrics=())
    if experiment.sweep or experiment.variants or experiment.question is not SWEEP:
        raise InputError("this takes one set of rules. Use `sweep` for [sweep], [variants] or another kind.")
    return checked_plan(experiment)


def run(
    source: Place | None = None,
    /,
    *,
    out: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    **keys: Any,
) -> Run:
    """How does this game play? The usual keys are `rules`, `policies`, `house_rules`, `games`, `seed` and `metrics`."""
    with using_threads(threads):
        plan, options = single_point(source, keys), WorkOptions(out, threads, scheduler)
    job, experiment = plan.base.job, plan.experiment
    flags = {"games": experiment.ceiling, "seed": job.seed} | ({"metrics": "core"} if job.core else {})
    command = command_for("run", job.game.name, job.rules, (*job.plugins, *job.own_metrics), **flags)
    if experiment.precision or experiment.targets or experiment.show or experiment.title:  # these have no option
        command = RERUN_IN_FOLDER
    return Run(options.answer_and_store(RUN, experiment, command, partial(play_points, plan)), 0, options.folder)


def solve(
    source: Place | None = None,
    /,
    *,
    objective: str | None = None,
    out: Place | None = None,
    threads: int | None = None,
    **keys: Any,
) -> Run:
    """What is the exact answer, and what is best play? The usual keys are `rules` and `policies`."""
    plan, options = single_point(source, keys, measures=False), WorkOptions(out, threads, None)
    plan.base.job.refuse_house_rules("solve")
    job, objective = plan.base.job, solving.objective_for(plan.experiment.game, objective)
    policies = job.policies if plan.experiment.policies else ()
    command = command_for("solve", job.game.name, job.rules, policies, objective=objective)
    study = options.answer_and_store(SOLVE, plan.experiment, command, lambda _: solving.solve(plan, objective))
    return Run(study, 0, options.folder)


def _side(name: str, given: object) -> object:
    if isinstance(given, Result | Run):
        return given._study
    return as_path(given, name) if isinstance(given, str | os.PathLike) else as_table(given)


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
    """What did my change do? Each side is a rules file, a table of rules, a result folder or a result."""
    sides = [_side("A", before), _side("B", after)]
    one, other = (opened(each) if isinstance(each, Path) and each.is_dir() else each for each in sides)
    with using_threads(threads):
        comparison, options = comparing.prepare(one, other, keys), WorkOptions(out, threads, scheduler)
    experiment = comparison.experiment
    stored = [*sides, *(each._folder for each in (before, after) if isinstance(each, Result | Run))]
    folders = (each.resolve() for each in stored if isinstance(each, Path))
    if options.folder and options.folder.resolve() in folders:
        raise InputError(f"out: {options.folder} is one of the sides, and would be replaced. Choose another --out.")
    paths, given = [path_word(each) for each in sides if isinstance(each, Path)], proper_keys(keys)
    flags = [(key, given[key]) for key in _COMPARE_FLAGS if key in given]
    flags += rule_flags(experiment.rules, (*experiment.policies, *experiment.house_rules, *experiment.own_metrics))
    can_be_typed = len(paths) == 2 and set(given) <= {*_COMPARE_FLAGS, "rules", "policies", *_MAY_BE_EMPTIED, "title"}
    can_be_typed &= all(given.get(key) not in ([], ()) for key in _MAY_BE_EMPTIED)
    command = command_line("compare", *paths, flags=flags) if can_be_typed else ""
    study = options.answer_and_store(COMPARE, experiment, command, partial(comparing.compare, comparison))
    return Result(study, options.folder)
