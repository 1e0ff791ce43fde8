"""The deck and the tosses as arrays for the compiled solvers, with points counted in units.

A toss is looked up by its group: the card's `first_group` + the dice tossed. A packed keep is units * 8 + dice left.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from .....base.arrays import Array
from .....base.containers import distinct
from .....jit.compiling import inlined
from ...cards import Card, first_phases
from ...rules import FillOrBustRules
from ...scoring import scoring
from ...tactics import NEVER
from .tosses import Tosses, tosses_under

BUST_SIGNS = {"lose": 0, "bank": 1, "subtract": -1}
# Tosses of more dice than any card has are solved too, for frozen players. This caps what they cost.
_MOST_UNITS_IN_AN_UNUSED_KEEP = 1000


class CardRecord(NamedTuple):
    """A kind of card, as a record in an array. Truths are 0 or 1."""

    kind: int
    chance: float  # of drawing it
    barred: int
    optional: int

    # Its dice.
    has_choices: int
    phases: int
    first_phase: int
    last_phase: int  # with choices about dice, or -1
    first_group: int
    dice: int
    may_stop: int
    scores: int
    until_bust: int
    bust_sign: int  # a BUST adds this many times the turn points to the score
    carry_risk: float  # the chance that its first toss loses the carried points, whatever `on_bust` says

    # Its success.
    can_succeed: int
    bonus: int
    multiplier: int
    leader_loses: int
    steals: int
    spite: float  # what the leader's loss is worth to the drawer
    may_end: int  # the player may end the turn
    banks: int
    ends: int
    wins: int
    stays_in_turn: int  # any further draw is within the turn that is being solved
    goes_on: int  # and the player may make it with the turn points at risk


class OfferTable(NamedTuple):
    """Every toss but the BUSTs, as a table of moves tells them apart."""

    first: Array  # by group: its offers run from here to the next entry
    chances: Array
    columns: Array
    first_keep: Array  # by offer: its keeps run from here to the next entry
    keeps: Array


class ClassTable(NamedTuple):
    """Every toss in the form that is fastest to search. Tosses with the same set of keeps are one class.

    A class offers all the keeps of an earlier, inner class, and some extra ones. That halves the search for the best.
    """

    first: Array  # by group. The first class is the BUST, even if it cannot happen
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
    tosses = {kind: tosses_under(rules.chart, table[kind]) for kind in kinds if table[kind].has_dice_choices}
    distinct_tosses = tuple(distinct(tosses.values()))
    deck_size = sum(card.count for card in rules.deck)
    records = []
    # The order decides only the rounding, and through it the ties between moves in seeded games.
    for kind in sorted(kinds, key=lambda kind: (kind in tosses, -kind)):
        card = table[kind]
        stays_in_turn = card.can_succeed and (spite is not None or not card.leader_loses)
        record = CardRecord(
            kind=kind,
            chance=card.count / deck_size,
            barred=card.barred_to_leader,
            optional=card.optional,
            has_choices=card.has_dice_choices,
            phases=card.phases,
            first_phase=starts[kind],
            last_phase=starts[kind + 1] - 1 if card.has_dice_choices else -1,
            first_group=8 * distinct_tosses.index(tosses[kind]) if card.has_dice_choices else 0,
            dice=card.dice,
            may_stop=card.may_stop,
            scores=card.scores,
            until_bust=card.task == "until_bust",
            bust_sign=BUST_SIGNS[card.on_bust],
            carry_risk=carry_risk(rules, card),
            can_succeed=card.can_succeed,
            bonus=max(card.bonus, 0) // unit,
            multiplier=card.multiplier,
            leader_loses=card.leader_loses // unit,
            steals=card.steals,
            spite=(spite or 0) * stays_in_turn * card.leader_loses / unit,
            may_end=not card.forces_draw,
            banks=card.then == "bank",
            ends=card.then == "end",
            wins=card.then == "win",
            stays_in_turn=stays_in_turn,
            goes_on=stays_in_turn and card.then in ("choose", "draw"),
        )
        records.append(record)

    offers, classes = _toss_tables(distinct_tosses, unit, _most_scoring_dice(rules))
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


@lru_cache(maxsize=8)
def _toss_tables(distinct_tosses: tuple[Tosses, ...], unit: int, most_dice: int) -> tuple[OfferTable, ClassTable]:
    columns, chances, keeps, classes = [], [], [], []
    for tosses in distinct_tosses:
        for dice, bust_chance in enumerate([*tosses.bust_chances, 0.0]):
            offers = [offer for offer in tosses.offers if offer.dice == dice]
            columns.append([offer.column for offer in offers])
            chance_by_keeps = defaultdict(float, {frozenset[int](): bust_chance})
            most_units = NEVER if dice <= most_dice else _MOST_UNITS_IN_AN_UNUSED_KEEP
            for offer in offers:
                packed = [min(math.ceil(points / unit), most_units) * 8 + left for points, left in offer.keeps]
                chances.append(offer.chance)
                keeps.append(packed)
                chance_by_keeps[frozenset(packed)] += offer.chance
            classes.append(chance_by_keeps)
    first, all_columns = _end_to_end(columns)
    return OfferTable(first, np.array(chances), all_columns, *_end_to_end(keeps)), _class_table(classes)


def _class_table(groups: Sequence[dict[frozenset[int], float]]) -> ClassTable:
    """From the chance of each set of keeps, by group."""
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
    return ClassTable(np.array(first), np.array(chances), np.array(inner, np.int64), *_end_to_end(extra))


def _end_to_end(lists: list[list[int]]) -> tuple[Array, Array]:
    """Where each list starts, and all their items in one array."""
    return np.cumsum([0, *map(len, lists)]), np.fromiter(chain(*lists), np.int64)
