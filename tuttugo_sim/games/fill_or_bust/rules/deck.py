"""The card table that some rules make: the printed cards, and then the designer's."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ....base import names
from ....base.errors import InputError
from ....measure.wording import listed
from ..cards import MOST_KINDS, Card
from ..cards.own_cards import PRINTED, by_card
from ..scoring.chart import Chart

if TYPE_CHECKING:
    from . import FillOrBustRules

_BLANK = Card("bonus_1", "Bonus 0", 1)


def _special_cards(rules: "FillOrBustRules") -> list[Card]:
    return [
        Card("no_dice", "No Dice", rules.no_dice_cards, task="bust"),
        Card("fill", f"Fill {rules.fill_bonus}", rules.fill_cards, may_stop=False, bonus=rules.fill_bonus),
        Card(
            "must_bust",
            "Must Bust",
            rules.must_bust_cards,
            task="until_bust",
            may_stop=False,
            keep_all=True,
            on_bust="subtract" if rules.must_bust_penalty else "bank",
        ),
        Card(
            "vengeance",
            "Vengeance",
            rules.vengeance_cards,
            barred_to_leader=True,
            optional=True,
            may_stop=False,
            leader_loses=rules.vengeance_penalty,
            then="bank",
        ),
        Card(
            "double_trouble",
            "Double Trouble",
            rules.double_trouble_cards,
            fills=2,
            may_stop=False,
            multiplier=2,
            then="bank",
        ),
    ]


def _bonus_cards(rules: "FillOrBustRules") -> list[Card]:
    kinds = enumerate(zip(rules.bonus_values, rules.bonus_counts, strict=True), 1)
    return [Card(f"bonus_{number}", f"Bonus {value}", count, bonus=value) for number, (value, count) in kinds]


def own_cards_of(rules: "FillOrBustRules") -> list[Card]:
    """As the designer wrote them, each over the card that it is like."""
    models, cards = dict(zip(PRINTED, [*_special_cards(rules), _BLANK], strict=True)), []
    for name, given in by_card(rules.cards).items():
        model = models[given.pop("like", "bonus")]
        given.setdefault("dice", rules.dice)
        cards.append(replace(model, name=name, title=name, **given))
    return cards


def card_table_of(rules: "FillOrBustRules") -> tuple[Card, ...]:
    """With no cards at all, there is one Bonus card worth 0."""
    printed = [*_special_cards(rules), *(_bonus_cards(rules) if rules.has_cards else [])]
    if not rules.printed_cards or rules.dice != Card.dice:
        printed = [replace(card, count=card.count if rules.printed_cards else 0, dice=rules.dice) for card in printed]
    blank = [] if rules.has_cards else [replace(_BLANK, dice=rules.dice)]
    return tuple(_as_played(rules, card) for card in (*printed, *blank, *own_cards_of(rules)))


def _as_played(rules: "FillOrBustRules", card: Card) -> Card:
    if card.task in ("straight", "gift"):
        card = replace(card, dice_score=False)
    if card.task not in ("fill", "straight") and card.fills > 1:
        card = replace(card, fills=1)
    return replace(card, then="draw") if rules.must_redraw and card.then == "choose" else card


def check_own_cards(rules: "FillOrBustRules") -> None:
    cards = by_card(rules.cards)
    for name, given in cards.items():
        counted = [other for other in cards if other != name and "count" in cards[other]]
        if "count" not in given:
            guess = f" Did you mean the card '{found}'?" if (found := names.meant(name, counted)) else ""
            raise InputError(f"cards.{name}.count is missing: say how many the deck has.{guess}", f"cards.{name}")
        if twin := names.find(name, counted):
            raise InputError(f"the cards {name} and {twin} have the same name but for its spelling.", f"cards.{name}")
    if len(cards) > MOST_KINDS:
        raise InputError(f"cards names {len(cards)} kinds of card. A deck has at most {MOST_KINDS}.", "cards")


def check_deck(rules: "FillOrBustRules") -> None:
    if len(deck := rules.deck) > MOST_KINDS:
        raise InputError(
            f"cards: with the printed ones the deck has {len(deck)} kinds of card, and the limit is {MOST_KINDS}. "
            "Leave some out, or set printed_cards = false.",
            "cards",
        )
    if all(card.barred_to_leader or card.optional for card in deck):
        raise InputError(
            f"every card is optional or barred to the leader ({counts_text(rules)}), so a player could draw for ever. "
            "Add another kind of card.",
            count_key(rules, deck[0]),
        )


def count_key(rules: "FillOrBustRules", card: Card) -> str:
    if card.name in PRINTED:
        return f"{card.name}_cards"
    return f"cards.{card.name}.count" if card.name in by_card(rules.cards) else "bonus_counts"


def counts_text(rules: "FillOrBustRules") -> str:
    return listed(f"{count_key(rules, card)} = {card.count}" for card in rules.deck)


def can_gain(card: Card, chart: Chart) -> bool:
    """Whether it can bring points that are not sure to be lost, or the win."""
    scores = card.has_tosses and chart.can_score_with(card.dice)
    succeeds = card.can_succeed and (scores or card.task != "fill")
    rewards = card.bonus > 0 or card.then == "win" or (card.steals and card.leader_loses > 0)
    is_left_with_points = card.can_succeed or card.may_stop or card.on_bust == "bank"
    return (scores and card.dice_score and is_left_with_points) or (succeeds and rewards)
