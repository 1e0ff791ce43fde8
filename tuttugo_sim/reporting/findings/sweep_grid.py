"""A sweep's runs as a grid with an axis for each swept key."""

import itertools
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...base.aliases import Setting
from ...base.containers import part_of, without
from ...base.values import is_number
from ...experiment.goals.choosing import is_circumstance
from ...experiment.sweep.keys import VARIANT
from ...measure.wording import listed, typed
from ...store.records import RunRecord, Study
from ..phrases.keys import preposition, value_name, values_phrase, where_phrase
from .base_rules import base_value, mark_of_base
from .subjects import subjects


class SweepGrid:
    """The runs of a sweep, by the keys that have more than one value.

    A *line* is a list of runs that differ in one key alone. A *circumstance* is a key that changes no rule, such as
    the number of players.
    """

    def __init__(self, study: Study) -> None:
        self.study = study
        self.axes: dict[str, list[Any]] = {}
        for key in study.columns:
            values = {typed(run.setting[key]): run.setting[key] for run in study.runs}
            if len(values) > 1:
                self.axes[key] = list(values.values())
        self.keys = list(self.axes)
        self.runs = np.array(study.runs).reshape(*map(len, self.axes.values()))
        self.subjects = subjects(study)
        self.base = {key: base_value(study, key) for key in self.keys}  # it may not have been tried, or be None
        self.circumstances = list(filter(is_circumstance, self.keys))
        variants = study.experiment.get("variants", {}).values()
        if all(is_circumstance(key) for variant in variants for key in variant):
            self.circumstances.append(VARIANT)

    def lines_along(self, key: str) -> list[list[RunRecord]]:
        """Every line in which this key varies."""
        lines = np.moveaxis(self.runs, self.keys.index(key), -1)
        return list(map(list, lines.reshape(-1, len(self.axes[key]))))

    def is_base(self, key: str, run: RunRecord) -> bool:
        """Whether a run has the key as the base rules do, for all seats at once or seat by seat."""
        value = run.setting[key]
        return bool(value == self.base[key]) or (isinstance(value, list) and value == [self.base[key]] * len(value))

    def base_among(self, key: str, runs: Iterable[RunRecord]) -> RunRecord | None:
        """The first of the runs that has the key as the base rules do."""
        return next((run for run in runs if self.is_base(key, run)), None)

    def apart_from(self, run: RunRecord, *keys: str) -> Setting:
        """A run's setting without these keys."""
        return without(part_of(run.setting, self.keys), keys)

    def is_numeric(self, key: str) -> bool:
        """Whether the key's values are numbers."""
        return all(map(is_number, self.axes[key]))

    def is_ordered(self, key: str) -> bool:
        """Whether its values are numbers, or lists of them of which each is as large as the last in every place."""
        if not all(isinstance(each, list) and all(map(is_number, each)) for each in self.axes[key]):
            return self.is_numeric(key)
        pairs = itertools.pairwise(sorted(self.axes[key]))
        return all(len(one) == len(other) and all(map(operator.le, one, other)) for one, other in pairs)

    def labels(self, key: str, runs: Iterable[RunRecord]) -> list[str]:
        """Each run's value of the key, for a table or an axis. That of the base rules is marked."""
        mark = mark_of_base(self.study, key)
        labels = []
        for run in runs:
            label = value_name(self.study, key, run.setting[key])
            if key not in self.circumstances and self.is_base(key, run) and mark not in label:
                label += f" ({mark})"
            labels.append(label)
        return labels

    def values_phrase(self, key: str, runs: Iterable[RunRecord]) -> str:
        """The runs' values of the key: "four or five players"."""
        return values_phrase(self.study, key, [run.setting[key] for run in runs], self.axes[key])

    def settings_phrase(self, runs: Iterable[RunRecord]) -> str:
        """The runs' settings, with the preposition: "for four or five players"."""
        key, *others = self.keys
        if others:
            return listed((self.where(run).strip() for run in runs), 4, "or")
        return f"{preposition(key)} {self.values_phrase(key, runs)}"

    def where(self, run: RunRecord, *keys: str) -> str:
        """A run's setting without these keys: " for four players with 6 DD"."""
        return where_phrase(self.study, self.apart_from(run, *keys))
