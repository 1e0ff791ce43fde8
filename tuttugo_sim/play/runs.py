"""From played work to a run's record."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ..base.progress import WARNING
from ..base.rules import Rules
from ..engine.job import Job
from ..measure.metrics import CORE, SHARE, Figure, Metric, estimates, figures
from ..measure.own_figures import games_with_a_value
from ..measure.statistics import Estimate, Rough
from ..measure.tally import Tally
from ..measure.wording import counted, listed, rounded, typed
from ..plugins.house.rule import HouseRule
from ..store.records import Figures, HouseRuleRecord, RunRecord
from .work import Done

NO_VALUE = "for want of a value (NaN)."
TOO_FEW = "Too few games"


def recorded(job: Job) -> list[Metric]:
    built_in = [metric for metric in job.game.metrics if not job.core or metric.name in CORE]
    built_in = [metric for metric in built_in if metric.exists_for(job.rules)]
    return built_in + [each.metric for each in job.own_metrics]


def figures_of(job: Job, tally: Tally) -> list[Figure]:
    return list(figures(recorded(job), job.rules, tally))


def pace_notes(rules: Rules) -> list[str]:
    paces = [f"{key} = {typed(value)} s" for key, value in rules.flat().items() if key.startswith("pace.")]
    return [f"Minutes assume {listed(paces)}."] if paces else []


def _unfinished_notes(job: Job, tally: Tally) -> list[str]:
    if not (unfinished := tally.games - tally.finished):
        return []
    causes = {text: tally.cut_off(reason) for reason, text in enumerate(job.game.kernel.cut_offs, 1)}
    causes = {f"at max_length = {job.rules.max_length:,}": unfinished - sum(causes.values())} | causes
    why = [f"{'' if games == unfinished else f'{games:,} '}cut off {text}" for text, games in causes.items() if games]
    return [
        f"{unfinished:,} of {counted(tally.games, 'game')} ({rounded(unfinished / tally.games, SHARE)}) "
        f"{'was' if unfinished == 1 else 'were'} unfinished: {listed(why)}. Nobody wins those, and the other "
        f"figures cover finished games only, so lengths are understated."
    ]


def _left_out_notes(job: Job, tally: Tally) -> list[str]:
    gaps = {metric.name: tally.finished - games_with_a_value(tally, metric.name) for metric in job.own_metrics}
    parts = [f"{name} leaves out {games:,}" for name, games in gaps.items() if games]
    among = counted(tally.finished, "finished game")
    return [f"Of {among}, {listed(parts, len(parts))}, {NO_VALUE}"] if parts else []


def _few_games_notes(rough: list[str], tally: Tally) -> list[str]:
    finished = f", of which {tally.finished:,} finished," if tally.finished < tally.games else ""
    warning = (
        f"{TOO_FEW}: {counted(tally.games, 'game')}{finished} cannot give a sure 95% interval for "
        f"{listed(rough, len(rough), 'or')}. The truth may lie outside it more often than 1 time in 20. "
        "Play more games."
    )
    return [warning] if rough else []


def _undefined_notes(found: Figures) -> list[str]:
    by_reason = defaultdict(list)
    for metric in dict.fromkeys(each.metric for each in found if each.value is None):
        by_reason[why_undefined(found, metric)].append(metric)
    return [f"Undefined, as {reason}: {listed(metrics, 5)}." for reason, metrics in by_reason.items()]


def why_undefined(found: Figures, metric: str, seat: int | None = None) -> str:
    if not any(each.metric == metric and seat in (None, each.seat) for each in found):
        return "it was not recorded"
    if found.get("unfinished").value == 1:
        return "no game finished"
    return "only one game finished" if metric == "length_sd" else "what it measures came up in no finished game"


def rough_metrics(found: Iterable[tuple[str, int | None, Estimate]]) -> list[str]:
    """Those whose intervals rest on too few games."""
    return list(dict.fromkeys(metric for metric, _, estimate in found if isinstance(estimate, Rough)))


def warnings_for(job: Job, tally: Tally | None = None) -> list[str]:
    found = [*job.idle(job.rules.given()).values(), *job.warnings()]
    if tally and not (job.core or job.house_rules):  # a house rule could be the cause of whatever is seen
        found += job.game.warnings_from_play(job.rules, job.seats, tally)
    return [WARNING + each for each in found]


def _house_rule(rule: HouseRule) -> HouseRuleRecord:
    return HouseRuleRecord(rule.label, rule.full_spec, list(rule.code), sys.intern(rule.doc))


def record(setting: dict[str, Any], done: Done) -> RunRecord:
    job, tally = done.work.job, done.tally
    estimated = list(estimates(recorded(job), job.rules, tally))
    found = Figures(Figure(metric, seat, *estimate) for metric, seat, estimate in estimated)
    notes = warnings_for(job, tally) + _unfinished_notes(job, tally) + _left_out_notes(job, tally)
    notes += _few_games_notes(rough_metrics(estimated), tally) + _undefined_notes(found)
    notes += job.notes(job.seats) + ([] if job.core else pace_notes(job.rules))
    if any(policy.solved_for for policy in job.policies):
        notes.append("Solved policies stay as solved for the baseline rules.")
    return RunRecord(
        job.game.name,
        job.rules.nested(),
        [policy.label for policy in job.policies],
        [policy.full_spec for policy in job.policies],
        job.seed,
        tally.games,
        found,
        [sys.intern(note) for note in notes],
        setting,
        done.work.tally_file,
        job.digest,
        house_rules=[_house_rule(rule) for rule in job.house_rules],
    )
