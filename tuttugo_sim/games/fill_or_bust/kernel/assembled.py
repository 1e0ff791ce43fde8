"""The parts of the kernel, put together."""

from ....engine.kernel.game import Kernel
from .game import Game
from .narrator import NARRATOR
from .play import CUT_OFFS, advance, start
from .recorder import RECORDER, RecordedGame, columns
from .setup import make_setup

KERNEL = Kernel(
    module=__name__,
    game=Game,
    start=start,
    advance=advance,
    make_setup=make_setup,
    recorder=RECORDER,
    recorded_game=RecordedGame,
    columns=columns,
    narrator=NARRATOR,
    cut_offs=CUT_OFFS,
)
