"""What a report says, in order, before it is set as HTML or Markdown."""

from dataclasses import dataclass, field

from ..core.wording import counted
from ..experiment.records import Example, Study
from . import grids
from .charts import study_charts
from .findings import findings, notes
from .grids import Grid
from .run_charts import run_charts
from .style import Chart


@dataclass
class Section:
    heading: str
    text: str = ""
    points: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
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


def _close_look(study: Study) -> Section:
    run = study.main
    return Section(
        f"A closer look at {run.name}" if run.name else "How the game plays",
        f"{grids.run_title(study, run)}.",
        charts=run_charts(study, run),
        grids=[grids.card_grid(study.card)] if study.card else [],
        folded=[grids.figures_grid(study, run, "Every figure"), *map(grids.table_grid, study.tables_of(run))],
    )


def _at_the_table(study: Study) -> Section:
    counts = grids.figures_grid(study, study.main, "How often each rule comes into play", study.game.frequencies)
    tables = [table for table in study.tables_of(study.main) if any(s.unit == "per game" for s in table.series)]
    return Section(
        "At the table", grids=[counts] * bool(counts.rows) + [*map(grids.table_grid, tables)], examples=study.examples
    )


def _basis(study: Study) -> list[Section]:
    specs = list(dict.fromkeys(spec for run in (study.main, *study.runs[: grids.MOST_ROWS]) for spec in run.specs))
    seeds = ", ".join(dict.fromkeys(str(run.seed) for run in study.runs if run.seed is not None))
    facts = [f"Policies: {', '.join(specs[:12])}{' and more' * (len(specs) > 12)}.", *[f"Seed: {seeds}."] * bool(seeds)]
    facts.append(f"Made with {', '.join(f'{name} {version}' for name, version in study.versions.items())}.")
    return [
        Section(
            "What was assumed",
            points=[*notes(study), *(f"Ruling: {ruling}" for ruling in study.game.rulings)],
            grids=[grids.rules_grid(study)],
            folded=[grids.definitions_grid(study.game, study.main)],
        ),
        Section("To reproduce it", points=facts, command=study.command),
    ]


def document(study: Study) -> Document:
    sections = [
        Section("Findings", points=findings(study)),
        Section("The figures", charts=study_charts(study), grids=grids.main_grids(study)),
    ]
    sections += [_close_look(study)] if study.kind != "tournament" else []
    sections += [at_table] if (at_table := _at_the_table(study)).grids or at_table.examples else []
    if study.kind == "tournament" and study.card:
        sections[1].grids.append(grids.card_grid(study.card))
    return Document(study.title, _subtitle(study), sections + _basis(study))
