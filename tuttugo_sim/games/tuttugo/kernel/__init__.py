"""Plays Tuttugo. `play.py` has the rules, and the other files lie under it or watch it."""

from ....engine.kernel import Kernel
from .choices import fixed_position
from .game import Game
from .layout import lay_out
from .logger import LOGGER
from .play import play_round, start
from .recorder import RECORDER, RecordedGame, columns

KERNEL = Kernel(Game, start, play_round, lay_out, fixed_position, RecordedGame, RECORDER, columns, LOGGER)
