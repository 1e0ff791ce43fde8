"""What each button of the page does. A task asks the API, and yields what it has so far."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from ..api import lookups, questions, real_games, trying
from ..api.results import Result
from ..base.aliases import Keys
from ..base.containers import distinct, part_of, without
from ..base.errors import InputError
from ..base.kinds import Text
from ..base.rules import PACE
from ..experiment.checks import checked_plan
from ..experiment.files.sources import read_experiment
from ..jit import cache
from ..reporting.names import phrase
from ..reporting.output.drawing import as_png
from ..reporting.output.publish import data_address
from . import project
from .draft import POLICY, Draft
from .jobs import Step
from .pages import render
from .search import Search

_MOST_LINKS = 200
_MOST_LINES = 5_000
_LEARNING = "Players are learning these rules, which can take a few minutes. More rows will fill in."


def _shown(result: Result, has_picture: bool = True, **more: Any) -> str:
    """A result as a report's first page has it."""
    picture = result._page.picture() if has_picture else None
    image = picture and data_address(as_png(picture))
    return render("answer.html", page=Markup(result._repr_html_()), picture=picture, image=image, **more)


def try_change(draft: Draft) -> Iterator[Step]:
    """The scorecard, ever sharper."""
    yield Step("Playing…")
    keys = draft.keys()
    for sketch in trying.sharpening(keys.pop("game"), **keys):
        doing = _LEARNING if sketch.has_all_games else "A first look. Playing more games…"
        yield Step(doing, _shown(sketch.result, sketch.has_all_games, has_stand_ins=sketch.has_stand_ins))


def find_setting(draft: Draft) -> Iterator[Step]:
    """The setting to recommend, and a way back into the form for each that was tried."""
    yield Step("Searching…")
    asked = _search_keys(draft)
    result = questions.tune(**draft.keys() | asked)
    study = result._study
    recommended = [each["case"] | each["point"] for each in result.recommendations]
    columns, rows = (study.tried.columns, study.tried.rows[:_MOST_LINKS]) if study.tried else ([], [])
    tried = [part_of(dict(zip(columns, row, strict=True)), study.columns) for row in rows]

    def links(settings: list[dict[str, object]]) -> list[tuple[str, str]]:
        return distinct((phrase(study, each), urlencode(draft.texts_for(each))) for each in settings)

    more: Keys = {"picks": links(recommended), "others": links(tried), "has_found": result.met}
    more["is_cut"] = len(rows) == _MOST_LINKS
    yield Step(answer=_shown(result, has_stand_ins="policies" in asked, **more))


def _search_keys(draft: Draft) -> Keys:
    """Unless the designer asks for it, players do not learn each setting, which could take hours."""
    keys = draft.keys()
    stand_ins = {} if POLICY in draft.texts else trying.stand_ins_for(keys.pop("game"), **keys)
    return Search(draft).keys() | stand_ins


def watch(draft: Draft, which: str) -> Iterator[Step]:
    """One game, cut into its rounds or turns."""
    yield Step("Looking for that game…")
    keys = draft.keys()
    example = trying.watch(keys.pop("game"), which, **keys)
    moves: list[list[str]] = []
    for line in example.lines[:_MOST_LINES]:
        if not (moves and line.startswith(" ")):
            moves.append([])
        moves[-1].append(line.strip())
    is_cut = len(example.lines) > _MOST_LINES
    yield Step(answer=render("story.html", example=example, moves=moves, is_cut=is_cut))


def fit_pace(draft: Draft, name: str, content: bytes) -> Iterator[Step]:
    """The pace that fits a sheet of timed games. The sheet lies in the cache only while it is read."""
    yield Step("Fitting the pace…")
    if not name:
        raise InputError("choose a sheet first.")
    keys = draft.keys()
    suffix = Path(name).suffix if Path(name).suffix[1:].isalnum() else ""
    cache.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache.folder()) as folder:
        sheet = Path(folder, f"sheet{suffix[:10]}")
        sheet.write_bytes(content)
        try:
            fit = real_games.calibrate(keys.pop("game"), sheet, **keys)
        except InputError as error:
            raise InputError(str(error).replace(str(sheet), name)) from None
    texts = draft.texts_for({PACE + key: seconds for key, seconds in fit.pace.items()})
    yield Step(answer=render("pace.html", reply=Markup(fit._repr_html_()), texts=urlencode(texts)))


def save(draft: Draft, title: str, is_search: bool) -> Iterator[Step]:
    """Writes an experiment file for the draft's rules or its search, and runs that as the command line would."""
    yield Step("Saving. Players learn the rules for the report, which can take a few minutes.")
    if is_search:
        asked = _search_keys(draft)
    else:
        keys = draft.keys()
        asked = {"kind": trying.question_for(keys.pop("game"), **keys).name, "games": trying.GAMES}
    checked_plan(read_experiment(None, draft.keys() | asked)[0])  # so that no file is left that cannot be run
    title = Text().read("the title", title) or f"A change to {draft.game.title}"
    whole = draft.keys(way_to_folder="../") | asked
    file = project.write_experiment(title, without(whole, [key for key, value in whole.items() if value == {}]))
    result = questions.sweep(file)
    with suppress(InputError):  # the designer may keep a README of their own there
        lookups.report(project.RESULTS)
    yield Step(answer=render("stored.html", file=file.as_posix(), name=file.stem, title=result.title))


def compare(before: str, after: str) -> Iterator[Step]:
    """Two saved results, side by side."""
    yield Step("Comparing…")
    folders = project.result_folders()
    if before == after or not {before, after} <= folders.keys():
        raise InputError("mark one result as “before”, and another as “after”.")
    yield Step(answer=_shown(questions.compare(folders[before], folders[after])))
