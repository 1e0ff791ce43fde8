"""A report's first page, which the terminal, a notebook and `findings` share."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..tables.text_table import TextTable


class Finding(NamedTuple):
    text: str
    figure: str = ""  # the name of one whose title and labels say as much


@dataclass(frozen=True)
class Page:
    verdict: list[str]  # at most two sentences
    exhibit: TextTable
    figure: str = ""  # the name of one that stands in for the exhibit where figures can be shown
    base: str = "the printed rules"
    against: str = ""  # these three follow a colon
    price: str = ""
    caveat: str = ""
    more: list[Finding] = field(default_factory=list)  # for the pages after it

    @property
    def answer(self) -> str:
        return " ".join(self.verdict)

    @property
    def consequences(self) -> list[tuple[str, str]]:
        parts = ((f"Against {self.base}", self.against), ("The price", self.price))
        return [(heading, f"{text}.") for heading, text in parts if text]

    @property
    def doubts(self) -> list[tuple[str, str]]:
        return [("One caveat", self.caveat)] if self.caveat else []

    @property
    def findings(self) -> list[str]:
        parts = (f"{heading}: {text}" for heading, text in (*self.consequences, *self.doubts))
        return list(dict.fromkeys([self.answer, *parts, *(each.text for each in self.more)]))
