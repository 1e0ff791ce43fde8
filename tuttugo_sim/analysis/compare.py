"""Compares two sides, A and B. Each is a stored result, or rules that are played now."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..base import names
from ..base.aliases import Setting, Typed
from ..base.containers import distinct
from ..base.errors import InputError, concerning
from ..base.limits import DEFAULT_SEED
from ..base.values import as_json
from ..engine.definition.descriptor import Descriptor
from ..engine.jobs.job import Job
from ..experiment.checks import checked_plan
from ..experiment.files.sources import overlaid, with_rules_file
from ..experiment.files.toml_file import TomlFile
from ..experiment.goals.targets import MET, Target, overall, resolved
from ..experiment.plan import Plan
from ..experiment.plugin_lists.specs import PLUGINS
from ..experiment.spec import OWN_METRICS, Experiment, game_in, proper_keys, split_bare_rules
from ..games import find_game, game_names
from ..measure.metrics import Figures
from ..measure.wording import listed, typed
from ..own_games.descriptor import described
from ..play.runs import record
from ..play.work import Dispatcher, Work
from ..plugins.edits import Fingerprints, edit_notes
from ..plugins.plugin import without_file
from ..store.proposals import proposals_of_sides
from ..store.records import OwnMetricRecord, RunRecord, own_records
from ..store.study import Answer, Study
from .differences import VERDICT_NOTE, Side, judged
from .playing import play_all
from .printed import PrintedTargets

Source = Study | TomlFile  # a side as it is given
Prepared = Study | Plan  # and once it is checked

SIDE, CHANGE = "side", "B - A"
_FROM_FILES = ("game", "rules", "policies", "house_rules", "own_metrics", "targets", "seed", "games")
_PAIRED = "Both sides were played on the same luck, so means and rates are compared game for game."
_UNPAIRED = "Stored results are compared as if their luck were independent, which errs on the side of caution."


def prepare(sources: list[Source], keys: Typed) -> tuple[list[Prepared], Experiment]:
    """The two sides, read and checked, and an experiment with what holds for both.

    `keys` hold for both, and so do B's seed, games and targets, or else A's.
    """
    games = _games_of(sources, keys)
    shared = Experiment(games[0] if isinstance(sources[1], Study) else games[1])
    keys = proper_keys(keys, shared.game)
    _check_nothing_is_ignored(sources, keys)

    # A file's targets may name an own metric that was given, or that a stored side has.
    if OWN_METRICS in keys:
        keys[OWN_METRICS] = shared.updated({OWN_METRICS: keys[OWN_METRICS]}).own_metrics
    metrics = [each.metric for each in keys.get(OWN_METRICS, ())]
    metrics += [record.metric for each in sources if isinstance(each, Study) for record in each.own_metrics]
    shared = replace(shared, compared_metrics=tuple(metrics))
    read = [_read(each, replace(shared, game=game)) for each, game in zip(sources, games, strict=True)]
    for side in read:
        shared = _taking_over(shared, side)
    in_files = [own.metric for side in read if isinstance(side, Experiment) for own in side.own_metrics]
    house_rules = tuple(rule for side in read if isinstance(side, Experiment) for rule in side.house_rules)
    shared = replace(shared, compared_metrics=(*metrics, *reversed(in_files)), compared_rules=house_rules)

    sides = [_planned(name, side, shared, keys) for name, side in zip("AB", read, strict=True)]
    # Only now is it known which own metrics are shares. B's come first, since the targets are B's.
    sampled = tuple(record.metric for side in reversed(sides) for record in _own_metrics(side))
    shared = replace(overlaid(shared, keys), game=_joined(*games), compared_metrics=sampled)
    return sides, shared.with_quantities_reread()


def _read(source: Source, experiment: Experiment) -> Study | Experiment:
    return with_rules_file(experiment, source, _FROM_FILES) if isinstance(source, TomlFile) else source


def _games_of(sources: list[Source], keys: Typed) -> list[Descriptor]:
    """Each side's game. They are one game, but an own game may have been edited between them."""
    given = game_in(keys)
    of_sides = [
        each.bare_game if isinstance(each, Study) else game_in(each.table, each.path.parent) for each in sources
    ]
    named = [game for game in (given, *of_sides) if game]
    if not named:
        return [_game_with_these_rules([each for each in sources if isinstance(each, TomlFile)])] * 2
    if not all(game.is_version_of(named[0]) for game in named):
        raise InputError(f"compare needs one game on both sides, not {listed(distinct(game.name for game in named))}.")
    return [game or _playable(given, sources, of_sides) for game in of_sides]


def _playable(given: Descriptor | None, sources: list[Source], of_sides: list[Descriptor | None]) -> Descriptor:
    """The game for a side that names none. A stored result does not hold an own game's code."""
    jobs = [each.job(each.reference) for each in sources if isinstance(each, Study)]
    for game in (given, *(job.game for job in jobs if job), *of_sides):
        if game and (not game.origin or game.origin.code):
            return game
    raise InputError(
        'one side is to be played, so it needs the game\'s file. Add game = "FILE.py" to it, or give --game.'
    )


def _joined(before: Descriptor, after: Descriptor) -> Descriptor:
    """The game whose keys and metrics are those of both sides."""
    if not (before.origin and after.origin):
        return after
    return described(after.origin.description.joined_with(before.origin.description), after.spec)


def _game_with_these_rules(files: list[TomlFile]) -> Descriptor:
    given: list[str] = []
    for file in files:
        experiment_keys, loose_rules = split_bare_rules(file.table)
        given += loose_rules
        if isinstance(experiment_keys.get("rules"), Mapping):
            given += experiment_keys["rules"]
    fits = {}
    for name in game_names():
        stems = {key.partition(".")[0] for key in find_game(name).rules.all_keys}
        fits[name] = sum(bool(names.find(key.partition(".")[0], stems)) for key in given)
    best = [name for name, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1:
        raise InputError(f'these rules could be for {listed(best)}. Add game = "NAME" to a file, or give --game.')
    return find_game(best[0])


def _check_nothing_is_ignored(sources: list[Source], keys: Typed) -> None:
    files = [each for each in sources if isinstance(each, TomlFile)]
    for place, table in [("", keys), *((f"{file.path}: ", file.table) for file in files)]:
        for key in table:
            if names.find(key, ("sweep", "variants")):
                raise InputError(f"{place}compare takes no [{key}]. Sweep each side, and compare the two folders.")
    for_play = [key for key in keys if key not in ("game", "title", "targets")]
    if for_play and not files:
        raise InputError(f"both sides are stored results, so nothing is played and {listed(for_play)} cannot apply.")


def _taking_over(shared: Experiment, side: Study | Experiment) -> Experiment:
    """With the side's targets, seed and games, where it sets them."""
    shared = replace(shared, targets=side.targets or shared.targets)
    if isinstance(side, Study):
        return shared
    seed = shared.seed if side.seed == DEFAULT_SEED else side.seed
    return replace(shared, seed=seed, games=side.games or shared.games)


def _planned(name: str, side: Study | Experiment, shared: Experiment, keys: Typed) -> Prepared:
    if isinstance(side, Study):
        return side
    with concerning(name):
        experiment = replace(shared, game=side.game, rules=side.rules, **{key: getattr(side, key) for key in PLUGINS})
        return checked_plan(overlaid(experiment, keys).without_own_quantities())  # a side need not have them all


def compare(compared: list[Prepared], experiment: Experiment, dispatcher: Dispatcher) -> Answer:
    """Plays the sides that are not stored, and judges each change from A to B."""
    before, after = (_runs(side, dispatcher) for side in compared)
    old_metrics, new_metrics = map(_own_metrics, compared)
    unlike = {old.name for old in old_metrics for new in new_metrics if old.name == new.name and old.unit != new.unit}
    before = [_without(side, unlike) for side in before]

    answer = Answer([], reference=1)
    printed = PrintedTargets(experiment, dispatcher)
    sides = []
    changes = []
    for a, b in _matched(before, after):
        setting = _joint_setting(experiment.game, a.run, b.run)
        sides += [a, b]
        answer.runs += [_labelled(a, setting | {SIDE: "A"}), _labelled(b, setting | {SIDE: "B"})]
        if experiment.targets:
            answer.runs[-1].met = (
                overall(_targets_for(answer.runs[-1], b.job, printed, experiment), b.run.figures) == MET
            )
        changes.append((setting | {SIDE: CHANGE}, a, b))
    answer.rows = judged(experiment.measured, changes)
    if not answer.rows:
        raise InputError("the two sides have no figure in common, so there is nothing to compare.")
    answer.job_of = lambda number: sides[number].job
    answer.own_metrics = distinct(new_metrics + [each for each in old_metrics if each.name not in unlike])

    stored = [side for side in compared if isinstance(side, Study)]
    for study in stored:
        answer.labels |= study.labels
    answer.notes = [VERDICT_NOTE, _UNPAIRED if stored else _PAIRED]
    answer.notes += _own_metric_notes(old_metrics, new_metrics, unlike)
    old_code, new_code = map(_fingerprints, compared)
    answer.notes += edit_notes(old_code, new_code, "between the sides, which may itself be the change")
    answer.proposals = proposals_of_sides(len(answer.runs), has_other_code=old_code != new_code)
    answer.names_policies = any(
        side.names_policies if isinstance(side, Study) else side.experiment.names_policies for side in compared
    )
    left_out = len(before) + len(after) - len(set(map(id, sides)))
    if left_out:
        answer.notes.append(f"Points on one side only are left out: {left_out:,}.")
    return answer


def _targets_for(run: RunRecord, job: Job | None, printed: PrintedTargets, experiment: Experiment) -> list[Target]:
    """Those of side B. A stored one cannot have the printed rules played beside it."""
    if job:
        return printed.for_run(run, job)
    for target in experiment.targets:
        if target.printed_ends and not target.quantity.among(run.printed):
            advice = "Give side B as a rules file, or give the target a number."
            raise InputError(f"the stored result lacks the printed rules' {target.quantity.key}. {advice}", "targets")
    return resolved(experiment.targets, run.printed)


def _runs(side: Prepared, dispatcher: Dispatcher) -> list[Side]:
    if isinstance(side, Study):
        return list(map(Side, side.runs))
    (done,) = play_all(dispatcher, "Playing a side", [Work(side.base.job, side.experiment.fixed_games, batches=True)])
    return [Side(record({}, done), done)]


def _own_metrics(side: Prepared) -> list[OwnMetricRecord]:
    return side.own_metrics if isinstance(side, Study) else own_records(side.experiment)


def _fingerprints(side: Prepared) -> Fingerprints:
    return side.fingerprints if isinstance(side, Study) else side.experiment.fingerprints


def _own_metric_notes(before: list[OwnMetricRecord], after: list[OwnMetricRecord], unlike: set[str]) -> list[str]:
    """`unlike` are the metrics that have one name on both sides, but not one unit."""
    old_names, new_names = {each.name for each in before}, {each.name for each in after}
    same_parameters = {old.name for old in before for new in after if without_file(old.spec) == without_file(new.spec)}
    groups = {
        "Not compared, as only one side has it": old_names ^ new_names,
        "Not compared, as its unit or kind differs between the sides": unlike,
        "Worked out with other parameters on each side, which may itself be the change": (
            (old_names & new_names) - same_parameters - unlike
        ),
    }
    return [f"{why}: {listed(sorted(metrics))}." for why, metrics in groups.items() if metrics]


def _without(side: Side, metrics: set[str]) -> Side:
    kept = Figures(figure for figure in side.run.figures if figure.metric not in metrics)
    return side._replace(run=replace(side.run, figures=kept))


def _matched(before: list[Side], after: list[Side]) -> list[tuple[Side, Side]]:
    """The pairs of runs with the same setting. A lone run is paired with all on the other side."""
    if 1 in (len(before), len(after)):
        return [(one, other) for one in before for other in after]

    def setting_of(side: Side) -> str:
        return repr(sorted(side.run.setting.items()))

    by_setting = {setting_of(side): side for side in before}
    pairs = [(by_setting[setting_of(side)], side) for side in after if setting_of(side) in by_setting]
    if not pairs:
        raise InputError("the two results have no point in common, so there is nothing to compare.")
    return pairs


def _joint_setting(game: Descriptor, before: RunRecord, after: RunRecord) -> Setting:
    """The swept keys of both runs. Where the sides differ in a key, both values are shown."""

    def value(run: RunRecord, key: str, otherwise: Any) -> Any:
        with suppress(AttributeError):  # not a rule
            otherwise = as_json(game.rules.from_typed(run.rules).value(key))
        return run.setting.get(key, otherwise)

    setting = {}
    for key, swept in (before.setting | after.setting).items():
        old, new = value(before, key, swept), value(after, key, swept)
        setting[key] = old if old == new else f"{typed(old)} to {typed(new)}"
    return setting


def _labelled(side: Side, setting: Setting) -> RunRecord:
    """A side's run as the comparison stores it. The tallies of a stored side stay in its own folder."""
    return replace(side.run, setting=setting, tally_file=side.run.tally_file if side.played else "", met=None)
