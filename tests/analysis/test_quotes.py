"""A designer's summary quotes the results, and so cannot go stale."""

import re
from pathlib import Path

import pytest
from support import value, write

import tuttugo_sim as ts
from tuttugo_sim.play.work import Dispatcher
from tuttugo_sim.reporting.output.summary import filled_summary

GRID = {"sweep": {"players": [3, 4], "starting_dd": [4, 5]}, "games": 20_000}
PAIR = {"policies": ["threshold(bank_at=500, redraw_below=900)", "random"], "games": 2000}


def filled(ask, summary, game="tuttugo", **keys):
    return filled_summary(ask(game, summary=summary, **keys)._study)


@pytest.mark.parametrize(
    ("summary", "text"),
    [
        ("It takes {minutes: players=4, starting_dd=4}.", "It takes 4.3 minutes."),
        ("{ Minutes : Starting DD = 4 , players=3, } minutes", "2.7 minutes"),
        ("{win_rate.1: players=3, starting_dd=4}, {win_rate: seat=1, players=3, starting_dd=4}%", "WINS%, WINS%"),
        ("{win_rate.1: players=3, starting_dd=4, stake=1} games in 100", "WINS games in 100"),
        ("{{minutes}} and **{{**", "{minutes} and **{**"),
    ],
)
def test_references_are_filled(summary, text):
    result = ts.sweep("tuttugo", summary=summary, **GRID)
    assert filled_summary(result._study) == text.replace("WINS", f"{100 * value(result.runs[0], 'win_rate', 1):.0f}")


def test_a_variant_a_list_and_a_ruling_can_be_named():
    variants = {"slow, deep": {"pace.round": 30}, "printed": {}}
    keys = {"variants": variants, "sweep": {"starting_dd": [[4, 4, 4, 4], [1, 2, 3, 4]]}, "games": 50_000}
    assert filled(ts.sweep, '{minutes: variant="slow, deep", starting_dd=[4, 4, 4, 4]}', **keys) == "8.7 minutes"
    result = ts.audit("tuttugo", summary="{length}; {length: die.red=2, die.tuttugo=1}", games=20_000, metrics="core")
    other = next(run for run in result.runs if "two red and one T" in run.point["ruling"])
    assert filled_summary(result._study) == f"17 rounds; {value(other, 'length'):.0f} rounds"


def test_a_policy_can_be_named():
    result = ts.tournament(
        "fill-or-bust", summary=f"{{win_rate: policy={PAIR['policies'][0]}, against=random}}", **PAIR
    )
    assert filled_summary(result._study).endswith(f"{100 * result.standings.value[0]:.0f}%")
    result = ts.sweep(
        "fill-or-bust", summary="{length: policy=by_dice}", sweep={"policies": ["random", "by_dice"]}, games=3000
    )
    assert filled_summary(result._study) == f"{value(result.runs[1], 'length'):.0f} turns"


def test_a_search_quotes_its_answer_or_plays_the_setting_named():
    keys = {"sweep": {"starting_dd": [4, 5, 6]}, "rules": {"players": 3}, "targets": {"minutes": {"min": 3}}}
    assert (
        filled(ts.tune, "{minutes}, not {minutes: starting_dd=4}", games=20_000, **keys)
        == "3.6 minutes, not 2.7 minutes"
    )
    assert filled(ts.tune, "{minutes: players=4}", for_each="players", minimise="minutes", **GRID) == "4.3 minutes"


def test_a_quoted_mean_says_what_it_leaves_out():
    assert "leaving out" in filled(ts.run, "{length}", rules={"max_length": 15}, games=2000)


@pytest.mark.parametrize(
    ("summary", "message"),
    [
        ("{minutes: players=9, starting_dd=4}", "no run has players = 9. It can be 3 or 4"),
        ("{minutes: players=4}", "it fits 2 runs. Say which, as in starting_dd = 4"),
        ("{minutes: players=4, starting_dd=4, stake=2}", "no run has stake = 2"),
        ("{minuts: players=4, starting_dd=4}", "Did you mean 'minutes'"),
        ("{minutes: player=4}", "Did you mean 'players'"),
        ("{win_rate.4: players=3, starting_dd=4}", "name a seat from 1 to 3"),
        ("{win_rate: players=3, starting_dd=4}", "name a seat"),
        ("{on_time: players=3, starting_dd=4}", "it needs box_minutes"),
        ("{minutes: players}", "is not understood"),
        ("a { b", "a lone {"),
        ("x" * 20_001, "up to 20000 characters"),
    ],
    ids=lambda each: each[:40],
)
def test_a_bad_reference_is_refused_before_any_game(monkeypatch, summary, message):
    monkeypatch.setattr(Dispatcher, "play", None)
    with pytest.raises(ts.InputError, match=message):
        ts.sweep("tuttugo", summary=summary, out="out", **GRID)
    assert not Path("out").exists()


@pytest.mark.parametrize("kind", ["sweep", "tune"])
def test_new_words_play_nothing(monkeypatch, no_drawing, no_examples, kind):
    rest = f'game = "tuttugo"\nkind = "{kind}"\ngames = 2000\nsweep.stake = [2, 3]\ntargets.length.max = 12\n'
    ts.sweep(write("e.toml", f'title = "Old"\n{rest}'))
    monkeypatch.setattr("tuttugo_sim.play.executors.Threads.prepare", None)
    ts.sweep(write("e.toml", f'title = "New"\nsummary = """\n*Short* at\n{{length: stake=2}}."""\n{rest}'))
    assert "<em>Short</em> at\n" in Path("results/e/report.html").read_text("utf-8")
    assert "\n# New\n" in Path("results/e/README.md").read_text("utf-8")
    assert ts.sweep("results/e/experiment.toml", out="results/e").experiment["summary"].endswith("{length: stake=2}.")


def test_a_unit_in_a_summary_stays_beside_its_figure(no_drawing):
    summary = "{minutes} minutes, and {heads_up_rate}%."
    ts.sweep("tuttugo", rules={"max_length": 12}, summary=summary, games=300, out="out")
    assert re.search(r"\d minutes \(leaving out .*\d%.* never finished\)\.", Path("out/README.md").read_text("utf-8"))
