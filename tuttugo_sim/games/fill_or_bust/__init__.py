"""Fill or Bust: `@fill_or_bust.policy`, the kinds of card that a view names, and the built-in policies."""

from .cards import BONUS, DOUBLE_TROUBLE, FILL, MUST_BUST, NO_DICE, OWN, VENGEANCE
from .descriptor import GAME
from .policies import best_points, best_win, by_dice, card_counter, catch_up, random, strategy_card, threshold

policy = GAME.interface.policy

__all__ = [
    "BONUS",
    "DOUBLE_TROUBLE",
    "FILL",
    "MUST_BUST",
    "NO_DICE",
    "OWN",
    "VENGEANCE",
    "best_points",
    "best_win",
    "by_dice",
    "card_counter",
    "catch_up",
    "policy",
    "random",
    "strategy_card",
    "threshold",
]
