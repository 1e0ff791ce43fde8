"""From played work to a run's record."""

import sys
from typing import Any

from ..base.rules import Rules
from ..engine.job import Job
from ..measure.metrics import CORE, SHARE, Figure, Metric, figures
from ..measure.tally import Tally
from ..measure.wording import listed, rounded, typed
from ..plugins.policy import Policy
from ..store.records import Figures, RunRecord
from .work import Done


def recorded(job: Job) -> list[Metric]:
    return [metric for metric in job.game.metrics if not job.core or metric.name in CORE]


def figures_of(job: Job, tally: Tally) -> list[Figure]:
    return list(figures(recorded(job), job.rules, tally))


def full_spec(policy: Policy) -> str:
    return f"{policy.file}:{policy.full_label}" if policy.file else policy.full_label


def pace_notes(rules: Rules) -> list[str]:
    paces = [f"{key} = {typed(value)} s" for key, value in rules.flat().items() if key.startswith("pace.")]
    return [f"Minutes assume {listed(paces)}."] if paces else []


def record(setting: dict[str, Any], done: Done) -> RunRecord:
    job, tally = done.work.job, done.tally
    notes = job.game.notes(job.rules, job.seats) + ([] if job.core else pace_notes(job.rules))
    if any(policy.solved_for for policy in job.policies):
        notes.append("Solved policies stay as solved for the baseline rules.")
    if unfinished := tally.games - tally.finished:
        notes.insert(
            0,
            f"{unfinished:,} of {tally.games:,} games ({rounded(unfinished / tally.games, SHARE)}) were unfinished: "
            f"cut off at max_length = {job.rules.max_length:,} or in an endless turn. Nobody wins those, and the other "
            f"figures cover finished games only, so lengths are understated.",
        )
    return RunRecord(
        job.game.name,
        job.rules.nested(),
        [policy.label for policy in job.policies],
        [full_spec(policy) for policy in job.policies],
        job.seed,
        tally.games,
        Figures(figures_of(job, tally)),
        [sys.intern(note) for note in notes],
        setting,
        done.work.tally_file,
        job.digest,
    )
