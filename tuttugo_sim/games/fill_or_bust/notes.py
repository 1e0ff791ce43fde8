"""Cards that do not play as their designer probably meant."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import comb

from ...base.errors import InputError
from ...measure.metrics import rate
from ...measure.tally import Tally
from ...measure.wording import listed
from ...plugins.policy import Policy
from .cards import Card
from .rules import FillOrBustRules
from .scoring import scoring
from .solver.points.best_play import points_problem
from .solver.win.best_play import win_problem

# Of the successes that always trying would bring. The default policy gets about half of a Bonus card's.
_HARDLY_TRIED, _TOO_LITTLE_FOR_A_PRIZE = 0.1, 0.75


def endless_deck(rules: FillOrBustRules) -> list[str]:
    if all(card.task == "gift" and card.then == "draw" for card in rules.deck):
        return ["every card is a gift that forces another draw, so no turn can end."]
    return []


def untried_rewards(rules: FillOrBustRules, seats: Sequence[Policy], tally: Tally) -> list[str]:
    """A warning for each own card whose reward the players seldom try for."""
    return [_untried_warning(rules, seats, card) for card in rules.own_deck if _is_untried(rules, card, tally)]


def _untried_warning(rules: FillOrBustRules, seats: Sequence[Policy], card: Card) -> str:
    ways_out, switches = [], []
    if card.optional:
        ways_out.append("pass it up")
        switches.append(f"cards.{card.name}.optional = false")
    if card.may_stop and card.has_tosses:
        ways_out.append("stop before it succeeds")
        switches.append(f"cards.{card.name}.may_stop = false")
    return (
        f"these policies seldom try for the reward of the card {card.name}: they {' or '.join(ways_out)}, so the "
        f"figures say little about it. Set {listed(switches)}, or {_how_to_tempt(rules, seats, card)}."
    )


def _how_to_tempt(rules: FillOrBustRules, seats: Sequence[Policy], card: Card) -> str:
    """What to change so that the players choose to try for a card, and is not so already."""
    if all(policy.solved for policy in seats):
        if any(policy.solved_for not in (None, rules) for policy in seats):
            return "let the solved policies adapt to these rules"
        if card.leader_loses and any(policy.parameters.get("spite") == 0 for policy in seats):
            return "count what the leader loses, with spite=1"
        return "make the reward larger or easier to get, since solved play finds it not worth the risk"
    untried = []
    for name, problem in (("best_points", points_problem), ("best_win", win_problem)):
        with suppress(InputError):
            problem(rules)
            if all(policy.name != name for policy in seats):
                untried.append(name)
    if untried:
        return f"play {' or '.join(untried)} in every seat"
    return "give the seats bolder policies"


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
