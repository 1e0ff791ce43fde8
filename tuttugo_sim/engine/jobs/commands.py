"""Command lines that messages and reports give the user to paste.

A report is read on any system, so they are written to mean the same in sh, cmd and PowerShell: with double quotes,
forward slashes and no comment.
"""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...base.aliases import Keys
from ...base.rules import Rules
from ...base.values import unmistakable
from ...measure.wording import typed
from ...plugins.plugin import Plugin

Flag = tuple[str, object]  # an option without its dashes, and its value

_NEEDS_NO_QUOTES = re.compile(r"[\w+=:./-]+")
_SPECIAL_TO_SH = re.compile(r'["$`!]|\\\\|\\$')  # even within double quotes


def quoted(word: str) -> str:
    """A word as a shell must be given it. The rare one that no quoting suits everywhere is quoted for this system."""
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    if _SPECIAL_TO_SH.search(word) and sys.platform != "win32":
        return shlex.quote(word)
    return '"' + word.replace('"', '\\"') + '"'


def command_line(*words: str, flags: Iterable[Flag] = ()) -> str:
    """The command with these words after the program's name, and then each flag with its value."""
    line = ["tuttugo-sim", *words]
    for flag, value in flags:
        line += [f"--{flag}", str(value)]
    return " ".join(map(quoted, line))


def command_words(command: str) -> list[str]:
    """The words that `command_line` made a command of."""
    return shlex.split(command)[1:]


def command_for(command: str, game: str, rules: Rules, plugins: Sequence[Plugin], /, **options: object) -> str:
    """The command that asks a question about these rules, policies and other plugins."""
    return command_line(command, game, flags=[*rule_flags(rules.given(), plugins), *options.items()])


def rule_flags(changes: Keys, plugins: Sequence[Plugin]) -> list[Flag]:
    """A `--set` for each changed rule, and each plugin's own option."""
    flags: list[Flag] = [("set", f"{key}={typed(value)}") for key, value in changes.items()]
    for plugin in plugins:
        flags.append((plugin.naming.option, plugin.with_place(spec_word(plugin))))
    return flags


def path_word(path: Path) -> str:
    """A path that a command will not take for an option, or for the home folder."""
    text = path.as_posix()
    if text.startswith(("-", "~")):
        return f"./{text}"
    return text


def spec_word(plugin: Plugin) -> str:
    """A plugin's spec, with numbers that cannot be misread: a whole parameter would ask whether 1.125 means 1125."""
    if not plugin.file:
        return plugin.spec
    file, _, call = plugin.spec.rpartition(":")
    return f"{file}:{unmistakable(call)}"
