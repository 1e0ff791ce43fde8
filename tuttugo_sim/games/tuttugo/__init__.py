"""Tuttugo: `@tuttugo.policy`, the colours that a policy returns, and the built-in policies."""

from .descriptor import GAME
from .policies import favourite, likeliest, random, unlikeliest
from .rules import BLUE, GREEN, RED, TUTTUGO, YELLOW

policy = GAME.interface.policy

__all__ = ["BLUE", "GREEN", "RED", "TUTTUGO", "YELLOW", "favourite", "likeliest", "policy", "random", "unlikeliest"]
