"""The playing time on the box."""

import pytest
from support import assert_near, figure, value

import tuttugo_sim as ts


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("tuttugo", {"box_minutes": [2, 5], "max_length": 30}),
        ("tuttugo", {"box_minutes": [0.7, 2.1], "pace.round": 4.2}),
        ("fill-or-bust", {"box_minutes": [15, 20], "max_length": 60}),
    ],
)
def test_it_is_a_share_of_all_games_with_both_ends_inside(game, rules):
    run = ts.run(game, rules=rules, games=20_000)
    games, (low, high) = run.outcomes(), rules["box_minutes"]
    minutes = games.minutes[games.finished].round(9)
    assert minutes.eq(low).any()
    assert minutes.eq(high).any()
    assert value(run, "on_time") == minutes.between(low, high).sum() / 20_000
    assert "fit the time on the box" in repr(run)


@pytest.mark.parametrize("rules", [{"box_minutes": [2, 5]}, {"box_minutes": [2, 50], "max_length": 12}])
def test_it_is_exact_where_length_is(rules):
    rules |= {"players": 3}
    exact = value(ts.solve("tuttugo", rules=rules), "on_time")
    assert_near(figure(ts.run("tuttugo", rules=rules, games=200_000), "on_time"), exact)


def test_the_exact_figure_reaches_into_the_tail():
    solved = (ts.solve("tuttugo", rules={"players": 2, "box_minutes": box}) for box in ([0, 4], [4.1, 900]))
    early, late = (value(each, "on_time") for each in solved)
    assert late > 0
    assert early + late == pytest.approx(1, abs=1e-13)


@pytest.mark.parametrize("typed", ["10-20", "10 to 20", "10, 20", "[10, 20]", (10.0, 20)])
def test_ways_to_write_it(typed):
    assert ts.run("tuttugo", rules={"box_minutes": typed}, games=1).rules["box_minutes"] == [10, 20]


@pytest.mark.parametrize("typed", [15, [20, 10], [1, 2, 3], [-1, 5], "soon"])
def test_what_is_no_range_is_refused(typed):
    with pytest.raises(ts.InputError, match=r"box_minutes.*the least and the most"):
        ts.run("tuttugo", rules={"box_minutes": typed})


def test_without_the_key_there_is_no_figure_and_a_target_says_so():
    assert "on_time" not in set(ts.run("tuttugo", games=10).metrics.metric)
    with pytest.raises(ts.InputError, match="on_time needs the rule box_minutes"):
        ts.tune("tuttugo", targets={"on_time": {"min": 0.5}})
