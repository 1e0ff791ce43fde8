"""Fill or Bust's metrics and tables, from the columns that the recorder fills in."""

from functools import partial
from statistics import median_high

from ...engine.definition.descriptor import Offer, OwnCard
from ...measure import statistics
from ...measure.drama import drama_metrics
from ...measure.metrics import (
    SHARE,
    Clock,
    Metric,
    common_metrics,
    counted_metric,
    in_ticks,
    lead_metrics,
    mean,
    mean_metric,
    mean_of,
    rate,
    rate_of,
    ratio,
    time_metrics,
)
from ...measure.statistics import Estimate
from ...measure.tables import CardUse, FigureTable, Series
from ...measure.tally import Tally
from ...measure.wording import rounded
from .cards import CARD_FACT, Card
from .rules import FillOrBustRules, count_key

TURN_BANDS = 12  # of points banked in a turn, beside the turns that bank nothing
BANDS = ("blank_turns", *(f"turns_in_band_{band}" for band in range(1, TURN_BANDS + 1)))


def ticks_of(rules: FillOrBustRules) -> tuple[float, list[int]]:
    """The longest step that measures every pace, in seconds, and the steps per turn, card and toss."""
    per_card = rules.pace.card if rules.has_cards else 0
    return in_ticks(rules.pace.turn, per_card, rules.pace.toss)


def band_width(rules: FillOrBustRules) -> int:
    """The points in each band of the table of turns: 250 for the default chart."""
    return max(median_high(rules.chart.values() or [1]) * 5 // 8, 1)


CLOCK = Clock("ticks", lambda rules: ticks_of(rules)[0], lambda rules: rules.pace.turn)


def _margin(rules: FillOrBustRules, tally: Tally, seat: int | None) -> Estimate:
    """The mean winning margin. It can be negative if a card can win the game from behind."""
    if "win" in rules.after_success:
        return statistics.mean(tally.sums["margin"], tally.sums["margin*margin"], tally.finished)
    return mean_of("margin")(rules, tally, seat)


METRICS = (
    *common_metrics("turns"),
    *time_metrics(CLOCK),
    *lead_metrics(
        "highest score", "Share of games in which a winner was behind when a turn first ended with half the goal held."
    ),
    Metric(
        "points_per_turn",
        "mean turn",
        "points",
        "Points banked, net of what a BUST subtracts and of streak penalties, over all turns.",
        lambda _, tally, __: ratio(tally, "points", "length"),
    ),
    Metric(
        "blank_turn_rate",
        "share of blank turns",
        SHARE,
        "Turns that bank nothing, over all turns.",
        rate_of("blank_turns", "length"),
    ),
    mean_metric("tosses", "number of tosses", "per game", "Tosses per game."),
    mean_metric("fills", "number of FILLs", "per game", "FILLs per game, under any card."),
    Metric(
        "redraw_rate",
        "redraw rate",
        SHARE,
        "How often a player with points at risk after a FILL draws again.",
        rate_of("redraws", "redraw_choices"),
    ),
    Metric("margin", "winning margin", "points", "The winner's score minus the best of the others'.", _margin),
    mean_metric("vengeance_played", "number of Vengeances played", "per game", "Vengeance cards accepted per game."),
    mean_metric(
        "vengeance_landed", "number of Vengeances landed", "per game", "Vengeance cards per game that ended in a FILL."
    ),
    counted_metric(
        "deck_size",
        "size of the deck",
        "cards",
        "Cards in the deck, printed and own. It is counted, not simulated.",
        lambda rules: rules.deck_size,
    ),
    *drama_metrics(CLOCK),
)


def _banked_per_draw(rules: FillOrBustRules, card: Card, tally: Tally) -> Estimate:
    """What a card banks, or undefined if that would miss its reward."""
    if _is_reward_missed(rules, card, tally):
        return Estimate()
    return ratio(tally, *_per_draw(card, "banked"))


def _is_reward_missed(rules: FillOrBustRules, card: Card, tally: Tally) -> bool:
    """Whether the card's reward is a win, a rival's loss, or points that a later card gets the credit for."""
    if not card.can_succeed:
        return False
    if card.then in ("draw", "win"):
        return True
    only_takes = card.leader_loses > 0 and not card.dice_score
    if not card.is_own or (card.then != "choose" and not only_takes):
        return False
    # Whether the reward is carried on is up to the players, so their games must show that it is banked.
    successes = tally.sums[f"{card.name}_filled"]
    reward = max(card.bonus * card.multiplier, card.leader_loses, 1)
    return successes > 0 and tally.sums[f"{card.name}_banked"] < successes * reward


def _per_draw(card: Card, column: str) -> tuple[str, str]:
    return f"{card.name}_{column}", f"{card.name}_draws"


def _cards_table(rules: FillOrBustRules, tally: Tally) -> FigureTable:
    drawn = [card for card in rules.card_table if tally.sums[f"{card.name}_draws"]]
    titles = [card.title for card in drawn]
    draws = [mean(tally, f"{card.name}_draws") for card in drawn]
    filled = [rate(tally, *_per_draw(card, "filled")) for card in drawn]
    banked = [_banked_per_draw(rules, card, tally) for card in drawn]
    lost = [ratio(tally, *_per_draw(card, "lost")).within(0) for card in drawn]

    title = "No card banks any points"
    definition = (
        "Points are turn points banked or lost while the card was the last one drawn, carried ones included. "
        "A card that is passed up counts as a draw. The FILL rate is how often the card succeeds, with all the FILLs "
        "that it needs or, if it never can, how often it sees a FILL."
    )
    if Estimate() in banked:
        title = "How the cards play"
        definition += " No banked points are given where a reward is carried on, wins the game or only costs a rival."
    most, richest = max(zip((each.value or 0 for each in banked), titles, strict=True))
    if most > 0:
        title = f"{richest} banks the most, {rounded(most, 'points')} a draw"
    series = [
        Series("draws", "draws", "per game", draws),
        Series("fill_rate", "FILL rate", SHARE, filled),
        Series("banked", "banked per draw", "points", banked),
        Series("lost", "lost per draw", "points", lost),
    ]
    return FigureTable("cards", title, definition, "card", titles, series)


def _use(rules: FillOrBustRules, card: Card, tally: Tally) -> CardUse:
    success = rate(tally, *_per_draw(card, "filled")) if card.can_succeed else Estimate()
    return CardUse(mean(tally, f"{card.name}_draws"), success, _banked_per_draw(rules, card, tally))


def own_cards(rules: FillOrBustRules) -> list[OwnCard]:
    """The designer's cards in the deck, for the report on what each is worth."""
    found = []
    for kind, card in enumerate(rules.card_table):
        if card.is_own and card.count:
            offer = Offer("play_card", CARD_FACT, kind) if card.optional else None
            found.append(OwnCard(card.name, {count_key(card): 0}, partial(_use, rules, card), offer))
    return found


def _turns_table(rules: FillOrBustRules, tally: Tally) -> FigureTable:
    width = band_width(rules)
    shares = [rate(tally, band, "length") for band in BANDS]
    bands = [f"{(band - 1) * width + 1:,} to {band * width:,}" for band in range(1, TURN_BANDS)]
    return FigureTable(
        "turn_points",
        f"{rounded(shares[0].value or 0, SHARE, 2)} of turns bank nothing",
        "The share of all turns that bank this many points.",
        "points banked in a turn",
        ["0", *bands, f"over {(TURN_BANDS - 1) * width:,}"],
        [Series("share", "share of turns", SHARE, shares)],
    )


def tables(rules: FillOrBustRules, tally: Tally) -> list[FigureTable]:
    """How each card plays, and how many points turns bank."""
    if not tally.finished:
        return []
    if not rules.has_cards:
        return [_turns_table(rules, tally)]
    return [_cards_table(rules, tally), _turns_table(rules, tally)]
