"""Cards that do not play as their designer probably meant."""

from functools import cache
from math import comb

from ...measure.metrics import rate
from ...measure.tally import Tally
from .cards import Card
from .rules import FillOrBustRules
from .scoring import scoring

# Of the successes that always trying would bring. The default policy gets about half of a Bonus card's.
_HARDLY_TRIED, _TOO_LITTLE_FOR_A_PRIZE = 0.1, 0.75


def endless_deck(rules: FillOrBustRules) -> list[str]:
    if all(card.task == "gift" and card.then == "draw" for card in rules.deck):
        return ["every card is a gift that forces another draw, so no turn can end."]
    return []


def untried_rewards(rules: FillOrBustRules, tally: Tally) -> list[str]:
    return [
        f"these policies seldom try for the reward of the card {card.name}: they "
        f"{'pass it up or stop' if card.optional else 'stop'} before it succeeds, so the figures say little about it. "
        f"Set cards.{card.name}.{'optional' if card.optional else 'may_stop'} = false, or play best_points or best_win."
        for card in rules.own_deck
        if _is_untried(rules, card, tally)
    ]


def _is_untried(rules: FillOrBustRules, card: Card, tally: Tally) -> bool:
    has_reward = card.bonus > 0 or card.multiplier > 1 or card.leader_loses or card.then == "win"
    if not (has_reward and card.can_succeed and (card.optional or (card.may_stop and card.has_tosses))):
        return False
    is_prize = card.then == "win" or card.multiplier >= 5 or 4 * (card.bonus + card.leader_loses) >= rules.goal
    enough = (_TOO_LITTLE_FOR_A_PRIZE if is_prize else _HARDLY_TRIED) / (2 if card.barred_to_leader else 1)
    most = rate(tally, f"{card.name}_filled", f"{card.name}_draws").high
    return most is not None and most < enough * chance_of_success(rules, card)


def chance_of_success(rules: FillOrBustRules, card: Card) -> float:
    """For a player who keeps all and never stops."""
    tosses = scoring(rules.chart)

    @cache
    def of_fill(dice: int) -> float:
        ways = zip(tosses.classes, tosses.chances.tolist(), strict=True)
        scored = ((each.keeps[0].dice, chance) for each, chance in ways if each.dice == dice and each.keeps)
        return sum(chance * of_fill(dice - kept) for kept, chance in scored) if dice else 1

    @cache
    def of_straight(dice: int) -> float:
        held = card.dice - dice
        return sum(_new_faces(dice, held, new) * of_straight(dice - new) for new in range(1, dice + 1)) if dice else 1

    return {"fill": of_fill, "straight": of_straight}[card.task](card.dice) ** card.fills if card.has_tosses else 1


def _new_faces(dice: int, held: int, new: int) -> float:
    """The chance that a toss shows just so many faces that are not held, by inclusion and exclusion."""
    ways: int = sum((-1) ** lack * comb(new, lack) * (held + new - lack) ** dice for lack in range(new + 1))
    return comb(6 - held, new) * ways / float(6**dice)
