"""The example games give the published figures, or those of an exact calculation that shares no code with them."""

import itertools
from functools import cache

import numpy as np
import pytest
from best_pig import best_pig
from small_games import class_in, example, replay_lines, tried_like
from support import assert_near, figure

import tuttugo_sim as ts


def test_pig_when_both_hold_at_20():
    run = ts.run(example("pig"), policies=["hold_at"], games=2_000_000)
    assert_near(figure(run, "win_rate", 1), 0.5347)  # Neller and Presser


@pytest.mark.slow
def test_pig_under_best_play_and_against_it():
    best = best_pig()
    run = ts.run(example("pig"), policies=[best], games=4_000_000)
    assert_near(figure(run, "win_rate", 1), 0.5306)  # Neller and Presser
    standings = ts.tournament("pig.py", policies=["learned", best], games=300_000).standings
    assert standings.set_index("policy").high["learned"] > 0.493


@cache
def dive(deck, in_hand, sharks, content, keeps_half):
    """The mean pearls and the chance of a bite, from here to the end of a dive."""
    if not sum(deck):
        return np.array([in_hand, 0])
    result = np.zeros(2)
    for card in np.flatnonzero(deck).tolist():
        left = tuple(number - (place == card) for place, number in enumerate(deck))
        pearls, met = in_hand + card, sharks + (card == 0)
        if met == 2:
            then = np.array([pearls // 2 * keeps_half, 1])
        elif met == 1 and pearls >= content:
            then = np.array([pearls, 0])
        else:
            then = dive(left, pearls, met, content, keeps_half)
        result += deck[card] / sum(deck) * then
    return result


@pytest.mark.slow
@pytest.mark.parametrize(("cards", "keeps_half"), [((4, 5, 4, 3), False), ((2, 0, 3, 9), True), ((1, 1, 0, 1), False)])
def test_dive(cards, keeps_half):
    rules = {"cards": cards, "keeps_half": keeps_half, "players": 3, "rounds": 4}
    run = ts.run(example("dive"), rules=rules, policies=["content_with(pearls=7)"], games=100_000)
    pearls, bites = dive(cards, 0, 0, 7, keeps_half)
    assert_near(figure(run, "bites"), 12 * bites)
    assert_near(figure(run, "win_rate", 3), 1 / 3)  # nobody looks at the others, and ties are split
    brought_up = run.outcomes().pearls_2
    assert abs(brought_up.mean() - 4 * pearls) <= 4.5 * brought_up.sem() + 1e-9


def standoff(victims_of, players=3, lives=3, hit=0.5):
    """Each seat's chance and then the mean turns, from the game's Markov chain."""
    states = list(itertools.product(itertools.product(range(lives + 1), repeat=players), range(players)))
    place = {state: number for number, state in enumerate(states)}
    equations, known = np.eye(len(states)), np.zeros((len(states), players + 1))
    for (left, seat), row in place.items():
        standing = [each for each in range(players) if left[each]]
        if len(standing) < 2:
            known[row, standing] = 1
            continue
        following = (seat + 1) % players
        if not left[seat]:
            equations[row, place[left, following]] -= 1
            continue
        known[row, -1] = 1
        equations[row, place[left, following]] -= 1 - hit
        victims = victims_of[seat]([each for each in standing if each != seat], left)
        for victim in victims:
            after = tuple(number - (each == victim) for each, number in enumerate(left))
            equations[row, place[after, following]] -= hit / len(victims)
    return np.linalg.solve(equations, known)[place[(lives,) * players, 0]]


VICTIMS = {
    "random": lambda rivals, lives: rivals,
    "strongest": lambda rivals, lives: [max(rivals, key=lives.__getitem__)],
    "weakest": lambda rivals, lives: [min(rivals, key=lives.__getitem__)],
    "weakest(mistakes=0.5)": lambda rivals, lives: rivals + VICTIMS["weakest"](rivals, lives) * len(rivals),
}


@pytest.mark.slow
@pytest.mark.parametrize("policies", [["random"] * 3, ["strongest", "weakest", "random", "weakest(mistakes=0.5)"]])
def test_standoff(policies):
    players = len(policies)
    run = ts.run(example("standoff"), rules={"players": players}, policies=policies, games=300_000)
    *chances, turns = standoff([VICTIMS[name] for name in policies], players)
    for seat, chance in enumerate(chances, 1):
        assert_near(figure(run, "win_rate", seat), chance)
    assert_near(figure(run, "length"), turns)
    assert_near(figure(run, "misses"), turns / 2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pig", "dive", "standoff"])
def test_plain_python_tells_the_same_games(name):
    file = example(name)
    for number in range(5):
        lines = replay_lines(file, game=number, policies=["random"], rules={"players": 4})
        assert tried_like(class_in(file, name.title()), lines, {"players": 4}) == lines
