import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, cli, write

import tuttugo_sim as ts


def test_run_prints_the_json_of_the_python_call():
    rules = write("rules.toml", "players = 3\nstake = 2")
    options = [
        "--rules",
        rules,
        "--set",
        "stake=1",
        "--set",
        "starting-DD=3,4,5",
        "--games",
        "2k",
        "--seed",
        7,
        "--threads",
        3,
    ]
    printed = json.loads(cli("run", "Tuttugo", *options, "--policy", "favourite(colour=yellow)", "--json").stdout)
    keys = {
        "rules": {"players": 3, "starting_dd": [3, 4, 5]},
        "policies": ["favourite(colour=yellow)"],
        "games": 2000,
        "seed": 7,
    }
    assert printed == ts.run("tuttugo", **keys).to_json()


@pytest.mark.parametrize(
    "words",
    [
        ["run", "tuttugo", "--set", "players"],
        ["run", "tuttugo", "--games", "-5"],
        ["sweep", "missing.toml"],
        ["report", "."],
        ["run", "tuttugo", "--gams", "5"],
        ["solve", "tuttugo", "--objective", "points"],
        ["run", "tuttugo", "--out", "file/inside"],
    ],
)
def test_bad_input_exits_with_2_and_prints_nothing_else(words):
    write("file", "")
    done = cli(*words, status=2)
    assert done.stdout == ""
    assert done.stderr.count("Error") == 1


@pytest.mark.slow
def test_only_tune_and_compare_fail_on_a_missed_target():
    text = 'game = "tuttugo"\ngames = 500\nkind = "tune"\n[sweep]\nstake = [1, 2]\n[targets]\nlength = { max = 1 }'
    printed = json.loads(cli("tune", write("hard.toml", text), "--json", status=1).stdout)
    assert [run["met"] for run in printed["runs"]] == [False, False]
    assert "None of the 2 settings tried meets the target" in cli("sweep", "hard.toml").stdout
    assert any(each.startswith("In the way") for each in printed["findings"])
    assert Path("results/hard/report.html").exists()
    guarded = write("b.toml", "stake = 2\n[targets]\nlength = { min = 15 }")
    assert "Missed: a game lasts" in cli("compare", write("a.toml", ""), guarded, "--games", 500, status=1).stdout


def test_lists_and_replay():
    assert "broke_tuttugo_counts" in cli("rules", "tuttugo").stdout
    assert json.loads(cli("policies", "fill-or-bust", "--json").stdout)["policies"][0]["parameters"]["bank_at"] == 350
    assert cli("replay", "tuttugo", "--seed", 3, "--game", 5).stdout == ts.replay("tuttugo", seed=3, game=5) + "\n"


def test_help_and_run_load_only_what_they_need():
    probe = """if True:
        import sys
        from tuttugo_sim.cli import main
        try: main()
        finally: print(sorted(set(sys.modules) & {"numba", "pandas", "matplotlib", "pyarrow", "distributed"}))
    """
    for words, loaded in (
        (["--help"], "[]"),
        (["--version"], "[]"),
        (["run", "tuttugo", "--games", "1000"], "['numba']"),
    ):
        assert subprocess.run([sys.executable, "-c", probe, *words], capture_output=True, text=True).stdout.endswith(
            loaded + "\n"
        )


def test_under_a_c_locale():
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    file = write("titled.toml", 'game = "tuttugo"\ngames = 200\nsweep.stake = [1, 2]\ntitle = "Würfel 🎲"')
    assert "+/-" in cli("sweep", file, env=plain).stdout
    assert "Würfel 🎲" in Path("results/titled/report.html").read_text("utf-8")


def test_piped_into_head():
    process = subprocess.Popen(
        [*COMMAND, "replay", "tuttugo", "--set", "players=10"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    assert process.stdout.readline().startswith(b"Tuttugo")
    process.stdout.close()
    assert b"Error" not in process.stderr.read()
    assert process.wait() == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_an_endless_run_shows_a_bar_and_stops_on_ctrl_c():
    import pty
    import signal

    ours, theirs = pty.openpty()
    words = ["run", "tuttugo", "--set", "players=12", "--set", "starting_dd=30"]
    process, shown = subprocess.Popen([*COMMAND, *words], stderr=theirs, env=os.environ | {"TERM": "xterm"}), b""
    os.close(theirs)
    while b"left" not in shown:
        shown += os.read(ours, 4096)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    os.close(ours)


@pytest.mark.slow
def test_several_processes_on_a_cold_cache_and_no_writable_home(tmp_path):
    nowhere = Path(write("file", "")).absolute() / "home"
    environment = {key: each for key, each in os.environ.items() if "CACHE" not in key} | {
        "HOME": str(nowhere),
        "TMPDIR": str(tmp_path),
    }
    line = [*COMMAND, "run", "tuttugo", "--games", "1000", "--metrics", "core", "--json"]
    processes = [
        subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(3)
    ]
    printed = [process.communicate() for process in processes]
    assert [json.loads(out) for out, _ in printed] == [ts.run("tuttugo", games=1000, metrics="core").to_json()] * 3
    assert any(b"Compiling" in errors for _, errors in printed)
