"""A report's first page, which a browser, the terminal, a notebook and `findings` share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...store.records import RunRecord
from ..pictures import Picture
from ..rulebook import RuleText
from ..text_table import TextTable


@dataclass
class Page:
    """A verdict with its proof. Its parts are shown in this order."""

    verdict: list[str]  # at most two sentences
    warnings: list[str]
    rules: list[RuleText]
    tables: list[TextTable]
    assumed: str
    closer_look: RunRecord
    picture: Callable[[], Picture | None] = lambda: None  # it may need tallies, which a published result lacks
    cases: dict[str, TextTable] = field(default_factory=dict)  # scorecards, by their labels in the selector
    selector: str = ""  # what those are labels of
    first_case: str = ""
    further: list[TextTable] = field(default_factory=list)  # closed in a report, and printed in a terminal

    def __post_init__(self) -> None:
        self.rules = [each for each in self.rules if each.clauses]

    @property
    def answer(self) -> str:
        """The verdict as one text."""
        return " ".join(self.verdict)

    @property
    def findings(self) -> list[str]:
        """Its sentences, the verdict first."""
        rules = [f"{each.heading}: {' '.join(each.sentences)}" for each in self.rules]
        return [self.answer, *self.warnings, *rules, self.assumed]
