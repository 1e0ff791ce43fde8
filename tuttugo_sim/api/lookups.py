"""The functions that replay a game, or work on stored results: `replay`, `load`, `report` and `prune`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..base import limits
from ..base.errors import InputError
from ..base.files import as_path
from ..base.kinds import Switch
from ..base.progress import warn
from ..measure.wording import under
from ..play.replay import narrated
from ..questions import QUESTIONS
from ..reporting.pages.page import Page
from ..store.folder import holding
from ..store.marker import RESULT, holds_results, is_result
from ..store.stored import blaming_damage, read_study
from ..store.study import Study
from ..store.tally_list import delete_unused
from .answering import Place, Source
from .questions import single_point
from .results import Result, opened


def replay(name: Source, /, *, game: int | str = 0, odds: bool = False, **keys: Any) -> str:
    """Game number `game` of a `seed`, move by move. With `odds`, the chances after each turn of two players."""
    number = limits.GAME_NUMBER.read("game", game)
    job = single_point(name, keys, measures=False).base.job
    lines, failure = narrated(job, number, Switch().read("odds", odds))
    players = " v ".join(policy.label for policy in job.policies)
    players += under(rule.label for rule in job.house_rules)
    text = "\n".join([f"{job.game.title}, seed {job.seed}, game {number}: {players}.", *lines])
    if failure:
        failure.story = text
        raise failure
    return text


def load(folder: Place) -> Result:
    """Opens a stored result. This runs no code from the folder."""
    path = as_path(folder, "the result")
    return Result(opened(path), path)


def _finished_in(path: Path) -> list[Path]:
    return sorted(inner for inner in path.iterdir() if (inner / RESULT).is_file())


def _opened_for_index(path: Path) -> Iterator[tuple[Path, Study, Page, bool]]:
    for inner in _finished_in(path):
        try:
            study = opened(inner)
            question = QUESTIONS[study.kind]
            yield inner, study, question.page(study), question.heads_the_index
        except InputError as error:
            warn(f"the index leaves out {inner.name}: {error}")


def report(folder: Place) -> Path:
    """Writes a stored result's report again, and returns the page. A folder of results gets an index."""
    from ..reporting.output.publish import write_index, write_report

    path = as_path(folder, "the result")
    if holds_results(path):
        with holding(path) as held:
            return write_index(held, _opened_for_index(path))
    study = opened(path)
    with holding(path) as held, blaming_damage(path):
        return write_report(held, study, QUESTIONS[study.kind].page(study))


def prune(folder: Place) -> list[Path]:
    """Deletes the stored games that a result does not use, and returns their files. Takes a folder of results too."""
    path = as_path(folder, "the result")
    results = []
    if holds_results(path):
        results = list(filter(is_result, _finished_in(path)))
    if not results:
        read_study(path)  # before a lock is put in a folder that may not be ours
        results = [path]
    deleted = []
    for result in results:
        with holding(result):
            deleted += delete_unused(result, read_study(result))
    return deleted
