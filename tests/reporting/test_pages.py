"""Each question's verdict, where the answer is known from the solver or from the rules."""

import re

import pytest
from studies import ENDLESS, FILLER, STUDIES, page_of
from support import value

import tuttugo_sim as ts
from tuttugo_sim.games import tuttugo
from tuttugo_sim.reporting.findings.changes import every_change
from tuttugo_sim.reporting.findings.pairs import compared_pairs
from tuttugo_sim.reporting.phrases.grammar import sentence

CHILD = {1: "threshold(mistakes=0.3)", "others": "threshold"}


def exact(metric, **rules):
    return value(ts.solve("tuttugo", rules=rules), metric)


def test_the_set_up_table_of_a_sweep_is_the_solvers():
    sizes, stacks = (2, 3, 4, 5), (2, 3, 4, 5, 6)
    page = page_of(ts.sweep("tuttugo", sweep={"players": sizes, "starting_dd": stacks}, targets=FILLER, games=5000))
    assert exact("minutes", players=3) < 3 < exact("minutes", players=3, starting_dd=5)
    assert exact("minutes", players=2, starting_dd=6) < 3
    assert page.verdict == [
        "With 4 DD, a game takes 3 to 15 minutes on average only for four or five players.",
        "Use 5 DD for three players; nothing tried works for two players.",
    ]
    assert [row[1] for row in page.exhibit.rows] == ["none fits (nearest: 6)", "5", "keep 4", "keep 4"]


def test_a_handicap_comes_with_its_price_though_the_time_is_not_shown():
    sweep, targets = {"starting_dd": [[4, 4, 4, 4], [6, 7, 7, 7]]}, {"seat_gap": {"max": 0.025}}
    for ask in (ts.tune, ts.sweep):
        page = page_of(ask("tuttugo", sweep=sweep, targets=targets, show=["seat_gap"], games=200_000))
        assert "6/7/7/7 DD by seat" in page.answer
        assert "in place of 4 DD" in page.against
        assert page.price.startswith("a game takes 10 minutes, not 4.3")


def test_the_base_rules_are_played_beside_a_search_and_stored(no_drawing):
    result = ts.tune("tuttugo", sweep={"stake": [2, 3]}, targets={"length": {"max": 12}}, games=5000, out="out")
    assert [run.point for run in result.runs] == [{"stake": 2}, {"stake": 3}]
    assert result.findings[0].endswith(f"not {exact('length'):.0f}.")
    assert ts.load("out").findings == result.findings


def test_the_ante_changes_the_length_and_nobodys_chances():
    result = ts.sweep("tuttugo", sweep={"ante_step": [0, 1]}, show=["length", "win_rate.1"], games=50_000)
    first, second = page_of(result).verdict
    flat, rising = exact("length", ante_step=0), exact("length")
    figures = f"a game lasts {rising:.0f} rounds with an ante step of 1 DD, against {flat:.0f} with"
    assert first.startswith(f"A steeper ante gives shorter games: {figures}")
    assert re.fullmatch(
        r"Changing the ante's step has no clear effect on seat 1's wins: .* under 0\.\d+ games in 100.", second
    )


def test_noise_picks_no_best_and_no_effect():
    """No pick matters with the usual die, and no ante changes a seat's chances."""
    claims = 0
    for seed in range(20):
        keys = {"games": 2000, "metrics": "core", "seed": seed, "threads": 1}
        colours = {
            "policies": ["likeliest", "favourite", "likeliest", "likeliest"],
            "sweep": {"policy.2.colour": ["blue", "green", "yellow"]},
        }
        claims += "is clearly best" not in ts.sweep("tuttugo", **colours, **keys).findings[0]
        claims += (
            "no clear effect"
            not in ts.sweep("tuttugo", sweep={"first_ante": range(1, 9)}, show=["win_rate.1"], **keys).findings[0]
        )
    assert claims <= 40 * 0.05 + 3 * (40 * 0.05 * 0.95) ** 0.5


def test_the_best_way_to_play_leads():
    assert STUDIES["best play"]().findings[0].startswith("Seat 2 does best with banking at 350 ")


def test_a_tournament_is_told_against_one_rival_whoever_else_enters():
    keys, few = {"games": 5000, "seed": 3}, ["threshold", "best_points"]
    alone, crowded = (ts.tournament("fill-or-bust", policies=each, **keys) for each in (few, [*few, "by_dice"]))
    assert page_of(alone).verdict[0] == page_of(crowded).verdict[0]
    assert page_of(alone).verdict[0].endswith("games in 100 against “bank at 350”.")


def test_players_who_are_the_same_are_no_finding():
    result = STUDIES["decisions"]()
    assert result.findings[0].startswith("Changing the bonus values changes decisions, not only scores.")
    assert not any("no clear effect" in each.lower() for each in result.findings)


def test_a_pace_changes_no_decision():
    variants = {"adapting": {}, "frozen": {"adapt": False}}
    result = ts.sweep(
        "fill-or-bust", policies=["best_points"], variants=variants, sweep={"pace.toss": [6, 9]}, games=1000
    )
    assert "has no clear effect on decisions" in result.findings[0]


@pytest.mark.parametrize(("metric", "size"), [("comeback_rate", "two"), ("rounds_broke.1", "three")])
def test_what_is_true_by_construction_is_left_out(metric, size):
    result = ts.sweep("tuttugo", sweep={"players": [2, 3, 4, 5]}, show=[metric], games=5000)
    assert size not in " ".join(result.findings).replace("two players in", "")
    assert page_of(result).exhibit.rows[0][1] == "–"


def test_a_mean_says_what_it_leaves_out_in_the_same_sentence():
    run = ts.run("tuttugo", rules={"max_length": 15}, games=5000)
    assert re.search(
        r"takes [\d.]+ minutes \(leaving out the 4\d% of games that never finished\)", page_of(run).verdict[0]
    )
    swept = page_of(ts.sweep("tuttugo", rules={"max_length": 200}, sweep={"players": [3, 4, 7]}, games=2000))
    assert "seven" not in swept.answer
    assert "for seven players never finished" in swept.caveat


def test_an_edge_is_the_solvers():
    result = ts.sweep("tuttugo", sweep={"players": [2, 3]}, show=["seat_gap"], games=50_000, metrics="core")
    assert (
        result.findings[0]
        == "Seat 1 has an edge with three players. With three players it wins 37 games in 100, against a fair 33."
    )


def test_a_second_key_that_decides_the_effect_is_named():
    variants = {"well": {}, "badly": {"policies": ["likeliest", "unlikeliest", "likeliest", "likeliest"]}}
    first, second = page_of(
        ts.sweep("tuttugo", variants=variants, sweep={"die.blue": [1, 3]}, show=["win_rate.2"], games=20_000)
    ).verdict
    assert first.startswith("With 3 blue faces, “badly” gives seat 2 fewer wins, but with 1 blue face any change is")
    assert second.endswith("with “badly”, against 27 with “well”.")


def test_an_effect_that_goes_both_ways_says_where():
    variants = {"well": {}, "badly": {"policies": ["likeliest", "unlikeliest", "likeliest", "likeliest"]}}
    result = ts.sweep("tuttugo", variants=variants, sweep={"die.blue": [1, 3]}, show=["win_rate.2"], games=50_000)
    assert any(each.startswith("With “well”, more blue faces give seat 2 more wins") for each in result.findings)


def test_an_own_card_takes_the_verdict(no_drawing):
    gift = {"cards.big_gift": {"count": 10, "task": "gift", "bonus": 3000}}
    page = page_of(ts.run("fill-or-bust", rules=gift, games=3000, out="out"))
    assert page.verdict[0].startswith("The Big Gift card gives shorter games")
    assert page.against == "10 Big Gift cards in place of no Big Gift cards"


def test_a_house_rule_is_named_with_what_it_does():
    page = page_of(STUDIES["house rules"]())
    assert "the house rule “rising stakes” (At the table, the price of a chip goes up" in page.against
    assert "stopwatch" not in page.against


def test_a_comparison_lists_its_other_changes_largest_first():
    result = STUDIES["compare"]()
    study = result._study
    sizes = {each.instead: each.size for each in every_change(study, *compared_pairs(study)[0])}
    told = [size for text in page_of(result).further for clause, size in sizes.items() if text == sentence(clause)]
    assert len(told) > 2
    assert told == sorted(told, reverse=True)


def test_a_key_that_can_have_no_effect_is_the_caveat():
    assert "can have no effect" in page_of(ts.run("fill-or-bust", rules={"rounds": 5}, games=1000)).caveat


@pytest.mark.parametrize("keys", [{}, {"sweep": {"stake": [1, 2]}}, {"sweep": {"players": [3, 4]}, "targets": FILLER}])
def test_nothing_is_claimed_if_no_game_finishes(keys):
    page = page_of(ts.sweep("tuttugo", rules=ENDLESS, games=200, **keys))
    assert "no game finished" in page.answer.lower()
    assert not page.price


def test_a_peak_is_named():
    result = ts.sweep("tuttugo", sweep={"players": [2, 3, 4]}, show=["length", "seat_gap"], games=50_000)
    assert exact("seat_gap", players=2) < exact("seat_gap", players=3) > exact("seat_gap", players=4)
    assert "The gap between seats peaks with three players" in result.findings[0]


def test_the_better_players_wins_do_not_pass_for_a_seats_edge():
    run = ts.run("fill-or-bust", policies=["threshold(mistakes=0.5)", "threshold"], games=2000)
    assert "Seat 2, with “bank at 350”, has an edge" in run.findings[0]


def test_unfinished_games_of_the_printed_rules_are_not_laid_on_the_choice():
    keys = {"rules": {"max_length": 200}, "sweep": {"players": [7], "starting_dd": [1, 2]}, "for_each": "players"}
    page = page_of(ts.tune("tuttugo", targets={"length": {"max": 20}}, games=2000, **keys))
    assert "for seven players with the printed rules never finished" in page.caveat


def test_a_table_that_no_setting_helps_gets_no_advice_and_the_time_is_in_the_price():
    page = page_of(STUDIES["for each"]())
    assert "two players" not in page.verdict[0] and "for two players no setting helps" in page.verdict[1]
    assert f"minutes, not {exact('minutes'):.1f}" in page.price


def test_an_audit_says_how_each_ruling_is_played():
    rows = {row[0]: row[1] for row in page_of(STUDIES["audit"]()).exhibit.rows}
    assert rows["whether a double T flips the direction twice"] == "a double T flipping once"


def test_each_preset_is_set_against_its_own_rules():
    sweep, targets = {"preset": ["printed", "tutto"], "goal": [5000, 10_000]}, {"minutes": {"min": 15}}
    page = page_of(ts.tune("fill-or-bust", sweep=sweep, for_each="preset", targets=targets, games=1000))
    assert [row[1] for row in page.exhibit.rows] == ["keep 10,000", "10,000"]
    assert page.exhibit.header[-1].endswith("with the printed rules")
    assert "a goal of 10,000 in place of a goal of 6,000" in page.against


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


def test_variants_without_the_printed_rules_are_set_against_each_other():
    page = page_of(ts.sweep("tuttugo", variants={"quick": {"stake": 2}, "long": {"starting_dd": 8}}, games=500))
    assert page.base == "“quick”"
    assert page.against.startswith("“long” has 8 DD in place of 4 DD and a chip price of 1 DD")


def test_a_mean_over_some_games_says_so():
    @tuttugo.metric(unit="rounds")
    def overrun(games):
        return (games.length - 30).where(games.length > 30)

    assert "“overrun” leaves out the games" in page_of(ts.run("tuttugo", own_metrics=[overrun], games=4000)).caveat


def test_no_bound_is_wider_than_the_scale():
    assert not re.search(r"under \d{3}", repr(ts.audit("tuttugo", games=3, metrics="core")).partition("caveat")[0])


def test_a_die_that_is_swept_is_neither_printed_nor_the_caveat():
    page = page_of(ts.sweep("tuttugo", sweep={"die.blue": [1, 2]}, show=["length"], games=1000))
    assert page.exhibit.rows[0][0] == "1 (assumed)"
    assert "this assumes" not in page.caveat


def test_the_tables_that_miss_the_time_are_given_their_own_figures():
    keys = {"rules": {"box_minutes": [10, 20]}, "for_each": "players", "maximise": "on_time", "games": 5000}
    result = ts.tune("tuttugo", sweep={"players": [3, 4], "starting_dd": [9, 15]}, **keys)
    assert re.search(r"miss the time for four players: .* in (about )?4\d games in 100\.$", result.findings[0])
