"""One figure in two runs: whether the difference is real, how much it matters, and what else changes with it."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ...analysis.differences import LEAST_RATIO, NOISE, RISK, independent, least_change
from ...experiment.goals.targets import Focus
from ...measure.metrics import ON_TIME
from ...measure.statistics import Estimate
from ...store.records import Row, RunRecord, Study
from ..phrases.amounts import (
    amount,
    bound_phrase,
    clause,
    estimate_of,
    is_ruled_out,
    metric_words,
    unwon_share,
    value_of,
)
from ..phrases.grammar import leading

TIME, FAIRNESS = "time", "fairness"
_RAREST = 0.05  # times a game: a smaller change goes unseen at the table, whatever its ratio
_IN_STEP = math.log(1.25)


class Change(NamedTuple):
    """The difference in one figure from one run to another."""

    focus: Focus
    before: RunRecord
    after: RunRecord
    estimate: Estimate
    is_clear: bool  # it stands out from noise

    @property
    def values(self) -> tuple[float, float]:
        """The figure before and after."""
        return value_of(self.before, self.focus), value_of(self.after, self.focus)

    @property
    def least(self) -> float:
        """The least change that would matter."""
        return least_change(self.focus.metric.unit, *self.values) or LEAST_RATIO  # seen on neither side

    @property
    def amount(self) -> float:
        """How far the figure moves, up or down, in its own unit."""
        return abs(self.estimate.value or 0)

    @property
    def size(self) -> float:
        """The amount on the scale of `audit`, where 1 is the least that matters."""
        return self.amount / self.least

    @property
    def is_real(self) -> bool:
        """Whether it is both clear and large enough to matter."""
        return self.is_clear and self.size >= 1

    @property
    def rises(self) -> bool:
        return (self.estimate.value or 0) > 0

    @property
    def family(self) -> str:
        return family(self.focus)

    @property
    def is_skewed(self) -> bool:
        """Whether a side has so many unfinished games that its figure misleads."""
        return _is_skewed(self.focus, (self.before, self.after))

    @property
    def weight(self) -> tuple[bool, float]:
        """What changes are ranked by."""
        return not self.is_skewed, self.size


def _is_skewed(focus: Focus, runs: Iterable[RunRecord]) -> bool:
    return any(focus.is_skewed(run.figures) or unwon_share(focus, run) for run in runs)


def family(focus: Focus) -> str:
    """TIME, FAIRNESS or else the metric's name. Figures of one family tell one story."""
    name = focus.metric.name
    if not focus.metric.own and (name.startswith(("length", "minutes")) or name in (ON_TIME, "unfinished")):
        return TIME
    return FAIRNESS if focus.counts_wins else name


def can_tell(study: Study, focus: Focus, run: RunRecord) -> bool:
    """Whether a run's figure says anything: it is defined, and not true by construction."""
    nobody_won = family(focus) == FAIRNESS and run.unfinished == 1
    return estimate_of(run, focus).value is not None and not (nobody_won or is_ruled_out(study, focus, run))


def change_between(focus: Focus, before: RunRecord, after: RunRecord, looks: int) -> Change:
    """The change in a figure that both runs have. One that is picked from many `looks` must clear a higher bar."""
    # Games that nobody wins take from every seat alike, and that is no unfairness.
    sides = (estimate_of(run, focus).scaled(1 / (1 - unwon_share(focus, run))) for run in (before, after))
    estimate, chance = independent(*sides)
    shown = value_of(after, focus) - value_of(before, focus)
    return Change(focus, before, after, estimate, chance * looks < RISK and shown * (estimate.value or 0) > 0)


def change_in(study: Study, focus: Focus, before: RunRecord, after: RunRecord, looks: int = 1) -> Change | None:
    """The change in a figure, if it says anything in both runs."""
    if can_tell(study, focus, before) and can_tell(study, focus, after):
        return change_between(focus, before, after, looks)
    return None


def every_change(study: Study, before: RunRecord, after: RunRecord, judged: Iterable[Row] = ()) -> list[Change]:
    """The change in each figure. Those that were `judged` on shared luck keep that estimate and that verdict."""
    rows = {row.figure[:2]: row for row in judged}
    changes = []
    for metric, seat, *_ in after.figures:
        change = change_in(study, study.focus(metric, seat), before, after, len(after.figures))
        if not change or (seat and before.players != after.players):
            continue
        row = rows.get((metric, seat))
        if row and not (change.is_skewed and change.family == FAIRNESS):
            change = change._replace(estimate=row.figure.estimate, is_clear=row.verdict != NOISE)
        changes.append(change)
    return changes


def of_metric(changes: Iterable[Change], name: str) -> list[Change]:
    """The changes in one metric."""
    return [each for each in changes if each.focus.metric.name == name]


def largest(changes: Iterable[Change | None]) -> Change | None:
    """The largest of those that are real."""
    return max((each for each in changes if each and each.is_real), key=lambda each: each.weight, default=None)


def time_change(changes: Iterable[Change]) -> Change | None:
    """The change in the minutes, or else in the length."""
    by_name = {each.focus.metric.name: each for each in changes}
    return by_name.get("minutes") or by_name.get("length")


def _growth(change: Change) -> float:
    before, after = change.values
    return math.log(after / before) if before > 0 < after else math.inf


def _is_worth_telling(study: Study, change: Change, time: Change | None) -> bool:
    """A count that only keeps step with the length of the game is the same fact again."""
    metric = change.focus.metric
    if metric.own or change.family == TIME or metric.unit not in ("per game", study.game.length_unit):
        return True
    in_step = time and abs(_growth(change) - _growth(time)) < _IN_STEP
    return change.amount >= _RAREST and not in_step


def _side_effects(study: Study, changes: Sequence[Change], told: Collection[Focus]) -> list[Change]:
    """The largest side effect in one pair of runs. A real change in the time comes first, as every reader asks that."""
    time = largest([time_change(changes)])
    top = largest(each for each in _untold(changes, told) if _is_worth_telling(study, each, time))
    is_time_told = any(family(each) == TIME and each.metric.name != ON_TIME for each in told)
    if is_time_told or not time:
        return [top] if top else []
    return [time, top] if top and top.family != TIME else [time]


def _untold(changes: Iterable[Change], told: Collection[Focus]) -> list[Change]:
    return [each for each in changes if each.family not in map(family, told)]


def _side_effect_clause(study: Study, change: Change) -> str:
    opening = "" if change.family == TIME else "the largest side effect is that "
    return opening + instead(study, change)


def price_of(study: Study, pairs: Sequence[tuple[str, Sequence[Change]]], told: Collection[Focus]) -> str:
    """The largest side effect among pairs of runs, or else a bound. Each pair comes with the words that place it."""
    found = [(where, _side_effects(study, changes, told)) for where, changes in pairs]
    top = largest(each for _, effects in found for each in effects)
    for where, effects in found:
        if top in effects:
            return leading(where) + "; ".join(_side_effect_clause(study, each) for each in effects)
    untold = _untold((each for _, changes in pairs for each in changes), told)
    first = time_change(untold) or next((each for each in untold if each.family != TIME), None)
    if not first:
        return ""
    return f"none was found that matters, and {no_change(study, of_metric(untold, first.focus.metric.name))}"


def as_before(study: Study, change: Change) -> str:
    """The figure before the change, without its unit, for a sentence that has the one after."""
    return amount(study, change.focus, change.before, change.after, unit=False)


def not_as_before(study: Study, change: Change) -> str:
    """As in "not 4.3"."""
    was = as_before(study, change)
    return f"{'not' if was[0].isdigit() or was.startswith(('about', '-')) else 'against'} {was}"


def as_after(study: Study, change: Change) -> str:
    """As in "a game takes 10 minutes"."""
    return clause(study, change.focus, change.after, change.before)


def instead(study: Study, change: Change) -> str:
    """As in "a game takes 10 minutes, not 4.3"."""
    return f"{as_after(study, change)}, {not_as_before(study, change)}"


def more_or_less(study: Study, change: Change) -> str:
    """As in "longer games"."""
    words = metric_words(study, change.focus)
    return words.more if change.rises else words.less


def among_finished(focus: Focus, runs: Iterable[RunRecord]) -> str:
    """What a bound must add if many games have no winner."""
    return " in the games that finish" if _is_skewed(focus, runs) else ""


def no_change(study: Study, changes: Sequence[Change]) -> str:
    """The bound on changes in one metric: "any change in table time is under 0.2 minutes"."""
    focus = changes[0].focus
    if any(each.focus != focus for each in changes):
        focus = focus._replace(seat=None)
    reach = max(each.estimate.reach for each in changes)
    among = among_finished(focus, (run for each in changes for run in (each.before, each.after)))
    return bound_phrase(study, focus, reach, f"change in {metric_words(study, focus, 'a seat').noun}{among}")
