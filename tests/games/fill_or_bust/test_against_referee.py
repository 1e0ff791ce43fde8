"""Every outcome column of the kernel against the referee, on random rules."""

from collections import Counter
from random import Random

import numpy as np
import pytest
import restless_rules
from random_rules import each_seed, fill_or_bust_rules, some_house_rules
from referees import assert_same_outcome, house_for
from referees.fill_or_bust import FillOrBustReferee, threshold
from support import choices, events_in, events_of, rows_of, simulation_without_learning

from tuttugo_sim.engine.jobs.simulation import stop_flag
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.games.fill_or_bust.metrics import TURN_BANDS, band_width, ticks_of
from tuttugo_sim.games.fill_or_bust.scoring import faces_of


def assert_as_refereed(played, decisions, games=8, house_rules=(), every=1):
    """Checks so many games, each `every` after the last, so that some come from a lane that has played before."""
    rules = played.job.rules
    for game, row in list(enumerate(rows_of(played, games * every)))[::every]:
        log = played.log(game, 60_000, stop_flag())
        if not log.whole:  # an endless turn, which the tests of own cards cover
            continue
        events = events_in(played, log)
        draws = [rules.deck[event.card_traits % 32].name for event in events["draw_card"]]
        tosses = [faces_of(*event.arguments, event.dice) for event in events["toss_dice"]]
        referee = FillOrBustReferee(rules, draws, tosses, decisions, house_for(played, house_rules, game, log))
        expected = referee.outcome()
        if expected["winners"]:
            bands = Counter(min(-(-points // band_width(rules)), TURN_BANDS) for points in referee.banked if points)
            expected.update({f"turns_in_band_{band}": turns for band, turns in bands.items()})
            seconds = rules.pace.turn, rules.pace.card * rules.has_cards, rules.pace.toss
            expected["ticks"] = round(
                np.dot(seconds, [expected[count] for count in ("length", "cards", "tosses")]) / ticks_of(rules)[0]
            )
        assert_same_outcome(played, row, expected)


@each_seed(quick=40, in_all=120)
def test_built_in_policies(seed):
    chance = Random(seed)
    limits = chance.choice([0, 350, 600]), chance.choice([0, 1000, 3000])
    played = simulation_without_learning(
        "fill-or-bust", rules=fill_or_bust_rules(chance), policies=[f"threshold{limits}"], seed=chance.getrandbits(64)
    )
    assert_as_refereed(played, threshold(*limits))


@pytest.mark.parametrize("fill_cards", [79, 80, 1000])
@pytest.mark.slow
def test_each_pass_through_a_large_deck_draws_every_card_once(fill_cards):
    """From 128 cards on, a count needs more bits."""
    rules = {"fill_cards": fill_cards, "ending": "rounds", "rounds": 1200}
    played = simulation_without_learning("fill-or-bust", rules=rules)
    deck = played.job.rules.deck
    size = sum(card.count for card in deck)
    draws = [deck[event.card_traits % 32].name for event in events_of(played, 0)["draw_card"]]
    for start in (0, size):
        assert Counter(draws[start : start + size]) == {card.name: card.count for card in deck}
    assert_as_refereed(played, threshold(350, 1000), games=1)


def mood_of(view):
    """A number that turns on every field of the view."""
    total = view.turn_points // 7 + view.filled + 3 * view.dice_left + 5 * view.card + view.bonus // 7 + view.turn
    total += len(view.options)
    total += view.score // 3 + view.best_rival // 11 + view.scores[0] // 13 + view.would_win + 2 * view.must_chase
    total += 2 * view.seat + view.cards_left + view.undrawn_bonus_points // 17
    for sort in range(6):
        total += (sort + 1) * view.undrawn[sort]
    total += view.card_is("card_1") + 2 * view.card_is("bonus") + 3 * view.card_is("vengeance")
    return total + view.undrawn_of("card_2") + 2 * view.undrawn_of("bonus") + 3 * view.undrawn_of("bonus_1")


@fill_or_bust.policy
def moody(view):
    return mood_of(view) % 5 < 2


@moody.keep
def _keep(view):
    return (mood_of(view) + sum(view.toss) + sum(view.keep_points) // 7 + view.keep_dice[-1]) % len(view.keep_dice)


@moody.vengeance
def _plays(view):
    return mood_of(view) % 3 > 0


@each_seed(quick=0, in_all=40)
def test_a_designers_policy(seed):
    chance = Random(seed)
    rules = fill_or_bust_rules(chance) | {"max_length": 60}
    played = simulation_without_learning("fill-or-bust", rules=rules, policies=[moody], seed=chance.getrandbits(64))
    assert_as_refereed(played, moody.functions, games=4)


@pytest.mark.xdist_group("restless Fill or Bust")  # so that its rules are compiled once
@pytest.mark.parametrize("is_own", [False, pytest.param(True, marks=pytest.mark.slow)])
@each_seed(quick=12, in_all=30)
@pytest.mark.slow
def test_house_rules(is_own, seed):
    chance = Random(seed)
    rules = fill_or_bust_rules(chance) | {"max_length": 40}
    house_rules = some_house_rules(restless_rules.FILL_OR_BUST, chance, 10**13, 10**17)
    policy, decisions = (moody, moody.functions) if is_own else ("threshold", threshold(350, 1000))
    keys = {"rules": rules, "policies": [policy], "house_rules": house_rules, "seed": chance.getrandbits(64)}
    assert_as_refereed(
        simulation_without_learning("fill-or-bust", **keys), decisions, 3 if is_own else 6, house_rules, every=15
    )


@fill_or_bust.policy("number", base=moody)
def moodier(view):
    mood = mood_of(view) + view.active + sum(view.toss) + view.memory.asker_seen + view.memory.asker_asked[view.seat]
    return view.options[mood % len(view.options)]


@pytest.mark.xdist_group("restless Fill or Bust")
@each_seed(quick=0, in_all=12)
def test_a_policy_for_a_house_rules_decision(seed):
    chance = Random(seed)
    rules = fill_or_bust_rules(chance) | {"max_length": 40}
    house_rules = [restless_rules.juggler, restless_rules.questioner(often=0.9)]
    played = simulation_without_learning(
        "fill-or-bust", rules=rules, policies=[moodier], house_rules=house_rules, seed=seed
    )
    assert_as_refereed(played, moody.functions | moodier.functions, 3, house_rules, every=15)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["second_chance", "insurance", "take_over", "second_look", "partners"])
def test_the_choices_that_designers_copy(name):
    rule, thrifty = choices()[name], choices()["thrifty"]
    policy = thrifty if name == "second_chance" else "threshold(400)"
    played = simulation_without_learning(
        "fill-or-bust", rules={"players": 4, "goal": 5000}, policies=[policy], house_rules=[rule]
    )
    assert_as_refereed(played, threshold(400, 1000) | thrifty.functions, 12, [rule], every=9)


@each_seed(quick=0, in_all=60)
def test_a_score_falls_only_by_a_rule(seed):
    played = simulation_without_learning("fill-or-bust", rules=fill_or_bust_rules(Random(seed)), policies=["by_dice"])
    rules, docked = played.job.rules, set()
    scores = list(rules.by_seat(rules.head_start))
    for event in events_of(played, 0)["all"]:
        card = rules.deck[event.card_traits % 32]
        if event.step == "begin_turn":
            docked = set()
        elif event.step == "dock" and card.leader_loses:
            docked.add(event.arguments[0])
        elif event.step == "pay_for_streak" or (event.step == "bank" and card.on_bust == "subtract"):
            docked.add(event.seat)
        elif event.step == "has_ended":
            for seat, score in enumerate(event.scores):
                assert score >= scores[seat] or (seat in docked and (score >= 0 or rules.negative_scores))
            scores = event.scores
