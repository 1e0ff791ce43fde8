"""The compiled function by which a kernel or a house rule asks a learner. It is called as a designer's policy is."""

from functools import cache
from typing import Any, cast

import numpy as np
from numba import types

from ...base.arrays import Array, Record, address_of
from ...base.limits import MOST_LOCALS, MOST_OPTIONS, MOST_PLAYERS
from ...jit.compiling import first, inlined
from ...jit.for_numba.kernels import address_of_entry, numba_kernel
from ...jit.for_numba.neurons import array_reader, record_reader, stack_room
from ...jit.neurons import WIDTH, put_row, row_of
from ...jit.steps.machine.lanes import POOL
from ...plugins.calls import Callee, Entry
from ...plugins.policy_entry import answer, is_asked, random_bits
from ...plugins.window.numba_types import compiled_method, opener
from ...plugins.window.position import (
    FACT_COUNT,
    FACTS,
    GAME_NUMBER,
    IS_WATCHED,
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
from .lines import place_by_lines
from .network import FIRST_INPUT, chance_of, logit_of, second_layer, with_inputs
from .position import add_memory, add_seats, describe_option
from .records import ASKING, BRAIN, NOTE_HEAD, PLAYING, PRACTISING, SURE_WIN, UNPRACTISED
from .training import SAMPLE

MOST_INPUTS = 3 * (MOST_FACTS + MOST_LOCALS + OPTION_SIZE + MOST_FACTS_OF_A_SEAT) + MOST_PLAYERS + 2
_MULTIPLIER = 0x915F77F5  # of a linear congruential generator

_brain_at, _asking_at, _window_at = map(record_reader, (BRAIN, ASKING, WINDOW))
_wholes_at, _rows_at, _reals_at, _inputs_at, _samples_at = map(
    array_reader, (np.int64, np.int32, np.float32, INPUT, SAMPLE)
)
_describe = compiled_method(BaseView._describe)
_OPTION_ROOM = OPTION_SIZE + MOST_FACTS_OF_A_SEAT
_room_for_position, _room_for_option = stack_room(8 * POSITION_SIZE), stack_room(8 * _OPTION_ROOM)
_room_for_logits = stack_room(4 * MOST_OPTIONS)
_room_for_inputs, _room_for_layer = stack_room(4 * MOST_INPUTS), stack_room(4 * 2 * WIDTH)


def entry_for(view: type[BaseView], asking: Record) -> Entry:
    """The entry for one decision, which a record of `ASKING` describes."""
    return Entry(_compiled(cast(Any, view)), address_of(asking))


@cache
def _compiled(view_class: Any) -> Callee:
    view_at = opener(WindowUse(view_class))

    def entry(address: int, lanes: int, arguments: int, seats: int) -> None:
        asking, window = _asking_at(arguments), _window_at(address)
        brain = _brain_at(asking.brain)
        start = _room_for_position()
        position, option = _wholes_at(start, POSITION_SIZE), _wholes_at(_room_for_option(), _OPTION_ROOM)
        rows, values = _rows_at(_room_for_inputs(), MOST_INPUTS), _reals_at(_room_for_inputs(), MOST_INPUTS)
        layer, logits = _reals_at(_room_for_layer(), 2 * WIDTH), _reals_at(_room_for_logits(), MOST_OPTIONS)
        while lanes:
            lane = first(lanes)
            lanes &= lanes - 1
            view = view_at(address, lane, NO_RULE)
            if not is_asked(view, seats):
                continue
            position[LOCAL_COUNT], position[IS_WATCHED] = asking.local_count, asking.is_watched
            _describe(view, start)
            place = 0
            if position[OPTION_COUNT] > 1 or asking.is_watched:
                luck = 0 if asking.is_watched else random_bits(view)  # a spectator must not move the policies' stream
                place = _any_place(position, luck)
                _complete(position, brain, window, lane)
                if asking.decision != UNPRACTISED:
                    place = _choose(brain, asking, position, luck, option, rows, values, layer, logits)
                if asking.lines_size:
                    lines = _wholes_at(asking.lines, asking.lines_size)
                    place = place_by_lines(lines, position, asking.is_of_seats, option)
                if asking.noted_as:
                    _note_position(brain, asking, position, place, option, logits)
            if not asking.is_watched:
                answer(view, position[OPTIONS + OPTION_SIZE * place])

    entry.__name__ = entry.__qualname__ = f"learner_{view_class._VARIETY}"
    compiled = numba_kernel(entry, has_long_loops=True, built_from=(view_class.__module__,))
    compiled.compile((types.int64,) * 4)
    return Callee(compiled, address_of_entry(compiled))


@inlined
def _complete(position: Array, brain: Any, window: Any, lane: int) -> None:
    places = _wholes_at(brain.memory_places, brain.memory_places_size)
    add_memory(position, places, brain.single_memories, _wholes_at(window.memory + 8 * lane, 2**40), POOL)
    add_seats(position)
    if brain.mode != PLAYING and brain.in_lanes != window.in_lanes:  # the block is being played again, in 64 bits
        brain.in_lanes = window.in_lanes
        brain.sample_count = brain.row_count = brain.seen_count = brain.option_count = brain.is_full = 0


@inlined
def _choose(
    brain: Any,
    asking: Any,
    position: Array,
    luck: int,
    option: Array,
    rows: Array,
    values: Array,
    layer: Array,
    logits: Array,
) -> int:
    """The place of the option with the best chance, though it may make a mistake or, in practice, try another."""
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
        logit = logits[place] = logit_of(weights, second, 0)
        if logit > best_logit:
            best, best_logit = place, logit
            if brain.mode == PRACTISING:
                put_row(layer, 1, second)
        noise = (noise * _MULTIPLIER + 1) & 0xFFFFFFFF
        logit += brain.doubt * noise / 2**48
        if logit > taken_logit:
            taken, taken_logit = place, logit
    if luck & 0xFFFF < brain.explores:
        taken = _any_place(position, luck)
    if brain.mode != PRACTISING:
        return taken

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
def _note_position(brain: Any, asking: Any, position: Array, taken: int, option: Array, logits: Array) -> None:
    """Notes a row for the position, and one for each option, which begins with its chance to win."""
    facts, options = position[FACT_COUNT], position[OPTION_COUNT]
    size, option_size = NOTE_HEAD + facts + brain.local_room, 1 + OPTION_SIZE + position[SEAT_FACT_COUNT]
    brain.fact_count, brain.option_size = facts, option_size
    brain.sample_count += 1
    if (brain.seen_count + 1) * size > brain.seen_size:
        return
    if (brain.option_count + options) * option_size > brain.options_seen_size:
        return
    row = _wholes_at(brain.seen + 8 * size * brain.seen_count, size)
    row[0], row[1], row[2], row[3] = asking.noted_as - 1, position[GAME_NUMBER], taken, options
    for fact in range(facts):
        row[NOTE_HEAD + fact] = position[FACTS + fact]
    for fact in range(brain.local_room):
        row[NOTE_HEAD + facts + fact] = position[LOCALS + fact] if fact < asking.local_count else 0
    brain.seen_count += 1
    for place in range(options):
        row = _wholes_at(brain.options_seen + 8 * option_size * brain.option_count, option_size)
        row[0] = 0 if asking.decision == UNPRACTISED else int(SURE_WIN * chance_of(logits[place]))
        describe_option(position, place, asking.is_of_seats, option)
        for fact in range(option_size - 1):
            row[1 + fact] = option[fact] if fact < OPTION_SIZE or asking.is_of_seats else 0
        brain.option_count += 1
