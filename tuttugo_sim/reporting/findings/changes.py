"""One figure in two runs: whether the difference is real, how much it matters, and what else changes with it."""

import math
from collections.abc import Collection, Iterable, Sequence

from ...analysis.differences import LEAST_RATIO, NOISE, RISK, independent, least_change
from ...measure.metrics import ON_TIME
from ...store.records import Row, RunRecord, Study
from ..phrases.grammar import leading
from ..phrases.quantities import FAIRNESS, TIME, StudyQuantity

_RAREST = 0.05  # times a game: a smaller change goes unseen at the table, whatever its ratio
_IN_STEP = math.log(1.25)


class Change:
    """The difference in a figure that two runs both have.

    One that is picked from many `looks` must clear a higher bar. One that was `judged` on shared luck keeps that
    estimate and that verdict.
    """

    def __init__(
        self, quantity: StudyQuantity, before: RunRecord, after: RunRecord, looks: int = 1, judged: Row | None = None
    ) -> None:
        self.quantity = quantity
        self.family = quantity.family
        self.before = before
        self.after = after
        self.values = old, new = quantity.value(before), quantity.value(after)

        if judged and not (self.is_skewed and self.family == FAIRNESS):
            estimate, self.is_clear = judged.figure.estimate, judged.verdict != NOISE
        else:
            # Games that nobody wins take from every seat alike, and that is no unfairness.
            sides = (quantity.estimate(run).scaled(1 / (1 - quantity.unwon(run))) for run in (before, after))
            estimate, chance = independent(*sides)
            self.is_clear = chance * looks < RISK and (new - old) * (estimate.value or 0) > 0
        self.estimate = estimate
        self.reach = estimate.reach  # the largest that its interval allows
        self.rises = (estimate.value or 0) > 0
        self.amount = abs(estimate.value or 0)
        self.least = least_change(quantity.unit, old, new) or LEAST_RATIO  # that would matter
        self.size = self.amount / self.least
        self.is_real = self.is_clear and self.size >= 1  # it stands out from noise, and matters

    @property
    def is_skewed(self) -> bool:
        """Whether a side has so many unfinished games that its figure misleads."""
        return self.quantity.is_skewed((self.before, self.after))

    @property
    def weight(self) -> tuple[bool, float]:
        """What changes are ranked by."""
        return not self.is_skewed, self.size

    @property
    def direction(self) -> str:
        """As in "longer games"."""
        return self.quantity.more_or_less(self.rises)

    @property
    def was(self) -> str:
        """The figure before, without its unit, for a sentence that has the one after."""
        return self.quantity.amount(self.before, self.after, unit=False)

    @property
    def clause(self) -> str:
        """The figure after: "a game takes 10 minutes"."""
        return self.quantity.clause(self.after, self.before)

    @property
    def instead(self) -> str:
        """Both figures: "a game takes 10 minutes, not 4.3"."""
        return f"{self.clause}, {'against' if self.was.startswith('under') else 'not'} {self.was}"


def change_in(quantity: StudyQuantity, before: RunRecord, after: RunRecord, looks: int = 1) -> Change | None:
    """The change in a figure, if it says anything in both runs."""
    if quantity.is_telling(before) and quantity.is_telling(after):
        return Change(quantity, before, after, looks)
    return None


def real_change(quantity: StudyQuantity, before: RunRecord | None, after: RunRecord) -> Change | None:
    """The change in a figure, if it is both clear and large enough to matter."""
    return largest([change_in(quantity, before, after)]) if before else None


def every_change(study: Study, before: RunRecord, after: RunRecord, judged: Iterable[Row] = ()) -> list[Change]:
    """The change in each figure that says anything. A seat's figures are compared only at tables of one size."""
    rows = {row.figure[:2]: row for row in judged}
    changes = []
    for metric, seat, *_ in after.figures:
        quantity = StudyQuantity(study, metric, seat)
        if quantity.is_telling(before) and quantity.is_telling(after) and (not seat or before.players == after.players):
            changes.append(Change(quantity, before, after, len(after.figures), rows.get((metric, seat))))
    return changes


def of_metric(changes: Iterable[Change], name: str) -> list[Change]:
    """The changes in one metric."""
    return [each for each in changes if each.quantity.name == name]


def of_time(changes: Collection[Change]) -> list[Change]:
    """The changes in the minutes, or else in the length."""
    return of_metric(changes, "minutes") or of_metric(changes, "length")


def largest(changes: Iterable[Change | None]) -> Change | None:
    """The largest of those that are real."""
    return max((each for each in changes if each and each.is_real), key=lambda each: each.weight, default=None)


def no_change(changes: Sequence[Change]) -> str:
    """The bound on changes in one metric: "any change in table time is under 0.2 minutes"."""
    quantity = changes[0].quantity
    if any(each.quantity != quantity for each in changes):
        quantity = quantity.for_seat(None)
    what = f"change in {quantity.noun.replace('each seat', 'a seat')}"
    if any(each.is_skewed for each in changes):
        what += " in the games that finish"
    return quantity.bound(max(each.reach for each in changes), what)


def _growth(change: Change) -> float:
    before, after = change.values
    return math.log(after / before) if before > 0 < after else math.inf


def _is_worth_telling(change: Change, time: Change | None) -> bool:
    """A count that only keeps step with the length of the game is the same fact again."""
    quantity = change.quantity
    is_count = quantity.unit in ("per game", quantity.study.game.length_unit)
    if quantity.metric.own or change.family == TIME or not is_count:
        return True
    in_step = time and abs(_growth(change) - _growth(time)) < _IN_STEP
    return change.amount >= _RAREST and not in_step


def price_of(pairs: Iterable[tuple[str, Sequence[Change]]], told: Collection[StudyQuantity]) -> str:
    """The largest side effect among pairs of runs, or else a bound. Each pair comes with the words that place it.

    A real change in the time comes first, as every reader asks about that.
    """
    families = {each.family for each in told}
    is_time_told = any(each.family == TIME and each.name != ON_TIME for each in told)
    untold = []
    prices: dict[Change, tuple[str, list[Change]]] = {}
    for where, changes in pairs:
        others = [each for each in changes if each.family not in families]
        untold += others
        time = largest(of_time(changes))
        top = largest(each for each in others if _is_worth_telling(each, time))
        effects = [time] if time and not is_time_told else []
        if top and not (effects and top.family == TIME):
            effects.append(top)
        prices |= dict.fromkeys(effects, (where, effects))

    top = largest(prices)
    if top:
        where, effects = prices[top]
        return leading(where) + "; ".join(each.instead for each in effects)
    bounded = of_time(untold) or [each for each in untold if each.family != TIME]
    if not bounded:
        return ""
    return f"none was found that matters, and {no_change(of_metric(bounded, bounded[0].quantity.name))}"
