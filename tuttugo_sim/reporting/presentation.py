"""What a report needs to be told by the question that it answers."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from ..experiment.goals.targets import Quantity
from ..store.records import Study
from .pages.page import Page
from .tables.differences import of_own_cards
from .tables.runs import settings_table
from .tables.text_table import TextTable

if TYPE_CHECKING:
    from .figures.drawing import Plot


class Presentation(ABC):
    """What is said, tabled and drawn for one question. The defaults suit a list of runs.

    Figures are imported where they are drawn, since matplotlib is slow to load.
    """

    shows_how_it_plays = True  # the report takes a closer look at the main run
    is_one_run = False  # every figure of that run is shown, and not folded away
    always_prints_details = False  # even when a report has them

    @abstractmethod
    def page(self, study: Study) -> Page:
        """The first page, with the verdict."""

    def tables(self, study: Study) -> list[TextTable]:
        """The tables behind the first page, with their intervals."""
        return [settings_table(study)]

    def details(self, study: Study) -> list[TextTable]:
        """The tables that are worth a glance in a terminal or a notebook."""
        own_cards = of_own_cards(study) if study.own_cards else []
        return self.tables(study) + own_cards

    def plots(self, study: Study) -> list["Plot"]:
        """The figures about the study as a whole."""
        from .figures import of_sweep

        return of_sweep.of_runs(study)

    def metric_plot(self, study: Study, quantity: Quantity) -> "Plot":
        """One metric across the runs."""
        from .figures import of_sweep

        return of_sweep.run_by_run(study, quantity)
