"""Plain sentences about what the swept keys do."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from ..analysis.differences import RISK, Difference, independent
from ..core.metrics import SHARE
from ..core.wording import capital, counted, estimate_text, listed, rounded, typed, unit_of_change
from ..experiment.plan import VARIANT
from ..experiment.targets import CLOSE, MET, MISSED, Focus, overall
from .lattice import Lattice, estimate_of, focuses

_MOST_EFFECTS = 12
_MOST_LINES = 200


class Effect(NamedTuple):
    """The lowest and the highest run along one key."""

    line: list[int]
    low: int
    high: int
    spread: Difference
    is_real: bool


def _effect_along(lattice: Lattice, line: list[int], focus: Focus, looks: int) -> Effect | None:
    values = {n: value for n in line if (value := estimate_of(lattice.run(n), focus).value) is not None}
    if len(values) < 2:
        return None
    low, high = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    spread = independent(*(estimate_of(lattice.run(number), focus) for number in (low, high)))
    # The extremes were picked from many pairs, so they must clear a higher bar.
    return Effect(line, low, high, spread, spread.chance * math.comb(len(values), 2) * looks < RISK)


def effect_of(lattice: Lattice, key: str, focus: Focus) -> Effect | None:
    """Through the reference setting, unless the effect shows only elsewhere."""
    lines = lattice.lines_along(key)
    near = _effect_along(lattice, lines[0], focus, 1)
    if near and near.is_real:
        return near
    others = (_effect_along(lattice, line, focus, len(lines)) for line in lines[1 :: len(lines) // _MOST_LINES + 1])
    return max(
        (each for each in others if each and each.is_real), key=lambda e: e.spread.estimate.value or 0, default=near
    )


def _value_name(lattice: Lattice, key: str, number: int) -> str:
    value = typed(lattice.run(number).setting[key])
    return f'"{value}"' if key == VARIANT else f"{key} = {value}"


def effect_text(lattice: Lattice, key: str, focus: Focus, brief: bool = False) -> str:
    """`brief` leaves out the intervals, for the title of a figure that shows them."""
    effect, unit = effect_of(lattice, key, focus), focus.metric.unit
    if effect is None:
        return f"{capital(focus.label)} is undefined for too many values of {key} to compare."

    def figure(number: int) -> str:
        found = estimate_of(lattice.run(number), focus)
        return (
            rounded(found.value or 0, unit, 3 + (found.margin < (found.value or 0) / 1000 and unit == SHARE))
            if brief
            else estimate_text(found, unit)
        )

    where = f", with {others}" if (others := lattice.others(effect.low, key)) else ""
    name, reach = "the variant" if key == VARIANT else key, effect.spread.estimate.high
    if not effect.is_real:
        bound = f": any change is under {rounded(reach, unit_of_change(unit), 2)}" if reach and not brief else ""
        return f"{capital(focus.label)} shows no effect of {name}{bound}{where}."
    if lattice.is_numeric(key):
        first, *_, last = sorted(effect.line, key=lambda number: lattice.run(number).setting[key])
        if {first, last} == {effect.low, effect.high}:
            start, end = (typed(lattice.run(number).setting[key]) for number in (first, last))
            return f"Raising {key} from {start} to {end} takes {focus.label} from {figure(first)} to {figure(last)}{where}."
    top = estimate_of(lattice.run(effect.high), focus)
    level = [
        n
        for n in effect.line
        if n != effect.high and independent(estimate_of(lattice.run(n), focus), top).chance > RISK
    ]
    ties = f" Within noise of the highest: {listed((typed(lattice.run(n).setting[key]) for n in level), 5)}." * bool(
        level and not brief
    )
    return (
        f"{capital(focus.label)} is highest at {_value_name(lattice, key, effect.high)}, {figure(effect.high)}, and "
        f"lowest at {_value_name(lattice, key, effect.low)}, {figure(effect.low)}{where}.{ties}"
    )


def _grouped(lattice: Lattice, numbers: list[int]) -> str:
    """Settings that differ only in the last key are named together."""
    last, groups = lattice.keys[-1], defaultdict(list)
    for number in numbers:
        groups[lattice.others(number, last)].append(typed(lattice.run(number).setting[last]))
    texts = [
        f"{f'{others} with ' if others else ''}{last} = {listed(values, 6, 'or')}" for others, values in groups.items()
    ]
    return "; ".join(texts[:8]) + "; and more" * (len(texts) > 8)


def _targets(lattice: Lattice) -> list[str]:
    runs, targets = lattice.study.runs, lattice.study.targets
    verdicts = [overall(targets, list(run.figures)) for run in runs]
    met, close = ([number for number, each in enumerate(verdicts) if each == wanted] for wanted in (MET, CLOSE))
    goal = listed(target.text for target in targets)
    found = [
        f"{len(met):,} of {counted(len(runs), 'setting')} {'gives' if len(met) == 1 else 'give'} {goal}: {_grouped(lattice, met)}."
        if met
        else f"None of {counted(len(runs), 'setting')} clearly gives {goal}."
    ]
    found += [f"Too close to call: {_grouped(lattice, close)}."] if close else []
    for target in targets if len(targets) > 1 else ():
        count = Counter(target.verdict(run.figures) for run in runs)
        found.append(
            f"{capital(target.text)}: met by {count[MET]:,}, missed by {count[MISSED]:,}, {CLOSE} for {count[CLOSE]:,}."
        )
    return found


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
    return [*(_targets(lattice) if lattice.study.targets else []), *texts, *_unfinished(lattice)]
