"""A sweep's runs as a grid with an axis per swept key."""

from typing import Any

import numpy as np

from ..experiment.targets import Focus, Target
from ..jit.compiling import Array
from ..measure.metrics import ON_TIME
from ..measure.statistics import Estimate
from ..measure.wording import setting_text, typed
from ..store.records import RunRecord, Study

_MOST_FOCUSES = 6


def focuses(study: Study) -> list[Focus]:
    """The figures to look at across runs: those asked for, or else the targets and the usual ones."""
    game, sizes = study.game, {run.players for run in study.runs}
    usual = ["seat_gap" if len(sizes) > 1 else "win_rate", "length", "minutes", ON_TIME, *game.headline[:2]]
    recorded = {figure.metric for figure in study.main.figures}
    aimed_at = [focus for target in study.targets for focus in _tightest(study.main, target, min(sizes))]
    aimed_at = [study.aim.objective.focus, *aimed_at] if study.aim.objective else aimed_at
    own = study.own_names[:_MOST_FOCUSES]
    others = [*own, *(name for name in usual if name in recorded)]
    wanted = study.show or [*aimed_at, *(Focus(game.metric(name)) for name in others)]
    return list(dict.fromkeys(each.one_seat() for each in wanted))[: _MOST_FOCUSES + len(own)]


def _tightest(run: RunRecord, target: Target, seats: int) -> list[Focus]:
    """A target on every seat is shown by the seats nearest to its bounds."""
    found = [each for each in target.focus.among(run.figures) if (each.seat or 0) <= seats]
    ends = [end for end, bound in ((min, target.min), (max, target.max)) if bound is not None and found]
    return [target.focus._replace(seat=end(found, key=lambda each: each.value or 0).seat) for end in ends]


def estimate_of(run: RunRecord, focus: Focus) -> Estimate:
    return run.figures.get(focus.metric.name, focus.seat)


class Lattice:
    def __init__(self, study: Study) -> None:
        every = {key: {typed(run.setting[key]): run.setting[key] for run in study.runs} for key in study.columns}
        # Keys with one value tell no runs apart.
        self.axes: dict[str, list[Any]] = {
            key: list(values.values()) for key, values in every.items() if len(values) > 1
        }
        self.study, self.keys = study, list(self.axes)
        self.numbers = np.arange(len(study.runs)).reshape([len(values) for values in self.axes.values()])
        self.reference = tuple(np.argwhere(self.numbers == study.reference)[0].tolist())

    def run(self, number: int) -> RunRecord:
        return self.study.runs[number]

    def values(self, focus: Focus) -> Array:
        """[*axes, value or low or high], with NaN for undefined."""
        return np.array([estimate_of(run, focus) for run in self.study.runs], float).reshape(*self.numbers.shape, 3)

    def lines_along(self, key: str) -> list[list[int]]:
        """Each set of runs that differ only in `key`. The one through the reference comes first."""
        lines = np.moveaxis(self.numbers, self.keys.index(key), -1).reshape(-1, len(self.axes[key])).tolist()
        return sorted(lines, key=lambda line: self.study.reference not in line)

    def others(self, number: int, *keys: str) -> str:
        """A run's setting apart from `keys`."""
        return setting_text({key: self.run(number).setting[key] for key in self.keys if key not in keys})

    def is_numeric(self, key: str) -> bool:
        return all(isinstance(value, int | float) and not isinstance(value, bool) for value in self.axes[key])
