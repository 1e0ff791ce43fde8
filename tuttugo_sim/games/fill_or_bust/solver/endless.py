"""Finds the decks with which a turn need never end, or its points have no finite mean."""

from collections.abc import Iterable

from ....base.errors import InputError
from ....measure.wording import listed
from ..cards import Card
from ..rules import FillOrBustRules
from .turn.tosses import success_chance, tosses_under

_SURE = 1 - 1e-12


def never_busts(rules: FillOrBustRules, card: Card) -> bool:
    """Whether this is a card to toss for until a BUST that need never come."""
    return card.task == "until_bust" and tosses_under(rules.chart, card).fill_chances[card.dice] >= _SURE


def refuse_endless_tossing(rules: FillOrBustRules) -> None:
    """Refuse a deck with a card that never BUSTs."""
    endless = [card for card in rules.deck if never_busts(rules, card)]
    if endless:
        raise InputError(
            f"under {_titles(rules, endless)} a player need never BUST, so a turn could go on for ever and there is "
            "no best play. Change the chart or the card so that a toss can fail."
        )


def refuse_endless_drawing(rules: FillOrBustRules, unavoidable: list[Card]) -> None:
    """Refuse a deck in which none of the cards that a player must play can end the turn."""
    if all(success_chance(rules.chart, card) >= _SURE and card.then not in ("end", "win") for card in unavoidable):
        raise InputError(
            f"with {_titles(rules, unavoidable)} a player can go on at no risk, so a turn need never end and there is "
            "no best play. Add a card or a toss that can end the turn, and that a player cannot pass up."
        )


def refuse_endless_growth(rules: FillOrBustRules) -> None:
    """Refuse a deck in which a draw multiplies the points at risk by 1 or more on average."""
    factors = {}  # for each card that is worth playing with very many turn points
    for card in rules.deck:
        factor = success_chance(rules.chart, card) * card.multiplier * (card.then in ("choose", "draw"))
        if factor >= 1 or not card.optional:
            factors[card] = factor
    growth = sum(card.count * factors[card] for card in factors) / sum(card.count for card in factors)
    if growth >= _SURE and any(card.can_gain(rules.chart) for card in rules.deck):
        growing = [card for card in factors if factors[card] > 1]
        raise InputError(
            f"with the multiplier of {_titles(rules, growing)}, a draw can multiply the turn points at risk by "
            f"{growth:.3g} on average, BUSTs included. So they grow without limit, and no mean turn is the best. "
            "Lower the multiplier or the count, or give the card then = end."
        )


def can_win_in_any_turn(rules: FillOrBustRules) -> bool:
    """Whether no game can be stuck, thanks to a card that wins, or to gains that can be repeated and then banked."""
    for card in rules.deck:
        if card.barred_to_leader or not card.can_gain(rules.chart):
            continue
        may_stop = card.may_stop and card.scores and card.dice > 1
        if card.task == "until_bust" and (may_stop or card.on_bust == "bank"):
            return True
        can_bank = card.then in ("choose", "bank", "win") or (card.then == "draw" and may_stop)
        if can_bank and success_chance(rules.chart, card) > 0:
            return True
    return False


def _titles(rules: FillOrBustRules, cards: Iterable[Card]) -> str:
    return listed(card.title for card in cards) if rules.has_cards else "this chart"
