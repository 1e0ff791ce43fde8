"""Brings the results of earlier releases up to today's format as they are opened. No other code knows of them.

Format 1 had no recommendations. Its report worked them out, from the runs and from the base rules under "beside".
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base.version import RESULT_FORMAT
from ..engine.commands import command_line, command_words
from ..experiment.choosing import Option, case_keys, choose, distances, is_circumstance
from ..experiment.references import rule_value
from ..experiment.sweep.keys import VARIANT
from ..experiment.targets import MET, total_shortfall
from ..measure.wording import UNDEFINED
from .records import BASE_VARIANT, Recommendation, RunRecord, Study

_IN_THE_FOLDER = "  # in this report's folder"


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """The content of a result.json in today's shape, but for what `complete` works out from it."""
    if data["format"] == RESULT_FORMAT:
        return data
    added: dict[str, Any] = {"own_cards": [], "own_metrics": [], "recommendations": [], "quoted": []}
    for row in (*data["rows"], *(row for card in data.get("own_cards", []) for row in card["changes"])):
        _, (_, _, change, *_), _, verdict = row
        if verdict == "noise" and change is None:  # release 1.0.0
            row[3] = UNDEFINED
    for holder in (data, *data["examples"]):
        _upgrade_command(holder)
    search = data["search"]  # it served tournaments too
    return (added | data) | {
        "extra_runs": data.get("beside", []),
        "search": search if data["kind"] == "tune" else None,
        "entrants": search["entrants"] if data["kind"] == "tournament" else [],
        "is_ladder": search.get("ladder", False),
    }


def _upgrade_command(holder: dict[str, Any]) -> None:
    """A command was quoted for sh alone, and a comment said where to run it."""
    holder["command_in_folder"] = holder["command"].endswith(_IN_THE_FOLDER)
    if holder["command"]:
        holder["command"] = command_line(*command_words(holder["command"].removesuffix(_IN_THE_FOLDER)))


def experiment_file_of(study: Study, folder: Path) -> Path | None:
    """The file that a result was made from, if it can be found. Release 1.0.0 put no owner in the marker.

    Its command names the file from where it was run, which is mostly above the folder.
    """
    if study.kind in ("run", "solve"):
        return None
    with suppress(ValueError, OSError):
        _, name = command_words(study.command)
        for place in (*folder.resolve().parents, Path()):
            if (place / name).is_file():
                return place / name
    return None


def complete(study: Study, stored: dict[str, Any]) -> None:
    """Adds what a result of an earlier format did not store. Its runs and their figures stay as they are."""
    if stored["format"] == RESULT_FORMAT:
        return
    beside, study.extra_runs = study.extra_runs, []
    bases = [run for run in beside if list(run.setting) != study.columns]
    for run in beside:
        if list(run.setting) == study.columns:
            study.quoted.append(len(study.all_runs))
            study.extra_runs.append(run)
    if study.search:
        del study.search.meeting_each_target[len(study.targets) :]  # the objective was counted too
        study.recommendations = _of_search(study, stored["search"].get("answers"), bases)
    elif study.kind == "sweep" and study.targets and len(study.runs) > 1:
        study.recommendations = _of_sweep(study, bases)


def _add_base(study: Study, run: RunRecord, bases: list[RunRecord]) -> int | None:
    """Where the base rules in a run's circumstances are among all the runs. None if they were not played there."""
    for base in bases:
        if base.setting.items() <= run.setting.items() and _circumstances(study, base) == _circumstances(study, run):
            return _place_of(study, run, base)
    rules = study.base_rules.flat()
    for place, other in enumerate(study.runs):  # release 1.0.0 played no others
        changed = [key for key, value in study.rules_of(other).flat().items() if value != rules.get(key)]
        is_base = all(map(is_circumstance, changed)) and not other.house_rules
        if is_base and _circumstances(study, other) == _circumstances(study, run):
            return place
    return None


def _circumstances(study: Study, run: RunRecord) -> list[Any]:
    rules = {key: value for key, value in study.rules_of(run).flat().items() if is_circumstance(key)}
    return [rules, run.specs]


def _place_of(study: Study, run: RunRecord, base: RunRecord) -> int:
    """Base rules were stored under the given keys alone, and again even if they were among the runs."""
    for place, other in enumerate(study.all_runs):
        if (other.rules, other.specs, other.house_rules) == (base.rules, base.specs, base.house_rules):
            return place
    setting = {}
    for key, value in run.setting.items():
        if key in base.setting or is_circumstance(key):
            setting[key] = value
        elif key == VARIANT:
            setting[key] = BASE_VARIANT
        elif key.startswith("house_rule"):
            setting[key] = None
        else:
            setting[key] = rule_value(study.rules_of(base), key)
    study.extra_runs.append(replace(base, setting=setting))
    return len(study.all_runs) - 1


def _of_search(study: Study, answers: list[Any] | None, bases: list[RunRecord]) -> list[Recommendation]:
    """The runs of a search were one row for each of its "answers", or else its finalists, best first."""
    size = len(study.runs) // len(answers) if answers else 1
    found = []
    for row, answer in enumerate(answers or [{"rivals": [], "alike": 0, "is_level": False}]):
        places = range(row * size, (row + 1) * size)
        is_met = all(study.runs[place].met for place in places)
        base_places = [_add_base(study, study.runs[place], bases) for place in places]
        keeps_base = is_met and all(_is_needless(study, *pair) for pair in zip(places, base_places, strict=True))
        rivals = [each for each in answer["rivals"] if isinstance(each, dict)]
        for place, base in zip(places, base_places, strict=True):
            case = {key: study.runs[place].setting[key] for key in study.aim.given_keys}
            if keeps_base and base is not None and base != place:
                found.append(Recommendation(case, base, base, is_met))
            else:
                found.append(Recommendation(case, place, base, is_met, rivals, answer["alike"], answer["is_level"]))
    return found


def _is_needless(study: Study, place: int, base_place: int | None) -> bool:
    """Whether the base rules meet the targets too, and the search's pick is not shown to do better."""
    if base_place is None or study.verdict(study.all_runs[base_place]) != MET:
        return False
    objective = study.aim.objective
    if not objective:
        return True
    pick, base = (list(study.all_runs[each].figures) for each in (place, base_place))
    costs = [objective.cost(objective.focus.among(figures)[0].estimate) for figures in (pick, base)]
    return not (objective.focus.cut_off(base) or costs[0].clearly_beats(costs[1]))


def _of_sweep(study: Study, bases: list[RunRecord]) -> list[Recommendation]:
    """A sweep's reference is its run nearest the base rules, so nearness is measured from there."""
    varied = [key for key in study.columns if any(run.setting[key] != study.main.setting[key] for run in study.runs)]
    given = case_keys(varied, list(filter(is_circumstance, varied)))
    by_case: dict[str, list[int]] = {}
    distance = distances(((run.setting, study.main.setting) for run in study.runs), len(study.runs))
    for place, run in enumerate(study.runs):
        by_case.setdefault(repr([run.setting[key] for key in given]), []).append(place)
    for places in by_case.values():
        places.sort(key=distance.__getitem__)
    base_places = [_add_base(study, study.runs[places[0]], bases) for places in by_case.values()]
    cases = []
    for places, base in zip(by_case.values(), base_places, strict=True):
        options = {}
        for place in places if base is None else [base, *places]:
            run = study.all_runs[place]
            name = repr({key: value for key, value in run.setting.items() if key not in given})
            options[name] = Option(place, study.verdict(run), total_shortfall(study.targets, run.figures))
        cases.append(options)
    found = []
    for option, base in zip(choose(cases), base_places, strict=True):
        case = {key: study.all_runs[option.number].setting[key] for key in given}
        found.append(Recommendation(case, option.number, base, option.is_met))
    return found
