"""The keeps of every toss, against brute force and known counts."""

import itertools
import random
from functools import cache

import pytest
import random_rules
from fill_or_bust_decks import slow
from referees.scoring import brute_keeps

from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules
from tuttugo_sim.games.fill_or_bust.scoring import FIRST_TOSS, MOST_KEEPS, faces_of, keeps_of, scoring
from tuttugo_sim.games.fill_or_bust.solver.turn.tosses import tosses_under

DEFAULT = FillOrBustRules()


@pytest.mark.parametrize("seed", [None, 0, slow(1), slow(2), slow(3)])
def test_every_toss_against_brute_force(seed):
    chart = DEFAULT.changed({} if seed is None else random_rules.chart(random.Random(seed), step=1)).chart
    table = scoring(chart)
    keeps = table.keeps.reshape(-1, MOST_KEEPS).tolist()
    for dice in range(1, 7):
        tosses = range(FIRST_TOSS[dice], FIRST_TOSS[dice] + 6**dice)
        assert {faces_of(toss, dice) for toss in tosses} == set(itertools.product(range(1, 7), repeat=dice))
        for toss in tosses:
            expected = sorted(brute_keeps(chart, tuple(sorted(faces_of(toss, dice)))), reverse=True)
            packed = [points * 8 + dice - kept for kept, points in expected] + [0]
            assert keeps[table.class_of[toss]][: len(packed)] == packed
            assert table.keep_all[toss] == packed[0]


@pytest.mark.parametrize(("keys", "of_six_dice"), [({}, 1440), ({"three_pairs": 750}, 1080)])
def test_bust_counts(keys, of_six_dice):
    chances = tosses_under(DEFAULT.changed(keys).chart, DEFAULT.deck[-1]).bust_chances
    assert [round(chances[dice] * 6**dice) for dice in range(1, 7)] == [4, 16, 60, 204, 600, of_six_dice]


@pytest.mark.parametrize(
    ("toss", "kept"),
    [("433343", (3, 300)), ("223344", None), ("222222", (6, 400)), ("111152", (5, 1150)), ("1111", (4, 1100))],
)
def test_keeping_all(toss, kept):
    assert next(iter(keeps_of(DEFAULT.chart, tuple(map(int, toss)))), None) == kept


@pytest.mark.parametrize(("choices", "expected"), [(MOST_KEEPS, 0.2824063), (1, 0.2761260)])
def test_chance_of_a_fill(choices, expected):
    table = scoring(DEFAULT.chart)

    @cache
    def fills(dice):
        ways = [(toss, chance) for toss, chance in zip(table.classes, table.chances, strict=True) if toss.dice == dice]
        return (
            sum(p * max((fills(dice - k.dice) for k in toss.keeps[:choices]), default=0) for toss, p in ways)
            if dice
            else 1
        )

    assert round(fills(6), 7) == expected
