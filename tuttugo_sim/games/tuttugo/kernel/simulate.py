"""Plays whole games by the mechanics."""

from collections.abc import Sequence

import numpy as np

from ....engine.block import Block, Simulator, heed_stop, is_given, note
from ....engine.lane_pool import covers
from ....jit.compiling import Array, inlined, kernel, layout
from ....jit.lanes import WIDTH, count, load, store, where
from ....jit.memory import fields_of, local
from ....jit.streams import game_key
from ....measure.columns import Columns
from ....plugins.policy import Policy
from ....plugins.policy_calls import begin_game
from ..policies import Tactics, tabulated
from ..rules import TuttugoRules
from . import mechanics, watch
from .in_lanes import COVERED, GROUP, play_in_lanes
from .mechanics import END, STACK, STATE, Game
from .setup import Setup, lay_out

_ROLLS = layout("", faces=(np.int32, WIDTH))


def simulator(rules: TuttugoRules, seats: Sequence[Policy], plans: Sequence[Tactics | None]) -> Simulator:
    plans = [plan or tabulated(seats[seat], rules, seat + 1) for seat, plan in enumerate(plans)]
    per_seat = [f"{column}_{seat}" for seat in range(1, rules.players + 1) for column in watch.SEAT_COLUMNS]
    return Simulator(
        lay_out(rules, seats, plans),
        play_games,
        Columns(
            (*watch.COLUMNS, *per_seat),
            pairs=(("ante_capped", "heads_up_rounds"),),
            curves=watch.CURVES,
            curve_steps=watch.CURVE_STEPS,
        ),
        play_in_lanes=play_in_lanes if covers(COVERED, rules) and None not in plans else None,
        lane_group=GROUP,
    )


@kernel
def play_games(setup: Setup, block: Block) -> None:
    rules, position = setup.rules, block.position[0]
    history, rolls = local(watch.HISTORY).stacks, local(_ROLLS).faces
    position.players = rules.players
    for face in range(len(rules.die)):
        position.die[face] = rules.die[face]
    for number in range(len(block.outcomes)):
        row = block.outcomes[number]
        game = Game(setup, rules, local(STATE), fields_of(row, watch.OUTCOME), position, rolls, block.log)
        game.state.key = game_key(block.seed_key, block.first + number)
        begin_game(position, block.first + number, game.state.key)
        play_game(game, block, row, history)


@inlined
def play_game(game: Game, block: Block, row: Array, history: Array) -> None:
    rules, state = game.rules, game.state
    store(game.position.stacks, load(rules.stacks))
    state.holders = rules.everyone
    state.roller = rules.players == 2  # heads-up begins after the roller, so seat 1 starts it
    while count(state.holders) != 2 and not game.outcome.winners and state.length < rules.max_length:
        start = state.length
        heed_stop(block.stop, start)
        mechanics.roll_ahead(game)
        play_at_table(game, history, min(start + WIDTH, rules.max_length))
        watch.review_rounds(game, history, row, start)
    last_holders = state.holders
    if count(last_holders) == 2 and state.length < rules.max_length:
        play_heads_up(game, block)
    watch.close_outcome(game, row, last_holders)
    note(game.log, END, 0, game.outcome.winners, state.length, 0)


@inlined
def play_at_table(game: Game, history: Array, until: int) -> None:
    state = game.state
    while state.length < until:
        mechanics.play_table_round(game)
        watch.remember_stacks(game, history)
        end_round(game)
        if count(state.holders) <= 2:
            if count(state.holders) == 2:
                return
            if mechanics.lone_holder_has_won(game):
                game.outcome.winners = state.holders
                return
        mechanics.pass_the_die(game)


@inlined
def play_heads_up(game: Game, block: Block) -> None:
    state, outcome = game.state, game.outcome
    mechanics.begin_heads_up(game)
    richer, band = watch.richer_finalist(game), watch.share_band(game)
    while state.length < game.rules.max_length and not outcome.winners:
        if state.length & WIDTH - 1 == 0:
            heed_stop(block.stop, state.length)
            mechanics.roll_ahead(game)
        watch.watch_ante(game, block.curves, mechanics.ante_to_pay(game))
        mechanics.play_heads_up_round(game)
        end_round(game)
        watch.watch_finalists(game)
        outcome.winners = where((state.pot == 0) & (count(state.holders) == 1), state.holders, 0)
    outcome.heads_up, outcome.comeback = 1, (richer != 0) & (outcome.winners & ~richer != 0)
    block.curves[band, watch.ENTERED] += outcome.winners != 0
    block.curves[band, watch.RICHER_WON] += outcome.winners & richer != 0


@inlined
def end_round(game: Game) -> None:
    game.state.length += 1
    if is_given(game.log):
        for seat in range(game.rules.players):
            note(game.log, STACK, seat, game.position.stacks[seat], game.state.pot, 0)
