"""Strategy and balance analysis for dice games. The names in `__all__` are the whole public interface,
together with the policies and constants that each game in `tuttugo_sim.games` exports."""

import importlib
from typing import TYPE_CHECKING, Any

from .base.errors import InputError, PolicyError
from .base.version import VERSION

if TYPE_CHECKING:
    from .api.keys import init, policies, rules
    from .api.lookups import load, prune, replay, report
    from .api.questions import audit, compare, run, solve, strategy, sweep, tournament, tune
    from .api.real_games import advise, calibrate
    from .api.results import Result, Run
    from .base.fields import count, field, per_seat, row, score
    from .own_games.description import key
    from .own_games.game import Game

__version__ = VERSION
__all__ = [
    "Game",
    "InputError",
    "PolicyError",
    "Result",
    "Run",
    "advise",
    "audit",
    "calibrate",
    "compare",
    "count",
    "field",
    "init",
    "key",
    "load",
    "per_seat",
    "policies",
    "prune",
    "replay",
    "report",
    "row",
    "rules",
    "run",
    "score",
    "solve",
    "strategy",
    "sweep",
    "tournament",
    "tune",
]
_MODULES = (
    *(".base.fields", ".own_games.description", ".own_games.game"),
    *(".api.results", ".api.questions", ".api.lookups", ".api.keys", ".api.real_games"),
)


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that `tuttugo-sim --help` need not wait for numba."""
    if name == "games":
        return importlib.import_module(".games", __name__)
    for module in _MODULES if name in __all__ else ():
        found = getattr(importlib.import_module(module, __name__), name, None)
        if getattr(found, "__module__", "").endswith(module):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
