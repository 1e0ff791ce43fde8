"""Picks the verdict on a change of rules, and on targets."""

from collections.abc import Sequence

from ...analysis.findings.effects import Effect, effects_in
from ...analysis.findings.rule_changes import is_printed
from ...analysis.findings.targets import InCase, chosen_in, largest_miss, unmet
from ...analysis.scorecard.cases import Scorecard
from ...analysis.scorecard.entries import BETTER, LESS, MORE, SAME, UNKNOWN, Entry
from ...analysis.scorecard.overturning import DeadCard, LostChoice, OtherChange, OtherOutcome
from ...analysis.strategy.features import order_for
from ...base.containers import distinct
from ...experiment.goals.targets import CLOSE, MET
from ...experiment.sweep.keys import HOUSE_RULES, VARIANT
from ...measure.wording import listed, spaced
from ...play.runs import why_undefined
from ...store.study import Study
from ..amounts import amount, bounds_text, figure_in_words, noun, spoken
from ..names import key_nouns, phrase, several, where
from ..words import say, words

_LONGEST_ADVICE = 60  # letters


def on_change(card: Scorecard, subject: str) -> list[str]:
    """`subject` is what is judged: "change" or "edition"."""
    study, effects = card.study, _effects(card, "second")
    leads = [(case.lead.run, case.setting) for case in card.cases]
    largest = max(card.leads, key=lambda each: each.weight)
    if all(run.unfinished == 1 for run, _ in leads):
        return [say("verdict.none_finished")]

    if study.recommendations:
        usual = _recommendation(study, effects)
    elif study.targets:
        usual = on_targets(study, leads, subject, effects)
    elif card.has_options and largest.weight:
        usual = [say("verdict.largest", setting=phrase(study, largest.choice)), effects]
    else:
        usual = [_effects(card, "first")]

    match card.overturn:
        case DeadCard(name, played):
            passed = round(100 - 100 * played)
            return [say("verdict.adapting.dead_card", card=spaced(name).title(), passed=passed), effects]
        case LostChoice(habit, answer, before):
            shares = {"before": round(100 * before), "after": round(100 * habit.share_of(answer))}
            return [say("verdict.adapting.lost_choice", order=order_for(study.game, habit, answer), **shares), effects]
        case OtherOutcome(True):
            return [say("verdict.adapting.met"), _effects(card, "first")]
        case OtherOutcome(False):
            return [say("verdict.adapting.missed"), on_miss(study, leads)]
        case OtherChange(entry) if entry.change == SAME:
            return [say("verdict.adapting.same", noun=noun(entry.quantity)), usual[0]]
        case OtherChange(entry):
            return [say("verdict.adapting.changed", effect=_effect(entry)), usual[0]]
    return usual


def on_targets(study: Study, runs: Sequence[InCase], subject: str, otherwise: str) -> list[str]:
    """Whether runs, each in its case, meet the targets. The largest miss follows, or `otherwise`."""
    if all(study.verdict(run) == MET for run, _ in runs):
        return [say(f"verdict.met.{subject}"), otherwise]
    return [say(f"verdict.unmet.{subject}"), on_miss(study, runs)]


def on_miss(study: Study, runs: Sequence[InCase], which: str = "all") -> str:
    """The sentence on the target that is missed by most."""
    why, target, quantity, run, case = largest_miss(study, runs)
    return say(
        f"verdict.miss.{why}",
        which=say(f"verdict.miss.which.{which}"),
        noun=noun(quantity),
        where=where(study, case),
        amount=figure_in_words(study, run, quantity),
        bounds=spoken(bounds_text(target), quantity.metric.unit),
        why=why_undefined(run.figures, quantity.metric.name),
        unfinished=amount(run.figures.get("unfinished")),
    )


def nothing_found(study: Study) -> list[str]:
    """The verdict if no case has a setting to recommend."""
    nearest = unmet(study)
    is_open = any(study.verdict(run) == CLOSE for run, _ in nearest) or (study.search and study.search.not_ruled_out)
    first = "nothing_clear" if is_open else "nothing_found"
    return [say(f"verdict.{first if study.targets else 'nothing_usable'}"), on_miss(study, nearest)]


def _are_plain(keys: list[str]) -> bool:
    """Whether a short sentence can name these keys."""
    return 0 < len(keys) <= 2 and {VARIANT, HOUSE_RULES}.isdisjoint(keys)


def _recommendation(study: Study, second: str) -> list[str]:
    met = [each for each in study.recommendations if each.met]
    if not met:
        return nothing_found(study)
    choices = [chosen_in(study, each) for each in met]
    keys = distinct(key for choice in choices for key in choice)
    is_one_for_all = all(each == choices[0] for each in choices)

    first = say("verdict.print_below")
    if not keys:
        side = "printed" if is_printed(study, study.all_runs[met[0].run]) else "base"
        swept = [key for key in study.columns if key not in met[0].case]
        first = say(f"verdict.keep.{side}{'_keys' if _are_plain(swept) else ''}", keys=key_nouns(study, swept))
        second = say("verdict.kept_for_objective" if study.aim.objectives else "verdict.kept_for_targets")
    elif is_one_for_all and len(phrase(study, choices[0])) <= _LONGEST_ADVICE:
        first = say("verdict.play_with", setting=phrase(study, choices[0]))
    elif not is_one_for_all and _are_plain(keys):
        first = say("verdict.set_by", keys=key_nouns(study, keys), cases=key_nouns(study, met[0].case))
    if not unmet(study):
        return [first, second]
    cases = several(study, [each.case for each in met], [each.case for each in study.recommendations])
    return [say("verdict.only_for", advice=first.removesuffix("."), cases=cases), on_miss(study, unmet(study), "some")]


def _effect(entry: Entry) -> str:
    metric = entry.quantity.metric
    known = {} if metric.own else words("effects").get(metric.name, {})
    direction = MORE if entry.steps > 0 else LESS
    if entry.change in known and (entry.target or direction not in known):
        return str(known[entry.change])
    return str(known.get(direction) or say(f"effects.{direction}", noun=noun(entry.quantity)))


def _effects(card: Scorecard, place: str) -> str:
    """What the leading proposals do, as the "first" or the "second" sentence of a verdict."""
    gains, losses = effects_in(card)
    if all(case.base is None for case in card.cases):
        return say("verdict.no_base")
    if not gains + losses:
        if any(lead.entries[0].change == UNKNOWN for lead in card.leads):
            return say("verdict.too_few")
        return say("verdict.all_unnoticed" if card.has_options and place == "first" else "verdict.unnoticed")

    def told(effects: list[Effect]) -> str:
        texts = []
        for entry, cases in effects:
            text = _effect(entry)
            if cases != card.cases:
                settings = several(card.study, [case.setting for case in cases], [case.setting for case in card.cases])
                text = say("verdict.in_some_cases", effect=text, cases=settings)
            texts.append(text)
        return listed(texts)

    subject = say(f"verdict.subject.{place}")
    if losses and any(each.entry.change == BETTER for each in gains):
        return say("verdict.does_but", subject=subject, gains=told(gains), losses=told(losses))
    return say("verdict.does", subject=subject, gains=told(gains + losses))


def on_the_search(study: Study) -> list[str]:
    """How far a search went, what stood in its way, and what it could not decide."""
    points = []
    search = study.search
    if search:
        points.append(say("sections.searched", tried=f"{search.tried:,}", settings=f"{search.settings:,}"))
        points += [say("sections.open", count=f"{search.not_ruled_out:,}")] * bool(search.not_ruled_out)
        for target, count in zip(study.targets, search.meeting_each_target, strict=False):
            points += [say("sections.in_the_way", noun=noun(target.quantity))] * (not count)
    for each in study.recommendations:
        rivals = listed((phrase(study, rival) for rival in each.rivals), 4, "or")
        if each.is_level or rivals:
            points.append(
                say(
                    f"sections.{'level' if each.is_level else 'rivals'}", where=where(study, each.case), settings=rivals
                )
            )

    return points
