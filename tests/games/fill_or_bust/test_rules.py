"""Own cards, charts and presets, as a designer meets them. The referee holds the kernel to their rules."""

import re

import pytest
from fill_or_bust_decks import ALONE, GAME, card, warnings
from support import NO_CARDS, figure, value, write

import tuttugo_sim as ts

HEIST = {"count": 2, "like": "vengeance", "leader_loses": 1000, "steals": True}
DOUBLER = {"count": 3, "multiplier": 2}


def run(rules, games=300, **keys):
    return ts.run("fill-or-bust", rules=rules, games=games, **keys)


def test_the_order_and_the_spelling_of_keys_change_nothing():
    one = run({"cards": {"heist": HEIST, "doubler": DOUBLER}, "combinations": {"aaabb": 650, "12345": 500}})
    spelt = {f"cards.Heist.{key.upper()}": each for key, each in reversed(HEIST.items())}
    other = run({"combinations.54321": "500", "combinations.xxYYY": 650, "cards": {"doubler": DOUBLER}} | spelt)
    assert one.to_json() == other.to_json()


def test_a_card_that_is_not_in_the_deck_changes_no_game():
    printed, with_none = run({}).outcomes(), run(card(count=0, then="win")).outcomes()
    assert with_none[printed.columns].equals(printed)
    assert not with_none.x_draws.any()


def test_a_card_appears_by_name():
    found = run({"cards": {"heist": HEIST}})
    assert "heist" in set(found.tables["cards"]["at"])
    assert found.outcomes().heist_draws.sum() > found.outcomes().heist_filled.sum() > 0
    assert "heist" in repr(found)
    assert "Draws heist." in ts.replay("fill-or-bust", rules={"cards": {"heist": HEIST | {"count": 1000}}})
    assert value(run({"cards": {"heist": HEIST}, "vengeance_cards": 0}), "vengeance_played") == 0


@pytest.mark.parametrize(
    ("rules", "size"), [({}, 54), (card(), 56), (NO_CARDS, 0), ({"preset": "farkle"}, 0), ({"preset": "tutto"}, 56)]
)
def test_deck_size_is_exact(rules, size):
    assert [figure(run(rules, 2), "deck_size")[end] for end in ("low", "value", "high")] == [size] * 3


def test_a_card_that_wins_from_behind_makes_the_margin_negative():
    found = run(ALONE | card(task="gift", then="win") | {"head_start": [0, 700]})
    assert [figure(found, "margin")[end] for end in ("low", "value", "high")] == [-700] * 3


def test_points_per_turn_are_net_of_the_streak_penalty():
    rules = ALONE | card(task="bust") | {"ending": "rounds", "rounds": 6, "bust_streak": 3, "bust_streak_penalty": 600}
    assert value(run(rules | {"negative_scores": True}), "points_per_turn") == -200


def test_a_preset_only_changes_defaults():
    changed = run({"preset": "tutto", "goal": 3000, "cards.stop.count": 4}).rules
    assert (changed["goal"], changed["ending"]) == (3000, "equal_turns")
    assert changed["cards"]["stop"] == {"count": 4, "like": "no_dice"}
    assert run(changed).to_json() == run({"preset": "tutto", "goal": 3000, "cards.stop.count": 4}).to_json()


@pytest.mark.parametrize("preset", ["printed", "farkle", "zilch", "tutto"])
def test_a_preset_plays_with_no_warning(preset, capsys):
    found = run({"preset": preset}, 5000)
    assert value(found, "unfinished") == 0
    assert not warnings(found) + warnings(run(found.rules))
    assert "Warning" not in capsys.readouterr().err


def test_cards_and_presets_can_be_swept_and_varied():
    variants = {"plain": {}, "tutto": {"preset": "tutto"}}
    keys = {"rules": card(multiplier=2), "sweep": {"cards.x.count": [0, 5], "combinations.aabb": [0, 250]}}
    result = ts.sweep("fill-or-bust", games=200, variants=variants, **keys)
    assert [value(each, "deck_size") for each in result.runs] == [54, 54, 59, 59, 56, 56, 61, 61]
    assert len({value(each, "length") for each in result.runs}) == 8


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("[cards.x]\ncount = 1\nmultiplyer = 2", 3, "Did you mean 'multiplier'"),
        ("[cards.x]\ncount = 1\nfills = 11", 3, "1 to 10"),
        ("[cards.x]\ncount = 1\ntask = 'jump'", 3, "until_bust"),
        ("goal = 500\n[cards.x]\nbonus = 5", 2, "count is missing"),
        ("goal = 500\ncards.x.bonus = 5", 2, "count is missing"),
        ("[cards]\n\nx = { count = 1, dice = 7 }", 3, "1 to 6"),
        ("[cards.vengeance]\ncount = 1", 2, "vengeance_cards to 0"),
        ("[cards.bonus_2]\ncount = 1", 2, "bonus_counts"),
        ("[combinations]\n12345 = 5\n1237 = 5", 3, "no toss can show"),
        ("[combinations]\n1111111 = 5", 2, "no toss can show"),
        ("[combinations]\naaabb = 5\naabbb = 6", 3, "twice"),
        ("goal = 500\npreset = 'farkel'", 2, "farkle"),
    ],
)
def test_bad_input_is_refused_with_its_line(text, line, cause):
    with pytest.raises(ts.InputError, match=rf"line {line}\b.*{cause}"):
        run(write("mine.toml", text))


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (ALONE | card(optional=True), "draw for ever"),
        (ALONE | card(dice_score=False), "nobody could reach the goal"),
        (ALONE | card(barred_to_leader=True), "draw for ever"),
        (ALONE | card(task="bust", on_bust="bank"), "no card in the deck can add"),
        (ALONE | card(like="must_bust", on_bust="lose"), "no card in the deck can add"),
        ({"cards": {"lucky_7": {"count": 1}, "lucky7": {"count": 1}}}, "same name"),
        ({"cards": {f"c{n}": {"count": 1} for n in range(25)}}, "33 kinds"),
    ],
)
def test_a_deck_that_cannot_be_played_is_refused(rules, cause):
    with pytest.raises(ts.InputError, match=cause):
        run(rules)


def test_a_long_list_of_cards_is_refused_before_its_names_are_compared():
    with pytest.raises(ts.InputError, match="5,000 kinds.*at most 32"):
        run({"cards": {f"c{n}": {"bonus": 1} for n in range(5000)}})


def test_cards_with_a_count_of_0_take_no_room_in_the_deck():
    spare = {f"spare_{n}": {"count": 0, "bonus": n} for n in range(99)}
    alone, with_spares = (run({"cards": others | {"x": DOUBLER}}).outcomes() for others in ({}, spare))
    assert with_spares[alone.columns].equals(alone)


def test_a_sibling_game_says_how_to_get_it():
    with pytest.raises(ts.InputError, match="preset=tutto"):
        ts.run("tutto")


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        (ALONE | card(task="gift", then="draw"), "endless turn"),
        (ALONE | card(task="gift", then="draw", bonus=1000, multiplier=100), r"passed 10^15"),
        (ALONE | card(task="until_bust", may_stop=False, on_bust="bank") | {"combinations.a": 5}, "endless turn"),
    ],
)
def test_a_turn_that_never_ends_says_why(rules, why):
    found = run(rules, 20)
    assert value(found, "unfinished") == 1
    assert any(why in note for note in found.notes)


def test_huge_scores_stay_exact():
    huge = {"task": "gift", "bonus": 10**6, "multiplier": 100, "then": "end"}
    found = run(ALONE | card(**huge) | {"ending": "rounds", "rounds": 1000}, 50)
    assert value(found, "points_per_turn") == 10**8
    assert set(found.outcomes().points) == {2 * 10**11}


@pytest.mark.parametrize(
    "rules",
    [{}, card(task="gift", leader_loses=500, count=50) | {"bust_streak": 1, "bust_streak_penalty": 100}],
)
def test_a_replay_gives_no_amount_of_0(rules):
    story = "".join(ts.replay(GAME, rules=rules | {"max_length": 100}, game=game) for game in range(4))
    assert "nothing" in story.lower()
    assert not re.search(r"(Banks|takes|pays) 0", story)
