"""The kinds of key that an experiment can vary.

Settings and stored results name a key by its text, such as `policy.2.bank_at`. An axis carries its key as data, and
`parse_key` gives the same data for a column of a stored result.
"""

from dataclasses import dataclass

from ...plugins.house.rule import HouseRule
from ...plugins.policy import Policy

VARIANT = "variant"
POLICIES = Policy.naming.key
HOUSE_RULES = HouseRule.naming.key


@dataclass(frozen=True)
class RuleKey:
    """A rule, such as `goal`, or a numbered part of one, such as a list's element `head_start.2`."""

    rule: str
    element: int | None = None  # from 1

    def __str__(self) -> str:
        if self.element is None:
            return self.rule
        return f"{self.rule}.{self.element}"


@dataclass(frozen=True)
class PolicyParameter:
    """A parameter of every policy that has it (`policy.bank_at`), or of some seats alone (`policy.last.bank_at`)."""

    parameter: str
    place: str = ""  # a seat's number, `last` or `others`

    def __str__(self) -> str:
        if self.place:
            return f"policy.{self.place}.{self.parameter}"
        return f"policy.{self.parameter}"


@dataclass(frozen=True)
class HouseRuleParameter:
    """A parameter of one house rule, such as `house_rule.jackpot.percent`."""

    rule: str
    parameter: str

    def __str__(self) -> str:
        return f"house_rule.{self.rule}.{self.parameter}"


# A plain text is a key whose values replace something whole: `policies`, `house_rules` or `variant`.
SweptKey = RuleKey | PolicyParameter | HouseRuleParameter | str


def parse_key(text: str) -> SweptKey:
    """The key that a setting's column stands for. It is the inverse of `str`, so the text must be properly spelt."""
    match text.split("."):
        case [name] if name in (VARIANT, POLICIES, HOUSE_RULES):
            return name
        case ["policy", parameter]:
            return PolicyParameter(parameter)
        case ["policy", place, parameter]:
            return PolicyParameter(parameter, place)
        case ["house_rule", rule, parameter]:
            return HouseRuleParameter(rule, parameter)
        case [*rule, element] if element.isdigit():
            return RuleKey(".".join(rule), int(element))
    return RuleKey(text)
