"""Which unclear rules matter?"""

from dataclasses import replace

from ..base.progress import tracking
from ..base.rules import Rules
from ..engine.descriptor import Alternative, Descriptor
from ..experiment.plan import Plan
from ..measure.wording import UNDEFINED, counted, typed
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Answer, Row, RunRecord, Study
from .differences import REAL, VERDICT_NOTE, Side, judged, least_change

RULING, BASELINE = "ruling", "baseline"
MUST_SETTLE, HARMLESS, UNSURE = "must be settled", "harmless", "needs more games"
JUDGED_BY = ("win_rate", "length")


def alternatives(game: Descriptor, rules: Rules) -> list[Alternative]:
    switches = {
        key: not value for key, value in rules.flat().items() if rules.key(key).ruling and isinstance(value, bool)
    }
    flipped = [Alternative(f"{key} = {typed(value)}", {key: value}, key) for key, value in switches.items()]
    return flipped + game.alternatives(rules)


def _sizes(game: Descriptor, baseline: RunRecord, rows: list[Row]) -> tuple[float, float]:
    """The largest of these changes, and the largest that their intervals allow. 1 is the least that matters."""
    size = reach = 0.0
    for change in (row.figure for row in rows):
        least = least_change(game.metric(change.metric).unit, baseline.figures.get(*change[:2]).value) or 1
        size, reach = max(size, abs(change.value or 0) / least), max(reach, change.estimate.reach / least)
    return size, reach


def changes_under(study: Study, label: str) -> list[Row]:
    return [row for row in study.rows if row.setting[RULING] == label]


def verdict(study: Study, rows: list[Row]) -> str:
    if any(row.verdict == REAL for row in rows):
        return MUST_SETTLE
    if any(row.figure.value is None for row in rows):
        return UNDEFINED
    return HARMLESS if _sizes(study.game, study.runs[0], rows)[1] < 1 else UNSURE


def audit(plan: Plan, dispatcher: Dispatcher) -> Answer:
    base, games = plan.base.job, plan.experiment.fixed_games
    others = {each.label: each for each in alternatives(base.game, base.rules)}
    jobs = {BASELINE: base} | {
        label: replace(base, rules=base.rules.changed(each.changes)) for label, each in others.items()
    }
    if not plan.experiment.adapt:
        jobs = {label: job.frozen_at(base.rules) for label, job in jobs.items()}
    with tracking(f"Playing {counted(len(others), 'other reading')}", len(jobs) * games) as progress:
        played = dispatcher.all_of([Work(job, games, batches=True) for job in jobs.values()], progress)
    sides = {label: Side(record({RULING: label}, done), done) for label, done in zip(jobs, played, strict=True)}
    pairs = [
        ({RULING: label, "question": each.ruling}, sides[BASELINE], sides[label]) for label, each in others.items()
    ]
    rows = judged(plan.experiment.measured, pairs, JUDGED_BY)

    def weight(label: str) -> list[float]:
        """Real changes come first, so that a large one that is only noise cannot lead."""
        changes = [row for row in rows if row.setting[RULING] == label]
        real = [row for row in changes if row.verdict == REAL]
        return [_sizes(base.game, sides[BASELINE].run, each)[0] for each in (real, changes)]

    ranked = [BASELINE, *sorted(others, key=weight, reverse=True)]
    return Answer([sides[label].run for label in ranked], rows, [VERDICT_NOTE], job_of=lambda n: jobs[ranked[n]])
