"""An own metric: a function from a table of games to a value for each."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self, overload

from ...base import limits
from ...base.errors import PolicyError, shown
from ...base.kinds import Text
from ...base.text import one_line
from ...measure.metrics import SHARE, Metric
from ...measure.own_figures import own_metric
from ...measure.wording import POINTS_OF_SHARE
from ..plugin import Naming, Plugin
from ..snapshots import Code
from .plain_reading import PlainReading

Function = Callable[..., object]
_VALUES = "values"  # its only occasion
_UNIT = Text(40)


@dataclass(frozen=True)
class MetricInterface:
    game: str
    constants: Mapping[str, int] = field(default_factory=dict)  # names that a parameter may take

    @overload
    def metric(self, function: Function, /, *, unit: str = "") -> "OwnMetric": ...
    @overload
    def metric(self, /, *, unit: str = "") -> Callable[[Function], "OwnMetric"]: ...
    def metric(self, function: Function | None = None, /, *, unit: str = "") -> Any:
        """Decorate `function(games)`, which gets a DataFrame and returns a number or a truth value for each row."""
        if function is None:
            return partial(self.metric, unit=unit)
        if not inspect.isfunction(function):
            raise PolicyError(f'@metric takes a function, not {shown(function)}. A unit is given as (unit="rounds").')
        words = _UNIT.read("unit", unit).strip()
        words = "percentage pts" if words == POINTS_OF_SHARE else words  # which would be shown times 100
        made = OwnMetric(function.__name__, self, inspect.getdoc(function) or "", unit=words, is_share=words == SHARE)
        return made._add(_VALUES, function)


@dataclass(frozen=True, eq=False, repr=False)
class OwnMetric(Plugin):
    """Call it with a DataFrame to try it, or with parameters to get a variation."""

    naming = Naming("own metric", "own_metrics", "own-metric", "@metric", "games, limit=50", limits.MOST_OWN_METRICS)
    reading = PlainReading

    interface: MetricInterface
    unit: str = ""
    # A sample of games tells these.
    is_share: bool = False
    wobbles: bool = False  # its last digits depend on a row's place in the table, as a matrix product's do

    def _add(self, occasion: str, function: Function) -> Self:
        """A default that is no number, such as a column's name, is part of the code and not a parameter."""
        super()._add(occasion, function)
        for name, default in list(self.defaults.items()):
            if default is not inspect.Parameter.empty and not _is_numeric(default):
                del self.defaults[name], self.kinds[name]
        return self

    def __call__(self, /, *unnamed: object, **parameters: object) -> Any:
        if unnamed and hasattr(unnamed[0], "iloc") and (function := self.as_helper()):
            return function(*unnamed, **parameters)
        return super().__call__(*unnamed, **parameters)

    @property
    def snapshot(self) -> Code:
        return self.code[_VALUES]

    @property
    def metric(self) -> Metric:
        definition = one_line(" ".join(self.doc.split())) or "An own metric, with no docstring."
        return own_metric(self.name, SHARE if self.is_share else self.unit, definition)

    @property
    def definition(self) -> str:
        return repr((super().definition, self.unit))

    def identity(self) -> object:
        """All that a pinned metric's tallies depend on, beside the games."""
        return self.name, self.fingerprints, self.parameters, self.is_share, self.wobbles


def _is_numeric(default: object) -> bool:
    items = default if isinstance(default, list | tuple) and 0 < len(default) <= 100 else [default]
    return all(isinstance(item, int | float) and abs(item) <= 10**18 for item in items)
