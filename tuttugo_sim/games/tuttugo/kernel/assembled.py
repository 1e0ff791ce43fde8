"""The parts of the kernel, put together."""

from ....engine.kernel.game import Kernel
from .game import Game, face_on
from .narrator import NARRATOR
from .play import give_pot, play_round, start
from .recorder import RECORDER, RecordedGame, columns
from .setup import make_setup

KERNEL = Kernel(
    module=__name__,
    game=Game,
    start=start,
    advance=play_round,
    make_setup=make_setup,
    recorder=RECORDER,
    recorded_game=RecordedGame,
    columns=columns,
    narrator=NARRATOR,
    cuts=(face_on, give_pot),
)
