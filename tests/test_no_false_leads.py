"""Verdicts that would be true to the letter, and still send a designer the wrong way."""

import re
from pathlib import Path

from studies import page_of

import tuttugo_sim as ts
from tuttugo_sim.games import tuttugo
from tuttugo_sim.measure.rounding import plainly
from tuttugo_sim.measure.statistics import Estimate

CHILD = {1: "threshold(mistakes=0.3)", "others": "threshold"}


def test_a_bound_covers_the_settings_whose_games_are_cut_off():
    result = ts.sweep("tuttugo", sweep={"max_length": [10, 100, 1000]}, show=["minutes"], games=4000)
    assert result.findings[0].startswith("A later cut-off gives longer games")


def test_unfinished_games_are_no_unfairness():
    keys = {"games": 4000, "metrics": "core"}
    swept = ts.sweep("tuttugo", rules={"max_length": 30}, sweep={"starting_dd": [4, 8]}, show=["win_rate"], **keys)
    compared = ts.compare({"game": "tuttugo", "max_length": 30}, {"max_length": 30, "starting_dd": 8}, **keys)
    for result in (swept, compared):
        assert "wins in the games that finish" in result.findings[0]
        assert "fewer wins" not in " ".join(result.findings)


def test_a_percentile_does_not_pass_for_the_mean():
    result = ts.sweep("tuttugo", sweep={"starting_dd": [2, 8]}, show=["minutes_p90"], games=2000)
    assert "longer games: nine games in ten are over in" in result.findings[0]


def test_each_preset_is_set_against_its_own_rules():
    sweep, targets = {"preset": ["printed", "tutto"], "goal": [5000, 10_000]}, {"minutes": {"min": 15}}
    page = page_of(ts.tune("fill-or-bust", sweep=sweep, for_each="preset", targets=targets, games=1000))
    assert [row[1] for row in page.exhibit.rows] == ["keep 10,000", "10,000"]
    assert page.exhibit.header[-1].endswith("with the printed rules")
    assert "a goal of 10,000 in place of 6,000" in page.against


def test_players_who_cannot_adapt_show_nothing_about_decisions():
    variants = {"frozen": {"adapt": False}, "adapting": {}}
    result = ts.sweep("fill-or-bust", variants=variants, sweep={"fill_bonus": [500, 3000]}, games=500)
    assert result.findings[0].startswith("These games cannot show whether")


def test_the_seat_that_is_changed_is_the_subject():
    swept = ts.sweep("fill-or-bust", sweep={"head_start.2": [0, 4000]}, games=1000)
    assert "gives seat 2 more wins" in swept.findings[0]
    sizes = ts.sweep("fill-or-bust", policies=CHILD, sweep={"players": [2, 3, 5]}, show=["seat_gap"], games=2000)
    assert re.match("Seat 1, with .*, is at a disadvantage with two, three or five players", sizes.findings[0])
    assert (
        "is at a disadvantage" in ts.run("fill-or-bust", policies=CHILD, rules={"players": 3}, games=2000).findings[0]
    )


def test_the_clock_changes_no_game_and_that_is_no_finding():
    assert "wins" not in " ".join(ts.sweep("tuttugo", sweep={"pace.round": [10, 20]}, games=500).findings)


def test_variants_without_the_printed_rules_say_what_they_change():
    page = page_of(ts.sweep("tuttugo", variants={"quick": {"stake": 2}, "long": {"starting_dd": 8}}, games=500))
    assert page.against == "“long” has 8 DD in place of 4; “quick” has a chip price of 2 DD in place of 1"


def test_a_mean_over_some_games_says_so():
    @tuttugo.metric(unit="rounds")
    def overrun(games):
        return (games.length - 30).where(games.length > 30)

    assert "“overrun” leaves out the games" in page_of(ts.run("tuttugo", own_metrics=[overrun], games=4000)).caveat


def test_no_bound_is_wider_than_the_scale():
    assert not re.search(r"under \d{3}", repr(ts.audit("tuttugo", games=3, metrics="core")).partition("caveat")[0])


def test_rounding_hides_no_real_difference():
    assert plainly(Estimate(15.6, 15.4, 15.8), spread=0.8).digits == "15.6"
    assert plainly(Estimate(52.3, 50.15, 54.45), spread=2.3) == ("52.3", True, "2.2")


def test_a_unit_in_a_summary_stays_beside_its_figure(no_drawing):
    summary = "{minutes} minutes, and {heads_up_rate}%."
    ts.sweep("tuttugo", rules={"max_length": 12}, summary=summary, games=300, out="out")
    assert re.search(r"\d minutes \(leaving out .*\d%.* never finished\)\.", Path("out/README.md").read_text("utf-8"))


def test_a_die_that_is_swept_is_neither_printed_nor_the_caveat():
    page = page_of(ts.sweep("tuttugo", sweep={"die.blue": [1, 2]}, show=["length"], games=1000))
    assert page.exhibit.rows[0][0] == "1 (assumed)"
    assert "this assumes" not in page.caveat


def test_the_tables_that_miss_the_time_are_given_their_own_figures():
    keys = {"rules": {"box_minutes": [10, 20]}, "for_each": "players", "maximise": "on_time", "games": 5000}
    result = ts.tune("tuttugo", sweep={"players": [3, 4], "starting_dd": [9, 15]}, **keys)
    assert re.search(r"miss the time for four players: .* in (about )?4\d games in 100\.$", result.findings[0])
