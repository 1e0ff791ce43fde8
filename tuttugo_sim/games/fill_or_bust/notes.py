"""What a report must say beside its figures: assumptions, rulings, and warnings of what was probably not meant."""

from dataclasses import replace

from ...base.containers import distinct
from ...engine.definition.descriptor import Note
from ...measure.metrics import rate
from ...measure.tally import Tally
from ...measure.wording import listed
from ...plugins.policy import Lineup, Policy
from .card_names import unknown_names
from .cards import Card
from .policies import best_points, best_win, by_dice, can_play, catch_up
from .rules import FillOrBustRules
from .solver.turn.tosses import success_chance

# The least share of the successes that always trying would bring. The default policy gets about half of a Bonus card's.
_ENOUGH_TRIES = 0.1
_ENOUGH_TRIES_FOR_A_PRIZE = 0.75


def rulings(rules: FillOrBustRules) -> list[str]:
    """The rulings that apply to these rules and have no key."""
    found = []
    if rules.has_cards:
        found.append(
            "Turn points carried from earlier cards are part of what a card banks or multiplies, and stay at risk "
            "when a card is passed up."
        )
    if any(card.leader_loses or card.barred_to_leader for card in rules.deck):
        found.append("Leaders are judged by the scores as they stand, without the turn points.")
    if rules.has_closing_phase:
        found.append("A closing phase is called off if one of its turns ends with nobody at the goal.")
    return found


def assumptions(rules: FillOrBustRules, seats: Lineup) -> list[Note]:
    """Where the solved policies at this table fall short of best play."""
    seats = tuple(policy.with_bases[-1] for policy in seats)
    solved = {policy.name for policy in seats if policy.solved}
    notes = []
    if solved and rules.draw == "deck" and rules.has_cards:
        notes.append("Solved policies take draws as independent, but play here with a real deck.")
    if rules.players > 2 and best_win.name in solved:
        notes.append("With more than two players best_win is an approximation: it plays against the leading rival.")
    if rules.opening_minimum > rules.bank_minimum and solved - {best_win.name}:
        notes.append("Policies that are solved for points obey opening_minimum, but do not plan for it.")
    spiteful = [card for card in rules.deck if card.leader_loses]
    if spiteful and _ignores_rivals_losses(seats):
        declined = [card.title for card in spiteful if card.optional]
        if declined:
            result = f"takes {listed(declined)} seldom or never"
        else:
            result = f"sees less in {listed(card.title for card in spiteful)} than it is worth"
        notes.append(
            f"A policy with spite=0 gives no value to a rival's loss, so it {result}. "
            "best_points(spite=1) counts the penalty as its own gain."
        )
    return list(map(Note, notes))


def _ignores_rivals_losses(seats: Lineup) -> bool:
    return any(policy.solved and policy.parameters.get("spite") == 0 for policy in seats)


def warnings_before_play(rules: FillOrBustRules, seats: Lineup) -> list[str]:
    """An endless deck, cards that a policy asks about in vain, and parameters that have nothing to do."""
    found = []
    if rules.is_endless:
        found.append("every card is a gift that forces another draw, so no turn can end.")
    for policy in seats:
        if policy.code:
            found += unknown_names(rules, f"policy {policy.name}", policy.all_code)
        for name in policy.given:
            reason = _why_idle(rules, policy, name)
            if not (reason or rules.leaves_a_choice()):
                reason = ", as these rules never leave a player a choice"
            if reason:
                found.append(f"policy {policy.name}: {name} can have no effect{reason}.")
    return distinct(found)


def _why_idle(rules: FillOrBustRules, policy: Policy, name: str) -> str:
    """For a parameter of a built-in policy: the words that follow "can have no effect", or "" if it can."""
    if policy.own:
        return ""
    value = policy.given[name]
    thens = rules.after_success
    most_dice = rules.most_dice_at_a_stop
    match name:
        case "bank_at" if not most_dice:
            cause = "one die" if all(card.dice == 1 for card in rules.deck) else "this deck"
            return f", as {cause} never leaves the choice of banking in mid-dice"
        case "bank_at" if policy.name == by_dice.name:
            if value[most_dice:] != by_dice.parameters[name][most_dice:]:
                return f" beyond its first {most_dice}, as nobody may stop with more dice left"
        case "bank_at" if policy.name != catch_up.name and 0 < value < rules.bank_minimum:
            return f" below bank_minimum = {rules.bank_minimum:,}"
        case "redraw_below" if not thens & {"choose", "bank"}:
            return ", as no card leaves the choice of drawing again"
        case "redraw_below" if "choose" not in thens and value:
            return " above 0, as no card leaves the choice of drawing again with points at risk"
        case "daring" if value and not rules.has_stop_choices:
            return ", as no card leaves the choice of stopping"
        case "spite" if value and not rules.largest_penalty:
            return ", as no card takes points from the leaders"
    return ""


def warnings_from_play(rules: FillOrBustRules, seats: Lineup, tally: Tally) -> list[str]:
    """A warning for each own card whose reward the players seldom try for."""
    return [
        _untried_warning(rules, seats, card) for card in rules.deck if card.is_own and _is_untried(rules, card, tally)
    ]


def _is_untried(rules: FillOrBustRules, card: Card, tally: Tally) -> bool:
    has_reward = card.bonus > 0 or card.multiplier > 1 or card.leader_loses or card.then == "win"
    is_avoidable = card.optional or (card.may_stop and card.has_tosses)
    if not (has_reward and card.can_succeed and is_avoidable):
        return False
    is_prize = card.then == "win" or card.multiplier >= 5 or 4 * (card.bonus + card.leader_loses) >= rules.goal
    enough = _ENOUGH_TRIES_FOR_A_PRIZE if is_prize else _ENOUGH_TRIES
    if card.barred_to_leader:
        enough /= 2
    at_most = rate(tally, f"{card.name}_filled", f"{card.name}_draws").high
    return at_most is not None and at_most < enough * success_chance(rules.chart, replace(card, keep_all=True))


def _untried_warning(rules: FillOrBustRules, seats: Lineup, card: Card) -> str:
    ways_out = []
    switches = []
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


def _how_to_tempt(rules: FillOrBustRules, seats: Lineup, card: Card) -> str:
    """A change, not yet made, that could lead the players to try for a card."""
    if not all(policy.solved for policy in seats):
        playing = {policy.name for policy in seats}
        untried = [each.name for each in (best_points, best_win) if each.name not in playing and can_play(each, rules)]
        return f"play {' or '.join(untried)} in every seat" if untried else "give the seats bolder policies"
    if any(policy.solved_for not in (None, rules) for policy in seats):
        return "let the solved policies adapt to these rules"
    if card.leader_loses and _ignores_rivals_losses(seats):
        return "count what the leader loses, with spite=1"
    return "make the reward larger or easier to get, since solved play finds it not worth the risk"
