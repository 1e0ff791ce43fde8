"""What `tune` and a sweep with targets recommend, with the base rules among the candidates."""

import pytest
from click.testing import CliRunner
from support import value, write

import tuttugo_sim as ts
from tuttugo_sim.cli.commands import app
from tuttugo_sim.reporting.output.summary import filled_summary

both_questions = pytest.mark.parametrize("ask", [ts.tune, ts.sweep], ids=["tune", "sweep"])
CARELESS = ["threshold(mistakes=0.5)", "threshold"]
HOUSE = """
from tuttugo_sim.games import tuttugo

@tuttugo.house_rule("after_round", memory=["rounds_seen"])
def count(table, step=1):
    table.memory.rounds_seen += step

@tuttugo.metric
def seen(games):
    return games.count_rounds_seen
"""


def at_most(minutes):
    return {"minutes": {"max": minutes}}


def tuttugo(ask, **keys):
    return ask("tuttugo", **{"games": 2000} | keys)


def advice(result):
    """For each case: the values of the swept keys, whether it is met, and whether those are the base rules."""
    found = result.to_json()["recommendations"]
    if result.kind == "tune":
        assert [run.point for run in result.runs[: len(found)]] == [each["point"] for each in found]
        assert result.met == all(each["met"] for each in found)
    assert repr(result)
    return [(*each["point"].values(), each["met"], each["keeps_base"]) for each in found]


def test_the_base_rules_are_judged_at_the_table_in_question():
    keys = {"sweep": {"players": [6, 7], "starting_dd": [2, 3, 4]}, "targets": at_most(10)}
    result = tuttugo(ts.tune, **keys)
    assert advice(result) == [(6, 2, True, False)]
    (recommendation,) = result._study.recommendations
    assert result._study.all_runs[recommendation.base].setting == {"players": 6, "starting_dd": 4}
    assert advice(tuttugo(ts.sweep, **keys)) == [(6, 2, True, False), (7, 2, True, False)]


def test_base_rules_outside_the_grid_are_kept_at_a_swept_table():
    result = tuttugo(ts.tune, sweep={"players": [6, 7], "starting_dd": [2, 3]}, targets=at_most(30))
    assert advice(result) == [(6, 4, True, True)]
    assert "6 players" in result.findings[0]


@pytest.mark.parametrize(
    ("ask", "keys"),
    [
        (ts.tune, {"variants": {"child": {"policies": CARELESS}}}),
        (ts.sweep, {"variants": {"child": {"policies": CARELESS}}}),
        (ts.tune, {"variants": {"child": {"policies": CARELESS, "fill_bonus": 1050}}}),
        (ts.tune, {"policies": {1: "threshold", 2: "threshold"}, "sweep": {"policy.1.mistakes": [0.5]}}),
        (ts.sweep, {"sweep": {"policies": [CARELESS]}}),
    ],
)
def test_the_base_rules_are_judged_with_the_players_in_question(ask, keys):
    sweep = keys.get("sweep", {}) | {"head_start.1": range(0, 1401, 200)}
    targets = {"win_rate.1": {"min": 0.48, "max": 0.56}}
    result = ask("fill-or-bust", **keys | {"sweep": sweep}, rules={"goal": 3000}, targets=targets, games=20_000)
    ((_, *found),) = advice(result)
    assert found == [600, True, False]


@both_questions
def test_base_rules_outside_the_grid_are_kept_at_every_table(ask):
    aim = {"for_each": "players"} if ask is ts.tune else {}
    result = tuttugo(ask, sweep={"players": [3, 4], "starting_dd": [6, 7, 8]}, targets=at_most(5), **aim)
    assert advice(result) == [(3, 4, True, True), (4, 4, True, True)]


@pytest.mark.parametrize("aim", [{"targets": at_most(5)}, {"maximise": "minutes"}, {"closest": {"minutes": 4}}])
def test_the_runs_and_the_summary_are_for_what_is_recommended(aim):
    summary = "{minutes} {minutes: starting_dd=4} {minutes: starting_dd=3}"
    result = tuttugo(ts.tune, sweep={"starting_dd": [2, 3]}, summary=summary, **aim)
    assert advice(result) == [(4, True, True)]
    assert result.runs[0].rules["starting_dd"] == 4
    figures = [float(each) for each in filled_summary(result._study).split()[::2]]
    assert figures == pytest.approx([value(result.runs[0], "minutes"), figures[0], 2.8], abs=0.06)


def test_no_value_of_for_all_is_blamed_alone():
    sweep = {"players": [3, 5], "pace.round": [10, 20], "starting_dd": [2, 3, 4, 5]}
    targets = {"minutes": {"min": 2.2, "max": 5.2}}
    result = tuttugo(ts.tune, sweep=sweep, for_each="players", for_all="pace.round", targets=targets)
    assert [(players, met) for players, _, _, met, _ in advice(result)] == [
        (3, True),
        (3, True),
        (5, False),
        (5, False),
    ]
    advised, missed = result.findings[0].split(". ")
    assert "3 players" in advised and "5 players" not in advised and "5 players" in missed


def test_the_nearest_miss_for_all_goes_by_its_worst_value():
    sweep, targets = {"pace.round": [10, 20], "starting_dd": [2, 3]}, {"minutes": {"min": 3.5, "max": 5.2}}
    result = tuttugo(ts.tune, rules={"players": 5}, sweep=sweep, for_all="pace.round", targets=targets)
    assert advice(result) == [(10, 2, False, False), (20, 2, False, False)]  # 1.9 minutes, against 7.2 with 3 DD


def test_base_rules_outside_the_grid_can_hold_for_all():
    result = tuttugo(ts.tune, sweep={"players": [3, 4], "starting_dd": [2, 3]}, for_all="players", targets=at_most(5))
    assert advice(result) == [(3, 4, True, True), (4, 4, True, True)]


@both_questions
def test_variants_that_change_rules_share_the_base(ask):
    variants = {"dear": {"stake": 2}, "dearer": {"stake": 3}}
    assert advice(tuttugo(ask, variants=variants, targets=at_most(5))) == [("base rules", True, True)]
    assert advice(tuttugo(ask, variants=variants | {"usual": {}}, targets=at_most(5))) == [("usual", True, True)]


@both_questions
def test_a_variants_table_stays_with_its_base_rules(ask):
    variants = {"short": {"players": 6, "starting_dd": 2}, "long": {"players": 6, "starting_dd": 5}}
    assert advice(tuttugo(ask, variants=variants, targets=at_most(10))) == [("short", True, False)]
    kept = advice(tuttugo(ask, variants=variants, targets=at_most(30)))
    assert kept == [("short, with the base rules", True, True)]


def test_a_sweep_chooses_for_each_variant_that_changes_only_who_plays():
    variants = {"four": {}, "six": {"players": 6}}
    result = tuttugo(
        ts.sweep, variants=variants, sweep={"starting_dd": [2, 7]}, targets={"minutes": {"min": 4, "max": 6}}
    )
    assert advice(result) == [("four", 4, True, True), ("six", 2, True, False)]


def test_a_sweep_keeps_the_base_rules_only_if_they_fit_at_every_variants_table():
    variants = {"big": {"players": 6, "starting_dd": 2}, "small": {"players": 3, "starting_dd": 6}}
    for minutes, is_kept in (10, False), (30, True):  # six take 21 minutes with the printed rules
        (taken,) = tuttugo(ts.sweep, variants=variants, targets=at_most(minutes)).to_json()["recommendations"]
        assert (taken["met"], taken["keeps_base"]) == (True, is_kept)


def test_a_given_preset_brings_its_own_base_rules():
    sweep = {"preset": ["printed", "tutto"], "goal": [2000, 9000]}
    result = ts.tune("fill-or-bust", sweep=sweep, for_each="preset", targets=at_most(60), games=300)
    assert advice(result) == [("printed", 10_000, True, True), ("tutto", 6000, True, True)]


@both_questions
def test_base_rules_that_make_no_sense_at_that_table_are_no_candidate(ask):
    keys = {"rules": {"starting_dd": [4, 4, 4, 4]}, "sweep": {"players": [3], "starting_dd": [2, 3]}}
    result = tuttugo(ask, targets=at_most(5), **keys)
    assert advice(result)[0][2:] == (True, False)
    assert result._study.recommendations[0].base is None


@both_questions
def test_base_rules_that_never_end_are_not_kept(ask):
    keys = {"rules": {"players": 7, "max_length": 60}, "sweep": {"starting_dd": [1, 9]}}
    assert advice(tuttugo(ask, targets=at_most(15), **keys)) == [(1, True, False)]


def test_base_rules_that_miss_a_counted_target_are_no_candidate():
    keys = {"sweep": {"no_dice_cards": [0, 2, 4]}, "games": 300}
    small = ts.tune("fill-or-bust", targets={"deck_size": {"max": 48}}, **keys)
    assert advice(small) == [(2, True, False)]
    assert advice(ts.tune("fill-or-bust", targets={"deck_size": {"max": 60}}, **keys)) == [(8, True, True)]


@both_questions
def test_the_base_rules_can_be_the_nearest_miss(ask):
    assert advice(tuttugo(ask, sweep={"starting_dd": [8, 9]}, targets=at_most(1))) == [(4, False, True)]


def test_a_gain_that_the_games_do_not_show_changes_no_rule():
    for sense in ("maximise", "minimise"):
        result = tuttugo(ts.tune, sweep={"first_ante": [2, 3], "ante_step": [2]}, **{sense: "win_rate.1"})
        assert advice(result) == [(1, 1, True, True)]


def test_a_base_written_by_seat_is_the_base():
    result = tuttugo(ts.tune, sweep={"starting_dd": [[4, 4, 4, 4], [3, 4, 4, 4]]}, targets=at_most(5))
    assert advice(result) == [([4, 4, 4, 4], True, True)]
    assert result._study.search.settings == 2


def test_a_search_among_ways_of_playing_says_which_to_take():
    sweep = {"policy.1.bank_at": [50, 350, 3000]}
    result = ts.tune("fill-or-bust", policies=["threshold"] * 2, sweep=sweep, maximise="win_rate.1", games=2000)
    assert advice(result)[0][:2] == (350, True)
    assert "350" in result.findings[0]


@both_questions
def test_base_rules_without_the_house_rule(ask):
    write("house.py", HOUSE)
    sweep = {"house_rules": [["house.py:count"]], "house_rule.count.step": [1, 2]}
    assert advice(tuttugo(ask, sweep=sweep, targets=at_most(5))) == [("none", None, True, True)]
    needs_it = tuttugo(ask, sweep=sweep, own_metrics=["house.py:seen"], targets={"seen": {"min": 25}})
    assert advice(needs_it) == [("count", 2, True, False)]


def test_a_recommendation_is_stored(no_drawing):
    result = tuttugo(ts.sweep, sweep={"starting_dd": [2, 3]}, targets=at_most(5), out="out")
    assert ts.load("out").to_json() == result.to_json()
    assert result.met is None


def test_the_exit_status_follows_the_recommendation(no_reports):
    text = 'game = "tuttugo"\ngames = 500\nsweep.starting_dd = [6, 7]\ntargets.minutes.max = {}'
    for most, status in ((5.5, 0), (1, 1)):
        assert CliRunner().invoke(app, ["tune", write("e.toml", text.format(most))]).exit_code == status
