"""What a report says, in order, before it is set as HTML or Markdown."""

from dataclasses import dataclass, field, replace

from ..measure.wording import counted, setting_text
from ..store.records import Example, Study
from . import card_worth, grids
from .by_question import PRESENTATIONS
from .figures.of_run import run_plots
from .figures.of_study import of_own_cards
from .figures.style import Plot
from .findings import notes
from .grids import Grid


@dataclass
class Section:
    heading: str
    text: str = ""
    points: list[str] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    folded: list[Grid] = field(default_factory=list)  # for looking things up
    command: str = ""


@dataclass
class Document:
    title: str
    subtitle: str
    sections: list[Section]


def _subtitle(study: Study) -> str:
    if not study.main.games:
        return f"{study.game.title}, solved exactly."
    games = counted(sum(run.games or 0 for run in study.runs), "simulated game")
    return (
        f"{study.game.title}, from {games}. After a figure, ± or a range in brackets gives its 95% interval: "
        f"how far luck alone could have moved it."
    )


def _close_look(study: Study) -> list[Section]:
    run, tables = study.main, study.tables_of(study.main)
    behind = [grids.table_grid(table) for table in tables if not table.counts_events]
    folded = [grids.figures_grid(study, run, "Every figure")]
    folded += [replace(grid, title=f"The table: {grid.title}") for grid in behind]
    heading = f"A closer look at {run.name}" if run.name else "How the game plays"
    play = Section(heading, f"{grids.run_title(study, run)}.", plots=run_plots(study, run), folded=folded)
    counts = grids.figures_grid(study, run, "How often each rule comes into play", study.game.frequencies)
    events = [counts] if counts.rows else []
    events += [grids.table_grid(table) for table in tables if table.counts_events]
    advice = [grids.card_grid(study.card)] if study.card else []
    at_table = Section("At the table", grids=events + advice, examples=study.examples)
    looks = [] if study.question.ranks_policies else [play]
    return looks + ([at_table] if at_table.grids or study.examples else [])


def _own_cards(study: Study) -> list[Section]:
    if not study.own_cards:
        return []
    section = Section("What each own card is worth", points=card_worth.sentences(study), plots=of_own_cards(study))
    return [replace(section, grids=[card_worth.summary_grid(study)], folded=[card_worth.detail_grid(study)])]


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
            grids=[*grids.house_rules_grids(study), *grids.own_definitions_grids(study), grids.rules_grid(study)],
            folded=[grids.definitions_grid(study.game, study.main)],
        ),
        Section("To reproduce it", points=facts, command=study.command),
    ]


def document(study: Study) -> Document:
    presentation = PRESENTATIONS[study.question]
    sections = [
        Section("Findings", points=presentation.findings(study)),
        Section("The figures", plots=presentation.plots(study), grids=presentation.grids(study)),
    ]
    return Document(study.title, _subtitle(study), sections + _own_cards(study) + _close_look(study) + _basis(study))
