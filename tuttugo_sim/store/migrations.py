"""Brings the results of earlier releases up to today's format as they are opened. No other code knows of them.

Format 1 had no recommendations. Its report worked them out, from the runs and from the base rules under "beside".
Its notes and its labels were text alone, which is parsed here.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from ..base.aliases import Json, Setting
from ..base.containers import part_of, without
from ..base.progress import WARNING
from ..engine.definition.descriptor import Note
from ..engine.jobs.commands import command_line, command_words
from ..experiment.goals.choosing import Option, case_keys, choose, circumstances_in, distances, is_circumstance
from ..experiment.goals.targets import MET, total_shortfall
from ..experiment.sweep.keys import HOUSE_RULES, POLICIES, VARIANT, PolicyParameter, RuleKey, parse_key
from ..measure.wording import UNDEFINED
from ..plugins.edits import Fingerprints
from .proposals import case_keys_of, cases_to_show, proposals_of_sides, settings_to_show
from .records import BASE_VARIANT, PluginRecord, Proposal, Recommendation, RunRecord
from .study import Study
from .tally_store import TALLY_FILE

_IN_THE_FOLDER = "  # in this report's folder"
_LABEL = re.compile(r"^(?:(\d+|last|others)=)?(.*?)(?:\((\w+=.*)\))?(?: #(\d+))?\Z", re.S)
_JOINTS = {POLICIES: " v ", "seats": " v ", HOUSE_RULES: " + "}  # between the labels in a setting


def upgraded(stored: Json) -> Json:
    """The content of a result.json in today's shape, but for what `complete` works out from it."""
    if stored["format"] < 3:  # which brought own games, learned players and the scorecard
        stored = stored | dict.fromkeys(("own_game", "tried", "exploitable")) | {"names_policies": True}
        stored |= dict.fromkeys(("proposals", "adapted", "decisions"), ())
    if stored["format"] > 1:
        return stored
    data: Json = (
        dict.fromkeys(("own_cards", "own_metrics", "beside", "recommendations", "quoted", "warnings"), ()) | stored
    )
    for rows in (data["rows"], *(card["changes"] for card in data["own_cards"])):
        for row in rows:
            _, (_, _, change, *_), _, verdict = row
            if verdict == "noise" and change is None:  # release 1.0.0
                row[3] = UNDEFINED
    for holder in (data, *data["examples"]):
        # A command was quoted for sh alone, and a comment said where to run it.
        command = holder["command"].removesuffix(_IN_THE_FOLDER)
        holder["command_in_folder"] = command != holder["command"]
        holder["command"] = command and command_line(*command_words(command))

    fingerprints = _fingerprints(data)
    plugin = partial(_plugin, fingerprints)
    settings = []
    for run in (*data["runs"], *data["beside"]):
        settings.append(run["setting"])
        run["notes"] = list(map(_note, run["notes"]))
        run["lineup"] = list(map(plugin, run["policies"]))
        for rule in run.get("house_rules", []):
            rule[0] = plugin(rule[0])

    search = data["search"]  # it served tournaments too
    for answer in search.get("answers") or []:
        # Rivals that were stored as text are only counted.
        answer["rivals"] = [rival for rival in answer["rivals"] if isinstance(rival, dict)]
        settings += answer["rivals"]
    labels = {name: [plugin(name)] for name in search.get("entrants", [])}
    for setting in settings:
        for key in _JOINTS.keys() & setting.keys():
            labels[setting[key]] = list(map(plugin, setting[key].split(_JOINTS[key])))
    return data | {
        "fingerprints": fingerprints,
        "labels": labels,
        "own_metrics": [record[:4] for record in data["own_metrics"]],
        "extra_runs": data["beside"],
        "search": search if data["kind"] == "tune" else None,
        "entrants": search["entrants"] if data["kind"] == "tournament" else [],
        "is_ladder": search.get("ladder", False),
    }


def _fingerprints(data: Json) -> Fingerprints:
    """Only own metrics had one, as the last item of their record. The code of the other plugins is unknown."""
    found: Fingerprints = {}
    for name, *_, code in data["own_metrics"]:
        found.setdefault(f"own metric {name}", []).append(f"{code} format 1")
    for run in data["runs"]:
        house_rules = [spec for _, spec, *_ in run.get("house_rules", [])]
        for noun, specs in (("policy", run["specs"]), ("house rule", house_rules)):
            for spec in specs:
                file, _, name = spec.partition("(")[0].rpartition(":")
                if file:
                    found[f"{noun} {name}"] = ["unknown format 1"]
    return found


def _plugin(fingerprints: Fingerprints, label: str) -> PluginRecord:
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


def complete(study: Study, stored: Json) -> None:
    """Adds what a result of an earlier format did not store. Its runs and their figures stay as they are."""
    if stored["format"] == 1:
        _complete_format_1(study, stored)
    if stored["format"] < 3:
        study.proposals = _proposals(study)


def _proposals(study: Study) -> list[Proposal]:
    """What the scorecard can show of the runs that there are."""
    if study.kind == "compare":
        return proposals_of_sides(len(study.runs), has_other_code=bool(study.fingerprints))
    if study.kind != "sweep" or study.targets or len(study.runs) == 1:
        return [Proposal(each.run, each.base, is_recommended=each.met) for each in study.recommendations]
    proposals = []
    lead = next(iter(study.show), None)
    for places in cases_to_show(study.runs, case_keys_of(study.runs, study.experiment)):
        base = _place_of_base(study, [], study.runs[places[0]], places)
        others = [place for place in places if place != base]
        proposals += [Proposal(place, base) for place in settings_to_show(study.runs, others, lead, 1)]
    return proposals


def _complete_format_1(study: Study, stored: Json) -> None:
    # Release 1.0.0 had no tallies.json, and named each run's tally file in result.json.
    study.used.update(filter(TALLY_FILE.fullmatch, (run.tally_file for run in study.runs)))
    bases = [run for run in study.extra_runs if list(run.setting) != study.columns]  # named by the given keys alone
    study.extra_runs = [run for run in study.extra_runs if run not in bases]
    study.quoted = list(range(len(study.runs), len(study.all_runs)))
    if study.search:
        del study.search.meeting_each_target[len(study.targets) :]  # the objective was counted too
        study.recommendations = _of_search(study, stored["search"].get("answers"), bases)
    elif study.kind == "sweep" and study.targets and len(study.runs) > 1:
        study.recommendations = _of_sweep(study, bases)
    for fault in _faults_in(study):
        study.warnings.append(f"the release that stored this result {fault}. Run it again before you rely on it.")


def _faults_in(study: Study) -> Iterator[str]:
    """What releases 1.0.0 and 1.1.0 did wrong, where a result shows that it was affected."""
    for key in map(parse_key, study.columns):
        if isinstance(key, PolicyParameter) and key.place and any(len(run.specs) == 1 for run in study.runs):
            yield f"gave {key} to every seat"
    for each in study.recommendations:
        if each.base is None or (not each.met and study.verdict(study.all_runs[each.base]) == MET):
            yield "did not take the base rules as a candidate in every case"
            break
    figures = study.main.figures
    if figures.get("fairest_head_start", 2).value == 0 and (figures.get("win_rate", 2).value or 0) > 0.5:
        yield "did not try a head start for seat 1"


def _place_of_base(study: Study, bases: list[RunRecord], run: RunRecord, among: Iterable[int]) -> int | None:
    """Where the base rules in a run's circumstances are in `all_runs`. None if they were not played.

    They are one of the `bases`, which could be for another table or other players, or else `among` the study's runs.
    """
    for base in bases:
        if base.setting.items() <= run.setting.items() and _circumstances(base) == _circumstances(run):
            return _added(study, base, run.setting)
    for place in among:
        own = study.runs[place]
        is_comparable = _circumstances(own) == _circumstances(run) and not own.house_rules
        if is_comparable and all(map(is_circumstance, study.rules_of(own).differences(study.base_rules))):
            return place
    return None


def _circumstances(run: RunRecord) -> object:
    return run.specs, circumstances_in(run.rules)


def _added(study: Study, base: RunRecord, like: Setting) -> int:
    """The place of the base rules. Unless a run has them, they are added, with a setting that has every key."""
    for place, other in enumerate(study.all_runs):
        if (other.rules, other.specs, other.house_rules) == (base.rules, base.specs, base.house_rules):
            return place
    setting = {}
    for key, value in like.items():
        if key in base.setting or is_circumstance(key):
            setting[key] = value
        elif isinstance(parse_key(key), RuleKey):
            setting[key] = study.rules_of(base).value(key)
        else:
            setting[key] = BASE_VARIANT if key == VARIANT else None
    study.extra_runs.append(replace(base, setting=setting))
    return len(study.all_runs) - 1


def _of_search(study: Study, answers: list[Any] | None, bases: list[RunRecord]) -> list[Recommendation]:
    """The runs of a search were one row for each of its "answers", or else its finalists, best first."""
    size = len(study.runs) // len(answers) if answers else 1
    found = []
    for row, answer in enumerate(answers or [{"rivals": [], "alike": 0, "is_level": False}]):
        runs = study.runs[row * size : (row + 1) * size]
        is_met = all(run.met for run in runs)
        base_places = [_place_of_base(study, bases, run, range(len(study.runs))) for run in runs]
        keeps_base = is_met and all(map(partial(_is_needless, study), runs, base_places))
        for place, base in enumerate(base_places, row * size):
            case = part_of(study.runs[place].setting, study.aim.given_keys)
            if keeps_base and base is not None and base != place:
                found.append(Recommendation(case, base, base, is_met))
            else:
                found.append(
                    Recommendation(case, place, base, is_met, answer["rivals"], answer["alike"], answer["is_level"])
                )
    return found


def _is_needless(study: Study, pick: RunRecord, base_place: int | None) -> bool:
    """Whether the base rules meet the targets too, and the search's pick is not shown to do better."""
    if base_place is None or study.verdict(study.all_runs[base_place]) != MET:
        return False
    objective = study.aim.objective
    if not objective:
        return True
    base = list(study.all_runs[base_place].figures)
    costs = [objective.cost(objective.quantity.among(figures)[0].estimate) for figures in (list(pick.figures), base)]
    return not (objective.quantity.is_skewed(base) or costs[0].clearly_beats(costs[1]))


def _of_sweep(study: Study, bases: list[RunRecord]) -> list[Recommendation]:
    """A sweep's reference is its run nearest the base rules, so nearness is measured from there."""
    settings = [run.setting for run in study.runs]
    origin = study.main.setting
    varied = [key for key in origin if any(setting[key] != origin[key] for setting in settings)]
    given = case_keys(varied, list(filter(is_circumstance, varied)))
    distance = distances(zip(settings, repeat(origin)), len(settings))
    by_case = defaultdict(list)
    for place, setting in enumerate(settings):
        by_case[repr(part_of(setting, given))].append(place)
    base_places = []
    cases = []
    for places in by_case.values():
        places.sort(key=distance.__getitem__)
        base = _place_of_base(study, bases, study.runs[places[0]], places)
        base_places.append(base)
        options = {}
        for place in places if base is None else [base, *places]:
            run = study.all_runs[place]
            name = repr(without(run.setting, given))
            options[name] = Option(place, study.verdict(run), total_shortfall(study.targets, run.figures))
        cases.append(options)
    found = []
    for option, base in zip(choose(cases), base_places, strict=True):
        case = part_of(study.all_runs[option.number].setting, given)
        found.append(Recommendation(case, option.number, base, option.is_met))
    return found
