"""The keys that a solver supports, declared so that it never ignores one in silence."""

from typing import TypeVar

from ...base.aliases import Keys
from ...base.errors import InputError, shown
from ...base.rules import Rules

R = TypeVar("R", bound=Rules)


class SupportedKeys:
    """The keys that a solver follows, and those that it knowingly leaves out. Any other must be at its default.

    Each list is given as names with spaces between. The name of a family of keys stands for all its entries.
    """

    def __init__(self, solver: str, follows: str, leaves_out: str = "") -> None:
        self.solver = solver  # as a message names it
        self.follows = follows.split()
        self.leaves_out = leaves_out.split()

    def refuse_others(self, changed: Keys) -> None:
        """Refuses any of these changes from the defaults that is to another key."""
        for name, value in changed.items():
            if not _among(name, self.follows + self.leaves_out):
                raise InputError(f"{self.solver} does not follow {name} = {shown(value)}.", name)

    def check(self, rules: Rules) -> None:
        """Refuses rules that change another key."""
        self.refuse_others(rules.differences(type(rules)()))

    def followed(self, rules: R, **fixed: object) -> R:
        """The rules with what is left out at its default, or as `fixed`. Equal ones can share one solution."""
        self.check(rules)
        values = {key: value for key, value in rules.flat().items() if _among(key, self.follows)}
        return rules.build(values | fixed)


def _among(key: str, declared: list[str]) -> bool:
    family = key.partition(".")[0]
    return key in declared or family in declared
