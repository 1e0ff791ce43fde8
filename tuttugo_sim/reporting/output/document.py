"""What a report says, in order, before it is set as HTML or Markdown."""

from dataclasses import dataclass, field, replace

from ...measure.wording import setting_text
from ...store.records import Example, Study
from ..figures.of_run import run_plots
from ..figures.of_study import of_own_cards
from ..figures.style import Plot
from ..findings.notes import notes
from ..pages import own_cards
from ..pages.page import Page
from ..phrases.keys import where_phrase
from ..presentation import Presentation
from ..tables import own_cards as card_worth
from ..tables import runs as grids
from ..tables.text_table import TextTable
from .footer import footer
from .summary import filled_summary

_ROWS_OF_A_PAGE = 13
_TALLEST_EXHIBIT = 6  # inches; a taller figure would shrink past reading
_OPEN_ROWS = 16
_LINES_OF_A_SHEET, _LINES_OF_A_FIGURE = 38, 20
_LETTERS_OF_A_LINE, _LETTERS_OF_A_ROW = 75, 50  # in a wide typeface


@dataclass
class Section:
    heading: str
    text: str = ""
    markdown: str = ""  # the designer's
    points: list[str] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    grids: list[TextTable] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    folded: list[TextTable] = field(default_factory=list)  # for looking things up
    command: str = ""
    command_in_folder: bool = False

    @property
    def anchor(self) -> str:
        """As a git host makes it."""
        return "".join(each for each in self.heading.lower().replace(" ", "-") if each.isalnum() or each == "-")

    def __bool__(self) -> bool:
        return any((self.markdown, self.points, self.plots, self.grids, self.examples, self.folded))


@dataclass
class Document:
    title: str
    page: Page
    figure: Plot | None  # in place of the page's table
    basis: str
    sections: list[Section]

    @property
    def is_dense(self) -> bool:
        """Whether the first page needs smaller type to fit one sheet."""
        page, exhibit = self.page, self.page.exhibit
        texts = (self.title, page.answer, page.against, page.price, page.caveat, self.basis, *exhibit.notes)
        rows = sum(sum(map(len, row)) // _LETTERS_OF_A_ROW + 1 for row in (exhibit.header, *exhibit.rows))
        lines = sum(len(text) // _LETTERS_OF_A_LINE + 1 for text in texts)
        return lines + (_LINES_OF_A_FIGURE if self.figure else rows) > _LINES_OF_A_SHEET

    @property
    def plots(self) -> list[Plot]:
        return [*filter(None, [self.figure]), *(plot for section in self.sections for plot in section.plots)]


def _with_intervals(study: Study, presentation: Presentation) -> Section:
    if presentation.is_one_run:
        tables = [grids.figures_table(study, study.main, "Every figure")]
    else:
        tables = presentation.tables(study)
    text = "± or a range gives a 95% interval: how far luck alone could have moved a figure. summary.csv has them all."
    short, long = (
        [each for each in tables if (len(each.rows) <= _OPEN_ROWS) == is_short] for is_short in (True, False)
    )
    return Section("The figures in full", text if study.main.games else "", grids=short, folded=long)


def _close_look(study: Study, presentation: Presentation, plots: list[Plot], page: Page) -> list[Section]:
    run, tables = study.main, study.tables_of(study.main)
    folded = [] if presentation.is_one_run else [grids.figures_table(study, run, "Every figure")]
    folded += [replace(grids.curve_table(each), title=f"The table: {each.title}") for each in tables]
    counts = grids.figures_table(study, run, "How often each rule comes into play", study.game.frequencies)
    where = where_phrase(study, run.setting) if study.is_swept else ""
    play = Section("A closer look", f"How the game plays{where}.", plots=plots, folded=folded)
    card = [grid for grid in ([grids.card_table(study.card)] if study.card else []) if grid != page.exhibit]
    at_table = Section("At the table", folded=[*([counts] if counts.rows else []), *card], examples=study.examples)
    return [play, at_table] if presentation.shows_how_it_plays else [at_table]


def _own_cards(study: Study, page: Page) -> list[Section]:
    if not study.own_cards:
        return []
    points = [each.text for each in own_cards.findings(study) if each.text != page.answer]
    folded = [card_worth.summary_table(study), card_worth.detail_table(study)]
    return [Section("What each own card is worth", points=points, plots=of_own_cards(study), folded=folded)]


def _variants(study: Study) -> list[str]:
    variants = study.experiment.get("variants", {})
    return [f'The variant "{name}" has {setting_text(keys) or "the base rules"}.' for name, keys in variants.items()]


def _rulings(study: Study) -> list[str]:
    rules = map(study.rules_of, (study.main, *study.runs[: grids.MOST_ROWS]))
    return list(dict.fromkeys(f"Ruling: {ruling}" for each in rules for ruling in study.game.rulings(each)))


def _basis(study: Study) -> list[Section]:
    specs = list(dict.fromkeys(spec for run in (study.main, *study.runs[: grids.MOST_ROWS]) for spec in run.specs))
    seeds = ", ".join(dict.fromkeys(str(run.seed) for run in study.runs if run.seed is not None))
    facts = [f"Policies: {', '.join(specs[:12])}{' and more' if len(specs) > 12 else ''}."]
    facts += [f"Seed: {seeds}."] if seeds else []
    facts.append(f"Made with {', '.join(f'{name} {version}' for name, version in study.versions.items())}.")
    return [
        Section(
            "What was assumed",
            points=[*_variants(study), *notes(study), *_rulings(study)],
            grids=[*grids.house_rules_tables(study), *grids.own_definitions_tables(study)],
            folded=[grids.rules_table(study), grids.definitions_table(study.game, study.main)],
        ),
        Section("To reproduce it", points=facts, command=study.command, command_in_folder=study.command_in_folder),
    ]


def document(study: Study, presentation: Presentation) -> Document:
    whole = presentation.page(study)
    page = replace(whole, exhibit=whole.exhibit.abridged(_ROWS_OF_A_PAGE))
    across = [plot for plot in presentation.plots(study) if not plot.is_extra]
    close = [plot for plot in run_plots(study, study.main) if f"{plot.name}_by_setting" not in [p.name for p in across]]
    fitting = (plot for plot in across or close if plot.height * len(plot.panels) <= _TALLEST_EXHIBIT)
    figure = next((plot for plot in fitting if plot.name == page.figure), None)
    across, close = ([plot for plot in each if plot is not figure] for each in (across, close))
    drawn = {plot.name for plot in (*across, figure) if plot}
    points = [each.text for each in dict.fromkeys(page.more) if each.figure not in drawn]
    sections = [
        Section("The designer's summary", markdown=filled_summary(study)),
        Section("What else the games show", points=points, plots=across),
        *_own_cards(study, page),
        _with_intervals(study, presentation),
        *_close_look(study, presentation, close, page),
        *_basis(study),
    ]
    return Document(study.title, page, figure, footer(study, page), list(filter(None, sections)))
