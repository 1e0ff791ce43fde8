"""Targets on metrics, and whether figures meet them."""

import math
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ...base import names, values
from ...base.aliases import Json, Typed
from ...base.containers import distinct
from ...base.errors import InputError, shown
from ...base.limits import MOST_PLAYERS
from ...base.rules import flatten
from ...engine.definition.descriptor import Descriptor
from ...measure.metrics import ON_TIME, SHARE, Figure, Metric, least_size
from ...measure.statistics import ONE_SIDED_RISK, stretch_for
from ...measure.wording import UNDEFINED, display_scale, rounded, with_unit
from ...plugins.metric.metric import OwnMetric

PRINTED = "printed"  # as a bound
MET, CLOSE, MISSED = "met", "too close to call", "missed"
# Beyond this share, a figure over the finished games says too little about the game to meet a target.
MOST_UNFINISHED = 0.01
_MOST_UNFINISHED_FOR_GAP = 0.5  # seats that seldom win are close together, and that is not fairness
_SEAT_GAP = "seat_gap"


class Quantity(NamedTuple):
    """A metric, or one seat's figure of it, such as "win_rate.1"."""

    metric: Metric
    seat: int | None = None

    @property
    def key(self) -> str:
        """As a designer writes it."""
        return f"{self.metric.name}.{self.seat}" if self.seat else self.metric.name

    @property
    def label(self) -> str:
        """As a report writes it."""
        return f"seat {self.seat}'s {self.metric.label}" if self.seat else self.metric.label

    @property
    def counts_wins(self) -> bool:
        """Whether it is made of the seats' wins. An unfinished game counts in those, as won by nobody."""
        return self.metric.name in ("win_rate", _SEAT_GAP)

    @property
    def leaves_out_unfinished(self) -> bool:
        """Whether it is worked out from the finished games alone."""
        return not (self.counts_wins or self.metric.count or self.metric.name in ("unfinished", ON_TIME))

    @property
    def most_unfinished(self) -> float | None:
        """The share of unfinished games beyond which it cannot meet a target. None if it does not mind them."""
        if self.metric.name == _SEAT_GAP:
            return _MOST_UNFINISHED_FOR_GAP
        return MOST_UNFINISHED if self.leaves_out_unfinished else None

    def one_seat(self) -> "Quantity":
        """Itself, with seat 1 standing in if it is per seat and names none."""
        return self._replace(seat=self.seat or 1) if self.metric.per_seat else self

    def by_seat(self, players: int) -> list["Quantity"]:
        """Itself, or one for each seat if it is per seat and names none."""
        if self.metric.per_seat and not self.seat:
            return [self._replace(seat=seat) for seat in range(1, players + 1)]
        return [self]

    def is_skewed(self, figures: Iterable[Figure]) -> bool:
        """Whether enough games are unfinished for its figure to mislead."""
        unfinished = _unfinished(figures)
        return bool(unfinished and self.most_unfinished and (unfinished.value or 0) > MOST_UNFINISHED)

    def among(self, figures: Iterable[Figure]) -> list[Figure]:
        """Its figure, or one for each seat."""
        return [each for each in figures if each.metric == self.metric.name and self.seat in (None, each.seat)]


def _unfinished(figures: Iterable[Figure]) -> Figure | None:
    """The share of unfinished games, if there were any."""
    return next((each for each in figures if each.metric == "unfinished" and each.value), None)


def read_quantity(game: Descriptor, key: object) -> Quantity:
    """What a key such as "minutes" or "win_rate.2" names."""
    text = key.name if isinstance(key, OwnMetric) else str(key)
    name, _, seat = text.partition(".")
    advice = f"One of your own must be given in {OwnMetric.naming.key}."
    metric = game.metric(names.choose(name, (each.name for each in game.metrics), "metric", advice=advice))
    if not seat:
        return Quantity(metric)
    if not metric.per_seat or seat not in map(str, range(1, MOST_PLAYERS + 1)):
        raise InputError(f"{key} does not exist. Only a per-seat metric takes a seat's number, as in win_rate.1.", name)
    return Quantity(metric, int(seat))


class Target(NamedTuple):
    """Bounds that a figure must keep within. On a per-seat metric that names no seat, they hold for every seat."""

    quantity: Quantity
    min: float | None = None
    max: float | None = None
    printed_ends: tuple[str, ...] = ()  # "min" or "max", if the printed rules' figure gives it. See `resolved`

    def resolved(self, printed: Iterable[Figure]) -> "Target":
        """With numbers for its `printed_ends`: the printed rules' figure, eased by the least that a player notices.

        There is no such end where the printed rules have no figure.
        """
        values = [each.value for each in self.quantity.among(printed) if each.value is not None]
        low, high, metric = self.min, self.max, self.quantity.metric
        if values and "min" in self.printed_ends:
            low = min(values) - least_size(metric, min(values), 0)
        if values and "max" in self.printed_ends:
            high = max(values) + least_size(metric, max(values), 0)
        if metric.unit == SHARE:
            low, high = low and max(low, 0), high and min(high, 1)
        return Target(self.quantity, low, high)

    @property
    def bounds(self) -> str:
        """Its bounds as they are shown, without their unit: "3 to 15" or "at most 30"."""
        scale = display_scale(self.quantity.metric.unit)
        ends = " to ".join(distinct(rounded(end * scale, digits=10) for end in (self.min, self.max) if end is not None))
        if self.min is None:
            return f"at most {ends}"
        return f"at least {ends}" if self.max is None else ends

    @property
    def text(self) -> str:
        """As in "a deck_size of 54"."""
        return f"a {self.quantity.key} of {self.bounds}"

    def allows(self, value: float) -> bool:
        """Whether a value is within the bounds."""
        return not self.excess(value)

    def verdict(self, figures: Collection[Figure], stretch: float = 1) -> str:
        """Whether the figures meet it, with their intervals stretched so many times."""
        if self.is_undefined(figures):
            return UNDEFINED
        room = self.room(figures)
        if room >= stretch:
            return MET
        return MISSED if room < -stretch else CLOSE

    def is_undefined(self, figures: Iterable[Figure]) -> bool:
        """Whether its figure is missing, or has no value."""
        found = self.quantity.among(figures)
        return not found or any(each.value is None for each in found)

    def room(self, figures: Collection[Figure]) -> float:
        """How far the intervals could be stretched before one crossed a bound. Negative if an estimate is outside."""
        room = min((self._room(figure) for figure in self.quantity.among(figures)), default=-math.inf)
        return min(room, self._room_for_unfinished(figures))

    def shortfall(self, figures: Collection[Figure]) -> float:
        """How far the worst estimate lies outside, relative to the bound. 0 if all are inside."""
        if self.is_undefined(figures):
            return math.inf
        scale = max(abs(self.min or 0), abs(self.max or 0)) or 0.01
        shortfall = max(self.excess(each.value or 0) for each in self.quantity.among(figures)) / scale
        unfinished = _unfinished(figures)
        if unfinished and self._room_for_unfinished(figures) < 0:
            shortfall += unfinished.value or 0
        return shortfall

    def has_too_many_unfinished(self, figures: Iterable[Figure]) -> bool:
        """Whether unfinished games alone keep it from being met."""
        return self._room_for_unfinished(figures) < 1

    def excess(self, value: float) -> float:
        """How far a value lies outside the bounds."""
        below = 0 if self.min is None else self.min - value
        above = 0 if self.max is None else value - self.max
        return max(below, above, 0)

    def _room_for_unfinished(self, figures: Iterable[Figure]) -> float:
        unfinished, most = _unfinished(figures), self.quantity.most_unfinished
        if not (unfinished and most):
            return math.inf
        return Target(self.quantity, max=most)._room(unfinished)

    def _room(self, figure: Figure) -> float:
        metric, value = self.quantity.metric, figure.value
        if value is None:
            return -math.inf
        low, high = figure.estimate.ends
        # No count of games proves "never" or "always", so those bounds ask only that no game went against them.
        is_never = metric.smooth and value == low == 0
        is_always = metric.smooth and metric.unit == SHARE and value == 1
        may_be_negative = metric.own and metric.unit != SHARE and not is_never
        room = math.inf
        # An end that lies on a bound, as a percentile's can, cannot cross it by a little.
        if self.min is not None and low != self.min:
            holds_anyway = (self.min <= 0 <= low and not may_be_negative) or (is_always and self.min == 1)
            if not holds_anyway:
                room = _in_margins(value - self.min, outwards=value - low, inwards=high - value)
        if self.max is not None and high != self.max:
            holds_anyway = (metric.unit == SHARE and self.max == 1) or (is_never and self.max == 0)
            if not holds_anyway:
                room = min(room, _in_margins(self.max - value, outwards=high - value, inwards=value - low))
        return room


def _in_margins(inside: float, outwards: float, inwards: float) -> float:
    """An estimate's distance `inside` a bound, over its interval's margin towards that bound."""
    margin = outwards if inside >= 0 else inwards
    if not margin:
        return math.inf if inside >= 0 else -math.inf
    return inside / margin


def resolved(targets: Iterable[Target], printed: Iterable[Figure]) -> list[Target]:
    """The targets, with numbers where they name the printed rules, which have these figures."""
    figures = list(printed)
    return [target.resolved(figures) for target in targets]


def overall(targets: Iterable[Target], figures: Collection[Figure], stretch: float = 1) -> str:
    """The worst of the verdicts on several targets."""
    verdicts = {target.verdict(figures, stretch) for target in targets}
    return next((verdict for verdict in (MISSED, UNDEFINED, CLOSE) if verdict in verdicts), MET)


def total_shortfall(targets: Iterable[Target], figures: Collection[Figure]) -> float:
    """How far figures are from meeting all the targets."""
    return sum(target.shortfall(figures) for target in targets)


def shared_stretch(settings: int) -> float:
    """How far to stretch each interval so that so many settings share the risk of one (Bonferroni)."""
    return stretch_for(ONE_SIDED_RISK / settings)


def read_bound(quantity: Quantity, key: str, value: object) -> float:
    """A number that a figure is held to, as typed under `key`."""
    metric, number = quantity.metric, values.as_number(value)
    if metric.unit == SHARE:
        if number is not None and 0 <= number <= 1:
            return number
        allowed = 'a share from 0 to 1, such as 0.02 or "2%"'
    else:
        may_be_share = metric.own and metric.unit != "%"  # only a sample of games will tell
        if number is not None and abs(number) <= sys.float_info.max and (may_be_share or "%" not in str(value)):
            return number
        allowed = with_unit("a number", metric.unit)
    raise InputError(f"{key} = {shown(value)} is not allowed. It must be {allowed}.", key)


def read_targets(game: Descriptor, table: Typed) -> tuple[Target, ...]:
    """The targets of a table [targets]."""
    bounds: dict[Quantity, dict[str, float]] = {}
    printed: defaultdict[Quantity, list[str]] = defaultdict(list)
    for key, value in flatten(table, what="targets"):
        stem, _, spelling = key.rpartition(".")
        if not stem or spelling.isdigit():
            is_share = read_quantity(game, key).metric.unit == SHARE
            example = "min = 0.2, max = 0.3" if is_share else "min = 1, max = 2"
            raise InputError(f"the target on {key} needs a min, a max or both: {key} = {{ {example} }}.", key)
        quantity = read_quantity(game, stem)
        end = names.choose(spelling, ("min", "max"), "bound", key)
        ends = bounds.setdefault(quantity, {})
        if end in (*ends, *printed[quantity]):
            raise InputError(f"{key} is given twice.", key)
        if isinstance(value, str) and names.find(value, [PRINTED]):
            printed[quantity].append(end)
            continue
        ends[end] = read_bound(quantity, key, value)
        if isinstance(value, str) and quantity.metric.unit != SHARE:
            values.as_whole(value)  # asks about 1.500
        if ends.get("min", -math.inf) > ends.get("max", math.inf):
            raise InputError(f"the target on {stem} has its min above its max, so nothing can meet it.", key)
    return tuple(Target(each, ends.get("min"), ends.get("max"), tuple(printed[each])) for each, ends in bounds.items())


def targets_table(targets: Iterable[Target]) -> Json:
    """The inverse of `read_targets`."""
    table = {}
    for target in targets:
        ends = {"min": target.min, "max": target.max} | dict.fromkeys(target.printed_ends, PRINTED)
        table[target.quantity.key] = {end: bound for end, bound in ends.items() if bound is not None}
    return table
