"""Improves a network from the decisions of games that it has played, by Q(λ) and Adam."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Array
from ...base.limits import MOST_PLAYERS
from ...jit.compiling import inlined, kernel, numeric_helper, numeric_kernel
from ...jit.neurons import WIDTH, prefetch
from .network import FIRST_INPUT, add_gradient, new_rows

# A decision. Its inputs are those of the option that was taken, and are followed by the chances after the best one.
SAMPLE = np.dtype([(name, np.int32) for name in ("start", "end", "game", "seat", "is_exploring")])
_BATCH = 256
_FASTER_FOR_INPUTS = np.float32(4)  # than for the later weights, whose neurons die at such a rate
_KEPT_OF_MEAN, _KEPT_OF_SQUARE = np.float32(0.9), np.float32(0.995)
_TINY = np.float32(1e-15)  # keeps the running means out of the denormal numbers, which are slow
_EPSILON = np.float32(1e-3)


class Notes(NamedTuple):
    """The decisions of a block of games."""

    samples: Array  # of SAMPLE
    rows: Array  # of their inputs
    values: Array
    players: int
    is_cut_short: bool  # the ends of the games are missing, so the last estimates stand for them

    def by_game(self) -> Array:
        """The places of the samples, game after game."""
        return np.argsort(self.samples["game"].astype(np.int16), kind="stable")


class Horizon(NamedTuple):
    """λ: how much of a target comes from beyond the next decision."""

    usual: float
    past_a_trial: float  # where the option that was taken was not the best


class Trainer:
    """Adam's memory for one copy of the weights."""

    def __init__(self, weights: Array, seed: int) -> None:
        rows = len(weights) // WIDTH
        self._gradient, self._mean, self._square = (new_rows(rows) for _ in range(3))
        self._square[:] = 1
        self._room = new_rows(2)
        self._generator = np.random.default_rng(seed)

    def train(self, weights: Array, notes: Notes, winners: Array, horizon: Horizon, rate: float, passes: int) -> None:
        """Changes the weights by some passes over a block's decisions. `winners` has each game's, as bits."""
        by_game = notes.by_game()
        _set_targets(notes, by_game, winners, horizon, np.zeros(MOST_PLAYERS))
        for _ in range(passes):
            order = self._generator.permutation(by_game)
            _train(weights, self._gradient, self._mean, self._square, notes, order, np.float32(rate), self._room)


@kernel
def _set_targets(notes: Notes, by_game: Array, winners: Array, horizon: Horizon, to_come: Array) -> None:
    """Replaces each sample's chances by what they should have been, going back from the end of each game."""
    game = -1
    for place in range(len(by_game) - 1, -1, -1):
        sample = notes.samples[by_game[place]]
        is_last = sample.game != game
        game = sample.game
        if is_last:
            _share_out(winners[game], to_come)
        beyond = horizon.past_a_trial if sample.is_exploring else horizon.usual
        seat = sample.seat
        for output in range(sample.end, sample.end + notes.players):
            best = notes.values[output]
            target = best if is_last and notes.is_cut_short else to_come[seat]
            notes.values[output] = target
            to_come[seat] = beyond * target + (1 - beyond) * best
            seat = 0 if seat + 1 == notes.players else seat + 1


@inlined
def _share_out(winners: int, shares: Array) -> None:
    count = 0
    for seat in range(len(shares)):
        count += winners >> seat & 1
    for seat in range(len(shares)):
        shares[seat] = (winners >> seat & 1) / max(count, 1)


@numeric_kernel
def _train(
    weights: Array,
    gradient: Array,
    mean: Array,
    square: Array,
    notes: Notes,
    order: Array,
    rate: np.float32,
    room: Array,
) -> None:
    batches = max(len(order) // _BATCH, 1)
    for batch in range(batches):
        for place in range(batch * len(order) // batches, (batch + 1) * len(order) // batches):
            _fetch_ahead(notes, order, place)
            sample = notes.samples[order[place]]
            add_gradient(weights, gradient, notes.rows, notes.values, sample.start, sample.end, notes.players, room)
        inputs = FIRST_INPUT * WIDTH
        _step(weights[:inputs], gradient[:inputs], mean[:inputs], square[:inputs], rate)
        _step(weights[inputs:], gradient[inputs:], mean[inputs:], square[inputs:], rate * _FASTER_FOR_INPUTS)


@numeric_helper
def _step(weights: Array, gradient: Array, mean: Array, square: Array, rate: np.float32) -> None:
    """One step of Adam, which clears the gradient."""
    for place in range(len(weights)):
        slope = gradient[place] + _TINY
        gradient[place] = 0
        mean[place] = slope + _KEPT_OF_MEAN * (mean[place] - slope)
        square[place] = slope * slope + _KEPT_OF_SQUARE * (square[place] - slope * slope)
        weights[place] -= rate * mean[place] / (np.sqrt(square[place]) + _EPSILON)


@inlined
def _fetch_ahead(notes: Notes, order: Array, place: int) -> None:
    """Samples in a random order would each miss the cache."""
    if place + 2 < len(order):
        prefetch(notes.samples, order[place + 2])
        following = notes.samples[order[place + 1]]
        for item in range(following.start, following.end + 16, 16):
            prefetch(notes.rows, item)
            prefetch(notes.values, item)
