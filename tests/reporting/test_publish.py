"""The files of a report, its figures and the index."""

import base64
import csv
import html
import re
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes
from studies import HOSTILE, STUDIES
from support import ROOT, figure, value, write

import tuttugo_sim as ts
from tuttugo_sim.engine.jobs.simulation import Simulation
from tuttugo_sim.reporting.figures.drawing import as_png, draw
from tuttugo_sim.reporting.figures.of_run import run_plots
from tuttugo_sim.reporting.output.document import document
from tuttugo_sim.reporting.output.markup import markdown_text, render

DRAWN = ("one key", "three keys", "seven by thirteen", "text", "tune", "audit", "tournament", "compare", "card")
DRAWN += ("nothing finishes",)

pytestmark = pytest.mark.xdist_group("reports")


def laid_out(plot):
    """Runs all of a figure's own code, without the far dearer work of turning it into pixels."""
    draw(plot)
    return plot.title.encode()


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("results")
    with patch("tuttugo_sim.reporting.output.publish.as_png", laid_out):
        for name in DRAWN:
            STUDIES[name](out=root / name)
    return root


def page_text(folder):
    return html.unescape(re.sub(r'src="data:[^"]*"', "", (folder / "report.html").read_text("utf-8")))


@pytest.mark.parametrize("name", DRAWN)
def test_a_report_opens_with_its_verdict_and_ends_with_its_basis(folders, name):
    page, markdown = page_text(folders / name), (folders / name / "README.md").read_text("utf-8")
    verdict = ts.load(folders / name).findings[0].partition(". ")[0]
    marks = [verdict, "One caveat", "Contents", ">What was assumed</h2>", "Ruling:", "Made with tuttugo-sim"]
    assert [page.index(mark) for mark in marks] == sorted(page.index(mark) for mark in marks)
    assert len(re.findall("<img|<table", page.partition("</header>")[0])) == 1
    linked = re.findall(r"^!\[.{20,}\]\((figures/.*)\)$", markdown, re.M)
    assert sorted(linked) == sorted(f"figures/{path.name}" for path in (folders / name).glob("figures/*"))
    assert len(linked) == page.count("<img")
    assert not re.search(r"\b(nan|None|inf)\b(?! of)", markdown)


def test_no_edge_is_not_claimed_beside_an_exact_one(no_drawing):
    verdict = ts.run("tuttugo", games=300, metrics="core", out="few").findings[0]
    assert "too few to show it, but the best seat leads the worst by 4.0 wins in 100" in verdict


def test_report_plays_nothing_and_writes_the_same_again(folders, monkeypatch, no_drawing):
    copy = shutil.copytree(folders / "one key", "copy")
    monkeypatch.setattr(Simulation, "__init__", None)
    assert ts.report(copy).read_bytes() == (folders / "one key" / "report.html").read_bytes()


def test_exact_values_examples_and_the_card_are_shown(folders):
    page = page_text(folders / "one key")
    assert "27.62099%" in page
    length, number = re.search(r"A typical game: (\d+) rounds.*?--seed 1 --game (\d+)", page, re.S).groups()
    assert ts.replay("tuttugo", game=number).endswith(f"after {length} rounds.")
    assert int(length) == value(ts.load(folders / "one key").runs[2], "length_p50")
    assert "Strategy card" in page_text(folders / "three keys")


def test_examples_are_the_runs_own_games_when_policies_are_frozen(no_drawing):
    keys = {
        "policies": ["best_points"],
        "adapt": False,
        "sweep": {"bonus_values": [[3000, 4000, 5000]]},
        "metrics": "core",
    }
    run = ts.sweep("fill-or-bust", **keys, games=200, out="out").runs[0]
    assert f"first 200 games: {run.outcomes().length.max()} turns" in page_text(Path("out"))
    assert "tuttugo-sim replay" not in page_text(Path("out"))


def test_a_bound_on_the_seat_gap_is_useful_and_the_tables():
    for games in (1, 20):
        assert "too few games to tell" in ts.run("tuttugo", games=games, metrics="core").findings[0]
    run = ts.run("tuttugo", rules={"players": 2}, games=2000, metrics="core")
    bound = float(re.search(r"No seat shows an edge: .* under ([\d.]+) wins", run.findings[0])[1])
    assert 0 <= bound - 100 * figure(run, "seat_gap")["high"] < 0.1


@pytest.mark.parametrize(("most", "verdict"), [(30, "Met"), (17.316, "Too close to call"), (10, "Missed")])
def test_verdicts(most, verdict):
    assert (
        ts.run("tuttugo", targets={"length": {"max": most}}, games=2000)
        .findings[0]
        .startswith(f"{verdict}: a game lasts")
    )


def test_users_text_stays_text(folders):
    folder = folders / "text"
    assert "<script>" not in (folder / "report.html").read_text("utf-8") + (folder / "README.md").read_text("utf-8")
    assert "<script>" not in ts.load(folder)._repr_html_()
    assert HOSTILE in page_text(folder)
    assert "<strong>Mine</strong> {x} <script>alert(2)</script>" in page_text(folder)
    result = ts.load(folder)
    assert as_png(document(result._study, result._question).plots[0]).startswith(b"\x89PNG")  # $ starts no formula
    assert HOSTILE in repr(ts.load(folder))
    with (folder / "summary.csv").open(encoding="utf-8", newline="") as file:
        assert next(csv.DictReader(file))["variant"] == "'" + HOSTILE


@pytest.mark.parametrize("text", [HOSTILE, "1. one", "- a", "# b", "a_b_ __c__ ~~d~~ &amp; ![e](f) <b>", "3.5 > 2 \\"])
def test_markdown_renders_back_to_the_text(text):
    from markdown_it import MarkdownIt

    rendered = MarkdownIt().enable("strikethrough").render(markdown_text(text))
    assert rendered.count("<") == 2
    assert html.unescape(rendered) == f"<p>{text}</p>\n"


def test_stale_figures_go_and_a_designers_page_stays(no_drawing):
    ts.sweep("tuttugo", sweep={"stake": [1, 2]}, metrics="core", games=100, out="out")
    mine = write("out/figures/mine.png", "mine")
    ts.sweep("tuttugo", metrics="core", games=100, out="out")
    assert sorted(path.name for path in Path("out/figures").iterdir()) == [
        "01-win-rate.png",
        "02-length.png",
        "mine.png",
    ]
    assert Path(mine).read_text() == "mine"
    write("README.md", "mine")
    with pytest.raises(ts.InputError, match="README.md is not ours"):
        ts.report(".")


def test_the_index_gives_each_verdict_under_its_game(folders):
    index, page = ts.report(folders).read_text("utf-8"), html.unescape((folders / "index.html").read_text("utf-8"))
    assert index.count("/README.md)") == page.count("/report.html") == len(DRAWN)
    verdict = ts.load(folders / "one key").findings[0].partition(". ")[0]
    assert f"(one%20key/README.md)\n\n**{verdict}" in index
    assert page.index("<h2>Tuttugo") < page.index(verdict) < page.index("<h2>Fill or Bust") < page.index("three%20keys")
    assert "<script>" not in (folders / "index.html").read_text("utf-8")


def test_a_heat_map_is_written_in_and_outlines_only_its_own_target():
    result = STUDIES["table sizes"]()
    minutes, gap = result.plot("minutes"), result.plot("seat_gap")
    assert len(minutes.patches) == sum(3 < value(run, "minutes") < 15 for run in result.runs)
    assert (len(gap.patches), len(gap.texts)) == (0, len(result.runs))
    assert "4 (printed)" in [label.get_text() for label in gap.get_yticklabels() + gap.get_xticklabels()]
    pyplot.close("all")


def test_a_grid_of_seven_by_thirteen_is_whole(folders):
    result = ts.load(folders / "seven by thirteen")
    assert len(result.plot("minutes").texts) == 91
    assert [line.split()[0] for line in repr(result).split("\n") if line[:1].isdigit()] == list("2345678")
    assert repr(result).endswith("seven by thirteen/report.html.")


def test_bars_start_at_zero_and_the_ante_is_on_a_plain_axis():
    result = ts.sweep("tuttugo", variants={"rising": {}, "flat": {"ante_step": 0}}, games=2000)
    bars, ante = result.plot("minutes"), result.plot("ante_escalation_by_setting")
    assert (bars.get_xlim()[0], len(bars.texts)) == (0, 2)
    assert {scale for ax in ante.figure.axes for scale in (ax.get_xscale(), ax.get_yscale())} == {"linear"}
    pyplot.close("all")


def test_plots_return_their_axes(folders):
    result, (_, ax) = ts.load(folders / "one key"), pyplot.subplots()
    assert result.plot("largest_pot", ax=ax) is ax
    assert ax.lines[0].get_ydata().tolist() == [value(run, "largest_pot") for run in result.runs]
    for name in ("win_rate", *result.runs[2].tables):
        assert isinstance(result.runs[2].plot(name), Axes)
    for name in ("tune", "audit", "tournament", "compare", "nothing finishes"):
        assert isinstance(ts.load(folders / name).plot(), Axes)
        pyplot.close("all")
    assert "<table>" in result._repr_html_()


def sheets(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.mark.slow
def test_every_shape_in_a_browser():
    check_in_a_browser([STUDIES[name](out=name)._folder for name in STUDIES])


@pytest.mark.slow
def test_the_published_reports_in_a_browser(monkeypatch):
    """Neither their pages nor their tallies are in git, and a first page needs only the stored figures."""
    monkeypatch.setattr("tuttugo_sim.store.records.Study.tables_of", lambda *_: [])
    monkeypatch.setattr("tuttugo_sim.reporting.output.document.run_plots", lambda *_: [])
    folders = []
    for stored in sorted(ROOT.glob("results/*/result.json")):
        folders.append(Path(stored.parent.name).absolute())
        folders[-1].mkdir()
        result = ts.load(stored.parent)
        report = document(result._study, result._question)
        png = f"data:image/png;base64,{base64.b64encode(as_png(report.figure)).decode()}" if report.figure else ""
        first = replace(report, sections=[])
        (folders[-1] / "report.html").write_text(
            render("report.html", report=first, images={report.figure: png}), "utf-8"
        )
    check_in_a_browser(folders)


def check_in_a_browser(folders):
    browser_path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not browser_path:
        pytest.skip("no Chromium on PATH, so the pages were not tested in a browser")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=browser_path, args=quiet) as browser,
    ):
        page, trouble = browser.new_page(), []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog.message))
        page.on(
            "request",
            lambda request: (
                request.url.startswith("data:") or request.url.endswith("/report.html") or trouble.append(request.url)
            ),
        )
        for folder in folders:
            name = folder.name
            for width in (1280, 360):
                page.set_viewport_size({"width": width, "height": 800})
                page.goto((folder / "report.html").as_uri())
                page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
                assert page.evaluate("document.documentElement.scrollWidth") <= width, name
                assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)"), name
            page.evaluate("document.querySelectorAll('nav, section').forEach(each => each.remove())")
            assert sheets(page, "A4") == sheets(page, "Letter") == 1, name
        assert not trouble


def test_a_users_style_changes_no_figure():
    plot = run_plots(study := ts.run("tuttugo", games=100)._study, study.main)[0]
    usual = as_png(plot)
    with pyplot.style.context(["dark_background", {"font.style": "italic", "savefig.bbox": "tight"}]):
        assert as_png(plot) == usual
        assert pyplot.rcParams["font.style"] == "italic"


def test_control_characters_are_spelt_out(capsys, no_drawing):
    name = "a\x1b[31m\x9b\u202e\x00\ud800b"
    result = ts.sweep("tuttugo", title=name, variants={name: {}}, games=50, metrics="core", out="o\x1b\u202e")
    with pytest.raises(ts.InputError) as refusal:
        ts.sweep(f"{name[:7]}.toml")
    stored = [path.read_text("utf-8") for path in result.folder.iterdir() if path.is_file()]
    for text in (*stored, repr(result), result._repr_html_(), str(refusal.value), capsys.readouterr().err):
        assert not set(text) & set(name[1:-1]) - set("[31m")
    assert result.title == ts.load(result.folder).title == r"a\u001b[31m\u009b\u202e\u0000\ud800b"
