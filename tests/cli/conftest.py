import pytest

from tuttugo_sim.cli import run_command


@pytest.fixture
def command(capsys):
    """Runs a command in this process, checks its exit status, and returns what it printed."""

    def run(*words, status=0):
        capsys.readouterr()
        actual = run_command(list(map(str, words)))
        printed = capsys.readouterr()
        assert actual == status, printed.err
        return printed

    return run
