"""The kernel that plays Tuttugo. Start with `play.py`, which has the rules: the other files serve it or watch it."""

from ....engine.kernel.game import Kernel
from .choices import fixed_position
from .game import Game
from .layout import make_setup
from .logger import LOGGER
from .play import play_round, start
from .recorder import RECORDER, RecordedGame, columns

KERNEL = Kernel(
    game=Game,
    start=start,
    advance=play_round,
    make_setup=make_setup,
    fixed_position=fixed_position,
    recorder=RECORDER,
    recorded_game=RecordedGame,
    columns=columns,
    logger=LOGGER,
)
