"""Every outcome column of the compiled kernels, on random rules."""

from collections import Counter

import numpy as np
import referees
from hypothesis import given, settings
from hypothesis import strategies as st
from random_rules import fill_or_bust_rules, tuttugo_policies, tuttugo_rules
from support import events_of, rows_of, simulation

from tuttugo_sim.engine.seats import NOBODY
from tuttugo_sim.engine.simulation import stop_flag
from tuttugo_sim.games.fill_or_bust import events as turn
from tuttugo_sim.games.fill_or_bust.metrics import TURN_BANDS, band_width, ticks_of
from tuttugo_sim.games.fill_or_bust.scoring import faces_of
from tuttugo_sim.games.tuttugo import events as table
from tuttugo_sim.games.tuttugo.metrics import CURVE_STEPS

chances = st.randoms(use_true_random=True)


def assert_same(played, row, expected):
    found = dict(zip(played.columns.names, row.tolist(), strict=True))
    assert set(expected) <= set(found)
    names = found if expected["winners"] else expected
    assert {name: found[name] for name in names} == {name: expected[name] for name in names}


@given(chances)
@settings(max_examples=150)
def test_tuttugo(chance):
    rules = tuttugo_rules(chance)
    played = simulation(
        "tuttugo", rules=rules, policies=tuttugo_policies(chance, rules["players"]), seed=chance.getrandbits(64)
    )
    rows, antes = np.zeros((12, len(played.columns.names)), np.int64), np.zeros((CURVE_STEPS, 5), np.int64)
    curves = played.play(0, rows, stop_flag())
    for game, row in enumerate(rows):
        events = events_of(played, game)
        rolls = [event[2] for event in events if event[0] in (table.ROLL, table.RESCUE)]
        picks = [event[1:3] for event in events if event[0] == table.PICK and event[1] != NOBODY]
        referee = referees.Tuttugo(played.job.rules, rolls, picks)
        assert_same(played, row, referee.outcome())
        for step, (paid, pot) in enumerate(referee.antes[:CURVE_STEPS]):
            antes[step] += 1, paid, paid**2, pot, pot**2
    assert (curves[:, :5] == antes).all()


@given(chances)
@settings(max_examples=80)
def test_fill_or_bust(chance):
    limits = chance.choice([0, 350, 600]), chance.choice([0, 1000, 3000])
    played = simulation(
        "fill-or-bust", rules=fill_or_bust_rules(chance), policies=[f"threshold{limits}"], seed=chance.getrandbits(64)
    )
    rules = played.job.rules
    for game, row in enumerate(rows_of(played, 8)):
        events = events_of(played, game)
        cards = [event[2] for event in events if event[0] == turn.DRAW]
        tosses = [faces_of(*event[2:4]) for event in events if event[0] == turn.TOSS]
        referee = referees.FillOrBust(rules, cards, tosses, *limits)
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
def test_dd_are_conserved(chance):
    played = simulation("tuttugo", rules=tuttugo_rules(chance), policies=["random"])
    stacks = np.array([event[2:4] for event in events_of(played, 0) if event[0] == table.STACK])
    by_round = stacks.reshape(-1, played.job.rules.players, 2)
    assert stacks.min() >= 0
    assert (by_round[:, :, 0].sum(axis=1) + by_round[:, 0, 1] == played.job.rules.total_dd).all()


@given(chances)
def test_a_score_falls_only_by_a_rule(chance):
    played = simulation("fill-or-bust", rules=fill_or_bust_rules(chance), policies=["by_dice"])
    rules, docked, card = played.job.rules, set(), None
    scores = list(rules.by_seat(rules.head_start))
    for kind, seat, first, *_ in events_of(played, 0):
        if kind == turn.TURN:
            docked = set()
        elif kind == turn.DRAW:
            card = rules.card_table[first].title
        elif (kind, card) == (turn.DOCK, "Vengeance") or (
            (kind, card) == (turn.BANK, "Must Bust") and rules.must_bust_penalty
        ):
            docked.add(seat)
        elif kind == turn.SCORE:
            assert first >= (0 if seat in docked else scores[seat])
            scores[seat] = first
