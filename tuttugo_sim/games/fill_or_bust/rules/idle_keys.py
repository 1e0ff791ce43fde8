"""Why a key of the rules can have no effect, given the others. Each function returns the reason, or "" if it can."""

from itertools import combinations_with_replacement

from ..cards import Card
from ..cards.own_cards import by_card
from ..scoring import keeps_of
from ..scoring.chart import Chart, best_splits
from ..scoring.patterns import matches
from .deck import KeysWithDeck
from .keys import FillOrBustKeys

_TOSS_PROPERTIES = ("fills", "dice", "may_stop", "keep_all", "dice_score")
_SUCCESS_PROPERTIES = ("bonus", "multiplier", "leader_loses", "steals", "then")
_IDLE_BY_TASK = {
    "fill": ((), ""),
    "straight": (("dice_score",), "its dice score nothing anyway"),
    "bust": ((*_TOSS_PROPERTIES, *_SUCCESS_PROPERTIES), "it is a BUST at once"),
    "gift": ((*_TOSS_PROPERTIES, "on_bust"), "it succeeds at once, with no toss"),
    "until_bust": (("fills", *_SUCCESS_PROPERTIES), "it never succeeds"),
}
# The keys that give a printed card a property, which an own card that is like it takes over.
_PRINTED_PROPERTIES = {
    "fill_bonus": ("fill", "bonus"),
    "vengeance_penalty": ("vengeance", "leader_loses"),
    "must_bust_penalty": ("must_bust", "on_bust"),
}


def why_idle(rules: KeysWithDeck, key: str) -> str:
    """Why this key can have no effect. One that is 0 or off asks for nothing, so it is never idle."""
    name, *rest = key.split(".")
    if name == "cards":
        return _why_idle_on_own_card(rules, *rest) if rest else ""
    value = rules.value(key)
    is_on = any(value) if isinstance(value, tuple) else bool(value)
    if not is_on:
        return ""
    if name in Chart._fields and name != "dice":
        return _why_idle_on_chart(rules, key)
    return _why_idle_on_printed_card(rules, key) or _why_idle_at_table(rules, key)


def _why_idle_on_own_card(rules: KeysWithDeck, name: str, property_name: str) -> str:
    card = rules.own_cards.get(name)
    if not (card and card.count) or getattr(card, property_name, None) == getattr(Card, property_name, None):
        return ""
    idle_properties, because = _IDLE_BY_TASK[card.task]
    if property_name in idle_properties:
        return f"the card's task is {card.task}, so {because}"
    if card.then == "win" and property_name in ("bonus", "multiplier", "steals"):
        return "the card wins the game at once, and banks nothing"
    if property_name == "steals" and not card.leader_loses:
        return "the card's leader_loses is 0"
    if property_name == "keep_all" and card.dice == 1:
        return "one die leaves no choice of keep"
    if property_name == "may_stop" and not card.most_dice_left(rules.chart):
        return "every keep completes the card, so there is no earlier point at which to stop"
    return ""


def _why_idle_on_printed_card(rules: KeysWithDeck, key: str) -> str:
    if key in _PRINTED_PROPERTIES:
        model, property_name = _PRINTED_PROPERTIES[key]
        copies = [given for given in by_card(rules.cards).values() if given.get("like") == model and given["count"]]
        if any(card.name == model for card in rules.deck) or any(property_name not in given for given in copies):
            return ""
        return f"the deck has no {model} card, and none that takes its {property_name} from one"
    is_printed = key.startswith("bonus_") or (key.endswith("_cards") and key != "printed_cards")
    if is_printed and not rules.printed_cards:
        return "printed_cards = false takes every printed card out of the deck"
    if key == "bonus_values" and not any(rules.bonus_counts):
        return "every count in bonus_counts is 0"
    if key.startswith("bonus_values.") and not rules.value(key.replace("values", "counts")):
        return "that kind's count in bonus_counts is 0"
    return ""


def _why_idle_at_table(rules: KeysWithDeck, key: str) -> str:
    match key:
        case "rounds" if rules.ending != "rounds":
            return f"the ending is {rules.ending}, not rounds"
        case "draw" if len(rules.deck) == 1 and rules.draw != "deck":
            return "every draw is the same card"
        case "pace.card" if not rules.has_cards:
            return "there are no cards"
        case "pace.toss" | "dice" if not any(card.has_tosses for card in rules.deck):
            return "no card has dice tossed"
        case "must_bust_risks_carry" if all(card.task != "until_bust" for card in rules.deck):
            return "no card's task is until_bust"
        case "vengeance_hits_drawer" if not rules.largest_penalty:
            return "no card takes points from the leaders"
        case "must_redraw" if not _has_forced_redraw(rules):
            return "no card leaves a choice after its FILL"
        case "bank_minimum" | "opening_minimum" if (
            "choose" not in rules.after_success and not rules.most_dice_at_a_stop
        ):
            return "no card lets a player choose to stop with points"
        case "opening_minimum" if rules.opening_minimum <= rules.bank_minimum:
            return "bank_minimum is at least as high"
        case "bust_streak" if not rules.costly_streak:
            return "bust_streak_penalty is 0"
        case "bust_streak_penalty" if not rules.costly_streak:
            return "bust_streak is 0"
        case "negative_scores" if not rules.can_lower_a_score:
            return "no card or streak takes points from a score"
    return ""


def _has_forced_redraw(rules: KeysWithDeck) -> bool:
    """Whether a card forces a draw only because of `must_redraw`."""
    forced_anyway = [name for name, card in rules.own_cards.items() if card.forces_draw]
    return any(card.forces_draw and card.name not in forced_anyway for card in rules.rewarding_cards)


def _why_idle_on_chart(rules: KeysWithDeck, key: str) -> str:
    chart = rules.chart
    most_dice = max((card.dice for card in rules.deck if card.task in ("fill", "until_bust")), default=0)
    if not most_dice:
        return "no card has dice scored by the chart"
    too_few_dice = f"it needs more dice than the {most_dice} that {'is' if most_dice == 1 else 'are'} tossed"
    if key == "combo_five":
        if not chart.single_five:
            return "single_five is 0"
        return too_few_dice if most_dice == 1 else ""
    value = rules.value(key)
    off = (0,) * len(value) if isinstance(value, tuple) else 0
    without = FillOrBustKeys.build(rules.flat() | {key: off}).chart
    if key == "no_score_toss":
        if most_dice < chart.dice:
            return f"no card has {chart.dice} dice tossed at once"
        tosses = combinations_with_replacement(range(1, 7), chart.dice)
        return "every toss of all the dice scores without it" if all(keeps_of(without, toss) for toss in tosses) else ""

    lines = set(chart.lines) - set(without.lines)
    if not lines:
        return "every triple is 0"
    possible = [line for line in lines if len(line.pattern) <= most_dice]
    if not possible:
        return too_few_dice
    if key == "single_five" and chart.combo_five:
        return ""
    if all(best_splits(without)(dice) >= line.points for line in possible for dice in matches(line.pattern)):
        return "the rest of the chart always gives those dice at least as much"
    return ""
