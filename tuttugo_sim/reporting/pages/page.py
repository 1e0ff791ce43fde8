"""A report's first page, which the terminal, a notebook and `findings` share."""

from dataclasses import dataclass, field

from ...base.containers import distinct
from ..tables.text_table import TextTable


@dataclass
class Page:
    """A verdict with its proof, and the further findings that the later pages list."""

    verdict: list[str]  # at most two sentences
    exhibit: TextTable
    figure: str = ""  # the name of a plot that stands in for the exhibit where plots can be shown
    base: str = "the printed rules"
    against: str = ""  # these three follow a colon
    price: str = ""
    caveat: str = ""
    more: list[str] = field(default_factory=list)  # it may repeat the verdict

    @property
    def answer(self) -> str:
        """The verdict as one text."""
        return " ".join(self.verdict)

    @property
    def consequences(self) -> list[tuple[str, str]]:
        """The headings and texts that stand above the exhibit."""
        parts = ((f"Against {self.base}", self.against), ("The price", self.price))
        return [(heading, f"{text}.") for heading, text in parts if text]

    @property
    def doubt(self) -> str:
        """The line that stands below it."""
        return f"One caveat: {self.caveat}"

    @property
    def further(self) -> list[str]:
        """The findings that the verdict does not hold, each once."""
        return [each for each in distinct(self.more) if each not in self.verdict]

    @property
    def findings(self) -> list[str]:
        """All of it as sentences, the verdict first."""
        return [self.answer, *map(": ".join, self.consequences), self.doubt, *self.further]
