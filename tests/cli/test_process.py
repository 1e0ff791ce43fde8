"""What only a process of its own can show: imports, encodings, pipes, signals and a cold cache."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, cli_process, write

import tuttugo_sim as ts


@pytest.mark.parametrize("line", ["--help", "run tuttugo --games 1000", "run fill-or-bust --games 1000"])
def test_a_command_loads_only_what_it_needs(line):
    """It also prints under an encoding that lacks our signs."""
    probe = """if True:
        import sys
        from tuttugo_sim.cli import main
        try: main()
        finally: print(sorted(set(sys.modules) & {"numba", "pandas", "matplotlib", "pyarrow", "distributed"}))
    """
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    printed = subprocess.check_output([sys.executable, "-c", probe, *line.split()], env=environment, text=True)
    assert printed.splitlines()[-1] == "[]"


@pytest.mark.slow
def test_a_designers_exit_handler_runs_before_the_process_ends():
    source = """if True:
        import atexit
        from tuttugo_sim.games import tuttugo
        log = open("log.txt", "a")
        log.write("read")
        atexit.register(log.close)

        @tuttugo.policy
        def first(view):
            return view.free[0]
    """
    cli_process("run", "tuttugo", "--games", 100, "--policy", f"{write('mine.py', source)}:first")
    assert Path("log.txt").read_text().startswith("read")


@pytest.mark.slow
def test_under_a_c_locale():
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    file = write("titled.toml", 'game = "tuttugo"\ngames = 200\nsweep.stake = [1, 2]\ntitle = "Würfel 🎲"')
    assert "+/-" in cli_process("sweep", file, env=plain).stdout
    assert "Würfel 🎲" in Path("results/titled/report.html").read_text("utf-8")


@pytest.mark.slow
def test_piped_into_head():
    process = subprocess.Popen(
        [*COMMAND, "replay", "tuttugo", "--set", "players=10"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    assert process.stdout.readline().startswith(b"Tuttugo")
    process.stdout.close()
    assert b"Error" not in process.stderr.read()
    assert process.wait() == 0


@pytest.mark.slow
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
