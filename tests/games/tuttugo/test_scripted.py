"""The kernel on given rolls: a game for each rule and ruling."""

import pytest
from support import play_script, simulation


def play(rolls, policies=(), **rules):
    """`rolls` are initials, one a round; rescue rolls are in lower case."""
    played = simulation("tuttugo", rules=rules | {"max_length": sum(map(str.isupper, rolls))}, policies=policies)
    faces = played.job.rules.die.faces
    events, _ = play_script(played, [sum(faces[: "RBGYT".index(letter.upper())]) for letter in rolls])
    last = events["end_round"][-1]
    return {
        "dd": last.dd,
        "pot": last.pot,
        "rollers": [event.roller + 1 for event in events["before_round"]],
        "antes": [(event.ante, *event.arguments) for event in events["call_price"] if event.heads_up],
        "winner": events["write_outcome"][0].winners.bits.bit_length(),
    }


LOPSIDED = {"players": 5, "starting_dd": [9, 1, 9, 9, 1]}
GAMES = {
    "the roller has red for free": ("R", {}, {"dd": [7, 3, 3, 3], "pot": 0}),
    "picks go round": ("G", {}, {"dd": [4, 3, 6, 3]}),
    "only three pick": ("Y", {"players": 6}, {"dd": [4, 3, 3, 6, 4, 4]}),
    "a colour that nobody holds": ("Y", {"players": 3}, {"dd": [4, 3, 3], "pot": 2}),
    "a short stack pays what it has": ("B", {"stake": 3, "starting_dd": [4, 2, 4, 4]}, {"dd": [4, 8, 1, 1]}),
    "the likeliest colour goes first": ("Y", {"die.yellow": 2}, {"dd": [4, 6, 3, 3]}),
    "unlikeliest": ("G", {"die.blue": 2, "policies": ["unlikeliest"]}, {"dd": [4, 6, 3, 3]}),
    "favourite": ("B", {"policies": ["favourite(yellow)"]}, {"dd": [4, 3, 6, 3]}),
    "a T flips and leaves the pot": ("TB", {}, {"rollers": [1, 4], "dd": [3, 2, 8, 3]}),
    "a double flips once": ("TTR", {}, {"rollers": [1, 4, 1]}),
    "double_flips_twice": ("TTR", {"double_flips_twice": True}, {"rollers": [1, 4, 3]}),
    "the first rescue T takes the pot": (
        "TTrt",
        {"players": 6, "starting_dd": [9, 1, 1, 9, 9, 9]},
        {"dd": [8, 0, 6, 7, 8, 9]},
    ),
    "the last DD just paid": ("TTt", {"starting_dd": [9, 2, 9, 9]}, {"dd": [8, 6, 7, 8], "pot": 0}),
    "a failed rescue": ("TTb", {"starting_dd": [9, 2, 9, 9]}, {"dd": [8, 0, 7, 8], "pot": 6}),
    "a third T is a double again": ("TTrTt", {"starting_dd": [9, 2, 9, 9]}, {"dd": [8, 8, 6, 7]}),
    "streak_resets": ("TTrT", {"starting_dd": [9, 2, 9, 9], "streak_resets": True}, {"dd": [8, 0, 6, 7], "pot": 8}),
    "a colour breaks the streak": ("TRT", {"starting_dd": [9, 1, 9, 9]}, {"pot": 2}),
    "a broke roller misses": ("RB", LOPSIDED, {"dd": [12, 0, 8, 8, 1], "rollers": [1, 2]}),
    "a broke roller steals": ("RTR", LOPSIDED | {"steal": 2}, {"dd": [9, 6, 9, 5, 0], "rollers": [1, 2, 3]}),
    "broke_tuttugo_counts": ("RTR", LOPSIDED | {"broke_tuttugo_counts": True}, {"rollers": [1, 2, 1]}),
    "a robbed player gets the rescue roll": (
        "TTt",
        {"starting_dd": [9, 2, 9, 1], "broke_tuttugo_counts": True},
        {"dd": [8, 3, 7, 3], "rollers": [1, 4]},
    ),
    "a broke roller's round breaks the streak": (
        "TTT",
        {"starting_dd": [9, 9, 9, 1]},
        {"rollers": [1, 4, 3], "pot": 6},
    ),
    "heads-up begins after the roller": (
        "RT",
        {"players": 3, "starting_dd": [4, 1, 4]},
        {"rollers": [1, 3], "dd": [5, 0, 2]},
    ),
    "the pot carries into heads-up": (
        "TR",
        {"players": 3, "starting_dd": [4, 4, 1]},
        {"rollers": [1, 2], "dd": [3, 6, 0]},
    ),
    "a lone holder wins": ("T", {"starting_dd": 1}, {"winner": 1, "pot": 3}),
    "lone_holder_wins off": (
        "TBBBR",
        {"starting_dd": 1, "lone_holder_wins": False},
        {"winner": 1, "rollers": [1, 4, 3, 2, 1]},
    ),
    "the roller has two chips in heads-up": ("BG", {"players": 2}, {"dd": [7, 1], "rollers": [1, 2]}),
    "a short stack caps the payment": ("RGY", {"players": 2}, {"antes": [(1, 1), (2, 2), (3, 1)], "dd": [6, 2]}),
    "all in the pot stays in": (
        "TTG",
        {"players": 2, "starting_dd": 1},
        {"antes": [(1, 1), (2, 0), (2, 0)], "winner": 2},
    ),
    "a doubling ante": (
        "TTT",
        {"players": 2, "starting_dd": 50, "first_ante": 2, "ante_factor": 2},
        {"antes": [(2, 2), (5, 5), (11, 11)]},
    ),
    "a capped ante": (
        "TTT",
        {"players": 2, "starting_dd": 50, "ante_step": 3, "ante_cap": 5},
        {"antes": [(1, 1), (4, 4), (5, 5)]},
    ),
    "cut off": ("RR", {}, {"winner": 0}),
}


@pytest.mark.parametrize("name", GAMES)
def test_game(name):
    rolls, rules, expected = GAMES[name]
    found = play(rolls, **rules)
    assert {key: found[key] for key in expected} == expected
