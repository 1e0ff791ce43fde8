"""Which settings fit the targets?"""

from dataclasses import replace
from typing import Any

import numpy as np

from ...analysis.beside import given_keys
from ...experiment.plan import VARIANT
from ...experiment.targets import CLOSE, MET, Target
from ...measure.wording import counted, listed
from ..caveats import caveat
from ..exhibits import by_value, footnotes, value_label
from ..grid import Grid
from ..lattice import Lattice, aimed_at, focuses
from ..page import Finding, Page
from ..phrases.amounts import goal_clause, metric_words
from ..phrases.grammar import sentence
from ..phrases.keys import PLAYERS, key_heading, setting_phrase, values_phrase, where_phrase
from ..verdicts import total_shortfall, unmet, verdict_of
from . import choices as chosen
from .choices import Choice, base_meets, base_phrase, choice_phrase, tables_phrase
from .further import figure_name, further
from .recommending import for_tables, lack, nothing_found, one_choice, what_to_use


class _Fits:
    """A row for each value of the given keys, and a column for each setting of the others, nearest first."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice, self.study = lattice, lattice.study
        given = [key for key in lattice.keys if key in given_keys(self.study)]
        self.given = given if given != lattice.keys else []
        self.keys = [key for key in lattice.keys if key not in self.given]
        places = [lattice.keys.index(key) for key in self.given]
        rows = np.moveaxis(lattice.numbers, places, range(len(places)))
        rows = rows.reshape(int(np.prod(rows.shape[: len(places)])), -1)
        self.numbers = rows[:, np.argsort(lattice.distances(self.keys)[rows[0]], kind="stable")]
        self.verdicts = np.array([verdict_of(self.study, run) for run in self.study.runs])

    def shortfall(self, number: int) -> tuple[bool, float]:
        return self.verdicts[number] != CLOSE, total_shortfall(self.study, self.lattice.run(number))

    def choice(self, row: Any, taken: int | None = None) -> Choice:
        """The base rules if they fit, or else the nearest setting that does, or else the nearest miss."""
        runs, met = [self.lattice.run(number) for number in row], row[self.verdicts[row] == MET]
        given = {
            key: value
            for key, value in runs[0].setting.items()
            if key in given_keys(self.study) and key not in self.keys
        }
        base = chosen.base_run(self.study, given, runs)
        number = row[taken] if taken is not None else met[0] if len(met) else min(row, key=self.shortfall)
        found = Choice(
            {key: given[key] for key in self.given}, base, self.lattice.run(number), str(self.verdicts[number])
        )
        if base and taken is None and base_meets(self.study, found) and not found.keeps_base:
            return chosen.with_base_kept(self.study, found)
        return found

    def having(self, verdict: str) -> list[int]:
        return np.flatnonzero(self.verdicts == verdict).tolist()


def _settings_phrase(lattice: Lattice, numbers: list[int]) -> str:
    """With its preposition."""
    study, key = lattice.study, lattice.keys[0]
    if len(lattice.keys) > 1:
        return listed((where_phrase(study, lattice.apart_from(lattice.run(each))).strip() for each in numbers), 4, "or")
    values = [lattice.run(each).setting[key] for each in numbers]
    return f"{'for' if key == PLAYERS else 'with'} {values_phrase(study, key, values, lattice.axes[key])}"


def _goal_only(fits: _Fits, where: str, is_all: bool, is_open: bool) -> str:
    extent = "" if is_all else "at least " if is_open else "only "
    return f"{goal_clause(fits.study)} {extent}{where}"


def _along_one_key(fits: _Fits, choice: Choice) -> Page:
    study, lattice, (key,), met = fits.study, fits.lattice, fits.keys, fits.having(MET)
    page = one_choice(study, choice, len(study.runs))
    if met:
        extent = _goal_only(fits, _settings_phrase(lattice, met), len(met) == len(study.runs), bool(fits.having(CLOSE)))
        page = replace(page, verdict=[sentence(extent), _advice(fits, choice)])
    if met and key in given_keys(study):
        page = replace(page, against="", price="")
    exhibit = by_value(lattice, key, study.runs, [*aimed_at(study), *focuses(study)])
    is_drawn = lattice.is_numeric(key) and len(study.targets) == 1 and aimed_at(study)[0] in focuses(study)
    figure = figure_name(aimed_at(study)[0]) if is_drawn else ""
    return replace(page, exhibit=exhibit, figure=figure, caveat=caveat(study, study.runs, aimed_at(study)))


def _advice(fits: _Fits, choice: Choice) -> str:
    study, (key,) = fits.study, fits.keys
    if key not in given_keys(study):
        verb = "keep" if choice.keeps_base else "the smallest change is to"
        return sentence(f"{verb} {choice_phrase(study, choice)}, where {chosen.outcome(study, choice)}")
    if not (others := [number for number, verdict in enumerate(fits.verdicts) if verdict != MET]):
        return sentence(f"with {setting_phrase(study, choice.chosen)} {chosen.outcome(study, choice)}")
    miss = Choice({}, None, fits.lattice.run(number := min(others, key=fits.shortfall)), str(fits.verdicts[number]))
    return sentence(f"with {setting_phrase(study, miss.chosen)} {chosen.why_not(study, miss)}")


def _by_variant(fits: _Fits, taken: Choice) -> Grid:
    study, lattice, rows = fits.study, fits.lattice, []
    for column in sorted(fits.numbers.T.tolist()):
        tables = [
            fits.choice(row, row.tolist().index(number)) for row, number in zip(fits.numbers, column, strict=True)
        ]
        met, missed = [each for each in tables if each.is_met], dict[Target, None]()
        for each in tables:
            missed |= dict.fromkeys(unmet(study, each.run))
        nouns = (metric_words(study, target.focus).noun for target in study.targets if target in missed)
        name = value_label(lattice, VARIANT, tables[0].run.setting[VARIANT])
        rows.append([name, tables_phrase(study, met, tables) if met else "never", listed(nouns, 5)])
    marked = tuple(n for n, name in enumerate(lattice.axes[VARIANT]) if name == taken.run.setting[VARIANT])
    header = [key_heading(study, VARIANT), "meets every target", "falls short on"]
    return Grid("Where each variant fits", header, rows, footnotes(study, rows, True), 3, marked)


def _for_each_table(fits: _Fits) -> Page:
    study, tables = fits.study, [fits.choice(row) for row in fits.numbers]
    usual, kept = base_phrase(study, fits.keys), [each for each in tables if each.is_met and each.keeps_base]
    is_open = any(each.base and verdict_of(study, each.base) == CLOSE for each in tables)
    everywhere = np.flatnonzero((fits.verdicts[fits.numbers] == MET).all(axis=0))
    as_printed = (
        f"with {usual}, {_goal_only(fits, tables_phrase(study, kept, tables), kept == tables, is_open)}" if kept else ""
    )
    if not any(each.is_met for each in tables):
        nearest = min(tables, key=lambda each: total_shortfall(study, each.run))
        verdict = nothing_found(study, nearest, len(study.runs))
    elif len(kept) == len(tables):
        verdict = [f"keep {usual}", f"then {goal_clause(study)} {tables_phrase(study, tables, tables)}"]
    elif len(everywhere):
        tables = [fits.choice(row, int(everywhere[0])) for row in fits.numbers]
        verdict = [f"play with {choice_phrase(study, tables[0])}"]
        first = f", and {chosen.reached(study, tables)}" if len(study.targets) > 2 else ""
        verdict.append(f"then {goal_clause(study)} {tables_phrase(study, tables, tables)}{first}")
    else:
        changed = [each for each in tables if each.is_met and not each.keeps_base]
        advice = "; ".join(filter(None, [what_to_use(study, changed) if changed else "", lack(study, tables)]))
        verdict = [as_printed, advice] if kept else [advice, f"then {goal_clause(study)}"]
    page = for_tables(study, tables, verdict)
    return replace(page, exhibit=_by_variant(fits, tables[0])) if fits.keys == [VARIANT] and len(everywhere) else page


def _counts(fits: _Fits) -> list[Finding]:
    lattice, met, close = fits.lattice, fits.having(MET), fits.having(CLOSE)
    count = f"{len(met):,} of the {counted(len(fits.verdicts), 'setting')} tried {'meets' if len(met) == 1 else 'meet'}"
    found = (
        [sentence(f"{count} {'every' if len(fits.study.targets) > 1 else 'the'} target")]
        if met and lattice.keys[1:]
        else []
    )
    luck = "Among many settings some are lucky, so a verdict needs more room than one interval gives."
    found += [f"It is too close to call {_settings_phrase(lattice, close)}. {luck}"] if close else []
    return list(map(Finding, found))


def page(lattice: Lattice) -> Page:
    fits = _Fits(lattice)
    if fits.given:
        found = _for_each_table(fits)
    elif len(fits.keys) == 1:
        found = _along_one_key(fits, fits.choice(fits.numbers[0]))
    else:
        found = one_choice(fits.study, fits.choice(fits.numbers[0]), len(fits.study.runs))
    return replace(found, more=[*_counts(fits), *found.more, *further(lattice)])
