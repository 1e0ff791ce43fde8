"""Tuttugo: the decorators for policies, house rules and metrics, the names that they use, and the built-in policies."""

from .descriptor import GAME
from .policies import favourite, learned, likeliest, random, unlikeliest
from .rules import BLUE, GREEN, RED, TUTTUGO, YELLOW
from .table import BOX, HOUSE, POT, Table
from .view import View

policy = GAME.interface.policy
metric = GAME.metric_interface.metric
house_rule = HOUSE.house_rule

__all__ = [
    "BLUE",
    "BOX",
    "GREEN",
    "POT",
    "RED",
    "TUTTUGO",
    "YELLOW",
    "Table",
    "View",
    "favourite",
    "house_rule",
    "learned",
    "likeliest",
    "metric",
    "policy",
    "random",
    "unlikeliest",
]
