"""What is closed below the first page, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..analysis.findings.settings import subjects
from ..analysis.scorecard.cases import Scorecard
from ..analysis.strategy.features import order_for
from ..base.containers import distinct
from ..measure.metrics import SHARE
from ..measure.statistics import exact
from ..measure.wording import estimate_text, listed, rounded, setting_text, typed
from ..store.records import Example, RunRecord
from ..store.study import Study
from . import pictures, tables
from .amounts import amount
from .assumptions import notes
from .names import phrase, where
from .pages.change import base_name
from .pages.page import Page
from .pages.verdicts import on_the_search
from .pictures import Picture
from .text_table import TextTable
from .words import say, words

_MOST_RUNS = 60  # whose rulings and code are listed


@dataclass
class Section:
    """One of them. The templates show its fields in this order."""

    heading: str
    points: Sequence[str] = ()
    pictures: Sequence[Picture] = ()
    tables: Sequence[TextTable] = ()  # one with no rows is left out
    examples: Sequence[Example] = ()

    def __bool__(self) -> bool:
        return any((self.points, self.pictures, self.examples, *(table.rows for table in self.tables)))


def sections(study: Study, page: Page) -> list[Section]:
    """Those that have anything to show. The study's command ends the last."""
    run = page.closer_look
    at = where(study, run.setting) if study.is_swept else ""
    closer = [*map(tables.curve_table, study.tables_of(run)), *map(tables.card_table, filter(None, [study.card]))]
    found = [
        Section(say("sections.about", game=study.game.title), study.game.words.about),
        _tried(study),
        Section(
            say("sections.figures"),
            [say("tables.margins")] * bool(run.games),
            tables=[*page.further, *_figures(study, run, at)],
        ),
    ]
    if not study.entrants:
        found.append(
            Section(
                say("sections.closer"),
                [say("sections.how_it_plays", where=at)],
                pictures=pictures.of_run(study, run),
                tables=closer,
            )
        )
    found += [Section(say("sections.examples"), examples=study.examples), _assumed(study, run)]
    return list(filter(None, found))


def _tried(study: Study) -> Section:
    points, search = on_the_search(study), study.search
    if not (study.runs[1:] and study.is_swept):
        return Section(say("sections.tried"), points)
    drawn = [] if search else [pictures.across_runs(study, each) for each in subjects(study)[:3]]
    drawn += [] if search else pictures.curves_by_setting(study)[:1]
    return Section(say("sections.tried"), points, drawn, [tables.settings_table(study)])


def _figures(study: Study, run: RunRecord, at: str) -> Iterator[TextTable]:
    card = Scorecard(study)
    if not (card.cases or study.entrants):
        yield tables.figures_table(study, say("tables.every_figure", where=at), {say("tables.figure"): run})
    for case in card.cases:
        sides = {base_name(study, base): base for base in filter(None, [case.base])}
        for column in sorted(case.columns, key=lambda each: each is case.lead):
            sides[phrase(study, column.choice) if case.columns[1:] else say("sides.proposed")] = column.run
        yield tables.figures_table(study, say("tables.every_figure", where=where(study, case.setting)), sides)

    lead = card.first_case.lead if card.cases else None
    if lead and lead.proposal.adapted:
        yield _habits(study, *(study.adapted[place] for place in lead.proposal.adapted))
    bands = (lead.run if lead else run).forecast
    rows = [[rounded(band.forecast, SHARE), estimate_text(band.won, SHARE)] for band in bands]
    yield TextTable(**words("tables.forecast"), rows=rows)


def _habits(study: Study, base: RunRecord, run: RunRecord) -> TextTable:
    before = {(habit.decision, answer): share for habit in base.habits for answer, share in habit.answers}
    rows = [
        [order_for(study.game, habit, answer), amount(before.get((habit.decision, answer), exact(None))), amount(share)]
        for habit in run.habits
        for answer, share in habit.answers
    ]
    return TextTable(**words("tables.habits"), rows=rows)


def _assumed(study: Study, run: RunRecord) -> Section:
    runs = distinct([run, *study.runs[:_MOST_RUNS]])
    points = []
    for name, keys in study.experiment.get("variants", {}).items():
        points.append(say("sections.variant", name=name, keys=setting_text(keys) or say("sections.no_keys")))
    points += notes(study)
    rulings = distinct(text for each in runs for text in study.game.rulings(study.rules_of(each)))
    points += [say("tables.ruling", text=text) for text in rulings]
    policies = listed(distinct(spec for each in runs for spec in each.specs), 12)
    seeds = listed(distinct(each.seed for each in runs if each.seed is not None)) or "none"
    versions = ", ".join(map(" ".join, study.versions.items()))
    points.append(say("sections.basis", policies=policies, seeds=seeds, versions=versions))

    rules = study.rules_of(run)
    keys = []
    for name, value in rules.flat().items():
        key = rules.key(name)
        if name in rules.given() or not rules.why_idle(name):
            keys.append(
                [f"{name} = {typed(value)}", say("tables.ruling", text=key.meaning) if key.ruling else key.meaning]
            )
    code = {rule.spec: (rule.plugin.name, rule.doc) for each in runs for rule in each.house_rules}
    code |= {each.spec: (each.name, each.definition) for each in study.own_metrics}
    metrics = map(study.game.metric, distinct(figure.metric for figure in (*run.figures, *run.further)))
    definitions = [
        [f"{each.label} ({each.name})", each.definition.replace("`", "")] for each in metrics if not each.own
    ]
    found = [
        TextTable(**words("tables.code"), rows=[[name, spec, doc] for spec, (name, doc) in code.items()], labels=3),
        TextTable(**words("tables.rules"), rows=keys, labels=2),
        TextTable(**words("tables.definitions"), rows=definitions, labels=2),
    ]
    return Section(say("sections.assumed"), points, tables=found)
