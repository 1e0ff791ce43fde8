"""Which figures, and which seat, a study is about."""

from ...experiment.goals.targets import Focus, Target
from ...measure.metrics import ON_TIME
from ...store.records import RunRecord, Study
from ..phrases.keys import per_seat_keys
from ..phrases.policies import by_seat

_MOST_FOCUSES = 6


def tightest(run: RunRecord, target: Target, seats: int) -> list[Focus]:
    """The figures that show a target. For one on every seat, they are those of the seats nearest to its bounds."""
    values = {each.seat: each.value or 0 for each in target.focus.among(run.figures) if (each.seat or 0) <= seats}
    if not values:
        return [target.focus.one_seat()]
    extremes = [extreme for extreme, bound in ((min, target.min), (max, target.max)) if bound is not None]
    nearest = dict.fromkeys(extreme(values, key=values.__getitem__) for extreme in extremes)
    return [target.focus._replace(seat=seat) for seat in nearest]


def aimed_at(study: Study) -> list[Focus]:
    """The figures of the objective and of the targets."""
    found = [study.aim.objective.focus] if study.aim.objective else []
    seats = min(run.players for run in study.runs)
    for target in study.targets:
        found += tightest(study.main, target, seats)
    return list(dict.fromkeys(found))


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


def _seat_in_question(study: Study) -> int | None:
    swept = {key.element for key in per_seat_keys(study, study.columns)}
    return varied_seat(study) or (swept.pop() if len(swept) == 1 else odd_seat(study))


def focuses(study: Study) -> list[Focus]:
    """The figures to look at across runs: those asked for, or else the targets and the usual ones."""
    recorded = {figure.metric for figure in study.main.figures}
    time = "minutes" if "minutes" in recorded else "length"
    fairness = "seat_gap" if len({run.players for run in study.runs}) > 1 else "win_rate"
    own = study.own_names[:_MOST_FOCUSES]
    usual = own + [name for name in (time, ON_TIME, fairness, *study.game.headline[:2]) if name in recorded]
    seats = {"win_rate": _seat_in_question(study)}
    wanted = study.show or aimed_at(study) + [study.focus(name, seats.get(name)) for name in usual]
    return list(dict.fromkeys(map(Focus.one_seat, wanted)))[: _MOST_FOCUSES + len(own)]
