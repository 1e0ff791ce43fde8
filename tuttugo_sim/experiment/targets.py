"""Targets on metrics, and whether figures meet them."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from ..base import names, values
from ..base.errors import InputError, shown
from ..base.rules import flatten
from ..engine.descriptor import Descriptor
from ..measure.metrics import SHARE, Figure, Metric
from ..measure.wording import rounded

MET, CLOSE, MISSED = "met", "too close to call", "missed"
# Beyond this share, a figure over the finished games says too little about the game to meet a target.
MOST_UNFINISHED = 0.01
_OVER_ALL_GAMES = ("win_rate", "seat_gap", "unfinished")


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

    def among(self, figures: Iterable[Figure]) -> list[Figure]:
        return [each for each in figures if each.metric == self.metric.name and self.seat in (None, each.seat)]


def read_focus(game: Descriptor, key: object) -> Focus:
    name, _, seat = str(key).partition(".")
    metric = game.metric(names.choose(name, (each.name for each in game.metrics), "metric"))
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
        bounds = (
            f"from {low.removesuffix(f' {unit}')} to {high}"
            if low and high
            else f"at least {low}"
            if low
            else f"at most {high}"
        )
        every = " for every seat" if self.focus.metric.per_seat and not self.focus.seat else ""
        return f"{self.focus.label} {bounds}{every}"

    def _excess(self, value: float) -> float:
        below, above = 0 if self.min is None else self.min - value, 0 if self.max is None else value - self.max
        return max(below, above, 0)

    def left_out(self, figures: Iterable[Figure]) -> Figure | None:
        """The share of unfinished games, if this target's figure leaves out too many."""
        shares = (each for each in figures if each.metric == "unfinished" and (each.value or 0) > MOST_UNFINISHED)
        return None if self.focus.metric.name in _OVER_ALL_GAMES else next(shares, None)

    def shortfall(self, figures: Collection[Figure]) -> float:
        """How far the worst estimate lies outside, relative to the bound. 0 if all are inside."""
        found = [each.value for each in self.focus.among(figures)] or [None]
        scale, unfinished = max(abs(self.min or 0), abs(self.max or 0)) or 0.01, self.left_out(figures)
        outside = max(float("inf") if value is None else self._excess(value) / scale for value in found)
        return outside + ((unfinished.value or 0) if unfinished else 0)

    def verdict(self, figures: Collection[Figure], widening: float = 1) -> str:
        """By the intervals, stretched by `widening`. An undefined figure misses."""
        verdicts = {self._verdict(figure, widening) for figure in self.focus.among(figures)} or {MISSED}
        if unfinished := self.left_out(figures):
            verdicts.add(self._replace(min=None, max=MOST_UNFINISHED)._verdict(unfinished, widening))
        return next(verdict for verdict in (MISSED, CLOSE, MET) if verdict in verdicts)

    def _verdict(self, figure: Figure, widening: float) -> str:
        if figure.value is None:
            return MISSED
        if figure.low is None or figure.high is None:
            return CLOSE
        low, high = (figure.value + (end - figure.value) * widening for end in (figure.low, figure.high))
        if (self.min is not None and high < self.min) or (self.max is not None and low > self.max):
            return MISSED
        return CLOSE if self._excess(max(low, 0)) or self._excess(high) else MET


def overall(targets: Iterable[Target], figures: list[Figure], widening: float = 1) -> str:
    verdicts = {target.verdict(figures, widening) for target in targets}
    return MISSED if MISSED in verdicts else CLOSE if CLOSE in verdicts else MET


def read_targets(game: Descriptor, table: Mapping[str, object]) -> tuple[Target, ...]:
    bounds: dict[Focus, dict[str, float]] = {}
    for key, value in flatten(table, what="targets"):
        stem, _, spelling = key.rpartition(".")
        focus = read_focus(game, stem or key)
        if not stem:
            raise InputError(f"the target on {key} needs a min, a max or both: {key} = {{ min = 1, max = 2 }}.", key)
        end, number = names.choose(spelling, ("min", "max"), "bound", key), values.as_number(value)
        if number is None or (focus.metric.unit == SHARE and not 0 <= number <= 1):
            allowed = 'a share from 0 to 1, such as 0.02 or "2%"' if focus.metric.unit == SHARE else "a number"
            raise InputError(f"{key} = {shown(value)} is not allowed. It must be {allowed}.", key)
        if isinstance(value, str) and focus.metric.unit != SHARE:
            values.as_whole(value)  # asks about 1.500
        if end in bounds.setdefault(focus, {}):
            raise InputError(f"{key} is given twice.", key)
        bounds[focus][end] = number
        if bounds[focus].get("min", -1e300) > bounds[focus].get("max", 1e300):
            raise InputError(f"the target on {stem} has its min above its max.", key)
    return tuple(Target(focus, **ends) for focus, ends in bounds.items())


def targets_table(targets: Iterable[Target]) -> dict[str, Any]:
    """The inverse of `read_targets`."""
    return {t.focus.key: {end: at for end, at in (("min", t.min), ("max", t.max)) if at is not None} for t in targets}
