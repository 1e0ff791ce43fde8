"""The rules by which settings are chosen: what is given, how near a setting is, and which of several to take."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...base.aliases import Keys, Setting
from ...base.rules import without_table_size
from .targets import CLOSE, MET

_CIRCUMSTANCES = ("players", "policies", "policy", "adapt", "pace", "box_minutes", "max_length", "own_metrics")


def is_circumstance(key: str) -> bool:
    """Whether a key says who plays, how fast or how the game is measured, and so is no part of the rulebook."""
    return without_table_size(key).partition(".")[0] in _CIRCUMSTANCES


def circumstances_in(keys: Keys) -> Keys:
    """Those of the keys that are circumstances."""
    return {key: value for key, value in keys.items() if is_circumstance(key)}


def case_keys(varied: Sequence[str], circumstances: Sequence[str]) -> list[str]:
    """The keys of a sweep for each of whose values a setting is chosen. There are none if only circumstances vary."""
    given = [key for key in varied if key in circumstances]
    return given if len(given) < len(varied) else []


def gap(one: Any, other: Any) -> float:
    """How far apart two values of a key are. Words, switches and lists of different lengths are 1 apart."""
    if one == other:
        return 0.0
    try:
        return float(np.abs(np.subtract(one, other)).sum())
    except (TypeError, ValueError):
        return 1.0


def distances(pairs: Iterable[tuple[Setting, Setting]], count: int) -> list[float]:
    """How far each of `count` settings is from its origin. Each key adds its change over its largest change."""
    gaps = defaultdict[str, Any](lambda: np.zeros(count))
    for number, (setting, origin) in enumerate(pairs):
        for key, value in setting.items():
            if value != origin.get(key):
                gaps[key][number] = gap(value, origin.get(key))
    total = np.zeros(count)
    for changes in gaps.values():
        total += changes / (changes.max() or 1)
    return list(total.round(9).tolist())


class Option(NamedTuple):
    """A setting that has been played in one case, and how it stands to the targets."""

    number: int  # of its run
    verdict: str
    shortfall: float

    @property
    def is_met(self) -> bool:
        return self.verdict == MET


def choose(cases: Sequence[Mapping[str, Option]]) -> list[Option]:
    """What to take in each case, from its options by name, nearest first.

    One setting for every case is easier to print than one for each, so it wins if there is one.
    """
    for name in cases[0]:
        if all(name in options and options[name].is_met for options in cases):
            return [options[name] for options in cases]
    return [min(options.values(), key=_preference) for options in cases]


def _preference(option: Option) -> tuple[int, float]:
    if option.is_met:
        return 0, 0
    return (1 if option.verdict == CLOSE else 2), option.shortfall
