"""Tallies are exact."""

import numpy as np

from tuttugo_sim.measure.columns import Columns
from tuttugo_sim.measure.tally import Tallier


def test_sums_stay_exact_beyond_64_bits():
    tallier = Tallier(Columns(("winners", "length", "margin")))
    tallier.add(np.array([[1, 9000, 2**40], [2, 3, 2**40 + 1], [0, 5, 7]]), np.zeros((0, 0), np.int64), np.zeros(1))
    tally = tallier.finish()
    assert tally.sums["margin*margin"] == 2**80 + (2**40 + 1) ** 2
    assert (tally.games, tally.finished, tally.bins["length"]) == (3, 2, {9000: 1, 3: 1})
