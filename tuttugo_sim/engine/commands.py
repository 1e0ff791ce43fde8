"""Command lines that messages and reports give the user to copy."""

import shlex
from collections.abc import Iterable, Mapping, Sequence

from ..base.rules import Rules
from ..measure.wording import typed
from ..plugins.policy import Policy


def command_line(*words: str, flags: Iterable[tuple[str, object]] = ()) -> str:
    return shlex.join(["tuttugo-sim", *words, *(word for key, value in flags for word in (f"--{key}", str(value)))])


def rule_flags(changes: Mapping[str, object], policies: Sequence[Policy]) -> list[tuple[str, object]]:
    sets = (("set", f"{key}={typed(value)}") for key, value in changes.items())
    return [*sets, *(("policy", policy.spec) for policy in policies)]


def command_for(command: str, name: str, rules: Rules, policies: Sequence[Policy], /, **options: object) -> str:
    flags = rule_flags(rules.differences(type(rules)()), policies)
    return command_line(command, name, flags=[*flags, *options.items()])
