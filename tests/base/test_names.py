"""Names as people type them."""

import pytest

from tuttugo_sim.base import names

KEYS = ["starting_dd", "stake", "steal", "pace.toss", "ante_step", "ante_cap"]


@pytest.mark.parametrize("typed", ["starting_dd", "Starting DD", "STARTING-dd"])
def test_case_and_spacing_make_no_difference(typed):
    assert names.find(typed, KEYS) == "starting_dd"


@pytest.mark.parametrize(
    ("typed", "guess"),
    [("staek", "stake"), ("start_dd", "starting_dd"), ("toss", "pace.toss"), ("ante", None), ("money", None)],
)
def test_a_name_is_guessed_only_if_it_alone_is_close(typed, guess):
    assert names.meant(typed, KEYS) == guess
