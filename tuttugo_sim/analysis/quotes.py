"""Which figure does a summary's reference mean? It is asked of the plan before play, and of the result after."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..base import names
from ..base.errors import InputError
from ..base.rules import Rules
from ..experiment.plan import Plan, Point
from ..experiment.question import Question
from ..experiment.references import Reference, column_named, named_by, naming, pieces_of, the_one
from ..experiment.spec import Experiment
from ..play.runs import recorded
from ..store.records import Row, RunRecord, Study
from . import audit, tournament
from .search.points import Points
from .tournament import AGAINST, POLICY, SHARE_OF_WINS


def _place(
    reference: Reference,
    study: Study | Experiment,
    settings: Sequence[dict[str, Any]],
    rules_of: Callable[[int], Rules],
) -> int:
    places = named_by(reference, study.game, settings, rules_of)
    return places[0] if settings[places[0]].get(audit.RULING) == audit.BASELINE else the_one(places, settings)


def _pair(reference: Reference, entrants: Sequence[str]) -> tuple[str, str]:
    where = {names.choose(key, (POLICY, AGAINST), "key"): value for key, value in reference.where.items()}
    if reference.focus.key != "win_rate" or POLICY not in where:
        raise InputError("a tournament gives {win_rate: policy=NAME}, to which you can add against=NAME.")
    one, other = (names.choose(where[key], entrants, "policy") if key in where else "" for key in (POLICY, AGAINST))
    if one == other:
        raise InputError("no policy plays against itself.")
    return one, other


def _names_a_choice(reference: Reference, question: Question, columns: list[str], given: list[str]) -> bool:
    """If not, a search's answer is meant."""
    chosen = [column for column in columns if column not in given]
    return question.searches and any(column_named(key, chosen) for key in reference.where)


def _points(plan: Plan) -> tuple[list[dict[str, Any]], Callable[[int], Point]]:
    if plan.experiment.question.takes_sweep:
        return [plan.setting(number) for number in range(plan.size)], plan.point
    job = plan.base.job
    changes: dict[str, dict[str, Any]] = {audit.BASELINE: {}}
    changes |= {each.label: each.changes for each in audit.alternatives(job.game, job.rules)}
    points = [
        Point({audit.RULING: label}, replace(job, rules=job.rules.changed(each))) for label, each in changes.items()
    ]
    return [point.setting for point in points], points.__getitem__


def _check_figure(reference: Reference, point: Point) -> None:
    metric, seat = reference.focus
    if metric.name not in [each.name for each in recorded(point.job)]:
        raise InputError(
            f"{metric.name} is not recorded: {f'it needs {metric.needs}' if metric.needs else 'see metrics'}."
        )
    if metric.per_seat and not 0 < (seat or 0) <= point.job.rules.players:
        raise InputError(f"name a seat from 1 to {point.job.rules.players}, as in {metric.name}.1 or seat=1.")


def checked_quotes(experiment: Experiment, question: Question) -> list[Point]:
    """Refuses a reference that matches no run. Returns the settings that a search must play for the summary."""
    references = [each for each in pieces_of(experiment.measured, experiment.summary) if isinstance(each, Reference)]
    if references and not question.has_experiment_file:
        raise InputError(f"summary: {question.name} cannot fill in {references[0].text}. Use `sweep`.", "summary")
    if references and question.ranks_policies:
        entrants = list(tournament.make_schedule(experiment).entrants)
        for reference in references:
            with naming(reference.text):
                _pair(reference, entrants)
    if question.ranks_policies or not references:
        return []
    plan = Plan(experiment)
    settings, point_at = _points(plan)
    given = plan.aim.given_keys if question.searches else list(settings[0])
    cases = [{key: setting[key] for key in given} for setting in settings]
    wanted = []
    for reference in references:
        with naming(reference.text):
            if _names_a_choice(reference, question, list(settings[0]), given):
                wanted.append(point := _named_point(reference, plan, settings))
            else:
                point = point_at(_place(reference, experiment, cases, lambda number: point_at(number).job.rules))
            _check_figure(reference, point)
    # A reference that fits a point of the grid means that one, even if it fits the base rules too.
    return sorted(wanted, key=lambda point: point.setting not in settings)


def _named_point(reference: Reference, plan: Plan, grid: list[dict[str, Any]]) -> Point:
    """The point of a search that a reference names: one of the grid, or else the base rules."""
    try:
        return plan.point(_place(reference, plan.experiment, grid, lambda number: plan.point(number).job.rules))
    except InputError as not_in_the_grid:
        points = Points(plan, plan.aim.given_keys)
        bases = [points.point(number) for number in points.outside_the_grid]
        with suppress(InputError, IndexError):
            settings = [base.setting for base in bases]
            return bases[_place(reference, plan.experiment, settings, lambda number: bases[number].job.rules)]
        raise not_in_the_grid from None


def quoted_row(study: Study, reference: Reference) -> Row:
    """In a tournament."""
    setting = dict(zip((POLICY, AGAINST), _pair(reference, study.search["entrants"]), strict=True))
    return next(row for row in study.rows if row.setting == setting and row.figure.metric == SHARE_OF_WINS)


def quoted_run(study: Study, reference: Reference) -> RunRecord:
    """The run that a reference means. In a search that is the recommended one, unless it names another."""
    runs, columns = study.runs, study.columns
    if _names_a_choice(reference, study.question, columns, study.aim.given_keys):
        runs = [study.all_runs[place] for place in study.quoted]
        settings = [run.setting for run in runs]
        return runs[named_by(reference, study.game, settings, lambda number: study.rules_of(runs[number]))[0]]
    if study.question.searches:
        runs, columns = [study.all_runs[each.run] for each in study.recommendations], study.aim.given_keys
    settings = [{key: run.setting[key] for key in columns} for run in runs]
    return runs[_place(reference, study, settings, lambda number: study.rules_of(runs[number]))]
