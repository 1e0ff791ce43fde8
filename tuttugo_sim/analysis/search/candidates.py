"""The candidates of a search, in a row for each value of `for_each`."""

from collections import defaultdict
from collections.abc import Sequence

from ...base.errors import InputError
from ...measure.wording import typed
from .points import Points
from .screening import Candidate


def candidates_by_row(points: Points, usable: Sequence[int]) -> list[list[Candidate]]:
    """For each value of `for_each`, the candidates that the `usable` points make, nearest first."""
    plan, aim = points.plan, points.plan.aim
    rows: dict[str, list[int]] = {typed(value): [] for value in plan.cells(aim.for_each)}
    for number in usable:
        rows[typed(points.setting(number).get(aim.for_each))].append(number)
    distance = points.distances_in_case()
    fields = []
    for value, numbers in rows.items():
        found = _candidates(points, numbers)
        if not found:
            where = f"with {aim.for_each} = {value}" if aim.for_each else f"at every value of {aim.for_all}"
            raise InputError(
                f"no setting in the sweep has {plan.pruned_by and plan.pruned_by.text} {where}.", "targets"
            )
        found.sort(key=lambda each: (round(sum(distance[n] for n in each.numbers), 9), each.base is not each))
        fields.append(found)
    return fields


def _candidates(points: Points, numbers: Sequence[int]) -> list[Candidate]:
    """Joins the points that differ only in `for_all`. A setting that lacks one of its values is no candidate."""
    for_all = points.plan.aim.for_all
    values = points.plan.cells(for_all)
    settings, bases = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for number in numbers:
        settings[points.name_of(number)].append(number)
        if points.base_of(number) == number:
            bases[points.base_name_of(number)].append(number)
    found: dict[tuple[int, ...], Candidate] = {}
    for group in (*settings.values(), *bases.values()):
        if len(group) == len(values):
            in_order = tuple(sorted(group, key=lambda number: values.index(points.setting(number).get(for_all))))
            found[in_order] = Candidate(in_order)
    by_numbers: dict[tuple[int | None, ...], Candidate] = {each.numbers: each for each in found.values()}
    for candidate in found.values():
        candidate.base = by_numbers.get(tuple(map(points.base_of, candidate.numbers)))
    return list(found.values())
