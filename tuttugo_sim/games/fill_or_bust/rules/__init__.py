"""The rules of Fill or Bust as a designer sets them. `kernel/play.py` plays them.

`keys.py` declares the keys, and `presets/` gives them other defaults. `deck.py` makes the card table from them, and
`idle_keys.py` finds those that can have no effect.
"""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

from ....base.errors import InputError, shown
from ....base.rules import Preset
from ..cards import Card
from ..cards.own_cards import by_card
from . import idle_keys
from .deck import card_table_of, check_deck, check_own_cards, own_cards_of, refuse_too_many
from .keys import PRESET_FILES, FillOrBustKeys


class FillOrBustRules(FillOrBustKeys):
    """A set of rules that can be played."""

    @classmethod
    def presets(cls) -> Mapping[str, Preset]:
        return _presets()

    @classmethod
    def read(cls, typed: Mapping[str, object]) -> dict[str, Any]:
        clean = super().read(typed)
        # Now, so that a sweep does not find it out again at each of its points.
        refuse_too_many({key.split(".")[1] for key in clean if key.startswith("cards.")})
        return clean

    @cached_property
    def card_table(self) -> tuple[Card, ...]:
        """A row for each kind of card, as it plays under these rules. Some may have a count of 0."""
        return card_table_of(self)

    @property
    def deck(self) -> list[Card]:
        """The kinds of card that can be drawn."""
        return [card for card in self.card_table if card.count]

    @property
    def own_deck(self) -> list[Card]:
        """The designer's kinds of card that can be drawn."""
        own = by_card(self.cards)
        return [card for card in self.deck if card.name in own]

    def value(self, key: str) -> Any:
        """A key's value. A card or a combination that was not given is off, and a property has its default."""
        given = super().value(key)
        if given is not None:
            return given
        family, name, *rest = key.split(".")
        if family == "combinations" or rest == ["count"]:
            return 0
        for card in own_cards_of(self):
            if card.name == name:
                return "bonus" if rest == ["like"] else getattr(card, rest[0])
        return None

    def why_idle(self, key: str) -> str:
        return idle_keys.why_idle(self, self.deck, key)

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
        check_own_cards(self)
        check_deck(self, self.deck)


@cache
def _presets() -> dict[str, Preset]:
    return {
        name: Preset(file["title"], FillOrBustRules.read(file.get("rules", {}))) for name, file in PRESET_FILES.items()
    }
