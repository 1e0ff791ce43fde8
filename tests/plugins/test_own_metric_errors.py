"""Own metrics that are refused, and what the designer is told."""

import threading

import pytest
from support import wait_until, write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust, tuttugo
from tuttugo_sim.plugins import watchdog

START = "import numpy as np\nfrom tuttugo_sim.games import tuttugo\nSEEN = []\n@tuttugo.metric\ndef mine(games):\n    "


def refusal(body, **keys):
    write("mine.py", START + body)
    with pytest.raises(ts.PolicyError) as raised:
        ts.run("tuttugo", own_metrics=["mine.py:mine"], **{"games": 100} | keys)
    assert "own metric mine" in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    "returned",
    [
        "games.length > games.length.mean()",
        "games.length > games.length.quantile(0.999)",
        "games.length / games.length.max()",
        "games.length - games.length.min()",
        "games.length.rank()",
        "games.length.shift()",
        "games.length.cumsum()",
        "games.length.sort_values()",
        "games.length * 1e-12 / len(games)",
        "games.groupby('winner').length.transform('mean')",
        "games.index",
        "np.random.random(len(games))",
        "np.random.default_rng(1).random(len(games)) < 0.5",
        "SEEN.append(1) or games.length + len(SEEN)",
    ],
)
def test_a_value_that_depends_on_other_rows(returned):
    assert "only on its own row" in refusal(f"return {returned}", games=1)


def test_a_dependence_that_the_sample_is_too_small_to_show():
    assert "only on its own row" in refusal("return (games.game % 1000 == 999).cumsum()", games=100_000)


@pytest.mark.parametrize(
    ("returned", "words"),
    [
        ("", "returned nothing"),
        ("games.length.mean()", "one value for all games"),
        ("'long'", "one value for all games, 'long'"),
        ("games.length[games.length > 9]", "values for 512 games"),
        ("games[['length', 'steals']]", "a table"),
        ("games.length.astype(str)", "returned text, '"),
        ("np.where(games.length > 9, 'a', 'b')", "returned text"),
        ("games.length * 1j", "complex"),
        ("games.length / games.steals", "gave infinity"),
        ("games.length * 1e200", "The limit is 10^100"),
        ("games.lenght", "line 6: own metric mine needs the column 'lenght', which these games do not have. Did you"),
        ("games['steal']", "Did you mean 'steals'?"),
        ("games[['length', 'biggest_pot']].sum(axis=1)", "The nearest is 'largest_pot'."),
        ("games.eval('lenght * 2')", "Did you mean 'length'?"),
        ("games.apply(lambda game: game.lenght, axis=1)", "Did you mean 'length'?"),
        ("games.jackpot_paid", "only while that rule is in force"),
        ("games.length.maen()", "raised AttributeError"),
        ("{}['length']", "mine.py, line 6: own metric mine raised KeyError"),
        ("exit()", "raised SystemExit"),
    ],
)
def test_a_value_that_cannot_be_used(returned, words):
    assert words in refusal(f"return {returned}")


@pytest.mark.parametrize("column", ["steals", "minutes"])
def test_a_column_that_core_lacks(column):
    assert "not recorded with --metrics core" in refusal(f"return games.{column}", metrics="core")


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize(
    "returned", ["[1 // (game % 2345 - 2344) for game in games.game.tolist()]", "1 / (games.game % 2345 - 2344)"]
)
def test_the_first_game_that_fails_is_named(returned, threads):
    assert "--seed 1 --game 2344" in refusal(f"return {returned}", games=50_000, threads=threads)


def test_a_missing_column_is_found_before_any_point_is_played(monkeypatch):
    monkeypatch.setattr("tuttugo_sim.play.work.Dispatcher.play", None)
    write("mine.py", START + "return games.rounds_out_4")
    with pytest.raises(ts.PolicyError, match="players = 3: mine.py, line 6.*'rounds_out_4'"):
        ts.sweep("tuttugo", own_metrics=["mine.py:mine"], sweep={"players": [5, 4, 3]})


@pytest.mark.parametrize("from_game", [0, 3000])
def test_one_that_never_returns(from_game, monkeypatch):
    monkeypatch.setattr(watchdog, "LONGEST_CALL_SECONDS", 0.5)
    threads = set(threading.enumerate())
    message = refusal(f"while (games.game >= {from_game}).any(): pass\n    return games.length", games=5000)
    assert "and was still in the loop at mine.py, line 6" in message
    wait_until(lambda: set(threading.enumerate()) <= threads)


def test_names():
    def refused(*metrics, **keys):
        with pytest.raises(ts.InputError) as raised:
            ts.sweep("tuttugo", games=10, own_metrics=list(metrics), **keys)
        return str(raised.value)

    def length(games):
        return games.length

    def mine(games):
        return games.length

    own = tuttugo.metric(mine)
    assert "the built-in metric length" in refused(tuttugo.metric(length))
    assert "mine is given twice" in refused(own, tuttugo.metric(mine))
    assert "Write it with def" in refused(tuttugo.metric(lambda games: games.length))
    assert "needs the game's @metric decorator" in refused(mine)
    assert "is for fill-or-bust" in refused(fill_or_bust.metric(mine))
    assert "Put it in own_metrics" in refused(policies=[own])
    assert "must be given in own_metrics" in refused(show=["mine"])
    other = {"a": {}, "b": {"own_metrics": [tuttugo.metric(unit="DD")(mine)]}}
    assert "two own metrics are called mine" in refused(own, variants=other)
