"""A difference between two runs as a typed finding: whether it is real, how much it matters, and its side effects."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from ...analysis.differences import LEAST_RATIO, NOISE, RISK, independent, least_change
from ...experiment.goals.targets import Focus
from ...measure.metrics import ON_TIME
from ...measure.statistics import Estimate
from ...store.records import Row, RunRecord, Study
from ..phrases.amounts import amount, bound_phrase, clause, estimate_of, is_ruled_out, metric_words, unwon_share

TIME, FAIRNESS = "time", "fairness"
_LARGEST = "the largest side effect is that "
_PER_GAME = "per game"
_RAREST = 0.05  # times a game: a smaller change goes unseen at the table, whatever its ratio
_IN_STEP = math.log(1.25)


class Change(NamedTuple):
    focus: Focus
    before: RunRecord
    after: RunRecord
    estimate: Estimate
    is_clear: bool  # of noise

    @property
    def _least(self) -> float:
        before, after = (estimate_of(run, self.focus).value for run in (self.before, self.after))
        return least_change(self.focus.metric.unit, before, after) or LEAST_RATIO  # seen on neither side

    @property
    def amount(self) -> float:
        """In the metric's own unit, up or down."""
        return abs(self.estimate.value or 0)

    @property
    def size(self) -> float:
        """On the scale of `audit`, where 1 is the least that matters."""
        return self.amount / self._least

    @property
    def largest_size(self) -> float:
        """That its interval allows."""
        return self.estimate.reach / self._least

    @property
    def is_real(self) -> bool:
        return self.is_clear and self.size >= 1

    @property
    def rises(self) -> bool:
        return (self.estimate.value or 0) > 0

    @property
    def is_skewed(self) -> bool:
        """By many unfinished games on a side."""
        return _is_skewed(self.focus, (self.before, self.after))


def _is_skewed(focus: Focus, runs: Iterable[RunRecord]) -> bool:
    return any(focus.is_skewed(run.figures) or unwon_share(focus, run) for run in runs)


def can_tell(study: Study, focus: Focus, run: RunRecord) -> bool:
    is_void = family(focus) == FAIRNESS and run.figures.get("unfinished").value == 1  # nobody won
    return estimate_of(run, focus).value is not None and not (is_void or is_ruled_out(study, focus, run))


def change_in(study: Study, focus: Focus, before: RunRecord, after: RunRecord, looks: int = 1) -> Change | None:
    """One that was picked from many `looks` must clear a higher bar."""
    if not (can_tell(study, focus, before) and can_tell(study, focus, after)):
        return None
    # Games that nobody wins take from every seat alike, and that is no unfairness.
    sides = (estimate_of(run, focus).scaled(1 / (1 - unwon_share(focus, run))) for run in (before, after))
    estimate, chance = independent(*sides)
    shown = (estimate_of(after, focus).value or 0) - (estimate_of(before, focus).value or 0)
    return Change(focus, before, after, estimate, chance * looks < RISK and shown * (estimate.value or 0) > 0)


def every_change(study: Study, before: RunRecord, after: RunRecord, judged: Iterable[Row] = ()) -> list[Change]:
    """Those that were `judged` on shared luck keep that verdict."""
    rows, found = {row.figure[:2]: row for row in judged}, []
    for figure in after.figures:
        focus = Focus(study.game.metric(figure.metric), figure.seat)
        change, row = change_in(study, focus, before, after, len(after.figures)), rows.get(figure[:2])
        if change and row and not (change.is_skewed and family(focus) == FAIRNESS):
            change = change._replace(estimate=row.figure.estimate, is_clear=row.verdict != NOISE)
        if change and (before.players == after.players or not figure.seat):
            found.append(change)
    return found


def largest(changes: Iterable[Change | None]) -> Change | None:
    """Of those that are real."""
    real = (each for each in changes if each and each.is_real)
    return max(real, key=lambda each: (not each.is_skewed, each.size), default=None)


def family(focus: Focus) -> str:
    """Figures of one family tell one story."""
    name = focus.metric.name
    if not focus.metric.own and (name.startswith(("length", "minutes")) or name in (ON_TIME, "unfinished")):
        return TIME
    return FAIRNESS if focus.counts_wins else name


def time_change(changes: Iterable[Change]) -> Change | None:
    by_name = {each.focus.metric.name: each for each in changes}
    return by_name.get("minutes") or by_name.get("length")


def _growth(change: Change) -> float:
    before, after = (estimate_of(run, change.focus).value or 0 for run in (change.before, change.after))
    return math.log(after / before) if before > 0 < after else math.inf


def _is_worth_telling(study: Study, change: Change, time: Change | None) -> bool:
    """A count that only keeps step with the length of the game is the same fact again."""
    metric = change.focus.metric
    if metric.own or family(change.focus) == TIME or metric.unit not in (_PER_GAME, study.game.length_unit):
        return True
    in_step = time and time.is_real and abs(_growth(change) - _growth(time)) < _IN_STEP
    return change.amount >= _RAREST and not in_step


def side_effects(study: Study, changes: Sequence[Change], told: Collection[Focus]) -> list[Change]:
    """The largest of one pair of runs. Any real change in the time comes before it, as every reader asks for that."""
    time, silent = time_change(changes), set(map(family, told))
    top = largest(each for each in changes if family(each.focus) not in silent and _is_worth_telling(study, each, time))
    is_time_told = any(family(each) == TIME and each.metric.name != ON_TIME for each in told)
    if is_time_told or not (time and time.is_real):
        return [top] if top else []
    return [time, top] if top and family(top.focus) != TIME else [time]


def not_as_before(study: Study, change: Change) -> str:
    was = amount(study, change.focus, change.before, change.after, unit=False)
    return f"{'not' if was[0].isdigit() or was.startswith(('about', '-')) else 'against'} {was}"


def instead(study: Study, change: Change) -> str:
    """As in "a game takes 10 minutes, not 4.3"."""
    focus, before, after, *_ = change
    return f"{clause(study, focus, after, before)}, {not_as_before(study, change)}"


def among_finished(focus: Focus, runs: Iterable[RunRecord]) -> str:
    """What a bound must add, if many games have no winner."""
    return " in the games that finish" if _is_skewed(focus, runs) else ""


def no_change(study: Study, changes: Sequence[Change]) -> str:
    """Of one metric, with its bound."""
    focus, reach = changes[0].focus, max(each.estimate.reach for each in changes)
    among = among_finished(focus, (run for each in changes for run in (each.before, each.after)))
    told = focus if len({each.focus for each in changes}) == 1 else focus._replace(seat=None)
    return bound_phrase(study, focus, reach, f"change in {metric_words(study, told, 'a seat').noun}{among}")


def price_of(study: Study, pairs: Sequence[tuple[str, Sequence[Change]]], told: Collection[Focus]) -> str:
    """The largest side effect among pairs of runs, each with the words that place it."""
    found: list[tuple[Any, str, list[Change]]] = []
    for where, changes in pairs:
        if effects := side_effects(study, changes, told):
            found.append((max((not each.is_skewed, each.size) for each in effects), where, effects))
    if found:
        _, where, effects = max(found, key=lambda each: each[0])
        told_as = (("" if family(each.focus) == TIME else _LARGEST) + instead(study, each) for each in effects)
        return (f"{where.strip()}, " if where else "") + "; ".join(told_as)
    untold = [each for _, changes in pairs for each in changes if family(each.focus) not in set(map(family, told))]
    first = time_change(untold) or next((each for each in untold if family(each.focus) != TIME), None)
    bound = first and no_change(study, [each for each in untold if each.focus.metric == first.focus.metric])
    return f"none was found that matters, and {bound}" if bound else ""
