"""Metrics and their figures in the game's words."""

import itertools
import math
from collections.abc import Sequence

from ...analysis.differences import least_change
from ...engine.definition.words import MetricWords
from ...experiment.goals.targets import MOST_UNFINISHED, Focus, Target
from ...measure.metrics import ON_TIME, SHARE
from ...measure.rounding import Rounded, at_most, plainly
from ...measure.statistics import Estimate
from ...measure.wording import UNDEFINED, counted, display_scale, listed, rounded, with_unit
from ...play.runs import why_undefined
from ...store.records import RunRecord, Study
from .grammar import filled, spaced, spelt
from .policies import seat_with_its_play

LEFT_OUT, RULED_OUT = "*", "–"
_FEW = 8
_GAMES = "game(s) in 100"
_LONGER, _SHORTER = "longer games", "shorter games"


def _over_in(noun: str, games: str) -> MetricWords:
    return MetricWords(noun, f"{games} over in", "", _LONGER, _SHORTER)


_COMMON = {
    "win_rate": MetricWords("{seat}'s wins", "{seat} wins", "", "{seat} more wins", "{seat} fewer wins"),
    "seat_gap": MetricWords(
        "the gap between seats",
        "the best seat leads the worst by",
        "win(s) in 100",
        "a wider gap between seats",
        "a narrower gap between seats",
    ),
    "unfinished": MetricWords("unfinished games", "play is cut off unfinished in"),
    "length": MetricWords("game length", "a game lasts", "", _LONGER, _SHORTER),
    "length_sd": MetricWords(
        "the spread of game lengths", "game length varies by", "", "less even game lengths", "more even game lengths"
    ),
    "length_p10": _over_in("the length of a short game", "one game in ten is"),
    "length_p50": _over_in("the length of a typical game", "half of the games are"),
    "length_p90": _over_in("the length of a long game", "nine games in ten are"),
    "length_p99": _over_in("the length of a very long game", "99 games in 100 are"),
    "minutes": MetricWords("table time", "a game takes", "", _LONGER, _SHORTER),
    "minutes_p90": _over_in("the time of a long game", "nine games in ten are"),
    ON_TIME: MetricWords("games on time", "play takes the time on the box in"),
    "lead_changes": MetricWords("lead changes", "the lead changes", "time(s) a game"),
}


def metric_words(study: Study, focus: Focus, no_seat: str = "each seat") -> MetricWords:
    metric, seat = focus.metric, f"seat {focus.seat}" if focus.seat else no_seat
    name = spaced(metric.label) + (f" for {seat}" if metric.per_seat else "")
    plain = MetricWords(name, f"{name} is", "", f"a higher figure for {name}", f"a lower figure for {name}")
    known = None if metric.own else _COMMON.get(metric.name) or study.game.words.metrics.get(metric.name)
    if metric.own and metric.unit == SHARE:
        plain = plain._replace(says=f"“{name}” holds in")
    noun, says, unit = (each.replace("{seat}", seat) for each in (known or plain)[:3])
    player = seat_with_its_play(study, focus.seat) if focus.seat else seat
    more, less = (each.replace("{seat}", player) for each in (known or plain)[3:])
    if metric.name == ON_TIME and (box := study.main.rules["box_minutes"]) and study.has_one_box:
        span = f"{box[0]:,g} to {box[1]:,g} minutes"
        noun, says = f"games of {span}", f"play takes the {span} on the box in"
    is_plural = metric.unit.isalpha() and metric.unit.endswith("s") and not metric.unit.endswith("ss")
    unit = unit or (_GAMES if metric.unit == SHARE else f"{metric.unit[:-1]}(s)" if is_plural else spaced(metric.unit))
    return MetricWords(noun, says, unit, more or f"more {noun}", less or f"fewer {noun}")


def _in_unit(study: Study, focus: Focus, number: str) -> str:
    return filled(f"{{}} {metric_words(study, focus).unit}", number).strip()


def metric_heading(study: Study, focus: Focus) -> str:
    words = metric_words(study, focus)
    unit = "in 100" if words.unit.endswith("in 100") else words.unit.replace("(s)", "s").removeprefix("times ")
    noun = "gap from best seat to worst" if focus.metric.name == "seat_gap" else words.noun.removeprefix("the ")
    return with_unit(noun, "" if unit in words.noun else unit)


def estimate_of(run: RunRecord, focus: Focus) -> Estimate:
    return run.figures.get(focus.metric.name, focus.seat)


def value_of(run: RunRecord, focus: Focus) -> float:
    """A run's figure, or 0 if it is undefined."""
    return estimate_of(run, focus).value or 0


def is_ruled_out(study: Study, focus: Focus, run: RunRecord) -> bool:
    """True by construction, and so no finding."""
    return estimate_of(run, focus).value in (0, 1, None) and study.game.words.rules_out(run.rules, focus.metric.name)


def unfinished_share(focus: Focus, run: RunRecord) -> float:
    """The share of games that this figure leaves out."""
    return run.unfinished if focus.leaves_out_unfinished else 0


def spread_of(estimates: Sequence[Estimate]) -> float:
    values = [each.value for each in estimates if each.value is not None] or [0]
    return max(values) - min(values)


def _rounded(study: Study, focus: Focus, estimate: Estimate, spread: float, *ends: float) -> Rounded:
    scale = display_scale(focus.metric.unit)
    ends += tuple(end for t in study.targets if t.focus.metric == focus.metric for end in t[1:] if end is not None)
    ends += (1,) if focus.metric.unit == SHARE else ()
    return plainly(estimate.scaled(scale), scale * spread, [scale * each for each in ends])


def estimate_cell(study: Study, focus: Focus, estimate: Estimate, spread: float = 0) -> str:
    """A difference of `spread` shows, if the interval allows."""
    digits, _, leeway = _rounded(study, focus, estimate, spread)
    return UNDEFINED if estimate.value is None else digits + (f" ± {leeway}" if leeway else "")


def _unseen(study: Study, focus: Focus, estimate: Estimate) -> str:
    """No number of games proves a target of "never" or "always"."""
    ends = {end for target in study.targets if target.focus.metric == focus.metric for end in target[1:]}
    if focus.metric.unit != SHARE or estimate.value not in ends & {0, 1} or not estimate.margin:
        return ""
    rarest = at_most(estimate.margin * display_scale(SHARE))
    return f" (any exceptions are under {rarest} in 100)"


def figure_and_doubt(
    study: Study, focus: Focus, estimate: Estimate, others: Sequence[Estimate] = (), unit: bool = True
) -> tuple[str, str]:
    """Rounding never makes it look equal to one of the `others`, or puts it on their wrong side."""
    halfway = [((estimate.value or 0) + each.value) / 2 for each in others if each.value is not None]
    digits, is_loose, leeway = _rounded(study, focus, estimate, spread_of([estimate, *others]), *halfway)
    number = f"about {digits}" if is_loose and not leeway else digits
    doubt = {"": "", "?": " (from too few games to be sure)"}.get(leeway, f" (give or take {leeway})")
    return _in_unit(study, focus, number) if unit else number, doubt or _unseen(study, focus, estimate)


def estimate_phrase(
    study: Study, focus: Focus, estimate: Estimate, others: Sequence[Estimate] = (), unit: bool = True
) -> str:
    return "".join(figure_and_doubt(study, focus, estimate, others, unit))


def unwon_share(focus: Focus, run: RunRecord) -> float:
    """The share of games that nobody won, if it is enough to shrink this figure."""
    return run.unfinished if run.unfinished > MOST_UNFINISHED and focus.counts_wins else 0


def left_out_phrase(focus: Focus, run: RunRecord) -> str:
    if unwon := unwon_share(focus, run):
        return f" (with {rounded(unwon, SHARE, 2)} of games never finished)"
    if not (share := unfinished_share(focus, run)):
        return ""
    if not focus.is_skewed(run.figures) and run.games:
        return f" (leaving out {counted(round(share * run.games), 'unfinished game')})"
    return f" (leaving out the {rounded(share, SHARE, 2)} of games that never finished)"


def undefined_phrase(run: RunRecord, focus: Focus) -> str:
    return f"{UNDEFINED}, as {why_undefined(run.figures, focus.metric.name, focus.seat)}"


def amount(study: Study, focus: Focus, run: RunRecord, other: RunRecord | None = None, unit: bool = True) -> str:
    """As in "4.3 minutes" or "28 games in 100"."""
    if (estimate := estimate_of(run, focus)).value is None:
        return undefined_phrase(run, focus)
    others = [estimate_of(other, focus)] if other else []
    return estimate_phrase(study, focus, estimate, others, unit) + left_out_phrase(focus, run)


def clause(study: Study, focus: Focus, run: RunRecord, other: RunRecord | None = None) -> str:
    """As in "a game takes 4.3 minutes"."""
    words = metric_words(study, focus)
    opening = f"the figure for {words.noun} is" if estimate_of(run, focus).value is None else words.says
    return f"{opening} {amount(study, focus, run, other)}"


def proof(study: Study, focus: Focus, run: RunRecord, other: RunRecord) -> str:
    """It follows "longer games:", where a bare figure would pass for the mean."""
    is_percentile = metric_words(study, focus).more == _LONGER and focus.metric.name not in ("length", "minutes")
    return (clause if is_percentile else amount)(study, focus, run, other)


def metric_column(study: Study, focus: Focus, runs: Sequence[RunRecord | None]) -> list[str]:
    """A metric's heading, and its cell for each run."""
    return [metric_heading(study, focus), *cells(study, focus, runs)]


def _to_show(study: Study, focus: Focus, known: list[Estimate]) -> float:
    """The difference that a column should show. Of a few figures, no two that really differ may look alike."""
    spread = spread_of(known) / 2
    for pair in itertools.pairwise(sorted(known, key=lambda each: each.value or 0) if len(known) <= _FEW else []):
        low, high = (_rounded(study, focus, each, spread).digits for each in pair)
        if low == high and spread_of(pair) > least_change(focus.metric.unit, pair[0].value):
            return spread_of(pair)
    return spread


def cells(study: Study, focus: Focus, runs: Sequence[RunRecord | None], spread: float = 0) -> list[str]:
    """A column of a table, or the labels of a figure."""
    known = [each for run in runs if run and (each := estimate_of(run, focus)).value is not None]
    spread = spread or _to_show(study, focus, known)

    def cell(run: RunRecord | None) -> str:
        if not run or is_ruled_out(study, focus, run):
            return RULED_OUT if run else "not played"
        is_partial = unfinished_share(focus, run) and estimate_of(run, focus).value is not None
        return estimate_cell(study, focus, estimate_of(run, focus), spread) + (LEFT_OUT if is_partial else "")

    return list(map(cell, runs))


def bound_phrase(study: Study, focus: Focus, reach: float, what: str = "change") -> str:
    """What goes with every "no effect"."""
    if math.isinf(reach) or (focus.metric.unit == SHARE and reach >= 1):
        return f"there are too few games to rule out any {what}"
    number = at_most(reach * display_scale(focus.metric.unit))
    return f"any {what} is under {_in_unit(study, focus, number)}" if reach else f"no {what} was seen at all"


def range_phrase(study: Study, target: Target, unit: bool = True) -> str:
    scale = display_scale(target.focus.metric.unit)
    low, high = (None if end is None else rounded(end * scale, digits=10) for end in target[1:])
    opening = "at most " if low is None else "at least " if high is None else "" if low == high else f"{low} to "
    last = high or low or ""
    return opening + (_in_unit(study, target.focus, last) if unit else last)


def wanted_clause(study: Study, target: Target) -> str:
    """As in "a game takes 3 to 15 minutes on average"."""
    mean = " on average" if target.focus.metric.name in ("length", "minutes") else ""
    return f"{metric_words(study, target.focus).says} {range_phrase(study, target)}{mean}"


def goal_clause(study: Study) -> str:
    if len(study.targets) > 2:
        return f"all {spelt(len(study.targets))} targets are met"
    return listed(wanted_clause(study, target) for target in study.targets)
