"""Is a choice interesting, how is it played, and does anything break the game?"""

from ...analysis.strategy.decisions import NO_MATTER, NOTHING, REAL_CHOICE, kind_of
from ...analysis.strategy.features import order_for
from ...measure.metrics import SHARE
from ...measure.statistics import Estimate
from ...measure.wording import capital, listed, spaced
from ...store.records import DecisionRecord, Habit
from ...store.study import Study
from ..amounts import amount
from ..pictures import Panel, Picture, Trace
from ..rulebook import Clause, RuleText
from ..text_table import TextTable
from ..words import say, words
from . import change
from .page import Page

_NOTICED = 0.02  # of the wins


def decision_noun(study: Study, habit: Habit) -> str:
    """As in "when to stop"."""
    known = study.game.words.decisions.get(habit.decision)
    return known.noun if known else say("strategy.own", name=spaced(habit.decision))


def _losses(decision: DecisionRecord) -> list[Estimate]:
    return [
        decision.worth,
        *(each.loses if each else Estimate() for each in (decision.best_fixed, decision.rule_of_thumb)),
    ]


def _verdict(study: Study, decision: DecisionRecord, on_the_game: str) -> list[str]:
    """`on_the_game` is what a house rule does to the game, if the page has a scorecard."""
    habit, fixed, kind = decision.habit, decision.best_fixed, kind_of(decision)
    _, fixed_loss, thumb_loss = _losses(decision)
    first = say(
        f"strategy.{kind}",
        decision=capital(decision_noun(study, habit)),
        loses=amount(fixed_loss if fixed else decision.worth),
        order=order_for(study.game, habit, int(fixed.answer or 0)) if fixed else "",
    )
    if study.exploitable and study.experiment["policies"] != study.main.policies:  # a player cannot beat itself
        play = listed(dict.fromkeys(f"“{spec}”" for spec in _policies(study)), 3)
        is_beaten = study.exploitable.ends[0] > 0 and (study.exploitable.value or 0) >= _NOTICED
        form = "exploited" if is_beaten else "sound" if study.exploitable.ends[1] < 2 * _NOTICED else "exploit_unsure"
        return [first, say(f"strategy.{form}", amount=amount(study.exploitable), play=play)]
    if on_the_game:
        return [first, on_the_game]
    if kind != REAL_CHOICE or thumb_loss.value is None:
        return [first]
    form = "thumb_free" if thumb_loss.ends[1] < NOTHING else "thumb"
    return [first, say(f"strategy.{form}", loses=amount(thumb_loss))]


def _policies(study: Study) -> list[str]:
    specs = study.experiment["policies"]
    return [spec.rpartition(".py:")[2] for spec in (specs.values() if isinstance(specs, dict) else specs)]


def page(study: Study) -> Page:
    """The page of the run, with the decisions in front. A house rule's scorecard stays."""
    found = change.page(study)
    asked = [each for each in study.decisions if each.habit.answers]
    printed = study.game.interface.decisions
    of_rules = [each for each in study.decisions if each.habit.decision not in printed]
    lead = max(
        of_rules or study.decisions,
        key=lambda each: (kind_of(each) == REAL_CHOICE, _losses(each)[1].value or 0),
        default=None,
    )
    if study.main.unfinished < 1:
        on_the_game = found.verdict[0] if found.cases else ""
        found.verdict = _verdict(study, lead, on_the_game) if lead else [say("strategy.none")]

    answers, thumbs = [], []
    for decision in sorted(asked, key=lambda each: each is not lead):
        habit, noun = decision.habit, decision_noun(study, decision.habit)
        answers += [
            [capital(noun), order_for(study.game, habit, answer), amount(share)] for answer, share in habit.answers
        ]
        if (
            decision.rule_of_thumb
            and kind_of(decision) != NO_MATTER
            and (decision is lead or kind_of(decision) == REAL_CHOICE)
        ):
            thumbs.append(
                RuleText(
                    say("strategy.how", noun=noun),
                    list(map(Clause, decision.rule_of_thumb.lines)),
                    is_the_answer=decision is lead,
                )
            )

    found.rules[:0] = thumbs

    nouns = [capital(decision_noun(study, each.habit)) for each in asked]
    rows = [
        [noun, *map(amount, _losses(each)), amount(each.habit.per_game, "")]
        for noun, each in zip(nouns, asked, strict=True)
    ]
    found.further[:0] = [TextTable(**words("strategy.answers"), rows=answers, labels=2), *found.tables]
    found.tables = [TextTable(say("strategy.title"), words("strategy.header"), rows)]
    if lead and lead.habit.answers and kind_of(lead) != NO_MATTER:
        panel = Panel("bars", [Trace("", words("strategy.ways"), _losses(lead))], "", say("strategy.axis"), SHARE)
        picture = Picture("decisions", say("strategy.picture", noun=decision_noun(study, lead.habit)), [panel])
        found.picture = lambda: picture
    return found
