"""Picks the verdict on a change of rules, and on targets."""

from collections.abc import Sequence

from ...analysis.scorecard.cases import Scorecard
from ...analysis.scorecard.entries import NOTICED, SAME, UNKNOWN, WORSE, Entry
from ...analysis.scorecard.overturning import DeadCard, LostChoice, OtherChange, OtherOutcome
from ...analysis.strategy.features import order_for
from ...base.aliases import Setting
from ...base.containers import distinct, part_of, without
from ...experiment.goals.choosing import circumstances_in
from ...experiment.goals.targets import CLOSE, MET, Quantity
from ...experiment.sweep.keys import HOUSE_RULES, VARIANT
from ...measure.metrics import ON_TIME, SHARE
from ...measure.wording import capital, listed, spaced
from ...play.runs import why_undefined
from ...store.records import RunRecord
from ...store.study import Study
from ..amounts import amount, bounds_text, noun, spoken
from ..names import key_noun, phrase, where
from ..rulebook import is_printed
from ..tables import cell
from ..words import say, words

_MOST_EFFECTS = 3  # of gains, and again of losses
_LONGEST_ADVICE = 60  # letters
_OF_LENGTH = ("minutes", "length", ON_TIME, "minutes_p90")


def on_change(card: Scorecard, subject: str) -> list[str]:
    """`subject` is what is judged: "change" or "edition"."""
    study = card.study
    if all(lead.run.unfinished == 1 for lead in card.leads):
        return [say("verdict.none_finished")]
    usual = _recommendation(card) if study.recommendations else _judgement(card, subject)

    match card.overturn:
        case DeadCard(name, played):
            first = say("verdict.adapting.dead_card", card=spaced(name).title(), passed=round(100 - 100 * played))
            return [first, _effects(card, "second")]
        case LostChoice(habit, answer, before):
            order = order_for(study.game.words.decisions.get(habit.decision), habit.decision, habit.form, answer)
            shares = {"before": round(100 * before), "after": round(100 * habit.share_of(answer))}
            return [say("verdict.adapting.lost_choice", order=order, **shares), _effects(card, "second")]
        case OtherOutcome(is_met):
            second = _effects(card, "first") if is_met else largest_miss(study, _leads(card))
            return [say(f"verdict.adapting.{'met' if is_met else 'missed'}"), second]
        case OtherChange(entry) if entry.change == SAME:
            return [say("verdict.adapting.same", noun=noun(entry.quantity)), usual[0]]
        case OtherChange(entry):
            return [say("verdict.adapting.changed", effect=_effect(entry)), usual[0]]
    return usual


def _leads(card: Scorecard) -> list[tuple[RunRecord, Setting]]:
    return [(case.lead.run, case.setting) for case in card.cases]


def _judgement(card: Scorecard, subject: str) -> list[str]:
    """On a change that no search has picked."""
    if card.study.targets:
        return on_targets(card.study, _leads(card), subject, _effects(card, "second"))
    lead = max(card.leads, key=lambda each: each.weight)
    if any(case.columns[1:] for case in card.cases):
        if lead.weight:
            return [say("verdict.largest", setting=phrase(card.study, lead.choice)), _effects(card, "second")]
        return [_effects(card, "first").replace(say("verdict.unnoticed"), say("verdict.all_unnoticed"))]
    return [_effects(card, "first")]


def on_targets(study: Study, runs: Sequence[tuple[RunRecord, Setting]], subject: str, otherwise: str) -> list[str]:
    """Whether runs, each in its case, meet the targets. The largest miss follows, or `otherwise`."""
    if all(study.verdict(run) == MET for run, _ in runs):
        return [say(f"verdict.met.{subject}"), otherwise]
    return [say(f"verdict.unmet.{subject}"), largest_miss(study, runs)]


def largest_miss(study: Study, runs: Sequence[tuple[RunRecord, Setting]], which: str = "all") -> str:
    """The target that is missed by most, or else the one that is least clearly met."""
    misses = [(target, run, case) for run, case in runs for target in study.targets_for(run)]
    if not misses:  # only unfinished games can stand in an objective's way
        return say("verdict.miss.unfinished", where="", amount=_unfinished(runs[0][0]))
    target, run, case = max(
        misses, key=lambda each: (each[0].shortfall(each[1].figures), -each[0].room(each[1].figures))
    )
    seats = target.quantity.by_seat(run.players)
    quantity: Quantity = max(seats, key=lambda each: target.excess(run.estimate(each).value or 0))
    values = {"noun": noun(quantity), "where": where(study, case), "which": say(f"verdict.miss.which.{which}")}

    if target.is_undefined(run.figures):
        return say("verdict.miss.undefined", why=why_undefined(run.figures, quantity.metric.name), **values)
    if target.has_too_many_unfinished(run.figures):
        return say("verdict.miss.unfinished", amount=_unfinished(run), **values)
    unit = quantity.metric.unit
    form = "missed" if target.room(run.figures) < -1 and study.verdict(run) != CLOSE else "close"
    figure, bounds = spoken(cell(study, run, quantity), unit), spoken(bounds_text(target), unit)
    return say(f"verdict.miss.{form}", amount=figure, bounds=bounds, **values)


def _unfinished(run: RunRecord) -> str:
    return spoken(amount(run.figures.get("unfinished")), SHARE)


def nothing_found(study: Study) -> list[str]:
    """The verdict if no case has a setting to recommend."""
    nearest = [(study.all_runs[each.run], each.case) for each in study.recommendations]
    is_open = any(study.verdict(run) == CLOSE for run, _ in nearest) or (study.search and study.search.not_ruled_out)
    first = "nothing_clear" if is_open else "nothing_found"
    return [say(f"verdict.{first if study.targets else 'nothing_usable'}"), largest_miss(study, nearest)]


def _recommendation(card: Scorecard) -> list[str]:
    study, runs = card.study, card.study.all_runs
    met = [each for each in study.recommendations if each.met]
    if not met:
        return nothing_found(study)

    changes = []
    for each in met:
        chosen = without(runs[each.run].setting, each.case)
        base = runs[each.base].setting if each.base is not None else {}
        changes.append({key: chosen[key] for key in chosen if chosen[key] != base.get(key)} | circumstances_in(chosen))
    keys = distinct(key for change in changes for key in change)
    alike = phrase(study, part_of(changes[0], keys)) if all(each == changes[0] for each in changes) else ""

    first, second = say("verdict.print_below"), _effects(card, "second")
    if not keys:
        first = say(f"verdict.keep.{'printed' if is_printed(study, runs[met[0].run]) else 'base'}")
        second = say("verdict.kept_for_objective" if study.aim.objectives else "verdict.kept_for_targets")
    elif 0 < len(alike) <= _LONGEST_ADVICE:
        first = say("verdict.play_with", setting=alike)
    elif not alike and len(keys) <= 2 and not {VARIANT, HOUSE_RULES}.intersection(keys):
        names = [listed(key_noun(study, key) for key in each) for each in (keys, met[0].case)]
        first = say("verdict.set_by", keys=names[0], cases=names[1])

    missed = [(runs[each.run], each.case) for each in study.recommendations if not each.met]
    return [first, largest_miss(study, missed, "some") if missed else second]


def _effect(entry: Entry) -> str:
    metric = entry.quantity.metric
    name = metric.name if metric.name in words("effects") and not metric.own else "other"
    return say(f"effects.{name}.{entry.change}", noun=noun(entry.quantity))


def _effects(card: Scorecard, place: str) -> str:
    """What the leading proposals do, as the "first" or the "second" sentence of a verdict."""
    leads = [lead for lead in card.leads if not lead.is_same]
    if not leads:
        return say("verdict.identical" if place == "first" else "verdict.unnoticed")
    if all(case.base is None for case in card.cases):
        return say("verdict.no_base")

    by_case = []
    for lead in leads:
        noticed = [each for each in lead.entries if each.change in NOTICED]
        of_length = [each for each in noticed if each.quantity.key in _OF_LENGTH]
        told = sorted(of_length, key=lambda each: (each.change not in NOTICED[:2], _OF_LENGTH.index(each.quantity.key)))
        by_case.append({_effect(each): each for each in told[:1] + [each for each in noticed if each not in of_length]})
    effects = {text: entry for each in by_case for text, entry in each.items()}
    if not effects:
        is_unsure = any(each.change == UNKNOWN for lead in leads for each in lead.entries[:1])
        return say("verdict.too_few" if is_unsure else "verdict.unnoticed")

    asked = {each.quantity for each in card.study.targets} | set(card.study.show)
    ranked = sorted(
        effects, key=lambda text: (effects[text].quantity not in asked, -sum(text in each for each in by_case))
    )
    losses = [text for text in ranked if effects[text].change == WORSE][:_MOST_EFFECTS]
    gains = [text for text in ranked if effects[text].change != WORSE][:_MOST_EFFECTS]
    is_everywhere = all(text in each for text in gains + losses for each in by_case)
    subject = capital(say(f"verdict.subject.{place}{'' if is_everywhere else '_some'}"))
    form = "does_but" if gains and losses else "does"
    return say(f"verdict.{form}", subject=subject, gains=listed(gains or losses), losses=listed(losses))
