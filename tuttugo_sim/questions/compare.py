"""What did my change do?"""

from collections.abc import Iterator
from functools import partial

from ..analysis import compare, quotes
from ..base.aliases import Typed
from ..base.errors import InputError
from ..store.records import Row
from ..store.study import Study
from .question import Question, Task


class Compare(Question):
    """Sets two sides against each other. Each is rules to play, or a result."""

    name = "compare"
    stores_experiment = False
    paths_in_command = 2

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
