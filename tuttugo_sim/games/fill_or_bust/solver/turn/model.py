"""The deck and the tosses as arrays for the compiled solvers, with points counted in units.

Tosses are looked up by `toss_rules * 8 + dice`. A packed keep is units * 8 + dice left.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from .....jit.compiling import Array, inlined
from ...cards import Card, first_phases
from ...rules import FillOrBustRules
from ...scoring import scoring
from ...scoring.chart import Chart
from .tosses import TossRules, tosses_for, tosses_under

BUST_SIGNS = {"lose": 0, "bank": 1, "subtract": -1}
# Tosses of more dice than any card has are solved too, for frozen players. This caps what they cost.
_MOST_UNITS_IN_AN_UNUSED_KEEP = 1000


class CardRecord(NamedTuple):
    """A kind of card, as a record in an array. Truths are 0 or 1."""

    kind: int
    chance: float  # of drawing it
    barred: int
    optional: int
    dice: int
    may_stop: int
    scores: int  # its keeps add points
    until_bust: int
    bust_sign: int  # a BUST adds this many times the turn points to the score
    carry_risk: float  # the chance that its first toss loses the carried points, whatever `on_bust` says
    multiplier: int
    steals: int
    first_phase: int
    has_entries: int  # in a table of moves

    has_choices: int = 0  # about dice
    last_phase: int = -1  # with such choices
    toss_rules: int = 0

    succeeds: int = 0  # if it can. The rest is about its success
    bonus: int = 0
    leader_loses: int = 0
    spite: float = 0  # what the leader's loss is worth to the drawer
    may_end: int = 0  # the player may end the turn
    banks: int = 0
    ends: int = 0
    wins: int = 0
    goes_on: int = 0  # the player may draw again, within the turn that is being solved
    restarts: int = 0  # likewise, but only if there are no points to bank


class OfferTable(NamedTuple):
    """Every toss but the BUSTs, as a table of moves tells them apart."""

    first: Array  # by toss rules and dice: its offers run from here to the next entry
    chances: Array
    columns: Array
    first_keep: Array  # by offer: its keeps run from here to the next entry
    keeps: Array


class ClassTable(NamedTuple):
    """Every toss in the form that is fastest to search. Tosses with the same set of keeps are one class.

    A class offers all the keeps of an earlier, inner class, and some extra ones. That halves the search for the best.
    """

    first: Array  # by toss rules and dice. The first class is the BUST, even if it cannot happen
    chances: Array
    inner: Array
    first_extra: Array
    extra_keeps: Array


class TurnModel(NamedTuple):
    """All that the solvers know of a turn."""

    offers: OfferTable
    classes: ClassTable
    cards: Array  # a CardRecord for each kind to solve
    ring: int  # for how many turn points a phase remembers values: a power of two above any keep
    kinds: int  # in the card table
    phases: int
    draws_at_ceiling: bool  # false if a player would always rather stop there, and always may


@inlined
def phases_of(card: CardRecord) -> range:
    """A card's phases with choices about dice. The last comes first, since the others lead to it."""
    return range(card.last_phase, card.first_phase - 1, -1)


def _most_scoring_dice(rules: FillOrBustRules) -> int:
    return max((card.dice for card in rules.deck if card.scores), default=0)


def largest_combination(rules: FillOrBustRules) -> int:
    """The points of the best combination that can come up with this deck."""
    return max(rules.chart.values(_most_scoring_dice(rules)), default=0)


def turn_unit(rules: FillOrBustRules) -> int:
    """The most points that divide every keep and bonus that can come up with this deck."""
    dice = _most_scoring_dice(rules)
    keeps = [keep.points for tosses in scoring(rules.chart).classes if tosses.dice <= dice for keep in tosses.keeps]
    bonuses = [card.bonus for card in rules.rewarding_cards]
    return math.gcd(*keeps, *bonuses) or 1


def carry_risk(rules: FillOrBustRules, card: Card) -> float:
    """The chance that a card's first toss loses the carried points, because of `must_bust_risks_carry`."""
    if rules.must_bust_risks_carry and card.task == "until_bust":
        return tosses_under(rules.chart, card).bust_chances[card.dice]
    return 0.0


def turn_model(
    rules: FillOrBustRules, table: Sequence[Card], kinds: Sequence[int], unit: int, spite: float | None
) -> TurnModel:
    """The model for these `kinds` of a card table.

    For points, a leader's loss is worth the share `spite` of it. For the win `spite` is None: the loss changes the
    scores, so the rest of the turn belongs to another position.
    """
    starts = first_phases(table, kinds)
    toss_rules = sorted({TossRules.of(table[kind]) for kind in kinds if table[kind].has_dice_choices})
    deck_size = sum(card.count for card in rules.deck)
    records = []
    # The order decides only the rounding, and through it the ties between moves in seeded games.
    for kind in sorted(kinds, key=lambda kind: (table[kind].has_dice_choices, -kind)):
        card = table[kind]
        record = CardRecord(
            kind=kind,
            chance=card.count / deck_size,
            barred=card.barred_to_leader,
            optional=card.optional,
            dice=card.dice,
            may_stop=card.may_stop,
            scores=card.scores,
            until_bust=card.task == "until_bust",
            bust_sign=BUST_SIGNS[card.on_bust],
            carry_risk=carry_risk(rules, card),
            multiplier=card.multiplier,
            steals=card.steals,
            first_phase=starts[kind],
            has_entries=starts[kind + 1] > starts[kind],
        )
        if card.has_dice_choices:
            index = toss_rules.index(TossRules.of(card))
            record = record._replace(has_choices=True, last_phase=starts[kind + 1] - 1, toss_rules=index)
        if card.can_succeed:
            record = _with_success(record, card, unit, spite)
        records.append(record)

    offers, classes = _toss_tables(rules.chart, unit, tuple(toss_rules), _most_scoring_dice(rules))
    largest_keep = int(classes.extra_keeps.max(initial=0)) // 8
    return TurnModel(
        offers,
        classes,
        cards=np.array(records, list(CardRecord.__annotations__.items())),
        ring=1 << largest_keep.bit_length(),
        kinds=len(table),
        phases=max(starts[-1], 1),
        draws_at_ceiling=spite is not None or "draw" in rules.after_success,
    )


def _with_success(record: CardRecord, card: Card, unit: int, spite: float | None) -> CardRecord:
    stays_in_turn = spite is not None or not card.leader_loses
    return record._replace(
        succeeds=True,
        bonus=max(card.bonus, 0) // unit,
        leader_loses=card.leader_loses // unit,
        spite=(spite or 0) * card.leader_loses / unit,
        may_end=card.then != "draw",
        banks=card.then in ("bank", "end"),
        ends=card.then == "end",
        wins=card.then == "win",
        goes_on=stays_in_turn and card.then in ("choose", "draw"),
        restarts=stays_in_turn and card.then == "bank",
    )


@lru_cache(maxsize=8)
def _toss_tables(
    chart: Chart, unit: int, toss_rules: tuple[TossRules, ...], most_dice: int
) -> tuple[OfferTable, ClassTable]:
    columns, chances, keeps, classes = [], [], [], []
    for rules in toss_rules:
        tosses = tosses_for(chart, rules)
        for dice, bust_chance in enumerate([*tosses.bust_chances, 0.0]):
            offers = [offer for offer in tosses.offers if offer.dice == dice]
            columns.append([offer.column for offer in offers])
            chance_by_keeps = defaultdict(float, {frozenset[int](): bust_chance})
            for offer in offers:
                packed = [_packed(points, left, unit, dice <= most_dice) for points, left in offer.keeps]
                chances.append(offer.chance)
                keeps.append(packed)
                chance_by_keeps[frozenset(packed)] += offer.chance
            classes.append(chance_by_keeps)
    first, all_columns = _end_to_end(columns)
    return OfferTable(first, np.array(chances, float), all_columns, *_end_to_end(keeps)), _class_table(classes)


def _packed(points: int, dice_left: int, unit: int, can_come_up: bool) -> int:
    units = math.ceil(points / unit)
    if not can_come_up:
        units = min(units, _MOST_UNITS_IN_AN_UNUSED_KEEP)
    return units * 8 + dice_left


def _class_table(groups: Sequence[dict[frozenset[int], float]]) -> ClassTable:
    """From the chance of each set of keeps, by toss rules and dice."""
    first = [0]
    chances: list[float] = []
    inner, extra = [], []
    for group in groups:
        classes = list(group)
        for number, keeps in enumerate(classes):
            subsets = [earlier for earlier in classes[:number] if earlier <= keeps]
            largest = max(subsets, key=len, default=keeps)
            inner.append(first[-1] + classes.index(largest))
            extra.append(sorted(keeps - largest))
        chances += group.values()
        first.append(len(chances))
    return ClassTable(np.array(first), np.array(chances, float), np.array(inner, np.int64), *_end_to_end(extra))


def _end_to_end(lists: list[list[int]]) -> tuple[Array, Array]:
    """Where each list starts, and all their items in one array."""
    return np.cumsum([0, *map(len, lists)]), np.fromiter(chain(*lists), np.int64)
