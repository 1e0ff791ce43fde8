"""The page for what is recommended: one setting to print, or one for each case."""

from collections.abc import Sequence

from ...base.containers import distinct
from ...base.rules import PLAYERS
from ...measure.metrics import ON_TIME
from ...measure.wording import listed
from ...store.records import Study
from ..findings.base_rules import base_name, what_differs
from ..findings.caveats import caveat
from ..findings.changes import every_change, largest, price_of, real_change
from ..findings.subjects import aimed_at, subjects
from ..findings.targets import goal_clause, target_finding, unmet
from ..phrases.grammar import leading, sentences
from ..phrases.keys import (
    in_sentence,
    key_heading,
    key_noun,
    preposition,
    setting_phrase,
    value_name,
    value_phrase,
    where_phrase,
)
from ..phrases.quantities import FAIRNESS, StudyQuantity
from ..tables.exhibits import exhibit, side_by_side, targets_note
from ..tables.text_table import TextTable
from .choices import Choice, base_phrase, cases_phrase, given_values, why_not
from .page import Page

_MOST_LISTED = 8
_MOST_FIGURES = 11
_MOST_SEATS = 6
_MOST_MISSES = 24


def nothing_found(study: Study, nearest: Choice, is_open: bool = False) -> list[str]:
    """The verdict if nothing is recommended. It `is_open` if some settings could not be ruled out."""
    tried = study.search.tried if study.search else len(study.runs)
    which = f"none of the {tried:,} settings tried" if tried > 1 else "no setting tried"
    aim = "can be recommended"
    if study.targets:
        clearly = "clearly " if is_open or nearest.is_close else ""
        aim = f"{clearly}meets every target"
    return [f"{which} {aim}", f"the nearest is {nearest.phrase}{nearest.where}, where {why_not(study, nearest.run)}"]


def what_to_use(study: Study, some: Sequence[Choice]) -> str:
    """As in "use 5 DD for three players and 3 for six". Where that would be long, the table has it."""
    first, *others = some
    if not others:
        return f"use {first.phrase}{first.where}"
    is_plain = len(first.chosen) == len(first.given) == 1 and all(None not in each.chosen.values() for each in some)
    if len(some) > _MOST_LISTED or not is_plain:
        return "the table gives the setting to use in each case"
    (key,), (case,) = first.chosen, first.given
    parts = [setting_phrase(study, first.chosen) + first.where]
    for each in others:
        value, given = value_name(study, key, each.chosen[key]), in_sentence(study, case, each.given[case])
        parts.append(f"{value} {preposition(case)} {given}")
    return f"use {listed(parts)}"


def lack(study: Study, choices: Sequence[Choice]) -> str:
    """The cases for which nothing is recommended, if there are any."""
    missed, key = [each for each in choices if not each.is_met], study.aim.for_all
    if not missed:
        return ""
    clearly = "clearly " if any(each.is_close for each in missed) else ""
    where = cases_phrase(missed, choices)
    if not key:
        return f"nothing tried {clearly}works {where}"
    values = [value_phrase(study, key, value) for value in given_values(choices, key)]
    each_of = "both" if len(values) == 2 else "each of"
    return f"no one setting {clearly}suits {where.partition(' ')[2]} at {each_of} {listed(values, 4)}"


def _consequences(study: Study, changed: Sequence[Choice]) -> tuple[str, str]:
    """What the choices that change the base rules do, and their price."""
    known = [(each, each.base) for each in changed if each.base]
    if not known:
        return f"they were not played beside {changed[0].phrase}, so its price is unknown", ""
    aims = aimed_at(study)
    gains = [real_change(aims[0], base, each.run) for each, base in known]
    gain = largest(gains)
    shown, base = known[gains.index(gain)]
    against = leading(shown.where) + what_differs(study, base, shown.run)
    kept = [key_noun(study, key) for key in shown.chosen if key not in shown.changed and "." not in key]
    if kept:
        against += f", with no change to {listed(kept, 3, 'or')}"
    if gain and shown.given:  # the verdict on a single choice has it already
        against += f"; then {gain.instead}"
    return against, price_of(((each.where, every_change(study, base, each.run)) for each, base in known), aims)


def _page(study: Study, choices: Sequence[Choice], verdict: Sequence[str], table: TextTable) -> Page:
    runs = distinct(run for each in choices for run in (each.run, each.base) if run)
    page = Page(sentences(verdict), table, base=base_name(study), caveat=caveat(study, list(runs), aimed_at(study)))
    changed = [each for each in choices if each.is_met and not each.keeps_base]
    if changed:
        page.against, page.price = _consequences(study, changed)
    for each in choices[:_MOST_MISSES]:
        for target in unmet(study, each.run):
            page.more.append(target_finding(study, target, each.run, f" with {each.phrase}{each.where}"))
    return page


def one_choice(study: Study, choice: Choice, is_open: bool = False) -> Page:
    """The page for a study that has one case. It `is_open` if some settings could not be ruled out."""
    run, aims = choice.run, aimed_at(study)
    if choice.is_met:
        table = "" if PLAYERS in choice.changed else f",{where_phrase(study, {PLAYERS: run.players})},"
        every = f", and {goal_clause(study)}" if len(aims) > 2 else ""
        verdict = [choice.advice, f"then{table} {choice.outcome}{every}"]
    else:
        verdict = nothing_found(study, choice, is_open)
    runs = {base_name(study): choice.base} if choice.base else {}
    if not choice.keeps_base:
        runs["the change" if choice.is_met else "the nearest"] = run
    if any(each.family == FAIRNESS for each in aims) and run.players <= _MOST_SEATS:
        aims += [StudyQuantity(study, "win_rate", seat + 1) for seat in range(run.players)]
    shown = distinct(aims + subjects(study)[:3])[:_MOST_FIGURES]
    return _page(study, [choice], verdict, side_by_side(study, runs, shown, "What it gives"))


def _cell_to_use(study: Study, choice: Choice) -> str:
    name, alike = choice.phrase, []
    if len(choice.chosen) == 1:
        ((key, value),) = choice.chosen.items()
        if value is not None:
            name = value_name(study, key, value)
        alike = [value_name(study, key, each[key]) for each in choice.found.rivals if each[key] is not None]
    if not choice.is_met:
        return f"{name}, but too close to call" if choice.is_close else f"none fits (nearest: {name})"
    if alike and not choice.found.is_level:
        name += f" (or {listed(alike, 3, 'or')})"
    return f"keep {name}" if choice.is_kept else name


def case_by_case(study: Study, choices: Sequence[Choice], verdict: Sequence[str]) -> Page:
    """The page with the set-up table: what to use in each case, what that gives, and what the base rules give."""
    given, keys, aims = choices[0].given, list(choices[0].chosen), aimed_at(study)[:2]
    if any(each.name == ON_TIME for each in aims):
        aims.append(StudyQuantity(study, "minutes"))
    columns = []
    for key in given:
        columns.append([key_heading(study, key), *(value_name(study, key, each.given[key]) for each in choices)])
    what = key_heading(study, keys[0]) if len(keys) == 1 else "what"
    cells = [_cell_to_use(study, each) for each in choices]
    columns.append([f"{what} to use", *cells])
    columns += [quantity.column([each.run for each in choices]) for quantity in distinct(aims)]
    bases = [each.base for each in choices]
    if any(bases):
        columns.append(aims[0].column(bases, f" with {base_phrase(study, keys)}"))
    table = exhibit("The set-up table", columns, targets_note(study), len(given) + 1)
    if any(" (or " in cell for cell in cells):
        table.notes = [*table.notes, "A value in brackets does as well, as far as these games show."]
    return _page(study, choices, verdict, table)
