"""Which settings fit the targets?"""

from dataclasses import replace

import numpy as np

from ....experiment.goals.targets import CLOSE, MET, Target, total_shortfall
from ....experiment.sweep.keys import VARIANT
from ....measure.wording import counted, listed
from ...findings.caveats import caveat
from ...findings.sweep_grid import SweepGrid, aimed_at, focuses
from ...findings.targets import unmet
from ...phrases.amounts import goal_clause, metric_words
from ...phrases.grammar import sentence
from ...phrases.keys import PLAYERS, key_heading, setting_phrase, values_phrase, where_phrase
from ...tables.exhibits import by_value, footnotes, value_label
from ...tables.text_table import TextTable
from .. import choices as chosen
from ..choices import Choice, base_phrase, choice_of, choice_phrase, is_one_setting, recommended, tables_phrase
from ..page import Finding, Page
from ..recommending import for_tables, lack, nothing_found, one_choice, what_to_use
from .further import figure_name, further


class _Fits:
    """A sweep's recommendations, and the verdict on each of its runs."""

    def __init__(self, grid: SweepGrid) -> None:
        self.grid, self.study = grid, grid.study
        self.choices = recommended(self.study)
        self.given = list(self.choices[0].given)
        self.keys = [key for key in grid.keys if key not in self.given]
        self.verdicts = np.array([self.study.verdict(run) for run in self.study.runs])

    def shortfall(self, number: int) -> tuple[bool, float]:
        return self.verdicts[number] != CLOSE, total_shortfall(self.study.targets, self.grid.run(number).figures)

    def having(self, verdict: str) -> list[int]:
        return np.flatnonzero(self.verdicts == verdict).tolist()


def _settings_phrase(grid: SweepGrid, numbers: list[int]) -> str:
    """With its preposition."""
    study, key = grid.study, grid.keys[0]
    if len(grid.keys) > 1:
        return listed((where_phrase(study, grid.apart_from(grid.run(each))).strip() for each in numbers), 4, "or")
    values = [grid.run(each).setting[key] for each in numbers]
    return f"{'for' if key == PLAYERS else 'with'} {values_phrase(study, key, values, grid.axes[key])}"


def _goal_only(fits: _Fits, where: str, is_all: bool, is_open: bool) -> str:
    extent = "" if is_all else "at least " if is_open else "only "
    return f"{goal_clause(fits.study)} {extent}{where}"


def _along_one_key(fits: _Fits, choice: Choice) -> Page:
    study, grid, (key,), met = fits.study, fits.grid, fits.keys, fits.having(MET)
    page = one_choice(study, choice, len(study.runs))
    if met and choice.is_met:
        is_open = bool(fits.having(CLOSE) or choice.run in study.extra_runs)  # base rules that the grid lacks
        extent = _goal_only(fits, _settings_phrase(grid, met), len(met) == len(study.runs), is_open)
        page = replace(page, verdict=[sentence(extent), _advice(fits, choice)])
    if met and key in grid.circumstances:
        page = replace(page, against="", price="")
    exhibit = by_value(grid, key, study.runs, [*aimed_at(study), *focuses(study)])
    is_drawn = grid.is_numeric(key) and len(study.targets) == 1 and aimed_at(study)[0] in focuses(study)
    figure = figure_name(aimed_at(study)[0]) if is_drawn else ""
    return replace(page, exhibit=exhibit, figure=figure, caveat=caveat(study, study.runs, aimed_at(study)))


def _advice(fits: _Fits, choice: Choice) -> str:
    study, (key,) = fits.study, fits.keys
    if key not in fits.grid.circumstances:
        verb = "keep" if choice.keeps_base else "the smallest change is to"
        return sentence(f"{verb} {choice_phrase(study, choice)}, where {chosen.outcome(study, choice)}")
    if not (others := [number for number, verdict in enumerate(fits.verdicts) if verdict != MET]):
        return sentence(f"with {setting_phrase(study, choice.chosen)} {chosen.outcome(study, choice)}")
    miss = choice_of(study, fits.grid.run(min(others, key=fits.shortfall)), {})
    return sentence(f"with {setting_phrase(study, miss.chosen)} {chosen.why_not(study, miss)}")


def _by_variant(fits: _Fits, taken: Choice) -> TextTable:
    study, grid, rows = fits.study, fits.grid, []
    for variant in grid.axes[VARIANT]:
        runs = [run for run in study.runs if run.setting[VARIANT] == variant]
        tables = [choice_of(study, run, {key: run.setting[key] for key in fits.given}) for run in runs]
        met, missed = [each for each in tables if each.is_met], dict[Target, None]()
        for each in tables:
            missed |= dict.fromkeys(unmet(study, each.run))
        nouns = (metric_words(study, target.focus).noun for target in study.targets if target in missed)
        name = value_label(grid, VARIANT, variant)
        rows.append([name, tables_phrase(study, met, tables) if met else "never", listed(nouns, 5)])
    marked = tuple(n for n, name in enumerate(grid.axes[VARIANT]) if name == taken.run.setting[VARIANT])
    header = [key_heading(study, VARIANT), "meets every target", "falls short on"]
    return TextTable("Where each variant fits", header, rows, footnotes(study, rows, True), 3, marked)


def _for_each_table(fits: _Fits) -> Page:
    study, tables = fits.study, fits.choices
    usual = base_phrase(study, fits.keys)
    kept = [each for each in tables if each.is_met and each.keeps_base]
    is_open = any(each.base and study.verdict(each.base) == CLOSE for each in tables)
    everywhere = all(each.is_met for each in tables) and is_one_setting(tables)
    as_printed = (
        f"with {usual}, {_goal_only(fits, tables_phrase(study, kept, tables), kept == tables, is_open)}" if kept else ""
    )
    if not any(each.is_met for each in tables):
        nearest = min(tables, key=lambda each: total_shortfall(study.targets, each.run.figures))
        verdict = nothing_found(study, nearest, len(study.runs))
    elif len(kept) == len(tables):
        verdict = [f"keep {usual}", f"then {goal_clause(study)} {tables_phrase(study, tables, tables)}"]
    elif everywhere:
        verdict = [f"play with {choice_phrase(study, tables[0])}"]
        first = f", and {chosen.reached(study, tables)}" if len(study.targets) > 2 else ""
        verdict.append(f"then {goal_clause(study)} {tables_phrase(study, tables, tables)}{first}")
    else:
        changed = [each for each in tables if each.is_met and not each.keeps_base]
        advice = "; ".join(filter(None, [what_to_use(study, changed) if changed else "", lack(study, tables)]))
        verdict = [as_printed, advice] if kept else [advice, f"then {goal_clause(study)}"]
    page = for_tables(study, tables, verdict)
    return replace(page, exhibit=_by_variant(fits, tables[0])) if fits.keys == [VARIANT] and everywhere else page


def _counts(fits: _Fits) -> list[Finding]:
    grid, met, close = fits.grid, fits.having(MET), fits.having(CLOSE)
    count = f"{len(met):,} of the {counted(len(fits.verdicts), 'setting')} tried {'meets' if len(met) == 1 else 'meet'}"
    found = (
        [sentence(f"{count} {'every' if len(fits.study.targets) > 1 else 'the'} target")]
        if met and grid.keys[1:]
        else []
    )
    luck = "Among many settings some are lucky, so a verdict needs more room than one interval gives."
    found += [f"It is too close to call {_settings_phrase(grid, close)}. {luck}"] if close else []
    return list(map(Finding, found))


def page(grid: SweepGrid) -> Page:
    fits = _Fits(grid)
    if fits.given:
        found = _for_each_table(fits)
    elif len(fits.keys) == 1:
        found = _along_one_key(fits, fits.choices[0])
    else:
        found = one_choice(fits.study, fits.choices[0], len(fits.study.runs))
    return replace(found, more=[*_counts(fits), *found.more, *further(grid)])
