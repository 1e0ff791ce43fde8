"""What an own card would say, if it were printed."""

from ....measure.wording import counted, listed
from . import Card

_TASKS = {
    "fill": "Make {fills}.",
    "straight": "Collect a straight, over as many tosses as it takes.",
    "until_bust": "Toss until you BUST.",
    "gift": "You need not toss.",
    "bust": "It counts as a BUST.",
}
_ON_BUST = {"lose": "", "bank": "A BUST banks your points.", "subtract": "A BUST takes your points off your score."}
_THEN = {
    "choose": "",
    "draw": "you must draw again",
    "bank": "your points are banked",
    "end": "you bank and your turn ends",
    "win": "you win the game",
}


def card_text(card: Card, usual_dice: int) -> str:
    """The card's rules, in the order that they come up."""
    sentences = []
    if card.barred_to_leader:
        sentences.append("If you are the sole leader, draw another card instead.")
    if card.optional:
        sentences.append("You may pass it up and draw again.")
    sentences.append(_TASKS[card.task].format(fills="a FILL" if card.fills == 1 else counted(card.fills, "FILL")))
    if card.has_tosses:
        sentences += _tossing(card, usual_dice)
    sentences.append(_ON_BUST[card.on_bust])
    rewards = _rewards(card) if card.can_succeed else []
    if rewards:
        sentences.append(f"Then {listed(rewards)}.")
    return " ".join(filter(None, sentences))


def _tossing(card: Card, usual_dice: int) -> list[str]:
    sentences = []
    if card.dice != usual_dice:
        sentences.append("Use one die." if card.dice == 1 else f"Use {card.dice} dice.")
    if not card.may_stop:
        sentences.append("You may not stop on the way.")
    if card.keep_all:
        sentences.append("Keep every die that scores.")
    if not card.dice_score:
        sentences.append("The dice earn no points.")
    return sentences


def _rewards(card: Card) -> list[str]:
    rewards = []
    if card.bonus:
        rewards.append(f"you {'add' if card.bonus > 0 else 'lose'} {abs(card.bonus):,} points")
    if card.multiplier > 1:
        rewards.append(f"the turn's points count {card.multiplier} times")
    if card.leader_loses:
        rewards.append(f"the leader loses {card.leader_loses:,} points{' to you' if card.steals else ''}")
    return list(filter(None, [*rewards, _THEN[card.then]]))
