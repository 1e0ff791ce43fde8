"""Whether the lengths and winners of real games could have come from the model."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtr, ndtr, ndtri

from ...base.aliases import Json
from ...base.arrays import Array
from ...base.containers import without
from ...measure.statistics import Z, win_shares

PLAUSIBLE, IMPLAUSIBLE, TOO_FEW = "plausible", "implausible", "too_few"
_RISK = 0.05  # of calling a right model wrong
_RISK_WITH_FEW = 0.001
_ENOUGH_LENGTHS = 10
_ENOUGH_WINS_PER_SEAT = 5
_REPLAYS = 10_000

Histogram = Mapping[int, int]


class Check(NamedTuple):
    """The result of holding the lengths, or the winners, against the model."""

    verdict: str
    games: int
    p_value: float
    observed: list[float]  # the mean length, or each seat's wins
    expected: list[float]
    undetectable: float  # the difference that so few games could miss: a share of the length, or of the games
    in_spread: bool = False  # it is how much the lengths vary that is unlike the model

    def to_json(self) -> Json:
        """The fields that the JSON of `calibrate` has."""
        return without(self._asdict(), ("undetectable", "in_spread"))


def _verdict(p_value: float, has_enough: bool) -> str:
    if has_enough:
        return IMPLAUSIBLE if p_value < _RISK else PLAUSIBLE
    return IMPLAUSIBLE if p_value < _RISK_WITH_FEW else TOO_FEW


def _distribution(histogram: Histogram) -> tuple[Array, Array]:
    values, counts = np.array(sorted(histogram.items()), float).T
    return values, counts / counts.sum()


def moments(histogram: Histogram) -> tuple[float, float]:
    """The mean and the variance of a histogram."""
    values, shares = _distribution(histogram)
    mean = values @ shares
    return float(mean), float((values - mean) ** 2 @ shares)


def _normal_scores(histogram: Histogram, lengths: Sequence[int]) -> Array:
    """Each length's rank among the model's, as a standard normal number. So the long tail misleads no test."""
    values, shares = _distribution(histogram)
    below = np.append(0, shares.cumsum())
    shorter = below[np.searchsorted(values, lengths)]
    no_longer = below[np.searchsorted(values, lengths, "right")]
    ranks = (shorter + no_longer) / 2
    rarest = 0.5 / sum(histogram.values())
    return np.asarray(ndtri(ranks.clip(rarest, 1 - rarest)))


def check_lengths(groups: Sequence[tuple[Histogram, Sequence[int]]]) -> Check:
    """Tests the lengths seen, for their level and for their spread, with half the risk for each.

    Each group has the model's lengths under some rules, and those seen.
    """
    seen = expected = variance = 0.0
    for model, lengths in groups:
        model_mean, model_variance = moments(model)
        seen += sum(lengths)
        expected += len(lengths) * model_mean
        variance += len(lengths) * model_variance

    scores = np.concatenate([_normal_scores(model, lengths) for model, lengths in groups])
    games = len(scores)
    p_of_level = 2 * ndtr(-abs(scores.sum()) / math.sqrt(games))
    p_of_spread = 1 - chdtr(games - 1, games * scores.var()) if games > 1 else 1
    p_value = min(2 * float(min(p_of_level, p_of_spread)), 1)
    return Check(
        _verdict(p_value, games >= _ENOUGH_LENGTHS),
        games,
        p_value,
        observed=[seen / games],
        expected=[expected / games],
        undetectable=Z * math.sqrt(variance) / expected,
        in_spread=bool(p_of_spread < p_of_level and 2 * p_of_level >= _RISK),
    )


def check_winners(groups: Sequence[tuple[Histogram, int, Sequence[int]]]) -> Check:
    """Tests the wins by seat. Each group has the model's sets of winners, the players and the seats seen to win.

    Pearson's statistic is ranked among replays of the sheet, since tables differ and counts are small.
    """
    seats = max(players for _, players, _ in groups)
    generator = np.random.default_rng(0)
    seen = np.zeros(seats)
    expected = np.zeros(seats)
    replays = np.zeros((_REPLAYS, seats))
    for model, _, winners in groups:
        chances = np.array(win_shares(model, seats)) / sum(model.values())
        seen += np.bincount(winners, minlength=seats + 1)[1:]
        expected += len(winners) * chances
        replays += generator.multinomial(len(winners), chances / chances.sum(), _REPLAYS)

    sheets = np.vstack([seen, replays])
    misfits = ((sheets - expected) ** 2 / expected.clip(1e-9)).sum(axis=1)
    p_value = float(np.mean(misfits >= misfits[0] - 1e-9))
    games = int(seen.sum())
    verdict = _verdict(p_value, games >= _ENOUGH_WINS_PER_SEAT * seats)
    undetectable = Z * float(replays.std(axis=0).max()) / games
    return Check(verdict, games, p_value, seen.tolist(), expected.tolist(), undetectable)
