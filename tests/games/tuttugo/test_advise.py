"""`advise tuttugo` against published figures, and against rounds worked out by hand."""

from functools import cache

import numpy as np
import pytest

import tuttugo_sim as ts

BLUE = {"players": 3, "starting_dd": 3, "die.blue": 2}
MIXED = ["unlikeliest", "random", "likeliest"]


def advised(rules, policies=(), **at):
    return ts.advise("tuttugo", rules=rules, policies=list(policies), at=at).to_json()


@pytest.mark.parametrize(
    ("rules", "chances"),
    [
        ({"players": 3}, [0.371451606, 0.322298000, 0.306250394]),
        ({}, [0.276209947, 0.248888568, 0.235922717, 0.238978768]),
    ],
)
def test_the_published_opening_chances(rules, chances):
    found = advised(rules)
    assert found["chances"] == pytest.approx(chances, abs=6e-10)
    assert [each["value"] for each in found["moves"]] == pytest.approx([chances[1]] * 3, abs=6e-10)
    assert found["findings"][0].startswith("It makes no difference. Seat 2 may take blue, take green or take yellow")


@pytest.mark.parametrize("policies", [[], MIXED, ["2=likeliest(mistakes=0.5)", "others=likeliest"]])
def test_the_opening_chances_are_those_of_solve(policies):
    solved = ts.solve("tuttugo", rules=BLUE, policies=policies).metrics.query("metric == 'win_rate'").value
    assert advised(BLUE, policies)["chances"] == pytest.approx(list(solved))


@pytest.mark.parametrize("policies", [["likeliest"], ["likeliest", "unlikeliest", "random"]])
def test_a_round_at_the_table_by_hand(policies):
    """Seat 3 rolls, and play goes downwards. Seat 2 picks, then seat 1, and each pays 1 into a pot of 1."""
    now = {"stacks": [3, 2, 3], "roller": 3, "direction": -1}

    def then(stacks, **at):
        return np.array(advised(BLUE, policies, stacks=stacks, **{"roller": 2, "direction": -1} | at)["chances"])

    red, second, first, nobody = then([2, 1, 6]), then([2, 4, 3]), then([5, 1, 3]), then([2, 1, 3])
    others = red + nobody + 2 * then([2, 1, 3], roller=1, direction=1, streak=True)
    if_blue, if_green = (others + 2 * second + first) / 7, (others + second + 2 * first) / 7
    found = advised(BLUE, policies, **now)
    assert found["seat"] == 2
    expected = {"blue": if_blue[1], "green": if_green[1], "yellow": if_green[1]}
    assert {each["move"]: each["value"] for each in found["moves"]} == pytest.approx(expected)
    assert found["chances"] == pytest.approx(if_blue if len(policies) == 1 else if_green)
    later = advised(BLUE, policies, **now, taken="green")
    expected = {"blue": if_green[0], "yellow": (others + second + first + nobody)[0] / 7}
    assert {each["move"]: each["value"] for each in later["moves"]} == pytest.approx(expected)


@pytest.mark.parametrize("policies", [["likeliest"], MIXED])
def test_a_position_that_no_game_reaches(policies):
    """With a stake of 2 and no stealing, odd stacks stay odd until someone pays their last DD."""
    rules = BLUE | {"stake": 2, "steal": 0}
    solved = ts.solve("tuttugo", rules=rules | {"starting_dd": [4, 2, 3]}, policies=policies).metrics
    chances = advised(rules, policies, stacks=[4, 2, 3])["chances"]
    assert chances == pytest.approx(list(solved.query("metric == 'win_rate'").value))


@cache
def duel(own, other, ante, faces=3, depth=0):
    """The roller's chance, with 9 DD and seven faces, of which red and the pick have `faces`."""
    if depth > 150 or 9 in (own, other):
        return float(own == 9)
    paid = min(ante, own, other)
    own, other = own - paid, other - paid
    ways = [(faces, 9 - other, other), (5 - faces, own, 9 - own), (2, own, other)]
    return sum(count * (1 - duel(his, mine, min(ante + 1, 9), 3, depth + 1)) for count, mine, his in ways) / 7


@pytest.mark.parametrize(("stacks", "at"), [([2, 0, 5], {"ante": 3}), ([0, 0, 5], {"rival": 1}), ([4, 0, 5], {})])
def test_heads_up_against_a_plain_recursion(stacks, at):
    found = advised(BLUE, stacks=stacks, roller=3, **at)
    best, worst = (duel(5, stacks[0], at.get("ante", 1), faces) for faces in (3, 2))
    assert [each["value"] for each in found["moves"]] == pytest.approx([best, worst, worst])
    assert found["chances"] == pytest.approx([1 - best, 0, best], abs=1e-9)
    assert found["findings"][0].startswith("Seat 3 should take blue")


def test_stacks_that_are_finer_than_any_payment():
    """Two players who ante 2 at a time never reach these stacks. With an even die each round is a fair bet."""
    found = advised({"players": 2, "first_ante": 2, "ante_step": 2}, stacks=[3, 5])
    assert found["chances"] == pytest.approx([3 / 8, 5 / 8])


def test_chances_that_leave_max_length_out_say_so():
    found = advised(BLUE | {"max_length": 5})
    assert found["chances"] == advised(BLUE)["chances"]
    assert found["condition"] and found["condition"] in found["findings"][0]
    assert not advised(BLUE).get("condition")


def test_a_broke_roller_leaves_nobody_a_pick():
    found = advised({}, stacks=[7, 0, 3, 2], roller=2)
    assert found["moves"] == [{"move": "roll", "value": found["chances"][1]}]
    assert (found["at"]["pot"], sum(found["chances"])) == (4, pytest.approx(1))


@pytest.mark.parametrize(
    ("at", "reason"),
    [
        ({"stacks": [3, 3, 2, 1]}, "players = 3"),
        ({"stacks": [3, 3, 2], "pot": 2}, "10 DD, and the game has 9"),
        ({"stacks": [9, 0, 0]}, "the game is over"),
        ({"stacks": [7, 0, 0]}, "rival=SEAT"),
        ({"stacks": [7, 0, 2], "roller": 2}, "heads-up is between two seats"),
        ({"stacks": [7, 0, 2], "ante": 0}, "antes called are 1, 2"),
        ({"stacks": [7, 0, 2], "taken": "blue"}, "nobody would be left"),
        ({"roller": 4}, "players = 3"),
        ({"direction": 0}, "1 or -1"),
        ({"ante": 2}, "no place.*heads-up"),
        ({"rival": 2}, "at most two holders"),
        ({"taken": "red"}, "blue, green, yellow"),
    ],
)
def test_what_is_impossible_is_refused(at, reason):
    with pytest.raises(ts.InputError, match=reason):
        advised(BLUE, **at)
