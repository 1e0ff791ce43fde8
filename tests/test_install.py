"""install.py keeps a .venv that serves, replaces one that does not, and deletes nothing else."""

import importlib.util
import os
import shutil
import sys
import venv
from pathlib import Path

import pytest
from support import ROOT, files_in, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs shell scripts")


@pytest.fixture(autouse=True)
def project(monkeypatch, tmp_path):
    """A copy of the project, and a `uv` that installs nothing but writes down how it was called."""
    Path("project").mkdir()
    for name in ("install.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, "project")
    uv = Path(write("tools/uv", f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\ntest ! -e "{tmp_path}/offline"'))
    uv.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "tools"), prepend=os.pathsep)


@pytest.fixture
def install(monkeypatch):
    """Runs install.py, if need be as if on another Python. Returns the calls to the installer."""

    def run(*words, folder="project", python=None):
        spec = importlib.util.spec_from_file_location("install", Path(folder, "install.py").absolute())
        script = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(script)
        describe = script.describe
        if python:
            script.describe = lambda path: script.Python(*python) if path == sys.executable else describe(path)
        monkeypatch.setattr(sys, "argv", ["install.py", *words])
        write("calls", "")
        script.main()
        return Path("calls").read_text().splitlines()

    return run


def make_venv():
    venv.create("project/.venv", symlinks=True)
    return Path(write("project/.venv/lib/leftover", "of the earlier environment"))


def test_it_installs_only_what_is_missing(install):
    (call,) = install()
    assert "--only-binary :all:" in call
    assert "constraints.txt" in call
    assert install() == []
    assert len(install("dev")) == 1
    assert install() == install("dev") == []
    write("project/constraints.txt", "numpy==2")
    assert len(install()) == 1


def test_a_failed_installation_is_tried_again(install):
    offline = Path(write("offline", ""))
    with pytest.raises(SystemExit, match="could not be installed"):
        install()
    offline.unlink()
    assert len(install()) == 1


@pytest.mark.parametrize(
    ("python", "options", "cause"),
    [
        (((3, 10), "linux-x86_64"), ["--unpinned"], "needs Python 3.11"),
        (((3, 15), "linux-x86_64"), [], "no wheels for Python 3.15"),
        (((3, 12), "macosx-x86_64"), [], "Intel Macs"),
        (((3, 14), "macosx-x86_64"), ["--unpinned"], "Intel Macs"),
        (((3, 12), "win-arm64"), ["--unpinned"], "Windows on ARM"),
    ],
)
def test_a_python_without_wheels_is_refused_before_anything_is_made(install, python, options, cause):
    with pytest.raises(SystemExit, match=cause):
        install(*options, python=python)
    assert not Path("project/.venv").exists()


@pytest.mark.parametrize("python", [((3, 15), "linux-x86_64"), ((3, 13), "macosx-x86_64")])
def test_other_versions_may_be_allowed(install, python):
    (call,) = install("--unpinned", python=python)
    assert "constraints.txt" not in call


def test_a_working_venv_is_kept_unless_another_python_is_asked_for(install):
    leftover = make_venv()
    assert len(install(python=((3, 10), "linux-x86_64"))) == 1
    assert install("--this-python") == []
    assert leftover.exists()
    install("--this-python", python=((3, 13), "another"))
    assert not leftover.exists()


@pytest.mark.parametrize("program", [None, "", "#!/bin/sh\necho '[[3, 10], \"linux-x86_64\"]'"])
def test_a_venv_whose_python_is_missing_broken_or_old_is_replaced(install, program):
    leftover = make_venv()
    python = Path("project/.venv/bin/python")
    python.unlink()
    if program is not None:
        Path(write(python, program)).chmod(0o755)
    assert len(install()) == 1
    assert not leftover.exists()


def test_a_venv_that_was_barely_begun_is_replaced(install):
    write("project/.venv/bin/python", "")
    assert len(install()) == 1


def test_a_copied_project_gets_a_venv_of_its_own(install):
    make_venv()
    install()
    shutil.copytree("project", "copy", symlinks=True)
    assert len(install(folder="copy")) == 1
    assert not Path("copy/.venv/lib/leftover").exists()


def test_a_linked_venv_is_never_emptied(install):
    write("shared/pyvenv.cfg", "broken")
    Path("project/.venv").symlink_to("../shared")
    install()
    assert files_in("shared") == {"pyvenv.cfg": b"broken"}


@pytest.mark.parametrize("name", [".venv", ".venv/notes.txt", ".venv/bin/mine"])
def test_what_is_no_venv_is_left_alone(install, name):
    write(f"project/{name}", "mine")
    before = files_in("project")
    with pytest.raises(SystemExit, match="not a virtual environment"):
        install()
    assert before.items() <= files_in("project").items()
