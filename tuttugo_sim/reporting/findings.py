"""A study's findings, most important first. Each sentence is computed from the figures."""

from collections import Counter

from ..experiment.targets import CLOSE, MET
from ..measure.wording import UNDEFINED, counted, listed
from ..play.runs import TOO_FEW
from ..store.records import RunRecord, Study
from .lattice import Lattice
from .run_findings import run_findings, solver_findings
from .set_up_findings import of_set_up
from .sweep_findings import sweep_findings
from .target_findings import target_finding, target_findings
from .verdicts import verdict_of

_MOST_TRADES = 4


def of_run(study: Study) -> list[str]:
    return target_findings(study, study.main) + run_findings(study, study.main)


def of_solve(study: Study) -> list[str]:
    return of_run(study) + solver_findings(study)


def of_sweep(study: Study) -> list[str]:
    if len(study.runs) == 1:
        return of_run(study)
    return [*sweep_findings(Lattice(study)), f"With {study.main.name}: {' '.join(run_findings(study, study.main))}"]


def _found(study: Study) -> list[str]:
    best, tried, settings = study.runs[0], study.search["tried"], study.search["settings"]
    others, nearer = [run.name for run in study.runs[1:] if run.met], study.search.get("not_ruled_out")
    verb = "gives" if verdict_of(study, best) == MET else "may give"  # release 1.0.0 went by the estimate
    every = f"all {settings:,} settings" if settings > 1 else "one setting"
    among = f"the {tried:,} of {settings:,} settings that lie nearest the base rules"
    return [
        f"The smallest change found that {verb} {listed(target.text for target in study.targets)} "
        f"is {best.name or 'the base rules'}.",
        *target_findings(study, best),
        *([f"{'These pass' if len(others) > 1 else 'This passes'} too: {'; '.join(others)}."] if others else []),
        *(
            [f"More games might find a smaller change: {counted(nearer, 'setting')} could not be ruled out."]
            if nearer
            else []
        ),
        f"The search tried {among if tried < settings else every}.",
    ]


def _in_the_way(study: Study) -> str:
    best = study.runs[0]
    never = [t for t, count in zip(study.targets, study.search["meeting_each_target"], strict=True) if not count]
    unmet = [target for target in study.targets if target.verdict(best.figures) != MET]
    if (verdict := verdict_of(study, best)) == CLOSE:
        blocking, reason = unmet, "that is too close to call for the nearest setting, so try more games"
    elif verdict == UNDEFINED:
        blocking, reason = (
            [t for t in unmet if t.is_undefined(best.figures)],
            "that is undefined for the nearest setting",
        )
    else:
        blocking, reason = (
            never or unmet,
            "no setting meets that even alone" if never else "the nearest setting misses that",
        )
    return f"In the way: {listed(target.text for target in blocking or study.targets)}; {reason}."


def _not_found(study: Study) -> list[str]:
    best, settings = study.runs[0], study.search["settings"]
    misses = [
        (run, [target for target in study.targets if target.verdict(run.figures) != MET]) for run in study.runs[1:]
    ]
    trades = [
        f"To give up only {missed[0].focus.label}, take {run.name}. {target_finding(study, missed[0], run)}"
        for run, missed in misses
        if len(missed) == 1 < len(study.targets)
    ]
    tried, rivals = study.search["tried"], study.search.get("not_ruled_out")
    is_open = rivals or tried < settings or any(verdict_of(study, run) == CLOSE for run in study.runs)
    which = f"None of {tried:,} settings{' tried' if tried < settings else ''}" if settings > 1 else "No setting"
    return [
        f"{which} {'clearly ' if is_open else ''}meets every target. {_in_the_way(study)}",
        f"The nearest is {best.name or 'the base rules'}.",
        *target_findings(study, best),
        *trades[:_MOST_TRADES],
        *([f"The search could not rule out {counted(rivals, 'other setting')}."] if rivals else []),
    ]


def of_tune(study: Study) -> list[str]:
    if study.aim.is_set:
        return of_set_up(study)
    return _found(study) if study.runs[0].met else _not_found(study)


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


_NO_DIGITS = dict.fromkeys(map(ord, "0123456789,."))
