"""The form and its tasks, without a server."""

import re
import shutil
import threading
import tomllib
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from support import ROOT, cli, wait_until

import tuttugo_sim as ts
from tuttugo_sim.api import trying
from tuttugo_sim.workbench import project, tasks
from tuttugo_sim.workbench.draft import USUAL, Draft, draft_of
from tuttugo_sim.workbench.form import Form
from tuttugo_sim.workbench.jobs import Job, Jobs, Step
from tuttugo_sim.workbench.search import Search


def draft(game="tuttugo", **texts):
    return Draft.from_address({"game": game} | {name.replace("__", "."): text for name, text in texts.items()})


def sent_back(shown, **typed):
    """What a browser posts for the form of a draft, after some typing."""
    fields = Form(shown).fields
    sent = {field.name: field.text for field in fields}
    sent |= {USUAL + field.name: field.printed for field in fields if field.printed is not None}
    return Draft.from_form({"game": shown.spec} | sent | {f"rule.{key}": text for key, text in typed.items()})


@pytest.mark.parametrize("preset", ["printed", "tutto", "farkle", "zilch"])
def test_a_form_that_is_left_alone_has_the_rules_that_it_showed(preset):
    after = sent_back(draft("fill-or-bust", rule__preset=preset))
    assert after.rules == after.game.rules.from_typed({"preset": preset})
    assert set(after.texts) <= {"game", "rule.preset"}


def test_every_shown_value_reads_back_as_itself():
    for shown in (draft(), draft("fill-or-bust"), draft("fill-or-bust", rule__preset="tutto")):
        spelt_out = shown.changed({field.name: field.text for field in Form(shown).fields})
        assert spelt_out.rules == shown.rules


def test_a_new_preset_keeps_only_what_was_typed():
    after = sent_back(draft("fill-or-bust", rule__goal="5000"), preset="farkle")
    assert after.rule_values == {"preset": "farkle", "goal": 5000}


def test_the_address_holds_even_what_is_wrong():
    typed = sent_back(draft(), stake="lots & more", steal="")
    assert Draft.from_address(dict(parse_qsl(urlsplit(typed.address).query, keep_blank_values=True))) == typed
    assert [field.name for field in Form(typed).fields if field.error] == ["rule.stake", "rule.steal"]


def test_an_emptied_count_is_an_error_and_keeps_its_card():
    typed = sent_back(draft("fill-or-bust", rule__cards__mine__count="4"), **{"cards.mine.count": ""})
    assert [field.name for field in Form(typed).fields if field.error] == ["rule.cards.mine.count"]


def test_values_that_are_wrong_only_together_are_blamed_on_a_field():
    form = Form(draft(rule__starting_dd="3, 4, 5"))
    assert [field.name for field in form.fields if "for 4 players" in field.error] == ["rule.starting_dd"]


def test_an_edit_to_a_game_shows_in_the_next_draft():
    shutil.copy(ROOT / "examples" / "pig.py", ".")
    shown = draft("pig.py:Pig")
    assert shown.rules.goal == 100
    Path("pig.py").write_text(Path("pig.py").read_text().replace("key(100", "key(60"))
    after = sent_back(shown, players="3")
    assert (after.rules.goal, after.rules.players) == (60, 3) and after.layout != shown.layout


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ({"search__hold__1": "minutes", "search__hold__1__max": "5"}, "at least one thing"),
        ({"search__vary__1": "stake", "search__vary__1__from": "1"}, "from what and to what"),
        ({"search__vary__1": "streak_resets"}, "what must hold"),
        ({"search__vary__1": "streak_resets", "search__hold__2": "minutes"}, "a least value"),
    ],
)
def test_an_unfinished_search_says_what_it_lacks(texts, cause):
    with pytest.raises(ts.InputError, match=cause):
        Search(draft(**texts)).keys()


def test_a_share_is_typed_in_100():
    search = Search(draft(search__vary__1="streak_resets", search__hold__1="seat_gap", search__hold__1__max="1"))
    assert search.keys()["targets"] == {"seat_gap": {"max": "1%"}}


def test_what_is_saved_runs_from_the_command_line_and_comes_back_into_the_form(no_drawing):
    shutil.copy(ROOT / "experiments" / "house_rules.py", ".")
    rule = "house_rules.py:rising_stakes"
    saved = draft(rule__starting_dd="5").changed({f"house.{rule}": "true", f"parameter.{rule}.every": "7"})
    list(tasks.save(saved, "../Dearer / chips?", is_search=False))
    figures = Path("results/dearer-chips/summary.csv").read_bytes()
    cli("sweep", "experiments/dearer-chips.toml", "--out", "again")
    assert Path("again/summary.csv").read_bytes() == figures
    shutil.copy("house_rules.py", "same_names.py")
    assert draft_of(Path("results/dearer-chips"), project.saved_results()[0].study).texts == saved.texts


def test_saving_never_replaces_a_file():
    paths = [project.write_experiment("Mine", {"seed": seed}) for seed in range(2)]
    assert [tomllib.loads(path.read_text())["seed"] for path in paths] == [0, 1]


def test_nothing_is_saved_through_a_link(tmp_path_factory):
    Path("results").symlink_to(tmp_path_factory.mktemp("elsewhere"))
    with pytest.raises(ts.InputError, match="out of this folder"):
        project.write_experiment("Mine", {})


def test_a_new_job_stops_the_last_in_mid_play():
    def long_run():
        yield Step("Playing")
        ts.run("tuttugo", games=10**12)

    jobs = Jobs()
    old = jobs.start("try", Job("old"), long_run)
    wait_until(lambda: old.share is not None)
    assert jobs.start("try", Job("old"), long_run) is old
    new = jobs.start("try", Job("new"), lambda: iter([Step(answer="done")]))
    wait_until(lambda: old.has_ended and new.has_ended)
    assert (old.is_stopped, old.error, new.answer) == (True, "", "done")


def test_a_save_is_not_stopped_by_the_next_job():
    gate = threading.Event()
    jobs = Jobs()
    saving = jobs.start("saved", Job("save", must_finish=True), lambda: iter([Step(answer=str(gate.wait()))]))
    with pytest.raises(ts.InputError, match="still being saved"):
        jobs.start("saved", Job("compare"), lambda: iter([]))
    gate.set()
    wait_until(lambda: saving.has_ended)
    assert saving.answer == "True"


@pytest.mark.parametrize("game", ["tuttugo", pytest.param(ROOT / "examples" / "pig.py", marks=pytest.mark.slow)])
def test_the_games_to_watch_are_what_they_are_called(game):
    keys = {"policies": ["random"]}
    longest, typical, comeback = (trying.watch(game, which, **keys) for which in ("longest", "typical", "comeback"))
    lengths = ts.run(game, games=10_000, **keys).outcomes().length
    assert f": {lengths.max()} " in longest.title and f": {lengths.quantile(0.5, 'lower')} " in typical.title
    assert re.match(r"The biggest comeback .* from [1-9]\d* behind", comeback.title)


def test_a_comeback_is_as_large_as_its_replay_shows():
    comeback = trying.watch("tuttugo", "comeback")
    stacks = [list(map(int, each.split(", "))) for each in re.findall(r"Stacks: ([\d, ]+\d)", " ".join(comeback.lines))]
    winner = stacks[-1].index(16)
    assert f"from {max(max(each) - each[winner] for each in stacks)} behind" in comeback.title
