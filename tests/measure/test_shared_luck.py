"""Games are independent, as the intervals assume, apart from the overlap that the manual states."""

import numpy as np
import pytest
from scipy import stats
from support import events_of, simulation

from tuttugo_sim.jit import streams


def games_that_draw_alike(first):
    """Pairs among two million games whose first two rounds draw the same 32 bits."""
    games = np.arange(first, first + 2**21, dtype=np.uint64)
    keys = streams.keys_of_game(streams.seed_key(1) % 2**64, games)
    one, two = (streams.random_below(2**32, *keys, position) for position in (0, 16))
    return len(games) - len(np.unique(one << 32 | two))


@pytest.mark.slow
def test_beyond_the_published_games_none_draw_alike():
    assert games_that_draw_alike(0) > 50  # the overlap that docs/reference/metrics.md states
    assert games_that_draw_alike(2**24) == games_that_draw_alike(10**12 - 2**21) == 0


@pytest.mark.parametrize("game", [2**24 - 1, 2**24, 10**12])
def test_the_kernel_draws_from_those_streams(game):
    keys = streams.keys_of_game(streams.seed_key(1), game)
    rolls = [event.arguments[0] for event in events_of(simulation("tuttugo"), game)["roll"]]
    assert rolls == [min(streams.random_below(6, *keys, 16 * number), 4) for number in range(len(rolls))]


@pytest.mark.parametrize("stride", [1, 16, 4099])
def test_successive_draws_are_independent(stride):
    keys = [streams.keys_of_game(streams.seed_key(1), game) for game in range(300)]
    faces = np.array([[streams.random_below(6, *key, n * stride) for n in range(201)] for key in keys])
    triples = (36 * faces[:, 0::3] + 6 * faces[:, 1::3] + faces[:, 2::3]).ravel()
    assert stats.chisquare(np.bincount(triples, minlength=216)).pvalue > 1e-5
