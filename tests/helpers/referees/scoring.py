"""The keeps in a toss of Fill or Bust, by brute force. Dice are sorted tuples of faces."""

import itertools
from collections import Counter
from functools import cache


@cache
def brute_keeps(chart, toss):
    """Each (number of dice, points) that a toss offers, by trying every split of every subset."""
    subsets = {kept for size in range(1, len(toss) + 1) for kept in itertools.combinations(toss, size)}
    scored = {(len(kept), _best_split(chart, kept, kept == toss)) for kept in subsets}
    keeps = {(dice, points) for dice, points in scored if points}
    if not keeps and chart.no_score_toss and len(toss) == chart.dice:
        return {(len(toss), chart.no_score_toss)}
    return keeps


@cache
def _best_split(chart, kept, is_whole_toss):
    """The most points of any split of the dice into combinations, or 0 if there is none."""
    has_combo_five = chart.combo_five and chart.single_five and is_whole_toss
    best = 0
    for parts in _splits(kept):
        points = [_one_combination(chart, part) for part in parts]
        readings = [points]
        for n, part in enumerate(parts):
            if has_combo_five and part in ((2, 3), (1, 4)):
                readings.append([*points[:n], chart.single_five, *points[n + 1 :]])
        best = max([best, *(sum(reading) for reading in readings if all(reading))])
    return best


@cache
def _splits(dice):
    """Every way to split the dice into parts."""
    if not dice:
        return {()}
    splits = set()
    for parts in _splits(dice[1:]):
        splits.add(tuple(sorted([dice[:1], *parts])))
        for n, part in enumerate(parts):
            splits.add(tuple(sorted([*parts[:n], dice[:1] + part, *parts[n + 1 :]])))
    return splits


@cache
def _one_combination(chart, dice):
    """What the dice are worth as a single combination."""
    shape = sorted(Counter(dice).values())
    worths = [points for pattern, points in chart.combinations if _fits(pattern, dice)]
    if len(shape) == 1:
        single = {1: chart.single_one, 5: chart.single_five}.get(dice[0], 0)
        triple = chart.triples[dice[0] - 1]
        of_a_kind = [single, 0, triple, chart.four_of_a_kind, chart.five_of_a_kind, chart.six_of_a_kind]
        multiples = [0, 0, 0, *chart.triple_multiples]
        worths += [of_a_kind[len(dice) - 1], multiples[len(dice) - 1] * triple]
    by_shape = {
        (1, 1, 1, 1, 1, 1): chart.straight,
        (2, 2, 2): chart.three_pairs,
        (3, 3): chart.two_triples,
        (2, 4): chart.four_and_pair,
    }
    return max([by_shape.get(tuple(shape), 0), *worths])


@cache
def _fits(pattern, dice):
    """Whether some order of the dice gives each digit its face, and each letter a face of its own."""
    if len(pattern) != len(dice):
        return False
    for order in set(itertools.permutations(dice)):
        pairs = set(zip(pattern, order, strict=True))
        is_one_to_one = len(pairs) == len(set(pattern)) == len(set(dice))
        if is_one_to_one and all(symbol.isalpha() or int(symbol) == face for symbol, face in pairs):
            return True
    return False
