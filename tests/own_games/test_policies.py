"""What a policy sees of an own game, and who makes the decisions that it does not."""

import pytest
from small_games import example, game_file, line_of
from support import assert_near, cli, figure, value, write

import tuttugo_sim as ts

GAME = """
players = ts.key(3, "how many play")
prices = ts.key([4, 8, 15], "prices")
is_on = ts.key(True, "a switch")
coins = ts.per_seat("coins")
pile = ts.row(3, "pile")
pot = ts.field("pot")
answer = ts.count("answer")
said_yes = ts.count("said yes")
victim = ts.count("victim")

def play_turn(self):
    for seat in self.seats:
        self.coins[seat] = (7, 20, 3)[seat - 1]
    self.pile[:] = [5, 0, -1]
    self.pot = 11
    self.answer = self.choose(2, "number", range(60, -4, -1))
    self.said_yes = self.ask(3, "agree")
    self.victim = self.choose_seat(1, "rob", [3, 2])
    self.finish()
"""
SEEN = {
    "view.seat": 2,
    "view.turn": 1,
    "view.players + len(view.seats)": 6,
    "view.pot + view.is_on": 12,
    "view.coins[view.seat]": 20,
    "max(view.coins) + sum(view.coins) + min(view.coins)": 53,
    "[coins for coins in view.coins][0] + len(view.coins)": 10,
    "sum([view.coins[seat] * seat for seat in view.seats])": 56,
    "view.pile[0] + view.pile[-1] + len(view.pile)": 7,
    "view.prices[-1] + sum(view.prices) + len(view.prices)": 45,
    "view.options[1]": 59,
    "view.options[-1] + len(view.options) - 1": 60,
    "max(view.options) - (7 in view.options) - (8 in view.prices) - (20 in view.coins)": 57,
    "int(view.random() < 1)": 1,
    "max(view.pile + view.prices) + len(view.prices + [1]) + view.prices.index(8) + sum(view.prices[1:])": 43,
    "(1 if view.pile else 9) + list(reversed(view.prices))[0] + view.pile[view.is_on]": 16,
    "max(view.seats, key=lambda seat: view.coins[seat])": 2,
    "min(view.options, key=lambda option: (option % 7 != 3, abs(option - view.pot - 2)))": 10,
    "max(view.options, key=lambda option: option % 10)": 59,
    "sorted(view.options, key=lambda option: option % view.pot)[1]": 44,
    "sorted(view.options, key=lambda option: option % view.pot, reverse=True)[1]": 43,
    "sorted(view.coins)[1] + list(view.coins)[2] + view.coins.count(20)": 11,
    "sum([seat * coins for seat, coins in enumerate(view.coins, 1)])": 56,
    "sum([a * b for a, b in zip(view.coins, view.pile)]) + any(view.coins) + all(view.pile)": 33,
}
POLICIES = """
@Mine.policy("number")
def looks(view, case=0):
{cases}
    return 99

looks.decides("agree")(lambda view: True)
looks.decides("rob")(lambda view: 3)

@Mine.policy("agree")
def whole(view):
    return True

@whole.decides("number")
def whole_number(view):
    return 5

@whole.decides("rob")
def whole_rob(view):
    return view.options[0]
""".format(cases="\n".join(f"    if case == {case}:\n        return {text}" for case, text in enumerate(SEEN)))


@pytest.fixture
def file():
    return game_file(GAME, POLICIES)


@pytest.mark.slow
@pytest.mark.xdist_group("looks")  # so that it is compiled once
def test_a_view_has_every_key_and_field(file):
    result = ts.sweep(file, policies=["looks"], sweep={"policy.case": range(len(SEEN))}, games=70)
    assert {text: value(run, "answer") for text, run in zip(SEEN, result.runs, strict=True)} == SEEN


def test_random_answers_every_decision_evenly(file):
    run = ts.run(file, policies=["random"], games=20_000)
    assert_near(figure(run, "said_yes"), 0.5)
    assert_near(figure(run, "victim"), 2.5)


def test_each_seat_has_its_own_policy_and_mistakes_cover_every_decision(file):
    run = ts.run(file, policies=["whole(mistakes=0.5)", "whole(mistakes=0.25)", "whole"], games=50_000)
    assert_near(figure(run, "victim"), 2.75)
    assert_near(figure(run, "answer"), 0.75 * 5 + 0.25 * 28.5)
    assert value(run, "said_yes") == 1


@pytest.mark.slow
@pytest.mark.xdist_group("looks")
def test_an_answer_that_is_no_option_stops_the_run(file):
    error = cli("run", file, "--policy", "looks(case=99)", status=2).stderr
    assert "answered 99" in error
    assert "replay" in error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("decision", "body", "cause"),
    [
        ("hodl", "return True", "hold"),
        ("hold", "return view.at_rsik > 3", "at_risk"),
        ("hold", "view.at_risk = 3", "cannot"),
        ("hold", "view.score[1] = 3", "cannot"),
        ("hold", "return view.score[0] > 3", "no such seat"),
    ],
)
def test_a_mistake_in_a_policy_is_named(decision, body, cause):
    example("pig")
    write("p.py", f"from pig import Pig\n@Pig.policy('{decision}')\ndef mine(view):\n    {body}\n    return False")
    error = cli("run", "pig.py", "--policy", "p.py:mine", "--games", 100, status=2).stderr
    assert cause in error
    assert decision == "hodl" or line_of("p.py", body) in error


def test_a_policy_for_another_game_is_refused():
    example("dive")
    with pytest.raises(ts.InputError, match="is for Dive"):
        ts.run(example("pig"), policies=["dive.py:by_the_odds"])
