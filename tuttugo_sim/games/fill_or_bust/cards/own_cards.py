"""The keys `cards.NAME.PROPERTY`, with which a designer adds cards."""

import re
import unicodedata
from collections import defaultdict
from typing import get_args

from ....base import names
from ....base.aliases import Keys
from ....base.errors import InputError
from ....base.kinds import Choice, Switch, Whole
from ....base.rules import Entries, Family, Key
from ....measure.wording import typed
from ..scoring.patterns import MOST_DICE, POINTS
from . import Card, OnBust, Task, Then

PRINTED = ("no_dice", "fill", "must_bust", "vengeance", "double_trouble", "bonus")
COPIES = Whole(0, 1000)
DICE = Whole(1, MOST_DICE)
_LONGEST_NAME = 40

PROPERTIES = {
    "count": Key(COPIES, "copies in the deck"),
    "like": Key(Choice(PRINTED), "the printed card that gives the other properties their defaults"),
    "barred_to_leader": Key(Switch(), "the sole leader must draw again"),
    "optional": Key(Switch(), "the drawer may decline it and draw again"),
    "task": Key(Choice(get_args(Task)), "what the drawer must do"),
    "fills": Key(Whole(1, 10), "FILLs in a row that the task needs"),
    "dice": Key(DICE, "dice in a fresh set under this card"),
    "may_stop": Key(Switch(), "the player may bank before the task is done"),
    "keep_all": Key(Switch(), "there is no choice of keep"),
    "dice_score": Key(Switch(), "keeps add their points"),
    "on_bust": Key(Choice(get_args(OnBust)), "what a BUST does with the turn points"),
    "bonus": Key(Whole(-POINTS.high, POINTS.high), "success adds this to the turn points"),
    "multiplier": Key(Whole(1, 100), "and then multiplies them by this"),
    "leader_loses": Key(POINTS, "success takes this from each leader"),
    "steals": Key(Switch(), "what the leaders lose joins the turn points"),
    "then": Key(Choice(get_args(Then)), "what follows success"),
}
_DEFAULTS = {"count": "required", "like": "bonus", "dice": "the game's"}


def _proper_name(spelling: str) -> str:
    """A card's name in lower case, with underscores between its words."""
    name = unicodedata.normalize("NFC", spelling.strip()).lower()
    name = re.sub(r"[\s_\-‐‑–]+", "_", name)
    if not re.fullmatch(rf"[^\W_]\w{{0,{_LONGEST_NAME - 1}}}", name):
        raise InputError(f"a card's name is up to {_LONGEST_NAME} letters, digits and underscores, such as lucky_7.")
    unnumbered = re.sub(r"(?<=^bonus)_?\d+$", "", name)
    printed = names.find(unnumbered, PRINTED)
    if printed:
        count = "its place in bonus_counts" if printed == "bonus" else f"{printed}_cards"
        raise InputError(
            f"{name} is a printed card's name. To change that card, set {count} to 0, and add a card of another name "
            f'with like = "{printed}".'
        )
    return name


class OwnCards(Family):
    """The kind of the key `cards`."""

    example = "doubler = { count = 3, multiplier = 2 }"
    noun = "card"
    first_value = 4
    allowed = "a table for each card, as in cards.doubler.count = 3"

    def entry(self, spelling: str) -> tuple[str, Key]:
        card, dot, rest = spelling.partition(".")
        name = _proper_name(card)
        if not dot:
            raise InputError(f"a card needs a name and then a property, as in cards.{name}.count = 3.")
        found = names.choose(rest, PROPERTIES, "card property")
        return f"{name}.{found}", PROPERTIES[found]

    def described(self) -> dict[str, tuple[Key, str]]:
        forms = {}
        for name, key in PROPERTIES.items():
            default = _DEFAULTS.get(name) or typed(getattr(Card, name))
            forms[f"NAME.{name}"] = key, default
        return forms


def by_card(entries: Entries) -> dict[str, Keys]:
    """The properties given for each card, in the order of their names."""
    cards = defaultdict[str, Keys](dict)
    for entry, value in entries:
        name, _, property_name = entry.partition(".")
        cards[name][property_name] = value
    return dict(cards)
