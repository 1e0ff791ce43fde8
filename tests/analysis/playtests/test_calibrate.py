"""`calibrate`: its factor, the coverage of its interval, and its verdicts on lengths and winners."""

import json
import pickle
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from support import ROOT, value, write

import tuttugo_sim as ts
from tuttugo_sim.analysis.playtests.calibrate import fitted_factor
from tuttugo_sim.analysis.playtests.plausibility import IMPLAUSIBLE, check_lengths, check_winners
from tuttugo_sim.cli.commands import app

SAMPLE = ROOT / "experiments" / "playtests.csv"
LENGTHS = {2: 4.5, 3: 10.8438819, 4: 17.3160172}  # exact
FEW = {"games": 20_000}


def calibrated(game="tuttugo", keys=FEW, **columns):
    return ts.calibrate(game, pd.DataFrame(columns), **keys)


def test_the_factor_is_a_sum_over_a_sum():
    fit = calibrated(keys={}, minutes=[2, 3, 9, 7], players=[2, 3, 4, 4], rounds=[None, None, None, 20])
    factor = 21 / ((sum(LENGTHS.values()) + 20) * 15 / 60)
    assert fit.factor["value"] == pytest.approx(factor, rel=2e-3)
    assert fit.factor["low"] < factor < fit.factor["high"]
    assert (fit.games, fit.pace) == (4, {"round": pytest.approx(15 * fit.factor["value"])})


def test_a_row_wins_over_the_rules_given():
    keys = {"rules": {"players": 3, "pace.round": 30}, "games": 200_000}
    fit = calibrated(keys=keys, minutes=[5, 5], players=[2, None])
    assert fit.pace["round"] == pytest.approx(600 / (LENGTHS[2] + LENGTHS[3]), rel=5e-3)
    assert "players is empty in row 3, and is taken as 3." in fit.notes


def test_rules_need_make_sense_only_with_the_row():
    keys = FEW | {"rules": {"starting_dd": [3, 4, 5]}, "policies": ["random"] * 3}
    assert calibrated(keys=keys, minutes=[5, 5], players=[3, 3]).games == 2
    with pytest.raises(ts.InputError, match="row 3: starting_dd = .* 3 values for 4 players"):
        calibrated(keys=keys, minutes=[5, 5], players=[3, 4])


def test_the_fitted_pace_gives_back_the_minutes_with_own_cards_and_policies_by_seat():
    keys = FEW | {"rules": {"cards.doubler.multiplier": 2}, "policies": ["1=random", "others=threshold"]}
    fit = calibrated("fill-or-bust", keys, minutes=[30, 42], **{"cards.doubler.count": [6, 6], "players": [3, 3]})
    keys["rules"] |= {"cards.doubler.count": 6, "players": 3}
    before = ts.run("fill-or-bust", **keys)
    keys["rules"] |= {"pace": fit.pace}
    assert value(ts.run("fill-or-bust", **keys), "minutes") == pytest.approx(36, rel=2e-3)
    by_turn = calibrated("fill-or-bust", keys | {"rules": before.rules}, minutes=[30, 42], turns=[70, 80])
    assert by_turn.factor["value"] == pytest.approx(72 / 150 * value(before, "length") / value(before, "minutes"))


def test_house_rules_are_played():
    keys = FEW | {"house_rules": [f"{ROOT / 'experiments' / 'house_rules.py'}:closing_time(rounds=6)"]}
    fit = calibrated(keys=keys, minutes=[3, 3])
    assert fit.factor["value"] == pytest.approx(3 / value(ts.run("tuttugo", **keys), "minutes"))
    assert "closing_time" in repr(fit)


@cache
def model(game, players):
    """Simulated games, as their lengths, minutes and winners."""
    games = ts.run(game, rules={"players": players}, games=50_000).outcomes()
    minutes = games.length / 4 if game == "tuttugo" else (5 * games.length + 3 * games.cards + 6 * games.tosses) / 60
    return games.length.to_numpy(), minutes.to_numpy(), games.winner.to_numpy(int)


def coverage(game, tables, games, with_lengths, noise, step=0, sheets=1500):
    """Each game has its own pace, of mean 1.4 and that coefficient of variation, and is timed to `step` minutes."""
    luck, columns = np.random.default_rng(1), []
    for row in range(games):
        lengths, minutes, _ = model(game, tables[row % len(tables)])
        drawn = luck.integers(len(lengths), size=sheets)
        expected, variance = np.full(sheets, minutes.mean()), np.full(sheets, minutes.var())
        if row < with_lengths * games:
            share, per_step = lengths[drawn] / lengths.mean(), minutes / lengths
            expected = share * minutes.mean()
            variance = (per_step.std() / per_step.mean() * minutes.mean()) ** 2 * np.maximum(share, share**2)
        timed = minutes[drawn] * 1.4 * (luck.gamma(noise**-2, noise**2, sheets) if noise else 1)
        columns.append([np.maximum(np.round(timed / step), 1) * step if step else timed, expected, variance])
    fits = (fitted_factor(*sheet) for sheet in np.array(columns).transpose(2, 1, 0))
    return np.mean([fit.low <= 1.4 <= fit.high for fit in fits])


@pytest.mark.parametrize("games", [2, 3])
@pytest.mark.parametrize(("game", "table"), [("tuttugo", 4), ("fill-or-bust", 2)])
def test_the_interval_holds_for_a_steady_pace_in_whole_minutes(game, table, games):
    assert coverage(game, [table], games, with_lengths=1, noise=0, step=1) >= 0.935


def test_minutes_in_step_with_turns_leave_the_luck_of_the_dice():
    lengths, minutes, _ = model("fill-or-bust", 2)
    spread = np.std(minutes / lengths) / np.mean(minutes / lengths)
    factor = calibrated("fill-or-bust", minutes=[20, 30, 25], turns=[40, 60, 50]).factor
    assert 1 <= np.log(factor["high"] / factor["value"]) / (1.96 * spread / 3**0.5) <= 1.2


@pytest.mark.parametrize("games", [3, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 5, 24, 200))])
@pytest.mark.parametrize(("with_lengths", "noise"), [(0, 0), (0, 0.3), (0.5, 0.3), (1, 0.1), (1, 0.3)])
@pytest.mark.parametrize(("game", "tables"), [("tuttugo", [4]), ("tuttugo", [3, 4, 6]), ("fill-or-bust", [2, 4])])
def test_the_interval_holds_the_truth_95_times_in_100(game, tables, games, with_lengths, noise):
    """1,500 sheets give a standard error of 0.56 points. Few games may have too wide an interval, and many may not."""
    assert 0.935 <= coverage(game, tables, games, with_lengths, noise) <= (0.975 if games == 200 else 1)


def test_a_stray_row_is_named():
    assert calibrated(minutes=[5, 450, 4, 6]).notes[0].startswith("Check row 3: over 10 times as slow")
    assert not calibrated(minutes=[5, 45, 4, 6]).notes[0].startswith("Check")


def test_an_interval_too_wide_to_tell_anything_stays_out_of_the_words():
    fit = calibrated(minutes=[2, 9], rounds=[12, 12])
    assert fit.factor["high"] > 100 * fit.factor["low"]
    assert fit.findings[0].startswith("There are too few games to tell whether the minutes are right")


def test_one_game_has_no_interval():
    fit = calibrated(minutes=[6], rounds=[12])
    assert fit.to_json()["factor"] == {"value": 2, "low": None, "high": None}
    assert "too few" in fit.findings[0]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tuttugo", "fill-or-bust"])
def test_a_right_model_is_seldom_doubted(game):
    luck, (lengths, _, winners) = np.random.default_rng(1), model(game, 3)
    by_length, by_winner = Counter(lengths.tolist()), Counter((1 << winners - 1).tolist())
    of_lengths = [check_lengths([(by_length, luck.choice(lengths, 24))]).verdict for _ in range(1000)]
    of_winners = [check_winners([(by_winner, 3, luck.choice(winners, 24))]).verdict for _ in range(300)]
    assert 20 <= of_lengths.count(IMPLAUSIBLE) <= 70
    assert 3 <= of_winners.count(IMPLAUSIBLE) <= 26


@pytest.mark.parametrize(
    ("games", "stretch", "winner", "verdict", "words"),
    [
        (40, 1, None, "plausible", "are plausible: "),
        (40, 2, 4, "implausible", "are not plausible: "),
        (4, 1, None, "too_few", "too few games to tell"),
    ],
)
def test_lengths_and_winners(games, stretch, winner, verdict, words):
    lengths = np.quantile(model("tuttugo", 4)[0], (np.arange(games) + 0.5) / games, method="nearest") * stretch
    fit = calibrated(minutes=lengths / 4, length=lengths, winner=[winner or 1 + n % 4 for n in range(games)])
    assert [fit.to_json()[name]["verdict"] for name in ("lengths", "winners")] == [verdict] * 2
    assert [words in finding for finding in fit.findings[-2:]] == [True, True]


def test_lengths_that_vary_too_much_are_doubted():
    fit = calibrated("fill-or-bust", minutes=[20] * 12, turns=[20, 95] * 6)
    assert "vary far more" in fit.findings[2]


@pytest.mark.parametrize(
    ("rules", "reason"), [({"pace.round": 0}, "pace is 0"), ({"max_length": 1}, "no simulated game ends")]
)
def test_rules_with_no_minutes_are_refused(rules, reason):
    with pytest.raises(ts.InputError, match=reason):
        calibrated(keys=FEW | {"rules": rules}, minutes=[3, 4])


def test_the_sample_says_that_it_is_simulated_and_gives_its_pace_back():
    assert SAMPLE.read_text().startswith("Simulated games (not real playtests): Tuttugo at 21 seconds a round")
    fit = ts.calibrate("tuttugo", SAMPLE, **FEW)
    assert fit.factor["low"] < 21 / 15 < fit.factor["high"]
    assert repr(fit).startswith("The minutes are too low. Your 24 games took 1.4 times as long")
    assert pickle.loads(pickle.dumps(fit)).to_json() == fit.to_json()


def test_a_sheets_text_stays_text_in_a_notebook():
    assert "&lt;b&gt;" in calibrated(minutes=[3, 4], **{"<b>": [1, 2]})._repr_html_()


def test_the_command():
    sheet = write("a.csv", "minutes,rounds\n7,20\n14,40")
    printed = json.loads(CliRunner().invoke(app, ["calibrate", "tuttugo", sheet, "--games", "1000", "--json"]).stdout)
    assert (printed["format"], printed["games"], printed["pace"]) == (1, 2, {"round": 21.0})
    assert printed["factor"]["value"] == pytest.approx(1.4)
