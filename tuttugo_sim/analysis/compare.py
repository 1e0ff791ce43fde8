"""What did my change do?"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..base import names
from ..base.errors import InputError, concerning, shown
from ..base.limits import DEFAULT_SEED
from ..base.progress import tracking
from ..base.rules import keys_of
from ..engine.descriptor import Descriptor
from ..experiment.checks import checked_plan
from ..experiment.files.sources import overlaid, split_rules_file, with_rules_file
from ..experiment.files.toml_file import TomlFile, read_toml
from ..experiment.plan import Plan
from ..experiment.spec import OWN_METRICS, PLUGINS, Experiment, game_in, proper_keys
from ..experiment.targets import MET, overall
from ..games import find_game, game_names
from ..measure.wording import listed, typed
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..store.records import Answer, Figures, OwnMetricRecord, RunRecord, Study, own_records
from .differences import VERDICT_NOTE, Side, judged

SIDE, CHANGE = "side", "B - A"
_FROM_FILES = ("game", "rules", "policies", "house_rules", "own_metrics", "targets", "seed", "games")
_PAIRED = "Both sides were played on the same luck, so means and rates are compared game for game."
_UNPAIRED = "Stored results are compared as if their luck were independent, which errs on the side of caution."


@dataclass(frozen=True)
class Comparison:
    """Each side is stored results, or rules that are still to be played."""

    sides: tuple[Study | Plan, Study | Plan]
    experiment: Experiment


def _opened(source: object) -> Study | TomlFile:
    if isinstance(source, Study):
        return source
    if isinstance(source, Mapping):
        return TomlFile(Path("the rules given"), "", dict(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"compare takes rule files, result folders, results or tables of rules, not {shown(source)}.")
    return read_toml(Path(source))


def _game_of(sources: list[Study | TomlFile], keys: Mapping[str, Any]) -> Descriptor:
    named = [game_in(keys), *(game_in(each.experiment if isinstance(each, Study) else each.table) for each in sources)]
    if len(games := list(dict.fromkeys(filter(None, named)))) > 1:
        raise InputError(f"compare needs one game on both sides, not {listed(game.name for game in games)}.")
    if games:
        return games[0]
    # The game whose keys these are.
    tables = [split_rules_file(each) for each in sources if isinstance(each, TomlFile)]
    stems = [key for own, loose in tables for key in (*loose, *_keys(own.get("rules")))]
    fits = {name: sum(_is_rule(find_game(name), stem) for stem in stems) for name in game_names()}
    if len(best := [name for name, fit in fits.items() if fit == max(fits.values())]) > 1:
        raise InputError(f'these rules could be for {listed(best)}. Add game = "NAME" to a file, or give --game.')
    return find_game(best[0])


def _keys(table: object) -> list[str]:
    return list(table) if isinstance(table, Mapping) else []


def _is_rule(game: Descriptor, key: str) -> bool:
    return names.find(key.partition(".")[0], (name.partition(".")[0] for name in keys_of(game.rules))) is not None


def _check_nothing_is_ignored(sources: list[Study | TomlFile], keys: Mapping[str, Any]) -> None:
    files = [each for each in sources if isinstance(each, TomlFile)]
    for place, given in (("", keys), *((f"{file.path}: ", file.table) for file in files)):
        if tables := [key for key in given if names.find(key, ("sweep", "variants"))]:
            raise InputError(f"{place}compare takes no [{tables[0]}]. Sweep each side, and compare the two folders.")
    if unused := [key for key in keys if not files and key not in ("game", "title", "targets")]:
        raise InputError(f"both sides are stored results, so nothing is played and {listed(unused)} cannot apply.")


def prepare(before: object, after: object, keys: Mapping[str, Any]) -> Comparison:
    """`keys` hold for both sides. So do B's seed, games and targets, or else A's."""
    sources = [_opened(before), _opened(after)]
    shared = Experiment(_game_of(sources, keys))
    _check_nothing_is_ignored(sources, proper_keys(keys, shared.game))
    keys = proper_keys(keys)
    if OWN_METRICS in keys:  # a file's targets may name them
        keys[OWN_METRICS] = shared.updated({OWN_METRICS: keys[OWN_METRICS]}).own_metrics
    known = [record.metric for each in sources if isinstance(each, Study) for record in each.own_metrics]
    shared = replace(shared, compared_metrics=(*(each.metric for each in keys.get(OWN_METRICS, ())), *known))
    own = [with_rules_file(shared, each, _FROM_FILES) if isinstance(each, TomlFile) else each for each in sources]
    named = [metric.metric for each in own if isinstance(each, Experiment) for metric in each.own_metrics]
    shared = replace(shared, compared_metrics=(*shared.compared_metrics, *reversed(named)))
    for side in own:
        seed = side.seed if isinstance(side, Experiment) and side.seed != DEFAULT_SEED else shared.seed
        games = side.games if isinstance(side, Experiment) else None
        shared = replace(shared, targets=side.targets or shared.targets, seed=seed, games=games or shared.games)

    def ready(name: str, side: Study | Experiment) -> Study | Plan:
        if isinstance(side, Study):
            return side
        with concerning(name):
            own = replace(shared, rules=side.rules, **{key: getattr(side, key) for key in PLUGINS})
            return checked_plan(overlaid(own, keys).without_own_focuses())  # a side need not have them all

    sides = ready("A", own[0]), ready("B", own[1])
    # Only now is it known which own metrics are shares. B's come first, since the targets are B's.
    metrics = tuple(record.metric for side in reversed(sides) for record in _own_records(side))
    return Comparison(sides, replace(overlaid(shared, keys), compared_metrics=metrics).refocused())


def _own_records(side: Study | Plan) -> list[OwnMetricRecord]:
    return side.own_metrics if isinstance(side, Study) else own_records(side.experiment)


def _own_notes(before: list[OwnMetricRecord], after: list[OwnMetricRecord]) -> tuple[list[str], set[str]]:
    """The notes, and the metrics that have one name but cannot be compared."""
    pairs = [(old, new) for old in before for new in after if old.name == new.name]
    unlike = {old.name for old, new in pairs if old.unit != new.unit}
    alike = {old.name for old, new in pairs if old.code == new.code}
    groups = {
        "Not compared, as only one side has it": {each.name for each in before} ^ {each.name for each in after},
        "Not compared, as its unit or kind differs between the sides": unlike,
        "Worked out by other code or parameters on each side, which may itself be the change": (
            {old.name for old, _ in pairs} - alike - unlike
        ),
    }
    return [f"{why}: {listed(sorted(each))}." for why, each in groups.items() if each], unlike


def _without(side: Side, metrics: set[str]) -> Side:
    kept = Figures(figure for figure in side.run.figures if figure.metric not in metrics)
    return side._replace(run=replace(side.run, figures=kept)) if metrics else side


def _matched(before: list[Side], after: list[Side]) -> list[tuple[Side, Side]]:
    """Runs of the same setting. A lone run is compared with all on the other side."""
    if 1 in (len(before), len(after)):
        return [(one, other) for one in before for other in after]
    by_setting = {repr(sorted(side.run.setting.items())): side for side in before}
    pairs = [(by_setting[key], side) for side in after if (key := repr(sorted(side.run.setting.items()))) in by_setting]
    if not pairs:
        raise InputError("the two results have no point in common, so there is nothing to compare.")
    return pairs


def _joint_setting(game: Descriptor, before: RunRecord, after: RunRecord) -> dict[str, Any]:
    """Where the sides differ in a key, both values are shown."""

    def value(run: RunRecord, key: str, otherwise: Any) -> Any:
        with suppress(AttributeError, LookupError, TypeError):  # not a rule
            otherwise = json.loads(json.dumps(game.rules.build(game.rules.read(run.rules)).value(key)))
        return run.setting.get(key, otherwise)

    both = {key: (value(before, key, v), value(after, key, v)) for key, v in (before.setting | after.setting).items()}
    return {key: old if old == new else f"{typed(old)} to {typed(new)}" for key, (old, new) in both.items()}


def compare(comparison: Comparison, dispatcher: Dispatcher) -> Answer:
    experiment, plans = comparison.experiment, [side for side in comparison.sides if isinstance(side, Plan)]
    with tracking("Playing both sides", len(plans) * experiment.fixed_games) as progress:
        played = iter(
            dispatcher.all_of([Work(p.base.job, experiment.fixed_games, batches=True) for p in plans], progress)
        )
    before, after = (
        [Side(run) for run in side.runs] if isinstance(side, Study) else [Side(record({}, done := next(played)), done)]
        for side in comparison.sides
    )
    old, new = map(_own_records, comparison.sides)
    own_notes, unlike = _own_notes(old, new)
    before = [_without(side, unlike) for side in before]
    pairs = _matched(before, after)
    settings = [_joint_setting(experiment.game, one.run, other.run) for one, other in pairs]
    runs: list[RunRecord] = []
    for setting, pair in zip(settings, pairs, strict=True):
        for name, side in zip("AB", pair, strict=True):
            tally_file = side.run.tally_file if side.played else ""
            runs.append(replace(side.run, setting=setting | {SIDE: name}, tally_file=tally_file, met=None))
        if experiment.targets:
            runs[-1].met = overall(experiment.targets, list(runs[-1].figures)) == MET
    rows = judged(
        experiment.measured, [(setting | {SIDE: CHANGE}, *pair) for setting, pair in zip(settings, pairs, strict=True)]
    )
    if not rows:
        raise InputError("the two sides have no figure in common, so there is nothing to compare.")
    notes = [VERDICT_NOTE, _PAIRED if len(plans) == 2 else _UNPAIRED, *own_notes]
    if left := len(before) + len(after) - len({id(side) for pair in pairs for side in pair}):
        notes.append(f"Points on one side only are left out: {left:,}.")
    works = [side.played for pair in pairs for side in pair]
    own = list(dict.fromkeys([*new, *(each for each in old if each.name not in unlike)]))
    return Answer(runs, rows, notes, 1, own_metrics=own, job_of=lambda n: (d := works[n]) and d.work.job)
