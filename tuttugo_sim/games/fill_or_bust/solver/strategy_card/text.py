"""Puts a strategy into the words and figures of the printed card."""

from collections import defaultdict
from collections.abc import Iterator

from .....measure.tables import StrategyCard
from .....measure.wording import counted, listed, rounded
from ...cards import Card
from ...rules import FillOrBustRules
from ...tactics import NEVER
from ..points.best_play import best_points_for
from ..turn.tosses import fewest_points
from .strategy import Phase, Span, Strategy, Thresholds, dice_to_leave, strategy_for, thresholds_for

_CANNOT_HAPPEN = "-"
_ROUNDING_ERROR = 1e-9  # of the mean turn


def printed_card(rules: FillOrBustRules) -> StrategyCard:
    """The strategy card for these rules. It has no table if they never leave the choice of when to bank."""
    strategy = strategy_for(rules)
    thresholds = thresholds_for(strategy.rules)
    usual = list(_draw_lines(rules, thresholds[0]))
    lines = [f"{line}." for line in usual]
    for line in _draw_lines(rules, thresholds[-1]):
        if line not in usual:
            lines.append(f"{line}, if it is {_after_blanks(rules)}.")
    lines += _keep_lines(strategy)
    if rules.bank_minimum:
        lines.append(f"You may not bank under {rules.bank_minimum:,}.")
    if rules.opening_minimum > rules.bank_minimum:
        lines.append(f"You may not bank under {rules.opening_minimum:,} until you have a score.")
    lines += ["Always bank a win.", _loss_line(rules, strategy)]
    header, rows = _bank_table(rules, thresholds)
    if not rows:
        return StrategyCard("How to play", [], [], lines)
    return StrategyCard("Bank at this many turn points", header, rows, lines)


def _bank_table(rules: FillOrBustRules, by_streak: list[Thresholds]) -> tuple[list[str], list[list[str]]]:
    stops = {phase: _dice_at_a_stop(rules, phase) for phase in by_streak[0].bank_at if phase.card.count}
    columns = sorted(set().union(*stops.values()))
    rows = []
    for thresholds, when in zip(by_streak, ("", f", {_after_blanks(rules)}"), strict=False):
        for phase, dice_left in stops.items():
            if dice_left:
                figures = {dice: _figure(thresholds.bank_at[phase][dice - 1]) for dice in dice_left}
                rows.append([_row_title(rules, phase) + when, *(figures.get(dice, _CANNOT_HAPPEN) for dice in columns)])
    return ["dice left", *map(str, columns)], rows


def _dice_at_a_stop(rules: FillOrBustRules, phase: Phase) -> set[int]:
    """The dice left with which a player can be asked to stop. Fresh dice come between two FILLs of one card."""
    dice_left = set(fewest_points(rules.chart, phase.card))
    if 0 in dice_left and (phase.fills_made or phase.card.task == "until_bust"):
        dice_left.add(phase.card.dice)
    return dice_left - {0}


def _row_title(rules: FillOrBustRules, phase: Phase) -> str:
    if not rules.has_cards:
        return "Bank at"
    if phase.card.fills > 1:
        return f"{phase.card.title}, FILL {phase.fills_made + 1}"
    return phase.card.title


def _figure(points: int) -> str:
    return "never" if points == NEVER else f"{points:,}"


def _after_blanks(rules: FillOrBustRules) -> str:
    return f"after {counted(rules.bust_streak - 1, 'blank turn')}"


def _draw_lines(rules: FillOrBustRules, thresholds: Thresholds) -> Iterator[str]:
    """When to draw again and to take each optional card, with no full stop."""
    choosing = [card for card in rules.rewarding_cards if card.then in ("choose", "bank")]
    if choosing:
        verb = "draw" if rules.has_cards else "toss"
        success = "a FILL" if all(card.task == "fill" for card in choosing) else "a card succeeds"
        below = thresholds.redraw_below
        if below and all(card.then == "bank" for card in choosing):  # so there are never any turn points to mention
            below = NEVER
        yield _when_to(f"{verb} again after {success}", Span(0, below))
    for phase, span in thresholds.take_within.items():
        if phase.card.count:
            yield _when_to(f"take {phase.card.title}", span)


def _when_to(action: str, span: Span) -> str:
    if span.least and span.below == NEVER:
        return f"With {span.least:,} or more turn points, {action}"
    if span.least:
        return f"With {span.least:,} to {span.below - 1:,} turn points, {action}"
    if span.below == NEVER:
        return f"Always {action}"
    if span.below == 0:
        return f"Never {action}"
    return f"With fewer than {span.below:,} turn points, {action}"


def _keep_lines(strategy: Strategy) -> Iterator[str]:
    rules = strategy.rules
    by_order = defaultdict[str, list[Card]](list)  # the cards that are played for the FILL
    others = []
    for card in rules.deck:
        if card in strategy.for_the_fill:
            possible = fewest_points(rules.chart, card)
            by_order[", ".join(str(dice) for dice in dice_to_leave(rules, card) if dice in possible)].append(card)
        elif card.has_keep_choices:
            others.append(card)
    if strategy.one_die_below:
        elsewhere = "" if all(card.may_stop for card in others) else " Under other cards, keep all."
        yield (
            f"Keep all, unless that adds under {strategy.one_die_below:,} and neither FILLs nor lets you bank: then "
            f"keep just your best single die.{elsewhere}"
        )
    elif others:
        yield "Keep all."
    under = "But under" if others else "Under"
    for order, cards in by_order.items():
        titles = listed((card.title for card in cards), len(cards))
        ties = " Then go by its points." if any(card.dice_score for card in cards) else ""
        yield f"{under} {titles}, choose a keep by how many dice it leaves, best first: {order}.{ties}"


def _loss_line(rules: FillOrBustRules, strategy: Strategy) -> str:
    best = best_points_for(rules).per_turn
    loss = best - strategy.per_turn
    banks = f"This banks {strategy.per_turn:z,.1f} points a turn"
    spiteful = [card.title for card in rules.deck if card.optional and card.leader_loses]
    proviso = f", with {' or '.join(spiteful)} taken only where it pays in points" if spiteful else ""
    if loss > _ROUNDING_ERROR * (1 + abs(best)):
        return f"{banks}, {rounded(loss)} fewer than best play{proviso}."
    return f"{banks}, as many as best play{proviso}: nothing is lost."
