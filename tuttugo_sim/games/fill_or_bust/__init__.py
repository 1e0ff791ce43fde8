"""Fill or Bust: the decorators for policies and house rules, the kinds of card, and the built-in policies."""

from .cards import BONUS, DOUBLE_TROUBLE, FILL, MUST_BUST, NO_DICE, OWN, VENGEANCE
from .descriptor import GAME
from .policies import best_points, best_win, by_dice, card_counter, catch_up, random, strategy_card, threshold
from .table import HOUSE, Table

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
    "best_points",
    "best_win",
    "by_dice",
    "card_counter",
    "catch_up",
    "house_rule",
    "metric",
    "policy",
    "random",
    "strategy_card",
    "threshold",
]
