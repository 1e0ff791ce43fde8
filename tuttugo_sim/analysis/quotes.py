"""Which figure does a reference in a summary mean? That is checked before play, and looked up in the result after."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ..base import names
from ..base.errors import InputError
from ..base.rules import Rules
from ..engine.definition.descriptor import Descriptor
from ..experiment.plan import Plan, Point
from ..experiment.references import Reference, blaming, column_named, named_by, pieces_of, the_one
from ..experiment.spec import Experiment
from ..play.runs import recorded
from ..store.records import Row, RunRecord, Setting, Study
from . import audit
from .search.points import Points, part_of
from .tournament import AGAINST, POLICY, SHARE_OF_WINS, make_schedule


def references_in(experiment: Experiment) -> list[Reference]:
    """The references of an experiment's summary."""
    return [piece for piece in pieces_of(experiment.measured, experiment.summary) if isinstance(piece, Reference)]


def check_against_grid(experiment: Experiment) -> None:
    """Refuses a reference that does not fit exactly one point of the experiment."""
    for reference in references_in(experiment):
        with blaming(reference.text):
            _grid_point(reference, Plan(experiment))


def check_against_rulings(experiment: Experiment) -> None:
    """Refuses a reference that fits no run of an audit."""
    for reference in references_in(experiment):
        with blaming(reference.text):
            _point_among(reference, audit.points_of(Plan(experiment)))


def check_against_entrants(experiment: Experiment) -> None:
    """Refuses a reference that fits no policy, or pair, of a tournament."""
    references = references_in(experiment)
    entrants = list(make_schedule(experiment).entrants) if references else []
    for reference in references:
        with blaming(reference.text):
            _pairing(reference, entrants)


def points_named_in_search(experiment: Experiment) -> list[Point]:
    """The points that a search must play because its summary names them. Refuses a reference that fits none."""
    references = references_in(experiment)
    if not references:
        return []
    plan = Plan(experiment)
    given = plan.aim.given_keys
    in_grid, bases = [], []
    for reference in references:
        with blaming(reference.text):
            if not _names_a_choice(reference, list(plan.setting(0)), given):
                _grid_point(reference, plan, given)
                continue
            try:
                in_grid.append(_grid_point(reference, plan))
            except InputError as error:
                bases.append(_base_point(reference, Points(plan, given), error))
    return in_grid + bases  # a reference that fits both means the point of the grid


def quoted_run(study: Study, reference: Reference) -> RunRecord:
    """The run that a reference means. In a search that is the recommended one, unless it names another."""
    runs, keys = study.runs, study.columns
    if study.search and _names_a_choice(reference, keys, study.aim.given_keys):
        runs = [study.all_runs[place] for place in study.quoted]
        places = named_by(reference, study.game, [run.setting for run in runs], lambda n: study.rules_of(runs[n]))
        return runs[places[0]]
    if study.search:
        runs = [study.all_runs[recommendation.run] for recommendation in study.recommendations]
        keys = study.aim.given_keys
    settings = [part_of(run.setting, keys) for run in runs]
    return runs[_place(reference, study.game, settings, lambda number: study.rules_of(runs[number]))]


def quoted_row(study: Study, reference: Reference) -> Row:
    """The share of wins that a reference means in a tournament."""
    setting = _pairing(reference, study.entrants)
    return next(row for row in study.rows if row.setting == setting and row.figure.metric == SHARE_OF_WINS)


def _names_a_choice(reference: Reference, columns: Sequence[str], given: Sequence[str]) -> bool:
    """Whether it gives a value for a key that the search chooses."""
    chosen = [column for column in columns if column not in given]
    return any(column_named(key, chosen) for key in reference.where)


def _place(
    reference: Reference, game: Descriptor, settings: Sequence[Setting], rules_of: Callable[[int], Rules]
) -> int:
    """Which of the settings a reference means. An audit's baseline is meant wherever it fits."""
    places = named_by(reference, game, settings, rules_of)
    if settings[places[0]].get(audit.RULING) == audit.BASELINE:
        return places[0]
    return the_one(places, settings)


def _grid_point(reference: Reference, plan: Plan, keys: Sequence[str] | None = None) -> Point:
    """The point that a reference means. With `keys`, points that agree on those count as one."""
    settings = [plan.setting(number) for number in range(plan.size)]
    if keys is not None:
        settings = [part_of(setting, keys) for setting in settings]
    place = _place(reference, plan.experiment.game, settings, lambda number: plan.point(number).job.rules)
    return _checked(reference, plan.point(place))


def _point_among(reference: Reference, points: Sequence[Point]) -> Point:
    settings = [point.setting for point in points]
    place = _place(reference, points[0].job.game, settings, lambda number: points[number].job.rules)
    return _checked(reference, points[place])


def _base_point(reference: Reference, points: Points, otherwise: InputError) -> Point:
    if points.outside_the_grid:
        with suppress(InputError):
            return _point_among(reference, [points.point(number) for number in points.outside_the_grid])
    raise otherwise


def _checked(reference: Reference, point: Point) -> Point:
    """Refuses a figure that the point will not have."""
    metric, seat = reference.focus
    players = point.job.rules.players
    if metric.name not in [each.name for each in recorded(point.job)]:
        advice = f"it needs {metric.needs}" if metric.needs else "see metrics"
        raise InputError(f"{metric.name} is not recorded: {advice}.")
    if metric.per_seat and not (seat and seat <= players):
        raise InputError(f"name a seat from 1 to {players}, as in {metric.name}.1 or seat=1.")
    return point


def _pairing(reference: Reference, entrants: Sequence[str]) -> Setting:
    """The policy that a reference names, and its opponent, which is empty for the standing."""
    where = {names.choose(key, (POLICY, AGAINST), "key"): value for key, value in reference.where.items()}
    if reference.focus.key != "win_rate" or POLICY not in where:
        raise InputError("a tournament gives {win_rate: policy=NAME}, to which you can add against=NAME.")
    pairing = {AGAINST: ""} | {key: names.choose(name, entrants, "policy") for key, name in where.items()}
    if pairing[POLICY] == pairing[AGAINST]:
        raise InputError("no policy plays against itself.")
    return pairing
