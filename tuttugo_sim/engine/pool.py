"""Plays a block of games in a pool of lanes. A lane takes the next game as soon as its own has ended."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from ..jit.steps import is_raised, rarely, step
from ..jit.steps.control import Single
from ..jit.steps.lanes import current
from ..jit.steps.numbers import Number
from ..jit.steps.tracing import traced
from ..jit.streams import keys_of_game
from .block import Block, Outgrown, Stopped
from .kernel import GameInPlay, Kernel, hand_in
from .moments import clear_memory, hand_in_memory, take_over_memory
from .rule_values import RuleValues
from .seats import NO_SEATS


class Form(NamedTuple):
    """One source compiles to each of these."""

    records: bool  # all the columns, and not only the core ones
    alone: bool = False  # one game at a time, in 64-bit numbers
    logs: bool = False


@cache
def compiled(kernel: Kernel, model: type, form: Form) -> Callable[[Any, Any, Block], None]:
    def play(rules: Any, setup: Any, block: Any) -> None:
        game = kernel.recorded_game if form.records else kernel.game
        _play_block(kernel, game(rules=RuleValues(model, rules), setup=setup, block=block), form.records)

    watchers = [watcher for watcher, on in ((kernel.recorder, form.records), (kernel.logger, form.logs)) if on]
    name = "_".join([model.__name__, *(part for part, on in form._asdict().items() if on)])
    return traced(play, kernel.game.__module__, name, form.alone, watchers)


@step
def _play_block(kernel: Kernel, game: GameInPlay, records: bool) -> None:
    lanes, outcomes = current.get(), game.block.outcomes
    in_play, started = Single(int, lanes.in_play), min(len(outcomes), lanes.size)
    in_play.set(started)
    with lanes.all_lanes():
        if rarely(True):
            _start(kernel, game, Number(lanes.scope.lane))
    while in_play.get():
        if is_raised(game.block.stop):
            raise Stopped()
        with lanes.all_lanes():
            kernel.play_on(game)
            outgrown = not lanes.alone and game.is_outgrowing
            if rarely(game.winners or game.cut_off or game.length >= game.rules.max_length or outgrown):
                if outgrown:
                    raise Outgrown()
                if game.cut_off:
                    game.winners = NO_SEATS
                    game.block.cut_offs[game.cut_off] += 1
                hand_in(game, outcomes[game.number])
                if records:
                    hand_in_memory(game, outcomes[game.number])
                if started < len(outcomes):
                    _start(kernel, game, started)
                    started += 1
                else:  # the games left close ranks, so that passes get shorter
                    in_play.set(in_play.get() - 1)
                    game.take_over(in_play.get())
                    take_over_memory(game, in_play.get())


@step
def _start(kernel: Kernel, game: GameInPlay, number: Any) -> None:
    key, other_key, third_key = keys_of_game(game.block.seed_key, game.block.first + number)
    game.block.outcomes[number].fetch_ahead()
    game.clear(number=number, key=key, other_key=other_key, third_key=third_key, lapse_luck=other_key)
    clear_memory(game)
    if current.get().alone:
        game.block.position.seeded = 0
    kernel.start(game)
