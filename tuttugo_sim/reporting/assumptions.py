"""What the figures rest on: one line and the warnings for the first page, and every note for the rest."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ..analysis.findings.targets import games_to_tell, unmet
from ..base.containers import distinct, without
from ..base.progress import WARNING
from ..experiment.goals.targets import MOST_UNFINISHED, Quantity
from ..measure.metrics import ON_TIME, SHARE
from ..measure.wording import capital, listed, spaced
from ..store.records import RunRecord
from ..store.study import Study
from .amounts import amount, spoken
from .names import lineup_name, phrase, where
from .words import say

_FEW_GAMES = 1000
_MOST_WARNINGS = 4


def assumed_line(study: Study, runs: Sequence[RunRecord], shown: Collection[Quantity], each: str = "") -> str:
    """That of a page which shows these figures of these runs. `each` says what the count of games is for."""
    plays = distinct(lineup_name(study, run.lineup) for run in runs)
    names = distinct(f"“{spaced(policy.name)}”" for run in runs for policy in run.lineup)
    play = listed(names, 5, "or") if plays[1:] else plays[0]
    counts = sorted({run.games or 0 for run in runs})
    games = say("assumed.at_least", games=f"{counts[0]:,}") if counts[1:] else f"{counts[0]:,}"
    parts = [say("assumed.games", games=games, each=each, play=play) if counts[-1] else say("assumed.exact", play=play)]

    rules = study.rules_of(runs[-1])
    paces = {key: seconds for key, seconds in without(rules.paces(), study.columns).items() if not rules.why_idle(key)}
    if paces and any(quantity.metric.unit == "minutes" or quantity.key == ON_TIME for quantity in shown):
        parts.append(say("assumed.pace", paces=phrase(study, paces)))
    unsaid = distinct(study.game.words.assumption(study.rules_of(run)) for run in runs[:50])
    if unsaid[0] and len(unsaid) == 1:
        parts.append(say("assumed.unsaid", assumption=unsaid[0]))
    return " ".join(parts)


def warnings(study: Study, runs: Sequence[RunRecord], shown: Collection[Quantity]) -> list[str]:
    """Those that bear on these figures of these runs."""
    found = [capital(warning) for warning in study.warnings]
    worst = max(runs, key=lambda run: run.unfinished)
    if worst.unfinished > MOST_UNFINISHED:
        share = spoken(amount(worst.figures.get("unfinished")), SHARE)
        found.append(
            say("warnings.unfinished", amount=share, where=where(study, worst.setting if study.is_swept else {}))
        )
    if max(run.games or _FEW_GAMES for run in runs) < _FEW_GAMES:
        found.append(say("warnings.few"))

    names = {quantity.metric.name for quantity in shown}
    of_runs = {}
    for run in runs:
        for note in run.notes:
            if note.is_warning or names.intersection(note.incomplete_metrics):
                of_runs[note.kind or note.text] = capital(note.text)
    found += list(of_runs.values())[:_MOST_WARNINGS]

    games = games_to_tell(study, [run for run in runs if run.met is False] or [run for run, _ in unmet(study)])
    return [*found, say("warnings.to_tell", games=f"{games:,}")] if games else found


def notes(study: Study) -> dict[str, bool]:
    """Every line to show, and whether it is a warning. Of the notes of one kind, only one run's is shown."""
    lines = {WARNING + warning: True for warning in study.warnings} | dict.fromkeys(study.notes, False)
    house_rules = distinct(rule.plugin.name for run in study.runs for rule in run.house_rules)
    if house_rules and len(study.runs) > 1:
        lines[say("warnings.house_rules", names=listed(house_rules, len(house_rules)))] = False

    runs_with = Counter(note.text for run in study.runs for note in run.notes)
    by_kind = defaultdict(list)
    for run in study.main_first:
        for note in run.notes:
            by_kind[note.kind or note.text].append((run, note))

    for alike in by_kind.values():
        run, note = alike[0]
        line = str(note)
        if runs_with[note.text] != len(study.runs):
            others = say("warnings.others", count=f"{len(alike):,}") if alike[1:] else ""
            line = say("warnings.with_setting", setting=run.name, others=others, note=line)
        lines[line] = note.is_warning
    return lines
