"""What is my card worth? From its deck played with it and without it."""

from dataclasses import replace

from ...experiment.goals.targets import Focus
from ...measure.metrics import SHARE, Figure, Metric
from ...measure.wording import UNDEFINED, listed
from ...store.records import CardWorth, Study
from ..findings.changes import (
    FAIRNESS,
    Change,
    every_change,
    instead,
    largest,
    more_or_less,
    no_change,
    price_of,
    time_change,
)
from ..findings.pairs import card_pair
from ..phrases.amounts import estimate_phrase, metric_column
from ..phrases.grammar import sentence, spaced
from ..tables.exhibits import exhibit
from ..tables.text_table import TextTable
from .page import Page

_DRAWS, _SUCCESS, _BANKED = (Focus(Metric("", "", unit, "", own=True)) for unit in ("times", SHARE, "points"))


def card_name(card: CardWorth) -> str:
    return spaced(card.name).title()


def _changes_from(study: Study, card: CardWorth) -> list[Change]:
    """From adding it. They are stored as those from taking it out."""
    rows = [row._replace(figure=Figure(*row.figure[:2], *row.figure.estimate.negated())) for row in card.changes]
    with_it, without, _ = card_pair(study, card)
    found = every_change(study, without, with_it, rows)
    return [each for each in found if each.focus.metric.name != "unfinished" or each.is_clear]


def _use(study: Study, card: CardWorth) -> str:
    draws, success, banked = card.use
    if not draws.value:
        return f"the {card_name(card)} card was drawn in no finished game"
    facts = [f"is drawn {estimate_phrase(study, _DRAWS, draws)} a game"]
    if success.value is not None:
        facts.append(f"succeeds in {estimate_phrase(study, _SUCCESS, success, unit=False)} of 100 draws")
    if banked.value and banked.value > 0:
        facts.append(f"banks {estimate_phrase(study, _BANKED, banked)} a draw")
    elif banked.value:
        facts.append(f"costs {estimate_phrase(study, _BANKED, banked.negated())} a draw")
    elif banked.value == 0 and success.value is None:  # a card that can succeed may have a reward of another sort
        facts.append("banks nothing")
    return f"the {card_name(card)} card {listed(facts)}"


def _lead(changes: list[Change]) -> Change | None:
    """Of the two ways to tell the time, the minutes."""
    time = time_change(changes)
    return largest(each for each in changes if each is time or not time or each.family != time.family)


def headline(study: Study, card: CardWorth) -> str:
    subject, changes = f"the {card_name(card)} card", _changes_from(study, card)
    if card.unplayable:
        return f"the game cannot be played without {subject}"
    if top := _lead(changes):
        return f"{subject} gives {more_or_less(study, top)}"
    quiet = [each for each in changes if each is time_change(changes) or each.family == FAIRNESS]
    if not time_change(changes):
        return f"the effect of {subject} is {UNDEFINED}, as no game finished"
    return f"{subject} has no clear effect that matters: {listed(no_change(study, [each]) for each in quiet)}"


def _worth(study: Study, card: CardWorth) -> str:
    top = _lead(_changes_from(study, card))
    return headline(study, card) + (f": {instead(study, top)}" if top else "")


def findings(study: Study) -> list[str]:
    """What each own card is worth, and how it fares in play."""
    found = []
    for card in study.own_cards:
        why = card.unplayable and f" Without it, {card.unplayable}"
        where = card.where and f" (Tried with {card.where}.)"
        found.append(f"{sentence(_worth(study, card))}{why} {sentence(_use(study, card))}{where}")
    return found


def _exhibit(study: Study) -> TextTable:
    runs = {"the whole deck": card_pair(study, study.own_cards[0]).before}
    runs |= {
        f"without {card_name(card)}": card_pair(study, card).after for card in study.own_cards if not card.unplayable
    }
    shown = map(study.focus, ("minutes", "comeback_rate", "seat_gap"))
    columns = [metric_column(study, focus, list(runs.values())) for focus in shown]
    return exhibit("With and without each card of your own", [["", *runs], *columns], marked=[0])


def weightiest(study: Study) -> CardWorth:
    return max(study.own_cards, key=lambda each: top.size if (top := _lead(_changes_from(study, each))) else 0)


def page(study: Study, plain: Page) -> Page:
    """The card that does most takes the verdict of a `plain` run."""
    changes = _changes_from(study, card := weightiest(study))
    price = price_of(study, [("", changes)], [top.focus]) if (top := _lead(changes)) else ""
    verdict = [sentence(_worth(study, card)), sentence(_use(study, card))]
    return replace(plain, verdict=verdict, price=price, exhibit=_exhibit(study), more=plain.verdict + plain.more)
