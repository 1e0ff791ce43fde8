import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from support import COMMAND, ROOT


@contextmanager
def running(folder):
    """A workbench in a process of its own. Yields the address that it prints."""
    line = [*COMMAND, "serve", str(folder), "--port", "0", "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(server.stdout.readline().strip())
        finally:
            server.terminate()


@pytest.fixture
def start_workbench():
    return running


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "experiments" / "house_rules.py", made)
    shutil.copy(ROOT / "examples" / "pig.py", made)
    return made


@pytest.fixture(scope="module")
def address(folder):
    with running(folder) as printed:
        yield printed
