"""Plain sentences about what the swept keys do."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from ..analysis.differences import RISK, Difference, independent
from ..experiment.plan import VARIANT
from ..experiment.targets import CLOSE, MET, MISSED, Focus
from ..measure.metrics import SHARE
from ..measure.wording import (
    UNDEFINED,
    capital,
    counted,
    estimate_text,
    hidden_text,
    listed,
    rounded,
    typed,
    unit_of_change,
)
from .lattice import Lattice, focuses
from .phrases.amounts import estimate_of
from .target_findings import undefined_text
from .verdicts import stretch_over, verdict_of

_MOST_EFFECTS = 12
_MOST_LINES = 200
_MOST_VARIANTS = 5


class Effect(NamedTuple):
    """The lowest and the highest run along one key."""

    line: list[int]
    low: int
    high: int
    spread: Difference
    is_real: bool
    reach: float  # the largest change along the key that the intervals allow


def effect_along(lattice: Lattice, line: list[int], focus: Focus, looks: int) -> Effect | None:
    values = {n: value for n in line if (value := estimate_of(lattice.run(n), focus).value) is not None}
    if len(values) < 2:
        return None
    low, high = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    spread = independent(*(estimate_of(lattice.run(number), focus) for number in (low, high)))
    # The extremes were picked from many pairs, so they must clear a higher bar.
    is_real = spread.chance * math.comb(len(values), 2) * looks < RISK
    found = [estimate_of(lattice.run(number), focus) for number in values]
    ends = min(found, key=lambda each: each.low or 0), max(found, key=lambda each: each.high or 0)
    reach = max(independent(end, each).estimate.reach for end in ends for each in found)
    return Effect(line, low, high, spread, is_real, reach)


def effect_of(lattice: Lattice, key: str, focus: Focus) -> Effect | None:
    """Through the reference setting, unless the effect shows only elsewhere."""
    lines = lattice.lines_along(key)
    near = effect_along(lattice, lines[0], focus, 1)
    if near and near.is_real:
        return near
    others = (effect_along(lattice, line, focus, len(lines)) for line in lines[1 :: len(lines) // _MOST_LINES + 1])
    return max(
        (each for each in others if each and each.is_real), key=lambda e: e.spread.estimate.value or 0, default=near
    )


def _against_first(lattice: Lattice, line: list[int], focus: Focus) -> str:
    """Variants read best as changes from the first."""
    (name, base), *others = ((lattice.run(n).setting[VARIANT], estimate_of(lattice.run(n), focus)) for n in line)
    changes = []
    for other, estimate in others:
        change, chance = independent(base, estimate)
        rises = (change.value or 0) > 0
        size = estimate_text(change if rises else change.negated(), unit_of_change(focus.metric.unit))
        if estimate.value is None:
            changes.append(f'{UNDEFINED} with "{other}"')
        elif chance * len(others) < RISK:
            changes.append(f'{size} {"higher" if rises else "lower"} with "{other}"')
        else:
            changes.append(f'no different with "{other}" ({hidden_text(change.reach, focus.metric.unit)})')
    return f'is {estimate_text(base, focus.metric.unit)} with "{name}", and {"; ".join(changes)}'


def _range_text(lattice: Lattice, key: str, effect: Effect, label: str, figure: Callable[[int], str]) -> str:
    def value(number: int) -> str:
        return f'"{lattice.run(number).setting[key]}"' if key == VARIANT else typed(lattice.run(number).setting[key])

    if lattice.is_numeric(key):
        first, *_, last = sorted(effect.line, key=lambda number: lattice.run(number).setting[key])
        if {first, last} == {effect.low, effect.high}:
            step = f"from {value(first)} to {value(last)}"
            return f"Raising {key} {step} takes {label} from {figure(first)} to {figure(last)}"
    lowest = f"{figure(effect.low)} at {'' if key == VARIANT else f'{key} = '}{value(effect.low)}"
    return f"{capital(label)} runs from {lowest} up to {figure(effect.high)} at {value(effect.high)}"


def _level_with(lattice: Lattice, key: str, line: list[int], end: int, focus: Focus, word: str) -> str:
    """The values that cannot be told from the highest or the lowest, which luck may have picked."""
    extreme, others = estimate_of(lattice.run(end), focus), [lattice.run(number) for number in line if number != end]
    gaps = {typed(run.setting[key]): independent(estimate_of(run, focus), extreme) for run in others}
    level = {name: gap for name, (gap, chance) in gaps.items() if gap.value is not None and chance * len(gaps) > RISK}
    if not level:
        return ""
    hidden = hidden_text(max(gap.reach for gap in level.values()), focus.metric.unit)
    return f" As {word} within noise: {key} = {listed(level, 5, 'or')} ({hidden})."


def _at_reference(lattice: Lattice, key: str, focus: Focus) -> str:
    """For an effect that shows only away from the reference setting."""
    near, when = (
        effect_along(lattice, lattice.lines_along(key)[0], focus, 1),
        lattice.others(lattice.study.reference, key),
    )
    if near is None:
        return f" It is undefined too often to compare when {when}."
    return f" No effect shows when {when}: {hidden_text(near.reach, focus.metric.unit)}."


def effect_text(lattice: Lattice, key: str, focus: Focus, brief: bool = False) -> str:
    """`brief` leaves out the intervals, for the title of a figure that shows them."""
    effect, unit = effect_of(lattice, key, focus), focus.metric.unit
    if effect is None:
        return f"{capital(focus.label)} is undefined for too many values of {key} to compare."

    def figure(number: int) -> str:
        found = estimate_of(lattice.run(number), focus)
        text = rounded(found.value or 0, unit) if brief else estimate_text(found, unit)
        cut_off = focus.cut_off(lattice.run(number).figures)
        return f"{text} (with {rounded(cut_off, SHARE, 2)} of games cut off)" if cut_off else text

    where = f", when {others}" if (others := lattice.others(effect.low, key)) else ""
    defined = [number for number in effect.line if estimate_of(lattice.run(number), focus).value is not None]
    if not effect.is_real:
        what = f"{'the variant' if key == VARIANT else key}{' where it is defined' if defined != effect.line else ''}"
        return f"{capital(focus.label)} shows no effect of {what}: {hidden_text(effect.reach, unit)}{where}."
    text = _range_text(lattice, key, effect, focus.label, figure)
    if brief:
        return f"{text}{where}."
    elsewhere = _at_reference(lattice, key, focus) if lattice.study.reference not in effect.line else ""
    if key == VARIANT and len(effect.line) <= _MOST_VARIANTS and defined[0] == effect.line[0]:
        return f"{capital(focus.label)} {_against_first(lattice, effect.line, focus)}{where}.{elsewhere}"
    high, low = (
        _level_with(lattice, key, effect.line, end, focus, word)
        for end, word in ((effect.high, "high"), (effect.low, "low"))
    )
    return f"{text}{where}.{high}{low}{elsewhere}"


def _choices(lattice: Lattice, key: str, values: list[object]) -> str:
    """A long unbroken stretch of a key's values is named by its ends."""
    every = lattice.axes[key]
    if (
        lattice.is_numeric(key)
        and len(values) > 3
        and sorted(every)[sorted(every).index(values[0]) :][: len(values)] == values
    ):
        return f"{values[0]} to {values[-1]}"
    return listed(map(typed, values), 6, "or")


def _grouped(lattice: Lattice, numbers: list[int]) -> str:
    """Settings that differ only in the last key are named together."""
    last, groups = lattice.keys[-1], defaultdict(list)
    for number in numbers:
        groups[lattice.others(number, last)].append(lattice.run(number).setting[last])
    endings = {rest: f"{last} = {_choices(lattice, last, each)}" for rest, each in groups.items()}
    texts = [f"{rest} with {ending}" if rest else ending for rest, ending in endings.items()]
    return "; ".join(texts[:8]) + ("; and more" if len(texts) > 8 else "")


def _targets(lattice: Lattice) -> list[str]:
    runs, targets = lattice.study.runs, lattice.study.targets
    verdicts = [verdict_of(lattice.study, run) for run in runs]
    met, close, undefined = (
        [n for n, each in enumerate(verdicts) if each == wanted] for wanted in (MET, CLOSE, UNDEFINED)
    )
    goal = listed(target.text for target in targets)
    verb, every = "gives" if len(met) < 2 else "give", counted(len(runs), "setting")
    found = [
        f"{len(met):,} of {every} {verb} {goal}: {_grouped(lattice, met)}."
        if met
        else f"None of {every} clearly {verb} {goal}."
    ]
    luck = f"Among {every} some are lucky, so a verdict needs more room than one interval gives."
    found += [f"Too close to call: {_grouped(lattice, close)}. {luck}"] if close else []
    found += [f"Not met, as a figure is undefined: {_grouped(lattice, undefined)}."] if undefined else []
    for target in targets if len(targets) > 1 else ():
        count = Counter(target.verdict(run.figures, stretch_over(lattice.study)) for run in runs)
        tallies = f"met by {count[MET]:,}, missed by {count[MISSED]:,}, {CLOSE} for {count[CLOSE]:,}"
        found.append(
            f"{capital(target.text)}: {tallies}{f', undefined for {count[UNDEFINED]:,}' if count[UNDEFINED] else ''}."
        )
    return found


def _undefined(lattice: Lattice, focus: Focus) -> list[str]:
    by_reason = defaultdict(list)
    for number, run in enumerate(lattice.study.runs):
        if estimate_of(run, focus).value is None:
            by_reason[undefined_text(run, focus)].append(number)
    return [f"{capital(focus.label)} is {why}, with {_grouped(lattice, each)}." for why, each in by_reason.items()]


def _unfinished(lattice: Lattice) -> list[str]:
    shares = [run.figures.get("unfinished") for run in lattice.study.runs]
    cut = [number for number, share in enumerate(shares) if share.value]
    if not cut:
        return []
    worst = max(cut, key=lambda number: shares[number].value or 0)
    return [
        f"Some games are cut off unfinished with {_grouped(lattice, cut)}. The most is "
        f"{estimate_text(shares[worst], SHARE)}, with {lattice.others(worst)}. Lengths there cover finished games only."
    ]


def sweep_findings(lattice: Lattice) -> list[str]:
    effects = [(key, focus) for focus in focuses(lattice.study) for key in lattice.keys][:_MOST_EFFECTS]
    texts = [effect_text(lattice, *each) for each in effects]
    undefined = [text for focus in focuses(lattice.study) for text in _undefined(lattice, focus)]
    return [*(_targets(lattice) if lattice.study.targets else []), *texts, *undefined, *_unfinished(lattice)]
