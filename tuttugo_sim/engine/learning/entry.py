"""The compiled function by which a kernel or a house rule asks a learner. It is called as a designer's policy is."""

from functools import cache
from typing import Any, cast

import numpy as np
from numba import types

from ...base.limits import MOST_LOCALS, MOST_PLAYERS
from ...jit.compiling import Array, inlined, numeric_kernel
from ...jit.memory import first
from ...jit.neurons import WIDTH, array_reader, put_row, record_reader, row_of, stack_room
from ...jit.steps.machine.lanes import POOL
from ...plugins.calls import Entry
from ...plugins.policy_calls import answer, is_asked, random_bits, view_opener
from ...plugins.window.numba_types import compiled_method
from ...plugins.window.position import (
    FACT_COUNT,
    FACTS,
    GAME_NUMBER,
    LOCAL_COUNT,
    LOCALS,
    MOST_FACTS,
    MOST_FACTS_OF_A_SEAT,
    OPTION_COUNT,
    OPTION_SIZE,
    OPTIONS,
    PLAYERS,
    POSITION_SIZE,
    SEAT,
    SEAT_FACT_COUNT,
)
from ...plugins.window.record import NO_RULE, WINDOW
from ...plugins.window.traced import WindowUse
from ...plugins.window.window import BaseView
from .encoding import INPUT, encode
from .network import FIRST_INPUT, chance_of, logit_of, second_layer, with_inputs
from .position import add_memory, add_seats, describe_option
from .training import SAMPLE

PLAYING, PRACTISING, LOOKING = range(3)  # in the last, it answers at random and notes the facts that it sees
MOST_INPUTS = 3 * (MOST_FACTS + MOST_LOCALS + OPTION_SIZE + MOST_FACTS_OF_A_SEAT) + MOST_PLAYERS + 2
_MULTIPLIER = 0x915F77F5  # of a linear congruential generator
UNPRACTISED = -1  # as a decision's number

# A field that has a size beside it is an array's address.
BRAIN = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("mode", "in_lanes", "is_full"),
            *("explores", "doubt"),  # out of 2^16: the chance of any option, and the most noise on a logit
            *("weights", "weights_size", "inputs", "inputs_size", "starts", "starts_size"),
            *("memory_places", "memory_places_size", "single_memories"),
            *("samples", "samples_size", "sample_count"),
            *("rows", "values", "rows_size", "row_count"),
            *("seen", "seen_size", "seen_count"),
        )
    ]
)
ASKING = np.dtype([(name, np.int64) for name in ("brain", "decision", "is_of_seats", "local_count")])

_brain_at, _asking_at, _window_at = map(record_reader, (BRAIN, ASKING, WINDOW))
_wholes_at, _rows_at, _reals_at, _inputs_at, _samples_at = map(
    array_reader, (np.int64, np.int32, np.float32, INPUT, SAMPLE)
)
_describe = compiled_method(BaseView._describe)
_OPTION_ROOM = OPTION_SIZE + MOST_FACTS_OF_A_SEAT
_room_for_position, _room_for_option = stack_room(8 * POSITION_SIZE), stack_room(8 * _OPTION_ROOM)
_room_for_inputs, _room_for_layer = stack_room(4 * MOST_INPUTS), stack_room(4 * 2 * WIDTH)


def entry_for(view: type[BaseView], asking: Array) -> Entry:
    """The entry for one decision, which a record of `ASKING` describes."""
    return Entry(_compiled(cast(Any, view)), asking.ctypes.data)


@cache
def _compiled(view_class: Any) -> Any:
    view_at = view_opener(WindowUse(view_class))

    def entry(address: int, lanes: int, arguments: int, seats: int) -> None:
        asking, window = _asking_at(arguments), _window_at(address)
        brain = _brain_at(asking.brain)
        start = _room_for_position()
        position, option = _wholes_at(start, POSITION_SIZE), _wholes_at(_room_for_option(), _OPTION_ROOM)
        rows, values = _rows_at(_room_for_inputs(), MOST_INPUTS), _reals_at(_room_for_inputs(), MOST_INPUTS)
        layer = _reals_at(_room_for_layer(), 2 * WIDTH)
        while lanes:
            lane = first(lanes)
            lanes &= lanes - 1
            view = view_at(address, lane, NO_RULE)
            if not is_asked(view, seats):
                continue
            position[LOCAL_COUNT] = asking.local_count
            _describe(view, start)
            place = 0
            if position[OPTION_COUNT] > 1:
                luck = random_bits(view)
                place = _any_place(position, luck)
                if asking.decision != UNPRACTISED:
                    _complete(position, brain, window, lane)
                    if brain.mode == LOOKING:
                        _note_facts(brain, asking, position, place, option)
                    else:
                        place = _choose(brain, asking, position, luck, option, rows, values, layer)
            answer(view, position[OPTIONS + OPTION_SIZE * place])

    entry.__name__ = entry.__qualname__ = f"learner_{view_class._VARIETY}"
    compiled: Any = numeric_kernel(entry, built_from=[view_class.__module__])
    compiled.compile((types.int64,) * 4)
    return compiled


@inlined
def _complete(position: Array, brain: Any, window: Any, lane: int) -> None:
    places = _wholes_at(brain.memory_places, brain.memory_places_size)
    add_memory(position, places, brain.single_memories, _wholes_at(window.memory + 8 * lane, 2**40), POOL)
    add_seats(position)
    if brain.mode != PLAYING and brain.in_lanes != window.in_lanes:  # the block is being played again, in 64 bits
        brain.in_lanes = window.in_lanes
        brain.sample_count = brain.row_count = brain.seen_count = brain.is_full = 0


@inlined
def _choose(
    brain: Any, asking: Any, position: Array, luck: int, option: Array, rows: Array, values: Array, layer: Array
) -> int:
    """The place of the option with the best chance, though in practice it may try another."""
    weights = _reals_at(brain.weights, brain.weights_size)
    inputs, starts = _inputs_at(brain.inputs, brain.inputs_size), _wholes_at(brain.starts, brain.starts_size)
    of_locals, of_options = 2 * asking.decision + 1, 2 * asking.decision + 2
    rows[0], values[0] = asking.decision, 1
    shared = encode(inputs, 0, starts[1], position, rows, values, 1)
    shared = encode(inputs, starts[of_locals], starts[of_options], position, rows, values, shared)
    sums = with_inputs(row_of(weights, FIRST_INPUT + asking.decision), weights, rows, values, 1, shared)

    best = taken = 0
    best_logit = taken_logit = -np.inf
    noise = luck
    for place in range(position[OPTION_COUNT]):
        describe_option(position, place, asking.is_of_seats, option)
        end = encode(inputs, starts[of_options], starts[of_options + 1], option, rows, values, shared)
        second = second_layer(weights, with_inputs(sums, weights, rows, values, shared, end), layer)
        logit = logit_of(weights, second, 0)
        if logit > best_logit:
            best, best_logit = place, logit
            if brain.mode != PLAYING:
                put_row(layer, 1, second)
        noise = (noise * _MULTIPLIER + 1) & 0xFFFFFFFF
        logit += brain.doubt * noise / 2**48
        if logit > taken_logit:
            taken, taken_logit = place, logit
    if brain.mode == PLAYING:
        return best

    if luck & 0xFFFF < brain.explores:
        taken = _any_place(position, luck)
    describe_option(position, taken, asking.is_of_seats, option)
    end = encode(inputs, starts[of_options], starts[of_options + 1], option, rows, values, shared)
    for output in range(position[PLAYERS]):
        values[end + output] = chance_of(logit_of(weights, row_of(layer, 1), output))
    _note_sample(brain, position, rows, values, end, taken != best)
    return taken


@inlined
def _any_place(position: Array, luck: int) -> int:
    """That of an option, from the high half of 32 random bits."""
    return int((luck >> 16) * position[OPTION_COUNT] >> 16)


@inlined
def _note_sample(brain: Any, position: Array, rows: Array, values: Array, inputs: int, is_exploring: bool) -> None:
    start, count = brain.row_count, inputs + position[PLAYERS]
    if brain.is_full or brain.sample_count == brain.samples_size or start + count > brain.rows_size:
        brain.is_full = 1
        return
    kept_rows, kept_values = _rows_at(brain.rows, brain.rows_size), _reals_at(brain.values, brain.rows_size)
    for place in range(count):
        kept_rows[start + place], kept_values[start + place] = rows[place], values[place]
    sample = _samples_at(brain.samples, brain.samples_size)[brain.sample_count]
    sample.start, sample.end, sample.is_exploring = start, start + inputs, is_exploring
    sample.game, sample.seat = position[GAME_NUMBER], position[SEAT]
    brain.sample_count += 1
    brain.row_count += count


@inlined
def _note_facts(brain: Any, asking: Any, position: Array, place: int, option: Array) -> None:
    """Notes the decision, how many facts the position and an option have, those of both, and the locals."""
    facts, of_option = position[FACT_COUNT], OPTION_SIZE + position[SEAT_FACT_COUNT]
    end = brain.seen_count + 3 + facts + of_option + MOST_LOCALS
    brain.sample_count += 1
    if end > brain.seen_size:
        return
    seen = _wholes_at(brain.seen + 8 * brain.seen_count, end - brain.seen_count)
    seen[0], seen[1], seen[2] = asking.decision, facts, of_option
    describe_option(position, place, asking.is_of_seats, option)
    for fact in range(facts):
        seen[3 + fact] = position[FACTS + fact]
    for fact in range(of_option):
        seen[3 + facts + fact] = option[fact] if fact < OPTION_SIZE or asking.is_of_seats else 0
    for fact in range(MOST_LOCALS):
        seen[3 + facts + of_option + fact] = position[LOCALS + fact] if fact < asking.local_count else 0
    brain.seen_count = end
