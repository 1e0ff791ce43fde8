"""A fitted pace, in words and tables."""

from functools import partial

from ...analysis.playtests.calibrate import Calibrated
from ...analysis.playtests.plausibility import IMPLAUSIBLE, PLAUSIBLE, Check
from ...measure.metrics import SHARE
from ...measure.wording import counted, rounded, setting_text
from ..text_table import TextTable

_MOST_SETTINGS = 30
_WIDEST = 100
_ODD_FACTOR = 8  # beyond it either way, the unit is likelier to be wrong than the pace


_short = partial(rounded, digits=2)


def _times(factor: float) -> str:
    return f"{factor:.2f}" if 0.9 < factor < 1.1 else _short(factor)


def _interval(fit: Calibrated) -> tuple[float, float] | None:
    """The factor's interval, unless it is too wide to tell a reader anything."""
    low, high = fit.factor.low, fit.factor.high
    return (low, high) if low and high and high < _WIDEST * low else None


def _verdict(fit: Calibrated) -> str:
    times = _times(fit.factor.value or 0)
    took = f"Your {counted(fit.games, 'game')} took {times} times as long as the assumed pace says"
    interval = _interval(fit)
    if not interval:
        return f"There are too few games to tell whether the minutes are right. {took}."
    low, high = interval
    span = f"between {_times(low)} and {_times(high)} times"
    if low <= 1 <= high:
        return f"The minutes may be right. {took}, but the truth could be anywhere {span}."
    return f"The minutes are too {'low' if low > 1 else 'high'}. {took}. The truth is very likely {span}."


def _seconds(seconds: float) -> str:
    """Seconds, rounded as a pace key takes them."""
    return f"{round(seconds, 1 if seconds >= 2 else 2):g}"


def _length_finding(check: Check | None, unit: str) -> str:
    if not check:
        return "The sheet has no lengths to hold against the model."
    means = f"{_short(check.observed[0], unit)} a game, against the model's {_short(check.expected[0])}"
    if check.verdict == PLAUSIBLE:
        undetectable = _short(check.undetectable, SHARE)
        return f"The lengths are plausible: {means}. A difference of under {undetectable} would not show."
    if check.verdict != IMPLAUSIBLE:
        return f"There are too few games to tell whether the lengths are plausible: {means}."
    fault = "they vary far more than the model's" if check.in_spread else means
    return f"The lengths are not plausible: {fault}. Check the rules and the policy, or the minutes will still be off."


def _winner_finding(check: Check | None) -> str:
    if not check:
        return "The sheet has no winning seats to hold against the model."
    seats = range(len(check.observed))
    seat = max(seats, key=lambda n: (check.observed[n] - check.expected[n]) ** 2 / max(check.expected[n], 1e-9))
    wins = (
        f"seat {seat + 1} won {check.observed[seat]:,.0f} of {counted(check.games, 'game')}, "
        f"against the model's {_short(check.expected[seat])}"
    )
    if check.verdict == PLAUSIBLE:
        hidden = f"A seat's edge of under {max(100 * check.undetectable, 1):.0f} wins in 100 would not show"
        return f"The winners are plausible: at the furthest, {wins}. {hidden}."
    if check.verdict == IMPLAUSIBLE:
        return f"The winners are not plausible: {wins}. Check the rules, and whether a stronger player kept one seat."
    return f"There are too few games to tell whether the winners are plausible: {check.games:,} with a winning seat."


def findings(fit: Calibrated) -> list[str]:
    """The sentences that open the answer, with the verdict first."""
    sets = " ".join(f"--set pace.{name}={_seconds(seconds)}" for name, seconds in fit.pace.items())
    found = [_verdict(fit), f"To use your pace: {sets}"]
    if not 1 / _ODD_FACTOR < (fit.factor.value or 0) < _ODD_FACTOR:
        found.append("That is so far off that the sheet may hold seconds, hours or days where minutes are meant.")
    return [*found, _length_finding(fit.lengths, fit.length_unit), _winner_finding(fit.winners)]


def _pace_table(fit: Calibrated) -> TextTable:
    ends = _interval(fit) or ()
    rows = []
    for name, assumed in fit.assumed.items():
        interval = " to ".join(_seconds(assumed * end) for end in ends)
        rows.append([f"pace.{name}", f"{assumed:g}", _seconds(fit.pace[name]), interval or "too few games"])
    return TextTable("The pace, in seconds", ["key", "assumed", "yours", "95% interval"], rows)


def _games_table(fit: Calibrated) -> TextTable:
    rows = [
        [setting_text(each.rules) or "all", f"{each.games:,}", f"{each.observed:,.1f}", f"{each.expected:,.1f}"]
        for each in fit.settings
    ]
    return TextTable("Minutes a game", ["rules", "games", "yours", "expected"], rows).abridged(_MOST_SETTINGS)


def tables(fit: Calibrated) -> list[TextTable]:
    """The tables of the pace, and of the minutes under each set of rules."""
    return [_pace_table(fit), _games_table(fit)]
