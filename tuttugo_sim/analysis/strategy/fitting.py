"""Fits a rule of thumb to some positions: the few lines whose answers give up least, by the player's own estimates.

Lines are added greedily, each where it gains most, and each is then fitted again in the light of the others.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array
from ...base.limits import MOST_OPTIONS
from ...engine.learning.lines import Aim, Amount, Condition, Line
from ...engine.learning.witness import Testimony
from .features import Features

MOST_LINES = 4
_QUANTILES = np.r_[0.002, 0.01, np.linspace(0.03, 0.97, 32), 0.99, 0.998]
_ROUND_NUMBERS = np.unique(
    [
        sign * lead * 10**power // 10
        for sign in (-1, 1)
        for power in range(12)
        for lead in (*range(10, 26), *range(30, 100, 5))
    ]
)
_SECOND_CONDITION = 1.1  # it must make its line gain so many times as much
_PAIRED = 12  # the conditions that are tried with a second


class _Scale(NamedTuple):
    """The conditions on one amount. Each holds for a range of the bins that the positions fall in."""

    conditions: list[Condition]
    bins: Array
    starts: Array
    ends: Array

    def gains(self, by_position: Array) -> Array:
        """For each condition, the sum over the positions in which it holds."""
        sums = np.r_[0, np.bincount(self.bins, by_position, self.ends.max()).cumsum()]
        gains: Array = sums[self.ends] - sums[self.starts]
        return gains


class Fitter:
    """The positions of one decision, with what each answer gives up there. `landmarks` are numbers in the rules."""

    def __init__(self, features: Features, seen: Sequence[Testimony], landmarks: Sequence[int]) -> None:
        self._regrets = {aim: np.concatenate([_regrets(each, aim) for each in seen]) for aim in features.aims}
        self._values = {amount: np.concatenate([_values(each, amount) for each in seen]) for amount in features.amounts}
        self._size = sum(len(each.game) for each in seen)
        scales = (self._scale(amount, list(words.clauses), landmarks) for amount, words in features.amounts.items())
        self._scales = [scale for scale in scales if scale.conditions]

    def best_first(self, aims: Sequence[Aim]) -> list[Aim]:
        """These answers, by what each gives up if it is always given."""
        return sorted(aims, key=lambda aim: self._regrets[aim].sum())

    def rules(self) -> list[list[Line]]:
        """The best that it finds of each length."""
        aims = self.best_first(list(self._regrets))
        grown = [list(self._growing([Line((), aim)])) for aim in aims[:2]]
        return [min(each, key=self._total) for each in zip(*grown, strict=True)]

    def _growing(self, lines: list[Line]) -> Iterator[list[Line]]:
        yield lines
        for _ in range(MOST_LINES - 1):
            lines = self._with_a_line(lines)
            for line in lines[:-1]:
                refitted = self._with_a_line([each for each in lines if each != line])
                lines = min(lines, refitted, key=self._total)
            yield lines

    def _scale(self, amount: Amount, named: list[int], landmarks: Sequence[int]) -> _Scale:
        values = self._values[amount]
        if named:
            known, bins = np.unique(values, return_inverse=True)
            places = np.flatnonzero(np.isin(known, named) & (len(known) > 1))
            return _Scale([Condition(amount, each, each) for each in known[places].tolist()], bins, places, places + 1)

        quantiles = np.quantile(values, _QUANTILES)
        nearest = _ROUND_NUMBERS[np.abs(_ROUND_NUMBERS[:, None] - quantiles).argmin(axis=0)]
        cuts = np.unique([*nearest, *landmarks, 0, 1])
        cuts = cuts[(cuts > values.min()) & (cuts <= values.max())]
        places = np.arange(1, len(cuts) + 1)
        conditions = [Condition(amount, low=cut) for cut in cuts.tolist()]
        conditions += [Condition(amount, high=cut - 1) for cut in cuts.tolist()]
        starts, ends = np.r_[places, 0 * places], np.r_[0 * places + len(cuts) + 1, places]
        return _Scale(conditions, np.searchsorted(cuts, values, "right"), starts, ends)

    def _where(self, conditions: Sequence[Condition]) -> Array:
        holds = np.ones(self._size, bool)
        for amount, low, high in conditions:
            holds &= (self._values[amount] >= low) & (self._values[amount] <= high)
        return holds

    def _regrets_under(self, lines: Sequence[Line]) -> Array:
        regrets = self._regrets[lines[-1].aim]
        for conditions, aim in reversed(lines[:-1]):
            regrets = np.where(self._where(conditions), self._regrets[aim], regrets)
        return regrets

    def _total(self, lines: Sequence[Line]) -> int:
        return int(self._regrets_under(lines).sum())

    def _with_a_line(self, lines: list[Line]) -> list[Line]:
        """The lines with the one more that gains most, if any does."""
        best, most = lines, 0.0
        regrets, reaches = self._regrets_under(lines), np.ones(self._size, bool)
        for place, line in enumerate(lines):
            by_aim = {aim: (regrets - each) * reaches for aim, each in self._regrets.items()}
            for aim in sorted(by_aim, key=lambda aim: -by_aim[aim].clip(0).sum())[:3]:
                gain, conditions = self._best_conditions(by_aim[aim])
                if gain > most:
                    best, most = [*lines[:place], Line(conditions, aim), *lines[place:]], gain
            reaches = reaches & ~self._where(line.conditions)
        return best

    def _best_conditions(self, gains: Array) -> tuple[float, tuple[Condition, ...]]:
        """The one or two conditions under which these gains by position add up to most."""
        if not self._scales or gains.max() <= 0:
            return 0, ()
        firsts = self._best_of_each_amount(gains)
        found: list[tuple[float, tuple[Condition, ...]]] = [(firsts[0][0], (firsts[0][1],))]
        # A condition that loses alone may gain with a second, so some are picked with their losses played down.
        hopeful = self._best_of_each_amount(np.where(gains > 0, 8 * gains, gains))
        for first in dict.fromkeys(condition for _, condition in firsts[: _PAIRED // 2] + hopeful[: _PAIRED // 2]):
            gain, second = self._best_of_each_amount(gains * self._where([first]))[0]
            found.append((gain / _SECOND_CONDITION, (first, second)))
        return max(found, key=lambda each: each[0])

    def _best_of_each_amount(self, gains: Array) -> list[tuple[float, Condition]]:
        found = []
        weights = gains.astype(float)
        for scale in self._scales:
            sums = scale.gains(weights)
            found.append((float(sums.max()), scale.conditions[sums.argmax()]))
        return sorted(found, key=lambda each: -each[0])


def _values(seen: Testimony, amount: Amount) -> Array:
    values = seen.at(amount.place)
    return values + amount.sign * seen.at(amount.other) if amount.sign else np.ascontiguousarray(values)


def _regrets(seen: Testimony, aim: Aim) -> Array:
    """By position: how much less the chance to win is after the option that an aim takes than after the best."""
    firsts, chances = seen.first_options, seen.options[:, 0]
    places = np.arange(len(chances)) - np.repeat(firsts, seen.option_counts)
    distances = np.abs(seen.options[:, 1 + aim.fact] - aim.value).clip(max=2**55)
    taken = np.minimum.reduceat(distances * MOST_OPTIONS + places, firsts) % MOST_OPTIONS
    regrets: Array = np.maximum.reduceat(chances, firsts) - chances[firsts + taken]
    return regrets
