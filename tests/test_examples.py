"""The docs and an installed wheel, used as a newcomer would."""

import json
import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from subprocess import PIPE
from urllib.request import HTTPCookieProcessor, build_opener

import pytest
from support import ROOT, cli, write

import tuttugo_sim as ts
from tuttugo_sim.games import find_game

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"^```(sh|toml|python|output)\n(.*?)^```", re.M | re.S)
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
SOURCE_FOLDERS = ("tuttugo_sim/", "tests/", "benchmarks/", "experiments/", "examples/", "docs/")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose_of(page):
    """A page's Markdown without its blocks of code, or a notebook's cells of Markdown."""
    text = page.read_text("utf-8")
    if page.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return re.sub(r"^```.*?^```", "", text, flags=re.M | re.S)


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def run_commands(lines):
    """What the commands print. A target of make is only looked up."""
    printed = ""
    for line in lines.splitlines():
        program, *words = shlex.split(line, comments=True)
        if program == "make":
            assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
            continue
        assert program.endswith("tuttugo-sim")
        output = cli(*words).stdout
        assert output
        printed += output
    return printed


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=name_of)
def test_the_examples_run_and_print_the_figures_shown(page):
    """A block whose first line names a file is that file."""
    shutil.copytree(ROOT / "experiments", "experiments")
    printed = ""
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        named = re.match(r"# (\S+\.(toml|py))\n", code)
        if named:
            write(named[1], code)
        elif language == "python":
            subprocess.run([sys.executable, "-c", code], check=True)
        elif language == "output":
            assert set(NUMBER.findall(code)) <= set(NUMBER.findall(printed)), printed
        else:
            assert language == "sh"
            printed = run_commands(code)


def test_every_link_and_anchor_resolves():
    broken = []
    for page in {*PAGES, *ROOT.glob("*.md"), *ROOT.glob("notebooks/*.ipynb"), ROOT / "results" / "README.md"}:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
            path = page.parent / target if target else page
            if not path.exists() or (anchor and anchor not in anchors_of(path)):
                broken.append((name_of(page), target, anchor))
    assert broken == []


def test_the_index_lists_every_page():
    index = prose_of(DOCS / "README.md")
    names = [page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md")]
    assert [name for name in names if f"({name})" not in index] == ["README.md"]


def test_every_source_path_in_the_docs_exists():
    """The internals may give only the end of a path. Elsewhere a short path is a file of the reader's."""
    sources = [*ROOT.glob("*")]
    for folder in SOURCE_FOLDERS:
        sources += (ROOT / folder).rglob("*")
    missing = []
    for page in PAGES:
        for path in re.findall(r"[` ](\w[\w./-]*(?:\.py|/))[` ]", prose_of(page)):
            if path.startswith(SOURCE_FOLDERS) or page.parent.name == "internals":
                pattern = path.replace("NAME", "*")
                if not any(source.match(pattern) for source in sources):
                    missing.append((name_of(page), path))
    assert missing == []


def test_every_page_that_the_code_names_exists():
    for folder in SOURCE_FOLDERS:
        for source in (ROOT / folder).rglob("*.py"):
            for page in re.findall(r"docs/[\w/-]+\.md", source.read_text("utf-8")):
                assert (ROOT / page).exists(), source


@pytest.mark.parametrize("name", ["tuttugo", "fill-or-bust"])
def test_the_docs_cover_every_key_metric_and_policy(name):
    game, pages = find_game(name), {page.stem: page.read_text("utf-8") for page in PAGES}
    view = game.interface.view._members()
    assert not [key for key in game.rules.all_keys if "pace" not in key and f"`{key}" not in pages["rules"]]
    assert not [each for each in (*game.policies, *view) if f"`{each}" not in pages["policies"]]
    assert not [metric.name for metric in game.metrics if f"`{metric.name}`" not in pages["metrics"]]
    assert not [
        metric.name
        for metric in game.metrics
        if "length" not in metric.name and metric.definition not in pages["metrics"]
    ]


@pytest.mark.parametrize("name", ["tuttugo", "fill-or-bust"])
def test_the_docs_cover_every_moment_and_member_of_a_table(name):
    table = find_game(name).house.table
    page = (DOCS / "reference" / "house-rules.md").read_text("utf-8")
    assert not [each for each in (*table._MOMENTS, *table._members()) if f"`{each}" not in page]


def test_a_published_result_is_reproduced(no_reports):
    ts.sweep(ROOT / "experiments" / "03-table-size.toml", out="again")
    assert Path("again/summary.csv").read_bytes() == (ROOT / "results" / "03-table-size" / "summary.csv").read_bytes()


@pytest.mark.slow
def test_a_wheel_works_read_only_in_a_clean_environment(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    venv.create("clean", with_pip=True)
    scripts = Path("clean", Path(sysconfig.get_path("scripts")).name).absolute()
    install = [scripts / "python", "-m", "pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    (package,) = Path("clean").glob("[Ll]ib/**/site-packages/tuttugo_sim")
    before = sorted(package.rglob("*"))
    assert {package / "py.typed", package / "workbench" / "static" / "htmx.min.js"} <= set(before)
    for path in before:
        path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    environment = {key: each for key, each in os.environ.items() if key != "PYTHONPATH"}

    def run(*words):
        return subprocess.run([scripts / "tuttugo-sim", *words], env=environment, capture_output=True, text=True)

    lines = [
        "--version",
        "run tuttugo --games 1000",
        "init fill-or-bust my.toml",
        "sweep my.toml --games 500",
        "report results/my",
        "init game race.py",
        "run race.py --games 1000 --policy learned(games=5000)",
        "run pig.py --policy pig.py:hold_at(points=25) --set players=3 --set goal=60",
    ]
    shutil.copy(ROOT / "examples" / "pig.py", "pig.py")
    assert [done.stderr for line in lines if (done := run(*line.split())).returncode] == []
    assert 'class="verdict"' in Path("results/my/report.html").read_text("utf-8")
    assert '[cluster]"' in run("run", "tuttugo", "--scheduler", "local").stderr
    with subprocess.Popen([scripts / "tuttugo-sim", "serve", "--no-browser"], env=environment, stdout=PIPE) as server:
        try:
            page = build_opener(HTTPCookieProcessor()).open(server.stdout.readline().decode().strip()).read()
        finally:
            server.terminate()
    assert b"pig.py:Pig" in page
    assert sorted(package.rglob("*")) == before
