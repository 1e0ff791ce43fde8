"""Rules of Fill or Bust that several test files share."""

import pytest
from support import NO_CARDS

from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules

GAME = "fill-or-bust"
ALONE = {"printed_cards": False}
FARKLE = NO_CARDS | {"straight": 0}
ADDING = {"printed_cards": False, "triple_multiples": [2, 3, 4], "three_pairs": 750}
PIG = ALONE | {"dice": 1, "single_one": 0, "single_five": 5, "combinations": {"2": 2, "3": 3, "4": 4, "6": 6}}
# Long games against the clock, in which losses count in full: turns as the solver assumes them.
ENDLESS = {
    "draw": "independent",
    "ending": "rounds",
    "rounds": 100_000,
    "max_length": 10**6,
    "negative_scores": True,
}
SMALL = {"printed_cards": False, "single_five": 100, "triples": [0, 100, 100, 0, 0, 0], "straight": 0, "goal": 1500}
# Mixes of properties that no printed card has.
MIXES = {
    "optional and barred": [
        {"optional": True, "may_stop": False, "bonus": 2000},
        {"optional": True, "multiplier": 3, "then": "bank"},
        {"optional": True, "barred_to_leader": True, "leader_loses": 600, "then": "bank"},
        {"barred_to_leader": True, "task": "bust"},
        {"barred_to_leader": True, "bonus": 500},
    ],
    "rewards": [
        {"multiplier": 2, "bonus": 100},
        {"fills": 3, "bonus": 900},
        {"fills": 2, "may_stop": False, "keep_all": True, "multiplier": 4, "then": "bank"},
        {"leader_loses": 400, "bonus": 200, "then": "bank"},
    ],
    "busts": [
        {"on_bust": "bank", "may_stop": False, "bonus": 300},
        {"on_bust": "subtract", "fills": 2, "may_stop": False, "bonus": 700},
        {"on_bust": "subtract", "keep_all": True},
        {"task": "bust", "on_bust": "bank"},
        {"task": "bust", "on_bust": "subtract"},
        *({"like": "must_bust", "on_bust": each} for each in ("lose", "bank", "subtract")),
    ],
    "tasks": [
        {"task": "straight", "may_stop": False, "bonus": 1000},
        {"task": "straight", "dice": 3, "fills": 2, "bonus": 300, "then": "end"},
        {"task": "straight", "dice": 4, "keep_all": True, "optional": True, "bonus": 400},
        {"task": "until_bust", "dice": 4},
        {"task": "until_bust", "may_stop": False, "on_bust": "bank", "optional": True},
        {"task": "gift", "bonus": 100, "then": "draw"},
        {"task": "bust", "optional": True, "on_bust": "bank"},
    ],
    "what follows": [
        {"fills": 2, "may_stop": False, "dice_score": False, "then": "win"},
        {"may_stop": False, "dice_score": False, "bonus": 500, "leader_loses": 500},
        {"dice": 2, "leader_loses": 200, "then": "draw"},
        {"task": "gift", "bonus": 200, "then": "end", "optional": True},
        {"task": "bust"},
    ],
}


def keys_with(rows, **keys):
    """Card 1 is a plain one."""
    cards = {f"card_{number}": {"count": 2} | row for number, row in enumerate([{"count": 6}, *rows], 1)}
    return SMALL | {"cards": cards} | keys


def with_cards(rows, **keys):
    return FillOrBustRules().changed(keys_with(rows, **keys))


def for_the_win(mix, ending, options):
    rows = [row | {"steals": options and "leader_loses" in row} for row in MIXES[mix]]
    rulings = dict.fromkeys(("must_bust_risks_carry", "vengeance_hits_drawer"), options)
    return keys_with(rows, ending=ending, bank_minimum=250 * options, opening_minimum=500 * options, **rulings)


def deck(**cards):
    return {"printed_cards": False, "cards": {name: {"count": 1} | row for name, row in cards.items()}}


def card(**properties):
    return {"cards": {"x": {"count": 2} | properties}}


def warnings(found):
    return [note for note in found.notes if "Warning" in note]


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)
