"""Puts the kernel's events into words. It knows no rule."""

from collections.abc import Iterator, Sequence

from ...engine.definition.descriptor import Event, house_action
from ...measure.wording import capital, counted, winners_text
from ...plugins.house.rule import HouseRule
from .cards import VENGEANCE, Card
from .events import (
    BANK,
    BUST,
    CLOSING,
    CUT_OFF,
    DECLINE,
    DOCK,
    DRAW,
    FILLED,
    KEEP,
    LOSE,
    SCORE,
    SHUFFLE,
    STRAIGHT,
    STREAK,
    TOSS,
    TURN,
    WIN,
)
from .kernel.play import CUT_OFFS
from .rules import FillOrBustRules
from .scoring import faces_of


def narrate(rules: FillOrBustRules, events: Sequence[Event], *house_rules: HouseRule) -> Iterator[str]:
    yield f"Scores: {', '.join(map(str, rules.by_seat(rules.head_start)))}."
    yield ""
    scores, cards, dice, kinds = [], rules.card_table, 0, [None, *(event[0] for event in events), None]
    has_banked = False  # in this turn
    for earlier, event, later in zip(kinds, events, kinds[2:], strict=False):
        kind, _, first, second, third = event
        has_banked = kind != TURN and (has_banked or (kind == BANK and first > 0))
        if action := house_action(event, house_rules, rules):
            yield f"  {action}"
        elif kind == SCORE:
            scores.append(str(first))
            if len(scores) == rules.players:
                yield f"  Scores: {', '.join(scores)}."
                yield ""
                scores.clear()
        elif kind == TOSS:
            dice, busts = second, later == BUST
            yield f"  Tosses {' '.join(map(str, faces_of(first, dice)))}{': BUST' if busts else ''}."
        elif kind == BUST:
            yield from [] if earlier == TOSS else ["    BUST."]
        elif kind == KEEP:
            kept = f"{dice - second} {'die' if dice - second == 1 else 'dice'}"
            yield f"    Keeps {kept} for {first}: {third} turn points{'' if second else ', a FILL'}."
        elif kind == BANK and not first:
            yield f"  Nothing {'more ' if has_banked else ''}is banked, so the score stays at {second}."
        elif line := _line(rules, cards, *event):
            yield line


def _line(
    rules: FillOrBustRules, cards: Sequence[Card], kind: int, seat: int, first: int, second: int, third: int
) -> str:
    if kind == TURN:
        return f"Turn {first}. Seat {seat + 1} has {second}."
    if kind == DRAW:
        return f"  Draws {cards[first].title}{f', with {second} at risk' if second else ''}." if rules.has_cards else ""
    if kind == SHUFFLE:
        return "  That was the last card, so the deck is shuffled." if rules.has_cards else ""
    if kind == DECLINE:
        return "  The sole leader must draw again." if first else "  Declines it."
    if kind == FILLED:
        rewarded = cards[first].multiplier > 1 or cards[first].bonus
        return f"  {cards[first].title} makes that {second} turn points." if rewarded else ""
    if kind == BANK:
        return f"  Banks {first}, for a score of {second}." if first >= 0 else f"  Forfeits {-first}, leaving {second}."
    if kind == LOSE:
        return f"  Loses {first} turn points." if first else ""
    if kind == DOCK:
        docks = cards[third].leader_loses or third == VENGEANCE
        if docks and not first:
            return f"  {cards[third].title} takes nothing from seat {seat + 1}, who stays at {second}."
        gain = f" The turn points gain {first}." if cards[third].steals else ""
        return f"  {cards[third].title} takes {first} from seat {seat + 1}, leaving {second}.{gain}" if docks else ""
    if kind == STRAIGHT:
        return f"    The straight has {' '.join(str(face + 1) for face in range(6) if first >> face & 1)}."
    if kind == STREAK:
        price = f"pays {first}, leaving {second}" if first else "has nothing to pay with"
        return f"  {capital(counted(rules.bust_streak, 'blank turn'))} in a row: {price}."
    if kind == WIN:
        return f"  {cards[first].title} wins the game."
    if kind == CUT_OFF:
        return f"  Cut off {CUT_OFFS[first - 1]}."
    if kind == CLOSING:
        return f"The goal is reached: turn {first} is the last." if first else "Nobody is at the goal, so play goes on."
    return f"{winners_text(first)} after {counted(second, 'turn')}."
