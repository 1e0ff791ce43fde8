"""The decorator for a step, and the watchers that run beside it."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from .lanes import current
from .rewriting import rewritten

F = TypeVar("F", bound=Callable[..., Any])


def step(function: F) -> F:
    @wraps(function)
    def watched(*arguments: Any) -> Any:
        watchers = current.get().watchers
        for watch in (watch for watcher in watchers for watch in watcher.befores[watched]):
            watch(*arguments)
        result = rewritten(function)(*arguments)
        for watch in (watch for watcher in watchers for watch in watcher.afters[watched]):
            watch(*arguments) if result is None else watch(*arguments, result)
        return result

    return cast(F, watched)


class Watcher:
    """Steps that run beside the rules', with their arguments and result. Without it, they are compiled out."""

    def __init__(self) -> None:
        self.befores: defaultdict[object, list[Callable[..., Any]]] = defaultdict(list)
        self.afters: defaultdict[object, list[Callable[..., Any]]] = defaultdict(list)

    def before(self, rule: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
        return lambda watch: self.befores[rule].append(step(watch))

    def after(self, rule: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
        return lambda watch: self.afters[rule].append(step(watch))
