"""Follows a run's games turn by turn, and tallies their waits and their chances."""

from functools import partial

import numpy as np

from ...base.arrays import Array
from ...base.limits import MOST_PLAYERS
from ...jit.compiling import inlined, kernel
from ...measure.columns import CORE_COLUMNS, LENGTH, WINNERS, Columns
from ...measure.drama import BAND_ENDS, HOPELESS, SURE, WHOLE
from ...measure.tally import Tallier, Tally, total
from ..jobs.simulation import Simulation
from ..learning.brain import TURN, Pupil
from ..learning.player import Player
from ..learning.shards import Runner, shards_of
from ..learning.training import Notes

_BANDS = range(len(BAND_ENDS))
_WAITS = Columns((*CORE_COLUMNS, "wait"))
_CHANCES = Columns(
    (
        *CORE_COLUMNS,
        *("open", "hopeless", "upset"),
        *(f"{name}_{band}" for band in _BANDS for name in ("seen", "forecast", "won")),
    ),
    pairs=(("open", "length"), ("hopeless", "length"), *((f"won_{band}", f"seen_{band}") for band in _BANDS)),
)
_OPEN, _HOPELESS, _UPSET, _FIRST_BAND = range(2, 6)
_GAMES_IN_A_BLOCK = 4096
_NOTHING = np.zeros((0, 0), np.int64), np.zeros(0, np.int64)  # no curves, and no cut-offs


def tally_waits(simulation: Simulation, games: range, runner: Runner) -> Tally:
    """The longest wait in each of these games."""
    watched = simulation.watched_by()

    def tally(part: range) -> Tally:
        tallier = Tallier(_WAITS)
        for start in range(0, len(part), _GAMES_IN_A_BLOCK):
            rows = watched.columns.new_rows(min(_GAMES_IN_A_BLOCK, len(part) - start))
            spectator = watched.play(part[start], rows, runner.stop).spectator
            assert spectator
            tallier.add(np.column_stack([rows[:, WINNERS], rows[:, LENGTH], spectator.longest_waits]), *_NOTHING)
        return tallier.finish()

    return total(runner.each(tally, shards_of(games)))


def tally_chances(simulation: Simulation, forecaster: Player, games: range, runner: Runner) -> Tally:
    """What the forecast chances say of these games, and how far they came true."""
    winners = runner.winners(simulation.watched_by(), games[:64])
    team = round(np.bitwise_count(winners).sum() / max(np.count_nonzero(winners), 1)) or 1
    return total(runner.each(partial(_tally_chances, simulation, forecaster, team, runner), shards_of(games)))


def _tally_chances(simulation: Simulation, forecaster: Player, team: int, runner: Runner, games: range) -> Tally:
    """A block is played again in halves if its turns are too many to note. One such game is left out."""
    pupil = Pupil(simulation.job, forecaster, explores=0)
    watched = simulation.watched_by(pupil.entries[TURN])
    tallier = Tallier(_CHANCES)
    size = 64
    while games:
        played = runner.rows(watched, games[:size])
        notes = pupil.take_notes()
        if notes.is_cut_short and size > 1:
            size //= 2
            continue
        rows = np.zeros((len(played), len(_CHANCES.names)), np.int64)
        if not notes.is_cut_short:
            rows[:, WINNERS], rows[:, LENGTH] = played[:, WINNERS], played[:, LENGTH]
            _add_turns(notes, notes.by_game(), team, np.array(BAND_ENDS), np.zeros(MOST_PLAYERS), rows)
        tallier.add(rows, *_NOTHING)
        games = games[size:]
        if len(notes.samples) < 10_000:
            size = min(2 * size, _GAMES_IN_A_BLOCK)
    return tallier.finish()


@kernel
def _add_turns(notes: Notes, by_game: Array, team: int, band_ends: Array, chances: Array, rows: Array) -> None:
    """Fills in each game's row. The network forecasts shares of the win, and `team` is how many usually share it."""
    game, turn = -1, 0
    for place in by_game:
        sample = notes.samples[place]
        turn = turn + 1 if sample.game == game else 1
        game = sample.game
        row = rows[game]
        favourite = _read_chances(notes, place, chances)
        row[_OPEN] += team * chances[favourite] < SURE
        if turn == 3 * row[LENGTH] // 4 + 1:
            row[_UPSET] = 1 - (row[WINNERS] >> favourite & 1)
        for seat in range(notes.players):
            row[_HOPELESS] += chances[seat] * notes.players < HOPELESS
            chance = min(team * chances[seat], 1.0)
            band = 0
            while chance > band_ends[band]:
                band += 1
            row[_FIRST_BAND + 3 * band] += 1
            row[_FIRST_BAND + 3 * band + 1] += int(WHOLE * chance)
            row[_FIRST_BAND + 3 * band + 2] += row[WINNERS] >> seat & 1


@inlined
def _read_chances(notes: Notes, place: int, chances: Array) -> int:
    """Writes a turn's chances by seat, so that they add up to 1, and returns the favourite."""
    sample = notes.samples[place]
    whole = 0.0
    for output in range(notes.players):
        whole += notes.values[sample.end + output]
    favourite = seat = sample.seat
    for output in range(notes.players):
        chances[seat] = notes.values[sample.end + output] / whole
        if chances[seat] > chances[favourite]:
            favourite = seat
        seat = 0 if seat + 1 == notes.players else seat + 1
    return int(favourite)
