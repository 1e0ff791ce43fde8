"""The table [tune]: which swept keys are given and not chosen, and what makes one setting better than another."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ...base import names
from ...base.aliases import Json, Keys, Typed
from ...base.containers import without
from ...base.errors import InputError, add_once, concerning, shown
from ...base.kinds import Whole
from ...base.limits import MOST_POINTS
from ...base.rules import flatten
from ...engine.definition.descriptor import Descriptor
from ...measure.statistics import Estimate
from ..plugin_lists.by_seat import one_or_several
from .targets import Quantity, read_bound, read_quantity

FOR_EACH, FOR_ALL = "for_each", "for_all"
MAXIMISE, MINIMISE, CLOSEST = "maximise", "minimise", "closest"
SHARED, BUDGET = "shared", "budget"
_SENSES = (MAXIMISE, MINIMISE, CLOSEST)
AIM_KEYS = (FOR_EACH, FOR_ALL, *_SENSES, SHARED, BUDGET)
DEFAULT_BUDGET = 2000
_BUDGET = Whole(1, MOST_POINTS)
_MOST_OBJECTIVES = 6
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
    objectives: tuple[Objective, ...] = ()
    shared: tuple[str, ...] = ()  # swept keys that take one value for all values of `for_each`
    budget: int = 0  # the most settings to play, if that was given

    @property
    def is_set(self) -> bool:
        """Whether it asks for more than the nearest setting that meets the targets."""
        return bool(self.given_keys or self.objectives)

    @property
    def objective(self) -> Objective | None:
        """The objective, if there is just one."""
        return self.objectives[0] if len(self.objectives) == 1 else None

    @property
    def is_trade_off(self) -> bool:
        """Whether there are several objectives, so that no one setting need be the best."""
        return len(self.objectives) > 1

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
        shared = tuple(_swept_key(SHARED, key, swept) for key in self.shared)
        if shared and not for_each:
            raise InputError(f"{SHARED} needs {FOR_EACH}. Without it every key has one value.", f"tune.{SHARED}")
        for key in {for_each, for_all}.intersection(shared):
            raise InputError(f"{key} is given and not chosen, so it cannot be {SHARED}.", f"tune.{SHARED}")
        return self._replace(for_each=for_each, for_all=for_all, shared=shared)

    def table(self) -> Json:
        """The inverse of `read_aim`."""
        table: Json = {FOR_EACH: self.for_each, FOR_ALL: self.for_all, SHARED: list(self.shared), BUDGET: self.budget}
        for sense in (MAXIMISE, MINIMISE):
            keys = [each.quantity.key for each in self.objectives if each.sense == sense]
            table[sense] = keys[0] if len(keys) == 1 else keys
        table[CLOSEST] = {each.quantity.key: each.goal for each in self.objectives if each.sense == CLOSEST}
        return {key: value for key, value in table.items() if value}


def _swept_key(mode: str, key: str, swept: Collection[str]) -> str:
    if not key:
        return ""
    with concerning(mode):
        return names.choose(key, swept, "key under [sweep]", f"tune.{mode}")


def aim_key(spelling: object) -> str | None:
    """The key of [tune] that this spells, if any."""
    return _SPELLINGS.get(names.find(spelling, _SPELLINGS) or "")


def overlaid_aim(aim: Aim, keys: Typed) -> Json:
    """A table [tune] in which `keys` win. An objective replaces those of any sense."""
    given = {aim_key(key) for key in keys}
    if given.intersection(_SENSES):
        aim = aim._replace(objectives=())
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
    for mode in (FOR_EACH, FOR_ALL):
        if not isinstance(keys.setdefault(mode, ""), str):
            raise InputError(f'{mode} = {shown(keys[mode])} must name one swept key, as in {mode} = "players".', mode)
    objectives = []
    for sense in filter(keys.__contains__, _SENSES):
        with concerning(sense, key=sense):
            objectives += _objectives(game, sense, keys[sense])
    named = [objective.quantity.key for objective in objectives]
    for key in named:
        if named.count(key) > 1:
            raise InputError(f"{key} is an objective twice. Keep one of the two.", key)
    if len(named) > _MOST_OBJECTIVES:
        raise InputError(f"there are {len(named)} objectives. The limit is {_MOST_OBJECTIVES}: make the rest targets.")
    budget = _BUDGET.read(BUDGET, keys[BUDGET]) if BUDGET in keys else 0
    shared = tuple(map(str, one_or_several(keys.get(SHARED, []))))
    return Aim(keys[FOR_EACH], keys[FOR_ALL], tuple(objectives), shared, budget)


def _objectives(game: Descriptor, sense: str, given: object) -> list[Objective]:
    if sense != CLOSEST:
        if isinstance(given, Mapping) or not one_or_several(given):
            raise InputError(f'name one metric or a list of them, as in {sense} = "minutes".')
        return [Objective(sense, _one_figure(game, key)) for key in one_or_several(given)]
    goals = list(flatten(given)) if isinstance(given, Mapping) else []
    if not goals:
        raise InputError("give a metric and a value, as in closest = { minutes = 15 }.")
    found = []
    for key, goal in goals:
        quantity = _one_figure(game, key)
        found.append(Objective(sense, quantity, read_bound(quantity, key, goal)))
    return found


def _one_figure(game: Descriptor, key: object) -> Quantity:
    quantity = read_quantity(game, key)
    if quantity.metric.per_seat and not quantity.seat:
        raise InputError(f"{quantity.key} has a figure for each seat. Say which, as in {quantity.key}.1.")
    return quantity
