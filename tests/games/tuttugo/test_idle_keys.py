"""A key that can have no effect gets a warning, and no other key does."""

import random

import pytest
from random_rules import tuttugo_rules
from support import rows_of, simulation

import tuttugo_sim as ts
from tuttugo_sim.games import tuttugo


def job_for(rules, **keys):
    return simulation("tuttugo", rules=rules, **keys).job


def rows_for(rules):
    return rows_of(simulation("tuttugo", rules=rules), 2000)


@pytest.mark.parametrize(
    ("rules", "key", "value", "is_idle"),
    [
        ({"players": 2}, "stake", 3, True),
        ({"players": 3}, "stake", 3, False),
        ({"players": 2}, "lone_holder_wins", False, True),
        ({"players": 3}, "lone_holder_wins", False, False),
        ({"players": 3}, "steal", 0, True),
        ({"players": 3, "lone_holder_wins": False}, "steal", 0, False),
        ({"players": 3}, "broke_tuttugo_counts", True, True),
        ({"players": 3}, "double_flips_twice", True, False),
        ({"die.tuttugo": 0}, "steal", 2, True),
        ({"die.tuttugo": 0}, "streak_resets", True, True),
        ({}, "streak_resets", True, False),
        ({}, "ante_cap", 16, True),
        ({}, "ante_cap", 3, False),
        ({"ante_step": 0, "first_ante": 2}, "ante_cap", 2, True),
        ({"ante_step": 0, "first_ante": 2}, "ante_cap", 1, False),
        ({"first_ante": 3, "ante_cap": 3}, "ante_step", 2, True),
        ({"first_ante": 16}, "ante_factor", 2, True),
        ({"first_ante": 3, "ante_cap": 9}, "ante_factor", 2, False),
    ],
)
def test_a_key_is_called_idle_exactly_if_it_changes_no_game(rules, key, value, is_idle):
    changed = rules | {key: value}
    assert bool(job_for(changed).idle([key])) == is_idle
    assert (rows_for(rules) == rows_for(changed)).all() == is_idle


def test_an_idle_key_changes_no_game_on_random_rules():
    neutral = tuttugo.GAME.rules().flat() | {"ante_step": 0}
    checked = 0
    for seed in range(20):
        rules = tuttugo_rules(random.Random(seed), most_players=4, most_dd=3)
        for key in job_for(rules).idle(rules):
            assert (rows_for(rules) == rows_for(rules | {key: neutral[key]})).all(), (rules, key)
            checked += 1
    assert checked > 20


def test_a_sweep_of_an_idle_key_is_warned_of_before_play(capsys):
    ts.sweep("tuttugo", rules={"players": 2}, sweep={"stake": [1, 2]}, games=10)
    assert "stake can have no effect" in capsys.readouterr().err


def test_a_house_rule_can_give_a_key_an_effect():
    @tuttugo.house_rule("before_round")
    def rob_the_roller(table):
        table.move(table.roller, tuttugo.POT, 100)

    assert not job_for({"players": 3, "steal": 2}, house_rules=[rob_the_roller]).idle(["steal"])
