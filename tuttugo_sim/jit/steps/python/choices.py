"""Expressions that choose in play: `a if b else c`, `and` and `or`."""

from collections.abc import Callable
from typing import Any

from ..data.variables import Variable
from ..machine.control import branches, masked
from ..machine.lanes import current
from ..machine.numbers import is_truth, negated, varies
from ..machine.values import Packed, choose, is_whole, truth_of


def conditional(truth: Any, arm: Callable[[bool], Any]) -> Any:
    """`arm(True) if truth else arm(False)`"""
    if isinstance(truth, bool):
        return arm(truth)
    if varies(truth):
        return either(truth, *map(arm, branches(truth)))
    result = Variable()
    are_truths = True
    for taken in branches(truth):
        value = arm(taken)
        are_truths &= is_truth(value)
        result.set(value + 0 if is_truth(value) else value)  # the other arm's may be any number
    return result.get() != 0 if are_truths else result.get()


def either(truth: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen if truth else otherwise`, for two values that are at hand."""
    if isinstance(truth, bool):
        return chosen if truth else otherwise
    are_packed_alike = isinstance(chosen, Packed) and type(chosen) is type(otherwise)
    if are_packed_alike or (is_whole(chosen) and is_whole(otherwise)):
        return choose(truth, chosen, otherwise)
    result = Variable()
    for taken in branches(truth):
        result.set(chosen if taken else otherwise)
    return result.get()


def short_circuit(left: Any, right: Callable[[], Any], is_and: bool) -> Any:
    """`left and right()`, or else `left or right()`."""
    goes_on = truth_of(left) if is_and else negated(truth_of(left))
    if isinstance(goes_on, bool) or not current.get().cursor.is_vector:
        decided = not is_and if is_truth(left) else left
        return conditional(goes_on, lambda taken: right() if taken else decided)
    with masked(goes_on):  # even for a uniform test, since a real branch would keep the pass from being cut
        value = right()
    if not (is_truth(left) and is_truth(value)):
        return either(goes_on, value, left)
    if value is (not is_and):
        return value  # `x and False` is known while compiling
    return left & value if is_and else left | value
