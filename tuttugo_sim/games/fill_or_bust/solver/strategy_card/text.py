"""Puts the advice into the words and figures of the strategy card."""

from collections import defaultdict
from collections.abc import Iterator

from .....measure.tables import StrategyCard
from .....measure.wording import counted, listed, rounded
from ...cards import Card
from ...rules import FillOrBustRules
from ...tactics import NEVER
from ..points.best_play import best_points_for
from .strategy import (
    Advice,
    Limits,
    Phase,
    Span,
    advice_for,
    dice_to_leave,
    fewest_points,
    has_keep_choices,
    solved_phases,
)

_CANNOT_HAPPEN = "-"


def _dice_left(rules: FillOrBustRules, phase: Phase) -> set[int]:
    """With which a player can be asked to stop. Fresh dice come between two FILLs of one card."""
    left = set(fewest_points(rules, phase.card))
    again = 0 in left and (phase.fills_made > 0 or phase.card.task == "until_bust")
    return left - {0} | ({phase.card.dice} if again else set())


def _after_blanks(rules: FillOrBustRules) -> str:
    return f"after {counted(rules.bust_streak - 1, 'blank turn')}"


def _grid(advice: Advice, phases: list[Phase]) -> tuple[list[str], list[list[str]]]:
    rules, rows = advice.rules, []
    met = {phase: _dice_left(rules, phase) for phase in phases if phase.number in advice.limits[0].bank_at}
    columns = sorted(set().union(*met.values()))
    for limits, when in zip(advice.limits, ("", f", {_after_blanks(rules)}"), strict=False):
        for phase in (phase for phase in met if met[phase]):
            title = f"{phase.card.title}, FILL {phase.fills_made + 1}" if phase.card.fills > 1 else phase.card.title
            figures = {dice: _figure(limits.bank_at[phase.number][dice - 1]) for dice in met[phase]}
            rows.append(
                [(title if rules.has_cards else "Bank at") + when, *(figures.get(n, _CANNOT_HAPPEN) for n in columns)]
            )
    return ["dice left", *map(str, columns)], rows


def _figure(points: int) -> str:
    return "never" if points == NEVER else f"{points:,}"


def _within(action: str, span: Span) -> str:
    if span.least:
        more = "or more" if span.below == NEVER else f"to {span.below - 1:,}"
        return f"With {span.least:,} {more} turn points, {action}."
    if span.below in (0, NEVER):
        return f"{'Always' if span.below else 'Never'} {action}."
    return f"With fewer than {span.below:,} turn points, {action}."


def _card_lines(rules: FillOrBustRules, limits: Limits, phases: list[Phase]) -> Iterator[str]:
    if choosing := [card for card in rules.deck if card.can_succeed and card.then in ("choose", "bank")]:
        success = "a FILL" if all(card.task == "fill" for card in choosing) else "a card succeeds"
        has_banked = all(card.then == "bank" for card in choosing)  # so that there are no turn points to mention
        below = NEVER if has_banked and limits.redraw_below else limits.redraw_below
        yield _within(f"{'draw' if rules.has_cards else 'toss'} again after {success}", Span(0, below))
    for phase in (phase for phase in phases if phase.number in limits.take_within):
        yield _within(f"take {phase.card.title}", limits.take_within[phase.number])


def _keep_lines(advice: Advice) -> Iterator[str]:
    rules, by_order = advice.rules, defaultdict[str, list[Card]](list)
    for card in (card for kind, card in enumerate(rules.card_table) if card.count and kind in advice.for_the_fill):
        liked = [dice for dice in dice_to_leave(rules, card) if dice in fewest_points(rules, card)]
        by_order[", ".join(map(str, liked))].append(card)
    special = [card for cards in by_order.values() for card in cards]
    others = [card for card in rules.deck if has_keep_choices(card) and card not in special]
    if advice.one_die_below:
        elsewhere = "" if all(card.may_stop for card in others) else " Under other cards, keep all."
        yield (
            f"Keep all, unless that adds under {advice.one_die_below:,} and neither FILLs nor lets you bank: then keep "
            f"just your best single die.{elsewhere}"
        )
    elif others:
        yield "Keep all."
    for order, cards in by_order.items():
        ties = " Then go by its points." if any(card.dice_score for card in cards) else ""
        yield (
            f"{'But under' if others else 'Under'} {listed((card.title for card in cards), len(cards))}, choose a keep "
            f"by how many dice it leaves, best first: {order}.{ties}"
        )


def printed_card(rules: FillOrBustRules) -> StrategyCard:
    advice, best = advice_for(rules), best_points_for(rules).per_turn
    phases = [phase for phase in solved_phases(advice.rules) if phase.card.count]
    usual, *last_chance = (list(_card_lines(rules, limits, phases)) for limits in advice.limits)
    minimums = {
        "": rules.bank_minimum,
        " until you have a score": rules.opening_minimum * (rules.opening_minimum > rules.bank_minimum),
    }
    spiteful = [card.title for card in rules.deck if card.optional and card.leader_loses]
    proviso = f", with {' or '.join(spiteful)} taken only where it pays in points" if spiteful else ""
    lines = [
        *usual,
        *(
            f"{line[:-1]}, if it is {_after_blanks(rules)}."
            for each in last_chance
            for line in each
            if line not in usual
        ),
        *_keep_lines(advice),
        *(f"You may not bank under {points:,}{when}." for when, points in minimums.items() if points),
        "Always bank a win.",
    ]
    banks, loss = f"This banks {advice.per_turn:z,.1f} points a turn", best - advice.per_turn
    if loss > 1e-9 * (1 + abs(best)):
        lines.append(f"{banks}, {rounded(loss)} fewer than best play{proviso}.")
    else:
        lines.append(f"{banks}, as many as best play{proviso}: nothing is lost.")
    header, rows = _grid(advice, phases)
    if not rows:
        return StrategyCard("How to play", [], [], lines)
    return StrategyCard("Bank at this many turn points", header, rows, lines)
