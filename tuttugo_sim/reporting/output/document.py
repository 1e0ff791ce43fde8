"""What a report says, in order, before it is set as HTML or Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...base.containers import distinct
from ...base.rules import PLAYERS, PRESET
from ...measure.wording import counted, listed, setting_text
from ...store.records import Example, Study
from ..figures.drawing import Plot
from ..figures.of_run import run_plots
from ..figures.of_study import of_own_cards
from ..findings.notes import notes
from ..pages import own_cards
from ..pages.page import Page
from ..phrases.keys import value_phrase, where_phrase
from ..presentation import Presentation
from ..tables import assumptions, differences
from ..tables.runs import MOST_ROWS, card_table, curve_table, figures_table
from ..tables.text_table import TextTable
from .summary import filled_summary

_ROWS_OF_A_PAGE = 13
_TALLEST_EXHIBIT = 6  # inches; a taller figure would shrink past reading
_MOST_POLICIES = 12


@dataclass
class Section:
    """A part of the report after its first page. The templates show its fields in this order."""

    heading: str
    text: str = ""
    markdown: str = ""  # the designer's
    points: Sequence[str] = ()
    plots: Sequence[Plot] = ()
    tables: Sequence[TextTable] = ()  # a long one is folded, and one with no rows is left out
    examples: Sequence[Example] = ()

    def __bool__(self) -> bool:
        return any((self.markdown, self.points, self.plots, self.examples, *(table.rows for table in self.tables)))


@dataclass
class Document:
    """A whole report."""

    study: Study  # for its title, and for its command, which ends the last section
    page: Page
    figure: Plot | None  # in place of the page's table
    footer: str  # of the first page
    sections: list[Section]

    @property
    def plots(self) -> list[Plot]:
        """Its figures, in order."""
        later = [plot for section in self.sections for plot in section.plots]
        return [self.figure, *later] if self.figure else later


def document(study: Study, presentation: Presentation) -> Document:
    """The report of a study. Sections that would be empty are left out."""
    page = presentation.page(study)
    page.exhibit = page.exhibit.abridged(_ROWS_OF_A_PAGE)
    of_study = {plot.name: plot for plot in presentation.plots(study) if not plot.is_extra}
    of_run = {plot.name: plot for plot in run_plots(study, study.main) if f"{plot.name}_by_setting" not in of_study}
    candidates = of_study or of_run
    figure = candidates.get(page.figure)
    if figure and figure.height * len(figure.panels) <= _TALLEST_EXHIBIT:
        del candidates[page.figure]
    else:
        figure = None

    sections = [
        Section("The designer's summary", markdown=filled_summary(study)),
        Section("What else the games show", points=page.further, plots=list(of_study.values())),
    ]
    if study.own_cards:
        sections.append(_own_cards(study))
    sections.append(_figures_in_full(study, presentation))
    if presentation.shows_how_it_plays:
        sections.append(_closer_look(study, presentation, list(of_run.values())))
    sections += [_at_the_table(study), _assumed(study), _to_reproduce(study)]
    return Document(study, page, figure, _footer(study, page), list(filter(None, sections)))


def _footer(study: Study, page: Page) -> str:
    """What was played, and the terms that the first page uses."""
    main = study.main
    played = study.game.title
    if all(run.players == main.players for run in study.runs):
        played += f" for {value_phrase(study, PLAYERS, main.players)}"
    preset, *others = {run.rules.get(PRESET) for run in study.runs}
    if preset and not others and preset != study.game.rules().flat().get(PRESET):
        played += f" with {value_phrase(study, PRESET, preset)}"
    games = counted(sum(run.games or 0 for run in study.runs), "simulated game")
    basis = f"from {games}. Luck could have moved a figure's last digit." if main.games else "solved exactly."
    labels = page.exhibit.header + [row[0] for row in page.exhibit.rows]
    said = " ".join([page.answer, page.against, page.price, page.caveat, *labels]).lower()
    terms = [meaning for term, meaning in study.game.words.terms.items() if term in said]
    return " ".join([f"{played}, {basis}", *terms])


def _own_cards(study: Study) -> Section:
    points = [card.finding for card in own_cards.cards_of(study)]
    tables = differences.of_own_cards(study)
    return Section("What each own card is worth", points=points, plots=of_own_cards(study), tables=tables)


def _figures_in_full(study: Study, presentation: Presentation) -> Section:
    tables = [figures_table(study, "Every figure")] if presentation.is_one_run else presentation.tables(study)
    text = "± or a range gives a 95% interval: how far luck alone could have moved a figure. summary.csv has them all."
    return Section("The figures in full", text if study.main.games else "", tables=tables)


def _closer_look(study: Study, presentation: Presentation, plots: list[Plot]) -> Section:
    tables = [] if presentation.is_one_run else [figures_table(study, "Every figure")]
    tables += map(curve_table, study.tables_of(study.main))
    where = where_phrase(study, study.main.setting) if study.is_swept else ""
    return Section("A closer look", f"How the game plays{where}.", plots=plots, tables=tables)


def _at_the_table(study: Study) -> Section:
    tables = [figures_table(study, "How often each rule comes into play", study.game.frequencies)]
    if study.card:
        tables.append(card_table(study.card))
    return Section("At the table", tables=tables, examples=study.examples)


def _assumed(study: Study) -> Section:
    variants = study.experiment.get("variants", {})
    points = [f'The variant "{name}" has {setting_text(keys) or "the base rules"}.' for name, keys in variants.items()]
    points += notes(study)
    runs = study.main_first[:MOST_ROWS]
    points += distinct(f"Ruling: {ruling}" for run in runs for ruling in study.game.rulings(study.rules_of(run)))
    return Section("What was assumed", points=points, tables=assumptions.tables(study))


def _to_reproduce(study: Study) -> Section:
    specs = distinct(spec for run in study.main_first[:MOST_ROWS] for spec in run.specs)
    points = [f"Policies: {listed(specs, _MOST_POLICIES)}."]
    seeds = distinct(str(run.seed) for run in study.runs if run.seed is not None)
    if seeds:
        points.append(f"Seed: {listed(seeds)}.")
    points.append(f"Made with {', '.join(map(' '.join, study.versions.items()))}.")
    return Section("To reproduce it", points=points)
