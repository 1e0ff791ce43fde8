"""Plain sentences about a search that has a [tune] table."""

from typing import Any, NamedTuple

from ..analysis.set_up import chosen_keys
from ..experiment.targets import MET, Target
from ..measure.metrics import SHARE
from ..measure.wording import capital, counted, estimate_text, listed, setting_text, typed
from ..store.records import RunRecord, Study
from .phrases.amounts import estimate_of
from .target_findings import target_finding, undefined_text

_MOST_RIVALS = 6
_MOST_ROWS = 24


class _Row(NamedTuple):
    """The answer for one value of `for_each`: a run for each value of `for_all`."""

    runs: list[RunRecord]
    search: dict[str, Any]

    @property
    def is_met(self) -> bool:
        return all(run.met for run in self.runs)


def _rows(study: Study) -> list[_Row]:
    size = len(study.runs) // len(answers := study.search["answers"])
    return [_Row(study.runs[place * size : (place + 1) * size], each) for place, each in enumerate(answers)]


def _choice(study: Study, row: _Row) -> str:
    return setting_text(chosen_keys(row.runs[0].setting, study.aim)) or "the base rules"


def _where(study: Study, row: _Row, sentence: str) -> str:
    key = study.aim.for_each
    return f"With {key} = {typed(row.runs[0].setting[key])}, {sentence}" if key else capital(sentence)


def _asked(study: Study) -> str:
    aim, targets = study.aim, listed(target.text for target in study.targets)
    every = f" every value of {aim.for_all}" if aim.for_all else ""
    if not aim.objective:
        return f"the smallest change that gives {targets}{every and f' at{every}'}"
    among = f", among those with {targets}{every and ' throughout'}" if targets else ""
    return f"the setting with {aim.objective.text}{every and f' at its worst over{every}'}{among}"


def _opening(study: Study, rows: list[_Row]) -> str:
    key, met = study.aim.for_each, [row for row in rows if row.is_met]
    if not key:
        return (
            f"{capital(_choice(study, rows[0]))} is {_asked(study)}."
            if met
            else f"Nothing was found that is {_asked(study)}."
        )
    values = [typed(row.runs[0].setting[key]) for row in rows if not row.is_met]
    missing = f" Nothing was found for {key} = {listed(values, 12, 'or')}." if values else ""
    return f"For each value of {key}, the table gives {_asked(study)}.{missing}"


def _objective(study: Study, row: _Row) -> str:
    if not (objective := study.aim.objective):
        return ""
    worst = max(row.runs, key=lambda run: objective.cost(estimate_of(run, objective.focus)))
    figure = estimate_text(estimate_of(worst, objective.focus), objective.focus.metric.unit)
    key = study.aim.for_all
    at = f" at worst, with {key} = {typed(worst.setting[key])}" if key else ""
    told, alike = f" Its {objective.focus.label} is {figure}{at}.", row.search["alike"]
    if row.search["is_level"]:
        rivals = "every setting that can meet the targets" if study.targets else "every setting"
        return (
            f"{told} That is the same for {rivals}, or too close to matter, so this is the one nearest the base rules."
        )
    named = row.search["rivals"][:_MOST_RIVALS]
    more = f"; and {alike - len(named):,} more" if alike > len(named) else ""
    return f"{told} These games cannot tell it from {'; '.join(named)}{more}." if named else told


def _missed(study: Study, run: RunRecord) -> list[str]:
    unmet = [target for target in study.targets if target.verdict(run.figures) != MET]
    if not unmet and (objective := study.aim.objective):
        anything = Target(objective.focus)
        if anything.is_undefined(run.figures):
            return [f"Its {objective.focus.label} is {undefined_text(run, objective.focus)}."]
        if anything.verdict(run.figures) != MET or not study.targets:
            cut_off = estimate_text(run.figures.get("unfinished"), SHARE)
            return [f"Its {objective.focus.label} leaves out the {cut_off} of games that never finished."]
    unmet = unmet or [min(study.targets, key=lambda target: target.room(run.figures))]
    return [target_finding(study, target, run) for target in unmet]


def _finding(study: Study, row: _Row) -> str:
    if row.is_met:
        take = _where(study, row, f"take {_choice(study, row)}.") if study.aim.for_each else ""
        return (take + _objective(study, row)).strip()
    key, misses = study.aim.for_all, [run for run in row.runs if not run.met]
    why = [
        (f"With {key} = {typed(run.setting[key])}: " if key else "") + " ".join(_missed(study, run)) for run in misses
    ]
    return _where(study, row, f"the nearest miss is {_choice(study, row)}. {' '.join(why[:3])}")


def of_set_up(study: Study) -> list[str]:
    rows, search = _rows(study), study.search
    alone = [target_finding(study, t, study.runs[0]) for t in study.targets if len(study.runs) == 1 and rows[0].is_met]
    tried = f"The search tried {search['tried']:,} of {counted(search['settings'], 'setting')}."
    return [_opening(study, rows), *filter(None, (_finding(study, row) for row in rows[:_MOST_ROWS])), *alone, tried]
