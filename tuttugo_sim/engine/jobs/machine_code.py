"""Finds the compiled kernel for a job.

One kernel serves any rules. It has a faster twin for the *usual job*: the default rules and policy, with any amounts
changed. Compiling that pays only in the long run, so it is done once such jobs have been played for a while.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any

from ...jit.steps.data.arguments import pass_argument
from ..definition.descriptor import Descriptor
from ..kernel.givens import Givens, givens_of, givens_of_house
from ..kernel.pool import Form, compiled
from .job import Job

BUSY_SECONDS = 1.0

_seconds_played: defaultdict[object, float] = defaultdict(float)  # in this process, by twin and kinds of arguments


class MachineCode:
    """The kernel of one job in one form. Any number of threads can share it."""

    def __init__(self, job: Job, form: Form, arguments: tuple[Any, ...], may_use_twin: bool) -> None:
        """`arguments` are like those that it will be called with."""
        (_, tables), setup, block = arguments
        rules: Any = job.rules
        self._game = job.game
        self._rules_class = rules.__class__
        self._givens = _givens_of(job.game, rules, tables, setup) | givens_of_house(block.house)
        self._twin = compiled(job.game.kernel, self._rules_class, form._replace(givens=self._givens))
        self._variety = self._twin, pass_argument(arguments, [])
        has_twin = may_use_twin and self._twin.is_compiled_for(*arguments)
        self._waits_for_twin = may_use_twin and not has_twin
        self._kernel = self._twin if has_twin else compiled(job.game.kernel, self._rules_class, form)

    def ready_for(self, arguments: tuple[Any, ...]) -> Callable[[], None]:
        """The call to make now. It has been compiled."""
        if self._waits_for_twin and _seconds_played[self._variety] >= BUSY_SECONDS and self._is_usual:
            self._waits_for_twin = False
            self._kernel = self._twin
        kernel = self._kernel
        kernel.address_for(*arguments)
        return partial(kernel, *arguments)

    def count(self, seconds: float) -> None:
        """Notes that it has played for so long."""
        _seconds_played[self._variety] += seconds

    @cached_property
    def _is_usual(self) -> bool:
        return _usual_givens(self._game, self._rules_class) <= self._givens


def _givens_of(game: Descriptor, rules: Any, tables: Any, setup: Any) -> Givens:
    if game.kernel.is_designers:  # whose switches are swept as often as their amounts
        return frozenset({("rules.players", rules.players)})
    return givens_of(rules, tables, setup)


@cache
def _usual_givens(game: Descriptor, rules_class: Any) -> Givens:
    kernel, rules = game.kernel, rules_class()
    if kernel.is_designers:
        return _givens_of(game, rules, None, None)
    job = Job(game, rules, (game.built_in[0].pinned(),), seed=0)
    return givens_of(rules, kernel.game.tables_for(rules), kernel.make_setup(rules, job.seats, job.tactics()))
