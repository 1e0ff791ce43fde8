"""Pig, a third game that the package knows nothing about. docs/extending.md walks through it."""

from typing import Annotated, NamedTuple

import numpy as np

from tuttugo_sim.base.kinds import Switch, Whole
from tuttugo_sim.base.rules import Key, Rules
from tuttugo_sim.engine.block import Simulator, heed_stop, note
from tuttugo_sim.engine.descriptor import Descriptor
from tuttugo_sim.jit.compiling import inlined, kernel, layout, record
from tuttugo_sim.jit.lanes import WIDTH
from tuttugo_sim.jit.streams import below, draw, game_key
from tuttugo_sim.measure.columns import CORE_COLUMNS, LENGTH, WINNERS, Columns
from tuttugo_sim.measure.metrics import Metric, common_metrics, mean_of
from tuttugo_sim.measure.wording import counted, winners_text
from tuttugo_sim.plugins.policy import Interface
from tuttugo_sim.plugins.policy_calls import POSITION_FIELDS, ask, begin_game, callees, stream_of

ROLLS = len(CORE_COLUMNS)
TURN, END = range(2)


class PigRules(Rules):
    goal: Annotated[int, Key(Whole(1, 10_000), "points that win")] = 100
    first_roll_is_safe: Annotated[bool, Key(Switch(), "a 1 on a turn's first roll scores 1", ruling=True)] = False


class View(NamedTuple):
    turn_points: int
    score: int
    stream: int


POSITION = layout(f"{POSITION_FIELDS} turn_points", scores=(np.int64, WIDTH))
SETUP = layout("players goal max_length first_roll_is_safe", hold_at=(np.int64, WIDTH), stop=(np.int64, (WIDTH, 2)))


@inlined
def view_of(position) -> View:
    return View(position.turn_points, position.scores[position.seat], stream_of(position))


INTERFACE = Interface("pig", ("stop",), POSITION, view_of)
policy = INTERFACE.policy


@INTERFACE.table(at=Whole(1, 10_000))
def hold(rules, at=20):
    """Holds at this many turn points, or at the goal."""
    return at


@inlined
def play_turn(setup, position, row, seat):
    position.turn_points = 0
    while position.scores[seat] + position.turn_points < setup.goal:
        row[ROLLS] += 1
        face = 1 + below(draw(position.key, position.other_key, row[ROLLS]), 6)
        if face == 1 and not (setup.first_roll_is_safe and position.turn_points == 0):
            return 0
        position.turn_points += face
        if ask(setup.stop, seat, position) if setup.stop[seat, 0] else position.turn_points >= setup.hold_at[seat]:
            break
    return position.turn_points


@kernel
def play_games(setup, block):
    position = block.position[0]
    for number in range(len(block.outcomes)):
        row = block.outcomes[number]
        begin_game(position, block.first + number, game_key(block.seed_key, block.first + number))
        for seat in range(setup.players):
            position.scores[seat] = 0
        while not row[WINNERS] and row[LENGTH] < setup.max_length:
            heed_stop(block.stop, row[LENGTH])
            seat = row[LENGTH] % setup.players
            position.scores[seat] += play_turn(setup, position, row, seat)
            row[LENGTH] += 1
            row[WINNERS] = (position.scores[seat] >= setup.goal) << seat
            note(block.log, TURN, seat, position.scores[seat], 0, 0)
        note(block.log, END, 0, row[WINNERS], row[LENGTH], 0)


def simulator(rules, seats, plans):
    setup = record(SETUP, **rules.flat(), hold_at=[plan or 0 for plan in plans], stop=callees(seats, "stop"))
    return Simulator(setup, play_games, Columns((*CORE_COLUMNS, "rolls")))


def narrate(rules, events):
    for kind, seat, first, second, _ in events:
        yield (
            f"Seat {seat + 1} has {first}."
            if kind == TURN
            else f"{winners_text(first)} after {counted(second, 'turn')}."
        )


METRICS = (
    *common_metrics("turns"),
    Metric("rolls", "number of rolls", "per game", "Rolls per game.", mean_of("rolls")),
)
GAME = Descriptor("pig", "Pig", PigRules, INTERFACE, (hold,), simulator, METRICS, narrate, headline=("rolls",))
