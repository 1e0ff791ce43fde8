"""The candidates of a search, in a row for each value of `for_each`."""

from collections import defaultdict

from ...base.errors import InputError
from ...measure.wording import typed
from .points import Points
from .screening import Candidate


def candidates_by_row(points: Points) -> list[list[Candidate]]:
    """For each value of `for_each`, its candidates, nearest first."""
    plan, aim = points.plan, points.plan.aim
    distance = points.distances_in_case()
    rows: dict[str, list[Candidate]] = {typed(value): [] for value in plan.cells(aim.for_each)}
    for candidate in _candidates(points):
        rows[typed(points.settings[candidate.numbers[0]].get(aim.for_each))].append(candidate)
    for value, row in rows.items():
        if plan.pruned_by and not row:
            where = f"with {aim.for_each} = {value}" if aim.for_each else f"at every value of {aim.for_all}"
            raise InputError(f"no setting in the sweep has {plan.pruned_by.text} {where}.", "targets")
        row.sort(key=lambda each: (round(sum(distance[n] for n in each.numbers), 9), each.base is not each))
    return list(rows.values())


def _candidates(points: Points) -> list[Candidate]:
    """Joins the points that differ only in `for_all`. A setting that lacks one of its values is no candidate."""
    for_all = points.plan.aim.for_all
    values = points.plan.cells(for_all)
    groups = defaultdict[str, list[int]](list)
    for number, setting in enumerate(points.settings):
        if not _has_the_count(points, number):
            continue
        groups[repr(setting | {for_all: None})].append(number)
        if points.base_of(number) == number:  # a preset under `for_all` makes the base rules differ in other keys too
            groups[f"base {points.circumstances_of(number) | {for_all: None}}"].append(number)
    found: dict[tuple[int | None, ...], Candidate] = {}
    for group in groups.values():
        if len(group) == len(values):
            numbers = tuple(sorted(group, key=lambda number: values.index(points.settings[number].get(for_all))))
            found[numbers] = Candidate(numbers)
    for candidate in found.values():
        candidate.base = found.get(tuple(map(points.base_of, candidate.numbers)))
    return list(found.values())


def _has_the_count(points: Points, number: int) -> bool:
    """Whether a point has the count, such as the size of deck, that a target asks for. The grid is pruned already."""
    target = points.plan.pruned_by
    if target and target.focus.metric.count and number in points.outside_the_grid:
        return target.allows(target.focus.metric.count(points.point(number).job.rules))
    return True
