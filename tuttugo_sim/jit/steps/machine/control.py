"""Branches and loops for many games at once.

Where games can disagree about an `if`, both arms run, each under a mask of the lanes that took it. Where they cannot,
it is a real branch. The generators here yield once for each piece of code that must be written.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from .lanes import current
from .numbers import Number, code_of, is_truth, narrowed_mask, negated, varies
from .storage import Cell, Variable
from .values import Opaque, choose, truth_of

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


def branches(truth: Any, one_by_one: bool = False) -> Iterator[bool]:
    """The arms of an `if`: yields True while its body is to be written, and False for its `else`."""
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
        with masked(truth):
            yield True
        with masked(negated(truth)):
            yield False
    else:
        with lanes.uncut(), lanes.builder.if_else(truth.code) as (body, otherwise):
            with body:
                yield True
            with otherwise:
                yield False


def conditional(truth: Any, arm: Callable[[bool], Any]) -> Any:
    """`arm(True) if truth else arm(False)`"""
    if isinstance(truth, bool):
        return arm(truth)
    if varies(truth):
        return choose(truth, *map(arm, branches(truth)))
    result = Variable()
    are_truths = True
    for taken in branches(truth):
        value = arm(taken)
        are_truths &= is_truth(value)
        result.set(value + 0 if is_truth(value) else value)  # the other arm's may be any number
    return result.get() != 0 if are_truths else result.get()


def short_circuit(left: Any, right: Callable[[], Any], is_and: bool) -> Any:
    """`left and right()`, or else `left or right()`."""
    goes_on = truth_of(left) if is_and else negated(truth_of(left))
    if isinstance(goes_on, bool) or not current.get().cursor.is_vector:
        decided = not is_and if is_truth(left) else left
        return conditional(goes_on, lambda taken: right() if taken else decided)
    with masked(goes_on):  # even for a uniform test, since a real branch would keep the pass from being cut
        value = right()
    if not (is_truth(left) and is_truth(value)):
        return choose(goes_on, value, left)
    if value is (not is_and):
        return value  # `x and False` is known while compiling
    return left & value if is_and else left | value


def while_loop(test: Callable[[], Any]) -> Iterator[None]:
    """A `while` loop, for one game at a time."""
    lanes = current.get()
    if lanes.cursor.is_vector:
        raise TypeError("a while loop must stand under `if rarely(...)`")
    with lanes.loop() as go_on_if:
        go_on_if(code_of(test(), False, as_truth=True))
        yield


class Range(Opaque):
    """A step's `range`, whose bounds are the same for all the lanes in hand."""

    def __init__(self, *bounds: Any) -> None:
        if len(bounds) not in (1, 2):
            raise TypeError("a step's range takes a stop, or a start and a stop. It always counts up by 1")
        self.bounds = bounds if len(bounds) == 2 else (0, *bounds)


def counted_loop(start: Any, stop: Any) -> Iterator[Any]:
    """A loop over `range(start, stop)`. Yields its counter."""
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
