"""What every question provides."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..base.aliases import Json
from ..experiment.spec import Experiment
from ..play.work import Dispatcher
from ..reporting.pages import change
from ..reporting.pages.page import Page
from ..store.records import Row
from ..store.study import Answer, Study


class Task(NamedTuple):
    """A question whose input has been checked, and the work that answers it."""

    experiment: Experiment
    work: Callable[[Dispatcher], Answer]


class Question:
    """A kind of result. Its name is the `kind` that the result is stored under."""

    name: str
    stores_experiment = True  # as experiment.toml, from which its folder can be filled again
    paths_in_command = 0  # how many paths follow its name on the command line

    is_one_run = False  # its answer is a `Run`
    heads_the_index = False

    def page(self, study: Study) -> Page:
        """The first page of its report, with the verdict."""
        return change.page(study)

    def summary(self, study: Study) -> Iterator[Row]:
        """The rows of summary.csv."""
        for run in study.runs:
            for figure in run.figures:
                yield Row(run.setting, figure, run.games or 0)

    def met(self, study: Study) -> bool | None:
        """Whether the result passes its targets. None if this question is not such a test."""
        return None

    def to_json(self, study: Study) -> Json:
        """This question's part of what `--json` prints."""
        found: Json = {"runs": [run.to_json() for run in study.runs]}
        if study.rows:
            found["changes"] = study.changes()
        if study.recommendations:
            found["recommendations"] = study.recommendations_as_json()
        return found
