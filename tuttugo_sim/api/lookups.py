"""The functions that show, open or start something."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base import limits
from ..base.errors import InputError
from ..base.files import as_path, reason
from ..base.kinds import Switch
from ..base.rules import keys_of
from ..base.text import one_line
from ..engine.commands import path_word
from ..games import find_game
from ..measure.wording import typed
from ..play.replay import narrated
from ..store.folder import holding
from ..store.marker import RESULT, is_index, is_result
from ..store.stored import blaming_damage, read_study
from ..store.unused import delete_unused
from .answering import Place
from .questions import single_point
from .results import Result, opened

if TYPE_CHECKING:
    import pandas as pd


def replay(name: str, /, *, game: int | str = 0, odds: bool = False, **keys: Any) -> str:
    """Game number `game` of a `seed`, move by move. With `odds`, the chances after each turn of two players."""
    number = limits.GAME_NUMBER.read("game", game)
    job = single_point(name, keys).base.job
    lines, failure = narrated(job, number, Switch().read("odds", odds))
    text = "\n".join(
        [f"{job.game.title}, seed {job.seed}, game {number}: {' v '.join(p.label for p in job.policies)}.", *lines]
    )
    if failure:
        failure.story = text
        raise failure
    return text


def rule_rows(game: str) -> list[dict[str, Any]]:
    model = find_game(game).rules
    return [
        {"key": name, "default": default, "allowed": key.kind.allowed, "meaning": key.meaning, "ruling": key.ruling}
        for (name, key), default in zip(keys_of(model).items(), model().flat().values(), strict=True)
    ]


def policy_rows(game: str) -> list[dict[str, Any]]:
    return [{"policy": each.name, "parameters": each.parameters, "does": each.doc} for each in find_game(game).built_in]


def rules(game: str) -> "pd.DataFrame":
    """Every key of a game: key, default, allowed, meaning, ruling."""
    import pandas as pd

    return pd.DataFrame(rule_rows(game))


def policies(game: str) -> "pd.DataFrame":
    """A game's built-in policies, the default first: policy, parameters, does."""
    import pandas as pd

    return pd.DataFrame(policy_rows(game))


def load(folder: Place) -> Result:
    """Opens a stored result. This runs no code from the folder."""
    path = as_path(folder, "the result")
    return Result(opened(path), path)


def _results_under(path: Path) -> list[Path]:
    """Empty if it is a result's own folder."""
    is_one = (path / RESULT).exists() or is_result(path) or not path.is_dir()
    return [] if is_one else list(filter(is_result, sorted(path.iterdir())))


def report(folder: Place) -> Path:
    """Writes a stored result's report again, and returns the page. A folder of results gets an index."""
    from ..reporting.publish import write_index, write_report

    path = as_path(folder, "the result")
    if _results_under(path) or is_index(path):
        with holding(path) as held:
            return write_index(held)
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


def init(game: str, path: Place | None = None) -> Path:
    """Writes a commented starter experiment, by default to GAME.toml. It never replaces a file."""
    from ..reporting.markup import render

    found = find_game(game)
    path = as_path(
        f"{found.name}.toml" if path is None or (isinstance(path, str) and not path) else path, "the new experiment"
    )
    keys = [
        row | {"default": typed(row["default"]), "text": isinstance(row["default"], str)} for row in rule_rows(game)
    ]
    sweep = "".join(f"{key} = {typed(values)}\n" for key, values in found.starter.items())
    text = render(
        "starter.toml", game=found, keys=keys, sweep=sweep, name=shlex.quote(one_line(path_word(Path(path.name))))
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists already. Give another name.") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}.") from None
    return path
