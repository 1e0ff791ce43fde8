"""From played work to a run's record: its figures, and the notes that a reader of them needs."""

import sys
from collections import defaultdict

from ..base.aliases import Setting
from ..base.containers import distinct
from ..base.rules import Rules
from ..base.values import as_json
from ..engine.definition.descriptor import Note
from ..engine.jobs.job import Job
from ..engine.learning.players import players_of
from ..measure.drama import forecast_check
from ..measure.metrics import CORE, SHARE, Figures, Metric, measured
from ..measure.own_figures import games_with_a_value
from ..measure.tally import Tally
from ..measure.wording import counted, listed, rounded, typed
from ..plugins.house.entries import only_measures
from ..plugins.house.rule import HouseRule
from ..store.records import HouseRuleRecord, PluginRecord, RunRecord
from .work import Done


def record(setting: Setting, done: Done) -> RunRecord:
    """The record of finished work. `setting` has the values that tell this run from the others."""
    job = done.work.job
    tally = done.tally_for(recorded(job))
    figures, rough = measured(recorded(job), job.rules, tally)
    found = Figures(figures)
    notes = [
        *warnings_for(job, tally),
        *_unfinished_notes(job, tally),
        *_left_out_notes(job, tally),
        *_few_games_notes(rough, tally),
        *_undefined_notes(found),
        *job.notes(job.seats),
    ]
    if not job.core:
        notes += pace_notes(job.rules)
    if any(policy.solved_for for policy in job.policies):
        notes.append(Note("Solved policies stay as solved for the baseline rules."))
    notes += map(Note, _learning_notes(job))
    return RunRecord(
        game=job.game.name,
        rules=job.rules.nested(),
        lineup=list(map(PluginRecord.of, job.policies)),
        specs=[policy.full_spec for policy in job.policies],
        seed=job.seed,
        games=tally.games,
        figures=found,
        notes=[note._replace(text=sys.intern(note.text)) for note in notes],  # the many runs of a sweep share them
        setting=setting,
        tally_file=done.work.tally_file,
        digest=job.digest,
        house_rules=list(map(_house_rule, job.house_rules)),
        forecast=forecast_check(tally),
    )


def _learning_notes(job: Job) -> list[str]:
    players = distinct(filter(None, players_of(job)))
    notes = [
        f"Nothing was learned, as {each.why_no_more}: learners play at random." for each in players if each.why_no_more
    ]
    if players and len(job.practice) == 1:
        notes.append("Learned players stay as they learned under the baseline rules.")
    return distinct(notes)


def _house_rule(rule: HouseRule) -> HouseRuleRecord:
    facts = rule.full_spec, list(rule.code), sys.intern(rule.doc)
    return HouseRuleRecord(PluginRecord.of(rule), *facts, as_json(rule.parameters), only_measures(rule))


def recorded(job: Job) -> list[Metric]:
    """The metrics that a job measures: the game's, then the designer's own."""
    found = []
    for metric in job.game.with_metrics(own.metric for own in job.own_metrics).metrics:
        is_wanted = metric.name in job.requested if metric.further_play else not job.core or metric.name in CORE
        if metric.own or (is_wanted and metric.exists_for(job.rules)):
            found.append(metric)
    return found


def why_undefined(found: Figures, metric: str, seat: int | None = None) -> str:
    """The reason that a figure has no value, as a clause."""
    if not any(figure.metric == metric and seat in (None, figure.seat) for figure in found):
        return "it was not recorded"
    if found.get("unfinished").value == 1:
        return "no game finished"
    if metric == "length_sd":
        return "only one game finished"
    return "what it measures came up in no finished game"


def warnings_for(job: Job, tally: Tally | None = None) -> list[Note]:
    """What the designer probably did not mean. Without a tally, only what shows before play."""
    warnings = job.warnings()
    # A house rule could be the cause of whatever is seen, and what a learner does is a finding.
    if tally and not (job.core or job.house_rules or all(policy.is_learned for policy in job.policies)):
        warnings += job.game.warnings_from_play(job.rules, job.seats, tally)
    idle = [Note(text, f"idle {key}", is_warning=True) for key, text in job.idle(job.rules.given()).items()]
    return idle + [Note(text, is_warning=True) for text in warnings]


def pace_notes(rules: Rules) -> list[Note]:
    """The note on the pace that the minutes assume, if the game has one."""
    paces = [f"{key} = {typed(value)} s" for key, value in rules.paces().items()]
    if not paces:
        return []
    return [Note(f"Minutes assume {listed(paces)}.", "pace")]


def _unfinished_notes(job: Job, tally: Tally) -> list[Note]:
    unfinished = tally.games - tally.finished
    if not unfinished:
        return []
    by_kernel = {cause: tally.cut_off(number) for number, cause in enumerate(job.game.kernel.cut_offs, 1)}
    by_cause = {f"at max_length = {job.rules.max_length:,}": unfinished - sum(by_kernel.values())} | by_kernel
    causes = []
    for cause, games in by_cause.items():
        if games == unfinished:
            causes.append(f"cut off {cause}")
        elif games:
            causes.append(f"{games:,} cut off {cause}")
    verb = "was" if unfinished == 1 else "were"
    text = (
        f"{unfinished:,} of {counted(tally.games, 'game')} ({rounded(unfinished / tally.games, SHARE)}) "
        f"{verb} unfinished: {listed(causes)}. Nobody wins those, and the other "
        f"figures cover finished games only, so lengths are understated."
    )
    kernel_causes = [cause for cause, games in by_kernel.items() if games]
    return [Note(text, " ".join(["unfinished", *kernel_causes]))]


def _left_out_notes(job: Job, tally: Tally) -> list[Note]:
    gaps = {}
    for metric in job.own_metrics:
        left_out = tally.finished - games_with_a_value(tally, metric.name)
        if left_out:
            gaps[metric.name] = f"{metric.name} leaves out {left_out:,}"
    if not gaps:
        return []
    finished = counted(tally.finished, "finished game")
    text = f"Of {finished}, {listed(gaps.values(), len(gaps))}, for want of a value (NaN)."
    return [Note(text, f"no value for {listed(gaps, len(gaps))}", incomplete_metrics=tuple(gaps))]


def _few_games_notes(rough: list[str], tally: Tally) -> list[Note]:
    if not rough:
        return []
    games = counted(tally.games, "game")
    if tally.finished < tally.games:
        games += f", of which {tally.finished:,} finished,"
    text = (
        f"Too few games: {games} cannot give a sure 95% interval for {listed(rough, len(rough), 'or')}. "
        "The truth may lie outside it more often than 1 time in 20. Play more games."
    )
    return [Note(text, "too few games")]


def _undefined_notes(found: Figures) -> list[Note]:
    by_reason = defaultdict(list)
    for metric in distinct(figure.metric for figure in found if figure.value is None):
        by_reason[why_undefined(found, metric)].append(metric)
    return [Note(f"Undefined, as {reason}: {listed(metrics, 5)}.") for reason, metrics in by_reason.items()]
