"""The network: two layers of 64 neurons, whose outputs are the seats' chances to win after an option, as logits.

Output 0 is for the seat that decides, and the others go round the table from it.

Its weights are rows of 64, in one flat array: a row for each neuron of the first layer, then the second layer's
bias, a row for each output, and a row for each input. Most inputs and neurons are 0, and their rows are skipped.
"""

import numpy as np

from ...base.arrays import Array, aligned
from ...base.limits import MOST_PLAYERS
from ...jit.compiling import first, inlined
from ...jit.neurons import WIDTH, Layer, active, dot, plus_times, put_row, row_of, where_active, zeros

SECOND_BIAS = WIDTH
FIRST_OUTPUT = SECOND_BIAS + 1
FIRST_INPUT = FIRST_OUTPUT + MOST_PLAYERS


def new_rows(rows: int) -> Array:
    """So many rows of zeros."""
    return aligned(4 * WIDTH * rows).view(np.float32)


def new_weights(input_rows: int, silent_rows: list[int], seed: int) -> Array:
    """Random weights. The `silent_rows` start at 0, so that a fact which was never seen to vary adds no noise."""
    weights = new_rows(FIRST_INPUT + input_rows)
    by_row = weights.reshape(-1, WIDTH)
    by_row[:] = np.random.default_rng(seed).random(by_row.shape) - 0.5
    by_row[:SECOND_BIAS] *= 0.5
    by_row[SECOND_BIAS] = 0
    by_row[FIRST_OUTPUT:FIRST_INPUT] *= 0.1
    by_row[FIRST_INPUT:] *= 0.7
    by_row[FIRST_INPUT:][silent_rows] = 0
    return weights


@inlined
def with_inputs(layer: Layer, weights: Array, rows: Array, values: Array, start: int, end: int) -> Layer:
    """The first layer's sums, with some more inputs added."""
    for place in range(start, end):
        layer = plus_times(layer, values[place], row_of(weights, FIRST_INPUT + rows[place]))
    return layer


@inlined
def second_layer(weights: Array, first_layer: Layer, room: Array) -> Layer:
    """The second layer's outputs. The first one's sums are left in `room`."""
    put_row(room, 0, first_layer)
    layer = row_of(weights, SECOND_BIAS)
    neurons = active(first_layer)
    while neurons:
        neuron = first(neurons)
        neurons &= neurons - 1
        layer = plus_times(layer, room[neuron], row_of(weights, neuron))
    return where_active(layer, layer)


@inlined
def logit_of(weights: Array, second: Layer, output: int) -> float:
    """One output."""
    logit: float = dot(second, row_of(weights, FIRST_OUTPUT + output))
    return logit


@inlined
def chance_of(logit: float) -> float:
    """Nearly the logistic function. `exp` would differ between machines."""
    power = 1 - min(max(logit, -30.0), 30.0) / 64
    for _ in range(6):
        power *= power
    return 1 / (1 + power)


@inlined
def add_gradient(
    weights: Array, gradient: Array, rows: Array, values: Array, start: int, end: int, players: int, room: Array
) -> None:
    """Adds that of one sample's cross-entropy. Its targets follow its inputs in `values`. `room` has two rows."""
    first_layer = with_inputs(zeros(), weights, rows, values, start, end)
    second = second_layer(weights, first_layer, room)
    by_second = zeros()
    for output in range(players):
        error = chance_of(logit_of(weights, second, output)) - values[end + output]
        _add_to_row(gradient, FIRST_OUTPUT + output, error, second)
        by_second = plus_times(by_second, error, row_of(weights, FIRST_OUTPUT + output))
    by_second = where_active(second, by_second)
    _add_to_row(gradient, SECOND_BIAS, 1, by_second)
    neurons = active(first_layer)
    while neurons:
        neuron = first(neurons)
        neurons &= neurons - 1
        room[WIDTH + neuron] = dot(row_of(weights, neuron), by_second)
        _add_to_row(gradient, neuron, room[neuron], by_second)
    by_first = where_active(row_of(room, 0), row_of(room, 1))
    for place in range(start, end):
        _add_to_row(gradient, FIRST_INPUT + rows[place], values[place], by_first)


@inlined
def _add_to_row(rows: Array, row: int, times: float, layer: Layer) -> None:
    put_row(rows, row, plus_times(row_of(rows, row), times, layer))
