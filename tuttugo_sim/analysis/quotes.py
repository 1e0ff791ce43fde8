"""Which figure does a reference in a summary mean? That is checked before play, and looked up in the result after."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from ..base import names, values
from ..base.aliases import Setting
from ..base.errors import InputError
from ..base.rules import Rules
from ..engine.definition.descriptor import Descriptor
from ..experiment.plan import Plan, Point
from ..experiment.plugin_lists.specs import plugin_key
from ..experiment.references import Reference, blaming, pieces_of
from ..experiment.spec import Experiment
from ..measure.wording import listed, setting_text, typed
from ..play.runs import recorded
from ..store.records import Row, RunRecord
from ..store.study import Study
from . import audit
from .search.candidates import Candidates
from .tournament import AGAINST, POLICY, SHARE_OF_WINS

R = TypeVar("R", Point, RunRecord)


def refuse_references(experiment: Experiment, question: str) -> None:
    """For a question that has no figures to fill a summary with."""
    for reference in _references_in(experiment):
        raise InputError(f"summary: {question} cannot fill in {reference.text}. Use `sweep`.", "summary")


def check_against_points(plan: Plan, points: Sequence[Point]) -> None:
    """Refuses a reference that does not fit exactly one of the points."""
    for reference in _references_in(plan.experiment):
        with blaming(reference.text):
            _point_meant(reference, points, points[0].setting)


def check_against_entrants(experiment: Experiment, entrants: Iterable[str]) -> None:
    """Refuses a reference that fits no policy, or pair, of a tournament."""
    for reference in _references_in(experiment):
        with blaming(reference.text):
            _pairing(reference, entrants)


def points_named_in_search(plan: Plan) -> list[Point]:
    """The points that a search must play because its summary names them. Refuses a reference that fits none."""
    given = plan.aim.given_keys
    named = []
    for reference in _references_in(plan.experiment):
        with blaming(reference.text):
            if _names_a_choice(reference, plan.keys, given):
                named.append(_candidate_meant(reference, plan, given))
            else:
                _point_meant(reference, plan.points, given)
    return sorted(named, key=lambda point: point not in plan.points)  # a reference that fits both means the grid's


def quoted_run(study: Study, reference: Reference) -> RunRecord:
    """The run that a reference means. In a search that is the recommended one, unless it names another."""
    runs = study.runs
    if study.search and _names_a_choice(reference, study.columns, study.aim.given_keys):
        runs = [study.all_runs[place] for place in study.quoted]
    elif study.search:
        runs = [study.all_runs[recommendation.run] for recommendation in study.recommendations]
    return _named_by(reference, study.game, runs, study.rules_of)[0]


def quoted_row(study: Study, reference: Reference) -> Row:
    """The share of wins that a reference means in a tournament."""
    setting = _pairing(reference, study.entrants)
    return next(row for row in study.rows if row.setting == setting and row.figure.metric == SHARE_OF_WINS)


def _references_in(experiment: Experiment) -> list[Reference]:
    return [piece for piece in pieces_of(experiment.measured, experiment.summary) if isinstance(piece, Reference)]


def _names_a_choice(reference: Reference, columns: Sequence[str], given: Sequence[str]) -> bool:
    """Whether it gives a value for a key that the search chooses."""
    chosen = [column for column in columns if column not in given]
    return any(_column_named(key, chosen) for key in reference.where)


def _candidate_meant(reference: Reference, plan: Plan, given: Sequence[str]) -> Point:
    """The point of the grid that a reference means, or else the base rules that it does."""
    try:
        return _point_meant(reference, plan.points, plan.keys)
    except InputError:
        bases = Candidates(plan, given).outside_the_grid
        if bases:
            with suppress(InputError):
                return _point_meant(reference, bases, plan.keys)
        raise


def _point_meant(reference: Reference, points: Sequence[Point], keys: Iterable[str]) -> Point:
    """The point that a reference means, which must have its figure. Points that agree on the `keys` count as one."""
    first, *others = _named_by(reference, points[0].plan.experiment.game, points, lambda point: point.job.rules)
    differing = {key: first.setting[key] for key in keys if any(p.setting[key] != first.setting[key] for p in others)}
    if differing and first.setting.get(audit.RULING) != audit.BASELINE:  # which is meant wherever it fits
        raise InputError(f"it fits {len(others) + 1:,} runs. Say which, as in {setting_text(differing)}.")

    metric, seat = reference.quantity
    job = first.job
    if metric.name not in [each.name for each in recorded(job)]:
        advice = f"it needs {metric.needs}" if metric.needs else "see metrics"
        raise InputError(f"{metric.name} is not recorded: {advice}.")
    if metric.per_seat and not (seat and seat <= job.rules.players):
        raise InputError(f"name a seat from 1 to {job.rules.players}, as in {metric.name}.1 or seat=1.")
    return first


def _pairing(reference: Reference, entrants: Iterable[str]) -> Setting:
    """The policy that a reference names, and its opponent, which is empty for the standing."""
    where = {names.choose(key, (POLICY, AGAINST), "key"): value for key, value in reference.where.items()}
    if reference.quantity.key != "win_rate" or POLICY not in where:
        raise InputError("a tournament gives {win_rate: policy=NAME}, to which you can add against=NAME.")
    pairing = {AGAINST: ""} | {key: names.choose(name, entrants, "policy") for key, name in where.items()}
    if pairing[POLICY] == pairing[AGAINST]:
        raise InputError("no policy plays against itself.")
    return pairing


def _is_value(game: Descriptor, key: str, text: str, value: object) -> bool:
    """Whether a text is a way to write this value of the key."""
    with suppress(InputError):
        read = game.rules.find(key)[1].read(key, text)
        return bool(values.as_json(read) == values.as_json(value))
    if values.is_number(value):
        return values.as_number(text) == value
    return names.plain(text) == names.plain(typed(value))


def _column_named(key: str, columns: Sequence[str]) -> str | None:
    """The column that a key spells, if any."""
    return names.find(key, columns) or names.find(plugin_key(key) or "?", columns)


def _named_by(reference: Reference, game: Descriptor, runs: Sequence[R], rules_of: Callable[[R], Rules]) -> list[R]:
    """The runs or points that fit it. A key that is not swept must be a rule, and hold there."""
    columns = list(runs[0].setting)
    # The swept keys come first, so that rules are built for few settings.
    for key, text in sorted(reference.where.items(), key=lambda each: not _column_named(each[0], columns)):
        column = _column_named(key, columns)
        if column:
            found = [run.setting[column] for run in runs]
        else:
            rule, _ = game.rules.find(key)
            found = [rules_of(run).value(rule) for run in runs]
        by_text = {typed(value): value for value in found}
        fitting = [text]
        if text not in by_text:
            fitting = [each for each, value in by_text.items() if _is_value(game, column or key, text, value)]
        runs = [run for run, value in zip(runs, found, strict=True) if typed(value) in fitting]
        if not runs:
            raise InputError(f"no run has {key} = {text}. It can be {listed(by_text, 12, 'or')}.")
    return list(runs)
