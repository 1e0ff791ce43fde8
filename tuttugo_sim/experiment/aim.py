"""The table [tune]: which swept keys are given and not chosen, and what makes one setting better than another."""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ..base import names
from ..base.errors import InputError, shown
from ..base.rules import flatten
from ..engine.descriptor import Descriptor
from ..measure.statistics import Estimate
from ..measure.wording import listed
from .targets import Focus, read_bound, read_focus

FOR_EACH, FOR_ALL, MAXIMISE, MINIMISE, CLOSEST = AIM_KEYS = ("for_each", "for_all", "maximise", "minimise", "closest")
_SPELLINGS = {key: key for key in AIM_KEYS} | {"maximize": MAXIMISE, "minimize": MINIMISE}


class Objective(NamedTuple):
    sense: str
    focus: Focus
    goal: float = 0  # to be closest to

    def cost(self, figure: Estimate) -> "Cost":
        if figure.value is None:
            return Cost(math.inf, math.inf, math.inf)
        low, high = -math.inf if figure.low is None else figure.low, math.inf if figure.high is None else figure.high
        if self.sense == MAXIMISE:
            return Cost(-figure.value, -high, -low)
        if self.sense == MINIMISE:
            return Cost(figure.value, low, high)
        below, above = self.goal - low, high - self.goal
        return Cost(abs(figure.value - self.goal), max(-below, -above, 0), max(below, above))


class Cost(NamedTuple):
    """An objective, turned so that less is better, with the ends of its interval."""

    value: float
    low: float
    high: float

    def stretched(self, by: float) -> "Cost":
        if math.isinf(self.value):
            return self
        return Cost(self.value, self.value - by * (self.value - self.low), self.value + by * (self.high - self.value))

    def clearly_beats(self, other: "Cost") -> bool:
        """Whether it is lower by more than the two intervals allow for."""
        return other.value - self.value > math.hypot(other.value - other.low, self.high - self.value)


class Aim(NamedTuple):
    for_each: str = ""
    for_all: str = ""
    objective: Objective | None = None

    @property
    def is_set(self) -> bool:
        return any(self)

    @property
    def given_keys(self) -> list[str]:
        return [key for key in (self.for_each, self.for_all) if key]

    def among(self, swept: Collection[str]) -> "Aim":
        """With its keys spelt as the sweep has them."""

        def proper(mode: str, key: str) -> str:
            if key and not names.find(key, swept):
                advice = names.suggestion(key, swept) if swept else "Nothing is."
                raise InputError(f"{mode} = {shown(key)}, but that key is not under [sweep]. {advice}", f"tune.{mode}")
            return names.find(key, swept) or ""

        aim = self._replace(for_each=proper(FOR_EACH, self.for_each), for_all=proper(FOR_ALL, self.for_all))
        if aim.for_each and aim.for_each == aim.for_all:
            raise InputError(f"{aim.for_each} is both for_each and for_all. Keep one of the two.", f"tune.{FOR_ALL}")
        return aim

    def table(self) -> dict[str, Any]:
        """The inverse of `read_aim`."""
        table: dict[str, Any] = {mode: key for mode, key in ((FOR_EACH, self.for_each), (FOR_ALL, self.for_all)) if key}
        if best := self.objective:
            table[best.sense] = {best.focus.key: best.goal} if best.sense == CLOSEST else best.focus.key
        return table


def aim_key(spelling: object) -> str | None:
    return _SPELLINGS.get(names.find(spelling, _SPELLINGS) or "")


def overlaid_aim(aim: Aim, keys: Mapping[str, object]) -> dict[str, object]:
    """A table in which `keys` win. An objective replaces one of any sense."""
    given = {aim_key(key) for key in keys}
    kept = aim._replace(objective=None) if given - {FOR_EACH, FOR_ALL} else aim
    return {key: value for key, value in kept.table().items() if key not in given} | dict(keys)


def read_aim(game: Descriptor, table: object) -> Aim:
    if not isinstance(table, Mapping):
        raise InputError(f'tune must be a table, as in [tune] with for_each = "players", not {shown(table)}.')
    keys: dict[str, Any] = {}
    for spelling, value in table.items():
        if (key := aim_key(spelling) or names.choose(spelling, AIM_KEYS, "key under [tune]")) in keys:
            raise InputError(f"{key} is given twice.", spelling)
        keys |= {} if value is None else {key: value}
    if len(senses := [key for key in keys if key in (MAXIMISE, MINIMISE, CLOSEST)]) > 1:
        raise InputError(f"{listed(senses)} cannot both decide. Keep one, and make the other a target.", senses[1])
    for mode in (mode for mode in (FOR_EACH, FOR_ALL) if not isinstance(keys.get(mode, ""), str)):
        raise InputError(f'{mode} = {shown(keys[mode])} must name one swept key, as in {mode} = "players".', mode)
    try:
        objective = _objective(game, senses[0], keys[senses[0]]) if senses else None
    except InputError as error:
        raise InputError(f"{senses[0]}: {error}", senses[0]) from None
    return Aim(keys.get(FOR_EACH, ""), keys.get(FOR_ALL, ""), objective)


def _objective(game: Descriptor, sense: str, given: object) -> Objective:
    goals = list(flatten(given)) if isinstance(given, Mapping) else []
    if sense == CLOSEST and len(goals) != 1:
        raise InputError("give one metric and a value, as in closest = { minutes = 15 }.")
    if sense != CLOSEST and isinstance(given, Mapping | list | tuple):
        raise InputError(f'name one metric, as in {sense} = "minutes".')
    focus = read_focus(game, goals[0][0] if goals else given)
    if focus.metric.per_seat and not focus.seat:
        raise InputError(f"{focus.key} has a figure for each seat. Say which, as in {focus.key}.1.")
    return Objective(sense, focus, read_bound(focus, *goals[0]) if goals else 0)
