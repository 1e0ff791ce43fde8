"""Tables of what a study assumed: its rules, its house rules, and what its figures mean."""

from collections import defaultdict

from ...measure.wording import listed, typed
from ...store.records import Study
from .runs import MOST_ROWS, heading
from .text_table import TextTable


def rules_table(study: Study) -> TextTable:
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


def house_rules_table(study: Study) -> TextTable:
    """Each house rule once for each set of its parameters, with the settings that have it."""
    settings = defaultdict(list)
    firsts: dict[object, tuple[str, str, str]] = {}
    for run in study.main_first:
        for rule in run.house_rules:
            row = (rule.spec, ", ".join(rule.moments), " ".join(rule.doc.split()))
            settings[row].append(run.name)
            firsts.setdefault((rule.plugin.name, rule.doc), row)
    # One set of each rule's parameters comes first, so that no rule is cut.
    kept = list(dict.fromkeys([*firsts.values(), *settings]))[: max(MOST_ROWS, len(firsts))]
    rows = []
    for row in kept:
        rows.append([*row, "every run" if len(settings[row]) == len(study.runs) else listed(settings[row], 3)])
    notes = [f"The first {len(rows)} of {len(settings):,} sets of parameters."] if len(rows) < len(settings) else []
    return TextTable("House rules", ["house rule", "called at", "what it does", "in force for"], rows, notes, 4)


def own_definitions_table(study: Study) -> TextTable:
    """What each own metric measures, and where its code is."""
    rows = [[heading(each.name, each.unit), each.spec, each.definition] for each in study.own_metrics]
    return TextTable("Own metrics", ["figure", "from", "definition"], rows, labels=3)


def definitions_table(study: Study) -> TextTable:
    """What each built-in metric of the main run measures."""
    metrics = map(study.game.metric, dict.fromkeys(figure.metric for figure in study.main.figures))
    rows = [[f"{each.label} ({each.name})", each.definition.replace("`", "")] for each in metrics if not each.own]
    return TextTable("What the figures mean", ["figure", "definition"], rows, labels=2)
