"""The decorator for a step, and the watchers that run beside it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import wraps
from types import FunctionType
from typing import Any, TypeVar, cast

from ...base.aliases import Function
from .machine.lanes import current
from .python.calls import Step

F = TypeVar("F", bound=Function)


def step(function: F) -> F:
    """Makes a function a step. Calling it then writes its code into the kernel that is being compiled, if any."""

    @wraps(function)
    def watched(*arguments: Any, **keywords: Any) -> Any:
        if current.get(None) is None:
            return function(*arguments, **keywords)
        watchers = current.get().watchers
        for watcher in watchers:
            for watch in watcher.run_before[watched]:
                watch(*arguments, **keywords)
        result = Step.of(cast(FunctionType, function))(*arguments, **keywords)
        if result is not None:
            arguments = (*arguments, result)
        for watcher in watchers:
            for watch in watcher.run_after[watched]:
                watch(*arguments, **keywords)
        return result

    return cast(F, watched)


class Watcher:
    """Steps that run beside the rules, such as those that count events. A kernel without it has none of their code."""

    def __init__(self) -> None:
        self.run_before: defaultdict[object, list[Function]] = defaultdict(list)
        self.run_after: defaultdict[object, list[Function]] = defaultdict(list)

    def before(self, rule: Function) -> Callable[[Function], None]:
        """Decorates a step that runs before `rule`, with the same arguments."""
        return lambda watch: self.run_before[rule].append(step(watch))

    def after(self, rule: Function) -> Callable[[Function], None]:
        """Decorates a step that runs after `rule`, with the same arguments and then its result, if it has one."""
        return lambda watch: self.run_after[rule].append(step(watch))


def cuts_before(rules: Iterable[Function]) -> Watcher:
    """A watcher that begins a new pass over the pool before each of these steps. Only speed depends on it."""
    watcher = Watcher()
    for rule in rules:
        watcher.run_before[rule].append(lambda *_: current.get().cut_pass())
    return watcher
