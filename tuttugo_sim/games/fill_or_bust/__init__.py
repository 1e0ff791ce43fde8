"""Fill or Bust. This module has what a designer imports: the decorators, the kinds of card and the built-in policies.

rules/, cards/, scoring/            the keys, what a card is, and what dice are worth
kernel/                             plays games
solver/                             best play and exact figures
policies.py, tactics.py             the built-in policies, and the tables through which they reach the kernel
view.py, table.py, card_names.py    what a designer's policies and house rules see
metrics.py, notes.py, words.py      what a report says
descriptor.py                       hands all that to the rest of the package
"""

from .cards import BONUS, DOUBLE_TROUBLE, FILL, MUST_BUST, NO_DICE, OWN, VENGEANCE
from .descriptor import GAME
from .policies import best_points, best_win, by_dice, card_counter, catch_up, learned, random, strategy_card, threshold
from .table import HOUSE, Table
from .view import View

policy = GAME.interface.policy
house_rule = HOUSE.house_rule
metric = GAME.metric_interface.metric

__all__ = [
    "BONUS",
    "DOUBLE_TROUBLE",
    "FILL",
    "MUST_BUST",
    "NO_DICE",
    "OWN",
    "VENGEANCE",
    "Table",
    "View",
    "best_points",
    "best_win",
    "by_dice",
    "card_counter",
    "catch_up",
    "house_rule",
    "learned",
    "metric",
    "policy",
    "random",
    "strategy_card",
    "threshold",
]
