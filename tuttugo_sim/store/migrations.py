"""Brings the results of earlier releases up to today's format as they are opened. No other code knows of them.

Format 1 had no recommendations. Its report worked them out, from the runs and from the base rules under "beside".
Its notes and its labels were text alone, which is parsed here.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base.progress import WARNING
from ..base.version import RESULT_FORMAT
from ..engine.definition.descriptor import Note
from ..engine.jobs.commands import command_line, command_words
from ..experiment.goals.choosing import Option, case_keys, choose, distances, is_circumstance
from ..experiment.goals.targets import MET, total_shortfall
from ..experiment.references import rule_value
from ..experiment.sweep.keys import HOUSE_RULES, POLICIES, VARIANT, RuleKey, parse_key
from ..measure.wording import UNDEFINED
from ..plugins.edits import Fingerprints
from .records import BASE_VARIANT, PluginRecord, Recommendation, RunRecord, Study
from .tally_store import TALLY_FILE

_IN_THE_FOLDER = "  # in this report's folder"
_LABEL = re.compile(r"^(?:(\d+|last|others)=)?(.*?)(?:\((\w+=.*)\))?(?: #(\d+))?\Z", re.S)
_JOINTS = {POLICIES: " v ", "seats": " v ", HOUSE_RULES: " + "}  # between the labels in a setting


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """The content of a result.json in today's shape, but for what `complete` works out from it."""
    if data["format"] == RESULT_FORMAT:
        return data
    for key in ("own_cards", "own_metrics", "beside", "recommendations", "quoted", "warnings"):
        data.setdefault(key, [])
    for row in (*data["rows"], *(row for card in data["own_cards"] for row in card["changes"])):
        _, (_, _, change, *_), _, verdict = row
        if verdict == "noise" and change is None:  # release 1.0.0
            row[3] = UNDEFINED
    for holder in (data, *data["examples"]):
        _upgrade_command(holder)
    search = data["search"]  # it served tournaments too
    fingerprints = _fingerprints(data)
    _upgrade_texts(data, fingerprints)
    return data | {
        "fingerprints": fingerprints,
        "own_metrics": [record[:4] for record in data["own_metrics"]],
        "extra_runs": data["beside"],
        "search": search if data["kind"] == "tune" else None,
        "entrants": search["entrants"] if data["kind"] == "tournament" else [],
        "is_ladder": search.get("ladder", False),
    }


def _fingerprints(data: dict[str, Any]) -> dict[str, list[str]]:
    """Only own metrics had one, as the last item of their record. The code of the other plugins is unknown."""
    found: dict[str, list[str]] = {}
    for name, _, _, _, code in data["own_metrics"]:
        found.setdefault(f"own metric {name}", []).append(f"{code} format 1")
    for run in data["runs"]:
        house_rules = [spec for _, spec, _, _ in run.get("house_rules", [])]
        for noun, specs in (("policy", run["specs"]), ("house rule", house_rules)):
            for spec in specs:
                file, _, name = spec.partition("(")[0].rpartition(":")
                if file:
                    found[f"{noun} {name}"] = ["unknown format 1"]
    return found


def _upgrade_texts(data: dict[str, Any], fingerprints: Fingerprints) -> None:
    """Parses the notes and the labels of the runs, and adds the study's `labels`."""
    runs = data["runs"] + data["beside"]
    search = data["search"]
    rivals = [rival for answer in search.get("answers") or [] for rival in answer["rivals"] if isinstance(rival, dict)]
    labels = data["labels"] = {name: [_plugin(name, fingerprints)] for name in search.get("entrants", [])}
    for setting in [run["setting"] for run in runs] + rivals:
        for key in _JOINTS.keys() & setting.keys():
            labels[setting[key]] = [_plugin(label, fingerprints) for label in setting[key].split(_JOINTS[key])]
    for run in runs:
        run["notes"] = list(map(_note, run["notes"]))
        run["lineup"] = [_plugin(label, fingerprints) for label in run["policies"]]
        for rule in run.get("house_rules", []):
            rule[0] = _plugin(rule[0], fingerprints)


def _plugin(label: str, fingerprints: Fingerprints) -> PluginRecord:
    place, name, inside, copy = _LABEL.findall(label)[0]
    _, *pieces = re.split(r"(?:^|, )(\w+)=", inside)
    given = dict(zip(pieces[::2], pieces[1::2], strict=True))
    for key, text in given.items():
        with suppress(ValueError):  # a word has no quotes
            given[key] = json.loads(text)
    return PluginRecord(label, name, given, f"policy {name}" in fingerprints, place, int(copy or 1))


def _note(text: str) -> Note:
    kind = "too few games" if text.startswith("Too few games") else re.sub(r"[\d,.]", "", text)
    incomplete = re.findall(r"(\w+) leaves out \d", text)
    return Note(text.removeprefix(WARNING), kind, text.startswith(WARNING), tuple(incomplete))


def _upgrade_command(holder: dict[str, Any]) -> None:
    """A command was quoted for sh alone, and a comment said where to run it."""
    holder["command_in_folder"] = holder["command"].endswith(_IN_THE_FOLDER)
    if holder["command"]:
        holder["command"] = command_line(*command_words(holder["command"].removesuffix(_IN_THE_FOLDER)))


def experiment_file_of(study: Study, folder: Path, presumed: Path | None) -> Path | None:
    """The file that a result was made from, or `presumed` if it may have had one that cannot be found.

    Release 1.0.0 put no owner in the marker. The command names the file from where it was run, mostly above the folder.
    """
    if study.kind in ("run", "solve", "compare"):
        return None
    with suppress(ValueError, OSError):
        _, name = command_words(study.command)
        for place in (*folder.resolve().parents, Path()):
            if (place / name).is_file():
                return place / name
    return presumed


def complete(study: Study, stored: dict[str, Any]) -> None:
    """Adds what a result of an earlier format did not store. Its runs and their figures stay as they are."""
    if stored["format"] == RESULT_FORMAT:
        return
    # Release 1.0.0 had no tallies.json, and named each run's tally file in result.json.
    study.used.update(filter(TALLY_FILE.fullmatch, (run.tally_file for run in study.runs)))
    bases = _Bases(study, [run for run in study.extra_runs if list(run.setting) != study.columns])
    study.extra_runs = [run for run in study.extra_runs if list(run.setting) == study.columns]
    study.quoted = list(range(len(study.runs), len(study.all_runs)))
    if study.search:
        del study.search.meeting_each_target[len(study.targets) :]  # the objective was counted too
        study.recommendations = _of_search(study, stored["search"].get("answers"), bases)
    elif study.kind == "sweep" and study.targets and len(study.runs) > 1:
        study.recommendations = _of_sweep(study, bases)


class _Bases:
    """The base rules of an old result: those under "beside", or else its own runs that change no rule.

    Those under "beside" were named by the given keys alone, and could be for another table or other players.
    """

    def __init__(self, study: Study, beside: list[RunRecord]) -> None:
        self._study = study
        self._beside = beside
        self._own: dict[str, int] = {}  # places, by circumstances
        for place, run in enumerate(study.runs):
            if not run.house_rules and all(map(is_circumstance, study.rules_of(run).differences(study.base_rules))):
                self._own.setdefault(self._circumstances(run), place)

    def place_for(self, run: RunRecord) -> int | None:
        """Where the base rules in a run's circumstances are among all the runs. None if they were not played."""
        circumstances = self._circumstances(run)
        for base in self._beside:
            if base.setting.items() <= run.setting.items() and self._circumstances(base) == circumstances:
                return self._add(base, run)
        return self._own.get(circumstances)

    def _circumstances(self, run: RunRecord) -> str:
        rules = self._study.rules_of(run).flat()
        return repr([run.specs, *(value for key, value in rules.items() if is_circumstance(key))])

    def _add(self, base: RunRecord, run: RunRecord) -> int:
        study = self._study
        for place, other in enumerate(study.all_runs):
            if (other.rules, other.specs, other.house_rules) == (base.rules, base.specs, base.house_rules):
                return place
        setting = {}
        for key, value in run.setting.items():
            if key in base.setting or is_circumstance(key):
                setting[key] = value
            elif isinstance(parse_key(key), RuleKey):
                setting[key] = rule_value(study.rules_of(base), key)
            else:
                setting[key] = BASE_VARIANT if key == VARIANT else None
        study.extra_runs.append(replace(base, setting=setting))
        return len(study.all_runs) - 1


def _of_search(study: Study, answers: list[Any] | None, bases: _Bases) -> list[Recommendation]:
    """The runs of a search were one row for each of its "answers", or else its finalists, best first."""
    size = len(study.runs) // len(answers) if answers else 1
    found = []
    for row, answer in enumerate(answers or [{"rivals": [], "alike": 0, "is_level": False}]):
        places = range(row * size, (row + 1) * size)
        is_met = all(study.runs[place].met for place in places)
        base_places = [bases.place_for(study.runs[place]) for place in places]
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
    return not (objective.focus.is_skewed(base) or costs[0].clearly_beats(costs[1]))


def _of_sweep(study: Study, bases: _Bases) -> list[Recommendation]:
    """A sweep's reference is its run nearest the base rules, so nearness is measured from there."""
    varied = [key for key in study.columns if any(run.setting[key] != study.main.setting[key] for run in study.runs)]
    given = case_keys(varied, list(filter(is_circumstance, varied)))
    by_case: dict[str, list[int]] = {}
    distance = distances(((run.setting, study.main.setting) for run in study.runs), len(study.runs))
    for place, run in enumerate(study.runs):
        by_case.setdefault(repr([run.setting[key] for key in given]), []).append(place)
    for places in by_case.values():
        places.sort(key=distance.__getitem__)
    base_places = [bases.place_for(study.runs[places[0]]) for places in by_case.values()]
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
