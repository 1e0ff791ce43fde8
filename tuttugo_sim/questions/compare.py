"""What did my change do?"""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..analysis import compare, quotes
from ..base.aliases import Typed
from ..base.errors import InputError
from ..reporting.pages import comparison
from ..reporting.tables import differences
from ..store.records import Row, Study
from .question import Question, Task

if TYPE_CHECKING:
    from ..reporting.figures.drawing import Plot


class Compare(Question):
    """Sets two sides against each other. Each is rules to play, or a result."""

    name = "compare"
    page = staticmethod(comparison.page)
    tables = staticmethod(differences.of_compare)
    stores_experiment = False
    paths_in_command = 2
    always_prints_details = True

    def prepare(self, sources: list[compare.Source], keys: Typed) -> Task:
        """Refuses bad input at once. `keys` hold for both sides."""
        if any(isinstance(side, Study) and side.kind == self.name for side in sources):
            raise InputError("a side is itself a comparison. Give the results or the rules that it compared.")
        sides, experiment = compare.prepare(sources, keys)
        quotes.refuse_references(experiment, self.name)
        return Task(experiment, partial(compare.compare, sides, experiment))

    def summary(self, study: Study) -> Iterator[Row]:
        yield from super().summary(study)
        yield from study.rows

    def met(self, study: Study) -> bool | None:
        verdicts = [run.met for run in study.runs if run.met is not None]  # those of side B
        return all(verdicts) if verdicts else None

    def plots(self, study: Study) -> list["Plot"]:
        from ..reporting.figures import of_study

        return of_study.of_compare(study)
