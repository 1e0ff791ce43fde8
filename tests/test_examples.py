"""The docs and an installed wheel, used as a newcomer would."""

import os
import re
import shlex
import stat
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from support import ROOT, cli, write

import tuttugo_sim as ts
from tuttugo_sim.base.rules import keys_of
from tuttugo_sim.games import find_game

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(sh|toml|python)\n(.*?)^```", re.M | re.S)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_examples_run(page):
    """A block whose first line names a file is that file."""
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if named := re.match(r"# (\S+\.(toml|py))\n", code):
            write(named[1], code)
        elif language == "python":
            subprocess.run([sys.executable, "-c", code], check=True)
        else:
            assert language == "sh"
            for program, *words in (shlex.split(line, comments=True) for line in code.splitlines()):
                if program == "make":
                    assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
                else:
                    assert program.endswith("tuttugo-sim")
                    assert cli(*words).stdout


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "results" / "README.md"]:
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if heading:
                titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
                assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], (
                    page,
                    heading,
                )


@pytest.mark.parametrize("name", ["tuttugo", "fill-or-bust"])
def test_the_docs_cover_every_key_metric_and_policy(name):
    game, pages = find_game(name), {page.stem: page.read_text("utf-8") for page in PAGES}
    view = game.interface.view_of.__annotations__["return"]._fields
    assert not [key for key in keys_of(game.rules) if "pace" not in key and f"`{key}" not in pages["rules"]]
    assert not [each for each in (*game.policies, *view[:-2]) if f"`{each}" not in pages["policies"]]
    assert not [metric.name for metric in game.metrics if f"`{metric.name}`" not in pages["metrics"]]
    assert not [
        metric.name
        for metric in game.metrics
        if "length" not in metric.name and metric.definition not in pages["metrics"]
    ]


@pytest.mark.parametrize("name", ["tuttugo", "fill-or-bust"])
def test_the_docs_cover_every_moment_and_member_of_a_table(name):
    table = find_game(name).house.table
    page = (ROOT / "docs" / "reference" / "house-rules.md").read_text("utf-8")
    assert not [each for each in (*table._MOMENTS, *table._members()) if f"`{each}" not in page]


def test_a_published_result_is_reproduced(no_reports):
    ts.sweep(ROOT / "experiments" / "12-vengeance.toml", out="again")
    assert Path("again/summary.csv").read_bytes() == (ROOT / "results" / "12-vengeance" / "summary.csv").read_bytes()


@pytest.mark.slow
def test_a_wheel_works_read_only_in_a_clean_environment(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    venv.create("clean", with_pip=True)
    scripts = Path("clean", Path(sysconfig.get_path("scripts")).name).absolute()
    install = [scripts / "python", "-m", "pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    (package,) = Path("clean").glob("[Ll]ib/**/site-packages/tuttugo_sim")
    before = sorted(package.rglob("*"))
    assert package / "py.typed" in before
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
    ]
    assert [done.stderr for line in lines if (done := run(*line.split())).returncode] == []
    assert 'class="verdict"' in Path("results/my/report.html").read_text("utf-8")
    assert '[cluster]"' in run("run", "tuttugo", "--scheduler", "local").stderr
    assert sorted(package.rglob("*")) == before
