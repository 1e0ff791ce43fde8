"""What cards let a player gain and decide, as far as it shows without solving."""

from collections.abc import Sequence

from ..scoring.chart import Chart
from . import Card


def can_gain(card: Card, chart: Chart) -> bool:
    """Whether a card can bring the win, or points that are not sure to be lost."""
    has_keeps = card.has_tosses and any(chart.values(card.dice))
    can_keep_points = card.can_succeed or card.may_stop or card.on_bust == "bank"
    if has_keeps and card.dice_score and can_keep_points:
        return True
    succeeds = card.can_succeed and (has_keeps or card.task != "fill")
    rewards = card.bonus > 0 or card.then == "win" or (card.steals and card.leader_loses > 0)
    return succeeds and rewards


def is_endless(deck: Sequence[Card]) -> bool:
    """Whether every draw leads straight to another."""
    return all(card.task == "gift" and card.forces_draw for card in deck)


def after_success(deck: Sequence[Card]) -> set[str]:
    """The values of `then` that can come about."""
    return {card.then for card in deck if card.can_succeed}


def largest_penalty(deck: Sequence[Card]) -> int:
    """The most that a card takes from the leader."""
    return max((card.leader_loses for card in deck if card.can_succeed), default=0)


def has_keep_choices(card: Card) -> bool:
    """Whether a toss can offer a choice of keeps."""
    return card.has_tosses and not card.keep_all and card.dice > 1


def most_dice_left(card: Card, chart: Chart) -> int:
    """The most dice that a keep can leave to toss under this card. 0 if every keep completes the card."""
    if not card.has_tosses:
        return 0
    if card.fills > 1 or card.task == "until_bust":
        return card.dice  # a FILL brings fresh dice
    if card.task == "straight":
        return card.dice - 1
    fewest_kept = min((len(line.pattern) for line in chart.lines), default=card.dice)
    return max(card.dice - fewest_kept, 0)


def most_dice_at_a_stop(deck: Sequence[Card], chart: Chart) -> int:
    """The most dice left with which a player can choose to bank in mid-dice. 0 if there is never that choice."""
    return max((most_dice_left(card, chart) for card in deck if card.may_stop), default=0)


def leaves_a_choice(deck: Sequence[Card], chart: Chart) -> bool:
    """Whether a player ever has a decision to make."""
    if after_success(deck) & {"choose", "bank"} or most_dice_at_a_stop(deck, chart):
        return True
    return any(card.optional or has_keep_choices(card) for card in deck)
