"""What a sweep shows beyond its first page."""

import itertools
from collections import defaultdict
from collections.abc import Collection

from ....measure.wording import counted
from ...findings.effects import effects_on
from ...findings.sweep_grid import SweepGrid
from ...phrases.grammar import sentence
from ...phrases.quantities import StudyQuantity

_MOST_EFFECTS = 12


def further(grid: SweepGrid, told: Collection[tuple[str, StudyQuantity]] = ()) -> dict[str, str]:
    """What each key does to each figure, but for what the first page has `told`, with the name of any plot of it."""
    found = {}
    effects = (effect for quantity in grid.subjects for effect in effects_on(grid, quantity))
    for effect in itertools.islice(effects, _MOST_EFFECTS):
        if effect.trend and (effect.key, effect.quantity) not in told:
            is_drawn = len(grid.keys) <= (2 if effect.is_real else 1)
            found[effect.finding()] = effect.quantity.plot_name if is_drawn else ""

    undefined = defaultdict(list)
    for quantity, run in itertools.product(grid.subjects, grid.study.runs):
        if not (quantity.is_defined(run) or quantity.is_ruled_out(run)):
            undefined[quantity.clause(run)].append(run)
    for clause, (first, *others) in undefined.items():
        more = f" and in {counted(len(others), 'other setting')}" if others else ""
        found[sentence(f"{clause},{grid.where(first)}{more}")] = ""
    return found
