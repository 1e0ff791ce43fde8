"""What `compare` makes of two sides."""

import pytest
from support import write

import tuttugo_sim as ts


def test_compare_tells_real_from_small_from_noise():
    result = ts.compare(write("a.toml", "stake = 1"), write("b.toml", "ante_cap = 6"), games=300_000)
    changes = result.changes.set_index(["metric", "seat"], drop=False).groupby(level=0).first()
    assert changes.verdict[["peak_ante", "length", "steals"]].tolist() == ["real", "too small to matter", "noise"]
    alone = result.runs[0].metrics.set_index("metric").loc["length"]
    assert changes.high["length"] - changes.low["length"] < (alone.high - alone.low) / 3
    assert result.met is None


def test_compare_finds_nothing_between_equals():
    result = ts.compare({"fill_bonus": 2000}, {"Fill Bonus": "2k"}, games=2000)
    assert set(result.changes.verdict) == {"noise"}
    assert not result.changes[["value", "low", "high"]].to_numpy().any()


def test_compare_result_folders_point_by_point(no_reports):
    ts.sweep("tuttugo", sweep={"players": [3, 4]}, games=5000, out="a")
    after = ts.sweep(
        "tuttugo",
        sweep={"players": [4, 5]},
        rules={"ante_step": 0},
        games=5000,
        out="b",
        targets={"length": {"max": 20}},
    )
    result = ts.compare("a", "b")
    assert set(result.changes.players) == {4}
    assert result.changes.set_index("metric").verdict["length"] == "real"
    assert result.met is False
    assert ts.compare(ts.load("a"), after).changes.equals(result.changes)


def test_compare_asks_for_the_game_if_it_cannot_tell():
    with pytest.raises(ts.InputError, match="Add game ="):
        ts.compare({"players": 2}, {"players": 3})
    with pytest.raises(ts.InputError, match="one game on both sides"):
        ts.compare({"game": "tuttugo"}, {"game": "fill-or-bust"})


def test_compare_one_run_with_many():
    many, one = (ts.sweep("tuttugo", sweep={"players": players}, games=2000) for players in ([2, 3, 4], [3]))
    result = ts.compare(many, one)
    assert result.changes.players.unique().tolist() == ["2 to 3", 3, "4 to 3"]
    assert [each["change"] for each in result.scorecard if each["metric"] == "minutes"] == ["more", "same", "less"]
    assert set(ts.compare(one, {"players": 5}, games=10).changes.players) == {"3 to 5"}


def test_compare_refuses_what_it_would_ignore_or_destroy(no_reports):
    ts.run("fill-or-bust", games=10, metrics="core", out="a")
    for sides, keys, message in (
        (("a", "a"), {"games": 5}, "games cannot apply"),
        (("a", {"goal": 500}), {"out": "./a"}, "would be replaced"),
        (("a", {"sweep": {"goal": [1, 2]}}), {}, r"no \[sweep\]"),
        (("a", ts.solve("fill-or-bust")), {}, "no figure in common"),
    ):
        with pytest.raises(ts.InputError, match=message):
            ts.compare(*sides, **keys)
