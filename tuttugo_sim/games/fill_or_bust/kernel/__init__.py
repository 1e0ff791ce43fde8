"""Plays Fill or Bust. `play.py` has the rules, and the other files lie under it or watch it."""

from ....engine.kernel import Kernel
from ..view import fixed_position
from .game import Game
from .layout import lay_out
from .logger import LOGGER
from .play import CUT_OFFS, play_on, start
from .recorder import RECORDER, RecordedGame, columns

KERNEL = Kernel(Game, start, play_on, lay_out, fixed_position, RecordedGame, RECORDER, columns, LOGGER, CUT_OFFS)
