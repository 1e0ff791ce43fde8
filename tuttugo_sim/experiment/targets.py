"""Targets on metrics, and whether figures meet them."""

import math
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from ..base import names, values
from ..base.errors import InputError, shown
from ..base.rules import flatten
from ..engine.descriptor import Descriptor
from ..measure.metrics import ON_TIME, SHARE, Figure, Metric
from ..measure.statistics import ONE_SIDED_RISK, stretch_for
from ..measure.wording import UNDEFINED, rounded, with_unit
from ..plugins.metric.metric import OwnMetric

MET, CLOSE, MISSED = "met", "too close to call", "missed"
# Beyond this share, a figure over the finished games says too little about the game to meet a target.
MOST_UNFINISHED = 0.01
_OVER_ALL_GAMES = ("win_rate", "unfinished", ON_TIME)
_MOST_UNFINISHED_FOR_GAP = 0.5  # seats that seldom win are close together, and that is not fairness


class Focus(NamedTuple):
    """A metric, or one seat's figure of it: "win_rate.1"."""

    metric: Metric
    seat: int | None = None

    @property
    def key(self) -> str:
        return f"{self.metric.name}.{self.seat}" if self.seat else self.metric.name

    @property
    def label(self) -> str:
        return f"seat {self.seat}'s {self.metric.label}" if self.seat else self.metric.label

    def one_seat(self) -> "Focus":
        """Seat 1 stands in where a per-seat metric must be one figure."""
        return self._replace(seat=self.seat or 1) if self.metric.per_seat else self

    @property
    def is_of_finished_games(self) -> bool:
        return self.metric.name not in _OVER_ALL_GAMES and not self.metric.count

    def cut_off(self, figures: Iterable[Figure]) -> float:
        """The share of games that its figure leaves out as unfinished, if that is enough to mislead."""
        share = next((each.value or 0 for each in figures if each.metric == "unfinished"), 0)
        return share if share > MOST_UNFINISHED and self.is_of_finished_games else 0

    def among(self, figures: Iterable[Figure]) -> list[Figure]:
        return [each for each in figures if each.metric == self.metric.name and self.seat in (None, each.seat)]


def read_focus(game: Descriptor, key: object) -> Focus:
    name, _, seat = (key.name if isinstance(key, OwnMetric) else str(key)).partition(".")
    advice = f"One of your own must be given in {OwnMetric.naming.key}."
    metric = game.metric(names.choose(name, (each.name for each in game.metrics), "metric", advice=advice))
    if seat and not (metric.per_seat and seat in map(str, range(1, 13))):
        raise InputError(f"{key} does not exist. Only a per-seat metric takes a seat's number, as in win_rate.1.", name)
    return Focus(metric, int(seat) if seat else None)


class Target(NamedTuple):
    focus: Focus
    min: float | None = None
    max: float | None = None

    @property
    def text(self) -> str:
        unit = self.focus.metric.unit
        low, high = (None if end is None else rounded(end, unit, 10) for end in self[1:])
        if low and high:
            bounds = f"exactly {low}" if self.min == self.max else f"from {low.partition(' ')[0]} to {high}"
        else:
            bounds = f"at least {low}" if low else f"at most {high}"
        every = " for every seat" if self.focus.metric.per_seat and not self.focus.seat else ""
        return f"{self.focus.label} {bounds}{every}"

    def allows(self, value: float) -> bool:
        return not self._excess(value)

    def _excess(self, value: float) -> float:
        below, above = 0 if self.min is None else self.min - value, 0 if self.max is None else value - self.max
        return max(below, above, 0)

    def _on_unfinished(self, figures: Iterable[Figure]) -> tuple["Target", Figure] | None:
        """What this target also asks of the share of unfinished games, and that share, if there were any."""
        name = self.focus.metric.name
        share = next((each for each in figures if each.metric == "unfinished" and each.value), None)
        most = _MOST_UNFINISHED_FOR_GAP if name == "seat_gap" else MOST_UNFINISHED
        return (self._replace(min=None, max=most), share) if share and self.focus.is_of_finished_games else None

    def left_out(self, figures: Iterable[Figure], stretch: float = 1) -> Figure | None:
        """The share of unfinished games, if this target's figure may leave out too many."""
        asked = self._on_unfinished(figures)
        return asked[1] if asked and asked[0]._room(asked[1]) < stretch else None

    def shortfall(self, figures: Collection[Figure]) -> float:
        """How far the worst estimate lies outside, relative to the bound. 0 if all are inside."""
        found = [each.value for each in self.focus.among(figures)] or [None]
        scale, unfinished = max(abs(self.min or 0), abs(self.max or 0)) or 0.01, self.left_out(figures, 0)
        outside = max(float("inf") if value is None else self._excess(value) / scale for value in found)
        return outside + ((unfinished.value or 0) if unfinished else 0)

    def is_undefined(self, figures: Iterable[Figure]) -> bool:
        return None in ([each.value for each in self.focus.among(figures)] or [None])

    def room(self, figures: Collection[Figure]) -> float:
        """How far the intervals could be stretched before one crossed a bound. Negative if an estimate is outside."""
        rooms = [self._room(figure) for figure in self.focus.among(figures)] or [-math.inf]
        if asked := self._on_unfinished(figures):
            rooms.append(asked[0]._room(asked[1]))
        return min(rooms)

    def _room(self, figure: Figure) -> float:
        metric, (value, low, high) = self.focus.metric, figure.estimate
        if value is None:
            return -math.inf
        low, high, rooms = -math.inf if low is None else low, math.inf if high is None else high, [math.inf]
        # No count of games proves "never" or "always", so those bounds ask only that no game went against them.
        never, always = metric.smooth and value == low == 0, metric.smooth and metric.unit == SHARE and value == 1
        may_be_negative = metric.own and metric.unit != SHARE and not never
        # An end that lies on a bound, as a percentile's can, cannot cross it by a little.
        if self.min is not None and not (
            low == self.min or (self.min <= 0 <= low and not may_be_negative) or (always and self.min == 1)
        ):
            rooms.append(_in_reaches(value - self.min, value - low, high - value))
        if self.max is not None and not (high == self.max or (metric.unit == SHARE and self.max == 1)):
            rooms.append(
                math.inf if never and self.max == 0 else _in_reaches(self.max - value, high - value, value - low)
            )
        return min(rooms)

    def verdict(self, figures: Collection[Figure], stretch: float = 1) -> str:
        if self.is_undefined(figures):
            return UNDEFINED
        room = self.room(figures)
        return MET if room >= stretch else MISSED if room < -stretch else CLOSE


def _in_reaches(inside: float, outwards: float, inwards: float) -> float:
    """An estimate's distance `inside` a bound, over its interval's reach towards that bound."""
    if not (reach := outwards if inside >= 0 else inwards):
        return math.inf if inside >= 0 else -math.inf
    return inside / reach


def overall(targets: Iterable[Target], figures: list[Figure], stretch: float = 1) -> str:
    verdicts = {target.verdict(figures, stretch) for target in targets}
    return next((verdict for verdict in (MISSED, UNDEFINED, CLOSE) if verdict in verdicts), MET)


def total_shortfall(targets: Iterable[Target], figures: Collection[Figure]) -> float:
    """How far figures are from meeting all the targets."""
    return sum(target.shortfall(figures) for target in targets)


def shared_stretch(settings: int) -> float:
    """How far to stretch each interval so that so many settings share the risk of one (Bonferroni)."""
    return stretch_for(ONE_SIDED_RISK / settings)


def read_bound(focus: Focus, key: str, value: object) -> float:
    number, is_share = values.as_number(value), focus.metric.unit == SHARE
    least, most = (0, 1) if is_share else (-sys.float_info.max, sys.float_info.max)
    may_be_share = is_share or (focus.metric.own and focus.metric.unit != "%")  # only a sample of games will tell
    if number is None or not least <= number <= most or ("%" in str(value) and not may_be_share):
        allowed = 'a share from 0 to 1, such as 0.02 or "2%"' if is_share else with_unit("a number", focus.metric.unit)
        raise InputError(f"{key} = {shown(value)} is not allowed. It must be {allowed}.", key)
    return number


def read_targets(game: Descriptor, table: Mapping[str, object]) -> tuple[Target, ...]:
    bounds: dict[Focus, dict[str, float]] = {}
    for key, value in flatten(table, what="targets"):
        stem, _, spelling = key.rpartition(".")
        has_bound = stem and not spelling.isdigit()
        focus = read_focus(game, stem if has_bound else key)
        if not has_bound:
            example = "min = 0.2, max = 0.3" if focus.metric.unit == SHARE else "min = 1, max = 2"
            raise InputError(f"the target on {key} needs a min, a max or both: {key} = {{ {example} }}.", key)
        end, number = names.choose(spelling, ("min", "max"), "bound", key), read_bound(focus, key, value)
        if isinstance(value, str) and focus.metric.unit != SHARE:
            values.as_whole(value)  # asks about 1.500
        if end in bounds.setdefault(focus, {}):
            raise InputError(f"{key} is given twice.", key)
        bounds[focus][end] = number
        if bounds[focus].get("min", -math.inf) > bounds[focus].get("max", math.inf):
            raise InputError(f"the target on {stem} has its min above its max, so nothing can meet it.", key)
    return tuple(Target(focus, **ends) for focus, ends in bounds.items())


def targets_table(targets: Iterable[Target]) -> dict[str, Any]:
    """The inverse of `read_targets`."""
    return {t.focus.key: {end: at for end, at in (("min", t.min), ("max", t.max)) if at is not None} for t in targets}
