"""The disk cache: which edits change its keys, and what happens when it cannot be used."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import write

from tuttugo_sim import InputError
from tuttugo_sim.jit import cache, sources
from tuttugo_sim.jit.compiling import numeric_kernel

GAME = "tuttugo_sim.games.new"
FILES = {
    "__init__.py": "",
    "words.py": "WORD = 1",
    "rules.py": "def limit():\n    return 1",
    "kernel/__init__.py": "from .dice import SIDES",
    "kernel/dice.py": "SIDES = 1",
    "kernel/late.py": "LATE = 1",
    "kernel/absolute.py": "FAR = 1",
    "kernel/play.py": (
        f"import {GAME}.kernel.absolute\nfrom . import SIDES\nfrom ..rules import limit\n"
        "def play():\n    from . import late\n    return 1"
    ),
}


@pytest.fixture
def digests(tmp_path, monkeypatch):
    """Edits one file of a small game, and returns the hashes of its text and of its kernel's code."""
    monkeypatch.setenv("TUTTUGO_SIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(sys.modules, GAME, SimpleNamespace(__path__=[tmp_path / "game"]))

    def after(edits):
        for name, text in (FILES | edits).items():
            write(f"game/{name}", text)
        monkeypatch.setattr(sources, "_first_read", {})
        cache.source_digest.cache_clear()
        return cache.source_digest(f"{GAME}.rules"), cache.code_digest(f"{GAME}.kernel.play")

    return after


@pytest.mark.parametrize(
    "name", ["rules.py", "kernel/dice.py", "kernel/late.py", "kernel/absolute.py", "kernel/play.py"]
)
def test_an_edit_to_imported_code_changes_both_hashes(digests, name):
    text, code = digests({})
    edited_text, edited_code = digests({name: FILES[name].replace("1", "2")})
    assert edited_text != text
    assert edited_code != code


@pytest.mark.parametrize(
    "edit", [{"words.py": "WORD = 2"}, {"rules.py": '"""Rules."""\n# why\ndef limit():\n  "The limit."\n  return (1)'}]
)
def test_comments_and_other_modules_change_no_kernel(digests, edit):
    text, code = digests({})
    edited_text, edited_code = digests(edit)
    assert edited_text != text
    assert edited_code == code


def test_nothing_is_stored_once_the_sources_have_changed(digests):
    digests({})
    write("game/rules.py", "LIMIT = 3")
    with pytest.raises(InputError, match="Restart Python"):
        cache.kept("solved/three", lambda: 3)


def test_a_table_is_made_once_and_again_if_its_file_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("TUTTUGO_SIM_CACHE", str(tmp_path))
    assert cache.kept("solved/number", lambda: 1) == 1
    assert cache.kept("solved/number", lambda: 2) == 1
    (stored,) = Path("solved").iterdir()
    stored.write_bytes(stored.read_bytes()[:-1])
    assert cache.kept("solved/number", lambda: 3) == 3


def test_nothing_is_cached_where_the_folder_cannot_be_written(tmp_path, monkeypatch):
    write("file", "")
    monkeypatch.setenv("TUTTUGO_SIM_CACHE", str(tmp_path / "file" / "cache"))
    assert [cache.kept("solved/number", lambda number=number: number) for number in (1, 2)] == [1, 2]


def test_a_compile_promises_to_be_skipped_only_if_it_can_be_stored(tmp_path, monkeypatch):
    def seven():
        return 7

    seven.__module__ = cache.__name__  # only the package's own kernels are stored
    write("file", "")
    told = []
    monkeypatch.setattr("tuttugo_sim.base.progress.tell_once", told.append)
    for folder in ("cache", "file/cache"):
        monkeypatch.setenv("TUTTUGO_SIM_CACHE", str(tmp_path / folder))
        assert numeric_kernel(seven)() == 7
    assert ["later runs skip this" in message for message in told] == [True, False]


def test_threads_can_parse_at_once():
    """A finaliser that runs in the middle of one thread's parse lets the other thread in."""

    class Garbage:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            time.sleep(0.001)

    def statements(depth):
        if depth:
            return statements(depth - 1)
        Garbage()
        return len(sources.syntax_tree("x = [1, 2]\n" * 500).body)

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(statements, range(20))) == {500}
