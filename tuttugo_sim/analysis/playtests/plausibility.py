"""Whether the lengths and winners of real games could have come from the model."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtr, ndtr, ndtri

from ...jit.compiling import Array
from ...measure.statistics import Z, win_shares

PLAUSIBLE, IMPLAUSIBLE, TOO_FEW = "plausible", "implausible", "too_few"
_RISK = 0.05  # of calling a right model wrong
_RISK_WITH_FEW = 0.001
_ENOUGH_LENGTHS = 10
_ENOUGH_WINS_PER_SEAT = 5
_REPLAYS = 10_000

Histogram = Mapping[int, int]


class Check(NamedTuple):
    verdict: str
    games: int
    p_value: float
    observed: list[float]  # the mean length, or each seat's wins
    expected: list[float]
    hidden: float  # the difference that so few games could miss: a share of the length, or of the games
    in_spread: bool = False  # it is how much the lengths vary that is unlike the model

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("verdict", "games", "p_value", "observed", "expected")}


def _verdict(p_value: float, has_enough: bool) -> str:
    if p_value < (_RISK if has_enough else _RISK_WITH_FEW):
        return IMPLAUSIBLE
    return PLAUSIBLE if has_enough else TOO_FEW


def _distribution(histogram: Histogram) -> tuple[Array, Array]:
    values, counts = np.array(sorted(histogram.items()), float).T
    return values, counts / counts.sum()


def moments(histogram: Histogram) -> tuple[float, float]:
    """The mean and the variance."""
    values, shares = _distribution(histogram)
    return float(mean := values @ shares), float((values - mean) ** 2 @ shares)


def _scores(histogram: Histogram, lengths: Sequence[int]) -> Array:
    """Each length's rank among the model's, as a standard normal number. So the long tail misleads no test."""
    values, shares = _distribution(histogram)
    below, rarest = np.append(0, shares.cumsum()), 0.5 / sum(histogram.values())
    ranks = (below[np.searchsorted(values, lengths)] + below[np.searchsorted(values, lengths, "right")]) / 2
    return np.asarray(ndtri(ranks.clip(rarest, 1 - rarest)))


def check_lengths(groups: Sequence[tuple[Histogram, Sequence[int]]]) -> Check:
    """Each group has the model's lengths under some rules, and those seen. Half the risk goes to their spread."""
    scores = np.concatenate([_scores(*group) for group in groups])
    games, seen = len(scores), sum(sum(lengths) for _, lengths in groups)
    expected, variance = sum(np.array(moments(model)) * len(lengths) for model, lengths in groups)  # type: ignore[misc]
    level = 2 * ndtr(-abs(scores.sum()) / math.sqrt(games))
    spread = 1 - chdtr(games - 1, games * scores.var()) if games > 1 else 1
    p_value, hidden = min(2 * float(min(level, spread)), 1), Z * math.sqrt(variance) / float(expected)
    verdict, in_spread = _verdict(p_value, games >= _ENOUGH_LENGTHS), bool(spread < level and 2 * level >= _RISK)
    return Check(verdict, games, p_value, [seen / games], [float(expected) / games], hidden, in_spread)


def check_winners(groups: Sequence[tuple[Histogram, int, Sequence[int]]]) -> Check:
    """Each group has the model's sets of winners, the players and the seats seen to win.

    Pearson's statistic is ranked among replays of the sheet, since tables differ and counts are small.
    """
    seats, luck = max(players for _, players, _ in groups), np.random.default_rng(0)
    seen, expected, replays = np.zeros(seats), np.zeros(seats), np.zeros((_REPLAYS, seats))
    for model, _, winners in groups:
        chances = np.array(win_shares(model, seats)) / sum(model.values())
        seen += np.bincount(winners, minlength=seats + 1)[1:]
        expected += len(winners) * chances
        replays += luck.multinomial(len(winners), chances / chances.sum(), _REPLAYS)
    misfits = ((np.vstack([seen, replays]) - expected) ** 2 / expected.clip(1e-9)).sum(axis=1)
    p_value, games = float(np.mean(misfits >= misfits[0] - 1e-9)), int(seen.sum())
    verdict = _verdict(p_value, games >= _ENOUGH_WINS_PER_SEAT * seats)
    return Check(
        verdict, games, p_value, seen.tolist(), expected.tolist(), Z * float(replays.std(axis=0).max()) / games
    )
