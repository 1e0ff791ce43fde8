"""What is my card worth? From its deck played with it and without it."""

from ...measure.metrics import Figure
from ...measure.rounding import plainly
from ...measure.statistics import Estimate
from ...measure.wording import UNDEFINED, listed
from ...store.records import CardWorth, Study
from ..findings.changes import every_change, largest, no_change, of_time, price_of
from ..findings.pairs import card_pair
from ..phrases.grammar import filled, sentence, sentences, spaced
from ..phrases.quantities import FAIRNESS, TIME, StudyQuantity, number_and_doubt
from ..tables.exhibits import exhibit
from .page import Page


def _amount(template: str, estimate: Estimate, *bounds: float) -> str:
    number, doubt = number_and_doubt(plainly(estimate, bounds=bounds))
    return filled(template, number) + doubt


class OwnCard:
    """What adding an own card does to the game."""

    def __init__(self, study: Study, card: CardWorth) -> None:
        self.card = card
        self.name = spaced(card.name).title()
        self.subject = f"the {self.name} card"
        self.pair = card_pair(study, card)
        # The changes are stored as those from taking it out.
        rows = [row._replace(figure=Figure(*row.figure[:2], *row.figure.estimate.negated())) for row in card.changes]
        self.changes = every_change(study, self.pair.after, self.pair.before, rows)
        self.time = of_time(self.changes)
        self.lead = largest(each for each in self.changes if each.family != TIME or each in self.time or not self.time)

    @property
    def headline(self) -> str:
        """Its largest effect, or else the bounds on what it does to the time and to the seats."""
        if self.card.unplayable:
            return f"the game cannot be played without {self.subject}"
        if self.lead:
            return f"{self.subject} gives {self.lead.direction}"
        if not self.time:
            return f"the effect of {self.subject} is {UNDEFINED}, as no game finished"
        bounds = (no_change([each]) for each in self.changes if each.family == FAIRNESS or each in self.time)
        return f"{self.subject} has no clear effect that matters: {listed(bounds)}"

    @property
    def worth(self) -> str:
        """The headline with its figures."""
        return f"{self.headline}: {self.lead.instead}" if self.lead else self.headline

    @property
    def use(self) -> str:
        """How it fares in play."""
        draws, success, banked = self.card.use
        if not draws.value:
            return f"{self.subject} was drawn in no finished game"
        facts = [f"is drawn {_amount('{} time(s)', draws)} a game"]
        if success.value is not None:
            facts.append(f"succeeds in {_amount('{}', success.scaled(100), 100)} of 100 draws")
        # A card that can succeed and banks nothing may have a reward of another sort.
        if banked.value or (banked.value == 0 and success.value is None):
            facts.append(f"banks {_amount('{} point(s)', banked)} a draw")
        return f"{self.subject} {listed(facts)}"

    @property
    def finding(self) -> str:
        """All that is known of it."""
        why = self.card.unplayable and f" Without it, {self.card.unplayable}"
        where = self.card.where and f" (Tried with {self.card.where}.)"
        return f"{sentence(self.worth)}{why} {sentence(self.use)}{where}"


def cards_of(study: Study) -> list[OwnCard]:
    """Each own card that was tried."""
    return [OwnCard(study, card) for card in study.own_cards]


def weightiest(cards: list[OwnCard]) -> OwnCard:
    """The card that does most."""
    return max(cards, key=lambda card: card.lead.size if card.lead else 0)


def take_over(study: Study, page: Page) -> None:
    """Gives the verdict and the exhibit of a run's page to its own cards."""
    cards = cards_of(study)
    top = weightiest(cards)
    page.verdict = sentences([top.worth, top.use])
    if top.lead:
        page.price = price_of([("", top.changes)], [top.lead.quantity])
    runs = {"the whole deck": cards[0].pair.before}
    runs |= {f"without {each.name}": each.pair.after for each in cards if not each.card.unplayable}
    columns = [StudyQuantity(study, name).column([*runs.values()]) for name in ("minutes", "comeback_rate", "seat_gap")]
    page.exhibit = exhibit("With and without each card of your own", [["", *runs], *columns], marked=[0])
