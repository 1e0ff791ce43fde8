"""What a report says that each own card is worth."""

import re
from pathlib import Path

import pytest
from support import value

import tuttugo_sim as ts
from tuttugo_sim.games.fill_or_bust.rules import FillOrBustRules

pytestmark = pytest.mark.usefixtures("no_drawing")
WINDFALL = {"count": 4, "task": "gift", "bonus": 2000, "then": "end"}


def stored(rules, games=3000, **keys):
    return ts.sweep("fill-or-bust", rules=rules, games=games, out="out", **keys)


def figure_in(figures, metric):
    return next(each for each in figures if each["metric"] == metric)


def test_a_card_is_set_against_the_deck_without_it():
    result = stored({"cards": {"windfall": WINDFALL, "plain": {"count": 1, "bonus": 400}}})
    plain, windfall = result.to_json()["own_cards"]
    without = ts.run("fill-or-bust", rules={"cards.plain": {"count": 1, "bonus": 400}}, games=3000)
    for metric in ("length", "seat_gap", "comeback_rate"):
        assert figure_in(windfall["without"], metric)["value"] == value(without, metric)
        assert figure_in(windfall["with_it"], metric)["value"] == value(result.runs[0], metric)
    assert windfall["success"]["value"] == 1
    assert windfall["banked"]["low"] > 2000
    assert windfall["draws"]["value"] == pytest.approx(result.runs[0].outcomes().windfall_draws.mean())
    assert figure_in(windfall["changes"], "length")["verdict"] == "real"
    assert figure_in(plain["changes"], "length")["verdict"] != "real"
    assert re.search(r"\| windfall \|.*\| 12\.\d+ ± [\d.]+ \| 17\.", Path("out/README.md").read_text("utf-8"))
    assert ts.load("out").to_json() == result.to_json()


def test_a_card_is_tried_where_a_sweep_first_has_it():
    result = stored({"cards.windfall": WINDFALL}, 200, sweep={"cards.windfall.count": [0, 2]}, metrics="core")
    assert [card["card"] for card in result.to_json()["own_cards"]] == ["windfall"]
    assert "windfall was tried with cards.windfall.count = 2." in Path("out/report.html").read_text("utf-8")


def test_a_card_that_the_game_cannot_do_without():
    stored({"printed_cards": False, "cards": {"windfall": WINDFALL, "stop": {"count": 1, "task": "bust"}}}, 200)
    assert "without windfall: no card in the deck can add" in Path("out/report.html").read_text("utf-8")


def test_games_that_are_endless_without_a_card_are_few():
    cards = {"windfall": WINDFALL, "again": {"count": 1, "task": "gift", "then": "draw"}}
    _, windfall = stored({"printed_cards": False, "cards": cards}, 20_000).to_json()["own_cards"]
    assert windfall["games"] < 200
    assert figure_in(windfall["without"], "unfinished")["value"] == 1


def test_printed_cards_have_no_such_section():
    assert "own_cards" not in stored({}, 100).to_json()
    assert "own card" not in Path("out/README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("card", "has_figure"),
    [
        ({"bonus": 2000, "then": "draw"}, False),
        ({"then": "win"}, False),
        ({"bonus": 200}, False),  # the default policy draws again
        ({"leader_loses": 300, "steals": True}, False),
        ({"leader_loses": 1000, "then": "end"}, False),
        ({"bonus": 2000}, True),
        ({"task": "fill", "bonus": 300}, True),
        ({"task": "bust"}, True),
    ],
)
def test_banked_points_are_given_only_if_they_include_the_reward(card, has_figure):
    rules = FillOrBustRules().changed({"cards.x": {"count": 4, "task": "gift"} | card})
    rows = ts.run("fill-or-bust", rules=rules.given(), games=300).to_json()["tables"]["cards"]
    (banked,) = (row["value"] for row in rows if (row["at"], row["series"]) == ("x", "banked"))
    assert (banked is not None) == has_figure


def test_a_card_that_passes_its_reward_on_is_not_said_to_bank_nothing():
    result = stored({"cards.gift": WINDFALL | {"then": "draw"}}, 300)
    (gift,) = result.to_json()["own_cards"]
    assert (gift["success"]["value"], gift["banked"]["value"]) == (1, None)
    assert "banks" not in " ".join(result.findings[:2])
    assert ts.load("out").to_json() == result.to_json()
