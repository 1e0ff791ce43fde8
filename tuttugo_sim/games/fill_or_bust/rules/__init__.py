"""The rules of Fill or Bust as a designer sets them. `kernel/play.py` plays them.

`keys.py` declares the keys, and `presets/` gives them other defaults. `deck.py` makes the cards from them, and
`idle_keys.py` finds the keys that can have no effect. This module refuses rules that cannot be played.
"""

from collections.abc import Mapping, Sized
from functools import cache
from typing import Any

from ....base import names
from ....base.aliases import Keys, Typed
from ....base.errors import InputError, shown
from ....base.rules import Preset
from ....measure.wording import listed
from ..cards import MOST_KINDS, Card
from ..cards.own_cards import PRINTED, by_card
from . import idle_keys
from .deck import KeysWithDeck
from .keys import PRESET_FILES

_MOST_OWN_KINDS = 100  # with those whose count is 0


class FillOrBustRules(KeysWithDeck):
    """A set of rules that can be played."""

    why_idle = idle_keys.why_idle

    @classmethod
    @cache
    def presets(cls) -> Mapping[str, Preset]:
        return {name: Preset(file["title"], cls.read(file.get("rules", {}))) for name, file in PRESET_FILES.items()}

    @classmethod
    def read(cls, typed: Typed) -> Keys:
        clean = super().read(typed)
        # Now, so that a sweep does not find it out again at each of its points.
        _refuse_too_many({key.split(".")[1] for key in clean if key.startswith("cards.")})
        return clean

    def value(self, key: str) -> Any:
        """A key's value. A card or a combination that was not given is off, and a property has its default."""
        given = super().value(key)
        if given is not None:
            return given
        match key.split("."):
            case ["combinations", _] | [_, _, "count"]:
                return 0
            case [_, name, "like"] if name in self.own_cards:
                return "bonus"
            case [_, name, property_name] if name in self.own_cards:
                return getattr(self.own_cards[name], property_name)
        return None

    def why_absent(self, key: str) -> str:
        match key.split("."):
            case ["cards", name, property_name] if property_name != "count" and not self.value(f"cards.{name}.count"):
                return f"cards.{name}.count is 0"
        return ""

    def check(self) -> None:
        if len(self.bonus_values) != len(self.bonus_counts):
            raise InputError(
                f"bonus_values = {shown(self.bonus_values)} and bonus_counts = {shown(self.bonus_counts)} "
                f"must be equally long: one count for each value.",
                "bonus_values",
            )
        if max(self.by_seat(self.head_start)) >= self.goal:
            raise InputError(f"head_start = {shown(self.head_start)} must be below goal = {self.goal}.", "head_start")
        self._check_own_cards()
        self._check_deck()

    def _check_own_cards(self) -> None:
        """Refuse too many cards, a card with no count, and two with the same name."""
        cards = by_card(self.cards)
        _refuse_too_many(cards)
        counted = [name for name in cards if "count" in cards[name]]
        by_spelling: dict[str, str] = {}
        for name in cards:
            if name not in counted:
                meant = names.meant(name, counted)
                guess = f" Did you mean the card '{meant}'?" if meant else ""
                raise InputError(f"cards.{name}.count is missing: say how many the deck has.{guess}", f"cards.{name}")
            twin = by_spelling.setdefault(names.plain(name), name)
            if twin != name:
                raise InputError(
                    f"the cards {twin} and {name} have the same name but for its spelling.", f"cards.{twin}"
                )

    def _check_deck(self) -> None:
        """Refuse a deck that is too large, or with which no game could end."""
        deck, chart = self.deck, self.chart
        if len(deck) > MOST_KINDS:
            printed = sum(not card.is_own for card in deck)
            advice = f", or set printed_cards = false to take out the {printed} printed" if printed else ""
            raise InputError(
                f"cards: the deck has {len(deck)} kinds of card. A deck has at most {MOST_KINDS}. "
                f"Leave some out{advice}.",
                "cards",
            )
        if all(card.barred_to_leader or card.optional for card in deck):
            raise _unplayable(deck, "every card is optional or barred to the leader", "a player could draw for ever")
        # An endless deck is played, and its games say why they were cut off.
        if self.ending == "rounds" or self.is_endless or any(card.can_gain(chart) for card in deck):
            return
        if not chart.values(self.dice):
            lack = f"or need more than dice = {self.dice}, " if chart.lines else ""
            raise InputError(
                f"single_one, single_five, triples and every other combination are 0, {lack}so nobody could reach the "
                "goal. At least one must score.",
                "single_one",
            )
        raise _unplayable(deck, "no card in the deck can add to a score", "nobody could reach the goal")


def _refuse_too_many(cards: Sized) -> None:
    if len(cards) > _MOST_OWN_KINDS:
        raise InputError(
            f"cards names {len(cards):,} kinds of card. A deck has at most {MOST_KINDS}, and at most "
            f"{_MOST_OWN_KINDS} can be named, with those whose count is 0.",
            "cards",
        )


def _unplayable(deck: list[Card], fault: str, result: str) -> InputError:
    counts = listed(f"{count_key(card)} = {card.count}" for card in deck)
    return InputError(f"{fault} ({counts}), so {result}. Add another kind of card.", count_key(deck[0]))


def count_key(card: Card) -> str:
    """The key that says how many copies of a card the deck has."""
    if card.is_own:
        return f"cards.{card.name}.count"
    if card.name in PRINTED:
        return f"{card.name}_cards"
    return "bonus_counts"
