"""Finds the decks with which a turn need never end, or its points have no finite mean."""

from collections.abc import Iterable

from ....base.errors import InputError
from ....measure.wording import listed
from ..cards import Card
from ..rules import FillOrBustRules
from ..rules.deck import can_gain
from .turn.tosses import Style, fill_chances

_SURE = 1 - 1e-12


def _fill_chance(rules: FillOrBustRules, card: Card) -> float:
    return fill_chances(rules.chart, Style.of(card))[card.dice]


def success_chance(rules: FillOrBustRules, card: Card) -> float:
    """For a player who cares for nothing else."""
    return _fill_chance(rules, card) ** card.fills if card.has_tosses and card.can_succeed else float(card.can_succeed)


def never_busts(rules: FillOrBustRules, card: Card) -> bool:
    return card.task == "until_bust" and _fill_chance(rules, card) >= _SURE


def _titles(rules: FillOrBustRules, cards: Iterable[Card]) -> str:
    return listed(card.title for card in cards) if rules.has_cards else "this chart"


def refuse_endless_tossing(rules: FillOrBustRules) -> None:
    if endless := [card for card in rules.deck if never_busts(rules, card)]:
        raise InputError(
            f"under {_titles(rules, endless)} a player need never BUST, so a turn could go on for ever and there is "
            "no best play. Change the chart or the card so that a toss can fail."
        )


def can_draw_for_ever(rules: FillOrBustRules, unavoidable: list[Card]) -> bool:
    return all(success_chance(rules, card) >= _SURE and card.then not in ("end", "win") for card in unavoidable)


def refuse_endless_drawing(rules: FillOrBustRules, unavoidable: list[Card]) -> None:
    if can_draw_for_ever(rules, unavoidable):
        raise InputError(
            f"with {_titles(rules, unavoidable)} a player can go on at no risk, so a turn need never end and there is "
            "no best play. Add a card or a toss that can end the turn, and that a player cannot pass up."
        )


def can_win_in_any_turn(rules: FillOrBustRules) -> bool:
    """If so, no game can be stuck. It takes a card that wins, or gains that can be repeated and then banked."""

    def allows_it(card: Card) -> bool:
        may_stop = card.may_stop and card.has_tosses and card.dice_score and card.dice > 1
        if card.task == "until_bust":
            return may_stop or card.on_bust == "bank"
        return success_chance(rules, card) > 0 and (
            card.then in ("choose", "bank", "win") or (card.then == "draw" and may_stop)
        )

    return any(can_gain(card, rules.chart) and allows_it(card) for card in rules.deck if not card.barred_to_leader)


def refuse_endless_growth(rules: FillOrBustRules) -> None:
    """Each draw multiplies the points at risk by some mean factor. From 1 up, drawing on is worth any amount."""
    factors = {
        card: success_chance(rules, card) * card.multiplier * (card.then in ("choose", "draw")) for card in rules.deck
    }
    played = [card for card in rules.deck if not card.optional or factors[card] >= 1]
    growth = sum(card.count * factors[card] for card in played) / sum(card.count for card in played)
    if growth >= _SURE and any(can_gain(card, rules.chart) for card in rules.deck):
        raise InputError(
            f"with the multiplier of {_titles(rules, (card for card in played if factors[card] > 1))}, a draw can "
            f"multiply the turn points at risk by {growth:.3g} on average, BUSTs included. So they grow without limit, "
            "and no mean turn is the best. Lower the multiplier or the count, or give the card then = end."
        )
