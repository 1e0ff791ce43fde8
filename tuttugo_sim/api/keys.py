"""The functions that list what can be changed, and start an experiment from it."""

import json
import keyword
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ..base import names
from ..base.aliases import Json, Keys
from ..base.errors import InputError
from ..base.files import as_path, reason
from ..base.rules import PRESET, Family, Key, Rules
from ..base.text import one_line
from ..engine.jobs.commands import path_word, quoted
from ..experiment.files.writing import game_spec
from ..games import find_game
from ..measure.wording import typed
from ..plugins.policy import MISTAKES
from .answering import Place, Source

if TYPE_CHECKING:
    import pandas as pd


_NEW_GAME = "game"


def _key_row(name: str, key: Key, default: object, group: str) -> Json:
    return {
        "key": name,
        "default": default,
        "allowed": key.kind.allowed,
        "meaning": key.meaning,
        "ruling": key.ruling,
        "group": group,
    }


def rule_rows(game: Source) -> list[Json]:
    """A row for each key of a game's rules. Its group is the last heading before it."""
    model = find_game(game).rules
    defaults = model().flat()
    rows = []
    heading = ""
    for name, key in model.all_keys.items():
        heading = model.headings.get(name, heading)
        rows.append(_key_row(name, key, defaults.get(name, {}), heading))
    return rows


def entry_rows(game: Source) -> list[Json]:
    """A row for each key whose name the user makes up, such as an own card's, with its default in words."""
    rows = []
    model = find_game(game).rules
    for name, family in model.families.items():
        for form, (key, default) in family.described().items():
            rows.append(_key_row(f"{name}.{form}", key, default, model.key(name).meaning.capitalize()))
    return rows


def preset_rows(game: Source) -> list[Json]:
    """A row for each of a game's presets."""
    presets = find_game(game).rules.presets()
    return [{"preset": name, "title": preset.title, "rules": preset.keys} for name, preset in presets.items()]


def policy_rows(game: Source) -> list[Json]:
    """A row for each of a game's built-in policies, the default first."""
    rows = []
    for policy in find_game(game).built_in:
        parameters = dict(policy.parameters)
        if policy.takes_mistakes:
            parameters[MISTAKES] = 0
        rows.append({"policy": policy.name, "parameters": parameters, "does": policy.doc})
    return rows


def rules(game: Source) -> "pd.DataFrame":
    """Every key of a game: key, default, allowed, meaning, ruling, group."""
    import pandas as pd

    return pd.DataFrame(rule_rows(game))


def policies(game: Source) -> "pd.DataFrame":
    """A game's built-in policies, the default first: policy, parameters, does."""
    import pandas as pd

    return pd.DataFrame(policy_rows(game))


def _rule_lines(model: type[Rules], given: Keys) -> list[str]:
    """The lines of TOML for every key with its default, each behind a # unless it was given."""
    values = model.build(given).flat()
    lines = []
    for name, key in model.all_keys.items():
        if name in model.headings:
            lines += ["", f"# {model.headings[name]}"]
        if isinstance(key.kind, Family):
            lines.append(f"# {key.meaning.capitalize()} are written like this: {name}.{key.kind.example}")
        for dotted, value in values.items():
            if dotted == name or dotted.startswith(f"{name}."):
                line = f"{dotted} = {json.dumps(value)}  # {model.key(dotted).meaning}"
                lines.append(line if dotted in given else f"# {line}")
    return lines


def init(game: Source, path: Place | None = None, *, preset: str | None = None) -> Path:
    """Writes a commented starter experiment, by default to GAME.toml or PRESET.toml. It never replaces a file.

    `init("game", "mine.py")` writes a starter game.
    """
    from ..reporting.output.markup import render

    if names.find(game, [_NEW_GAME]):
        return _init_game(as_path(path or "my_game.py", "the new game"), preset)
    found = find_game(game)
    given = {}
    title = found.title
    if preset is not None:
        if not found.rules.presets():
            raise InputError(f"{found.name} has no presets.")
        given = found.rules.read({PRESET: preset})
        title = given[PRESET].capitalize()
    if isinstance(path, str | None) and not path:
        path = f"{given.get(PRESET, found.name.lower())}.toml"
    path = as_path(path, "the new experiment")
    text = render(
        "starter.toml",
        game=found,
        game_spec=json.dumps(game_spec(found, path.parent), ensure_ascii=False),
        title=title,
        rules=_rule_lines(found.rules, given),
        sweep="".join(f"{key} = {typed(values)}\n" for key, values in found.starter.items()),
        name=quoted(one_line(path_word(Path(path.name)))),
    )
    return _write_new(path, text)


def _init_game(path: Path, preset: str | None) -> Path:
    from ..reporting.output.markup import render

    if path.suffix.lower() != ".py":
        raise InputError(f"a game is a Python file, so its name must end in .py, as in {path.with_suffix('.py')}.")
    if preset is not None:
        raise InputError("a new game has no presets.")
    name = "".join(re.findall(r"[^\W_]+", path.stem.title()))
    if not name.isidentifier() or keyword.iskeyword(name):
        name = "MyGame"
    file = json.dumps(quoted(path_word(Path(path.name))), ensure_ascii=False)[1:-1]  # it stands in a docstring
    return _write_new(path, render("starter_game.txt", name=name, file=file))


def _write_new(path: Path, text: str) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists already. Give another name.") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}.") from None
    return path
