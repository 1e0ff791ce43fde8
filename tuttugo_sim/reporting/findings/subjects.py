"""Which figures, and which seat, a study is about."""

from ...base.containers import distinct
from ...experiment.goals.targets import Target
from ...experiment.sweep.keys import RuleKey, parse_key
from ...measure.metrics import ON_TIME
from ...store.records import RunRecord, Study
from ..phrases.policies import by_seat
from ..phrases.quantities import StudyQuantity

_MOST_SUBJECTS = 6


def tightest(study: Study, run: RunRecord, target: Target, seats: int) -> list[StudyQuantity]:
    """The figures that show a target. For one on every seat, they are those of the seats nearest to its bounds."""
    quantity = StudyQuantity.of(study, target.quantity.one_seat())
    values = {each.seat: each.value or 0 for each in target.quantity.among(run.figures) if (each.seat or 0) <= seats}
    extremes = [extreme for extreme, bound in ((min, target.min), (max, target.max)) if bound is not None]
    nearest = distinct(extreme(values, key=values.__getitem__, default=quantity.seat) for extreme in extremes)
    return list(map(quantity.for_seat, nearest))


def aimed_at(study: Study) -> list[StudyQuantity]:
    """The figures of the objective and of the targets."""
    found = [StudyQuantity.of(study, study.aim.objective.quantity)] if study.aim.objective else []
    seats = min(run.players for run in study.runs)
    for target in study.targets:
        found += tightest(study, study.main, target, seats)
    return distinct(found)


def asked_for(study: Study) -> list[StudyQuantity]:
    """The figures of `show`. Seat 1 stands in for every seat."""
    return [StudyQuantity.of(study, quantity.one_seat()) for quantity in study.show]


def varied_seat(study: Study) -> int | None:
    """The seat whose policy differs from run to run, if there is just one."""
    players = study.main.players
    lineups = [run.specs * (players // len(run.specs)) for run in study.runs if run.players == players]
    varied = [seat for seat, specs in enumerate(zip(*lineups, strict=True), 1) if len(set(specs)) > 1]
    return varied[0] if len(varied) == 1 else None


def odd_seat(study: Study) -> int | None:
    """The seat that plays otherwise than the rest at every table of three or more, if there is just one."""
    found = set()
    for lineup in (by_seat(run) for run in study.runs if run.players > 2):
        odd = [seat for seat, policy in enumerate(lineup, 1) if lineup.count(policy) == 1]
        found.add(odd[0] if len(odd) == 1 else None)
    return found.pop() if len(found) == 1 else None


def _seat_in_question(study: Study) -> int:
    rules = (key for key in map(parse_key, study.columns) if isinstance(key, RuleKey))
    swept = {key.element for key in rules if key.element and key.rule in study.game.rules.per_seat_keys}
    seat = swept.pop() if len(swept) == 1 else odd_seat(study)
    return varied_seat(study) or seat or 1


def subjects(study: Study) -> list[StudyQuantity]:
    """The figures to look at across runs: those asked for, or else the targets and the usual ones."""
    recorded = {figure.metric for figure in study.main.figures}
    time = "minutes" if "minutes" in recorded else "length"
    fairness = "seat_gap" if len({run.players for run in study.runs}) > 1 else "win_rate"
    own = study.own_names[:_MOST_SUBJECTS]
    usual = aimed_at(study)
    for name in own + [name for name in (time, ON_TIME, fairness, *study.game.headline[:2]) if name in recorded]:
        seat = _seat_in_question(study) if name == "win_rate" else 1
        usual.append(StudyQuantity(study, name, seat if study.game.metric(name).per_seat else None))
    return distinct(asked_for(study) or usual)[: _MOST_SUBJECTS + len(own)]
