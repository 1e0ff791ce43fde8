"""The functions that take a path accept any that the system does, and refuse what is none."""

import sys

import pytest
from support import write

import tuttugo_sim as ts

pytestmark = pytest.mark.usefixtures("no_drawing")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
def test_awkward_paths(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    name = "run-12:30 #?%20[é]"
    made = ts.run("tuttugo", games=50, outcomes=True, out=name)
    monkeypatch.setattr(ts.Run, "_job", None)
    assert len(ts.load(name).runs[0].outcomes()) == 50
    assert "(run-12%3A30%20%23%3F%2520%5B%C3%A9%5D/README.md)" in ts.report(".").read_text("utf-8")

    write(f"home/{name}.toml", "stake = 1")
    ts.sweep(ts.init("tuttugo", "~/new.toml"), sweep={}, rules=f"~/{name}.toml", games=50, out="~/out")
    assert ts.report("~/out") == tmp_path / "home" / "out" / "report.html"
    assert not ts.compare("~/out", made).changes.value.any()
    loaded = ts.load(name)
    monkeypatch.chdir("home")
    assert loaded.runs[0].to_json() == made.to_json()
    assert not list(tmp_path.rglob("~"))


@pytest.mark.parametrize("path", [None, 5, b"out", "", "a\0b", "a" * 5000, "file/in"])
@pytest.mark.parametrize("function", [ts.load, ts.report, ts.prune, lambda path: ts.compare(path, path)])
def test_what_is_no_path(function, path):
    write("file", "")
    with pytest.raises(ts.InputError):
        function(path)
