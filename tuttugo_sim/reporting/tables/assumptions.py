"""Tables of what a study assumed: its rules, its house rules, and what its figures mean."""

from collections import defaultdict

from ...base.containers import distinct
from ...measure.wording import listed, typed
from ...store.records import Study
from .runs import heading
from .text_table import TextTable


def tables(study: Study) -> list[TextTable]:
    """The designer's own code, and then the game's rules and figures. A table may have no rows."""
    return [_house_rules(study), _own_metrics(study), _rules(study), _definitions(study)]


def _rules(study: Study) -> TextTable:
    """The main run's rules, without those that can have no effect and were not given."""
    rules = study.rules_of(study.main)
    rows = []
    for name, value in rules.flat().items():
        if rules.why_idle(name) and name not in rules.given():
            continue
        swept = " (swept)" if any(name in (column, column.rpartition(".")[0]) for column in study.columns) else ""
        key = rules.key(name)
        rows.append([f"{name} = {typed(value)}{swept}", ("Ruling: " if key.ruling else "") + key.meaning])
    return TextTable("Rules", ["rule", "meaning"], rows, labels=2)


def _house_rules(study: Study) -> TextTable:
    """Each house rule once, with its sets of parameters and the settings that have it."""
    uses = defaultdict(list)
    for run in study.main_first:
        for rule in run.house_rules:
            uses[rule.plugin.name, ", ".join(rule.moments), rule.doc].append((rule.spec, run.name))
    rows = []
    for (_, moments, doc), each in uses.items():
        specs, settings = map(distinct, zip(*each, strict=True))
        in_force = "every run" if len(settings) == len(study.runs) else listed(settings, 3)
        rows.append([listed(specs), moments, " ".join(doc.split()), in_force])
    return TextTable("House rules", ["house rule", "called at", "what it does", "in force for"], rows, labels=4)


def _own_metrics(study: Study) -> TextTable:
    """What each own metric measures, and where its code is."""
    rows = [[heading(each.name, each.unit), each.spec, each.definition] for each in study.own_metrics]
    return TextTable("Own metrics", ["figure", "from", "definition"], rows, labels=3)


def _definitions(study: Study) -> TextTable:
    """What each built-in metric of the main run measures."""
    metrics = map(study.game.metric, distinct(figure.metric for figure in study.main.figures))
    rows = [[f"{each.label} ({each.name})", each.definition.replace("`", "")] for each in metrics if not each.own]
    return TextTable("What the figures mean", ["figure", "definition"], rows, labels=2)
