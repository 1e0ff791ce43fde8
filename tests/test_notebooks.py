"""The notebooks, and what the package shows in a kernel."""

import json
import re

import nbclient
import nbformat
import pytest
from support import ROOT

from tuttugo_sim.base.progress import tell

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
EAGER = """
import tuttugo_sim as ts
from tuttugo_sim.base import progress
progress._QUIET_SECONDS = progress._FIRST_LINE_SECONDS = progress._LINE_SECONDS = 0
"""
SWEEP = 'result = ts.sweep("tuttugo", sweep={"starting_dd": [3, 4]}, games=1000, out="stored")'


@pytest.fixture(autouse=True)
def _drawing_inline(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")


def executed(*sources, cells=(), **options):
    notebook = nbformat.v4.new_notebook(cells=[*cells, *map(nbformat.v4.new_code_cell, sources)])
    return nbclient.NotebookClient(notebook, timeout=900, **options).execute()


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def written(notebook, stream):
    return "".join(output.text for output in outputs(notebook) if output.get("name") == stream)


@pytest.mark.slow
def test_progress_is_a_widget_that_leaves_nothing_behind():
    interrupted = """
with progress.tracking("Outer", 2) as outer:
    outer.advance(1)
    with progress.tracking("Inner", 4) as inner:
        inner.advance(1)
    outer.advance(0.5)
    raise KeyboardInterrupt
"""
    still_open = "import ipywidgets\nprint(ipywidgets.Widget.get_manager_state()['state'].values())"
    notebook = executed(
        EAGER, SWEEP, interrupted, still_open, 'ts.run("tuttugo", games=9, outcomes=True);', allow_errors=True
    )
    (widgets,) = notebook.metadata.widgets.values()
    values = [each["state"].get("value") for each in widgets["state"].values()]
    assert all(each in values for each in ("Playing 1,000 games a point", "Outer", "Inner", 0.5, 0.25, 0.75))
    assert [output.ename for output in outputs(notebook) if "ename" in output] == ["KeyboardInterrupt"]
    assert not any(output.get("data") for output in outputs(notebook))
    assert "FloatProgressModel" not in written(notebook, "stdout")
    assert "Stored in stored." in written(notebook, "stdout")
    assert re.fullmatch("Warning: outcomes are stored only .*\n", written(notebook, "stderr"))


@pytest.mark.slow
def test_without_widgets_progress_is_ordinary_text():
    notebook = executed("import sys\nsys.modules['ipywidgets'] = None", EAGER, SWEEP)
    assert "Playing 1,000 games a point: 100%" in written(notebook, "stdout")
    assert not written(notebook, "stderr")


@pytest.mark.slow
def test_a_game_is_written_and_edited_in_a_cell():
    pig = (ROOT / "examples" / "pig.py").read_text("utf-8")
    play = "print(ts.run(Pig, policies=[hold_at], games=1000).outcomes().score_1.max() > 150)"
    broken = pig.replace("self.roll(6)", "self.roll(6 // self.busts)")
    notebook = executed(pig, play, pig.replace("key(100", "key(200"), play, broken, play, allow_errors=True)
    assert re.findall("True|False", written(notebook, "stdout")) == ["False", "True"]
    (error,) = (output for output in outputs(notebook) if "ename" in output)
    assert re.search("line 16: .*ZeroDivisionError", error.evalue)


def test_importing_a_kernel_does_not_make_a_script_a_notebook(capsys):
    import ipykernel.zmqshell  # noqa: F401

    tell("Stored.")
    assert capsys.readouterr() == ("", "Stored.\n")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_with_its_answer_and_nothing_of_the_machine(path):
    notebook, text = nbformat.read(path, 4), path.read_text("utf-8")
    assert re.findall(r'^ *"## (\w+)', text, re.M) == ["Answer", "Limits"]
    assert 'class="verdict"' in outputs(notebook)[-1].data["text/html"]
    assert list(notebook.metadata) == ["kernelspec"] and not any(cell.metadata for cell in notebook.cells)
    assert not re.search(r'"stderr"|jupyter\.widget|Compiling for', text)


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws(path):
    notebook = executed(cells=nbformat.read(path, 4).cells)
    assert any("image/png" in output.get("data", {}) for output in outputs(notebook))
    assert '"output_type": "error"' not in json.dumps(notebook)  # a widget keeps its errors to itself
    assert not written(notebook, "stderr")


@pytest.mark.slow
def test_the_sliders_replace_the_picture_at_every_corner():
    cells = nbformat.read(ROOT / "notebooks" / "2-starting-dd.ipynb", 4).cells
    corners = """
pictures = []
picture.observe(lambda change: pictures.append(bytes(change.new)), "value")
for slider, end in [(players, "min"), (dd, "min"), (players, "max"), (dd, "max"), (players, "min")]:
    slider.value = getattr(slider, end)
    print(words.value)
assert len(pictures) == 5 and all(each.startswith(b"\\x89PNG") for each in pictures)
"""
    games = re.findall(r"From ([\d,]+) games", written(executed(corners, cells=cells[:4]), "stdout"))
    assert [int(each.replace(",", "")) < 3000 for each in games] == [False, False, False, True, False]
