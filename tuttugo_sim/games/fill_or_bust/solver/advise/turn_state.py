"""Reads where a turn stands: its card, its dice and the decision at hand. It refuses the impossible."""

from enum import Enum, auto
from typing import NamedTuple

from .....base import names
from .....engine.definition.adviser import Position
from .....measure.wording import counted
from ...card_names import names_of
from ...cards import Card
from ...rules import FillOrBustRules
from ...scoring import dice_text
from ...scoring.patterns import Dice


class Stage(Enum):
    """The point in a turn at which a move is due."""

    NO_CARD = auto()  # the turn begins
    DRAWN = auto()  # nothing has been tossed under the card
    MID_DICE = auto()
    TOSSED = auto()
    FILLED = auto()  # the card has succeeded


class TurnState(NamedTuple):
    """All of a position but its points and scores."""

    stage: Stage
    kind: int
    card: Card
    dice: int = 0  # to toss, or just tossed
    fills_made: int = 0
    toss: Dice = ()
    held: Dice = ()  # for a straight

    @property
    def is_first_toss(self) -> bool:
        """Whether nothing has been set aside under this card."""
        return self.dice == self.card.dice and not self.fills_made

    @property
    def has_just_banked(self) -> bool:
        """Whether the card's success has banked the turn points."""
        return self.stage is Stage.FILLED and self.card.then == "bank"


def read_turn_state(rules: FillOrBustRules, at: Position) -> TurnState:
    """The state that the given keys describe. Turn points alone mean that a FILL has just been made."""
    given = at.given
    has_dice = any(given.get(name) for name in ("toss", "dice_left", "fills_made", "held"))
    is_under_a_card = has_dice or "card" in given
    if not (is_under_a_card or given.get("filled") or given.get("turn_points") or "dice_left" in given):
        return TurnState(Stage.NO_CARD, 0, rules.deck[0])
    filled = given.get("filled", given.get("dice_left") == 0 or not is_under_a_card)
    kind = _read_card(rules, at, filled)
    card = rules.card_table[kind]
    if filled:
        at.settle("filled", True)
        _check_success(at, card)
        return TurnState(Stage.FILLED, kind, card)
    if not card.has_tosses:
        if has_dice:
            raise at.impossible("card", f"nothing is tossed under {card.title}")
        return TurnState(Stage.DRAWN, kind, card)

    dice = _read_dice(at, card)
    fills_made = _read_fills_made(at, card)
    state = TurnState(Stage.TOSSED, kind, card, dice, fills_made, given.get("toss", ()), _read_held(at, card, dice))
    if state.toss:
        return state
    return state._replace(stage=Stage.DRAWN if state.is_first_toss else Stage.MID_DICE)


def _read_card(rules: FillOrBustRules, at: Position, filled: bool) -> int:
    """The kind of card that is named, or else the plainest that fits the position, and then the commonest."""
    dice = len(at.given.get("toss", ())) or at.given.get("dice_left", 0)
    plain = Card("", "", 0, dice=rules.dice)

    def unlikeliness(kind: int) -> tuple[bool, int, int]:
        card = rules.card_table[kind]
        fits = card.can_succeed and card.then != "end" if filled else card.has_tosses and card.dice >= dice
        return not fits, card.differences_from(plain), -card.count

    piles = rules.piles
    likeliest_first = sorted(piles, key=unlikeliness)
    kind = likeliest_first[0]
    if "card" in at.given:
        by_name: dict[str, int] = {}
        for each in reversed(likeliest_first):  # so that of namesakes the likeliest counts
            by_name |= dict.fromkeys((*names_of(rules, each), rules.card_table[each].title), each)
        name = names.find(at.given["card"], by_name)
        if not name:
            deck = [names_of(rules, each)[-1] for each in piles]
            hint = names.suggestion(at.given["card"], deck) if rules.has_cards else "Leave it out."
            raise at.impossible("card", f"the deck has no such card. {hint.removesuffix('.')}")
        kind = by_name[name]
    if rules.has_cards or "card" in at.given:
        at.settle("card", names_of(rules, kind)[-1])
    return kind


def _check_success(at: Position, card: Card) -> None:
    if card.task == "until_bust":
        instead = f"For that, give just the card, dice_left={card.dice} and fills_made=1"
        raise at.impossible("filled", f"under {card.title} a FILL brings fresh dice. {instead}")
    if card.task == "bust":
        raise at.impossible("filled", f"under {card.title} the turn ends at once")
    if card.then in ("end", "win"):
        raise at.impossible("filled", f"success with {card.title} ends the {'turn' if card.then == 'end' else 'game'}")
    if "toss" in at.given:
        raise at.impossible("toss", "after a FILL the choice is to bank or to draw, and nothing lies tossed")
    if "dice_left" in at.given and at.take("dice_left", 0) not in (0, card.dice):
        raise at.impossible("dice_left", "a FILL sets every die aside")
    if at.given.get("fills_made") and at.take("fills_made", 0) != card.fills:
        raise at.impossible("fills_made", f"filled=true means all of the {counted(card.fills, 'FILL')} on {card.title}")


def _read_dice(at: Position, card: Card) -> int:
    too_many = f"there are only {dice_text(card.dice)}"
    tossed = len(at.take("toss", ())) if "toss" in at.given else 0
    if tossed > card.dice:
        raise at.impossible("toss", too_many)
    not_held = max(card.dice - len(at.given.get("held", ())), 1)
    dice: int = at.take("dice_left", tossed or not_held)
    if tossed and dice != tossed:
        raise at.impossible("dice_left", f"the toss has {dice_text(tossed)}")
    if not 0 < dice <= card.dice:
        raise at.impossible("dice_left", too_many if dice else "that is a FILL")
    return dice


def _read_fills_made(at: Position, card: Card) -> int:
    if card.task != "until_bust" and card.fills == 1 and not at.given.get("fills_made"):
        return 0
    made: int = at.take("fills_made", 0)
    if card.task != "until_bust" and made >= card.fills:
        raise at.impossible("fills_made", f"{card.title} is done after {counted(card.fills, 'FILL')}. Give filled=true")
    return made


def _read_held(at: Position, card: Card, dice: int) -> Dice:
    """The faces set aside for a straight. Only a toss makes it matter which they are."""
    count = card.dice - dice
    matters = "held" in at.given or ("toss" in at.given and count > 0)
    if card.task != "straight" or not matters:
        return ()
    held: Dice = at.take("held", tuple(range(1, count + 1)))
    if not len(held) == len(set(held)) == count:
        raise at.impossible("held", f"{dice_text(dice)} left means {counted(count, 'different face')} held")
    return held
