"""Every outcome column of the compiled kernels, on random rules."""

import itertools
from collections import Counter

import numpy as np
import pytest
import referees
import restless_rules
from house_tables import House
from hypothesis import given, settings
from hypothesis import strategies as st
from random_rules import fill_or_bust_rules, tuttugo_policies, tuttugo_rules
from support import events_of, rows_of, simulation

from tuttugo_sim.engine.kernel.seats import NOBODY
from tuttugo_sim.engine.simulation import stop_flag
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.games.fill_or_bust import events as turn
from tuttugo_sim.games.fill_or_bust.metrics import TURN_BANDS, band_width, ticks_of
from tuttugo_sim.games.fill_or_bust.scoring import faces_of
from tuttugo_sim.games.tuttugo import events as table
from tuttugo_sim.games.tuttugo.metrics import CURVE_STEPS
from tuttugo_sim.jit.streams import house_below, keys_of_game, seed_key

chances = st.randoms(use_true_random=True)


def assert_same(played, row, expected):
    found = dict(zip(played.columns.names, row.tolist(), strict=True))
    assert set(expected) <= set(found)
    names = found if expected["winners"] else expected
    assert {name: found[name] for name in names} == {name: expected[name] for name in names}


def house_of(played, rules, game):
    keys = keys_of_game(seed_key(played.job.seed), game)
    draws = (house_below(2**32, *keys, draw) / 2**32 for draw in itertools.count(1))
    return House(rules, played.job.rules.players, draws)


def some_of(restless, chance, *largest):
    """In any order, and now and then with amounts that outgrow a lane."""
    often, size = chance.choice([0.05, 0.3, 0.9]), chance.choice([3, 3, 12, 2000, 10**7, 10**11, *largest])
    return [rule(often=often, size=size) for rule in chance.sample(restless, chance.randint(1, len(restless)))]


@given(chances)
@settings(max_examples=150)
def test_tuttugo(chance):
    check_tuttugo(chance, tuttugo_rules(chance), [])


@given(chances)
@settings(max_examples=50)
def test_tuttugo_under_house_rules(chance):
    rules = tuttugo_rules(chance) | {"max_length": 150}
    check_tuttugo(chance, rules, some_of(restless_rules.TUTTUGO, chance))


def check_tuttugo(chance, rules, house_rules):
    policies = tuttugo_policies(chance, rules["players"])
    played = simulation("tuttugo", rules=rules, policies=policies, house_rules=house_rules, seed=chance.getrandbits(64))
    rows, antes = np.zeros((12, len(played.columns.names)), np.int64), np.zeros((CURVE_STEPS, 5), np.int64)
    curves = played.play(0, rows, stop_flag()).curves
    for game, row in enumerate(rows):
        events = events_of(played, game)
        rolls = [event[2] for event in events if event[0] in (table.ROLL, table.RESCUE)]
        picks = [event[1:3] for event in events if event[0] == table.PICK and event[1] != NOBODY]
        referee = referees.Tuttugo(played.job.rules, rolls, picks, house_of(played, house_rules, game))
        assert_same(played, row, referee.outcome())
        for step, (paid, pot) in enumerate(np.minimum(referee.antes[:CURVE_STEPS], 2**21)):
            antes[step] += 1, paid, paid**2, pot, pot**2
    assert (curves[:, :5] == antes).all()


def assert_as_refereed(played, decisions, games=8, house_rules=(), every=1):
    rules = played.job.rules
    for game, row in list(enumerate(rows_of(played, games * every)))[::every]:
        events, whole, _ = played.log(game, 20_000, stop_flag())
        if not whole:  # an endless turn, which tests/test_own_cards.py covers
            continue
        draws = [rules.card_table[event[2]].name for event in events if event[0] == turn.DRAW]
        tosses = [faces_of(*event[2:4]) for event in events if event[0] == turn.TOSS]
        referee = referees.FillOrBust(rules, draws, tosses, decisions, house_of(played, house_rules, game))
        expected = referee.outcome()
        if expected["winners"]:
            bands = Counter(min(-(-points // band_width(rules)), TURN_BANDS) for points in referee.banked if points)
            expected.update({f"turns_in_band_{band}": turns for band, turns in bands.items()})
            seconds = rules.pace.turn, rules.pace.card * rules.has_cards, rules.pace.toss
            expected["ticks"] = round(
                np.dot(seconds, [expected[count] for count in ("length", "cards", "tosses")]) / ticks_of(rules)[0]
            )
        assert_same(played, row, expected)


@given(chances)
@settings(max_examples=120)
def test_fill_or_bust(chance):
    limits = chance.choice([0, 350, 600]), chance.choice([0, 1000, 3000])
    played = simulation(
        "fill-or-bust", rules=fill_or_bust_rules(chance), policies=[f"threshold{limits}"], seed=chance.getrandbits(64)
    )
    assert_as_refereed(played, referees.threshold(*limits))


def whim_of(view):
    """It turns on every field of the view."""
    total = view.turn_points // 7 + view.filled + 3 * view.dice_left + 5 * view.card + view.bonus // 7 + view.turn
    total += view.score // 3 + view.best_rival // 11 + view.scores[0] // 13 + view.would_win + 2 * view.must_chase
    total += 2 * view.seat + view.cards_left + view.undrawn_bonus_points // 17
    for sort in range(6):
        total += (sort + 1) * view.undrawn[sort]
    total += view.card_is("card_1") + 2 * view.card_is("bonus") + 3 * view.card_is("vengeance")
    return total + view.undrawn_of("card_2") + 2 * view.undrawn_of("bonus") + 3 * view.undrawn_of("bonus_1")


@fill_or_bust.policy
def whimsical(view):
    return whim_of(view) % 5 < 2


@whimsical.keep
def _keep(view):
    return (whim_of(view) + sum(view.toss) + sum(view.keep_points) // 7 + view.keep_dice[-1]) % len(view.keep_dice)


@whimsical.vengeance
def _plays(view):
    return whim_of(view) % 3 > 0


@pytest.mark.slow
@given(chances)
@settings(max_examples=40)
def test_fill_or_bust_with_a_designers_policy(chance):
    rules = fill_or_bust_rules(chance) | {"max_length": 60}
    played = simulation("fill-or-bust", rules=rules, policies=[whimsical], seed=chance.getrandbits(64))
    assert_as_refereed(played, whimsical.functions, games=4)


@pytest.mark.parametrize("is_own", [False, pytest.param(True, marks=pytest.mark.slow)])
@given(chances)
@settings(max_examples=30)
def test_fill_or_bust_under_house_rules(is_own, chance):
    rules = fill_or_bust_rules(chance) | {"max_length": 40}
    house_rules = some_of(restless_rules.FILL_OR_BUST, chance, 10**13, 10**17)
    policy, decisions = (whimsical, whimsical.functions) if is_own else ("threshold", referees.threshold(350, 1000))
    keys = {"rules": rules, "policies": [policy], "house_rules": house_rules, "seed": chance.getrandbits(64)}
    assert_as_refereed(simulation("fill-or-bust", **keys), decisions, 3 if is_own else 6, house_rules, every=15)


@given(chances)
def test_dd_are_conserved(chance):
    played = simulation("tuttugo", rules=tuttugo_rules(chance), policies=["random"])
    stacks = np.array([event[2:4] for event in events_of(played, 0) if event[0] == table.STACK])
    by_round = stacks.reshape(-1, played.job.rules.players, 2)
    assert stacks.min() >= 0
    assert (by_round[:, :, 0].sum(axis=1) + by_round[:, 0, 1] == played.job.rules.total_dd).all()


@pytest.mark.slow
@given(chances)
def test_a_score_falls_only_by_a_rule(chance):
    played = simulation("fill-or-bust", rules=fill_or_bust_rules(chance), policies=["by_dice"])
    rules, docked, card = played.job.rules, set(), None
    scores = list(rules.by_seat(rules.head_start))
    for kind, seat, first, *_ in events_of(played, 0):
        if kind == turn.TURN:
            docked = set()
        elif kind == turn.DRAW:
            card = rules.card_table[first]
        elif kind in (turn.DOCK, turn.STREAK) or (kind == turn.BANK and card.on_bust == "subtract"):
            docked |= {seat} if kind != turn.DOCK or card.leader_loses else set()
        elif kind == turn.SCORE:
            assert first >= scores[seat] or (seat in docked and (first >= 0 or rules.negative_scores))
            scores[seat] = first
