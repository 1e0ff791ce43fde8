"""Command lines that messages and reports give the user to copy."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..base.rules import Rules
from ..base.values import unmistakable
from ..measure.wording import typed
from ..plugins.policy import Policy


def command_line(*words: str, flags: Iterable[tuple[str, object]] = ()) -> str:
    return shlex.join(["tuttugo-sim", *words, *(word for key, value in flags for word in (f"--{key}", str(value)))])


def path_word(path: Path) -> str:
    """A path that a command will not take for an option, or for the home folder."""
    text = path.as_posix()
    return f"./{text}" if text.startswith(("-", "~")) else text


def spec_word(policy: Policy) -> str:
    """A designer's parameter that is 2 by default would ask whether 1.125 means 1125."""
    file, colon, call = policy.spec.rpartition(":")
    return file + colon + unmistakable(call) if policy.file else policy.spec


def rule_flags(changes: Mapping[str, object], policies: Sequence[Policy]) -> list[tuple[str, object]]:
    sets = (("set", f"{key}={typed(value)}") for key, value in changes.items())
    return [*sets, *(("policy", spec_word(policy)) for policy in policies)]


def command_for(command: str, name: str, rules: Rules, policies: Sequence[Policy], /, **options: object) -> str:
    flags = rule_flags(rules.given(), policies)
    return command_line(command, name, flags=[*flags, *options.items()])
