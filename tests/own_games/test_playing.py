"""What the members of an own game do, compiled and as plain Python."""

import numpy as np
import pytest
from small_games import class_in, example, game_file, replay_lines, tried_like, turn_file
from support import assert_near, figure, value

import tuttugo_sim as ts

ENDINGS = """
players = ts.key(4, "how many play")
case = ts.key(0, "case")
order = ts.count("the seats in turn, as digits")

def set_up(self):
    self.order = self.turn
    for seat in self.seats:
        self.score[seat] = (5, 9, 9, -2)[seat - 1]
    if self.case == 10:
        self.knock_out(1)
    if self.case == 11:
        self.finish(4)

def play_turn(self):
    self.order = 10 * self.order + self.seat
    match self.case:
        case 1:
            self.finish()
        case 2:
            self.knock_out(2)
            self.finish()
        case 3:
            self.knock_out(4)
            self.finish(*[4, 1, 4])
        case 4:
            self.finish(1)
            self.finish()
        case 5:
            for seat in self.seats:
                self.knock_out(seat)
        case 6:
            for seat in self.seats:
                self.knock_out(seat)
            self.finish(1)
        case 7:
            self.set_next(self.previous_seat(self.seat))
        case 8:
            self.set_next(3)
            self.knock_out(3)
        case 9:
            self.set_next(self.seat)
        case 12:
            self.finish()
            self.score[self.seat] += 100
    if self.turn == 5:
        self.finish(1)
"""


@pytest.mark.parametrize(
    ("case", "order", "winners"),
    [
        (0, 12341, [1]),
        (1, 1, [2, 3]),
        (2, 1, [3]),
        (3, 1, [1, 4]),
        (4, 1, [2, 3]),
        (5, 1, [4]),
        (6, 1, [1]),
        (7, 14321, [1]),
        (8, 12412, [1]),
        (9, 11111, [1]),
        (10, 23423, [1]),
        (11, 0, [4]),
        (12, 1, [1]),
    ],
)
def test_the_order_of_turns_and_who_wins(case, order, winners):
    file, rules = game_file(ENDINGS), {"case": case}
    run = ts.run(file, rules=rules, games=100)
    assert value(run, "order") == order
    assert [value(run, "win_rate", seat) for seat in (1, 2, 3, 4)] == [
        (seat in winners) / len(winners) for seat in (1, 2, 3, 4)
    ]
    assert class_in(file).try_on(rules=rules) == replay_lines(file, rules=rules)


LUCK = """
sides = ts.key(6, "sides")
cards = ts.key([3, 0, 1, 6], "cards")
face = ts.count("face")
first = ts.count("first card")
second = ts.count("second card")
picked = ts.count("picked")
below = ts.count("a negative number")
deck = ts.row(4, "deck")

def play_turn(self):
    self.face = self.roll(self.sides)
    self.deck[:] = self.cards
    self.first = self.draw(self.deck)
    self.second = self.draw(self.deck)
    self.picked = self.choose(2, "pick", (7, -3, 20)) + self.choose(1, "forced", [100])
    self.below = -self.face
    self.score[1 + self.turn % 2] += self.turn
    if self.turn == 4:
        self.finish()
"""


@pytest.mark.parametrize("sides", [1, 7, 10**9])
def test_dice_draws_and_random_answers_are_fair(sides):
    run = ts.run(game_file(LUCK), policies=["random"], rules={"sides": sides}, games=200_000)
    assert_near(figure(run, "face"), (sides + 1) / 2)
    assert_near(figure(run, "below"), -(sides + 1) / 2)
    assert_near(figure(run, "picked"), 108)
    games = run.outcomes()
    assert set(games.picked) == {107, 97, 120}
    cards = np.array([3, 0, 1, 6])
    expected = np.outer(cards, cards) - np.diag(cards)
    found = np.bincount(4 * games["first"] + games.second, minlength=16).reshape(4, 4)
    assert (abs(found - expected / 90 * len(games)) <= 4.5 * np.sqrt(expected / 90 * len(games))).all()


def test_the_clock_and_the_lead():
    """A turn has three rolls and draws, and one decision, since a single option is not asked."""
    rules = {"pace": {"turn": 7, "roll": 0.5, "decision": 20}, "box_minutes": [1, 2]}
    run = ts.run(game_file(LUCK), policies=["random"], rules=rules, games=10)
    assert value(run, "minutes") == pytest.approx(4 * (7 + 3 * 0.5 + 20) / 60)
    assert value(run, "on_time") == 1
    assert value(run, "lead_changes") == 3
    assert run.outcomes().loc[0, ["score_1", "score_2"]].tolist() == [6, 4]


@pytest.mark.slow
def test_numbers_beyond_32_bits_are_exact():
    declarations = 'big = ts.count("big")\nfactor = ts.key(10**15, "factor")'
    file = turn_file(
        "self.big = self.score[1] = self.roll(2) * self.factor + 1", "self.finish()", declarations=declarations
    )
    run = ts.run(file, games=3000)
    big = run.outcomes().big
    assert set(big) == {10**15 + 1, 2 * 10**15 + 1}
    assert value(run, "big") == pytest.approx(sum(big.tolist()) / 3000, rel=1e-15)
    assert_near(figure(run, "big"), 1.5e15)


@pytest.mark.slow
def test_a_game_may_extend_another():
    example("pig")
    file = game_file(
        "def play_turn(self): pass",
        """
        from pig import Pig, hold_at

        class Taxed(Pig):
            goal = ts.key(30, "goal")
            paid = ts.count("tax paid")

            def play_turn(self):
                super().play_turn()
                self.paid += self.tax(self.at_risk)

            @staticmethod
            def tax(points):
                return points > 10
        """,
    )
    taxed = ts.run(f"{file}:Taxed", policies=["pig.py:hold_at"], games=2000)
    plain = ts.run("pig.py", rules={"goal": 30}, policies=["hold_at"], games=2000)
    assert value(taxed, "busts") == value(plain, "busts")
    assert value(taxed, "paid") > 1


NATURAL = """
prizes = ts.key([1, 2], "prizes")

@property
def mine(self):
    return self.score[self.seat]

@mine.setter
def mine(self, points):
    self.score[self.seat] = points

def play_turn(self):
    dice = {self.roll(4) for _ in range(4)}
    self.mine += ({1, 2} <= dice) + 2 * (dice > {3}) + 4 * ({1, 2, 3} >= dice) + 8 * (dice < {2, 3, 4})
    self.mine += len(dice - {1}) + 3 * len(dice & {2, 4}) + 5 * sum(sorted(dice | {9}))
    self.mine += sum(self.prizes + [3]) + (self.prizes == [1, 2]) + CARDS[self.roll(2) - 1].rank
    self.mine += sum(suit * suit.value for suit in Suit) + Suit(2)
    if self.turn == 30:
        self.finish()
"""
NATURAL_HELPERS = """
import enum, typing

Suit = enum.IntEnum("Suit", "HEARTS SPADES")

class Card(typing.NamedTuple):
    rank: int

CARDS = Card(3), Card(10)
"""


@pytest.mark.slow
def test_sets_properties_enums_and_named_tuples():
    file = game_file(NATURAL, NATURAL_HELPERS)
    lines = replay_lines(file)
    assert tried_like(class_in(file), lines) == lines


@pytest.mark.slow
def test_a_count_that_is_never_seen_in_few_games_is_said_to_be_unsure():
    file = turn_file(
        "self.prize = 10**6 * (self.roll(10**6) == 1)", "self.finish()", declarations='prize = ts.count("p")'
    )
    assert [note for note in ts.run(file, games=500).notes if note.startswith("Too few") and "prize" in note]


def test_what_a_game_says():
    file = turn_file(
        "face = self.roll(1)",
        'self.say("{} of {}, {{odd}} <b>", face, [face, 2])',
        'self.say(f"Seat {self.seat} has {face}")',
        'self.say("high" if face > 3 else "low")',
        'print("ignored when compiled", face)',
        "self.finish()",
    )
    lines = replay_lines(file)
    assert lines[2:5] == ["  1 of [1, 2], {{odd}} <b>", "  Seat 1 has 1", "  low"]
    assert tried_like(class_in(file), lines) == lines


def test_try_on_stops_where_its_script_does(capsys):
    pig = class_in(example("pig"), "Pig")
    lines = pig.try_on(dice=[6, 5, 1], answers=[False, True], rules={"goal": 50})
    assert "  Points banked, seat 1: 11." in lines
    assert lines[-2:] == ["  Turns lost to a 1: 1.", "Turn 3. Seat 1."]
    assert pig.try_on(dice=np.array([6, 6]), answers=[0], rules={"goal": 12})[-1] == "Seat 1 wins after 1 turn."
    class_in(turn_file('print("face", self.roll(6))')).try_on(dice=[4])
    assert "face 4" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({"dice": [7]}, "6 sides"),
        ({"dice": [2], "answers": [2]}, "True or False"),
        ({"dice": 3}, "must be a list"),
        ({"rules": {"gaol": 3}}, "goal"),
    ],
)
def test_try_on_refuses_an_impossible_script(script, cause):
    with pytest.raises(ts.InputError, match=cause):
        class_in(example("pig"), "Pig").try_on(**script)
