"""The functions that list what can be changed, and start an experiment from it."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..base.errors import InputError
from ..base.files import as_path, reason
from ..base.rules import PRESET, Family, Rules, keys_of
from ..base.text import one_line
from ..engine.commands import path_word
from ..games import find_game
from ..measure.wording import typed
from ..plugins.policy import MISTAKES
from .answering import Place

if TYPE_CHECKING:
    import pandas as pd


def _groups(model: type[Rules]) -> dict[str, str]:
    """The heading that each key is under."""
    groups, heading = {}, ""
    for name in keys_of(model):
        groups[name] = heading = model.headings.get(name, heading)
    return groups


def rule_rows(game: str) -> list[dict[str, Any]]:
    model = find_game(game).rules
    defaults, groups = model().flat(), _groups(model)
    return [
        {"key": name, "default": defaults.get(name, {}), "allowed": key.kind.allowed, "meaning": key.meaning}
        | {"ruling": key.ruling, "group": groups[name]}
        for name, key in keys_of(model).items()
    ]


def entry_rows(game: str) -> list[dict[str, Any]]:
    """The keys whose names the user makes up, with their defaults in words."""
    families = {name: key for name, key in keys_of(find_game(game).rules).items() if isinstance(key.kind, Family)}
    return [
        {"key": f"{name}.{form}", "default": default, "allowed": key.kind.allowed, "meaning": key.meaning}
        | {"ruling": key.ruling, "group": family.meaning.capitalize()}
        for name, family in families.items()
        if isinstance(family.kind, Family)
        for form, (key, default) in family.kind.described().items()
    ]


def preset_rows(game: str) -> list[dict[str, Any]]:
    presets = find_game(game).rules.presets().items()
    return [{"preset": name, "title": preset.title, "rules": preset.keys} for name, preset in presets]


def policy_rows(game: str) -> list[dict[str, Any]]:
    return [
        {"policy": each.name, "parameters": each.parameters | ({MISTAKES: 0} if each.takes_mistakes else {})}
        | {"does": each.doc}
        for each in find_game(game).built_in
    ]


def rules(game: str) -> "pd.DataFrame":
    """Every key of a game: key, default, allowed, meaning, ruling, group."""
    import pandas as pd

    return pd.DataFrame(rule_rows(game))


def policies(game: str) -> "pd.DataFrame":
    """A game's built-in policies, the default first: policy, parameters, does."""
    import pandas as pd

    return pd.DataFrame(policy_rows(game))


def _rule_lines(model: type[Rules], given: dict[str, Any]) -> list[str]:
    """Every key with its default, behind a # unless it was given."""
    lines, values = [], model.build(given).flat()
    for name, key in keys_of(model).items():
        lines += ["", f"# {model.headings[name]}"] if name in model.headings else []
        if isinstance(key.kind, Family):
            lines.append(f"# {key.meaning.capitalize()} are written like this: {name}.{key.kind.example}")
        for each, value in ((each, value) for each, value in values.items() if f"{each}.".startswith(f"{name}.")):
            text = f'"{value}"' if isinstance(value, str) else typed(value)
            lines.append(f"{'' if each in given else '# '}{each} = {text}  # {model.key(each).meaning}")
    return lines


def init(game: str, path: Place | None = None, *, preset: str | None = None) -> Path:
    """Writes a commented starter experiment, by default to GAME.toml or PRESET.toml. It never replaces a file."""
    from ..reporting.markup import render

    found = find_game(game)
    if preset is not None and not found.rules.presets():
        raise InputError(f"{found.name} has no presets.")
    given = {} if preset is None else found.rules.read({PRESET: preset})
    is_unnamed = path is None or (isinstance(path, str) and not path)
    path = as_path(f"{given.get(PRESET, found.name)}.toml" if is_unnamed else path, "the new experiment")
    text = render(
        "starter.toml",
        game=found,
        title=given[PRESET].capitalize() if given else found.title,
        rules=_rule_lines(found.rules, given),
        sweep="".join(f"{key} = {typed(values)}\n" for key, values in found.starter.items()),
        name=shlex.quote(one_line(path_word(Path(path.name)))),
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
