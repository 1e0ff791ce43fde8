"""Fits solved moves to the rules in force. For a frozen player, those are not the rules that were solved."""

from dataclasses import replace

import numpy as np

from ....base.arrays import Array
from ..cards import Card
from ..rules import FillOrBustRules
from ..scoring import keeps_of, scoring, sorted_tosses
from ..scoring.chart import Chart
from ..tactics import OPEN, STRAIGHT_COLUMNS, Moves


def fitted(moves: Moves, old: FillOrBustRules, new: FillOrBustRules) -> Moves:
    """Moves that were solved for `old`, with phases for just the cards in the `new` deck, as the kernel expects."""
    table = new.card_table
    old_kinds = played_as(moves, old, new)
    phases = []
    for kind in new.piles:
        first, end = moves.first_phases[old_kinds[kind] : old_kinds[kind] + 2]
        for fills_made in range(table[kind].phases):
            phases.append(max(min(first + fills_made, end - 1), 0))
    phases = phases or [0]
    layers = layers_used(moves, new)
    same_chart = old.chart == new.chart
    if same_chart and layers == list(range(len(moves.pages))) and phases == list(range(moves.pages.shape[-1])):
        return moves
    return replace(
        moves,
        first_phases=new.first_phases,
        pages=np.ascontiguousarray(moves.pages[layers][..., phases]),
        rows=moves.rows if same_chart else _keeping_the_same_dice(moves.rows, old.chart, new.chart),
        streak=len(layers) - 1 if moves.streak else 0,
        closes=moves.closes and len(layers) > 1,
    )


def played_as(moves: Moves, old: FillOrBustRules, new: FillOrBustRules) -> list[int]:
    """The old kind of card that each new one is played as: itself, or else the most alike that was solved."""
    old_table, new_table = old.card_table, new.card_table
    same_list = [(card.name, card.task) for card in old_table] == [(card.name, card.task) for card in new_table]
    with_phases = np.flatnonzero(np.diff(moves.first_phases)).tolist()
    old_kinds = []
    for kind, card in enumerate(new_table):
        candidates = with_phases if card.phases and with_phases else range(len(old_table))
        if same_list and kind in candidates:
            old_kinds.append(kind)
        else:
            _, nearest = min((_distance(old_table[old_kind], card), old_kind) for old_kind in candidates)
            old_kinds.append(nearest)
    return old_kinds


def _distance(old: Card, new: Card) -> tuple[bool, bool, int, int]:
    """How unlike two cards are: first by task, then by name, by their other properties and by bonus."""
    is_same_own_card = new.is_own and old.name == new.name
    differences = new.differences_from(replace(old, bonus=new.bonus))
    return old.task != new.task, not is_same_own_card, differences, abs(old.bonus - new.bonus)


def layers_used(moves: Moves, new: FillOrBustRules) -> list[int]:
    """The old layer for each new one. A streak is played by how many blank turns are left before the penalty."""
    if moves.closes:
        return list(range(len(moves.pages))) if new.has_closing_phase else [OPEN]
    if not (moves.streak and new.bust_streak):
        return [min(moves.streak, 1)]
    return [0] + [max(moves.streak - left, 0) + 1 for left in range(new.bust_streak, 0, -1)]


def _keeping_the_same_dice(rows: Array, old: Chart, new: Chart) -> Array:
    """Rows of keeps for a new chart. Where the player kept all, or the same dice do not score, they keep all."""
    tosses, which = sorted_tosses()
    _, examples = np.unique(scoring(new).class_of, return_index=True)  # a toss of each new class
    columns = [rows[:, :STRAIGHT_COLUMNS]]
    for toss in examples:
        faces = tosses[which[toss]]
        old_keeps = list(keeps_of(old, faces).values())
        new_choices = {dice: choice for choice, dice in enumerate(keeps_of(new, faces).values())}
        translation = np.array([0] + [new_choices.get(dice, 0) for dice in old_keeps[1:]], np.uint8)
        columns.append(translation[rows[:, STRAIGHT_COLUMNS + scoring(old).class_of[toss]]])
    return np.column_stack(columns)
