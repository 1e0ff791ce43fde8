"""How does this game play? Simulated or solved."""

from dataclasses import replace

from ...experiment.goals.targets import MET, Focus
from ...measure.metrics import ON_TIME
from ...measure.wording import listed
from ...store.records import RunRecord, Study
from ..findings.base_rules import departures, house_rule_phrase, rule_changes
from ..findings.caveats import caveat
from ..findings.changes import TIME, can_tell, family
from ..findings.focuses import aimed_at
from ..findings.targets import target_finding, unmet
from ..phrases.amounts import amount, clause, goal_clause, is_ruled_out
from ..phrases.grammar import sentence, sentences
from ..phrases.keys import PLAYERS, value_phrase
from ..phrases.policies import lineup_name
from ..tables.exhibits import side_by_side
from ..tables.runs import brief_table, card_table
from . import own_cards
from .fairness import fairness
from .page import Page


def _told(study: Study, run: RunRecord, *names: str) -> list[Focus]:
    focuses = (study.focus(name) for name in names if run.figures.get(name).value is not None)
    return [focus for focus in focuses if can_tell(study, focus, run)]


def _length_clause(study: Study, run: RunRecord) -> str:
    if not (times := _told(study, run, "minutes", "length")):
        return ""
    also = f", or {amount(study, times[1], run)}" if times[1:] and not run.unfinished else ""
    return f"with {value_phrase(study, PLAYERS, run.players)} {clause(study, times[0], run)}{also}"


def _targets(study: Study, run: RunRecord) -> list[str]:
    if study.verdict(run) != MET or len(study.targets) == 1:
        return [target_finding(study, (unmet(study, run) or study.targets)[0], run, advises=False)]
    return [sentence(f"met: {goal_clause(study)}")]


def _solved(study: Study, run: RunRecord) -> list[str]:
    """Where the solver gives no length, its other figures are the point."""
    names = [each.name for each in (study.game.solver.metrics if study.game.solver else ())]
    figures = [each for each in run.figures if each.metric in (*study.game.headline, *names[:1])]
    told = [clause(study, study.focus(each.metric, each.seat), run) for each in figures]
    clauses = [fairness(study, run), *told] if run.figures.get("seat_gap").value is not None else told
    return sentences([f"with {lineup_name(study, run.lineup)}, {clauses[0]}", *clauses[1:]])


def _asked(study: Study, run: RunRecord) -> list[Focus]:
    """Beyond the time and the seats, which are always told."""
    shown = [each for each in map(Focus.one_seat, study.show) if not is_ruled_out(study, each, run)]
    asked = dict.fromkeys([*shown, *_told(study, run, *study.own_names, ON_TIME)])
    return [each for each in asked if each.metric.name not in ("minutes", "length") and not each.counts_wins]


def _plainly(study: Study, run: RunRecord, asked: list[Focus]) -> list[str]:
    """What there is to say, with what was asked for first."""
    if not run.games and not _length_clause(study, run):
        return _solved(study, run)
    others = _told(study, run, "minutes_p90" if _told(study, run, "minutes_p90") else "length_p90", "unfinished")
    others = [each for each in others if run.figures.get(each.metric.name).value]
    others += _told(study, run, "lead_changes", "comeback_rate", *study.game.headline[:2])
    first, rest = ([clause(study, focus, run) for focus in each] for each in (asked, others))
    return sentences([*first[:1], _length_clause(study, run), fairness(study, run), *first[1:], *rest])


def _against_printed(study: Study, run: RunRecord) -> str:
    rules, printed = study.rules_of(run), study.game.rules()
    changes = [*rule_changes(study, printed, departures(study, rules)), *map(house_rule_phrase, run.house_rules)]
    return listed(changes, 4)


def page(study: Study) -> Page:
    run, asked = study.main, _asked(study, study.main)
    told = _plainly(study, run, asked)
    judged = [target_finding(study, target, run) for target in study.targets]
    is_timed = any(family(each) == TIME for each in aimed_at(study))
    news = [each for each in told if not (is_timed and each == sentence(_length_clause(study, run)))]
    verdict = [*_targets(study, run), *news][:2] if study.targets else told[:2]
    more = [each for each in judged + told if each not in verdict]
    shown = aimed_at(study) or _told(study, run, "minutes")
    plain = Page(
        verdict,
        brief_table(study),
        against=_against_printed(study, run),
        caveat=caveat(study, [run], shown + asked),
        more=more,
    )
    if study.targets:
        return replace(plain, exhibit=side_by_side(study, {"these rules": run}, shown, "Against the targets"))
    if study.own_cards:
        return own_cards.page(study, plain)
    if study.card and not run.games:
        return replace(plain, exhibit=card_table(study.card))
    if asked:
        rows = [*asked, *_told(study, run, "minutes", "length", "seat_gap")]
        return replace(plain, exhibit=side_by_side(study, {"these rules": run}, rows, "What it gives"))
    return replace(plain, figure="win_rate")
