"""The workbench's main jobs, as a designer does them in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import ROOT, chromium

import tuttugo_sim as ts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
expect.set_options(timeout=240_000)

BAD_RULES = """
from tuttugo_sim.games import tuttugo

@tuttugo.house_rule("after_round")
def fails(table):
    "Divides <img src=x onerror=alert(1)> by nothing."
    table.move(1, 2, 0 // (table.round - 5))

@tuttugo.house_rule("after_round")
def endless(table):
    while table.round > 2:
        table.move(1, 2, 0)
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, address):
    """It must ask no other server for anything, and have no error, as of its content security policy."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, trouble = context.new_page(), []
        page.set_default_timeout(240_000)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: trouble.append(dialog.message))
        own = (f"http://{address.netloc}/", "data:")
        page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
        page.goto(address.geturl())
        yield page
        assert not trouble


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_to(page, tab):
    press(page, tab)
    expect(page.locator("[aria-current]")).to_have_text(tab)


def row(page, label):
    return page.locator("#answer tr", has_text=label).first


def test_a_change_moves_the_scorecard_and_outlasts_a_reload_and_the_back_button(page):
    expect(page.locator(".verdict")).to_contain_text("4.3 min")
    page.get_by_label("Starting DD").fill("9")
    expect(row(page, "A game takes")).to_contain_text(re.compile(r"4\.3 min\s*18 min\s*longer"))
    expect(row(page, "late upset")).to_contain_text("better")  # a slow row
    expect(page.locator("#answer img")).to_be_visible()

    page.get_by_label("Starting DD").fill("lots")
    expect(page.get_by_label("Starting DD")).to_have_accessible_description(re.compile("must be a whole number"))
    expect(page.locator("#answer")).to_have_css("opacity", "0.35")
    expect(row(page, "A game takes")).to_contain_text("18 min")
    page.reload()
    expect(page.get_by_label("Starting DD")).to_have_value("lots")
    page.go_back()
    expect(page.get_by_label("Starting DD")).to_have_value("9")
    expect(row(page, "A game takes")).to_contain_text("18 min")


def test_a_card_is_added_with_the_keyboard_on_a_tablet(page):
    page.set_viewport_size({"width": 768, "height": 1024})
    page.get_by_label("Game", exact=True).select_option("fill-or-bust")
    page.get_by_text("The deck", exact=True).press("Enter")
    page.get_by_label("Your own card").fill("Big Heist")
    page.keyboard.press("Enter")
    page.get_by_role("textbox", name="Big Heist").press("ArrowUp")
    expect(page.locator("#answer blockquote")).to_contain_text("The deck has 5 Big Heist cards.")
    assert page.evaluate(
        "[...document.querySelectorAll('html, aside, main')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    press(page, "Remove Big Heist")
    expect(page.locator(".verdict")).to_contain_text("With 2 players")


def test_a_search_is_taken_into_the_form_and_a_long_one_is_stopped(page):
    go_to(page, "Find a setting")
    press(page, "Search")
    expect(page.locator(".verdict")).to_have_text("Play with 7 DD.")
    page.get_by_label("Hold 1: at most").fill("soon")
    expect(page.get_by_label("Hold 1: at most")).to_have_accessible_description("It must be a number.")
    page.get_by_label("Hold 1: at most").fill("20")
    page.get_by_label("First ante").fill("2")
    expect(page.locator("#answer")).to_have_css("opacity", "0.35")  # it was for other rules
    page.get_by_role("button", name="7 DD", exact=True).first.click()
    expect(page.get_by_label("Starting DD")).to_have_value("7")
    expect(page.get_by_label("First ante")).to_have_value("2")

    go_to(page, "Find a setting")
    page.get_by_label("Vary 1: from").fill("2000")
    page.get_by_label("Vary 1: to").fill("3000")
    press(page, "Search")
    press(page, "Stop")
    expect(page.locator("#state")).to_contain_text("Stopped")


def test_a_game_is_watched_move_by_move(page):
    go_to(page, "Watch a game")
    page.get_by_text("The biggest comeback").click()
    expect(page.locator(".story h2")).to_contain_text("The biggest comeback")
    press(page, "Next")
    expect(page.locator(".story li:visible").last).to_contain_text("Round 2.")
    press(page, "To the end")
    expect(page.locator(".story li:visible").last).to_contain_text("wins")


def test_a_sheet_gives_its_pace_to_the_form(page):
    sheet = ROOT / "experiments" / "playtests.csv"
    go_to(page, "Time real games")
    page.get_by_label("Your sheet").set_input_files({"name": "odd.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2"})
    press(page, "Fit the pace")
    expect(page.locator("#state")).to_contain_text(re.compile(r"^\s*odd\.csv.*minutes"))
    page.get_by_label("Your sheet").set_input_files(sheet)
    press(page, "Fit the pace")
    page.get_by_text("Take this pace into the form").click()
    expect(page.get_by_label("Seconds a round")).to_have_value(str(ts.calibrate("tuttugo", sheet).pace["round"]))


def test_results_are_saved_compared_and_sent_and_outlast_a_restart(page, folder, start_workbench, browser):
    for dd in (3, 5):
        go_to(page, "Try a change")
        page.get_by_label("Starting DD").fill(str(dd))
        page.get_by_label("Keep this as a report").fill(f"<b>{dd}</b> DD?")
        expect(page).to_have_url(re.compile(f"starting_dd={dd}"))
        page.reload()  # which keeps the title too
        press(page, "Save")
        expect(page.get_by_role("heading", name=f"<b>{dd}</b> DD?")).to_be_visible()
    assert ts.load(folder / "results" / "b-5-b-dd").runs[0].rules["starting_dd"] == 5

    page.get_by_label("before: <b>3").check()
    page.get_by_label("after: <b>5").check()
    press(page, "Compare before and after")
    expect(page.locator("#answer blockquote").first).to_contain_text("Each player takes 5 DD. Was 3.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").first.click()
    assert Path(download.value.path()).read_bytes() == (folder / "results" / "b-5-b-dd" / "report.html").read_bytes()

    with start_workbench(folder) as restarted, browser.new_context() as context:
        again = context.new_page()
        again.goto(restarted.geturl())
        go_to(again, "Saved")
        again.get_by_role("link", name="Open").first.click()
        expect(again.locator("h1")).to_have_text("<b>5</b> DD?")


def test_a_failing_or_endless_rule_ends_only_its_job(page, folder):
    (folder / "bad.py").write_text(BAD_RULES)
    page.reload()
    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("Fails").check()
    expect(page.locator("#state")).to_contain_text(re.compile("bad.py, line 7.*ZeroDivisionError"))
    page.get_by_label("Fails").uncheck()
    page.get_by_label("Endless").check()
    expect(page.locator("#state")).to_contain_text("gave no answer in 20 seconds")
    page.get_by_label("Endless").uncheck()
    page.get_by_label("Closing time").check()
    page.get_by_label("Rounds", exact=True).fill("4")
    expect(row(page, "A game takes")).to_contain_text(re.compile(r"4\.3 min\s*1 min\s*shorter"))  # four rounds


def test_an_own_game_has_its_form_and_an_edit_shows_on_the_next_try(page, folder):
    page.get_by_label("Game", exact=True).select_option("pig.py:Pig")
    page.get_by_label("Points that win").fill("50")
    expect(page.locator("#answer blockquote")).to_contain_text("Points that win: 50. Was 100.")
    (folder / "pig.py").write_text((folder / "pig.py").read_text().replace("key(100", "key(80"))
    page.get_by_label("Points that win").fill("40")
    expect(page.locator("#answer blockquote")).to_contain_text("Points that win: 40. Was 80.")
