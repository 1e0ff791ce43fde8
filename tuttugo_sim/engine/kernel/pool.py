"""The loop round a game's steps, which plays a block of games in a pool of lanes.

A lane takes the next game as soon as its own has ended.
"""

from functools import cache
from typing import Any, NamedTuple

from ...jit.cache import digest
from ...jit.entries import write_call
from ...jit.steps import (
    Cell,
    StepKernel,
    cuts_before,
    for_each_game,
    for_game_in,
    games_in_play,
    lane_number,
    pool_size,
    rarely,
    read_flag,
    step,
)
from ...jit.steps.machine.lanes import current
from ...jit.steps.machine.vectors import I64
from ...jit.streams import keys_of_game
from ...plugins.window.window import Outgrown
from .block import ROWS_ADDED_TOGETHER, Stopped
from .game import GameInPlay, Kernel
from .givens import Givens, given_in, with_given, with_given_moments
from .moments import clear_memory, take_over_memory, write_memory
from .recording import write_declared_columns, write_outcome
from .rule_values import RuleValues
from .seats import NO_SEATS
from .spectating import count_waits


class Form(NamedTuple):
    """One of the ways in which a kernel's one source is compiled."""

    records: bool  # it writes every outcome column, and not only the core ones
    scalar: bool = False  # it plays one game at a time in 64 bits, and not many in 32-bit lanes
    logs: bool = False  # it logs the events, for a replay
    givens: Givens = frozenset()  # it is only for the jobs that have these


@cache
def compiled(kernel: Kernel, rules_class: type, form: Form) -> StepKernel:
    """The function of ((rule values, tables), setup, block) that plays the block. Its first call compiles it."""
    game_class = kernel.recorded_game if form.records else kernel.game

    def play(rules: Any, setup: Any, block: Any) -> None:
        values, tables = rules
        game = game_class.in_kernel(
            block.state,
            rules=RuleValues(rules_class, values, given_in("rules", form.givens)),
            tables=with_given(tables, given_in("tables", form.givens)),
            has_house_rules=block.house is not None,
            setup=with_given(setup, given_in("setup", form.givens)),
            block=with_given_moments(block, given_in("house", form.givens)),
        )
        _play_block(kernel, game, form.records)

    watchers = [cuts_before(kernel.cuts)]
    if form.records:
        watchers.append(kernel.recorder)
    if form.logs:
        watchers.append(kernel.narrator)
    switches = [switch for switch, is_on in form._asdict().items() if is_on is True]
    name = "_".join([rules_class.__name__ + kernel.variety, *switches, digest(sorted(form.givens))])
    return StepKernel(
        play,
        form.scalar,
        name=name if kernel.module else "",
        modules=[kernel.module],
        watchers=watchers,
        has_loops=kernel.is_designers,
    )


@step
def _play_block(kernel: Kernel, game: GameInPlay, records: bool) -> None:
    block = game.block
    started = Cell()  # how many of the block's games
    started.set(min(block.games, pool_size()))
    waiting = Cell()  # how many rows are yet to be added to its sums
    emptied = Cell()  # a bit for each lane whose game has ended, with none to follow it
    emptied.set(0)
    games_in_play().set(started.get())
    for lane in range(started.get()):
        for_game_in(lane, _start_game, kernel, game, lane)
    while games_in_play().get():
        waiting.set(0)
        while games_in_play().get() and waiting.get() < ROWS_ADDED_TOGETHER:
            if read_flag(block.stop):
                raise Stopped()
            for_each_game(_advance, kernel, game, records, started, waiting, emptied)
            _close_gaps(game, emptied)
        if block.sums[0]:
            _add_to_sums(block, waiting.get())


def _add_to_sums(block: Any, rows: Any) -> None:
    lanes = current.get()
    rows_address = lanes.builder.ptrtoint(block.outcomes.start, I64)
    write_call(lanes.builder, block.sums[0].code, [block.sums[1].code, rows_address, rows.code])


@step
def _close_gaps(game: GameInPlay, emptied: Cell) -> None:
    """The last lane's game moves into each empty lane, so that each pass over the pool gets shorter."""
    lane = games_in_play().get()
    while emptied.get():
        lane -= 1
        if (emptied.get() >> lane) & 1:
            emptied.set(emptied.get() ^ (1 << lane))
            games_in_play().set(games_in_play().get() - 1)
            for_game_in(lane, _take_over, game, games_in_play().get())


@step
def _take_over(game: GameInPlay, lane: int) -> None:
    game.take_over(lane)
    take_over_memory(game, lane)


@step
def _advance(kernel: Kernel, game: GameInPlay, records: bool, started: Cell, waiting: Cell, emptied: Cell) -> None:
    kernel.advance(game)
    overflows = pool_size() > 1 and game.may_overflow
    if rarely(game.winners or game.cut_off or game.length >= game.rules.max_length or overflows):
        if overflows:
            raise Outgrown()
        _end_game(game, records, game.block.outcomes[waiting.get() if game.block.sums[0] else game.number])
        waiting.set(waiting.get() + 1)
        number = started.get()
        if number < game.block.games:
            _start_game(kernel, game, number)
            started.set(number + 1)
        else:
            emptied.set(emptied.get() | (1 << lane_number()))


@step
def _start_game(kernel: Kernel, game: GameInPlay, number: Any) -> None:
    key, other_key, third_key = keys_of_game(game.block.seed_key, game.block.first + number)
    game.clear(number=number, key=key, other_key=other_key, third_key=third_key, mistake_generator=other_key)
    clear_memory(game)
    kernel.start(game)


@step
def _end_game(game: GameInPlay, records: bool, outcome: Any) -> None:
    if game.cut_off:
        game.winners = NO_SEATS
        game.block.cut_offs[game.cut_off] += 1
    write_outcome(game, outcome)
    if records:
        count_waits(game)
        write_declared_columns(game, outcome)
        write_memory(game, outcome)
