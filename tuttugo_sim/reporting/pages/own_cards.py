"""What is my card worth? From its deck played with it and without it."""

from collections.abc import Iterable
from dataclasses import replace

from ...experiment.goals.targets import Focus
from ...measure.metrics import SHARE, Figure, Metric
from ...measure.wording import UNDEFINED, listed
from ...store.records import CardWorth, Figures, RunRecord, Study
from ..findings.changes import (
    FAIRNESS,
    Change,
    every_change,
    family,
    instead,
    largest,
    no_change,
    price_of,
    time_change,
)
from ..phrases.amounts import cells, estimate_phrase, metric_heading, metric_words
from ..phrases.grammar import sentence, spaced
from ..tables.exhibits import footnotes
from ..tables.text_table import TextTable
from .page import Finding, Page

_DRAWS, _SUCCESS, _BANKED = (Focus(Metric("", "", unit, "", own=True)) for unit in ("times", SHARE, "points"))


def card_name(card: CardWorth) -> str:
    return spaced(card.name).title()


def _side(study: Study, figures: Iterable[Figure], card: CardWorth) -> RunRecord:
    return replace(study.main, figures=Figures(figures), games=card.games)


def changes_from(study: Study, card: CardWorth) -> list[Change]:
    """From adding it. They are stored as those from taking it out."""
    rows = [row._replace(figure=Figure(*row.figure[:2], *row.figure.estimate.negated())) for row in card.changes]
    found = every_change(study, _side(study, card.without, card), _side(study, card.with_it, card), rows)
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
    return largest(each for each in changes if each is time or not time or family(each.focus) != family(time.focus))


def headline(study: Study, card: CardWorth) -> str:
    subject, changes = f"the {card_name(card)} card", changes_from(study, card)
    if card.unplayable:
        return f"the game cannot be played without {subject}"
    if top := _lead(changes):
        words = metric_words(study, top.focus)
        return f"{subject} gives {words.more if top.rises else words.less}"
    quiet = [each for each in changes if each is time_change(changes) or family(each.focus) == FAIRNESS]
    if not time_change(changes):
        return f"the effect of {subject} is {UNDEFINED}, as no game finished"
    return f"{subject} has no clear effect that matters: {listed(no_change(study, [each]) for each in quiet)}"


def _worth(study: Study, card: CardWorth) -> str:
    top = _lead(changes_from(study, card))
    return headline(study, card) + (f": {instead(study, top)}" if top else "")


def findings(study: Study) -> list[Finding]:
    def where(card: CardWorth) -> str:
        return f" (Tried with {card.where}.)" if card.where else ""

    def why(card: CardWorth) -> str:
        return f" Without it, {card.unplayable}" if card.unplayable else ""

    return [
        Finding(f"{sentence(_worth(study, card))}{why(card)} {sentence(_use(study, card))}{where(card)}")
        for card in study.own_cards
    ]


def _exhibit(study: Study) -> TextTable:
    shown = [Focus(study.game.metric(name)) for name in ("minutes", "comeback_rate", "seat_gap")]
    cards = [card for card in study.own_cards if not card.unplayable]
    runs = [_side(study, study.own_cards[0].with_it, study.own_cards[0]), *(_side(study, c.without, c) for c in cards)]
    names = ["the whole deck", *(f"without {card_name(card)}" for card in cards)]
    rows = list(map(list, zip(names, *(cells(study, focus, runs) for focus in shown), strict=True)))
    header = ["", *(metric_heading(study, focus) for focus in shown)]
    return TextTable("With and without each card of your own", header, rows, footnotes(study, rows), marked=(0,))


def weightiest(study: Study) -> CardWorth:
    return max(study.own_cards, key=lambda each: top.size if (top := _lead(changes_from(study, each))) else 0)


def page(study: Study, plain: Page) -> Page:
    """The card that does most takes the verdict of a `plain` run."""
    changes = changes_from(study, card := weightiest(study))
    price = price_of(study, [("", changes)], [top.focus]) if (top := _lead(changes)) else ""
    verdict = [sentence(_worth(study, card)), sentence(_use(study, card))]
    return replace(
        plain, verdict=verdict, price=price, exhibit=_exhibit(study), more=[*map(Finding, plain.verdict), *plain.more]
    )
