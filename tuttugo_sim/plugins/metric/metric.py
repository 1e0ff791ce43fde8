"""An own metric: a function from a DataFrame of games to a value for each."""

import inspect
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self, overload

from ...base import limits
from ...base.aliases import Function
from ...base.kinds import Text
from ...base.text import one_line
from ...jit.cache import digest
from ...measure.metrics import SHARE, Metric
from ...measure.own_figures import own_metric
from ...measure.wording import POINTS_OF_SHARE
from ..parameters import LARGEST_NUMBER, LONGEST_LIST
from ..plugin import Naming, Plugin

_VALUES = "values"  # its only occasion
_UNIT = Text(40)


@dataclass(frozen=True)
class MetricInterface:
    """What a game offers for own metrics."""

    game: str
    constants: Mapping[str, int] = field(default_factory=dict)  # names that a parameter may take

    @overload
    def metric(self, function: Function, /, *, unit: str = "") -> "OwnMetric": ...
    @overload
    def metric(self, /, *, unit: str = "") -> Callable[[Function], "OwnMetric"]: ...
    def metric(self, *decorated: Function, unit: str = "", **keywords: Any) -> Any:
        """Decorate `function(games)`, which gets a DataFrame and returns a number or a truth value for each row."""
        if not decorated and not keywords:
            return partial(self.metric, unit=unit)
        function = OwnMetric.naming.decorated(decorated, keywords, '@metric or @metric(unit="rounds")')
        unit = _UNIT.read("unit", unit).strip()
        if unit == POINTS_OF_SHARE:  # which would be shown times 100
            unit = "percentage pts"
        made = OwnMetric(function.__name__, self, inspect.getdoc(function) or "", unit=unit, is_share=unit == SHARE)
        return made._add(_VALUES, function)


@dataclass(frozen=True, eq=False, repr=False)
class OwnMetric(Plugin):
    """A designer's metric. Call it with a DataFrame to try it, or with parameters to get a variation.

    It is never copied or compiled: pinned too, it runs as the designer's own function, on their own modules.
    """

    naming = Naming("own metric", "own_metrics", "own-metric", "@metric", "games, limit=50", limits.MOST_OWN_METRICS)

    interface: MetricInterface
    unit: str = ""
    pin: str = ""  # new each time that it is pinned
    code_fingerprint: str = ""
    # A sample of games tells these.
    is_share: bool = False
    rounds_by_place: bool = False  # its last digits depend on a row's place in the frame, as a matrix product's do

    def __call__(self, /, *unnamed: object, **parameters: object) -> Any:
        """Its values, if it is given a DataFrame. Otherwise a variation."""
        function = self.as_helper()
        if function and unnamed and hasattr(unnamed[0], "iloc"):
            return function(*unnamed, **parameters)
        return super().__call__(*unnamed, **parameters)

    def _is_parameter(self, default: object) -> bool:
        """A default that is no number, such as a column's name, is part of the code."""
        is_list = isinstance(default, list | tuple) and 0 < len(default) <= LONGEST_LIST
        items: Any = default if is_list else [default]
        are_numbers = all(isinstance(item, int | float) and abs(item) <= LARGEST_NUMBER for item in items)
        return are_numbers or default is inspect.Parameter.empty

    @property
    def function(self) -> Function:
        """The designer's function."""
        return self.functions[_VALUES]

    @property
    def metric(self) -> Metric:
        """As one of the game's metrics."""
        definition = one_line(" ".join(self.doc.split())) or "An own metric, with no docstring."
        return own_metric(self.name, SHARE if self.is_share else self.unit, definition)

    def pinned(self) -> Self:
        """Ready for one question."""
        if self.pin:
            return self
        from ..capture.plain_python import fingerprint_of  # which needs numba

        return replace(self, pin=uuid.uuid4().hex, code_fingerprint=fingerprint_of(self.function))

    @property
    def fingerprint(self) -> str:
        """Of its code and the values that it holds, but not of files that it reads."""
        return self.code_fingerprint

    @property
    def definition(self) -> str:
        """The same for a pinned metric with any parameters."""
        return digest(super().definition, self.unit)

    def identity(self) -> object:
        """What tells it from other pinned metrics."""
        return self.name, self.fingerprint, self.parameters, self.is_share, self.rounds_by_place
