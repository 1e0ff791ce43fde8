"""The parts of the kernel, put together."""

from ....engine.kernel.game import Kernel
from .deck import take_card
from .game import Game
from .narrator import NARRATOR
from .play import CUT_OFFS, advance, end_turn, start, take_up_card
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
    cuts=(take_card, take_up_card, end_turn),
    cut_offs=CUT_OFFS,
)
