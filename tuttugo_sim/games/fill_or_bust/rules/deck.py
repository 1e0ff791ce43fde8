"""The card table that the keys make: the printed cards, and then the designer's. Unplayable decks are refused."""

from collections.abc import Sized
from dataclasses import replace

from ....base import names
from ....base.errors import InputError
from ....measure.wording import listed
from ..cards import MOST_KINDS, Card
from ..cards.effects import can_gain, is_endless
from ..cards.own_cards import PRINTED, by_card
from .keys import FillOrBustKeys

_MOST_OWN_KINDS = 100  # with those whose count is 0
_BLANK = Card("bonus_1", "Bonus 0", 1)


def _special_cards(keys: FillOrBustKeys) -> list[Card]:
    """The printed cards other than Bonus cards, in the order of their kinds."""
    return [
        Card("no_dice", "No Dice", keys.no_dice_cards, task="bust"),
        Card("fill", f"Fill {keys.fill_bonus}", keys.fill_cards, may_stop=False, bonus=keys.fill_bonus),
        Card(
            "must_bust",
            "Must Bust",
            keys.must_bust_cards,
            task="until_bust",
            may_stop=False,
            keep_all=True,
            on_bust="subtract" if keys.must_bust_penalty else "bank",
        ),
        Card(
            "vengeance",
            "Vengeance",
            keys.vengeance_cards,
            barred_to_leader=True,
            optional=True,
            may_stop=False,
            leader_loses=keys.vengeance_penalty,
            then="bank",
        ),
        Card(
            "double_trouble",
            "Double Trouble",
            keys.double_trouble_cards,
            fills=2,
            may_stop=False,
            multiplier=2,
            then="bank",
        ),
    ]


def own_cards_of(keys: FillOrBustKeys) -> list[Card]:
    """The designer's cards as written, each with the defaults of the printed card that it is like."""
    models = dict(zip(PRINTED, [*_special_cards(keys), _BLANK], strict=True))
    cards = []
    for name, given in by_card(keys.cards).items():
        model = models[given.pop("like", "bonus")]
        given.setdefault("dice", keys.dice)
        cards.append(replace(model, name=name, title=name, **given))
    return cards


def card_table_of(keys: FillOrBustKeys) -> tuple[Card, ...]:
    """A row for each kind of card. With no cards at all, the one Bonus card is worth 0."""
    cards = _special_cards(keys)
    if keys.has_cards:
        for number, (bonus, count) in enumerate(zip(keys.bonus_values, keys.bonus_counts, strict=True), 1):
            cards.append(Card(f"bonus_{number}", f"Bonus {bonus}", count, bonus=bonus))
    if not keys.printed_cards:
        cards = [replace(card, count=0) for card in cards]
    if not keys.has_cards:
        cards.append(_BLANK)
    if keys.dice != Card.dice:
        cards = [replace(card, dice=keys.dice) for card in cards]
    return tuple(_as_played(keys, card) for card in cards + own_cards_of(keys))


def _as_played(keys: FillOrBustKeys, card: Card) -> Card:
    """The card with the properties that its task and the table rules force on it."""
    if card.task in ("straight", "gift"):
        card = replace(card, dice_score=False)
    if card.task not in ("fill", "straight") and card.fills > 1:
        card = replace(card, fills=1)
    if keys.must_redraw and card.then == "choose":
        card = replace(card, then="draw")
    return card


def count_key(keys: FillOrBustKeys, card: Card) -> str:
    """The key that says how many copies of a card the deck has."""
    if card.name in PRINTED:
        return f"{card.name}_cards"
    if card.name in by_card(keys.cards):
        return f"cards.{card.name}.count"
    return "bonus_counts"


def refuse_too_many(cards: Sized) -> None:
    """Refuse more own cards than can be named."""
    if len(cards) > _MOST_OWN_KINDS:
        raise InputError(
            f"cards names {len(cards):,} kinds of card. A deck has at most {MOST_KINDS}, and at most "
            f"{_MOST_OWN_KINDS} can be named, with those whose count is 0.",
            "cards",
        )


def check_own_cards(keys: FillOrBustKeys) -> None:
    """Refuse too many cards, a card with no count, and two with the same name."""
    cards = by_card(keys.cards)
    refuse_too_many(cards)
    counted = [name for name in cards if "count" in cards[name]]
    by_spelling: dict[str, str] = {}
    for name in cards:
        if name not in counted:
            meant = names.meant(name, counted)
            guess = f" Did you mean the card '{meant}'?" if meant else ""
            raise InputError(f"cards.{name}.count is missing: say how many the deck has.{guess}", f"cards.{name}")
        twin = by_spelling.setdefault(names.plain(name), name)
        if twin != name:
            raise InputError(f"the cards {twin} and {name} have the same name but for its spelling.", f"cards.{twin}")


def check_deck(keys: FillOrBustKeys, deck: list[Card]) -> None:
    """Refuse a deck that is too large, or with which no game could end."""
    if len(deck) > MOST_KINDS:
        printed = sum(card.name not in by_card(keys.cards) for card in deck)
        advice = f", or set printed_cards = false to take out the {printed} printed" if printed else ""
        raise InputError(
            f"cards: the deck has {len(deck)} kinds of card. A deck has at most {MOST_KINDS}. Leave some out{advice}.",
            "cards",
        )
    if all(card.barred_to_leader or card.optional for card in deck):
        raise _unplayable(keys, deck, "every card is optional or barred to the leader", "a player could draw for ever")
    chart = keys.chart
    # An endless deck is played, and its games say why they were cut off.
    if keys.ending == "rounds" or is_endless(deck) or any(can_gain(card, chart) for card in deck):
        return
    if not chart.values(keys.dice):
        lack = f"or need more than dice = {keys.dice}, " if chart.lines else ""
        raise InputError(
            f"single_one, single_five, triples and every other combination are 0, {lack}so nobody could reach the "
            "goal. At least one must score.",
            "single_one",
        )
    raise _unplayable(keys, deck, "no card in the deck can add to a score", "nobody could reach the goal")


def _unplayable(keys: FillOrBustKeys, deck: list[Card], fault: str, result: str) -> InputError:
    counts = listed(f"{count_key(keys, card)} = {card.count}" for card in deck)
    return InputError(f"{fault} ({counts}), so {result}. Add another kind of card.", count_key(keys, deck[0]))
