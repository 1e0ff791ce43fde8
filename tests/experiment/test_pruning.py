"""Pruning by a count keeps exactly the points that a visit to each would keep."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tuttugo_sim as ts
from tuttugo_sim.experiment.goals.targets import read_targets
from tuttugo_sim.experiment.sweep.pruning import combinations_meeting
from tuttugo_sim.games import fill_or_bust

numbers = st.lists(st.integers(0, 9), min_size=1, max_size=4, unique=True)


def deck_of(size):
    return read_targets(fill_or_bust.GAME, {"deck_size": {"min": size, "max": size + 1}})[0]


def count_of(values):
    single, word, bundle = values
    return single + len(word) * bundle


@given(numbers, numbers, st.integers(1, 30))
def test_it_agrees_with_brute_force(singles, bundles, size):
    axes = [singles, ["ab", "abc"], bundles]
    counts = list(map(count_of, itertools.product(*axes)))
    expected = [list(each) for each in itertools.product(*axes) if size <= count_of(each) <= size + 1]
    if expected:
        assert combinations_meeting(deck_of(size), axes, count_of) == expected
    else:
        with pytest.raises(ts.InputError, match=f"from {min(counts)} to {max(counts)}"):
            combinations_meeting(deck_of(size), axes, count_of)
