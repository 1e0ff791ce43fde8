"""The target that is missed by most, how many games would tell, and what a recommendation changes."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ...base.aliases import Setting
from ...base.containers import without
from ...experiment.goals.choosing import circumstances_in
from ...experiment.goals.targets import CLOSE, Quantity, Target
from ...store.records import Recommendation, RunRecord
from ...store.study import Study

InCase = tuple[RunRecord, Setting]  # a run, and the keys that name its case

_TELLING_ROOM = 2  # with this much expected, another run is likely to decide
_LEAST_ROOM = 0.2  # with less, it would take over a hundred times the games


class Miss(NamedTuple):
    """A target that a run does not clearly meet."""

    why: Literal["missed", "close", "undefined", "unfinished"]
    target: Target
    quantity: Quantity  # with the seat that is farthest from it, if it holds for every seat
    run: RunRecord
    case: Setting


def largest_miss(study: Study, runs: Sequence[InCase]) -> Miss:
    """The target that is missed by most, or else the one that is least clearly met."""
    unbounded = [Target(objective.quantity) for objective in study.aim.objectives]  # these need finished games too
    candidates = [(target, run, case) for run, case in runs for target in study.targets_for(run) + unbounded]

    def size(candidate: tuple[Target, RunRecord, Setting]) -> tuple[float, float]:
        target, run, _ = candidate
        return target.shortfall(run.figures), -target.room(run.figures)

    target, run, case = max(candidates, key=size)
    quantity = max(target.quantity.by_seat(run.players), key=lambda each: target.excess(run.estimate(each).value or 0))
    miss = Miss("missed", target, quantity, run, case)
    if target.is_undefined(run.figures):
        return miss._replace(why="undefined")
    if target.has_too_many_unfinished(run.figures):
        return miss._replace(why="unfinished")
    if study.verdict(run) == CLOSE:
        return miss._replace(why="close")
    return miss


def games_to_tell(study: Study, runs: Iterable[RunRecord]) -> int | None:
    """About how many games would decide a run that is too close to call, if there is one."""
    for run in runs:
        if study.targets and run.games and study.verdict(run) == CLOSE:
            room = min(target.room(run.figures) for target in study.targets_for(run))
            games = math.ceil(run.games * max((_TELLING_ROOM / max(abs(room), _LEAST_ROOM)) ** 2, 4))
            step: int = 10 ** (len(str(games)) - 1)
            return math.ceil(games / step) * step
    return None


def chosen_in(study: Study, recommendation: Recommendation) -> Setting:
    """The keys that it changes from the base rules, and any circumstances that the search chose."""
    runs = study.all_runs
    chosen = without(runs[recommendation.run].setting, recommendation.case)
    base = {} if recommendation.base is None else runs[recommendation.base].setting
    return {key: value for key, value in chosen.items() if value != base.get(key)} | circumstances_in(chosen)


def unmet(study: Study) -> list[InCase]:
    """The nearest miss in each case that has nothing to recommend."""
    return [(study.all_runs[each.run], each.case) for each in study.recommendations if not each.met]
