"""A designer's metrics: their figures, and every question that takes them."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT, cli, figure, value, write

import tuttugo_sim as ts
from tuttugo_sim.games import fill_or_bust, tuttugo
from tuttugo_sim.measure.statistics import Z, wilson
from tuttugo_sim.play import executors
from tuttugo_sim.plugins.files import run_file

MINE = '''
from tuttugo_sim.games import tuttugo

LIMIT = 20

@tuttugo.metric
def long_game(games):
    """Games of <b>over</b> twenty rounds."""
    return games.length > LIMIT

@tuttugo.metric(unit="rounds")
def at_table(games, less=0):
    """Rounds before heads-up."""
    return games.length - games.heads_up_rounds - less
'''
BOTH = ["mine.py:long_game", "mine.py:at_table"]


@tuttugo.metric
def long_game(games, over=20):
    return games.length > over


@tuttugo.metric(unit="rounds")
def rounds(games):
    return games.length


def measured(function, **keys):
    run = ts.run("tuttugo", own_metrics=[tuttugo.metric(function)], **{"games": 3000} | keys)
    return run, figure(run, function.__name__)


def ends(found):
    return found["value"], found["low"], found["high"]


@pytest.mark.parametrize("games", [1, 40, 3000])
def test_a_copy_of_a_built_in_metric_gives_its_figure(games):
    @tuttugo.metric
    def to_the_end(games):
        return games.heads_up == 1

    run = ts.run("tuttugo", games=games, own_metrics=[rounds, to_the_end])
    assert ends(figure(run, "rounds")) == ends(figure(run, "length"))
    assert ends(figure(run, "to_the_end")) == ends(figure(run, "heads_up_rate"))


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (-0.1, 0), (1e15, 0), (1, 1e15), (0.3, -5.2)])
def test_a_mean_of_any_size(scale, shift):
    def scaled(games):
        return games.length * scale + shift

    run, found = measured(scaled)
    values = list(map(Fraction, scaled(run.outcomes())))
    mean = sum(values) / len(values)
    margin = Z * float(sum((each - mean) ** 2 for each in values) / 2999 / 3000) ** 0.5
    assert found["value"] == float(mean)
    assert found["high"] - found["low"] == pytest.approx(2 * margin, rel=1e-3, abs=np.spacing(abs(shift)))
    assert not [note for note in run.notes if "scaled" in note]
    assert "± 0.000000000000" not in repr(run)


def where(games):
    return (games.length > 20).where(games.steals > 0)


def nullable(games):
    return (games.length > 20).astype("boolean").mask(games.steals == 0, pd.NA)


def listed(games):
    return [length > 20 if steals else np.nan for length, steals in zip(games.length, games.steals, strict=True)]


def by_row(games):
    return games.apply(lambda game: game.length > 20 if game.steals else None, axis=1)


def masked(games):
    return np.ma.masked_where(games.steals == 0, games.length.to_numpy() > 20)


@pytest.mark.parametrize("function", [where, nullable, listed, by_row, masked])
def test_truths_with_gaps_give_a_share_of_the_rest(function):
    run, found = measured(function, rules={"max_length": 40})
    games = run.outcomes().query("finished")
    kept = games[games.steals > 0]
    assert ends(found) == wilson((kept.length > 20).sum(), len(kept))
    note = f"Of {len(games):,} finished games, {function.__name__} leaves out {len(games) - len(kept):,}"
    assert any(each.startswith(note) for each in run.notes)


def test_a_unit_can_declare_a_share():
    @tuttugo.metric(unit="share")
    def as_floats(games):
        return np.where(games.steals > 0, games.length > 20, np.nan)

    run = ts.run("tuttugo", games=3000, own_metrics=[as_floats, tuttugo.metric(where)])
    assert ends(figure(run, "as_floats")) == ends(figure(run, "where"))


def test_a_metric_with_no_value_is_undefined():
    def never(games):
        return games.length.where(games.length < 0)

    run, found = measured(never)
    assert ends(found) == (None, None, None)
    assert "Undefined, as what it measures came up in no finished game: never." in run.notes
    assert ends(measured(where, rules={"max_length": 1})[1]) == (None, None, None)


def test_figures_do_not_depend_on_threads_chunks_or_resuming(monkeypatch, no_reports):
    weights = np.linspace(-1, 2, 13) / 7

    def roots(games):
        return np.sqrt(games.length) * 10.0 ** (games.steals % 24 - 9) * (-1) ** games.reversals

    def weighted(games):  # a matrix product rounds a row by its place
        return np.ascontiguousarray(games.iloc[:, 4:17], float) @ weights

    keys = {"own_metrics": [*map(tuttugo.metric, (roots, weighted, where))], "rules": {"max_length": 60}}
    whole = ts.run("tuttugo", games=9001, threads=1, **keys).to_json()
    monkeypatch.setattr(executors.Threads, "chunk_seconds", 1e-3)
    monkeypatch.setattr(executors.Threads, "chunk_size", 37)
    monkeypatch.setattr(executors, "_FIRST_CHUNK_SIZE", 37)
    ts.run("tuttugo", games=4567, threads=3, out="o", **keys)
    assert ts.run("tuttugo", games=9001, threads=3, out="o", **keys).to_json() == whole


def test_it_sees_the_rows_of_outcomes():
    @fill_or_bust.metric
    def mixed(games):
        return games.game % 7 + games.minutes + games.score_2 + games.winner + games.finished + games.shape[1]

    run = ts.run("fill-or-bust", games=1500, rules={"max_length": 50, "pace.toss": 2.5}, own_metrics=[mixed])
    games = run.outcomes().query("finished")
    assert value(run, "mixed") == pytest.approx(mixed(games).mean(), rel=1e-13)
    assert value(run, "minutes") == pytest.approx(games.minutes.mean())
    assert (games.score_1 - games.score_2).abs().equals(games.margin)


def test_under_core_it_has_the_core_columns():
    run = ts.run("tuttugo", games=500, metrics="core", own_metrics=[rounds], show=["rounds"])
    assert value(run, "rounds") == value(run, "length")
    assert list(run.tables) == ["length"]


def test_changing_the_input_corrupts_nothing():
    def assigns(games):
        games["length"] = 0
        del games["steals"]
        return games.length

    def writes(games):
        games.loc[:, "length"] = 1
        return games.length

    def forces(games):
        (lengths := games.length.to_numpy()).flags.writeable = True
        lengths[:] = 2
        return lengths

    run = ts.run("tuttugo", games=3000, own_metrics=[*map(tuttugo.metric, (assigns, writes, forces)), rounds])
    plain = ts.run("tuttugo", games=3000).to_json()["metrics"]
    assert run.to_json()["metrics"][:-4] == plain
    assert [value(run, name) for name in ("assigns", "writes", "forces", "rounds")] == [0, 1, 2, value(run, "length")]


def test_files_layer_as_policies_do(no_reports):
    write("sub/mine.py", MINE)
    write("sub/r.toml", 'own_metrics = ["mine.py:at_table(less=2)"]')
    write(
        "sub/e.toml",
        'game = "tuttugo"\ngames = 300\nown_metrics = ["mine.py:long_game"]\nshow = ["Long Game"]\n[variants.a]\n'
        '[variants.b]\nown_metrics = ["mine.py:at_table"]\n[variants.c]\nown_metrics = []',
    )

    def own(run):
        return [name for name in run.metrics.metric if name in ("long_game", "at_table", "rounds")]

    swept = ts.sweep("sub/e.toml")
    assert [own(run) for run in swept.runs] == [["long_game"], ["at_table"], []]
    assert "undefined" in repr(swept)
    assert own(ts.sweep("sub/e.toml", own_metrics=[rounds, long_game]).runs[0]) == ["rounds", "long_game"]
    less = ts.run("tuttugo", games=300, rules="sub/r.toml")
    assert value(less, "at_table") == pytest.approx(value(swept.runs[1], "at_table") - 2)
    assert own(ts.run("tuttugo", games=300, rules="sub/r.toml", own_metrics=[rounds])) == ["rounds"]
    assert value(ts.solve("tuttugo", rules=["sub/r.toml", {"players": 2}]), "length") > 1


def test_tune_aims_at_one():
    keys = {"own_metrics": [long_game], "sweep": {"starting_dd": [2, 4, 8]}, "games": 4000}
    tuned = ts.tune("tuttugo", targets={"long_game": {"max": "15%"}}, **keys)
    assert tuned.met and tuned.runs[0].point == {"starting_dd": 2}
    assert tuned.findings[0].startswith("Play with 2 DD. It lowers “long game”")
    with pytest.raises(ts.InputError, match="must be a share from 0 to 1"):
        ts.tune("tuttugo", targets={"long_game": {"max": 15}}, **keys)


@pytest.mark.parametrize("question", [ts.audit, ts.tournament])
def test_audits_and_tournaments_table_them(question):
    @tuttugo.metric(unit="DD")
    def top_pot(games):
        return games.largest_pot

    result = question("tuttugo", games=100, rules={"players": 2}, own_metrics=[top_pot])
    assert all(value(run, "top_pot") == value(run, "largest_pot") for run in result.runs)
    assert "Top pot" in repr(result)


def test_changes_on_shared_luck_are_as_for_a_built_in_metric():
    result = ts.compare({"ante_step": 1}, {"ante_step": 2}, games=3000, own_metrics=[rounds])
    changes = result.changes.set_index("metric")[["value", "low", "high", "verdict"]]
    assert changes.loc["rounds"].tolist() == changes.loc["length"].tolist()


def test_a_comparison_says_what_it_cannot_compare():
    def run(function):
        return ts.run("tuttugo", games=200, own_metrics=[function])

    def rounds(games):
        return games.length > 5

    as_share, as_mean = run(tuttugo.metric(rounds)), run(globals()["rounds"])
    unlike = ts.compare(as_share, as_mean)
    assert "rounds" not in set(unlike.changes.metric) and "unit or kind differs" in " ".join(unlike.notes)
    assert "only one side has it: long_game and rounds" in " ".join(ts.compare(as_mean, run(long_game)).notes)
    assert "other parameters" in " ".join(ts.compare(run(long_game), run(long_game(over=9))).notes)


def test_stored_results_have_it_and_never_run_it(no_drawing):
    write("mine.py", MINE)
    keys = {"own_metrics": BOTH, "games": 300, "targets": {"long_game": {"max": 0.9}}}
    made = ts.sweep("tuttugo", sweep={"stake": [1, 2]}, out="o", **keys)
    assert ts.sweep("o/experiment.toml", out="o").to_json() == made.to_json()
    write("mine.py", "raise SystemExit('it was run')")
    assert ts.load("o").to_json() == made.to_json() == pickle.loads(pickle.dumps(made)).to_json()
    assert "Games of &lt;b&gt;over&lt;/b&gt; twenty rounds." in ts.report("o").read_text("utf-8")
    assert ts.load("o").plot("at_table").get_ylabel() == "rounds"
    assert ts.compare("o", "o", targets={"at_table": {"max": 99}}).met
    with pytest.raises(ts.InputError, match="own metrics.*outcomes = true"):
        ts.load("o").runs[0].outcomes()


def test_one_from_python_is_asked_for_again(no_reports):
    made = ts.run("tuttugo", games=100, own_metrics=[long_game(over=9)], show=["long_game"], out="o")
    with pytest.raises(ts.InputError, match="own metric long_game was written in Python"):
        ts.sweep("o/experiment.toml", out="o")
    assert ts.sweep("o/experiment.toml", own_metrics=[long_game], out="o").runs[0].metrics.equals(made.metrics)


@pytest.mark.slow
def test_the_command_line():
    write("mine.py", MINE.replace("    return games.length >", "    print('noise')\n    return games.length >"))
    printed = json.loads(cli("run", "tuttugo", "--games", 200, "--own-metric", BOTH[0], "--json").stdout)
    assert printed["metrics"][-1] == figure(ts.run("tuttugo", games=200, own_metrics=[long_game]), "long_game")


# Each reads N in its own way: what comes before the function, and what it returns.
WAYS = {
    "constant": ("LIMIT = N", "LIMIT"),
    "dict": ("LIMITS = {'a': [0, N]}", "LIMITS['a'][1]"),
    "set": ("LIMITS = {'a', N}", "max(LIMITS - {'a'})"),
    "series": ("import pandas as pd\nLIMITS = pd.Series({'a': N})", "LIMITS.a"),
    "helper": ("def limit(n=3): return limit(n - 1) if n else N", "limit()"),
    "in a dict": ("WAYS = {'a': lambda: N}", "WAYS['a']()"),
    "partial": ("import functools\ndef same(n): return n\nlimit = functools.partial(same, N)", "limit()"),
    "cached": ("import functools\n@functools.cache\ndef limit(): return N", "limit()"),
    "vectorized": ("import numpy as np\nlimit = np.vectorize(lambda n: N)", "limit(games.length)"),
    "compiled": ("import numba\n@numba.njit\ndef limit(): return N", "limit()"),
    "metric": ("@tuttugo.metric\ndef other(games, column='length'): return games[column] * 0 + N", "other(games)"),
    "query": ("LIMIT = N", "games.eval('length * 0 + @LIMIT')"),
    "module": ("import beside", "beside.LIMIT"),
    "class": ("class Limits:\n    most = N", "Limits.most"),
    "module by a name that is worked out": ("import beside", "getattr(beside, 'LIM' + 'it'.upper(), 10)"),
    "module as an argument": ("import beside\ndef limit(settings): return settings.LIMIT", "limit(beside)"),
    "import in the function": ("def limit():\n    import beside\n    return beside.LIMIT", "limit()"),
    "import_module": ("import importlib.util", "importlib.import_module('beside').LIMIT"),
    "import_module by name": ("from importlib import import_module", "import_module('beside').LIMIT * 0 + N"),
    "workbook": ("import pandas as pd", "pd.ExcelFile('limit.xlsx').book.active['B2'].value"),
    "file": ("", "int(open('beside.py').read().split()[-1])"),
}


FROM_FILES = ("workbook", "file", "import in the function", "import_module")


def write_metric(way, number):
    before, limit = WAYS[way]
    if way == "workbook":
        pd.DataFrame({"limit": [number]}).to_excel("limit.xlsx")
    write("beside.py", f"LIMIT = {number}")
    code = f"{before}\n@tuttugo.metric\ndef mine(games): return games.length * 0 + {limit}"
    return write("mine.py", "from tuttugo_sim.games import tuttugo\n" + code.replace("N", str(number)))


@pytest.mark.parametrize("way", [*FROM_FILES, "query", "module by a name that is worked out", "module as an argument"])
def test_an_edit_counts_from_the_next_run(way, no_reports):
    for number in (3, 7):
        spec = f"{write_metric(way, number)}:mine"
        assert value(ts.run("tuttugo", games=20, own_metrics=[spec], out="o"), "mine") == number


@pytest.mark.parametrize("way", [way for way in WAYS if way not in FROM_FILES])
def test_the_fingerprint_shows_an_edit(way):
    first, edited, again = (run_file(Path(write_metric(way, n)))["mine"].pinned().fingerprint for n in (3, 7, 3))
    assert first == again != edited


def test_a_change_of_pace_counts(no_reports):
    @tuttugo.metric(unit="hours")
    def hours(games):
        return games.minutes / 60

    for pace in (15, 20):
        run = ts.run("tuttugo", games=100, rules={"pace.round": pace}, own_metrics=[hours], out="o", outcomes=True)
        assert value(run, "hours") == pytest.approx(value(run, "length") * pace / 3600)
        assert run.outcomes().minutes.equals(run.outcomes().length * pace / 60)


@pytest.mark.slow
def test_the_published_stopwatch_times_the_longest_wait():
    """With the die going round, a player who never gets a chip waits for all the others to roll."""
    own, shared = (ROOT / "experiments" / name for name in ("big_tables.py", "house_rules.py"))
    rules = [f"{shared}:closing_time(rounds=60)", f"{own}:round_the_table", f"{own}:stopwatch"]
    keys = {"house_rules": rules, "own_metrics": [f"{own}:longest_wait"], "games": 200}
    assert value(ts.run("tuttugo", rules={"players": 12}, **keys), "longest_wait") == 11 * 15 / 60
    assert value(ts.run("tuttugo", rules={"players": 2}, **keys), "longest_wait") == 0
