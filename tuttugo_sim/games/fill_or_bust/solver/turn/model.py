"""A turn as the solvers see it: cards drawn independently, and points counted in whole units."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array, Record, inlined, layout, record
from ...cards import Card
from ...rules import FillOrBustRules
from ...tactics import first_phases, has_dice_choices
from .tosses import Classes, Offers, Style, bust_chances, class_table, offer_table

BUST_SIGNS = {"lose": 0, "bank": 1, "subtract": -1}
_CARD = layout(
    """kind first_phase last_phase has_entries style dice barred optional may_stop scores until_bust bust_sign
    bonus multiplier leader_loses steals may_end banks ends wins succeeds""",
    goes_on=(np.int64,),  # after its success, within the turn that is being solved
    restarts=(np.int64,),  # likewise, if it has no points to bank
    chance=(float,),
    carry_risk=(float,),  # the chance that its first toss loses the carried points, whatever `on_bust` says
    spite=(float,),  # what its success is worth beside
)


class TurnModel(NamedTuple):
    classes: Classes
    cards: Array  # those to solve
    ring: int  # rows of values that a phase keeps: a power of two above any keep
    kinds: int  # of card, whether they are solved or not
    phases: int  # likewise
    draws_at_top: bool  # false if a player would always rather stop there, and always may


@inlined
def phases_of(card: Record) -> range:
    """Those with choices about dice. The last comes first, since the others lead to it."""
    return range(card.last_phase, card.first_phase - 1, -1)


def turn_unit(rules: FillOrBustRules) -> int:
    return math.gcd(*rules.chart.values, *(card.bonus for card in rules.deck if card.can_succeed)) or 1


def carry_risk(rules: FillOrBustRules, card: Card) -> float:
    at_risk = rules.must_bust_risks_carry and card.task == "until_bust"
    return float(bust_chances(rules.chart, Style.of(card))[card.dice]) if at_risk else 0.0


def _as_record(rules: FillOrBustRules, card: Card, unit: int, spite: float | None) -> Record:
    row = record(
        _CARD, **{name: getattr(card, name) for name in ("dice", "multiplier", "optional", "may_stop", "steals")}
    )
    row.chance, row.barred = card.count / sum(each.count for each in rules.deck), card.barred_to_leader
    row.scores, row.until_bust = card.has_tosses and card.dice_score, card.task == "until_bust"
    row.bust_sign, row.carry_risk = BUST_SIGNS[card.on_bust], carry_risk(rules, card)
    if card.can_succeed:
        row.bonus, row.leader_loses = max(card.bonus, 0) // unit, card.leader_loses // unit
        row.succeeds, row.may_end, row.wins = True, card.then != "draw", card.then == "win"
        row.banks, row.ends = card.then in ("bank", "end"), card.then == "end"
        row.spite, same_turn = (spite or 0) * card.leader_loses / unit, spite is not None or not card.leader_loses
        row.goes_on, row.restarts = same_turn and card.then in ("choose", "draw"), same_turn and card.then == "bank"
    return row


def turn_model(
    rules: FillOrBustRules, cards: Sequence[Card], kinds: Sequence[int], unit: int, spite: float | None
) -> tuple[TurnModel, Offers]:
    """For those `kinds` of the `cards`.

    With a `spite`, a leader's loss is worth that share of it. With None it changes the scores, and so the turn.
    """
    firsts, rows = first_phases(cards, kinds), []
    styles = tuple(sorted({Style.of(cards[kind]) for kind in kinds if has_dice_choices(cards[kind])}))
    # The order decides only the rounding, and through it the ties between moves in seeded games.
    for kind in sorted(kinds, key=lambda kind: (has_dice_choices(cards[kind]), -kind)):
        rows.append(row := _as_record(rules, cards[kind], unit, spite))
        row.kind, row.first_phase, row.has_entries = kind, firsts[kind], firsts[kind + 1] > firsts[kind]
        row.last_phase = firsts[kind] - 1
        if has_dice_choices(cards[kind]):
            row.last_phase, row.style = firsts[kind + 1] - 1, styles.index(Style.of(cards[kind]))
    classes = class_table(rules.chart, unit, styles)
    ring = 1 << (int(classes.extra_keeps.max(initial=0)) >> 3).bit_length()
    draws_at_top = spite is not None or any(card.can_succeed and card.then == "draw" for card in rules.deck)
    model = TurnModel(classes, np.array(rows, _CARD), ring, len(cards), max(firsts[-1], 1), draws_at_top)
    return model, offer_table(rules.chart, unit, styles)
