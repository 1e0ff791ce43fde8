"""Tallies are exact."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tuttugo_sim.measure.columns import Columns
from tuttugo_sim.measure.tally import Tallier


def test_sums_stay_exact_beyond_64_bits():
    tallier = Tallier(Columns(("winners", "length", "margin")))
    tallier.add(np.array([[1, 9000, 2**40], [2, 3, 2**40 + 1], [0, 5, 7]]), np.zeros((0, 0), np.int64), np.zeros(1))
    tally = tallier.finish()
    assert tally.sums["margin*margin"] == 2**80 + (2**40 + 1) ** 2
    assert (tally.games, tally.finished, tally.bins["length"]) == (3, 2, {9000: 1, 3: 1})


@given(st.data())
def test_any_columns_and_pairs_add_up_as_in_python(data):
    names = ("winners", "length", *"abcdefghi"[: data.draw(st.integers(0, 9))])
    name = st.sampled_from(names)
    pairs = data.draw(st.lists(st.tuples(name, name).filter(lambda pair: pair[0] != pair[1]), unique=True))
    largest = data.draw(st.sampled_from([9, 2**20, 2**31, 2**40]))
    others = [st.integers(-largest, largest) for _ in names[2:]]
    rows = data.draw(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 10_000), *others), min_size=1))

    tallier = Tallier(Columns(names, tuple(pairs)))
    tallier.add(np.array(rows), np.zeros((0, 0), np.int64), np.zeros(1))
    tally = tallier.finish()

    finished = [dict(zip(names, row, strict=True)) for row in rows if row[0]]
    for one in names:
        assert tally.sums[one] == sum(game[one] for game in finished)
    for one, other in [*pairs, *zip(names, names, strict=True)]:
        assert tally.sums[f"{one}*{other}"] == sum(game[one] * game[other] for game in finished)
    assert tally.bins["length"] == Counter(game["length"] for game in finished)
