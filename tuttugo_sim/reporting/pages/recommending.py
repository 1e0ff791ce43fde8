"""The page for a choice: one setting to print, or one for each table."""

from collections.abc import Sequence

from ...measure.wording import counted, listed
from ...store.records import Study
from ..findings.base_rules import base_name
from ..findings.caveats import caveat
from ..findings.changes import FAIRNESS, family
from ..findings.focuses import aimed_at, focuses
from ..findings.targets import target_finding, unmet
from ..phrases.amounts import goal_clause
from ..phrases.grammar import sentences, the
from ..phrases.keys import PLAYERS, key_words, setting_phrase, short_phrase, value_name, value_phrase, where_phrase
from ..phrases.policies import seat_name
from ..tables.exhibits import side_by_side
from .choices import (
    Choice,
    advice_for,
    changed_keys,
    choice_phrase,
    consequences,
    given_values,
    outcome,
    set_up_table,
    tables_phrase,
    why_not,
)
from .page import Page

_MOST_LISTED = 8
_MOST_FIGURES = 11
_MOST_SEATS = 6
_MOST_MISSES = 24


def nothing_found(study: Study, nearest: Choice, tried: int, is_open: bool = False) -> list[str]:
    """`is_open` if some settings could not be ruled out."""
    which = f"none of the {counted(tried, 'setting')} tried" if tried > 1 else "no setting tried"
    clearly = "clearly " if is_open or nearest.is_close else ""
    aim = {0: "can be recommended", 1: f"{clearly}meets the target"}.get(
        len(study.targets), f"{clearly}meets every target"
    )
    where = where_phrase(study, nearest.given)
    return [f"{which} {aim}", f"the nearest is {choice_phrase(study, nearest)}{where}, where {why_not(study, nearest)}"]


def misses(study: Study, choices: Sequence[Choice], told: int = 0) -> list[str]:
    """Each target that a nearest miss does not meet. Of those that the verdict has `told`, only advice is news."""
    return [
        target_finding(study, target, each.run, where=where)
        for each in choices[:_MOST_MISSES]
        for where in [f" with {choice_phrase(study, each)}{where_phrase(study, each.given)}"]
        for target in unmet(study, each.run)[0 if each.is_close else told :]
    ]


def one_choice(study: Study, choice: Choice, tried: int, is_open: bool = False) -> Page:
    run, base = choice.run, choice.base
    if choice.is_met:
        table = "" if PLAYERS in changed_keys(study, choice) else f",{where_phrase(study, {PLAYERS: run.players})},"
        every = f", and {goal_clause(study)}" if len(aimed_at(study)) > 2 else ""
        verdict = [advice_for(study, choice), f"then{table} {outcome(study, choice)}{every}"]
    else:
        verdict = nothing_found(study, choice, tried, is_open)
    runs = {base_name(study): base} if base and not choice.keeps_base else {}
    runs[base_name(study) if choice.keeps_base else "the change" if choice.is_met else "the nearest"] = run
    is_for_fairness = any(family(each) == FAIRNESS for each in aimed_at(study)) and run.players <= _MOST_SEATS
    seats = [study.focus("win_rate", seat + 1) for seat in range(run.players if is_for_fairness else 0)]
    shown = list(dict.fromkeys([*aimed_at(study), *seats, *focuses(study)[:3]]))[:_MOST_FIGURES]
    figures = side_by_side(study, runs, shown, "Before and after" if len(runs) > 1 else "What it gives")
    doubt = caveat(study, list(runs.values()), aimed_at(study))
    against, price = consequences(study, [choice], is_told=True)
    return Page(sentences(verdict), figures, "", base_name(study), against, price, doubt, misses(study, [choice], 1))


def what_to_use(study: Study, some: Sequence[Choice]) -> str:
    """As in "use 5 DD for three players and 3 for six". Where that would be long, the table has it."""
    keys, given = list(some[0].chosen), list(some[0].given)
    is_plain = len(keys) == len(given) == 1 and all(each.chosen[keys[0]] is not None for each in some)
    if len(some) > _MOST_LISTED or (len(some) > 1 and not is_plain):
        what = the(key_words(study, keys[0]).noun) if len(keys) == 1 else "the setting"
        return f"the table gives {what} to use in each case"

    def briefly(choice: Choice) -> str:
        where = f"{'for' if given == [PLAYERS] else 'with'} {short_phrase(study, given[0], choice.given[given[0]])}"
        return f"{value_name(study, keys[0], choice.chosen[keys[0]])} {where}"

    first = choice_phrase(study, some[0]) if keys[1:] else setting_phrase(study, some[0].chosen)
    where = where_phrase(study, some[0].given)
    seats = (f" for {seat_name(key.rpartition('.')[2])}" for key in keys)
    first += where.removesuffix(next((each for each in seats if first.endswith(each)), ""))  # said once
    return f"use {listed([first, *map(briefly, some[1:])])}"


def lack(study: Study, choices: Sequence[Choice]) -> str:
    """The cases for which nothing is recommended, if there are any."""
    missed = [each for each in choices if not each.is_met]
    if not missed:
        return ""
    clearly = "clearly " if any(each.is_close for each in missed) else ""
    where = tables_phrase(study, missed, choices)
    if not (key := study.aim.for_all):
        return f"nothing tried {clearly}works {where}"
    values = [value_phrase(study, key, value) for value in given_values(choices, key)]
    each_of = "both" if len(values) == 2 else "each of"
    return f"no one setting {clearly}suits {where.partition(' ')[2]} at {each_of} {listed(values, 4)}"


def for_tables(study: Study, choices: Sequence[Choice], verdict: Sequence[str]) -> Page:
    doubt = caveat(study, [run for each in choices for run in (each.run, each.base) if run], aimed_at(study))
    against, price = consequences(study, choices)
    table = set_up_table(study, choices)
    return Page(sentences(verdict), table, "", base_name(study), against, price, doubt, misses(study, choices))
