"""Input as designers write it."""

import contextlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, write

import tuttugo_sim as ts
from tuttugo_sim.base.limits import GAMES
from tuttugo_sim.experiment.files.sources import read_experiment
from tuttugo_sim.experiment.files.writing import plain_data
from tuttugo_sim.experiment.plugin_lists.specs import read_plugin
from tuttugo_sim.games import find_game
from tuttugo_sim.plugins.policy import Policy

FILL = find_game("fill-or-bust")
EXPERIMENTS = sorted((ROOT / "experiments").glob("*.toml"))


def rules(**typed):
    return FILL.rules().changed(typed)


def read(path):
    return plain_data(read_experiment(Path(path), {})[0])


@pytest.mark.parametrize(
    "typed", ["10000", "10_000", "10,000", "1e4", "1E4", "10k", "10 K", "0.01M", "10000.0", " +10000 ", 1e4]
)
def test_numbers(typed):
    assert GAMES.read("games", typed) == rules(goal=typed).goal == 10_000
    assert read_plugin(FILL, Policy, f"threshold(bank_at={typed}, redraw_below=5)").parameters == {
        "bank_at": 10_000,
        "redraw_below": 5,
    }


@pytest.mark.parametrize(
    "typed",
    ["4.5", 4.5, True, "true", "-3", -3, 0, "", "1,00", "nan", float("inf"), "1e999", "४", [4], "0x10", "1" * 5000],
)
def test_what_is_not_a_count(typed):
    with pytest.raises(ts.InputError, match="games = .* must be a whole number from 1 to"):
        GAMES.read("games", typed)


@pytest.mark.parametrize(
    "typed",
    [
        "[5000, 10000]",
        "5000,10000",
        "5000, 10000",
        "[5,000, 10,000]",
        "5,000, 10,000",
        "5,000,10,000",
        "(5k, 1e4,)",
        [5e3, "10k"],
    ],
)
def test_lists(typed):
    assert rules(head_start=typed, goal=20_000).head_start == (5000, 10_000)


@pytest.mark.parametrize(
    ("key", "typed"),
    [("goal", "10.000"), ("head_start", "1,500"), ("bonus_values", "5,000,250"), ("bonus_values", "[300,400, 500]")],
)
def test_two_readings_are_asked_back(key, typed):
    with pytest.raises(ts.InputError, match=rf"{key}: is .*\?"):
        rules(**{key: typed})


def test_numpy_and_pandas_values():
    row = pd.Series({"players": np.int8(3), "combo_five": np.True_, "pace.toss": np.float32(4.1)})
    foreign = {
        "rules": row,
        "games": np.array(500),
        "adapt": np.False_,
        "title": np.str_("Mine"),
        "policies": pd.Series(["threshold", "by_dice", "random"]),
        "show": np.array(["length"]),
        "sweep": {"goal": pd.Index([2000, 3000]), np.str_("head_start"): np.array([[0, 1, 2]])},
        "targets": {"length": {"max": np.float32(30.1)}},
    }
    own = {
        "rules": {"players": 3, "combo_five": True, "pace.toss": 4.1},
        "games": 500,
        "adapt": False,
        "title": "Mine",
        "policies": ["threshold", "by_dice", "random"],
        "show": ["length"],
        "sweep": {"goal": [2000, 3000], "head_start": [[0, 1, 2]]},
        "targets": {"length": {"max": 30.1}},
    }
    assert plain_data(read_experiment("fill-or-bust", foreign)[0]) == plain_data(
        read_experiment("fill-or-bust", own)[0]
    )
    with pytest.raises(ts.InputError, match="combo_five = <NA> is not allowed"):
        rules(combo_five=pd.NA)


def test_names_and_switches():
    assert find_game("Fill or Bust") is find_game("FILL_OR_BUST") is FILL
    found = rules(**{"Ending": "Show Down", "combo-FIVE": "Yes", "must bust penalty": "on", "Pace.Toss": "4.5"})
    assert (found.ending, found.combo_five, found.must_bust_penalty, found.pace.toss) == ("show_down", True, True, 4.5)
    assert not rules(combo_five="off").combo_five
    assert (
        read_plugin(FILL, Policy, "By Dice(Bank-At=1,2,3,4,5, Redraw Below=2k)").label
        == "by_dice(bank_at=[1, 2, 3, 4, 5], redraw_below=2000)"
    )


@pytest.mark.parametrize(
    ("game", "keys", "message"),
    [
        ("tutugo", {}, "Did you mean 'tuttugo'"),
        ("tutto", {}, "preset=tutto"),
        ("farkle", {}, "preset=farkle"),
        ("tuttugo", {"rules": {"start_dd": 3}}, "Did you mean 'starting_dd'"),
        ("fill-or-bust", {"rules": {"coins": 5}}, "'coins'. Allowed"),
        ("fill-or-bust", {"rules": {"three_of_a_kind": 5}}, "'three_of_a_kind'. Allowed"),
        ("fill-or-bust", {"rules": {"ending": "final_round"}}, "'final_round'. To play .* show_down or equal_turns"),
        ("tuttugo", {"rules": {"startin_dd": 3}}, "Did you mean 'starting_dd'"),
        ("tuttugo", {"rules": {"players": 13}}, "players = 13 .* from 2 to 12"),
        ("tuttugo", {"rules": {"starting_dd": [1, 2]}}, "2 values for 4 players"),
        ("tuttugo", {"rules": {"starting_dd.5": 2}}, "elements 1 to 4"),
        ("tuttugo", {"rules": {"starting_dd": 2, "Starting DD": 3}}, "given twice"),
        ("tuttugo", {"rules": {"die": {"red": 0, "blue": 0, "green": 0, "yellow": 0}}}, "At least one colour"),
        ("tuttugo", {"rules": {"first_ante": 0, "ante_step": 0}}, "never end"),
        ("tuttugo", {"rules": 5}, "rules must be a table"),
        ("tuttugo", {"policies": ["likelyest"]}, "Did you mean 'likeliest'"),
        ("tuttugo", {"policies": ["favourite(colour=red)"]}, "blue, green, yellow"),
        ("tuttugo", {"policies": ["random", "random"]}, "2 policies were given for 4 players"),
        ("tuttugo", {"policies": [len]}, "@policy"),
        ("tuttugo", {"policies": ["missing.py:mine"]}, "cannot read missing.py"),
        ("tuttugo", {"gmes": 5}, "Did you mean 'games'"),
        ("tuttugo", {"seed": -1}, "seed = -1"),
        ("tuttugo", {"threads": 0}, "threads = 0"),
        ("tuttugo", {"metrics": "some"}, "metrics.*all, core"),
        ("fill-or-bust", {"policies": ["threshold(bankat=1, bank_at=2)"]}, "given twice"),
        ("fill-or-bust", {"policies": ["threshold(bank=1)"]}, "Did you mean 'bank_at'"),
        ("fill-or-bust", {"policies": ["threshold(bank_at=__import__('os'))"]}, "must be a whole number"),
        ("fill-or-bust", {"rules": {"head_start": 10_000}}, "below goal"),
        ("fill-or-bust", {"rules": {"bonus_values": [1]}}, "equally long"),
        ("fill-or-bust", {"rules": {"ending": "sudden"}}, "first_to_goal"),
    ],
)
def test_bad_input_names_the_cause(game, keys, message):
    with pytest.raises(ts.InputError, match=message):
        ts.run(game, **keys)


def test_the_published_experiments_read_back_as_they_are_written_out():
    for path in EXPERIMENTS:
        written = read(path)
        assert plain_data(read_experiment(None, written)[0]) == written


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_files_as_other_programs_save_them(encoding):
    original = ROOT / "experiments" / "10-after-a-fill.toml"
    copy = Path("à b.toml")
    copy.write_bytes(("# café\n" + original.read_text("utf-8")).replace("\n", "\r\n").encode(encoding))
    assert read(copy) == read(original)


def test_a_file_as_a_person_types_it():
    clean = (
        'game = "fill-or-bust"\ngames = 2000000\nadapt = false\n[sweep]\nending = ["show_down"]\ngoal = [5000, 10000]\n'
    )
    typed = 'Game = "Fill or Bust"\nGAMES = "2M"\nadapt = "no"\n[Sweep]\nEnding = "Show Down"\n'
    typed += 'goal = {From = 5e3, To = "10,000", Step = "5k"}\n'
    assert read(write("typed.toml", typed)) == read(write("clean.toml", clean))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1\nseed = 2", "line 3: duplicate key: seed"),
        ("seed = 1\nSeed = 2", "line 3: seed is given twice"),
        ("\n\nsede = 1", "line 4: unknown key 'sede'. Did you mean 'seed'"),
        ("goal = 5000", r"line 2: goal does not belong here. Put it under \[rules\]"),
        ("[rules]\ngoal = 5\ngames = 5", "line 4: games .* at the top of the file"),
        ("[rules]\nminutes = 5", r"line 3: .* under \[targets\]"),
        ("[sweep]\nbank_at = [1, 2]", "line 3: .* policy.bank_at"),
        ("[targets]\nplayers = 3", r"line 3: .* under \[rules\]"),
        ("[rules]\nplayers = 2\n[sweep]\ngaol = [1, 2]", "line 5: .*Did you mean 'goal'"),
        ("[rules.pace]\ntoss = -1", "line 3: pace.toss = -1"),
        ("[variants.a]\ngoal = 5\n[variants.b]\ngoal = 0", "line 5: variant 'b': goal = 0"),
        ("title = “Mine”", "line 2: .*curly quotes"),
        ("seed =\xa01", "line 2: .*no-break space"),
        ("```", "line 2: .*Remove the ```"),
        ("[rules.pase]", "line 2: unknown rule 'pase'"),
        ("games = 2M", "line 2: .*quotes"),
        ("games = 10,000", "line 2: .*without commas"),
        ("games = 10.000", "line 2: .*meant as 10000 or as 10"),
        ("[sweep]\ngoal = [5,000, 10,000]", "line 3: .*without commas"),
        ("[sweep]\ngoal = [5,500, 10,500]", "line 3: .*one number or several"),
        ("[sweep]\ngoal = []", "line 3: goal has no values"),
        ("[sweep]\ngoal = [5, 5]", "line 3: .*same value twice"),
        ("[sweep]\ngoal = { from = 9, to = 1 }", "line 3: .*never gets from 9 to 1"),
        ("[sweep]\ngoal = { from = 1, to = 9, step = 0 }", "line 3: .*never gets"),
        ("[sweep]\ngoal = { from = 1, too = 9 }", "line 3: .*Did you mean 'to'"),
        ("[targets]\nseat_gap = { max = 2 }", "line 3: .*share from 0 to 1"),
        ("[targets]\nminutes = 30", "line 3: .*needs a min, a max or both"),
        ("[targets]\nminutes = { min = 3, max = 2 }", "line 3: .*min above its max"),
        ('metrics = "core"\n[targets]\nminutes = { max = 2 }', "line 2: minutes is not recorded"),
        ('kind = "tune"', r"line 2: tune needs \[targets\]"),
        ("[rules]\nhead_start = [0, 0, 0]", "line 3: head_start .* 3 values for 2 players"),
        ("x = " + "[" * 5000, "too long or too deeply nested"),
    ],
)
def test_file_errors_have_the_file_and_the_line(text, message):
    with pytest.raises(ts.InputError, match=f"^bad.toml.*{message}"):
        ts.sweep(write("bad.toml", f'game = "fill-or-bust"\n{text}\n'))
    assert not Path("results").exists()


def test_rules_files_and_what_wins():
    flat, tabled = (
        write("flat.toml", "players = 3\nstake = 2\n[die]\nred = 2"),
        write("tabled.toml", 'game = "tuttugo"\n[rules]\nplayers = 3\nstake = 2\ndie.red = 2'),
    )
    for file in (flat, tabled):
        found = ts.run("tuttugo", rules=[file, {"Stake": 3}], games=1).rules
        assert (found["players"], found["stake"], found["die"]["red"]) == (3, 3, 2)
    with pytest.raises(ts.InputError, match="tabled.toml, line 1: game = tuttugo does not fit"):
        ts.run("fill-or-bust", rules=tabled)
    with pytest.raises(ts.InputError, match="flat.toml, line 2: unknown rule 'stake'"):
        ts.run("fill-or-bust", rules=flat)


def test_a_rules_file_that_sets_nothing(capsys):
    assert ts.run("tuttugo", rules=write("bare.toml", "[die]"), games=1).rules["die"]["red"] == 1
    ts.run("tuttugo", rules=write("empty.toml", ""), games=1)
    assert "empty.toml sets nothing" in capsys.readouterr().err


def test_a_policy_file_is_named_from_its_experiment():
    write(
        "mes règles/a b.py",
        "from tuttugo_sim.games import tuttugo\n@tuttugo.policy\ndef last(view): return view.free[-1]",
    )
    file = write("mes règles/essai.toml", 'game = "tuttugo"\ngames = 10\npolicies = ["a b.py:last"]')
    experiment = read_experiment(file, {})[0]
    assert plain_data(experiment, Path("results/essai"))["policies"] == ["../../mes règles/a b.py:last"]


AWKWARD = st.text("0123456789,._ -+eEkKmM%[]()='\"a\n\x00é²٣", max_size=14)
VALUES = st.recursive(
    AWKWARD | st.integers() | st.floats() | st.booleans() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(AWKWARD | st.sampled_from(["from", "to", "step", "min"]), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(st.sampled_from(list(FILL.rules.all_keys)) | AWKWARD.map("head_start.{}".format), VALUES)
def test_any_value_is_read_or_refused(key, typed):
    with contextlib.suppress(ts.InputError):
        found = rules(**{key: typed})
        assert FILL.rules().changed(found.nested()) == found


@given(
    st.sampled_from(["threshold(", "by_dice(bank_at=", "catch_up(daring=", "threshold(bank_at=", ""]),
    AWKWARD,
    st.sampled_from([")", ""]),
)
def test_any_policy_spec_is_read_or_refused(start, middle, end):
    with contextlib.suppress(ts.InputError):
        policy = read_plugin(FILL, Policy, start + middle + end)
        assert read_plugin(FILL, Policy, policy.spec).parameters == policy.parameters


@given(
    st.sampled_from(["title", "games", "precision", "policies", "show", "rules", "sweep", "variants", "targets"]),
    st.sampled_from(["", "goal", "minutes", "policy", "triples"]),
    VALUES,
)
def test_any_experiment_key_is_read_or_refused(key, inner, typed):
    with contextlib.suppress(ts.InputError):
        plain = plain_data(read_experiment("fill-or-bust", {key: {inner: typed} if inner else typed})[0])
        assert plain_data(read_experiment(None, plain)[0]) == plain


@pytest.mark.parametrize(
    "make", [lambda: 10**5000, lambda: (loop := []).append(loop) or loop, lambda: np.eye(2), lambda: {1: 2}]
)
def test_any_argument_is_refused_in_words(make):
    run, odd = ts.run("tuttugo", games=5), make()
    calls = [
        lambda: ts.run(odd),
        lambda: ts.run("tuttugo", show=odd),
        lambda: ts.run("tuttugo", out=odd),
        lambda: ts.init("tuttugo", odd),
        lambda: ts.compare(odd, {"stake": 2}),
        lambda: run.plot(ax=odd),
    ]
    for call in calls:
        with pytest.raises(ts.InputError):
            call()
