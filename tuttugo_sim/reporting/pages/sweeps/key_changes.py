"""What does a key change, and which variant changes most?"""

from ....experiment.goals.choosing import is_circumstance
from ....experiment.sweep.keys import VARIANT
from ....measure.wording import listed
from ....store.records import RunRecord
from ...findings.base_rules import base_name, rule_changes, rules_changed, what_differs
from ...findings.caveats import caveat
from ...findings.changes import (
    FAIRNESS,
    TIME,
    as_after,
    as_before,
    change_between,
    change_in,
    every_change,
    family,
    instead,
    price_of,
)
from ...findings.effects import Effect, effect_of, effect_sentence, effects_along, headline, where_of
from ...findings.sweep_grid import SweepGrid
from ...phrases.amounts import bound_phrase
from ...phrases.grammar import leading, sentence
from ...phrases.keys import PLAYERS, short_phrase, value_phrase
from ...tables.exhibits import of_sweep
from ..page import Page
from .further import Topic, figure_name, further, keys_for

_MOST_PRICED = 48


def _weight(grid: SweepGrid, topic: Topic) -> tuple[float, ...]:
    """What the designer can choose comes before what the table brings, and a named variant before a number."""
    effect, key = effect_of(grid, *topic), topic[0]
    if not effect:
        return (False,)
    return (
        True,
        not is_circumstance(key),
        effect.is_real and key == VARIANT,
        effect.change.size if effect.is_real else 0,
    )


def _lead_topic(grid: SweepGrid) -> Topic:
    """The figure that was asked for first, or else the one that moves most."""
    study, shown = grid.study, grid.focuses
    if study.show or study.own_names:
        telling = (each for each in shown if any(effect_of(grid, key, each) for key in grid.keys))
        asked = [next(telling, shown[0])]
    else:
        asked = [each for each in shown if family(each) in (TIME, FAIRNESS)]
    topics = [(key, focus) for focus in asked for key in keys_for(grid, focus)]
    return max(topics or [(key, asked[0]) for key in grid.keys], key=lambda topic: _weight(grid, topic))


def _only_sometimes(grid: SweepGrid, effect: Effect) -> list[str]:
    """The verdict, if a second key decides whether there is an effect."""
    study, focus, others = grid.study, effect.change.focus, [key for key in grid.keys if key != effect.key]
    every = effects_along(grid, effect.key, focus) if len(others) == 1 and effect.is_real else []
    quiet = [each for each in every if each.reach < effect.change.amount and not each.is_real]
    if not quiet:
        return []
    real = [each for each in every if each.is_real and each.change.rises == effect.change.rises]
    when, otherwise = (grid.values_phrase(others[0], [each.line[0] for each in group]) for group in (real, quiet))
    bound, change = bound_phrase(study, focus, max(each.reach for each in quiet)), effect.change
    new, old = (value_phrase(study, effect.key, run.setting[effect.key]) for run in (change.after, change.before))
    where = leading(where_of(grid, effect))
    return [
        sentence(f"with {when}, {headline(grid, effect.key, focus)}, but with {otherwise} {bound}"),
        sentence(f"{where}{as_after(study, change)} with {new}, against {as_before(study, change)} with {old}"),
    ]


def _from_base(grid: SweepGrid, effect: Effect) -> tuple[RunRecord, RunRecord]:
    """From the base rules, or the start of the line, to an end of the effect that really differs from there."""
    focus, before, after, *_ = effect.change
    start = grid.base_among(effect.key, effect.line) or before
    ends = (change_between(focus, start, end, looks=1) for end in (after, before) if end is not start)
    return start, max(ends, key=lambda each: each.is_real).after


def _second_topic(grid: SweepGrid, lead: Effect) -> Topic | None:
    """Another key, or else another figure. A change in the time is left to the price."""
    focus = lead.change.focus
    if keys := [
        key for key in keys_for(grid, focus) if key != lead.key and (key == PLAYERS or not is_circumstance(key))
    ]:
        return max(((key, focus) for key in keys), key=lambda topic: _weight(grid, topic))
    others = (each for each in grid.focuses if each != focus and (family(each) != family(focus) or each.seat))
    if not (other := next((each for each in others if lead.key in keys_for(grid, each)), None)):
        return None
    effect = effect_of(grid, lead.key, other)
    is_price = effect and effect.is_real and lead.is_real and effect.change.after in _from_base(grid, lead)
    is_price = is_price and lead.key not in grid.circumstances
    return (lead.key, other) if effect and not (is_price and family(other) == TIME) else None


def _variant_changes(grid: SweepGrid, run: RunRecord) -> str:
    study, name = grid.study, run.setting[VARIANT]
    changed = rules_changed(study.rules_of(run), study.base_rules)
    own = {key: value for key, value in changed.items() if key not in grid.keys}
    changes = listed(rule_changes(study, study.base_rules, own), 3)
    return changes and f"{value_phrase(study, VARIANT, name)} has {changes}"


def _against(grid: SweepGrid, effect: Effect, before: RunRecord, after: RunRecord) -> str:
    study, key = grid.study, effect.key
    if key == VARIANT and key not in grid.circumstances and grid.base[key] is None:
        return "; ".join(filter(None, (_variant_changes(grid, run) for run in (after, before))))
    if key in grid.circumstances or grid.base[key] is None:
        return ""
    if not grid.is_base(key, before):
        tried = grid.base_among(key, study.runs)
        return "" if tried else f"they have {value_phrase(study, key, grid.base[key])}, which was not tried"
    differs, change = what_differs(study, before, after), change_in(study, effect.change.focus, before, after)
    if key == VARIANT:
        return differs and f"{value_phrase(study, key, after.setting[key])} has {differs}"
    is_news = change and change.is_real and {before, after} != {effect.change.before, effect.change.after}
    where = leading(where_of(grid, effect), " and ")
    return f"{where}with {differs}, {instead(study, change)}" if change and is_news else differs


def _step(grid: SweepGrid, key: str, before: RunRecord, after: RunRecord) -> str:
    study = grid.study
    old = "" if grid.is_base(key, before) else f" in place of {short_phrase(study, key, before.setting[key])}"
    rest = leading(grid.where(after, key), " and ")
    return f"{rest}with {value_phrase(study, key, after.setting[key])}{old}"


def page(grid: SweepGrid) -> Page:
    study, (key, focus) = grid.study, _lead_topic(grid)
    effect, told = effect_of(grid, key, focus), [(key, focus)]
    verdict, against, price = [effect_sentence(grid, key, focus)], "", ""
    if effect:
        if both := _only_sometimes(grid, effect):
            verdict = both
        elif second := _second_topic(grid, effect):
            verb = "also give" if second[0] == key and effect.is_steady else "give"
            verdict.append(effect_sentence(grid, *second, verb))
            told.append(second)
        before, after = _from_base(grid, effect)
        against = _against(grid, effect, before, after) if effect.is_real else ""
        if key not in grid.circumstances:
            ends = [after] if effect.is_real else effect.line[:_MOST_PRICED]
            pairs = [(before, end) for end in ends if end is not before]
            changes = [(_step(grid, key, *pair), every_change(study, *pair)) for pair in pairs]
            price = price_of(study, changes, [each for _, each in told])
    is_drawn = effect and (len(grid.keys) > 1 or (grid.is_numeric(key) and len(told) == 1))
    return Page(
        verdict,
        of_sweep(grid, [each for _, each in told] + grid.focuses),
        figure_name(focus) if is_drawn else "",
        base=base_name(study),
        against=against,
        price=price,
        caveat=caveat(study, study.runs, [focus]),
        effects=further(grid, told),
    )
