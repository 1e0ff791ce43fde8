"""An own game in every command, and its stored results."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from small_games import class_in, example
from support import ROOT, cli, cli_process, value, write

import tuttugo_sim as ts
from tuttugo_sim.engine.jobs.commands import command_words

SMALL = {"games": 2000, "policies": ["hold_at"]}
MORE = """
@Pig.metric
def margin(games):
    \"\"\"The winner's lead.\"\"\"
    return abs(games.score_1 - games.score_2)
"""


@pytest.fixture
def pig():
    return example("pig")


def edit(file, old, new):
    text = Path(file).read_text("utf-8")
    assert old in text
    write(file, text.replace(old, new))


def test_a_sweep_of_keys_and_parameters(pig, no_reports):
    result = ts.sweep(pig, sweep={"goal": [20, 60], "policy.points": [5, 20]}, **SMALL)
    for run in result.runs:
        alone = ts.run(
            pig,
            rules={"goal": run.point["goal"]},
            policies=[f"hold_at(points={run.point['policy.points']})"],
            games=2000,
        )
        assert alone.to_json()["metrics"] == run.to_json()["metrics"]


@pytest.mark.slow
def test_tuning_a_list_and_a_number_for_a_count(no_reports):
    example("dive")
    write(
        "experiments/tune.toml",
        """game = "../dive.py"
        policies = ["by_the_odds"]
        games = 5000
        [sweep]
        cards = [[1, 5, 4, 3], [9, 5, 4, 3]]
        rounds = { from = 1, to = 3 }
        [targets]
        bites = { max = 0.01 }
        length = { min = 5 }
        """,
    )
    result = ts.tune("experiments/tune.toml")
    assert result.met
    assert result.runs[0].point == {"cards": [1, 5, 4, 3], "rounds": 3}


@pytest.mark.slow
def test_a_tournament_plays_the_policies_of_the_file():
    standings = ts.tournament(example("dive"), games=5000).standings
    assert set(standings.policy[:2]) == {"learned", "by_the_odds"}
    assert standings.policy[2:].tolist() == ["content_with", "random"]


@pytest.mark.slow
def test_an_audit_tries_the_rulings(pig):
    edit(pig, "    score =", '    is_sudden = ts.key(False, "half the goal wins", ruling=True)\n    score =')
    edit(pig, "] >= self.goal:", "] >= self.goal // (1 + self.is_sudden):")
    changes = ts.audit(pig, **SMALL).changes.set_index("metric")
    assert changes.verdict["length"] == "real"


@pytest.mark.slow
def test_calibrating_fits_the_three_paces(pig):
    minutes = value(ts.run(pig, policies=["hold_at"]), "minutes")
    write("games.csv", "players,minutes\n" + f"2,{2 * minutes - 3:.2f}\n2,{2 * minutes + 3:.2f}\n" * 15)
    pace = ts.calibrate(pig, "games.csv", policies=["hold_at"]).pace
    assert pace == pytest.approx({"turn": 10, "roll": 6, "decision": 6}, rel=0.02)


@pytest.mark.slow
def test_an_own_metric_reads_the_scores(pig):
    write(pig, Path(pig).read_text("utf-8") + MORE)
    run = ts.run(pig, own_metrics=["pig.py:margin"], **SMALL)
    games = run.outcomes()
    assert value(run, "margin") == pytest.approx(abs(games.score_1 - games.score_2).mean())


@pytest.mark.slow
def test_an_edit_counts_from_the_next_run_and_a_comment_does_not(pig, no_reports):
    write("sides.py", "SIDES = 6")
    edit(pig, "self.roll(6)", "self.roll(sides.SIDES)")
    edit(pig, "import tuttugo_sim as ts", "import sides\nimport tuttugo_sim as ts")

    def length():
        return value(ts.run(pig, out="out", **SMALL), "length")

    first = length()
    edit(pig, "class Pig", "# A comment.\nclass Pig")
    assert length() == first
    assert len(list(Path("out/tallies").iterdir())) == 1
    write("sides.py", "SIDES = 8")
    second = length()
    edit(pig, "self.at_risk += face", "self.at_risk += 2 * face")
    assert first > second > length()


def test_a_stored_result_needs_no_file_and_runs_none(pig):
    before = ts.run(pig, out="before", outcomes=True, **SMALL)
    edit(pig, "self.busts += 1", "self.busts += 2")
    ts.run(pig, rules={"goal": 50}, out="after", **SMALL)
    write(pig, "raise SystemExit('it was run')")

    (loaded,) = ts.load("before").runs
    assert loaded.to_json() == before.to_json()
    assert loaded.outcomes().equals(before.outcomes())
    assert loaded.plot("length").get_xlabel()
    assert "turns lost to a 1" in ts.report("before").read_text("utf-8")
    compared = ts.compare("before", "after")
    assert compared.changes.set_index("metric").verdict["length"] == "real"
    assert "Pig" in " ".join(compared.notes)
    Path(pig).unlink()
    assert "Points that win: 50." in cli_process("compare", "before", "after").stdout


@pytest.mark.slow
def test_two_versions_of_a_file_are_compared(pig):
    shutil.copy(pig, "new.py")
    edit("new.py", "    score =", '    sides = ts.key(8, "sides")\n    wins = ts.count("wins")\n    score =')
    edit("new.py", "self.roll(6)", "self.roll(self.sides)")
    result = ts.compare(pig, "new.py", **SMALL)
    assert [value(run, "length") for run in result.runs] == [
        value(ts.run(file, **SMALL), "length") for file in (pig, "new.py")
    ]


@pytest.mark.slow
def test_a_stored_experiment_and_its_commands_play_the_same_games(pig, monkeypatch):
    made = ts.run(pig, out="results/first", rules={"goal": 40}, **SMALL)
    stored = json.loads(Path("results/first/result.json").read_text("utf-8"))
    monkeypatch.chdir("results")
    assert ts.sweep("first/experiment.toml", out="again").runs[0].metrics.equals(made.metrics)
    monkeypatch.chdir("first" if stored["examples"][0]["command_in_folder"] else "..")
    assert "Turn 1. Seat 1." in cli(*command_words(stored["examples"][0]["command"])).stdout


def test_a_class_from_python(pig, no_reports):
    game = class_in(pig, "Pig")

    @game.policy("hold")
    def at_twenty(view):
        return view.at_risk >= 20

    Path(pig).unlink()
    made = ts.run(game, policies=[at_twenty], games=2000, out="out")
    assert made.metrics.equals(ts.run(example("pig"), **SMALL).metrics)
    assert pickle.loads(pickle.dumps(made)).outcomes().equals(made.outcomes())
    with pytest.raises(ts.InputError, match="game=Pig"):
        ts.sweep("out/experiment.toml")
    again = ts.sweep("out/experiment.toml", game=game, policies=[at_twenty], out="again")
    assert again.runs[0].metrics.equals(made.metrics)


@pytest.mark.slow
def test_labels_stay_text(pig):
    edit(pig, '"turns lost to a 1"', '"=<script>{0} $x^$ *lost*</script>"')
    edit(pig, '"points that win"', '"<img src=x> {} {goal} $"')
    ts.sweep(pig, sweep={"goal": [20, 40]}, show=["busts"], out="out", **SMALL)
    page = Path("out/report.html").read_text("utf-8")
    assert "&lt;script&gt;{0}" in page
    assert "<script>{0}" not in page
    assert "<img src=x>" not in page + Path("out/README.md").read_text("utf-8").replace("\\<", "")


@pytest.mark.slow
def test_the_starter_game_runs():
    cli("init", "game", "my race.py")
    assert "Falls back to the start" in cli("run", "my race.py", "--policy", "careful", "--games", 100).stdout


@pytest.mark.slow
def test_a_type_checker_knows_a_games_members(pig):
    for name in ("dive", "standoff"):
        example(name)
    shutil.copy(pig, "wrong.py")
    edit("wrong.py", "self.busts += 1", "self.bust += 1\n        self.score += 1\n        self.roll('six')")
    command = [sys.executable, "-m", "mypy", "--check-untyped-defs", "--follow-imports=silent", "."]
    done = subprocess.run(command, capture_output=True, text=True, env={"MYPYPATH": str(ROOT)})
    errors = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert {line.partition(": ")[0] for line in errors} == {f"wrong.py:{line}" for line in (23, 24, 25)}, done.stdout
