"""What holds for the first page of any experiment, and that it never contradicts its own data."""

import re
import shutil
from functools import cache

import pytest
from studies import STUDIES, page_of
from support import ROOT

import tuttugo_sim as ts
from tuttugo_sim.games import find_game
from tuttugo_sim.measure.wording import display_scale
from tuttugo_sim.reporting.phrases.grammar import doing

pytestmark = pytest.mark.xdist_group("first pages")
STORED = [*ROOT.glob("results/*/result.json"), *ROOT.glob("tests/fixtures/format-*/*/result.json")]
OPENERS = STUDIES | {f"{p.parents[1].name}/{p.parent.name}": lambda p=p: ts.load(p.parent) for p in sorted(STORED)}
every_shape = pytest.mark.parametrize("name", OPENERS)


@cache
def opened(name):
    result = OPENERS[name]()
    return result, page_of(result)


@every_shape
def test_it_is_short_and_in_the_games_words(name):
    result, page = opened(name)
    assert 1 <= len(page.verdict) <= 2
    assert result.findings[0] == page.answer
    assert len(result.findings) == len(set(result.findings))
    assert page.caveat
    assert all(len(row) == len(page.exhibit.header) for row in page.exhibit.rows)
    table = [page.exhibit.title, *page.exhibit.header, *page.exhibit.notes, *(c for r in page.exhibit.rows for c in r)]
    for text in [page.answer, page.against, page.price, page.caveat, *table] if name != "text" else []:
        assert not re.search(r"[_=\[{]|\(s\)|\b(None|nan|inf|True|False)\b(?! of)|  | [,.;]", text), text
        assert not re.search(r"(?<![\d.,])(?<![Ss]eat )1 (games|wins|minutes|rounds|turns|points|times)", text), text
    assert not any(". " in each for each in page.verdict)
    assert "±" not in page.answer + page.against + page.price


@every_shape
def test_no_effect_has_its_bound(name):
    for finding in opened(name)[0].findings:
        if re.search(
            r"no (clear )?(side )?(effect|difference)|has a clear effect|does not matter|shows an edge|none was found",
            finding,
            re.I,
        ):
            assert re.search(r"is under [\d.,]+|too few games|seen at all", finding), finding


def numbers_known_to(study):
    cards = [figure for card in study.own_cards for figure in (*card.with_it, *card.without)]
    figures = [*(each for run in study.all_runs for each in run.figures), *cards]
    for figure in (*figures, *(row.figure for row in study.rows)):
        is_share = figure.metric in ("win_share", "edge") or study.game.metric(figure.metric).unit == "share"
        if figure.value is not None:
            yield figure.value * display_scale("share" if is_share else "")


@every_shape
def test_every_figure_in_a_sentence_is_in_the_data(name):
    result, page = opened(name)
    known = list(numbers_known_to(result._study))
    known += [100 / run.players for run in result._study.runs]
    known += [end * display_scale(t.quantity.metric.unit) for t in result._study.targets for end in t[1:] if end]
    text = re.sub(r"“.*?”|\(.*?\)|under [\d.,]+", "", " ".join([page.answer, page.against, page.price]))
    amounts = (
        r"(?:takes|lasts|wins|banks|by|, not|against|gives [^:]*:|come to|broke for) (?:about )?(\d[\d,]*(?:\.\d+)?)"
    )
    for digits in (each.rstrip(",").replace(",", "") for each in re.findall(amounts, text)):
        whole, _, decimals = digits.partition(".")
        step = (
            10 ** -len(decimals) if decimals else 10 ** max(min(len(whole) - len(whole.rstrip("0")), len(whole) - 2), 0)
        )
        assert any(abs(float(digits) - each) <= step / 2 + 1e-9 for each in known), (digits, text)


@every_shape
def test_no_figure_is_set_against_itself(name):
    for finding in opened(name)[0].findings:
        assert not re.search(
            r"(?<!with) (\d[\d.,]*) [a-zA-Z -]+(?: 100)?, (?:not|against) (?:about )?\1(?![\d.,]\d|\d)", finding
        ), finding


def test_a_key_that_an_old_result_lacks_is_not_named(no_drawing):
    folder = shutil.copytree(ROOT / "tests/fixtures/format-1/compare", "old")
    assert "None," not in ts.report(folder).with_name("README.md").read_text("utf-8")


def test_verbs_agree():
    for subject in ("4 DD", "a goal of 10,000", "“raised stakes”", "the gap between seats", "more starting DD"):
        assert doing(subject, "give").endswith("gives")
    for subject in ("8 No Dice cards", "“a” and “b”", "more dice", "bigger bonuses", "more Vengeance cards"):
        assert doing(subject, "give").endswith("give")


@pytest.mark.parametrize("name", ["tuttugo", "fill-or-bust"])
def test_every_key_metric_and_policy_has_words(name):
    game, common = find_game(name), ("players", "max_length", "box_minutes", "cards", "combinations")
    parameters = {key for policy in game.built_in for key in policy.kinds} - {"mistakes"}
    assert [key for key in (*game.rules.all_keys, *parameters) if not game.words.key(key) and key not in common] == []
    assert set(game.words.policies) == set(game.policies)
    shared = {each.name for each in find_game("tuttugo").metrics} & {
        each.name for each in find_game("fill-or-bust").metrics
    }
    assert {each.name for each in game.metrics} - shared <= set(game.words.metrics)
