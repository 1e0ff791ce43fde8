"""The table [tune]: which swept keys are given and not chosen, and what makes one setting better than another."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ...base import names
from ...base.aliases import Json, Keys, Typed
from ...base.containers import without
from ...base.errors import InputError, add_once, concerning, shown
from ...base.rules import flatten
from ...engine.definition.descriptor import Descriptor
from ...measure.statistics import Estimate
from ...measure.wording import listed
from .targets import Quantity, read_bound, read_quantity

FOR_EACH, FOR_ALL = "for_each", "for_all"
MAXIMISE, MINIMISE, CLOSEST = "maximise", "minimise", "closest"
AIM_KEYS = (FOR_EACH, FOR_ALL, MAXIMISE, MINIMISE, CLOSEST)
_SPELLINGS = {key: key for key in AIM_KEYS} | {"maximize": MAXIMISE, "minimize": MINIMISE}


class Cost(NamedTuple):
    """An objective's figure, turned so that less is better, with the ends of its interval."""

    value: float
    low: float
    high: float

    def stretched(self, by: float) -> "Cost":
        """With its interval so many times as wide."""
        if math.isinf(self.value):
            return self
        return Cost(self.value, self.value - by * (self.value - self.low), self.value + by * (self.high - self.value))

    def clearly_beats(self, other: "Cost") -> bool:
        """Whether it is lower by more than the two intervals allow for."""
        return other.value - self.value > math.hypot(other.value - other.low, self.high - self.value)


class Objective(NamedTuple):
    """A figure to maximise, to minimise, or to bring closest to a goal."""

    sense: str
    quantity: Quantity
    goal: float = 0

    def cost(self, figure: Estimate) -> Cost:
        """How bad a figure is for this objective."""
        if figure.value is None:
            return Cost(math.inf, math.inf, math.inf)
        low, high = figure.ends
        if self.sense == MAXIMISE:
            return Cost(-figure.value, -high, -low)
        if self.sense == MINIMISE:
            return Cost(figure.value, low, high)
        nearest = max(low - self.goal, self.goal - high, 0)
        farthest = max(self.goal - low, high - self.goal)
        return Cost(abs(figure.value - self.goal), nearest, farthest)


class Aim(NamedTuple):
    """What a search looks for, besides its targets."""

    for_each: str = ""  # a swept key, for each of whose values a setting is chosen
    for_all: str = ""  # a swept key, at all of whose values the one setting must hold
    objective: Objective | None = None

    @property
    def is_set(self) -> bool:
        return any(self)

    @property
    def given_keys(self) -> list[str]:
        """The swept keys that the search does not choose."""
        return [key for key in (self.for_each, self.for_all) if key]

    def among(self, swept: Collection[str]) -> "Aim":
        """With its keys spelt as the sweep has them. It refuses a key that is not swept."""
        for_each = _swept_key(FOR_EACH, self.for_each, swept)
        for_all = _swept_key(FOR_ALL, self.for_all, swept)
        if for_each and for_each == for_all:
            raise InputError(f"{for_each} is both for_each and for_all. Keep one of the two.", f"tune.{FOR_ALL}")
        return Aim(for_each, for_all, self.objective)

    def table(self) -> Json:
        """The inverse of `read_aim`."""
        table: Json = {}
        if self.for_each:
            table[FOR_EACH] = self.for_each
        if self.for_all:
            table[FOR_ALL] = self.for_all
        if self.objective:
            sense, quantity, goal = self.objective
            table[sense] = {quantity.key: goal} if sense == CLOSEST else quantity.key
        return table


def _swept_key(mode: str, key: str, swept: Collection[str]) -> str:
    if not key:
        return ""
    with concerning(mode):
        return names.choose(key, swept, "key under [sweep]", f"tune.{mode}")


def aim_key(spelling: object) -> str | None:
    """The key of [tune] that this spells, if any."""
    return _SPELLINGS.get(names.find(spelling, _SPELLINGS) or "")


def overlaid_aim(aim: Aim, keys: Typed) -> Json:
    """A table [tune] in which `keys` win. An objective replaces one of any sense."""
    given = {aim_key(key) for key in keys}
    if given - {FOR_EACH, FOR_ALL}:
        aim = aim._replace(objective=None)
    return without(aim.table(), given) | dict(keys)


def read_aim(game: Descriptor, table: object) -> Aim:
    """The aim of a table [tune]."""
    if not isinstance(table, Mapping):
        raise InputError(f'tune must be a table, as in [tune] with for_each = "players", not {shown(table)}.')
    keys: Keys = {}
    for spelling, value in table.items():
        key = aim_key(spelling) or names.choose(spelling, AIM_KEYS, "key under [tune]")
        if value is not None:
            add_once(keys, key, value, spelling)
    senses = [key for key in keys if key in (MAXIMISE, MINIMISE, CLOSEST)]
    if len(senses) > 1:
        raise InputError(f"{listed(senses)} cannot both decide. Keep one, and make the other a target.", senses[1])
    for mode in (FOR_EACH, FOR_ALL):
        if not isinstance(keys.setdefault(mode, ""), str):
            raise InputError(f'{mode} = {shown(keys[mode])} must name one swept key, as in {mode} = "players".', mode)
    objective = None
    for sense in senses:
        with concerning(sense, key=sense):
            objective = _objective(game, sense, keys[sense])
    return Aim(keys[FOR_EACH], keys[FOR_ALL], objective)


def _objective(game: Descriptor, sense: str, given: object) -> Objective:
    if sense != CLOSEST:
        if isinstance(given, Mapping | list | tuple):
            raise InputError(f'name one metric, as in {sense} = "minutes".')
        return Objective(sense, _one_figure(game, given))
    goals = list(flatten(given)) if isinstance(given, Mapping) else []
    if len(goals) != 1:
        raise InputError("give one metric and a value, as in closest = { minutes = 15 }.")
    ((key, goal),) = goals
    quantity = _one_figure(game, key)
    return Objective(sense, quantity, read_bound(quantity, key, goal))


def _one_figure(game: Descriptor, key: object) -> Quantity:
    quantity = read_quantity(game, key)
    if quantity.metric.per_seat and not quantity.seat:
        raise InputError(f"{quantity.key} has a figure for each seat. Say which, as in {quantity.key}.1.")
    return quantity
