"""Every seeded game is as release f4c75e0 played it. The fixture holds what that release gave."""

import json

import pytest
from released_games import digests
from support import ROOT

from tuttugo_sim.games import find_game

CASES = json.loads((ROOT / "tests" / "fixtures" / "released-games.json").read_text())


def number_of(place, case):
    """A case with a policy that is code compiles it, and often a kernel too. Only every fifth of those is quick."""
    policies = find_game(case["game"]).policies
    has_code = any(spec.partition("(")[0] not in policies.keys() - {"random"} for spec in case["policies"])
    return pytest.param(place, marks=pytest.mark.slow if has_code and place % 5 else ())


@pytest.mark.parametrize("number", [number_of(place, case) for place, case in enumerate(CASES)])
def test_outcomes_tables_and_replays(number):
    assert digests(CASES[number]) == CASES[number]["digests"]
