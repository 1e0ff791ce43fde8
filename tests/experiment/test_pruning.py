"""Pruning by a count keeps exactly the points that a visit to each would keep."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tuttugo_sim as ts
from tuttugo_sim.experiment.goals.targets import read_targets
from tuttugo_sim.experiment.sweep.pruning import points_meeting
from tuttugo_sim.games import fill_or_bust

numbers = st.lists(st.integers(0, 9), min_size=1, max_size=4, unique=True)


def deck_of(size):
    return read_targets(fill_or_bust.GAME, {"deck_size": {"min": size, "max": size + 1}})[0]


@given(numbers, numbers, st.integers(1, 30))
def test_it_agrees_with_brute_force(singles, bundles, size):
    axes = [singles, ["ab", "abc"], bundles]
    counts = [single + len(word) * bundle for single, word, bundle in itertools.product(*axes)]
    expected = [number for number, count in enumerate(counts) if size <= count <= size + 1]
    if expected:
        assert points_meeting(deck_of(size), axes, counts.__getitem__) == expected
    else:
        with pytest.raises(ts.InputError, match=f"from {min(counts)} to {max(counts)}"):
            points_meeting(deck_of(size), axes, counts.__getitem__)
