"""Input at a limit is played, and input beyond one is refused at once."""

import tracemalloc

import pytest
from support import NO_CARDS, value, write

import tuttugo_sim as ts


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"sweep": {"starting_dd": {"from": 1, "to": 10**12}}}, "starting_dd"),
        ({"sweep": {"starting_dd": range(1, 10**30)}}, "starting_dd"),
        ({"sweep": {"starting_dd": range(1, 1000), "stake": range(1, 1000)}}, "998,001 points"),
        ({"rules": {"starting_dd": range(1, 10**12)}}, "starting_dd"),
        ({"rules": {"starting_dd": 10**6}}, "starting_dd"),
        ({"rules": {"die.red": 10**9}}, "die.red"),
        ({"games": 10**13}, "games"),
        ({"seed": 2**64}, "seed"),
        ({"policies": ["random"] * 21}, "policies"),
    ],
)
def test_beyond_a_limit_nothing_is_allocated(keys, named):
    ts.rules("tuttugo")
    tracemalloc.start()
    with pytest.raises(ts.InputError, match=named):
        ts.sweep("tuttugo", **keys)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


def test_a_huge_file_is_refused():
    with pytest.raises(ts.InputError, match="limit on file size"):
        ts.sweep(write("huge.toml", "#" * 2_000_000))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (NO_CARDS | {"vengeance_cards": 3}, "vengeance_cards = 3.*draw for ever"),
        (NO_CARDS | {"no_dice_cards": 3}, "nobody could"),
        ({"single_one": 0, "single_five": 0, "triples": [0] * 6, "straight": 0}, "nobody could"),
    ],
)
def test_games_that_cannot_end_are_refused(rules, message):
    with pytest.raises(ts.InputError, match=message):
        ts.run("fill-or-bust", rules=rules)


@pytest.mark.parametrize("metrics", ["all", "core"])
def test_the_largest_values_play(metrics):
    most = dict.fromkeys(("starting_dd", "stake", "steal", "ante_step"), 100_000) | {"players": 12, "ante_factor": 1000}
    most |= {"die": dict.fromkeys(("red", "blue", "green", "yellow", "tuttugo"), 1000)}
    run = ts.run("tuttugo", rules=most, games=300, metrics=metrics, seed=2**64 - 1)
    assert sum(value(run, "win_rate", seat + 1) for seat in range(12)) == pytest.approx(1)
    most = {
        "players": 12,
        "goal": 10**8,
        "head_start": 10**8 - 10**7,
        "bonus_values": [10**6] * 25,
        "bonus_counts": [1000] * 25,
    }
    most |= {
        "triples": [10**6] * 6,
        "single_one": 10**6,
        "vengeance_cards": 1000,
        "vengeance_penalty": 10**6,
        "pace.toss": 3599.99,
    }
    run = ts.run("fill-or-bust", rules=most, policies=["catch_up(daring=1)"], games=300, metrics=metrics)
    assert sum(value(run, "win_rate", seat + 1) for seat in range(12)) == pytest.approx(1)
    assert (run.metrics.value >= 0).all()


def test_too_many_outcomes_are_refused(monkeypatch):
    monkeypatch.setattr("tuttugo_sim.play.outcomes.MOST_OUTCOME_CELLS", 1000)
    run = ts.run("tuttugo", games=100)
    with pytest.raises(ts.InputError, match=r"outcomes\(games=41\)"):
        run.outcomes()
    assert len(run.outcomes(games=41)) == 41
