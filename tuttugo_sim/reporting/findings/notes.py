"""The assumptions and warnings of a study's runs, each told once."""

from collections import Counter

from ...measure.wording import listed
from ...play.runs import TOO_FEW
from ...store.records import RunRecord, Study

_NO_DIGITS = dict.fromkeys(map(ord, "0123456789,."))


def _kind_of(note: str) -> str:
    return TOO_FEW if note.startswith(TOO_FEW) else note.translate(_NO_DIGITS)


def _house_notes(study: Study) -> list[str]:
    named = dict.fromkeys(rule.label.partition("(")[0] for run in study.runs for rule in run.house_rules)
    return [f"House rules are in play: {listed(named, len(named))}."] if named and len(study.runs) > 1 else []


def notes(study: Study) -> list[str]:
    """Assumptions and warnings. Notes that differ only in their figures are given for one run."""
    firsts: dict[str, tuple[str, RunRecord]] = {}
    counts = Counter(note for run in study.runs for note in run.notes)
    kinds = Counter[str]()
    for note, count in counts.items():
        kinds[_kind_of(note)] += count
    for run in (study.main, *study.runs):
        for note in run.notes:
            firsts.setdefault(_kind_of(note), (note, run))

    def told(kind: str, note: str, run: RunRecord) -> str:
        more = f" (one of {kinds[kind]:,} settings with such a note)" if kinds[kind] > 1 else ""
        return note if counts[note] == len(study.runs) else f"With {run.name}{more}: {note}"

    return study.notes + _house_notes(study) + [told(kind, *first) for kind, first in firsts.items()]
