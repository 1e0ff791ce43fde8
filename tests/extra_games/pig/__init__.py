"""Pig, a third game that the package knows nothing about. docs/internals/extending.md walks through it.

A player rolls one die as often as they like, and then holds and banks the sum. A 1 ends the turn with nothing.
"""

from typing import NamedTuple

import numpy as np

from tuttugo_sim.base.kinds import Switch, Whole
from tuttugo_sim.base.rules import Rules, rule_key
from tuttugo_sim.engine.definition.descriptor import Descriptor
from tuttugo_sim.engine.kernel.decisions import OwnPolicies, call_policy, has_own_policy, own_policies
from tuttugo_sim.engine.kernel.game import GameInPlay, Kernel, random_number, seat_after
from tuttugo_sim.engine.kernel.recording import log_event, write_columns, write_outcome
from tuttugo_sim.engine.kernel.seats import Seats, by_seat
from tuttugo_sim.jit.compiling import spliced
from tuttugo_sim.jit.steps import Watcher, pick, small_table, step
from tuttugo_sim.measure.columns import CORE_COLUMNS, Columns
from tuttugo_sim.measure.metrics import Metric, common_metrics, mean_of
from tuttugo_sim.measure.wording import counted, winners_text
from tuttugo_sim.plugins.policy import PolicyInterface
from tuttugo_sim.plugins.position import position_layout

COLUMNS = Columns((*CORE_COLUMNS, "rolls"))
TURN, END = range(2)  # the events of a replay
STOP = 0  # the only decision


class PigRules(Rules):
    """The keys that a designer can change."""

    goal: int = rule_key(100, Whole(1, 10_000), "points that win")
    first_roll_is_safe: bool = rule_key(False, Switch(), "a 1 on a turn's first roll scores 1", ruling=True)


class View(NamedTuple):
    """What a designer's policy sees."""

    turn_points: int
    score: int
    stream: int


@spliced
def view_of(position, lane, stream) -> View:
    return View(position.turn_points[lane], position.score[lane], stream)


INTERFACE = PolicyInterface("pig", ("stop",), position_layout("", "turn_points score"), view_of)
policy = INTERFACE.policy


@INTERFACE.built_in(at=Whole(1, 10_000))
def hold(rules, at=20):
    """Holds at this many turn points, or at the goal."""
    return at


class Setup(NamedTuple):
    """What the steps read as `game.setup`."""

    hold_at: np.ndarray  # by seat
    own: OwnPolicies | None


def make_setup(rules, seats, tactics):
    return Setup(small_table([at or 0 for at in tactics]), own_policies(seats, tactics, "stop"))


class Game(GameInPlay):
    """The state of a game of Pig."""

    scores: list[int] = by_seat()
    seat: int
    turn_points: int
    rolls: int


@step
def roll(game):
    game.rolls += 1
    face = 1 + random_number(game, 6, game.rolls)
    is_safe = game.rules.first_roll_is_safe and game.turn_points == 0
    if face == 1 and not is_safe:
        game.turn_points = 0
        end_turn(game)
    else:
        game.turn_points += face
        if game.scores[game.seat] + game.turn_points >= game.rules.goal or holds(game):
            end_turn(game)


@step
def holds(game):
    if has_own_policy(game, game.seat, STOP):
        game.block.position.turn_points = game.turn_points
        game.block.position.score = game.scores[game.seat]
        return call_policy(game, game.seat, STOP) != 0
    return game.turn_points >= pick(game.setup.hold_at, game.seat)


@step
def end_turn(game):
    game.scores[game.seat] += game.turn_points
    if game.scores[game.seat] >= game.rules.goal:
        game.winners = Seats.of(game.seat)
    game.turn_points = 0
    game.length += 1
    game.seat = seat_after(game, game.seat)


RECORDER = Watcher()
LOGGER = Watcher()


@RECORDER.after(write_outcome)
def _write_row(game, outcome):
    write_columns(game, outcome, COLUMNS.names)


@LOGGER.before(end_turn)
def _log_turn(game):
    log_event(game, TURN, game.seat, game.scores[game.seat] + game.turn_points)


@LOGGER.after(write_outcome)
def _log_end(game, outcome):
    log_event(game, END, 0, game.winners, game.length)


KERNEL = Kernel(
    game=Game,
    start=lambda game: None,
    advance=roll,
    make_setup=make_setup,
    fixed_position=lambda rules: {},
    recorder=RECORDER,
    recorded_game=Game,
    columns=lambda rules: COLUMNS,
    logger=LOGGER,
)


def narrate(rules, events):
    for kind, seat, first, second, _ in events:
        if kind == TURN:
            yield f"Seat {seat + 1} has {first}."
        else:
            yield f"{winners_text(first)} after {counted(second, 'turn')}."


METRICS = (
    *common_metrics("turns"),
    Metric("rolls", "number of rolls", "per game", "Rolls per game.", mean_of("rolls")),
)
GAME = Descriptor("pig", "Pig", PigRules, INTERFACE, (hold,), KERNEL, METRICS, narrate, headline=("rolls",))
