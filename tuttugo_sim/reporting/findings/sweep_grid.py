"""A sweep's runs as a grid with an axis per swept key."""

import itertools
import operator
from functools import cached_property
from typing import Any

import numpy as np

from ...experiment.goals.choosing import is_circumstance
from ...experiment.goals.targets import Focus, Target
from ...experiment.sweep.keys import VARIANT
from ...jit.compiling import Array
from ...measure.metrics import ON_TIME
from ...measure.wording import typed
from ...store.records import RunRecord, Study
from ..phrases.amounts import estimate_of
from ..phrases.keys import is_number, per_seat_keys
from ..phrases.policies import by_seat
from .base_rules import base_value

_MOST_FOCUSES = 6


def tightest(run: RunRecord, target: Target, seats: int) -> list[Focus]:
    """A target on every seat is shown by the seats nearest to its bounds."""
    found = [each for each in target.focus.among(run.figures) if (each.seat or 0) <= seats]
    ends = [end for end, bound in ((min, target.min), (max, target.max)) if bound is not None and found]
    focuses = (target.focus._replace(seat=end(found, key=lambda each: each.value or 0).seat) for end in ends)
    return list(dict.fromkeys(focuses)) or [target.focus.one_seat()]


def aimed_at(study: Study) -> list[Focus]:
    """The objective and the targets."""
    seats = min(run.players for run in study.runs)
    found = [focus for target in study.targets for focus in tightest(study.main, target, seats)]
    return list(dict.fromkeys([study.aim.objective.focus, *found] if study.aim.objective else found))


def varied_seat(study: Study) -> int | None:
    """The one seat whose policy differs from run to run."""
    lineups = {
        tuple(run.specs * (run.players // len(run.specs))) for run in study.runs if run.players == study.main.players
    }
    varied = [seat for seat, specs in enumerate(zip(*lineups, strict=True), 1) if len(set(specs)) > 1]
    return varied[0] if len(varied) == 1 else None


def odd_seat(study: Study) -> int | None:
    """The one seat that plays otherwise than the rest, at every table of three or more."""
    lineups = [by_seat(run) for run in study.runs if run.players > 2]
    odd = {tuple(seat for seat, each in enumerate(lineup, 1) if lineup.count(each) == 1) for lineup in lineups}
    seats = odd.pop() if len(odd) == 1 else ()
    return seats[0] if len(seats) == 1 else None


def _seat_in_question(study: Study) -> int | None:
    swept = {key.element for key in per_seat_keys(study, study.columns)}
    return varied_seat(study) or (swept.pop() if len(swept) == 1 else odd_seat(study))


def focuses(study: Study) -> list[Focus]:
    """The figures to look at across runs: those asked for, or else the targets and the usual ones."""
    game, recorded = study.game, {figure.metric for figure in study.main.figures}
    fairness = "seat_gap" if len({run.players for run in study.runs}) > 1 else "win_rate"
    usual = ["minutes" if "minutes" in recorded else "length", ON_TIME, fairness, *game.headline[:2]]
    own, seat = study.own_names[:_MOST_FOCUSES], _seat_in_question(study)
    others = [*own, *(name for name in usual if name in recorded)]
    wanted = study.show or [
        *aimed_at(study),
        *(Focus(game.metric(name), seat if name == "win_rate" else None) for name in others),
    ]
    return list(dict.fromkeys(each.one_seat() for each in wanted))[: _MOST_FOCUSES + len(own)]


class SweepGrid:
    def __init__(self, study: Study) -> None:
        every = {key: {typed(run.setting[key]): run.setting[key] for run in study.runs} for key in study.columns}
        # Keys with one value tell no runs apart.
        self.axes: dict[str, list[Any]] = {
            key: list(values.values()) for key, values in every.items() if len(values) > 1
        }
        self.study, self.keys = study, list(self.axes)
        self.numbers = np.arange(len(study.runs)).reshape([len(values) for values in self.axes.values()])

    @cached_property
    def base(self) -> dict[str, Any]:
        """Each key's value under the base rules, whether or not it was tried. None if it has none."""
        return {key: base_value(self.study, key) for key in self.keys}

    @cached_property
    def focuses(self) -> list[Focus]:
        """Finding them reads every run."""
        return focuses(self.study)

    @cached_property
    def circumstances(self) -> list[str]:
        """The keys that change no rule. Variants may differ only in who plays."""
        changes = {key for variant in self.study.experiment.get("variants", {}).values() for key in variant}
        is_play = all(map(is_circumstance, changes))
        return [key for key in self.keys if is_circumstance(key) or (key == VARIANT and is_play)]

    def is_base(self, key: str, value: Any) -> bool:
        return bool(value == self.base[key]) or (isinstance(value, list) and value == [self.base[key]] * len(value))

    def run(self, number: int) -> RunRecord:
        return self.study.runs[number]

    def values(self, focus: Focus) -> Array:
        """[*axes, value or low or high], with NaN for undefined."""
        return np.array([estimate_of(run, focus) for run in self.study.runs], float).reshape(*self.numbers.shape, 3)

    def lines_along(self, key: str) -> list[list[int]]:
        """Each set of runs that differ only in `key`. The one through the reference comes first."""
        lines = np.moveaxis(self.numbers, self.keys.index(key), -1).reshape(-1, len(self.axes[key])).tolist()
        return sorted(lines, key=lambda line: self.study.reference not in line)

    def apart_from(self, run: RunRecord, *keys: str) -> dict[str, Any]:
        return {key: run.setting[key] for key in self.keys if key not in keys}

    def is_numeric(self, key: str) -> bool:
        return all(map(is_number, self.axes[key]))

    def is_ordered(self, key: str) -> bool:
        """Numbers, or lists of them of which each is as large as the last in every place."""
        if not all(isinstance(each, list) and all(map(is_number, each)) for each in self.axes[key]):
            return self.is_numeric(key)
        pairs = itertools.pairwise(sorted(self.axes[key]))
        return all(len(one) == len(other) and all(map(operator.le, one, other)) for one, other in pairs)
