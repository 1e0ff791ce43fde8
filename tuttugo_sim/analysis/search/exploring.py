"""Picks the settings to try from a grid that is too large to try in full, by CMA-ES with margins.

The optimiser sees only each key's place in its list of values. The settings that it picks then race as any others do.
"""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from ...base.arrays import Array
from ...base.containers import part_of
from ...base.errors import InputError
from ...base.progress import tracking
from ...experiment.goals.aim import DEFAULT_BUDGET
from ...experiment.goals.choosing import gap
from ...experiment.plan import Plan, Point
from ...experiment.sweep.keys import RuleKey
from .candidates import is_playable
from .screening import Runner, Screen

Places = dict[str, int]  # by key: a place among its values

_GAMES = 4096  # for each setting, unless they are long
_STEPS = 400_000
_FIRST_SPREAD = 0.25  # of each key's range
_IDLE_GENERATIONS = 6  # with no new setting, after which the optimiser starts again elsewhere
_IDLE_STARTS = 8
_MOST_REPAIRS = 200


def explored(plan: Plan, screen: Screen) -> Plan:
    """The plan with the points that are worth a race. Each value of `for_each` has its part of the budget."""
    aim = plan.aim
    sizes = {axis.key: len(axis.values) for axis in plan.axes}
    cases = [{aim.for_each: place} for place in range(sizes[aim.for_each])] if aim.for_each else [{}]
    # The base rules are tried too, and a setting has a point for each value of `for_all`.
    settings = max((aim.budget or DEFAULT_BUDGET) // len(cases) // sizes.get(aim.for_all, 1) - 1, 1)
    shared: Places = {}
    by_case = {}
    with tracking("Exploring the settings", settings * len(cases)) as progress:
        for number in sorted(range(len(cases)), key=lambda number: number != len(cases) // 2):
            explorer = _Explorer(plan, screen, cases[number] | shared, settings)
            for count in explorer.explore():
                progress.advance(count)
            shared = part_of(explorer.best, aim.shared)  # the middle case settles them
            by_case[number] = explorer.runners
    return plan.with_points(
        [point for _, runners in sorted(by_case.items()) for each in runners for point in each.points]
    )


class _Explorer:
    """Explores the settings of one case, in which some keys are `fixed`."""

    def __init__(self, plan: Plan, screen: Screen, fixed: Places, budget: int) -> None:
        self._plan, self._screen, self._fixed, self._budget = plan, screen, fixed, budget
        self._generator = np.random.default_rng(plan.experiment.seed)
        axes = {axis.key: axis for axis in plan.axes}
        self._for_all: list[Places] = [{}]
        if plan.aim.for_all:
            self._for_all = [{plan.aim.for_all: place} for place in range(len(axes.pop(plan.aim.for_all).values))]
        self._fixed = {key: 0 for key, axis in axes.items() if len(axis.values) == 1} | fixed
        self._axes = [axis for key, axis in axes.items() if key not in self._fixed]
        self._last = np.array([len(axis.values) - 1 for axis in self._axes])
        self._origin = self._last // 2  # the places nearest to the base rules
        for number, axis in enumerate(self._axes):
            if isinstance(axis.swept, RuleKey):
                usual = plan.baseline.rules.value(axis.key)
                self._origin[number] = np.argmin([gap(value, usual) for value in axis.values])
        self._seen: dict[tuple[int, ...], Runner | None] = {}  # None for what cannot be played
        self.runners: list[Runner] = []
        self._games = min(screen.games, 64)

    @property
    def best(self) -> Places:
        """The places of the most promising setting."""
        weights = np.ones(len(self._screen.objectives))
        return self._named(min(self._seen, key=lambda places: self._badness(places, weights)))

    def explore(self) -> Iterator[int]:
        """Spends the budget, and yields how many settings each generation adds."""
        idle_starts = 0
        for start, weights in enumerate(self._weights()):
            before = len(self.runners)
            yield from self._descend(start, weights)
            idle_starts = idle_starts + 1 if len(self.runners) == before else 0
            if len(self.runners) >= self._budget or idle_starts == _IDLE_STARTS:
                break
        if not self.runners:
            having = f" with {self._plan.pruned_by.text}" if self._plan.pruned_by else ""
            raise InputError(f"the search found no setting{having} that can be played.", "sweep")

    def _weights(self) -> Iterator[Array]:
        """Those of the objectives, for each start: all alike, then each nearly alone, then at random."""
        count = len(self._screen.objectives)
        yield np.ones(count)
        yield from np.eye(count) + 0.05
        while True:
            yield self._generator.random(count)

    def _descend(self, start: int, weights: Array) -> Iterator[int]:
        """One run of the optimiser. It is given two more dimensions, since it needs that many."""
        from cmaes import CMAwM

        count = len(self._screen.objectives)
        limit = min(len(self.runners) + self._budget // (count + 3 if count > 1 else 1) + 1, self._budget)
        mean = self._generator.random(len(self._last)) if start else self._origin / self._last
        steps = np.append(1 / self._last, [0, 0])
        optimiser = CMAwM(
            np.append(mean, [0.5, 0.5]),
            _FIRST_SPREAD,
            np.array([[0.0, 1.0]] * len(steps)),
            steps,
            seed=int(self._generator.integers(2**32)),
        )
        idle = 0
        while len(self.runners) < limit and idle < _IDLE_GENERATIONS and not optimiser.should_stop():
            asked = [optimiser.ask() for _ in range(optimiser.population_size)]
            wanted = [np.rint(encoded[:-2] * self._last).astype(int).clip(0, self._last) for encoded, _ in asked]
            generation = [tuple(self._repaired(places).tolist()) for places in wanted]
            added = self._play(generation)
            idle = 0 if added else idle + 1
            yield added
            ranked = sorted(range(len(asked)), key=lambda number: self._badness(generation[number], weights))
            optimiser.tell([(asked[number][1], rank) for rank, number in enumerate(ranked)])

    def _named(self, places: tuple[int, ...] | Array) -> Places:
        return self._fixed | {axis.key: int(place) for axis, place in zip(self._axes, places, strict=True)}

    def _points(self, places: Mapping[str, int]) -> tuple[Point, ...]:
        return tuple(self._plan.point_at({**places, **each}) for each in self._for_all)

    def _excess(self, places: tuple[int, ...] | Array) -> float:
        """How far a setting's deck, say, is from its target."""
        target = self._plan.pruned_by
        return target.excess(self._plan.count(self._points(self._named(places))[0])) if target else 0

    def _repaired(self, places: Array) -> Array:
        """The places, moved a step at a time until that target holds, if it can be made to."""
        excess = self._excess(places)
        for _ in range(_MOST_REPAIRS if len(places) else 0):
            if not excess:
                break
            moved = places.copy()
            moved[self._generator.integers(len(places))] += self._generator.choice([-1, 1])
            moved = moved.clip(0, self._last)
            moved_excess = self._excess(moved)
            if moved_excess < excess:
                places, excess = moved, moved_excess
        return places

    def _play(self, generation: list[tuple[int, ...]]) -> int:
        """Plays those that are new, as far as the budget goes, and returns how many that is."""
        new: list[Runner] = []
        for places in generation:
            if places not in self._seen and len(self.runners) + len(new) < self._budget:
                points = self._points(self._named(places))
                self._seen[places] = None
                if not self._excess(places) and all(map(is_playable, points)):
                    self._seen[places] = runner = Runner(points)
                    new.append(runner)
        self._screen.play(new, self._games)
        if new and not self.runners:  # the first generation tells how long games are
            steps = float(np.median([each.latest.steps for each in new]))
            self._games = min(self._screen.games, _GAMES, max(int(_STEPS / steps), self._games))
            self._screen.play(new, self._games)
        self.runners += new
        return len(new)

    def _badness(self, places: tuple[int, ...], weights: Array) -> tuple[float, ...]:
        """What settings are ranked by: the targets, then the objectives, then the distance from the base rules."""
        runner = self._seen.get(places)
        if not runner:
            return math.inf, self._excess(places)
        cost = 0.0
        if len(weights):
            first = np.array([[each.value for each in other.latest.costs] for other in self.runners[:64]]).clip(
                -1e9, 1e9
            )
            low, high = np.percentile(first, [10, 90], axis=0)
            scaled = weights * (np.array([each.value for each in runner.latest.costs]) - low) / (high - low + 1e-12)
            cost = float(scaled.max() + 0.1 * scaled.sum())
        distance = float((np.abs(np.array(places) - self._origin) / self._last).sum())
        return sum(runner.latest.shortfalls), runner.room < 0.5, cost, distance
