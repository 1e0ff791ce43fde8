"""Command lines that messages and reports give the user to copy."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..base.rules import Rules
from ..base.values import unmistakable
from ..measure.wording import typed
from ..plugins.plugin import Plugin


def command_line(*words: str, flags: Iterable[tuple[str, object]] = ()) -> str:
    return shlex.join(["tuttugo-sim", *words, *(word for key, value in flags for word in (f"--{key}", str(value)))])


def path_word(path: Path) -> str:
    """A path that a command will not take for an option, or for the home folder."""
    text = path.as_posix()
    return f"./{text}" if text.startswith(("-", "~")) else text


def spec_word(plugin: Plugin) -> str:
    """A designer's parameter that is 2 by default would ask whether 1.125 means 1125."""
    file, colon, call = plugin.spec.rpartition(":")
    return file + colon + unmistakable(call) if plugin.file else plugin.spec


def rule_flags(changes: Mapping[str, object], plugins: Sequence[Plugin]) -> list[tuple[str, object]]:
    sets = (("set", f"{key}={typed(value)}") for key, value in changes.items())
    return [*sets, *((plugin.naming.option, plugin.with_place(spec_word(plugin))) for plugin in plugins)]


def command_for(command: str, name: str, rules: Rules, plugins: Sequence[Plugin], /, **options: object) -> str:
    flags = rule_flags(rules.given(), plugins)
    return command_line(command, name, flags=[*flags, *options.items()])
