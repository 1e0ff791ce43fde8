"""Every outcome column of the kernel against the referee, on random rules."""

from random import Random

import numpy as np
import pytest
import restless_rules
from random_rules import each_seed, some_house_rules, tuttugo_policies, tuttugo_rules
from referees import assert_same_outcome, house_for
from referees.tuttugo import TuttugoReferee
from support import choices, events_in, events_of, simulation, simulation_without_learning

from tuttugo_sim.engine.jobs.simulation import stop_flag
from tuttugo_sim.engine.kernel.seats import NOBODY
from tuttugo_sim.games import tuttugo
from tuttugo_sim.games.tuttugo.metrics import CURVE_STEPS


def picks_in(events):
    for event in events["pick_chips"]:
        pickers, first, second = event.arguments[0]
        yield pickers.first, first
        if not event.heads_up:
            yield pickers.second, second
            yield pickers.third, 6 - first - second


def assert_as_refereed(chance, rules, house_rules, own_policy=None):
    policies = [own_policy] if own_policy else tuttugo_policies(chance, rules["players"])
    keys = {"rules": rules, "policies": policies, "house_rules": house_rules, "seed": chance.getrandbits(64)}
    played = simulation_without_learning("tuttugo", **keys)
    rows = np.zeros((12, len(played.columns.names)), np.int64)
    curves = played.play(0, rows, stop_flag()).curves
    antes = np.zeros((CURVE_STEPS, 5), np.int64)
    for game, row in enumerate(rows):
        log = played.log(game, 800_000, stop_flag())
        events = events_in(played, log)
        rolls = [event.arguments[-1] for event in events["all"] if event.step in ("roll", "roll_for_rescue")]
        picks = [pick for pick in picks_in(events) if pick[0] != NOBODY]
        house = house_for(played, house_rules, game, log)
        referee = TuttugoReferee(played.job.rules, rolls, picks, house, own_policy.functions if own_policy else {})
        assert_same_outcome(played, row, referee.outcome())
        for step, (paid, pot) in enumerate(np.minimum(referee.antes[:CURVE_STEPS], 2**21)):
            antes[step] += 1, paid, paid**2, pot, pot**2
    places = [played.columns.curves.index(name) for name in ("running", "paid", "paid_squares", "pot", "pot_squares")]
    assert (curves[:, places] == antes).all()


@each_seed(quick=50, in_all=150)
def test_built_in_policies(seed):
    chance = Random(seed)
    assert_as_refereed(chance, tuttugo_rules(chance), [])


@pytest.mark.xdist_group("restless Tuttugo")  # so that its rules are compiled once
@each_seed(quick=20, in_all=50)
def test_house_rules(seed):
    chance = Random(seed)
    rules = tuttugo_rules(chance) | {"max_length": 150}
    assert_as_refereed(chance, rules, some_house_rules(restless_rules.TUTTUGO, chance))


@tuttugo.policy("number", base="random")
def moody(view):
    mood = view.seat + 2 * view.stack + view.pot + 3 * view.face + view.roller + view.direction + view.heads_up
    mood += view.stacks[0] + len(view.free) + view.memory.asker_seen + view.memory.asker_asked[view.seat]
    return view.options[mood % len(view.options)]


@pytest.mark.xdist_group("restless Tuttugo")
@each_seed(quick=4, in_all=12)
def test_a_policy_for_a_house_rules_decision(seed):
    chance = Random(seed)
    rules = tuttugo_rules(chance) | {"max_length": 150}
    assert_as_refereed(chance, rules, [restless_rules.mover, restless_rules.asker(often=0.9)], moody)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["raise_the_stake", "side_bet", "pick_a_pocket"])
def test_the_choices_that_designers_copy(name):
    for players in (3, 6):
        assert_as_refereed(Random(players), {"players": players, "max_length": 300}, [choices()[name]])


@each_seed(quick=20, in_all=60)
def test_dd_are_conserved(seed):
    played = simulation("tuttugo", rules=tuttugo_rules(Random(seed)), policies=["random"])
    for event in events_of(played, 0)["end_round"]:
        assert min(*event.dd, event.pot) >= 0
        assert sum(event.dd) + event.pot == played.job.rules.total_dd
