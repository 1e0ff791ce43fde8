"""The kernel that plays Fill or Bust. Start with `play.py`, which has the rules: the rest serve it or watch it."""

from ....engine.kernel.game import Kernel
from ..view import fixed_position
from .game import Game
from .layout import make_setup
from .logger import LOGGER
from .play import CUT_OFFS, advance, start
from .recorder import RECORDER, RecordedGame, columns

KERNEL = Kernel(
    game=Game,
    start=start,
    advance=advance,
    make_setup=make_setup,
    fixed_position=fixed_position,
    recorder=RECORDER,
    recorded_game=RecordedGame,
    columns=columns,
    logger=LOGGER,
    cut_offs=CUT_OFFS,
)
