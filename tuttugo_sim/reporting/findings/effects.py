"""What one swept key does to one figure, as a finding and in words."""

import math
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...experiment.goals.targets import MOST_UNFINISHED, Focus
from ...experiment.sweep.keys import VARIANT
from ...measure.wording import UNDEFINED
from ...store.records import RunRecord
from ..phrases.amounts import bound_phrase, clause, metric_words, proof, unfinished_share, value_of
from ..phrases.grammar import doing, leading, sentence, spelt, the
from ..phrases.keys import key_words, short_phrase, value_phrase, values_phrase
from .changes import Change, among_finished, as_before, can_tell, change_between, more_or_less
from .sweep_grid import SweepGrid

_MOST_LINES = 60
_MOST_NAMED = 3


class Effect(NamedTuple):
    """How a figure moves along one line of the grid."""

    key: str
    line: list[RunRecord]  # the runs that can be compared
    change: Change  # the largest: between the extremes of an ordered key, or else from the base or the first value
    reach: float  # the largest change that the intervals allow
    is_steady: bool = False  # the figure only rises, or only falls, as the key grows
    movers: tuple[RunRecord, ...] = ()  # where there is no trend to tell, those that move it about as far
    turn: tuple[RunRecord, ...] = ()  # of an ordered key, those at a peak or a dip that neither end shares
    is_local: bool = False  # at some other setting it goes the other way

    @property
    def is_real(self) -> bool:
        return self.change.is_real


_found: WeakKeyDictionary[SweepGrid, dict[tuple[str, Focus], list[Effect]]] = WeakKeyDictionary()


def _of_ordered_key(grid: SweepGrid, key: str, runs: list[RunRecord], focus: Focus, looks: int) -> Effect:
    """A steady trend, a peak or a dip, or else the change between the extremes."""
    runs = sorted(runs, key=lambda run: run.setting[key])
    change = partial(change_between, focus, looks=looks * math.comb(len(runs), 2))
    value = partial(value_of, focus=focus)
    lowest, *_, highest = sorted(runs, key=value)
    from_extremes = [change(start, end) for start in (lowest, highest) for end in runs if end is not start]
    effect = Effect(key, runs, change(lowest, highest), max(each.estimate.reach for each in from_extremes))

    overall = change(runs[0], runs[-1])
    farthest = runs[0]
    is_steady = overall.is_real
    for run in runs[1:]:
        if (value(run) > value(farthest)) == overall.rises:
            farthest = run
        elif change(farthest, run).is_real:  # it turns back on the way
            is_steady = False
    if is_steady:
        return effect._replace(change=overall, is_steady=True)

    real = [each for each in from_extremes if each.is_real]
    for tip in (highest, lowest):
        apart = [each.after for each in real if each.before is tip]
        if effect.is_real and runs[0] in apart and runs[-1] in apart:
            return effect._replace(turn=tuple(run for run in runs if run not in apart))
    directions = {each.rises == (each.after.setting[key] > each.before.setting[key]) for each in real}
    return effect._replace(movers=(highest,)) if len(directions) == 1 else effect


def _of_unordered_key(grid: SweepGrid, key: str, runs: list[RunRecord], focus: Focus, looks: int) -> Effect:
    """The largest change from the base rules, or from the first value."""
    start = grid.base_among(key, runs) or runs[0]
    changes = [change_between(focus, start, end, looks * (len(runs) - 1)) for end in runs if end is not start]
    top = max(changes, key=lambda each: (each.is_real, each.amount))
    alike = [each for each in changes if each.is_real and each.rises == top.rises and each.amount > top.amount / 2]
    reach = max(each.estimate.reach for each in changes)
    return Effect(key, runs, top, reach, movers=tuple(each.after for each in alike))


def _effect_along(grid: SweepGrid, key: str, line: list[RunRecord], focus: Focus, looks: int) -> Effect | None:
    """Runs in which few games finish are used only if the others show nothing. The base variant always counts."""
    runs = [run for run in line if can_tell(grid.study, focus, run)]
    whole = [
        run
        for run in runs
        if unfinished_share(focus, run) <= MOST_UNFINISHED or (key == VARIANT and grid.is_base(key, run))
    ]
    find = _of_ordered_key if grid.is_ordered(key) else _of_unordered_key
    if 1 < len(whole) < len(runs):
        effect = find(grid, key, whole, focus, looks)
        if effect.is_real:
            return effect
    return find(grid, key, runs, focus, looks) if len(runs) > 1 else None


def effects_along(grid: SweepGrid, key: str, focus: Focus) -> list[Effect]:
    """The effect on each line, or on a fair sample of them. The line through the main run comes first."""
    known = _found.setdefault(grid, {})
    if (key, focus) not in known:
        main, *others = lines = sorted(grid.lines_along(key), key=lambda line: grid.study.main not in line)
        topics = len(grid.keys) * len(grid.focuses)  # a page leads with the largest, which luck could pick
        effects = [_effect_along(grid, key, main, focus, topics)]
        for line in others[:: len(lines) // _MOST_LINES + 1]:
            effects.append(_effect_along(grid, key, line, focus, topics * len(lines)))
        known[key, focus] = list(filter(None, effects))
    return known[key, focus]


def effect_of(grid: SweepGrid, key: str, focus: Focus) -> Effect | None:
    """The effect at the main run, unless it shows only elsewhere. If it shows nowhere, its bound holds everywhere."""
    effects = effects_along(grid, key, focus)
    if not effects:
        return None
    top = max(effects, key=lambda each: (each.is_real, each.change.weight, each.change.amount))
    if not top.is_real:
        return top._replace(reach=max(each.reach for each in effects))
    told = effects[0] if effects[0].is_real else top
    shapes = {(each.is_steady, each.change.rises) for each in effects if each.is_real}
    return told._replace(is_local=len(shapes) > 1)


def where_of(grid: SweepGrid, effect: Effect) -> str:
    """The other keys' values on the effect's line."""
    return grid.where(effect.line[0], effect.key)


def headline(grid: SweepGrid, key: str, focus: Focus, verb: str = "give") -> str:
    """A key's effect without its figures. "No effect" keeps its bound."""
    study, effect = grid.study, effect_of(grid, key, focus)
    noun, words = metric_words(study, focus).noun, key_words(study, key)
    if not effect:
        for run in study.runs:
            if can_tell(study, focus, run):
                alone = f"no other {words.noun} tried has such a figure"
                return f"{leading(grid.where(run))}{clause(study, focus, run)}, and {alone}"
        return f"the effect of {the(words.noun)} on {noun} is {UNDEFINED}, as no setting has such a figure"

    if not effect.is_real:
        article, what = ("an", "effect that matters") if effect.change.is_clear else ("a", "clear effect")
        subject = f"no variant has {article}" if key == VARIANT else f"changing {the(words.noun)} has no"
        among = among_finished(focus, effect.line)
        return f"{subject} {what} on {noun}{among}: {bound_phrase(study, focus, effect.reach)}"

    where = where_of(grid, effect) if effect.is_local else ""
    aside = where and f",{where}"
    result = more_or_less(study, effect.change) + where
    if effect.is_steady:
        return f"{doing(words.more, verb)} {result}"
    if effect.turn:
        turns = "peak" if effect.change.after in effect.turn else "dip"
        return f"{doing(noun, turns)} with {grid.values_phrase(key, effect.turn)}{aside}"
    if not effect.movers:
        return f"{doing(noun, 'move')} both up and down with {the(words.noun)}{aside}"
    if len(effect.movers) > _MOST_NAMED:
        return f"{spelt(len(effect.movers))} of the {'variants' if key == VARIANT else 'settings'} give {result}"
    who = values_phrase(study, key, [run.setting[key] for run in effect.movers], joint="and")
    return f"{doing(who, 'give')} {result}"


def effect_sentence(grid: SweepGrid, key: str, focus: Focus, verb: str = "give") -> str:
    """A key's effect, with the figures that show it."""
    study, effect = grid.study, effect_of(grid, key, focus)
    text = headline(grid, key, focus, verb)
    if effect and effect.is_real:
        _, before, after, *_ = effect.change
        where = "" if effect.is_local else leading(where_of(grid, effect))
        text += f": {where}{proof(study, focus, after, before)}"
        if len(effect.movers) != 1:  # or the headline has named it
            text += f" with {value_phrase(study, key, after.setting[key])}"
        text += f", against {as_before(study, effect.change)} with {short_phrase(study, key, before.setting[key])}"
    return sentence(text)
