"""Branches and loops for many games at once.

Where games can disagree about an `if`, both arms run, each under a mask of the lanes that took it. Where they cannot,
it is a real branch. The generators here yield once for each piece of code that must be written.
"""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

from .lanes import current
from .numbers import Number, code_of, holds_for_any, narrowed_mask, negated, varies
from .storage import Cell, LocalRow

T = TypeVar("T")

_MOST_UNROLLED = 100  # rounds of a loop with constant bounds, whose body is then written out for each


def rarely(condition: T) -> T:
    """As the whole test of an `if`: the games that pass run its body one at a time. Only speed depends on it."""
    return condition


@contextmanager
def masked(truth: Any) -> Iterator[None]:
    """Code written inside applies only to the lanes in which `truth` holds."""
    lanes = current.get()
    outer = lanes.mask
    lanes.mask = narrowed_mask(truth)
    yield
    lanes.mask = outer


def branches(truth: Any, one_by_one: bool = False, long_arms: Container[bool] = ()) -> Iterator[bool]:
    """The arms of an `if`: yields True while its body is to be written, and False for its `else`.

    One of the `long_arms` is jumped over when no game takes it.
    """
    lanes = current.get()
    if one_by_one and lanes.cursor.is_vector and truth is not False:
        with masked(truth), lanes.one_by_one():
            yield True
        if truth is not True:
            with masked(negated(truth)):
                yield False
    elif isinstance(truth, bool):
        yield truth
    elif varies(truth):
        for arm in (True, False):
            skipping = _skipped_if_no_game_is_here if arm in long_arms else nullcontext
            with masked(truth if arm else negated(truth)), skipping():
                yield arm
    else:
        with lanes.uncut(), lanes.builder.if_else(truth.code) as (body, otherwise):
            with body:
                yield True
            with otherwise:
                yield False


@contextmanager
def _skipped_if_no_game_is_here() -> Iterator[None]:
    lanes = current.get()
    with lanes.uncut(), lanes.builder.if_then(holds_for_any(lanes.mask)):
        yield


def while_loop(test: Callable[[], Any], place: str = "") -> Iterator[None]:
    """A `while` loop. In lanes it goes on for as long as any game is in it, and the others wait."""
    lanes = current.get()
    outer = lanes.mask
    in_loop = LocalRow(bool) if lanes.cursor.is_vector else None
    if in_loop:
        in_loop.set(narrowed_mask(True), masked=False)
    with lanes.loop(place) as go_on_if:
        if in_loop:
            lanes.mask = in_loop.get()
            lanes.mask = narrowed_mask(test())
            in_loop.set(lanes.mask, masked=False)
            go_on_if(holds_for_any(lanes.mask))
        else:
            go_on_if(code_of(test(), False, as_truth=True))
        if lanes.checked_at:
            lanes.host.at_each_round()
        yield
    lanes.mask = outer


def numbered_rounds(test: Callable[[Any], Any]) -> Iterator[Any]:
    """A loop over 0, 1, 2 and so on, for as long as `test` of that number holds. Yields the number."""
    counter = Cell()
    counter.set(0, masked=False)
    for _ in while_loop(lambda: test(counter.get())):
        number = counter.get()
        with current.get().checking(""):
            counter.set(number + 1, masked=False)
        yield number


def counted_loop(start: Any, stop: Any) -> Iterator[Any]:
    """A loop over `range(start, stop)`, whose bounds are the same for all the lanes in hand. Yields its counter."""
    if not isinstance(start, Number) and not isinstance(stop, Number) and stop - start <= _MOST_UNROLLED:
        yield from range(start, stop)
        return
    counter = Cell()
    counter.set(start, masked=False)
    last = Cell()
    last.set(stop, masked=False)  # this refuses a bound that is real, or differs between games
    with current.get().loop() as go_on_if:
        number = counter.get()
        go_on_if((number < last.get()).code)
        yield number
        counter.set(number + 1, masked=False)
