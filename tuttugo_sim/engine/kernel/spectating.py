"""Steps with which a game's recorder shows each turn to a spectator. Without one they are compiled out."""

from typing import Any

from ...jit.steps import rarely, step
from ...plugins.calls import call_each
from .seats import NO_SEATS, Seats


@step
def note_part(game: Any, seats: Seats) -> None:
    """Notes that these seats roll, hold a chip or decide in this turn."""
    game.took_part |= seats


@step
def show_turn(game: Any, seat: int) -> None:
    """Shows the game as a round, or that seat's turn, begins."""
    if game.block.spectator is not None:
        count_waits(game)
        game.decider = seat
        call_each(game.block.spectator.callees, game.block.window)


@step
def count_waits(game: Any) -> None:
    """Brings the longest wait up to date, between two turns or as the game ends."""
    spectator = game.block.spectator
    if spectator is not None:
        if rarely(True):  # one game at a time, as the ticks may not fit a lane
            now = game.ticks()
            for seat in game.seats:
                if seat in game.took_part:
                    spectator.last_parts[game.number][seat] = now
                waited = now - spectator.last_parts[game.number][seat]
                spectator.longest_waits[game.number] = max(spectator.longest_waits[game.number], waited)
        game.took_part = NO_SEATS
