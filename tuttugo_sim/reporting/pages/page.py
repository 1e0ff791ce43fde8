"""A report's first page, which the terminal, a notebook and `findings` share."""

from dataclasses import dataclass, field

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
    more: list[str] = field(default_factory=list)
    effects: dict[str, str] = field(default_factory=dict)  # more of a sweep, each with the name of any plot of it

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
    def doubts(self) -> list[tuple[str, str]]:
        """The headings and texts that stand below it."""
        return [("One caveat", self.caveat)] if self.caveat else []

    @property
    def findings(self) -> list[str]:
        """All of it as sentences, the verdict first."""
        parts = map(": ".join, self.consequences + self.doubts)
        return list(dict.fromkeys([self.answer, *parts, *self.more, *self.effects]))
