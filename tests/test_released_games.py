"""Every seeded game is as release f4c75e0 played it. The fixture holds what that release gave."""

import json

import pytest
from released_games import digests
from support import ROOT

CASES = json.loads((ROOT / "tests" / "fixtures" / "released-games.json").read_text())


@pytest.mark.parametrize("number", range(len(CASES)))
def test_outcomes_tables_and_replays(number):
    assert digests(CASES[number]) == CASES[number]["digests"]
