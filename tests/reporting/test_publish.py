"""The files of a report, its figures and the index."""

import csv
import html
import re
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes
from studies import HOSTILE, STUDIES
from support import chromium, value, write

import tuttugo_sim as ts
from tuttugo_sim.engine.jobs.simulation import Simulation
from tuttugo_sim.reporting.output.drawing import as_png, draw
from tuttugo_sim.reporting.output.markup import markdown_text
from tuttugo_sim.reporting.pictures import of_run

DRAWN = ("one key", "three keys", "seven by thirteen", "text", "tune", "audit", "tournament", "compare", "card")
DRAWN += ("nothing finishes", "edition", "shortlist", "strategy")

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
    marks = [
        "../index.html",
        verdict,
        "<table",
        "</header>",
        "in a few lines",
        "Assumptions, and",
        "Ruling:",
        "Made with tuttugo-sim",
    ]
    assert [page.index(mark) for mark in marks] == sorted(page.index(mark) for mark in marks)
    assert page.partition("</header>")[0].count("<img") == (name != "card")  # whose exhibit is the card
    assert "<script" not in (folders / name / "report.html").read_text("utf-8")
    linked = re.findall(r"^!\[.{8,}\]\((figures/.*)\)$", markdown, re.M)
    assert sorted(linked) == sorted(f"figures/{path.name}" for path in (folders / name).glob("figures/*"))
    assert len(linked) == page.count("<img")
    assert not re.search(r"\b(nan|None|inf)\b(?! of)", markdown)


def test_no_edge_is_not_claimed_beside_an_exact_one(no_drawing):
    verdict = ts.run("tuttugo", games=300, metrics="core", out="few").findings[0]
    assert "Seat 1 has an edge: it wins 28 games in 100, and the worst seat 24." in verdict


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


def test_a_seat_is_called_fair_only_with_enough_games():
    fair = {"rules": {"players": 2}, "metrics": "core"}
    assert "too few to show" in ts.run("tuttugo", games=200, **fair).findings[0]
    assert "No seat has an edge" in ts.run("tuttugo", games=100_000, **fair).findings[0]


@pytest.mark.parametrize(("most", "words"), [(30, "meet every"), (17.316, "too close to call"), (10, "largest miss")])
def test_verdicts(most, words):
    assert words in ts.run("tuttugo", targets={"length": {"max": most}}, games=2000).findings[0]


def test_users_text_stays_text(folders):
    folder = folders / "text"
    assert "<script>" not in (folder / "report.html").read_text("utf-8") + (folder / "README.md").read_text("utf-8")
    assert "<script>" not in ts.load(folder)._repr_html_()
    assert HOSTILE in page_text(folder)
    assert "<strong>Mine</strong> {x} <script>alert(2)</script>" in page_text(folder)
    result = ts.load(folder)
    assert as_png(result._page.picture()).startswith(b"\x89PNG")  # $ starts no formula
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
    assert page.index("edition/") < page.index("<h2>Tuttugo") < page.index(verdict) < page.index("<h2>Fill or Bust")
    assert "<script>" not in (folders / "index.html").read_text("utf-8")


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
    assert "<table" in result._repr_html_()


def sheets(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


@pytest.mark.slow
def test_every_shape_in_a_browser():
    check_in_a_browser([STUDIES[name](out=name)._folder for name in STUDIES])


def check_in_a_browser(folders):
    with chromium() as browser:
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
            page.reload()
            cases = page.locator(".cases > section")
            if cases.count():
                page.locator(".cases > label").last.click()
                assert [each.is_visible() for each in cases.all()] == [False] * (cases.count() - 1) + [True], name
            page.emulate_media(media="print")
            assert all(each.is_visible() for each in (*cases.all(), page.locator("details table").last)), name
            page.evaluate("document.querySelectorAll('details, section:not(:first-of-type)').forEach(e => e.remove())")
            assert sheets(page, "A4") == sheets(page, "Letter") == 1, name
            page.emulate_media(media="screen")
        assert not trouble


def test_a_users_style_changes_no_figure():
    plot = of_run(study := ts.run("tuttugo", games=100)._study, study.main)[0]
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
