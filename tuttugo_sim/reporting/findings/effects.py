"""What one swept key does to one figure, as a typed finding and in words."""

import itertools
import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...experiment.goals.targets import MOST_UNFINISHED, Focus
from ...experiment.sweep.keys import VARIANT
from ...measure.wording import UNDEFINED
from ...store.records import RunRecord
from ..phrases.amounts import amount, bound_phrase, clause, estimate_of, metric_words, proof, unfinished_share
from ..phrases.grammar import doing, sentence, spelt, the
from ..phrases.keys import key_words, short_phrase, value_phrase, values_phrase, where_phrase
from .changes import Change, among_finished, can_tell, change_in
from .sweep_grid import SweepGrid

_MOST_LINES = 60
_MOST_NAMED = 3


class Effect(NamedTuple):
    """Along one line of the grid."""

    key: str
    line: list[RunRecord]  # the runs that can be compared
    change: Change  # the largest: between the extremes of an ordered key, or else from the base or the first value
    reach: float  # the largest change that the intervals allow
    is_steady: bool = False  # the figure only rises, or only falls, as the key grows
    movers: tuple[RunRecord, ...] = ()  # where there is no trend to tell, those that move it about as far
    turn: tuple[RunRecord, ...] = ()  # of an ordered key, those at a peak or a dip that neither end shares
    is_peak: bool = False
    is_local: bool = False  # at some other setting it goes the other way

    @property
    def is_real(self) -> bool:
        return self.change.is_real


_FOUND: WeakKeyDictionary[SweepGrid, dict[tuple[str, Focus], list[Effect]]] = WeakKeyDictionary()


def _is_whole(grid: SweepGrid, key: str, run: RunRecord, focus: Focus) -> bool:
    """The base variant counts however few of its games finish."""
    is_base = key == VARIANT and grid.is_base(key, run.setting[key])
    return is_base or unfinished_share(focus, run) <= MOST_UNFINISHED


def _from(grid: SweepGrid, focus: Focus, start: RunRecord, runs: list[RunRecord], looks: int) -> list[Change]:
    ends = (each for each in runs if each is not start)
    return list(filter(None, (change_in(grid.study, focus, start, end, looks) for end in ends)))


def _in_order(grid: SweepGrid, key: str, runs: list[RunRecord], focus: Focus, looks: int) -> Effect:
    def value(run: RunRecord) -> float:
        return estimate_of(run, focus).value or 0

    runs, looks = sorted(runs, key=lambda run: run.setting[key]), looks * math.comb(len(runs), 2)
    by_value = sorted(runs, key=value)
    spreads = [each for end in (by_value[0], by_value[-1]) for each in _from(grid, focus, end, runs, looks)]
    (across,), (extreme,) = (_from(grid, focus, each[0], each[-1:], looks) for each in (runs, by_value))

    def farther(one: RunRecord, other: RunRecord) -> RunRecord:
        return other if (value(other) > value(one)) == across.rises else one

    # A dip on the way counts if it is real.
    records = itertools.accumulate(runs, farther)
    back = (
        each for record, run in zip(records, runs, strict=True) for each in _from(grid, focus, record, [run], looks)
    )
    is_steady = across.is_real and not any(each.is_real for each in back)
    effect = Effect(
        key, runs, across if is_steady else extreme, max(each.estimate.reach for each in spreads), is_steady
    )
    for tip in (by_value[-1], by_value[0]) if extreme.is_real and not is_steady else ():
        apart = {id(each.after) for each in spreads if each.before is tip and each.is_real}
        if {id(runs[0]), id(runs[-1])} <= apart:
            level = tuple(each for each in runs if id(each) not in apart)
            return effect._replace(turn=level, is_peak=tip is by_value[-1])
    ways = {each.rises == (each.after.setting[key] > each.before.setting[key]) for each in spreads if each.is_real}
    return effect if is_steady or len(ways) != 1 else effect._replace(movers=(extreme.after,))


def _by_name(grid: SweepGrid, key: str, runs: list[RunRecord], focus: Focus, looks: int) -> Effect:
    start = next((run for run in runs if grid.is_base(key, run.setting[key])), runs[0])
    changes = _from(grid, focus, start, runs, looks * (len(runs) - 1))
    top = max(changes, key=lambda each: (each.is_real, each.amount))
    movers = tuple(
        each.after for each in changes if each.is_real and each.rises == top.rises and each.amount > top.amount / 2
    )
    return Effect(key, runs, top, max(each.estimate.reach for each in changes), movers=movers)


def _effect_along(grid: SweepGrid, key: str, line: list[int], focus: Focus, looks: int) -> Effect | None:
    """Means over the few games that finish are used only if the others show nothing."""
    runs = [run for run in map(grid.run, line) if can_tell(grid.study, focus, run)]
    whole = [each for each in runs if _is_whole(grid, key, each, focus)]
    find = _in_order if grid.is_ordered(key) else _by_name
    if 1 < len(whole) < len(runs) and (effect := find(grid, key, whole, focus, looks)).is_real:
        return effect
    return find(grid, key, runs, focus, looks) if len(runs) > 1 else None


def effects_along(grid: SweepGrid, key: str, focus: Focus) -> list[Effect]:
    """On each line, or a fair sample of them. The one through the reference comes first."""
    if (key, focus) not in (known := _FOUND.setdefault(grid, {})):
        first, *others = lines = grid.lines_along(key)
        sample = others[:: len(lines) // _MOST_LINES + 1]
        topics = len(grid.keys) * len(grid.focuses)  # a page leads with the largest, which luck could pick
        found = (
            _effect_along(grid, key, line, focus, topics * (1 if line is first else len(lines)))
            for line in (first, *sample)
        )
        known[key, focus] = list(filter(None, found))
    return known[key, focus]


def effect_of(grid: SweepGrid, key: str, focus: Focus) -> Effect | None:
    """At the reference setting, unless it shows only elsewhere. If it shows nowhere, its bound holds for all."""
    if not (every := effects_along(grid, key, focus)):
        return None
    top = max(every, key=lambda each: (each.is_real, not each.change.is_skewed, each.change.size, each.change.amount))
    if not top.is_real:
        return top._replace(reach=max(each.reach for each in every))
    told = every[0] if every[0].is_real else top
    others = (each for each in every if each.is_real)
    return told._replace(
        is_local=any((e.is_steady, e.change.rises) != (told.is_steady, told.change.rises) for e in others)
    )


def where_of(grid: SweepGrid, effect: Effect) -> str:
    return where_phrase(grid.study, grid.apart_from(effect.line[0], effect.key))


def headline(grid: SweepGrid, key: str, focus: Focus, effect: Effect | None, verb: str = "give") -> str:
    """The finding without its figures. "No effect" keeps its bound."""
    study = grid.study
    words, topic = metric_words(study, focus), the(key_words(study, key).noun)
    if effect is None:
        if only := next((each for each in study.runs if can_tell(study, focus, each)), None):
            alone = f"no other {key_words(study, key).noun} tried has such a figure"
            return f"{where_phrase(study, grid.apart_from(only)).strip()}, {clause(study, focus, only)}, and {alone}"
        return f"the effect of {topic} on {words.noun} is {UNDEFINED}, as no setting has such a figure"
    if not effect.is_real:
        what, bound = (
            "an effect that matters" if effect.change.is_clear else "a clear effect",
            bound_phrase(study, focus, effect.reach),
        )
        noun = words.noun + among_finished(focus, effect.line)
        if key == VARIANT:
            return f"no variant has {what} on {noun}: {bound}"
        return f"changing {topic} has no {what.partition(' ')[2]} on {noun}: {bound}"
    result = (words.more if effect.change.rises else words.less) + (
        where := where_of(grid, effect) if effect.is_local else ""
    )
    if effect.is_steady:
        return f"{doing(key_words(study, key).more, verb)} {result}"
    if effect.turn:
        at = values_phrase(study, key, [run.setting[key] for run in effect.turn], grid.axes[key])
        return f"{doing(words.noun, 'peak' if effect.is_peak else 'dip')} with {at}{where and f',{where}'}"
    if not effect.movers:
        return f"{doing(words.noun, 'move')} both up and down with {topic}{where and f',{where}'}"
    if len(effect.movers) > _MOST_NAMED:
        return f"{spelt(len(effect.movers))} of the {'variants' if key == VARIANT else 'settings'} give {result}"
    who = values_phrase(study, key, [run.setting[key] for run in effect.movers], joint="and")
    return f"{doing(who, 'give')} {result}"


def evidence(grid: SweepGrid, effect: Effect) -> str:
    study, (focus, before, after, *_) = grid.study, effect.change
    is_named = len(effect.movers) == 1  # by the headline
    new = "" if is_named else f" with {value_phrase(study, effect.key, after.setting[effect.key])}"
    where = f"{where.strip()}, " if not effect.is_local and (where := where_of(grid, effect)) else ""
    first, second = proof(study, focus, after, before), amount(study, focus, before, after, unit=False)
    return f"{where}{first}{new}, against {second} with {short_phrase(study, effect.key, before.setting[effect.key])}"


def effect_sentence(grid: SweepGrid, key: str, focus: Focus, effect: Effect | None, verb: str = "give") -> str:
    figures = f": {evidence(grid, effect)}" if effect and effect.is_real else ""
    return sentence(headline(grid, key, focus, effect, verb) + figures)
