"""What holds for the first page of every report, and the rule as it would be printed."""

import html
import re

import pytest
from studies import BIG, HEIST, HOUSE, STUDIES

import tuttugo_sim as ts


@pytest.mark.parametrize("name", STUDIES)
def test_the_terminal_and_a_notebook_show_the_same_short_verdict(name):
    result = STUDIES[name]()
    verdict = result._page.verdict
    assert 1 <= len(verdict) <= 2
    assert result.findings[0] == " ".join(verdict)
    for shown in (repr(result), html.unescape(result._repr_html_())):
        assert all(sentence in shown for sentence in verdict)
    if name != "text":
        assert not re.search(r"[{}_]|\b(nan|None|inf)\b|\(s\)", result.findings[0])


def rules_of(result):
    return {each.heading: each.sentences for each in result._page.rules}


def test_a_rule_is_told_with_what_it_replaces_and_the_box():
    result = ts.compare({"game": "tuttugo"}, {"starting_dd": 9}, games=100)
    assert rules_of(result) == {
        "The change": ["Each player takes 9 DD. Was 4.", "The box needs 36 DD, where it needed 16."]
    }


def test_a_house_rule_is_its_docstring_unless_it_only_measures():
    rules = [f"{HOUSE}:three_strikes(strikes=2)", f"{BIG}:stopwatch"]
    (sentences,) = rules_of(ts.run("tuttugo", house_rules=rules, games=100)).values()
    assert sentences == [
        "Going broke at the table is a strike, and with that many strikes a player is out. Here, “strikes” is 2."
    ]


def test_an_own_card_is_given_whole():
    result = ts.compare({"game": "fill-or-bust"}, HEIST, games=100)
    assert rules_of(result)["The change"] == [
        "The deck has 6 Big Heist cards.",
        "Big Heist: “Make a FILL. Then you add 1,500 points and the leader loses 1,000 points.”",
        "The box needs 60 cards, where it needed 54.",
    ]


def test_no_rule_is_cut_short():
    changes = {"starting_dd": 5, "stake": 2, "steal": 2, "first_ante": 2, "ante_step": 2, "ante_cap": 9}
    changes |= {"die.red": 2, "die.blue": 2, "die.green": 2, "die.yellow": 2}
    assert len(ts.compare({"game": "tuttugo"}, changes, games=100)._page.rules[0].clauses) == len(changes)


def test_an_edition_has_a_set_up_table():
    table = STUDIES["edition"]()._page.rules[0].table
    assert (table.header, table.rows) == (["Players", "3", "4", "5"], [["Starting DD", "9", "4", "4"]])


def test_the_target_that_is_missed_by_most_is_named():
    targets = {"minutes": {"max": 4}, "largest_pot": {"max": 2}}
    assert "The largest miss is the largest pot" in ts.run("tuttugo", targets=targets, games=2000).findings[0]


@pytest.mark.parametrize(("seconds", "text"), [(15, "4.3 min"), (400, "1.9 hours"), (3600, "17 hours")])
def test_long_times_are_in_hours(seconds, text):
    assert text in ts.run("tuttugo", rules={"pace.round": seconds}, games=50_000).findings[0]


def test_where_the_rules_are_kept_they_are_the_answer():
    result = ts.sweep("tuttugo", sweep={"starting_dd": [3, 4, 5]}, targets={"minutes": {"max": 9}}, games=500)
    answer, *others = result._page.rules
    assert (answer.is_the_answer, answer.sentences[0]) == (True, "Each player takes 4 DD.")
    assert [each.is_the_answer for each in others] == [False, False]
