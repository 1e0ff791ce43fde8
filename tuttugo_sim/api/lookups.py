"""The functions that show or open something."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..base import limits
from ..base.errors import InputError
from ..base.files import as_path
from ..base.kinds import Switch
from ..base.progress import tell
from ..measure.wording import listed
from ..play.replay import narrated
from ..store.folder import holding
from ..store.marker import RESULT, is_index, is_result
from ..store.records import Study
from ..store.stored import blaming_damage, read_study
from ..store.unused import delete_unused
from .answering import Place
from .questions import single_point
from .results import Result, opened


def replay(name: str, /, *, game: int | str = 0, odds: bool = False, **keys: Any) -> str:
    """Game number `game` of a `seed`, move by move. With `odds`, the chances after each turn of two players."""
    number = limits.GAME_NUMBER.read("game", game)
    job = single_point(name, keys, measures=False).base.job
    lines, failure = narrated(job, number, Switch().read("odds", odds))
    house = f", under {listed(rule.label for rule in job.house_rules)}" if job.house_rules else ""
    policies = " v ".join(policy.label for policy in job.policies)
    text = "\n".join([f"{job.game.title}, seed {job.seed}, game {number}: {policies}{house}.", *lines])
    if failure:
        failure.story = text
        raise failure
    return text


def load(folder: Place) -> Result:
    """Opens a stored result. This runs no code from the folder."""
    path = as_path(folder, "the result")
    return Result(opened(path), path)


def _results_under(path: Path) -> list[Path]:
    """Empty if it is a result's own folder."""
    is_one = (path / RESULT).exists() or is_result(path) or not path.is_dir()
    return [] if is_one else list(filter(is_result, sorted(path.iterdir())))


def _finished_under(path: Path) -> Iterator[tuple[Path, Study]]:
    for each in (each for each in sorted(path.iterdir()) if (each / RESULT).is_file()):
        try:
            yield each, opened(each)
        except InputError as error:
            tell(f"Warning: the index leaves out {each.name}: {error}")


def report(folder: Place) -> Path:
    """Writes a stored result's report again, and returns the page. A folder of results gets an index."""
    from ..reporting.publish import write_index, write_report

    path = as_path(folder, "the result")
    if _results_under(path) or is_index(path):
        with holding(path) as held:
            return write_index(held, _finished_under(path))
    study = opened(path)
    with holding(path) as held, blaming_damage(path):
        return write_report(held, study)


def prune(folder: Place) -> list[Path]:
    """Deletes the stored games that a result does not use, and returns their files. Takes a folder of results too."""
    path, deleted = as_path(folder, "the result"), []
    finished = [each for each in _results_under(path) if (each / RESULT).is_file()]
    if not finished:
        read_study(path)  # before a lock is put in a folder that may not be ours
    for each in finished or [path]:
        with holding(each):
            deleted += delete_unused(each, read_study(each))
    return deleted
