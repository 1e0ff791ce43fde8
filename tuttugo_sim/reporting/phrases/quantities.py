"""Metrics and their figures in the game's words."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...analysis.differences import least_change
from ...engine.definition.words import MetricWords
from ...experiment.goals.targets import MOST_UNFINISHED, Quantity
from ...measure.metrics import ON_TIME, SHARE, Metric
from ...measure.rounding import Rounded, at_most, plainly
from ...measure.statistics import Estimate
from ...measure.wording import UNDEFINED, display_scale, rounded, with_unit
from ...play.runs import why_undefined
from ...store.records import RunRecord, Study
from .grammar import filled, spaced
from .policies import seat_with_its_play

TIME, FAIRNESS = "time", "fairness"  # families of metrics that tell one story
MEAN_TIMES = ("minutes", "length")
LEFT_OUT, RULED_OUT = "*", "–"  # marks in a cell
_FEW = 8
_LONGER, _SHORTER = "longer games", "shorter games"


def _over_in(noun: str, games: str) -> MetricWords:
    return MetricWords(noun, f"{games} over in")


_COMMON = {
    "win_rate": MetricWords("{seat}'s wins", "{seat} wins"),
    "seat_gap": MetricWords("the gap between seats", "the best seat leads the worst by", "win(s) in 100"),
    "unfinished": MetricWords("unfinished games", "play is cut off unfinished in"),
    "length": MetricWords("game length", "a game lasts"),
    "length_sd": MetricWords("the spread of game lengths", "game length varies by"),
    "length_p10": _over_in("the length of a short game", "one game in ten is"),
    "length_p50": _over_in("the length of a typical game", "half of the games are"),
    "length_p90": _over_in("the length of a long game", "nine games in ten are"),
    "length_p99": _over_in("the length of a very long game", "99 games in 100 are"),
    "minutes": MetricWords("table time", "a game takes"),
    "minutes_p90": _over_in("the time of a long game", "nine games in ten are"),
    ON_TIME: MetricWords("games on time", "play takes the time on the box in"),
    "lead_changes": MetricWords("lead changes", "the lead changes", "time(s) a game"),
}


def _words_for(study: Study, metric: Metric) -> MetricWords:
    """The game's words for a metric, or else some that are made from its label."""
    if metric.name == ON_TIME and study.main.rules["box_minutes"] and study.has_one_box:
        span = "{:,g} to {:,g} minutes".format(*study.main.rules["box_minutes"])
        return MetricWords(f"games of {span}", f"play takes the {span} on the box in")
    known = _COMMON.get(metric.name) or study.game.words.metrics.get(metric.name)
    if known and not metric.own:
        return known
    label = spaced(metric.label) + (" for {seat}" if metric.per_seat else "")
    says = f"“{label}” holds in" if metric.own and metric.unit == SHARE else f"{label} is"
    return MetricWords(label, says)


def _unit_words(unit: str) -> str:
    if unit == SHARE:
        return "game(s) in 100"
    if unit.isalpha() and unit.endswith("s") and not unit.endswith("ss"):
        return f"{unit[:-1]}(s)"
    return spaced(unit)


def spread_of(estimates: Iterable[Estimate]) -> float:
    """The distance from the lowest of some estimates to the highest."""
    values = [each.value for each in estimates if each.value is not None] or [0]
    return max(values) - min(values)


def number_and_doubt(figure: Rounded) -> tuple[str, str]:
    """A figure for a sentence, "about 4", and what must follow its unit: " (give or take 2)"."""
    if figure.leeway == "?":
        return figure.digits, " (from too few games to be sure)"
    if figure.leeway:
        return figure.digits, f" (give or take {figure.leeway})"
    return f"about {figure.digits}" if figure.is_loose else figure.digits, ""


@dataclass(unsafe_hash=True)
class StudyQuantity:
    """A metric, or one seat's figure of it, as a study reports it. It reads a run's figure, and puts it in words."""

    study: Study = field(compare=False, repr=False)
    name: str  # of the metric
    seat: int | None = None

    def __post_init__(self) -> None:
        study, name = self.study, self.name
        self.metric = metric = study.game.metric(name)
        self.bare = Quantity(metric, self.seat)  # as a target or `show` names it
        self.unit = metric.unit
        self.scale = display_scale(metric.unit)
        self.plot_name = self.bare.key.replace(".", "_")
        self.family = FAIRNESS if self.bare.counts_wins else name
        if not metric.own and name.startswith((*MEAN_TIMES, ON_TIME, "unfinished")):
            self.family = TIME

        self._words = _words_for(study, metric)
        self._seat_name = f"seat {self.seat}" if self.seat else "each seat"
        self.noun, self.says, unit = (text.replace("{seat}", self._seat_name) for text in self._words[:3])
        self.unit_words = unit or _unit_words(metric.unit)
        targets = (target for target in study.targets if target.quantity.metric == metric)
        self._bounds = [end for target in targets for end in target[1:] if end is not None]

    @classmethod
    def of(cls, study: Study, quantity: Quantity) -> "StudyQuantity":
        """The one that a target, an objective or `show` names."""
        return cls(study, quantity.metric.name, quantity.seat)

    def for_seat(self, seat: int | None) -> "StudyQuantity":
        """The same metric for another seat, or for all."""
        return StudyQuantity(self.study, self.name, seat)

    # A run's figure

    def estimate(self, run: RunRecord) -> Estimate:
        """A run's figure with its interval."""
        return run.figures.get(self.name, self.seat)

    def value(self, run: RunRecord) -> float:
        """A run's figure, or 0 if it is undefined."""
        return self.estimate(run).value or 0

    def is_defined(self, run: RunRecord) -> bool:
        """Whether a run has the figure."""
        return self.estimate(run).value is not None

    def is_ruled_out(self, run: RunRecord) -> bool:
        """Whether a run's figure is true by construction, and so no finding."""
        return self.value(run) in (0, 1) and self.study.game.words.rules_out(run.rules, self.name)

    def is_telling(self, run: RunRecord) -> bool:
        """Whether a run's figure says anything: it is defined, and not true by construction."""
        nobody_won = self.family == FAIRNESS and run.unfinished == 1
        return self.is_defined(run) and not (nobody_won or self.is_ruled_out(run))

    def left_out(self, run: RunRecord) -> float:
        """The share of a run's games that the figure leaves out, as they never finished."""
        return run.unfinished if self.bare.leaves_out_unfinished else 0

    def unwon(self, run: RunRecord) -> float:
        """The share of a run's games that nobody won, if it is enough to shrink the figure."""
        return run.unfinished if self.family == FAIRNESS and run.unfinished > MOST_UNFINISHED else 0

    def is_skewed(self, runs: Iterable[RunRecord]) -> bool:
        """Whether any of the runs has so many unfinished games that its figure misleads."""
        return any(self.left_out(run) > MOST_UNFINISHED or self.unwon(run) for run in runs)

    # Sentences

    def more_or_less(self, rises: bool) -> str:
        """What a rise or a fall amounts to, as in "longer games"."""
        text = f"fewer {self.noun}"
        if rises:
            text = f"more {self.noun}"
        return text.replace("{seat}", seat_with_its_play(self.study, self.seat) if self.seat else self._seat_name)

    def in_unit(self, number: str) -> str:
        """As in "4.3 minutes"."""
        return filled(f"{{}} {self.unit_words}", number).strip()

    def _rounded(self, estimate: Estimate, spread: float, *bounds: float) -> Rounded:
        ends = [*bounds, *self._bounds]
        if self.unit == SHARE:
            ends.append(1)
        return plainly(estimate.scaled(self.scale), self.scale * spread, [self.scale * end for end in ends])

    def phrase(self, estimate: Estimate, other: Estimate | None = None, unit: bool | str = True) -> str:
        """An estimate for a sentence, with its own unit, with none, or with the text that is given as `unit`.

        Rounding never makes it look equal to the `other`, or puts it on the wrong side of that.
        """
        if other and other.value is not None:
            halfway = ((estimate.value or 0) + other.value) / 2
            figure = self._rounded(estimate, spread_of([estimate, other]), halfway)
        else:
            figure = self._rounded(estimate, 0)
        number, doubt = number_and_doubt(figure)
        # No number of games proves a target of "never" or "always".
        if not doubt and self.unit == SHARE and estimate.value in {0, 1}.intersection(self._bounds) and estimate.margin:
            doubt = f" (any exceptions are under {at_most(100 * estimate.margin)} in 100)"
        if unit is True:
            return self.in_unit(number) + doubt
        return f"{number}{unit or ''}{doubt}"

    def why_undefined(self, run: RunRecord) -> str:
        """As in "undefined, as no game finished"."""
        return f"{UNDEFINED}, as {why_undefined(run.figures, self.name, self.seat)}"

    def amount(self, run: RunRecord, other: RunRecord | None = None, unit: bool | str = True) -> str:
        """A run's figure, as in "28 games in 100", with what unfinished games do to it."""
        if not self.is_defined(run):
            return self.why_undefined(run)
        text = self.phrase(self.estimate(run), self.estimate(other) if other else None, unit)
        share = rounded(run.unfinished, SHARE, 2)
        if self.unwon(run):
            return f"{text} (with {share} of games never finished)"
        if self.left_out(run):
            return f"{text} (leaving out the {share} of games that never finished)"
        return text

    def clause(self, run: RunRecord, other: RunRecord | None = None) -> str:
        """As in "a game takes 4.3 minutes"."""
        opening = self.says if self.is_defined(run) else f"the figure for {self.noun} is"
        return f"{opening} {self.amount(run, other)}"

    def bound(self, reach: float, what: str = "change") -> str:
        """What goes with every "no effect": "any change is under 0.2 minutes"."""
        if math.isinf(reach) or (self.unit == SHARE and reach >= 1):
            return f"there are too few games to rule out any {what}"
        if not reach:
            return f"no {what} was seen at all"
        return f"any {what} is under {self.in_unit(at_most(reach * self.scale))}"

    # Tables

    @property
    def heading(self) -> str:
        """That of a column or an axis, with the unit."""
        unit = self.unit_words.replace("(s)", "s").removeprefix("times ")
        if unit.endswith("in 100"):
            unit = "in 100"
        noun = self.noun.removeprefix("the ")
        return with_unit(noun, "" if unit in noun else unit)

    def cell(self, estimate: Estimate, spread: float = 0) -> str:
        """An estimate for a table. A difference of `spread` shows, if the interval allows."""
        if estimate.value is None:
            return UNDEFINED
        digits, _, leeway = self._rounded(estimate, spread)
        return f"{digits} ± {leeway}" if leeway else digits

    def _spread_to_show(self, runs: Iterable[RunRecord]) -> float:
        """The difference that a column should show. Of a few figures, no two that really differ may look alike."""
        known = list(map(self.estimate, sorted(filter(self.is_defined, runs), key=self.value)))
        spread = spread_of(known) / 2
        if len(known) <= _FEW:
            for pair in itertools.pairwise(known):
                low, high = (self._rounded(each, spread).digits for each in pair)
                if low == high and spread_of(pair) > least_change(self.unit, pair[0].value):
                    return spread_of(pair)
        return spread

    def cells(self, runs: Sequence[RunRecord | None], spread: float = 0) -> list[str]:
        """Each run's figure, rounded alike."""
        spread = spread or self._spread_to_show(filter(None, runs))
        texts = []
        for run in runs:
            if not run:
                texts.append("not played")
            elif self.is_ruled_out(run):
                texts.append(RULED_OUT)
            else:
                mark = LEFT_OUT if self.left_out(run) and self.is_defined(run) else ""
                texts.append(self.cell(self.estimate(run), spread) + mark)
        return texts

    def column(self, runs: Sequence[RunRecord | None], ending: str = "") -> list[str]:
        """The heading, with any `ending`, and each run's figure."""
        return [self.heading + ending, *self.cells(runs)]
