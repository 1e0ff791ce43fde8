"""Steps with which a game's recorder writes its outcome row, and its logger writes the events of a replay."""

from collections.abc import Sequence
from typing import Any

from ...jit.steps import append_row, step
from ...measure.columns import CORE_COLUMNS, LENGTH, WINNERS
from .game import GameInPlay
from .seats import NO_SEATS, Seats


@step
def write_outcome(game: GameInPlay, outcome: Any) -> None:
    """Writes the core columns as a game ends. A recorder watches this step, and fills in the rest of the row."""
    outcome[WINNERS] = game.winners
    outcome[LENGTH] = game.length


def write_columns(game: GameInPlay, outcome: Any, names: Sequence[str], **computed: Any) -> None:
    """Writes the named columns that follow the core ones. One that is not `computed` is the field of its name."""
    for column, name in enumerate(names):
        if name not in CORE_COLUMNS:
            outcome[column] = computed[name] if name in computed else getattr(game, name)


@step
def record_leader(game: Any, leader: Seats) -> None:
    """Notes a sole leader in the game's `leader`, and counts it in `lead_changes` if it took over from another."""
    game.lead_changes += game.leader != NO_SEATS and leader != game.leader
    game.leader = leader


def log_event(game: GameInPlay, *event: int) -> None:
    """Logs what happened, the seat and up to three numbers."""
    append_row(game.block.log, *event)
