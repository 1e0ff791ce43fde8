"""Which settings fit the targets?"""

from dataclasses import replace

from ....experiment.goals.targets import CLOSE, MET, total_shortfall
from ....experiment.sweep.keys import VARIANT
from ....measure.wording import counted, listed
from ....store.records import RunRecord, Study
from ...findings.caveats import caveat
from ...findings.focuses import aimed_at
from ...findings.sweep_grid import SweepGrid
from ...findings.targets import unmet
from ...phrases.amounts import goal_clause, metric_words
from ...phrases.grammar import sentences
from ...phrases.keys import PLAYERS, setting_phrase
from ...tables.exhibits import exhibit, of_sweep, targets_note
from ...tables.text_table import TextTable
from ..choices import (
    Choice,
    base_phrase,
    choice_of,
    choice_phrase,
    is_one_setting,
    outcome,
    reached,
    recommended,
    tables_phrase,
    why_not,
)
from ..page import Page
from ..recommending import for_tables, lack, nothing_found, one_choice, what_to_use
from .further import figure_name, further


def _having(study: Study, verdict: str) -> list[RunRecord]:
    return [run for run in study.runs if study.verdict(run) == verdict]


def _settings_phrase(grid: SweepGrid, runs: list[RunRecord]) -> str:
    """With its preposition."""
    key, *others = grid.keys
    if others:
        return listed((grid.where(run).strip() for run in runs), 4, "or")
    return f"{'for' if key == PLAYERS else 'with'} {grid.values_phrase(key, runs)}"


def _goal_only(study: Study, where: str, is_all: bool, is_open: bool) -> str:
    extent = "" if is_all else "at least " if is_open else "only "
    return f"{goal_clause(study)} {extent}{where}"


def _along_one_key(grid: SweepGrid, choice: Choice) -> Page:
    study, (key,) = grid.study, grid.keys
    met, aims = _having(study, MET), aimed_at(study)
    page = one_choice(study, choice, len(study.runs))
    if met and choice.is_met:
        is_open = bool(_having(study, CLOSE) or choice.run in study.extra_runs)  # base rules that the grid lacks
        extent = _goal_only(study, _settings_phrase(grid, met), met == study.runs, is_open)
        page = replace(page, verdict=sentences([extent, _advice(grid, choice)]))
    if met and key in grid.circumstances:
        page = replace(page, against="", price="")
    is_drawn = grid.is_numeric(key) and len(study.targets) == 1 and aims[0] in grid.focuses
    return replace(
        page,
        exhibit=of_sweep(grid, aims + grid.focuses),
        figure=figure_name(aims[0]) if is_drawn else "",
        caveat=caveat(study, study.runs, aims),
    )


def _advice(grid: SweepGrid, choice: Choice) -> str:
    study = grid.study
    if grid.keys[0] not in grid.circumstances:
        verb = "keep" if choice.keeps_base else "the smallest change is to"
        return f"{verb} {choice_phrase(study, choice)}, where {outcome(study, choice)}"
    others = _having(study, CLOSE) or [run for run in study.runs if study.verdict(run) != MET]
    if not others:
        return f"with {setting_phrase(study, choice.chosen)} {outcome(study, choice)}"
    miss = choice_of(study, min(others, key=lambda run: total_shortfall(study.targets, run.figures)), {})
    return f"with {setting_phrase(study, miss.chosen)} {why_not(study, miss)}"


def _by_variant(grid: SweepGrid, taken: Choice) -> TextTable:
    study = grid.study
    lines = grid.lines_along(VARIANT)
    fits, falls_short = ["meets every target"], ["falls short on"]
    for runs in zip(*lines, strict=True):
        tables = [choice_of(study, run, {key: run.setting[key] for key in taken.given}) for run in runs]
        met = [each for each in tables if each.is_met]
        missed = [target for run in runs for target in unmet(study, run)]
        fits.append(tables_phrase(study, met, tables) if met else "never")
        falls_short.append(
            listed((metric_words(study, each.focus).noun for each in study.targets if each in missed), 5)
        )
    names = ["variant", *grid.labels(VARIANT, lines[0])]
    marked = [place for place, name in enumerate(grid.axes[VARIANT]) if name == taken.run.setting[VARIANT]]
    return exhibit("Where each variant fits", [names, fits, falls_short], targets_note(study), 3, marked)


def _for_each_table(grid: SweepGrid, tables: list[Choice]) -> Page:
    study = grid.study
    keys = [key for key in grid.keys if key not in tables[0].given]
    usual = base_phrase(study, keys)
    kept = [each for each in tables if each.is_met and each.keeps_base]
    is_open = any(each.base and study.verdict(each.base) == CLOSE for each in tables)
    everywhere = all(each.is_met for each in tables) and is_one_setting(tables)
    as_printed = (
        f"with {usual}, {_goal_only(study, tables_phrase(study, kept, tables), kept == tables, is_open)}"
        if kept
        else ""
    )
    if not any(each.is_met for each in tables):
        nearest = min(tables, key=lambda each: total_shortfall(study.targets, each.run.figures))
        verdict = nothing_found(study, nearest, len(study.runs))
    elif len(kept) == len(tables):
        verdict = [f"keep {usual}", f"then {goal_clause(study)} {tables_phrase(study, tables, tables)}"]
    elif everywhere:
        verdict = [f"play with {choice_phrase(study, tables[0])}"]
        first = f", and {reached(study, tables)}" if len(study.targets) > 2 else ""
        verdict.append(f"then {goal_clause(study)} {tables_phrase(study, tables, tables)}{first}")
    else:
        changed = [each for each in tables if each.is_met and not each.keeps_base]
        advice = "; ".join(filter(None, [what_to_use(study, changed) if changed else "", lack(study, tables)]))
        verdict = [as_printed, advice] if kept else [advice, f"then {goal_clause(study)}"]
    page = for_tables(study, tables, verdict)
    return replace(page, exhibit=_by_variant(grid, tables[0])) if keys == [VARIANT] and everywhere else page


def _counts(grid: SweepGrid) -> list[str]:
    study = grid.study
    met, close = len(_having(study, MET)), _having(study, CLOSE)
    found = []
    if met and len(grid.keys) > 1:
        count = f"{met:,} of the {counted(len(study.runs), 'setting')} tried {'meets' if met == 1 else 'meet'}"
        found.append(f"{count} {'every' if len(study.targets) > 1 else 'the'} target.")
    if close:
        luck = "Among many settings some are lucky, so a verdict needs more room than one interval gives."
        found.append(f"It is too close to call {_settings_phrase(grid, close)}. {luck}")
    return found


def page(grid: SweepGrid) -> Page:
    """The page of a sweep that has targets."""
    choices = recommended(grid.study)
    if choices[0].given:
        found = _for_each_table(grid, choices)
    elif len(grid.keys) == 1:
        found = _along_one_key(grid, choices[0])
    else:
        found = one_choice(grid.study, choices[0], len(grid.study.runs))
    return replace(found, more=_counts(grid) + found.more, effects=further(grid))
