"""Pig, a third game that the package knows nothing about. docs/extending.md walks through it."""

from typing import Annotated, NamedTuple

import numpy as np

from tuttugo_sim.base.kinds import Switch, Whole
from tuttugo_sim.base.rules import Key, Rules
from tuttugo_sim.engine.descriptor import Descriptor
from tuttugo_sim.engine.kernel import (
    GameInPlay,
    Kernel,
    OwnPolicies,
    ask,
    decides_itself,
    hand_in,
    luck,
    note,
    own_policies,
    write_columns,
)
from tuttugo_sim.engine.seats import Seats, by_seat
from tuttugo_sim.jit.compiling import spliced
from tuttugo_sim.jit.steps import Watcher, pick, small_table, step
from tuttugo_sim.measure.columns import CORE_COLUMNS, Columns
from tuttugo_sim.measure.metrics import Metric, common_metrics, mean_of
from tuttugo_sim.measure.wording import counted, winners_text
from tuttugo_sim.plugins.policy import Interface
from tuttugo_sim.plugins.position import position_layout

COLUMNS = Columns((*CORE_COLUMNS, "rolls"))
TURN, END = range(2)


class PigRules(Rules):
    goal: Annotated[int, Key(Whole(1, 10_000), "points that win")] = 100
    first_roll_is_safe: Annotated[bool, Key(Switch(), "a 1 on a turn's first roll scores 1", ruling=True)] = False


class View(NamedTuple):
    turn_points: int
    score: int
    stream: int


@spliced
def view_of(position, lane, stream) -> View:
    return View(position.turn_points[lane], position.score[lane], stream)


INTERFACE = Interface("pig", ("stop",), position_layout("", "turn_points score"), view_of)
policy = INTERFACE.policy


@INTERFACE.table(at=Whole(1, 10_000))
def hold(rules, at=20):
    """Holds at this many turn points, or at the goal."""
    return at


class Setup(NamedTuple):
    hold_at: np.ndarray
    own: OwnPolicies | None


def lay_out(rules, seats, tactics):
    return Setup(small_table([at or 0 for at in tactics]), own_policies(seats, tactics, "stop"))


class Game(GameInPlay):
    scores: list[int] = by_seat()
    seat: int
    turn_points: int
    rolls: int


@step
def roll(game):
    game.rolls += 1
    face = 1 + luck(game, 6, game.rolls)
    if face == 1 and not (game.rules.first_roll_is_safe and game.turn_points == 0):
        game.turn_points = 0
        end_turn(game)
    else:
        game.turn_points += face
        if game.scores[game.seat] + game.turn_points >= game.rules.goal or holds(game):
            end_turn(game)


@step
def holds(game):
    if decides_itself(game, game.seat, 0):
        game.block.position.turn_points, game.block.position.score = game.turn_points, game.scores[game.seat]
        return ask(game, game.seat, 0) != 0
    return game.turn_points >= pick(game.setup.hold_at, game.seat)


@step
def end_turn(game):
    game.scores[game.seat] += game.turn_points
    if game.scores[game.seat] >= game.rules.goal:
        game.winners = Seats.of(game.seat)
    game.turn_points, game.length = 0, game.length + 1
    game.seat = 0 if game.seat == game.rules.players - 1 else game.seat + 1


RECORDER, LOGGER = Watcher(), Watcher()


@RECORDER.after(hand_in)
def _(game, outcome):
    write_columns(game, outcome, COLUMNS.names, {})


@LOGGER.before(end_turn)
def _(game):
    note(game, TURN, game.seat, game.scores[game.seat] + game.turn_points)


@LOGGER.after(hand_in)
def _(game, outcome):
    note(game, END, 0, game.winners, game.length)


KERNEL = Kernel(Game, lambda game: None, roll, lay_out, lambda rules: {}, Game, RECORDER, lambda rules: COLUMNS, LOGGER)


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
GAME = Descriptor("pig", "Pig", PigRules, INTERFACE, (hold,), KERNEL, METRICS, narrate, headline=("rolls",))
