"""What a toss can offer under a card, and the chances that follow from that alone."""

from functools import lru_cache
from math import comb
from typing import NamedTuple

from ...cards import Card
from ...scoring import scoring
from ...scoring.chart import Chart
from ...tactics import STRAIGHT_COLUMNS, straight_column


class TossRules(NamedTuple):
    """All that a card changes about a toss."""

    straight_dice: int  # 0 unless the task is a straight
    dice_score: bool
    keep_all: bool

    @classmethod
    def of(cls, card: Card) -> "TossRules":
        """Those of a card."""
        return cls(card.dice if card.task == "straight" else 0, card.dice_score, card.keep_all)


class Offer(NamedTuple):
    """Tosses of equally many dice that offer the same keeps."""

    dice: int
    chance: float
    column: int  # in a row of keeps, as `Moves` has them
    keeps: list[tuple[int, int]]  # the points of each, and the dice that it leaves. The first is keeping all


class Tosses(NamedTuple):
    """Every toss of 1 to 6 dice under some toss rules."""

    offers: list[Offer]  # all but the BUSTs, with the fewest dice first
    bust_chances: list[float]  # by dice tossed
    fill_chances: list[float]  # by dice left: the best chance of setting them all aside


def tosses_under(chart: Chart, card: Card) -> Tosses:
    """The tosses under a card."""
    return tosses_for(chart, TossRules.of(card))


@lru_cache(maxsize=64)
def tosses_for(chart: Chart, rules: TossRules) -> Tosses:
    """The tosses under any card with these toss rules."""
    tosses = Tosses([], [0.0] * 7, [1.0] + [0.0] * 6)
    offers = _straight_offers(rules.straight_dice) if rules.straight_dice else _chart_offers(chart, rules.dice_score)
    for offer in offers:
        if not offer.keeps:
            tosses.bust_chances[offer.dice] += offer.chance
            continue
        keeps = offer.keeps[:1] if rules.keep_all else offer.keeps
        tosses.offers.append(offer._replace(keeps=keeps))
        tosses.fill_chances[offer.dice] += offer.chance * max(tosses.fill_chances[left] for _, left in keeps)
    return tosses


def _chart_offers(chart: Chart, dice_score: bool) -> list[Offer]:
    table = scoring(chart)
    offers = []
    for number, (dice, keeps) in enumerate(table.classes):
        results = [(keep.points * dice_score, dice - keep.dice) for keep in keeps]
        offers.append(Offer(dice, float(table.chances[number]), STRAIGHT_COLUMNS + number, results))
    return offers


def _straight_offers(length: int) -> list[Offer]:
    offers = []
    for dice in range(1, length + 1):
        held = length - dice
        for new in range(dice + 1):
            # The tosses that show each of so many new faces and no other, by inclusion and exclusion.
            ways = sum((-1) ** unseen * comb(new, unseen) * (held + new - unseen) ** dice for unseen in range(new + 1))
            keeps = [(0, left) for left in range(dice - new, dice)]
            offers.append(Offer(dice, comb(6 - held, new) * ways / 6**dice, straight_column(dice, new), keeps))
    return offers


def success_chance(chart: Chart, card: Card) -> float:
    """The chance that a card succeeds, for a player who cares for nothing else."""
    if card.has_tosses and card.can_succeed:
        return tosses_under(chart, card).fill_chances[card.dice] ** card.fills
    return float(card.can_succeed)


def fewest_points(chart: Chart, card: Card) -> dict[int, int]:
    """The least that keeps from fresh dice add, for each number of dice that they can leave. 0 dice is a FILL."""
    fewest = {card.dice: 0}
    for offer in reversed(tosses_under(chart, card).offers):
        if offer.dice in fewest:
            for points, left in offer.keeps:
                total = fewest[offer.dice] + points
                fewest[left] = min(fewest.get(left, total), total)
    del fewest[card.dice]
    return fewest
