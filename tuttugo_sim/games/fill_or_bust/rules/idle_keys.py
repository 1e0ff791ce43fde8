"""Why a key can have no effect under some rules."""

from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, Any

from ..cards import Card
from ..cards.own_cards import by_card
from ..scoring import keeps_of
from ..scoring.chart import Chart, splits_of
from ..scoring.patterns import matches
from .deck import own_cards_of

if TYPE_CHECKING:
    from . import FillOrBustRules

_OF_TOSSES = ("fills", "dice", "may_stop", "keep_all", "dice_score")
_OF_SUCCESS = ("bonus", "multiplier", "leader_loses", "steals", "then")
_IDLE_UNDER = {
    "bust": ((*_OF_TOSSES, *_OF_SUCCESS), "it is a BUST at once"),
    "gift": ((*_OF_TOSSES, "on_bust"), "it succeeds at once, with no toss"),
    "until_bust": (("fills", *_OF_SUCCESS), "it never succeeds"),
}
# The keys that give a printed card a property, which an own card that is like it takes over.
_MODEL_KEYS = {
    "fill_bonus": ("fill", "bonus"),
    "vengeance_penalty": ("vengeance", "leader_loses"),
    "must_bust_penalty": ("must_bust", "on_bust"),
}


def why_idle(rules: "FillOrBustRules", key: str) -> str:
    """A key that is 0 or off asks for nothing, so it is never idle."""
    name, *rest = key.split(".")
    if name == "cards":
        return _of_own_card(rules, *rest) if rest else ""
    if not (any(value) if isinstance(value := rules.value(key), tuple) else value):
        return ""
    if name in Chart._fields and name != "dice":
        return _of_chart(rules, key if name == "combinations" else name)
    return _of_deck(rules, name) or _of_table(rules, key)


def _of_own_card(rules: "FillOrBustRules", name: str, trait: str) -> str:
    card = next((card for card in own_cards_of(rules) if card.name == name and card.count), None)
    if card is None or getattr(card, trait, None) == getattr(Card, trait, None):
        return ""
    traits, because = _IDLE_UNDER.get(card.task, ((), ""))
    if trait in traits:
        return f"the card's task is {card.task}, so {because}"
    if card.then == "win" and trait in ("bonus", "multiplier", "steals"):
        return "the card wins the game at once, and banks nothing"
    return "the card's leader_loses is 0" if trait == "steals" and not card.leader_loses else ""


def _of_deck(rules: "FillOrBustRules", key: str) -> str:
    if key in _MODEL_KEYS:
        model, trait = _MODEL_KEYS[key]
        copies = (given for given in by_card(rules.cards).values() if given.get("like") == model and given["count"])
        is_used = any(card.name == model for card in rules.deck) or any(trait not in given for given in copies)
        return "" if is_used else f"the deck has no {model} card, and none that takes its {trait} from one"
    is_printed = key.startswith("bonus_") or (key.endswith("_cards") and key != "printed_cards")
    if is_printed and not rules.printed_cards:
        return "printed_cards = false takes every printed card out of the deck"
    return "every count in bonus_counts is 0" if key == "bonus_values" and not any(rules.bonus_counts) else ""


def _of_table(rules: "FillOrBustRules", key: str) -> str:
    deck, has_streak = rules.deck, rules.bust_streak and rules.bust_streak_penalty
    docks = any(card.leader_loses and card.can_succeed for card in deck)
    after_success = {card.then for card in deck if card.can_succeed}
    may_stop = "choose" in after_success or any(card.may_stop and card.has_tosses for card in deck)
    reasons = {
        "rounds": [(rules.ending != "rounds", f"the ending is {rules.ending}, not rounds")],
        "draw": [(len(deck) == 1 and rules.draw != "deck", "every draw is the same card")],
        "pace.card": [(not rules.has_cards, "there are no cards")],
        "must_bust_risks_carry": [(all(card.task != "until_bust" for card in deck), "no card's task is until_bust")],
        "vengeance_hits_drawer": [(not docks, "no card takes points from the leaders")],
        "must_redraw": [("draw" not in after_success, "no card leaves a choice after its FILL")],
        "bank_minimum": [(not may_stop, "no card lets a player choose to stop with points")],
        "opening_minimum": [
            (not may_stop, "no card lets a player choose to stop with points"),
            (rules.opening_minimum <= rules.bank_minimum, "bank_minimum is at least as high"),
        ],
        "bust_streak": [(not has_streak, "bust_streak_penalty is 0")],
        "bust_streak_penalty": [(not has_streak, "bust_streak is 0")],
        "negative_scores": [
            (
                not (docks or has_streak or any(card.on_bust == "subtract" for card in deck)),
                "no card or streak takes points from a score",
            )
        ],
    }
    return next((reason for holds, reason in reasons.get(key, ()) if holds), "")


def _of_chart(rules: "FillOrBustRules", key: str) -> str:
    chart, without = rules.chart, _without(rules.chart, key)
    most = max((card.dice for card in rules.deck if card.task in ("fill", "until_bust")), default=0)
    if not most:
        return "no card has dice scored by the chart"
    if key == "no_score_toss":
        tosses = combinations_with_replacement(range(1, 7), chart.dice)
        if most < chart.dice:
            return f"no card has {chart.dice} dice tossed at once"
        return "every toss of all the dice scores without it" if all(keeps_of(without, t) for t in tosses) else ""
    if key == "combo_five":
        return "" if chart.single_five else "single_five is 0"
    if not (lines := set(chart.lines) - set(without.lines)):
        return "every triple is 0"
    if not (possible := [line for line in lines if len(line.pattern) <= most]):
        return f"it needs more dice than the {most} that are tossed"
    splits, in_combo = splits_of(without), key == "single_five" and chart.combo_five
    is_beaten = all((splits[dice] or 0) >= line.points for line in possible for dice in matches(line.pattern))
    return "the rest of the chart always gives those dice at least as much" if is_beaten and not in_combo else ""


def _without(chart: Chart, key: str) -> Chart:
    name, _, pattern = key.partition(".")
    if pattern:
        return chart._replace(combinations=tuple(entry for entry in chart.combinations if entry[0] != pattern))
    value = getattr(chart, name)
    off: Any = (0,) * len(value) if isinstance(value, tuple) else 0
    return chart._replace(**{name: off})
