"""Own cards, charts and presets, as a designer meets them. The referee holds the kernel to their rules."""

import pytest
from support import NO_CARDS, assert_near, cli, figure, value, write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust
from tuttugo_sim.games.fill_or_bust.notes import chance_of_success

ALONE = {"printed_cards": False}
HEIST = {"count": 2, "like": "vengeance", "leader_loses": 1000, "steals": True}
DOUBLER = {"count": 3, "multiplier": 2}


def run(rules, games=300, **keys):
    return ts.run("fill-or-bust", rules=rules, games=games, **keys)


def card(**properties):
    return {"cards": {"x": {"count": 2} | properties}}


def warnings(found):
    return [note for note in found.notes if "Warning" in note]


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
        ({"cards": {f"c{n}": {"count": 1} for n in range(25)}}, "33 kinds"),
    ],
)
def test_a_deck_that_cannot_be_played_is_refused(rules, cause):
    with pytest.raises(ts.InputError, match=cause):
        run(rules)


def test_a_sibling_game_says_how_to_get_it():
    assert "preset=tutto" in cli("run", "tutto", status=2).stderr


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


IDLE = [
    ("cards.x.bonus", card(task="bust", bonus=5)),
    ("cards.x.multiplier", card(like="must_bust", multiplier=2)),
    ("cards.x.on_bust", card(task="gift", on_bust="bank")),
    ("cards.x.steals", card(steals=True)),
    ("no_dice_cards", ALONE | {"no_dice_cards": 6}),
    ("bonus_values", {"preset": "farkle", "bonus_values": [1, 2, 3]}),
    ("fill_bonus", {"fill_cards": 0, "fill_bonus": 5}),
    ("combinations.111", {"combinations.111": 900}),
    ("combinations.15", {"combinations.15": 150}),
    ("combinations.aaaaa", {"dice": 4, "combinations.aaaaa": 900}),
    ("no_score_toss", {"combinations.aa": 10, "no_score_toss": 500}),
    ("rounds", {"rounds": 5}),
    ("bust_streak", {"bust_streak": 3}),
    ("opening_minimum", {"opening_minimum": 400, "bank_minimum": 500}),
    ("negative_scores", {"preset": "farkle", "negative_scores": True}),
]


@pytest.mark.parametrize(("key", "rules"), IDLE, ids=[key for key, _ in IDLE])
def test_a_key_with_no_effect_is_named_and_really_has_none(key, rules, capsys):
    found = run(rules)
    (warning,) = warnings(found)
    assert f"{key} can have no effect" in warning
    assert warning in capsys.readouterr().err
    flat = fill_or_bust.GAME.rules.read(rules)
    without, played = run({each: flat[each] for each in flat if each != key}), ["winner", "length", "points", "margin"]
    assert without.outcomes()[played].equals(found.outcomes()[played])


@pytest.mark.parametrize(
    "rules",
    [
        ALONE | card(like="fill") | {"fill_bonus": 5},
        card(task="bust", on_bust="bank"),
        {"combinations.aaa": 250},
        {"dice": 4, "combinations.aaaaa": 900} | card(dice=5),
        {"preset": "farkle", "no_dice_cards": 0},
    ],
)
def test_a_key_with_an_effect_gets_no_warning(rules, capsys):
    assert not warnings(run(rules))
    assert "Warning" not in capsys.readouterr().err


def test_a_key_that_matters_in_one_variant_is_not_warned_of_before_play(capsys):
    ts.sweep("fill-or-bust", games=10, rules={"no_dice_cards": 6}, sweep={"printed_cards": [False, True]})
    assert "Warning" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("properties", "is_untried"),
    [
        ({"then": "win"}, True),
        ({"fills": 3, "bonus": 500}, True),
        ({"then": "win", "may_stop": False}, False),
        ({"bonus": 500}, False),
        ({"like": "vengeance"}, False),
    ],
)
def test_a_reward_that_nobody_tries_for(properties, is_untried, capsys):
    assert any("seldom try" in each for each in warnings(run(card(**properties), 5000))) == is_untried
    assert ("seldom try" in capsys.readouterr().err) == is_untried


@pytest.mark.parametrize(
    ("properties", "chance"), [({}, 0.2761260), ({"fills": 2}, 0.2761260**2), ({"task": "straight"}, 0.162763)]
)
def test_the_chance_of_a_task(properties, chance):
    rules = ALONE | card(may_stop=False, bonus=1000, **properties)
    resolved = fill_or_bust.GAME.rules().changed(rules)
    assert chance_of_success(resolved, resolved.deck[0]) == pytest.approx(chance, abs=5e-7)
    assert_near(run(rules, 5000).tables["cards"].query("series == 'fill_rate'").iloc[0], chance)


def test_a_policy_that_asks_for_a_card_that_the_rules_lack(capsys):
    @fill_or_bust.policy
    def wary(view):
        return view.turn_points >= (100 if view.card_is("hiest") or view.card_is("fill") else 400)

    (warning,) = warnings(run({"cards": {"heist": HEIST}}, policies=[wary]))
    assert "'hiest'" in warning
    assert "'heist'" in warning
    assert warning in capsys.readouterr().err
