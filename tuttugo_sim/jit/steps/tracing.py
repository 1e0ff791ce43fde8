"""Joins steps to numba, and gives the outermost steps their hold on the pool."""

from collections.abc import Callable, Sequence
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from ..compiling import numeric_kernel
from .data.arrays import step_value
from .machine.lanes import Lanes, current, writing
from .machine.numbers import Number, code_of
from .machine.storage import Cell
from .watching import Watcher


def compile_steps(
    play: Callable[..., None],
    module: str,
    name: str,
    scalar: bool,
    watchers: Sequence[Watcher] = (),
    has_loops: bool = False,
) -> Callable[[Any, Any, Any], None]:
    """The kernel for `play(rules, setup, block)`, which calls steps and may write only to `block`.

    It is compiled when it is first called, and cached under `name` and `module`. That module must import every
    step and class that `play` is handed, so that the cache sees edits to them.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with writing(Lanes(context, builder, scalar, watchers, has_loops=has_loops)):
            read_only = (True, True, False)
            play(*map(step_value, signature.args, arguments, read_only))
        return context.get_dummy_value()

    # numba calls `emit` to write the code for a call of `body`.
    body = intrinsic(lambda _, rules, setup, block: (types.none(rules, setup, block), emit))

    def entry(rules: Any, setup: Any, block: Any) -> None:
        body(rules, setup, block)

    entry.__module__ = module
    entry.__name__ = entry.__qualname__ = name
    return numeric_kernel(entry, built_from=[play.__module__, module])


def rehearse(play: Callable[..., None], *examples: Any) -> None:
    """Writes a scalar kernel's code for arguments like these, and throws it away. That takes a moment, and no LLVM."""
    context = cpu_target.target_context
    function = ir.Function(
        context.create_module("rehearsal"), context.call_conv.get_function_type(types.none, ()), "play"
    )
    builder = ir.IRBuilder(function.append_basic_block("entry"))
    body = function.append_basic_block("body")
    builder.branch(body)
    builder.position_at_end(body)
    with writing(Lanes(context, builder, scalar=True)):
        kinds = map(numba.typeof, examples)
        play(*(step_value(kind, context.get_constant_undef(kind), read_only=False) for kind in kinds))


def for_each_game(rule: Callable[..., None], *arguments: Any) -> None:
    """Runs a step for every game in play. A kernel's other code runs only once."""
    with current.get().all_lanes():
        rule(*arguments)


def for_game_in(lane: Any, rule: Callable[..., None], *arguments: Any) -> None:
    """Runs a step for the game in one lane."""
    with current.get().on_lane(code_of(lane, False)):
        rule(*arguments)


def pool_size() -> int:
    """How many games the kernel plays at once. It is 1 for a scalar kernel."""
    return current.get().size


def games_in_play() -> Cell:
    """How many lanes hold a game, which must be set before `for_each_game`. They are the first lanes."""
    return Cell(int, current.get().in_play)


def lane_number() -> Any:
    """The lane of the game in hand, under `if rarely(...)`."""
    return Number(current.get().cursor.lane)
