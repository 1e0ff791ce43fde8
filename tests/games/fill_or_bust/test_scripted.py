"""The kernel on given cards and tosses: a game for each rule and ruling."""

import pytest
from support import NO_CARDS, play_script, simulation

CARDS = ["none", "fill", "must", "vengeance", "double", "b300", "b400", "b500"]
# A FILL of 500, 1500, 400 with three dice left, 100 with five left, and a BUST.
TOSSES = {"F": "222333", "S": "123456", "four": "444236", "one": "123466", "X": "223346"}


def play(script, policies=(), **rules):
    """Turns are separated by bars. Returns the scores and the winning seats."""
    words, turns = script.replace("|", " ").split(), script.count("|") + 1
    played = simulation("fill-or-bust", rules=rules | {"max_length": turns, "draw": "independent"}, policies=policies)
    counts, players = [card.count for card in played.job.rules.card_table], played.job.rules.players

    def draw_for(word):
        if word in CARDS:
            return sum(counts[: CARDS.index(word)]), sum(counts)
        faces = TOSSES.get(word, word)
        return sum((int(face) - 1) * 6**place for place, face in enumerate(faces)), 6 ** len(faces)

    numbers, ways = zip(*map(draw_for, words), strict=True)
    events, asked_for = play_script(played, numbers)
    assert asked_for == list(ways)
    (end,) = events["write_outcome"]
    assert end.length == turns
    return end.scores, [seat + 1 for seat in range(players) if seat in end.winners]


NEAR = {"goal": 1000, "head_start": 700}
GAMES = {
    "stopping forgoes the bonus": ("b500 four", {}, [400, 0], []),
    "too few points to stop": ("b300 one 55523", {}, [600, 0], []),
    "a BUST loses only turn points": ("b300 one 22346", {"head_start": 50}, [50, 50], []),
    "a FILL adds the bonus": ("b500 F", {}, [1000, 0], []),
    "drawing again risks the points": ("b300 F b400 X", {}, [0, 0], []),
    "and carries them": ("b300 F b400 one", {}, [900, 0], []),
    "No Dice": ("b300 F none | none", {}, [0, 0], []),
    "Fill 1000 allows no stop": ("fill four 236", {}, [0, 0], []),
    "Fill 1000": ("fill four 155", {"fill_bonus": 700}, [1300, 0], []),
    "Must Bust banks at the BUST": ("must F four 123 46", {}, [1000, 0], []),
    "Must Bust banks carried points": ("b300 F must X", {}, [800, 0], []),
    "must_bust_risks_carry": ("b300 F must X", {"must_bust_risks_carry": True}, [0, 0], []),
    "which one keep makes safe": ("b300 F must one 22346", {"must_bust_risks_carry": True}, [900, 0], []),
    "must_bust_penalty": ("b300 F must one 22346", {"must_bust_penalty": True, "head_start": 1000}, [100, 1000], []),
    "the penalty stops at 0": ("must four 236", {"must_bust_penalty": True, "head_start": 100}, [0, 100], []),
    "both Must Bust options": (
        "b300 F must X",
        {"must_bust_penalty": True, "must_bust_risks_carry": True, "head_start": 900},
        [900, 900],
        [],
    ),
    "the sole leader draws again": ("b300 F vengeance b300 one", {"head_start": [50, 0]}, [950, 0], []),
    "Vengeance docks and banks": ("vengeance F none", {"head_start": [0, 3000]}, [500, 500], []),
    "Vengeance allows no stop": ("vengeance four 236", {"head_start": [0, 3000]}, [0, 3000], []),
    "it docks each leader, to 0": (
        "vengeance F none",
        {"players": 4, "head_start": [0, 900, 800, 900]},
        [500, 0, 800, 0],
        [],
    ),
    "a tied drawer is spared": ("vengeance F none", {"head_start": 3000}, [3500, 500], []),
    "vengeance_hits_drawer": ("vengeance F none", {"head_start": 2000, "vengeance_hits_drawer": True}, [500, 0], []),
    "Double Trouble needs two FILLs": ("double F X", {}, [0, 0], []),
    "it doubles carried points, and banks": ("b300 F double F S b300 X", {}, [5600, 0], []),
    "no cards": ("b300 F b300 four", NO_CARDS, [900, 0], []),
    "combo_five makes a FILL": ("fill four 235", {"combo_five": True}, [1500, 0], []),
    "but nothing less": ("fill four 236", {"combo_five": True}, [0, 0], []),
    "first_to_goal": ("none | b300 four", NEAR, [700, 1100], [2]),
    "even in mid-turn": ("double F F", NEAR, [2700, 700], [1]),
    "a win is banked early": ("b300 one", {"goal": 100}, [100, 0], [1]),
    "show_down": (
        "none | b300 four | none | none",
        NEAR | {"ending": "show_down", "players": 3},
        [700, 1100, 700],
        [2],
    ),
    "a chaser does not stop short": ("b300 four | b300 four 123", NEAR | {"ending": "show_down"}, [1100, 1200], [2]),
    "equal_turns": ("none | b300 four | none", NEAR | {"ending": "equal_turns", "players": 3}, [700, 1100, 700], [2]),
    "a tie is split": ("b300 four | must four 236", NEAR | {"ending": "equal_turns"}, [1100, 1100], [1, 2]),
    "Vengeance calls the closing off": (
        "b300 S | vengeance F none | none",
        {"goal": 1000, "ending": "show_down"},
        [0, 500],
        [],
    ),
    "or it keeps its last turn": (
        "b300 S | vengeance S | none",
        {"goal": 1000, "ending": "show_down", "players": 3},
        [0, 1500, 0],
        [2],
    ),
    "rounds ignore the goal": (
        "b300 S | none | b300 one 22346 | none",
        {"goal": 100, "ending": "rounds", "rounds": 2},
        [1800, 0],
        [1],
    ),
    "the last turn plays for the lead": (
        "b300 four | b300 four 523",
        {"ending": "rounds", "rounds": 1},
        [400, 450],
        [2],
    ),
    "by_dice": ("b300 one 55523", {"policies": ["by_dice([0, 600, 0, 0, 200])"]}, [600, 0], []),
    "catch_up risks more when behind": (
        "b300 four 123",
        {"policies": ["catch_up"], "head_start": [0, 4000]},
        [500, 4000],
        [],
    ),
}


@pytest.mark.parametrize("name", GAMES)
def test_game(name):
    script, rules, scores, winners = GAMES[name]
    assert play(script, **rules) == (scores, winners)
