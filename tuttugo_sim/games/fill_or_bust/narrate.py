"""Puts the kernel's events into words. It knows no rule."""

from collections.abc import Iterator, Sequence

from ...engine.definition.descriptor import Event, house_action
from ...measure.wording import counted, winners_text
from ...plugins.house.rule import HouseRule
from . import events
from .cards import VENGEANCE
from .kernel.play import CUT_OFFS
from .rules import FillOrBustRules
from .scoring import dice_text, faces_of


def narrate(rules: FillOrBustRules, log: Sequence[Event], *house_rules: HouseRule) -> Iterator[str]:
    """The lines of a replay."""
    yield f"Scores: {', '.join(map(str, rules.by_seat(rules.head_start)))}."
    yield ""
    kinds = [None, *(event[0] for event in log), None]
    scores = []
    dice = 0
    has_banked = False  # in this turn
    for earlier, event, later in zip(kinds, log, kinds[2:], strict=False):
        action = house_action(event, house_rules, rules)
        if action:
            yield f"  {action}"
        match event:
            case events.TURN, seat, turn, score, _:
                has_banked = False
                yield f"Turn {turn}. Seat {seat + 1} has {score}."
            case events.DRAW, _, kind, at_risk, _ if rules.has_cards:
                yield f"  Draws {rules.card_table[kind].title}{f', with {at_risk} at risk' if at_risk else ''}."
            case events.SHUFFLE, *_ if rules.has_cards:
                yield "  That was the last card, so the deck is shuffled."
            case events.DECLINE, _, barred, *_:
                yield "  The sole leader must draw again." if barred else "  Declines it."
            case events.TOSS, _, toss, dice, _:
                yield f"  Tosses {' '.join(map(str, faces_of(toss, dice)))}{': BUST' if later == events.BUST else ''}."
            case events.BUST, *_ if earlier != events.TOSS:
                yield "    BUST."
            case events.KEEP, _, points, left, total:
                kept = dice_text(dice - left)
                yield f"    Keeps {kept} for {points}: {total} turn points{'' if left else ', a FILL'}."
            case events.STRAIGHT, _, faces, *_:
                yield f"    The straight has {' '.join(str(face + 1) for face in range(6) if faces >> face & 1)}."
            case events.FILLED, _, kind, total, _:
                card = rules.card_table[kind]
                if card.multiplier > 1 or card.bonus:
                    yield f"  {card.title} makes that {total} turn points."
            case events.DOCK, seat, points, score, kind:
                card = rules.card_table[kind]
                if points:
                    gain = f" The turn points gain {points}." if card.steals else ""
                    yield f"  {card.title} takes {points} from seat {seat + 1}, leaving {score}.{gain}"
                elif card.leader_loses or kind == VENGEANCE:
                    yield f"  {card.title} takes nothing from seat {seat + 1}, who stays at {score}."
            case events.BANK, _, 0, score, _:
                yield f"  Nothing {'more ' if has_banked else ''}is banked, so the score stays at {score}."
            case events.BANK, _, points, score, _ if points > 0:
                has_banked = True
                yield f"  Banks {points}, for a score of {score}."
            case events.BANK, _, points, score, _:
                yield f"  Forfeits {-points}, leaving {score}."
            case events.LOSE, _, points, *_ if points:
                yield f"  Loses {points} turn points."
            case events.STREAK, _, points, score, _:
                price = f"pays {points}, leaving {score}" if points else "has nothing to pay with"
                yield f"  {counted(rules.bust_streak, 'blank turn')} in a row: {price}."
            case events.WIN, _, kind, *_:
                yield f"  {rules.card_table[kind].title} wins the game."
            case events.SCORE, _, score, *_:
                scores.append(str(score))
                if len(scores) == rules.players:
                    yield f"  Scores: {', '.join(scores)}."
                    yield ""
                    scores.clear()
            case events.CLOSING, _, 0, *_:
                yield "Nobody is at the goal, so play goes on."
            case events.CLOSING, _, turn, *_:
                yield f"The goal is reached: turn {turn} is the last."
            case events.CUT_OFF, _, reason, *_:
                yield f"  Cut off {CUT_OFFS[reason - 1]}."
            case events.END, _, winners, turns, _:
                yield f"{winners_text(winners)} after {counted(turns, 'turn')}."
