import csv
import html
import re
import shutil
from pathlib import Path

import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes
from support import value, write

import tuttugo_sim as ts
from tuttugo_sim.engine.simulation import Simulation
from tuttugo_sim.reporting.figures.of_run import run_plots
from tuttugo_sim.reporting.figures.style import as_png
from tuttugo_sim.reporting.markup import markdown_text

HOSTILE = "=<script>alert(1)</script> $\\frac{$ | *a* [x](y) _b ../é ```"
STUDIES = {
    "one key": lambda out: ts.sweep(
        "tuttugo", sweep={"players": [2, 3, 4]}, targets={"minutes": {"max": 3}}, games=4000, out=out
    ),
    "three keys": lambda out: ts.sweep(
        "fill-or-bust",
        sweep={"goal": [1000, 2000], "ending": ["show_down", "rounds"], "fill_bonus": [0, 500, 1000]},
        show=["minutes"],
        games=500,
        out=out,
    ),
    "text": lambda out: ts.sweep(
        "tuttugo",
        title=HOSTILE,
        variants={HOSTILE: {}, "_b$$" + "w" * 90: {"stake": 2}},
        show=["length"],
        games=500,
        out=out,
    ),
    "tune": lambda out: ts.tune(
        "tuttugo", sweep={"stake": [1, 2, 3]}, targets={"length": {"max": 12}}, games=2000, metrics="core", out=out
    ),
    "audit": lambda out: ts.audit("tuttugo", games=2000, metrics="core", out=out),
    "tournament": lambda out: ts.tournament(
        "fill-or-bust", policies=["threshold", "by_dice", "best_points"], games=2000, out=out
    ),
    "compare": lambda out: ts.compare({"stake": 1}, {"stake": 2}, games=2000, out=out),
    "solve": lambda out: ts.solve("tuttugo", rules={"players": 3}, out=out),
    "card": lambda out: ts.solve("fill-or-bust", out=out),
    "nothing finishes": lambda out: ts.sweep(
        "tuttugo", rules={"max_length": 1}, sweep={"stake": [1, 2], "steal": [1, 2]}, games=1, out=out
    ),
}

pytestmark = pytest.mark.xdist_group("reports")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("results")
    for name, study in STUDIES.items():
        study(root / name)
    return root


def page_text(folder):
    return html.unescape(re.sub(r'src="data:[^"]*"', "", (folder / "report.html").read_text("utf-8")))


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_opens_with_findings_and_ends_with_its_basis(folders, name):
    page, markdown = page_text(folders / name), (folders / name / "README.md").read_text("utf-8")
    marks = [ts.load(folders / name).findings[0], "What was assumed", "Ruling:", "To reproduce it", ts.__version__]
    assert [page.index(mark) for mark in marks] == sorted(page.index(mark) for mark in marks)
    linked = re.findall(r"^!\[.{20,}\]\((figures/.*)\)$", markdown, re.M)
    assert sorted(linked) == sorted(f"figures/{path.name}" for path in (folders / name).glob("figures/*"))
    assert len(linked) == page.count("<img")
    assert not re.search(r"\b(nan|None|inf)\b(?! of)", markdown)


def test_no_edge_is_not_claimed_beside_an_exact_one():
    finding = ts.run("tuttugo", games=300, metrics="core", out="few").findings[0]
    assert "too few to show it, but the best and the worst seat are 4.0 percentage points apart" in finding


def test_report_plays_nothing_and_writes_the_same_again(folders, monkeypatch):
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


def test_examples_are_the_runs_own_games_when_policies_are_frozen():
    keys = {
        "policies": ["best_points"],
        "adapt": False,
        "sweep": {"bonus_values": [[3000, 4000, 5000]]},
        "metrics": "core",
    }
    run = ts.sweep("fill-or-bust", **keys, games=200, out="out").runs[0]
    assert f"first 200 games: {run.outcomes().length.max()} turns" in page_text(Path("out"))
    assert "tuttugo-sim replay" not in page_text(Path("out"))


def test_findings_come_from_the_data():
    result = ts.sweep(
        "tuttugo",
        sweep={"ante_step": [0, 1, 2]},
        show=["length", "win_rate.1"],
        targets={"length": {"max": 20}},
        games=20_000,
    )
    met, length, win_rate, baseline = result.findings
    assert met == "2 of 3 settings give mean length at most 20 rounds: ante_step = 1 or 2."
    assert length.startswith(
        f"Raising ante_step from 0 to 2 takes mean length from {value(result.runs[0], 'length'):.1f} ± "
    )
    assert win_rate.startswith("Seat 1's win rate shows no effect of ante_step: any change is under")
    assert "points above a fair share" in baseline
    assert ts.run("tuttugo", rules={"players": 2}, games=2000).findings[0].startswith("No seat shows an edge")


def test_a_bound_on_the_seat_gap_is_useful_and_the_tables():
    for games in (1, 20):
        assert "too few games to tell" in ts.run("tuttugo", games=games, metrics="core").findings[0]
    run = ts.run("tuttugo", rules={"players": 2}, games=2000, metrics="core")
    interval = run.findings[0].partition(" are ")[2].removesuffix(" percentage points apart.")
    assert f"{interval}%" in repr(run)


@pytest.mark.parametrize(("most", "verdict"), [(30, "Met"), (17.316, "Too close to call"), (10, "Missed")])
def test_verdicts(most, verdict):
    assert (
        ts.run("tuttugo", targets={"length": {"max": most}}, games=2000)
        .findings[0]
        .startswith(f"{verdict}: mean length")
    )


def test_users_text_stays_text(folders):
    folder = folders / "text"
    assert "<script>" not in (folder / "report.html").read_text("utf-8") + (folder / "README.md").read_text("utf-8")
    assert "<script>" not in ts.load(folder)._repr_html_()
    assert HOSTILE in page_text(folder)
    assert HOSTILE in repr(ts.load(folder))
    with (folder / "summary.csv").open(encoding="utf-8", newline="") as file:
        assert next(csv.DictReader(file))["variant"] == "'" + HOSTILE


@pytest.mark.parametrize("text", [HOSTILE, "1. one", "- a", "# b", "a_b_ __c__ ~~d~~ &amp; ![e](f) <b>", "3.5 > 2 \\"])
def test_markdown_renders_back_to_the_text(text):
    from markdown_it import MarkdownIt

    rendered = MarkdownIt().enable("strikethrough").render(markdown_text(text))
    assert rendered.count("<") == 2
    assert html.unescape(rendered) == f"<p>{text}</p>\n"


def test_stale_figures_go_and_a_designers_page_stays():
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


def test_the_index_gives_each_answer(folders):
    index = ts.report(folders).read_text("utf-8")
    assert index.count("/README.md)") == len(STUDIES)
    assert "(one%20key/README.md)** 2 of 3 settings give" in index


def test_plots_return_their_axes(folders):
    result, (_, ax) = ts.load(folders / "one key"), pyplot.subplots()
    assert result.plot("largest_pot", ax=ax) is ax
    assert ax.lines[0].get_ydata().tolist() == [value(run, "largest_pot") for run in result.runs]
    for name in ("win_rate", *result.runs[2].tables):
        assert isinstance(result.runs[2].plot(name), Axes)
    for name in set(STUDIES) - {"card"}:
        assert isinstance(ts.load(folders / name).plot(), Axes)
        pyplot.close("all")
    assert "<table>" in result._repr_html_()


def test_pages_in_a_browser(folders):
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
        for name in STUDIES:
            for width in (1280, 360):
                page.set_viewport_size({"width": width, "height": 800})
                page.goto((folders / name / "report.html").as_uri())
                page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
                assert page.evaluate("document.documentElement.scrollWidth") <= width, name
                assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)"), name
        assert not trouble


def test_a_users_style_changes_no_figure():
    plot = run_plots(study := ts.run("tuttugo", games=100)._study, study.main)[0]
    usual = as_png(plot)
    with pyplot.style.context(["dark_background", {"font.style": "italic", "savefig.bbox": "tight"}]):
        assert as_png(plot) == usual
        assert pyplot.rcParams["font.style"] == "italic"


def test_control_characters_are_spelt_out(capsys):
    name = "a\x1b[31m\x9b\u202e\x00\ud800b"
    result = ts.sweep("tuttugo", title=name, variants={name: {}}, games=50, metrics="core", out="o\x1b\u202e")
    with pytest.raises(ts.InputError) as refusal:
        ts.sweep(f"{name[:7]}.toml")
    stored = [path.read_text("utf-8") for path in result.folder.iterdir() if path.is_file()]
    for text in (*stored, repr(result), result._repr_html_(), str(refusal.value), capsys.readouterr().err):
        assert not set(text) & set(name[1:-1]) - set("[31m")
    assert result.title == ts.load(result.folder).title == r"a\u001b[31m\u009b\u202e\u0000\ud800b"
