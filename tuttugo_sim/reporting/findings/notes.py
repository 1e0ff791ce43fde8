"""The assumptions and warnings of a study's runs, each told once."""

from collections import Counter, defaultdict

from ...base.containers import distinct
from ...base.progress import WARNING
from ...measure.wording import listed
from ...store.records import Study


def notes(study: Study) -> dict[str, bool]:
    """Each line to show, and whether it is a warning. Of the notes of one kind, only one run's is shown."""
    lines = {WARNING + warning: True for warning in study.warnings} | dict.fromkeys(study.notes, False)
    house_rules = distinct(rule.plugin.name for run in study.runs for rule in run.house_rules)
    if house_rules and len(study.runs) > 1:
        lines[f"House rules are in play: {listed(house_rules, len(house_rules))}."] = False

    runs_with = Counter(note.text for run in study.runs for note in run.notes)
    by_kind = defaultdict(list)
    for run in study.main_first:
        for note in run.notes:
            by_kind[note.kind or note.text].append((run, note))
    for alike in by_kind.values():
        run, note = alike[0]
        line = str(note)
        if runs_with[note.text] != len(study.runs):
            others = f" (one of {len(alike):,} settings with such a note)" if len(alike) > 1 else ""
            line = f"With {run.name}{others}: {line}"
        lines[line] = note.is_warning
    return lines
