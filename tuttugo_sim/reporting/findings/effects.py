"""What one swept key does to one figure, as a finding and in words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...base.rules import PLAYERS
from ...experiment.goals.targets import MOST_UNFINISHED
from ...experiment.sweep.keys import VARIANT
from ...measure.metrics import ON_TIME
from ...measure.wording import UNDEFINED
from ...store.records import RunRecord
from ..phrases.grammar import doing, leading, sentence, the
from ..phrases.keys import key_words
from ..phrases.quantities import StudyQuantity
from .changes import Change
from .sweep_grid import SweepGrid

_MOST_LINES = 60


@dataclass
class Trend:
    """How a figure moves along one line of the grid."""

    line: list[RunRecord]  # the runs that can be compared
    change: Change  # the largest: between the extremes of an ordered key, or else from the base or the first value
    reach: float  # the largest change that the intervals allow
    is_steady: bool = False  # the figure only rises, or only falls, as the key grows
    movers: Sequence[RunRecord] = ()  # where it is not steady, those that move it about as far
    turn: Sequence[RunRecord] = ()  # of an ordered key, those at a peak or a dip that neither end shares


class Effect:
    """What a key does to a figure, over the whole grid.

    The `trend` to tell is that at the main run, unless the effect shows only elsewhere. It is None if no two runs can
    be compared.
    """

    def __init__(self, grid: SweepGrid, key: str, quantity: StudyQuantity) -> None:
        self.grid = grid
        self.key = key
        self.quantity = quantity

        main, *others = lines = sorted(grid.lines_along(key), key=lambda line: grid.study.main not in line)
        looks = len(grid.keys) * len(grid.subjects)  # a page leads with the largest, which luck could pick
        sampled = (self._along(line, looks * len(lines)) for line in others[:: len(lines) // _MOST_LINES + 1])
        self.trends = trends = list(filter(None, [self._along(main, looks), *sampled]))

        real = [each for each in trends if each.change.is_real]
        self.is_real = bool(real)
        self.is_local = len({(each.is_steady, each.change.rises) for each in real}) > 1  # elsewhere it differs
        self.trend = max(real or trends, key=lambda each: (each.change.weight, each.change.amount), default=None)
        if real and real[0] is trends[0]:
            self.trend = real[0]

    def _along(self, line: list[RunRecord], looks: int) -> Trend | None:
        """Runs in which few games finish are used only if the others show nothing. The base variant always counts."""
        runs = list(filter(self.quantity.is_telling, line))
        base = self.key == VARIANT and self.grid.base_among(VARIANT, runs)
        whole = [run for run in runs if self.quantity.left_out(run) <= MOST_UNFINISHED or run is base]
        find = self._along_ordered if self.grid.is_ordered(self.key) else self._along_unordered
        if 1 < len(whole) < len(runs):
            trend = find(whole, looks)
            if trend.change.is_real:
                return trend
        return find(runs, looks) if len(runs) > 1 else None

    def _along_ordered(self, runs: list[RunRecord], looks: int) -> Trend:
        """A steady trend, a peak or a dip, or else the change between the extremes."""
        key, value = self.key, self.quantity.value
        runs = sorted(runs, key=lambda run: run.setting[key])
        change = partial(Change, self.quantity, looks=looks * math.comb(len(runs), 2))
        lowest, *_, highest = sorted(runs, key=value)
        from_extremes = [change(start, end) for start in (lowest, highest) for end in runs if end is not start]
        trend = Trend(runs, change(lowest, highest), max(each.reach for each in from_extremes))

        farthest, *_, last = runs
        overall = change(farthest, last)
        is_steady = overall.is_real
        for run in runs[1:]:
            if (value(run) > value(farthest)) == overall.rises:
                farthest = run
            elif change(farthest, run).is_real:  # it turns back on the way
                is_steady = False
        if is_steady:
            return replace(trend, change=overall, is_steady=True)

        real = [each for each in from_extremes if each.is_real]
        for tip in (highest, lowest):
            apart = {each.after for each in real if each.before is tip}
            if trend.change.is_real and {runs[0], last} <= apart:
                return replace(trend, turn=[run for run in runs if run not in apart])
        directions = {each.rises == (each.after.setting[key] > each.before.setting[key]) for each in real}
        return replace(trend, movers=[highest]) if len(directions) == 1 else trend

    def _along_unordered(self, runs: list[RunRecord], looks: int) -> Trend:
        """The largest change from the base rules, or from the first value."""
        start = self.grid.base_among(self.key, runs) or runs[0]
        changes = [Change(self.quantity, start, end, looks * (len(runs) - 1)) for end in runs if end is not start]
        top = max(changes, key=lambda each: (each.is_real, each.amount))
        alike = [each for each in changes if each.is_real and each.rises == top.rises and each.amount > top.amount / 2]
        return Trend(runs, top, max(each.reach for each in changes), movers=[each.after for each in alike])

    @property
    def where(self) -> str:
        """The other keys' values on the line of its trend."""
        return self.grid.where(self.trend.line[0], self.key) if self.trend else ""

    def headline(self) -> str:
        """The effect without its figures. "No effect" keeps a bound, which holds on every line."""
        grid, key, quantity, trend = self.grid, self.key, self.quantity, self.trend
        noun, words = quantity.noun, key_words(grid.study, key)
        if not trend:
            for run in filter(quantity.is_telling, grid.study.runs):
                alone = f"no other {words.noun} tried has such a figure"
                return f"{leading(grid.where(run))}{quantity.clause(run)}, and {alone}"
            return f"the effect of {the(words.noun)} on {noun} is {UNDEFINED}, as no setting has such a figure"

        if not self.is_real:
            what = "effect that matters" if trend.change.is_clear else "clear effect"
            among = " in the games that finish" if quantity.is_skewed(trend.line) else ""
            bound = quantity.bound(max(each.reach for each in self.trends))
            return f"changing {the(words.noun)} has no {what} on {noun}{among}: {bound}"

        where = leading(self.where) if self.is_local else ""
        if trend.turn:
            turns = "peak" if trend.change.after in trend.turn else "dip"
            return f"{where}{doing(noun, turns)} with {grid.values_phrase(key, trend.turn)}"
        if not (trend.is_steady or trend.movers):
            return f"{where}{doing(noun, 'move')} both up and down with {the(words.noun)}"
        cause = words.more if trend.is_steady else grid.values_phrase(key, trend.movers)
        return f"{where}{doing(cause, 'give')} {trend.change.direction}"

    def finding(self) -> str:
        """The effect as a sentence, with the figures that show it."""
        if self.trend and self.is_real:
            where = "" if self.is_local else leading(self.where)  # or the headline has it
            return sentence(f"{self.headline()}: {where}{self.proof(self.trend.change)}")
        return sentence(self.headline())

    def proof(self, change: Change) -> str:
        """The figures at both ends of a change, each with its value of the key."""
        new, old = (self.grid.values_phrase(self.key, [run]) for run in (change.after, change.before))
        return f"{change.clause} with {new}, against {change.was} with {old}"


def _can_be_news(key: str, quantity: StudyQuantity) -> bool:
    """By construction, a seat's wins fall as the table grows, and the clock changes no game."""
    if key.startswith("pace."):
        return quantity.name == ON_TIME or quantity.unit == "minutes" or quantity.metric.own
    if key.startswith("box_minutes"):
        return quantity.name == ON_TIME
    return (key, quantity.name) != (PLAYERS, "win_rate")


def effects_on(grid: SweepGrid, quantity: StudyQuantity) -> Iterator[Effect]:
    """The effect on a figure of each key for which that can be news."""
    return (Effect(grid, key, quantity) for key in grid.keys if _can_be_news(key, quantity))
