"""What does a key change, and which variant changes most?"""

from ....base.rules import PLAYERS
from ....experiment.goals.choosing import is_circumstance
from ....experiment.sweep.keys import VARIANT
from ....store.records import RunRecord
from ...findings.base_rules import base_name, what_differs
from ...findings.caveats import caveat
from ...findings.changes import Change, every_change, price_of, real_change
from ...findings.effects import Effect, Trend, effects_on
from ...findings.sweep_grid import SweepGrid
from ...phrases.grammar import leading, sentences
from ...phrases.keys import value_phrase
from ...phrases.quantities import FAIRNESS, TIME
from ...tables.exhibits import of_sweep
from ..page import Page

_MOST_PRICED = 48


def _weight(effect: Effect) -> tuple[float, ...]:
    """What the designer can choose comes before what the table brings, and a named variant before a number."""
    if not effect.trend:
        return ()
    is_chosen = not is_circumstance(effect.key)
    return (is_chosen, effect.key == VARIANT, effect.trend.change.size) if effect.is_real else (is_chosen,)


def _lead(grid: SweepGrid) -> Effect:
    """The effect on the figure that was asked for first, or else on the one that moves most."""
    asked = [each for each in grid.subjects if each.family in (TIME, FAIRNESS)]
    if grid.study.show or grid.study.own_names:
        telling = (each for each in grid.subjects if any(Effect(grid, key, each).trend for key in grid.keys))
        asked = [next(telling, grid.subjects[0])]
    effects = [effect for quantity in asked for effect in effects_on(grid, quantity)]
    return max(effects or [Effect(grid, key, asked[0]) for key in grid.keys], key=_weight)


def _only_sometimes(lead: Effect, change: Change) -> list[str]:
    """The verdict, if a second key decides whether there is an effect."""
    grid = lead.grid
    quiet = [each for each in lead.trends if each.reach < change.amount and not each.change.is_real]
    if not (lead.is_real and quiet and len(grid.keys) == 2):
        return []
    (other,) = set(grid.keys) - {lead.key}
    real = [each for each in lead.trends if each.change.is_real and each.change.rises == change.rises]
    when, otherwise = (grid.values_phrase(other, [each.line[0] for each in group]) for group in (real, quiet))
    bound = lead.quantity.bound(max(each.reach for each in quiet))
    proof = leading(lead.where) + lead.proof(change)
    return sentences([f"with {when}, {lead.headline()}, but with {otherwise} {bound}", proof])


def _second(lead: Effect, priced: tuple[RunRecord, RunRecord]) -> Effect | None:
    """The effect of another key, or else on another figure. A change in the time is left to the price."""
    grid, quantity = lead.grid, lead.quantity
    of_others = [each for each in effects_on(grid, quantity) if each.key != lead.key]
    of_others = [each for each in of_others if each.key == PLAYERS or not is_circumstance(each.key)]
    if of_others:
        return max(of_others, key=_weight)
    others = (each for each in grid.subjects if each != quantity and (each.family != quantity.family or each.seat))
    effect = next((each for other in others for each in effects_on(grid, other) if each.key == lead.key), None)
    if not (effect and effect.trend):
        return None
    is_priced = lead.is_real and lead.key not in grid.circumstances and effect.trend.change.after in priced
    return None if is_priced and effect.is_real and effect.quantity.family == TIME else effect


def _against(lead: Effect, told: Change, before: RunRecord, after: RunRecord) -> str:
    """What a run changes in the base rules or another variant, with the figures unless the verdict has `told` them."""
    grid, key, study = lead.grid, lead.key, lead.grid.study
    differs, change = what_differs(study, before, after), real_change(lead.quantity, before, after)
    if key == VARIANT:
        return differs and f"{grid.values_phrase(key, [after])} has {differs}"
    if not grid.is_base(key, before):
        is_untried = grid.base[key] is not None and not grid.base_among(key, study.runs)
        return f"they have {value_phrase(study, key, grid.base[key])}, which was not tried" if is_untried else ""
    if change and {before, after} != {told.before, told.after}:
        return f"{leading(lead.where)}with {differs}, {change.instead}"
    return differs


def _price(lead: Effect, before: RunRecord, ends: list[RunRecord], told: list[Effect]) -> str:
    grid, key, study = lead.grid, lead.key, lead.grid.study
    old = "" if grid.is_base(key, before) else f" in place of {grid.values_phrase(key, [before])}"
    pairs = []
    for end in ends:
        if end is not before:
            where = f"{leading(lead.where)}with {grid.values_phrase(key, [end])}{old}"
            pairs.append((where, every_change(study, before, end)))
    return price_of(pairs, [each.quantity for each in told])


def _from_base(lead: Effect, trend: Trend) -> tuple[RunRecord, RunRecord]:
    """From the base rules, or the start of the line, to an end of the effect that really differs from there."""
    change = trend.change
    start = lead.grid.base_among(lead.key, trend.line) or change.before
    ends = [end for end in (change.after, change.before) if end is not start]
    return start, max(ends, key=lambda end: Change(lead.quantity, start, end).is_real)


def page(grid: SweepGrid) -> Page:
    """The page of a sweep that asks nothing more particular."""
    study, lead = grid.study, _lead(grid)
    key, trend, told = lead.key, lead.trend, [lead]
    verdict = [lead.finding()]
    figure = against = price = ""
    base = base_name(study)
    if trend:
        before, after = _from_base(lead, trend)
        both, second = _only_sometimes(lead, trend.change), _second(lead, (before, after))
        if both:
            verdict = both
        elif second:
            verdict.append(second.finding())
            told.append(second)
        if key == VARIANT and not grid.is_base(key, before):
            base = grid.values_phrase(key, [before])
        if key not in grid.circumstances:
            against = _against(lead, trend.change, before, after) if lead.is_real else ""
            price = _price(lead, before, [after] if lead.is_real else trend.line[:_MOST_PRICED], told)
        if len(grid.keys) > 1 or (grid.is_numeric(key) and len(told) == 1):
            figure = lead.quantity.plot_name
    return Page(
        verdict,
        of_sweep(grid, [each.quantity for each in told] + grid.subjects),
        figure=figure,
        base=base,
        against=against,
        price=price,
        caveat=caveat(study, study.runs, [lead.quantity]),
    )
