"""Command lines that messages and reports give the user to copy."""

import shlex
from collections.abc import Sequence

from ..base.rules import Rules
from ..measure.wording import typed
from ..plugins.policy import Policy


def command_for(command: str, name: str, rules: Rules, policies: Sequence[Policy], /, **options: object) -> str:
    pairs = [("set", f"{key}={typed(value)}") for key, value in rules.differences(type(rules)()).items()]
    pairs += [*(("policy", policy.spec) for policy in policies), *((key, str(each)) for key, each in options.items())]
    return shlex.join(["tuttugo-sim", command, name, *(word for key, value in pairs for word in (f"--{key}", value))])
