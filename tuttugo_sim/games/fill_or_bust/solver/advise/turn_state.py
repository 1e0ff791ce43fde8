"""Where a turn stands: its card, its dice and the decision at hand. Impossible ones are refused."""

from enum import Enum, auto
from typing import NamedTuple

from .....base import names
from .....engine.position import Position
from .....measure.wording import counted
from ...card_names import names_of
from ...cards import Card, piles_in
from ...rules import FillOrBustRules


class Stage(Enum):
    NO_CARD = auto()  # the turn begins
    DRAWN = auto()  # nothing has been tossed under the card
    MID_DICE = auto()
    TOSSED = auto()
    FILLED = auto()  # the card has succeeded


class Situation(NamedTuple):
    stage: Stage
    kind: int
    card: Card
    dice: int = 0  # to toss, or just tossed
    fills_made: int = 0
    toss: tuple[int, ...] = ()
    held: tuple[int, ...] = ()

    @property
    def is_first_toss(self) -> bool:
        return self.dice == self.card.dice and not self.fills_made


def dice_text(dice: int) -> str:
    return "1 die" if dice == 1 else f"{dice} dice"


def read_situation(rules: FillOrBustRules, at: Position) -> Situation:
    given = at.given
    has_dice = any(given.get(name) for name in ("toss", "dice_left", "fills_made", "held"))
    if not (has_dice or "card" in given or given.get("filled") or given.get("turn_points") or "dice_left" in given):
        return Situation(Stage.NO_CARD, 0, rules.deck[0])
    if filled := given.get("filled", given.get("dice_left") == 0 or not (has_dice or "card" in given)):
        at.settle("filled", True)
    card = rules.card_table[kind := _kind(rules, at, filled)]
    if filled:
        _check_success(at, card)
        return Situation(Stage.FILLED, kind, card)
    if not card.has_tosses:
        if has_dice:
            raise at.impossible("card", f"nothing is tossed under {card.title}")
        return Situation(Stage.DRAWN, kind, card)
    toss, dice = given.get("toss", ()), _dice(at, card)
    now = Situation(Stage.TOSSED, kind, card, dice, _fills_made(at, card), toss, _held(at, card, dice))
    return now if toss else now._replace(stage=Stage.DRAWN if now.is_first_toss else Stage.MID_DICE)


def _kind(rules: FillOrBustRules, at: Position, filled: bool) -> int:
    """Unless one is named, the plainest card that fits, and then the commonest."""
    table, piles = rules.card_table, piles_in(rules.card_table)
    dice = len(at.given.get("toss", ())) or at.given.get("dice_left", 0)

    def oddness(kind: int) -> tuple[bool, int, int]:
        card, plain = table[kind], vars(Card("", "", 0, dice=rules.dice))
        fits = card.can_succeed and card.then != "end" if filled else card.has_tosses and card.dice >= dice
        odd = (value != plain[name] for name, value in vars(card).items() if name not in ("name", "title", "count"))
        return not fits, sum(odd), -card.count

    if "card" not in at.given:
        kind = min(piles, key=oddness)
    else:
        known = {name: n for n in sorted(piles, key=oddness)[::-1] for name in (*names_of(rules, n), table[n].title)}
        if not (name := names.find(at.given["card"], known)):
            deck = [names_of(rules, kind)[-1] for kind in piles]
            hint = names.suggestion(at.given["card"], deck) if rules.has_cards else "Leave it out."
            raise at.impossible("card", f"the deck has no such card. {hint.removesuffix('.')}")
        kind = known[name]
    if rules.has_cards or "card" in at.given:
        at.settle("card", names_of(rules, kind)[-1])
    return kind


def _check_success(at: Position, card: Card) -> None:
    if not card.can_succeed:
        goes_on = f"a FILL brings fresh dice. Give dice_left={card.dice} and fills_made=1"
        raise at.impossible("filled", f"under {card.title} {goes_on if card.has_tosses else 'the turn ends at once'}")
    if card.then in ("end", "win"):
        raise at.impossible("filled", f"success with {card.title} ends the {'turn' if card.then == 'end' else 'game'}")
    if "toss" in at.given:
        raise at.impossible("toss", "after a FILL the choice is to bank or to draw, and nothing lies tossed")
    if "dice_left" in at.given and at.take("dice_left", 0) not in (0, card.dice):
        raise at.impossible("dice_left", "a FILL sets every die aside")
    if at.given.get("fills_made") and at.take("fills_made", 0) != card.fills:
        raise at.impossible("fills_made", f"filled=true means all of the {counted(card.fills, 'FILL')} on {card.title}")


def _dice(at: Position, card: Card) -> int:
    if "toss" in at.given and len(at.take("toss", ())) > card.dice:
        raise at.impossible("toss", f"there are only {dice_text(card.dice)}")
    tossed = len(at.given.get("toss", ()))
    dice: int = at.take("dice_left", tossed or max(card.dice - len(at.given.get("held", ())), 1))
    if tossed and dice != tossed:
        raise at.impossible("dice_left", f"the toss has {dice_text(tossed)}")
    if not 0 < dice <= card.dice:
        raise at.impossible("dice_left", f"there are only {dice_text(card.dice)}" if dice else "that is a FILL")
    return dice


def _fills_made(at: Position, card: Card) -> int:
    if card.task != "until_bust" and card.fills == 1 and not at.given.get("fills_made"):
        return 0
    made: int = at.take("fills_made", 0)
    if card.task != "until_bust" and made >= card.fills:
        raise at.impossible("fills_made", f"{card.title} is done after {counted(card.fills, 'FILL')}. Give filled=true")
    return made


def _held(at: Position, card: Card, dice: int) -> tuple[int, ...]:
    """Only a toss makes it matter which faces they are."""
    if card.task != "straight" or not ("held" in at.given or ("toss" in at.given and dice < card.dice)):
        return ()
    held: tuple[int, ...] = at.take("held", tuple(range(1, card.dice - dice + 1)))
    if not len(held) == len(set(held)) == card.dice - dice:
        raise at.impossible("held", f"{dice_text(dice)} left means {counted(card.dice - dice, 'different face')} held")
    return held
