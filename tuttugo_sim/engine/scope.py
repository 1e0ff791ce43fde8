"""What a solver knows of the rules, so that it never ignores a key in silence."""

from collections.abc import Mapping
from typing import TypeVar

from ..base.errors import InputError, shown
from ..base.rules import Rules

R = TypeVar("R", bound=Rules)


class Scope:
    """The names that a solver follows, and those that it knowingly leaves out. Any other must be at its default."""

    def __init__(self, solver: str, follows: str, leaves_out: str = "") -> None:
        self.solver, self.follows, self.leaves_out = solver, follows.split(), leaves_out.split()

    def refuse_others(self, changed: Mapping[str, object]) -> None:
        for name, value in changed.items():
            if not _among(name, self.follows + self.leaves_out):
                raise InputError(f"{self.solver} does not follow {name} = {shown(value)}.", name)

    def check(self, rules: Rules) -> None:
        self.refuse_others(rules.differences(type(rules)()))

    def followed(self, rules: R, **fixed: object) -> R:
        """The rules with what is left out at its default, or as `fixed`. Equal ones can share one solution."""
        self.check(rules)
        return rules.build({key: value for key, value in rules.flat().items() if _among(key, self.follows)} | fixed)


def _among(key: str, declared: list[str]) -> bool:
    """A family's name stands for all its entries."""
    return key in declared or key.partition(".")[0] in declared
