"""An experiment, checked and clean. The keys are the same in a file and in Python."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..base import limits, names, values
from ..base.errors import InputError, concerning, in_table, shown
from ..base.kinds import Choice, Kind, Prose, Real, Switch, Text
from ..base.progress import tell
from ..base.rules import keys_of, layered
from ..engine.descriptor import Descriptor
from ..games import find_game
from ..measure.metrics import CORE, Metric
from ..measure.statistics import Z
from ..plugins.house.rule import HouseRule
from ..plugins.metric.metric import OwnMetric
from ..plugins.plugin import Plugin
from ..plugins.policy import Policy
from .aim import AIM_KEYS, Aim, read_aim
from .axes import LISTS, POLICIES, Axis, read_axes
from .namesakes import labeller
from .plugin_spec import SORTS, read_plugins
from .question import AUDIT, QUESTIONS, SWEEP, TOURNAMENT, TUNE, Question
from .targets import Focus, Target, read_focus, read_targets, targets_table
from .toml_file import TomlFile

_SIMPLE: dict[str, Kind[Any]] = {
    "title": Text(),
    "summary": Prose(),
    "kind": Choice(tuple(question.name for question in (SWEEP, TUNE, AUDIT, TOURNAMENT))),
    "seed": limits.SEED,
    "games": limits.GAMES,
    "precision": Real(1e-6, 0.5),
    "adapt": Switch(),
    "metrics": Choice(("all", "core")),
    "outcomes": Switch(),
}
OWN_METRICS = OwnMetric.naming.key
TABLES = ("rules", "variants", "sweep", "targets", "tune")
PLUGINS = {sort.naming.key: sort for sort in SORTS}
KEYS = ("game", *_SIMPLE, *PLUGINS, "show", *TABLES)


@dataclass(frozen=True)
class Variant:
    rules: dict[str, Any] = field(default_factory=dict)
    plugins: dict[str, tuple[Any, ...]] = field(default_factory=dict)  # by key, the lists that it replaces
    adapt: bool | None = None


@dataclass(frozen=True)
class Experiment:
    game: Descriptor
    title: str = ""
    summary: str = ""
    kind: str = SWEEP.name
    seed: int = limits.DEFAULT_SEED
    games: int | None = None
    precision: float | None = None
    adapt: bool = True
    metrics: str = "all"
    outcomes: bool = False
    policies: tuple[Policy, ...] = ()  # as given; none means the game's default
    house_rules: tuple[HouseRule, ...] = ()
    own_metrics: tuple[OwnMetric, ...] = ()
    show: tuple[Focus, ...] = ()
    rules: dict[str, Any] = field(default_factory=dict)
    sweep: tuple[Axis, ...] = ()
    variants: dict[str, Variant] = field(default_factory=dict)
    targets: tuple[Target, ...] = ()
    tune: Aim = field(default_factory=Aim)
    rules_files: tuple[TomlFile, ...] = ()  # for the lines of keys that are wrong only together
    compared_metrics: tuple[Metric, ...] = ()  # in a comparison, the own metrics of its sides

    @property
    def question(self) -> Question:
        return QUESTIONS[self.kind]

    @property
    def lineup(self) -> tuple[Policy, ...]:
        return self.policies or (self.game.built_in[0].pinned(),)

    @property
    def ceiling(self) -> int:
        return self.games or (limits.DEFAULT_CEILING if self.precision else limits.DEFAULT_GAMES)

    @property
    def fixed_games(self) -> int:
        """Games that give any win rate the precision, for work that cannot stop early."""
        return min(self.ceiling, math.ceil((Z / 2 / self.precision) ** 2)) if self.precision else self.ceiling

    @property
    def focuses(self) -> list[Focus]:
        aims = (*self.targets, self.tune.objective)
        return [*self.show, *(each.focus for each in aims if each)]

    @property
    def every_own_metric(self) -> list[OwnMetric]:
        return [each for each in self.every(OWN_METRICS) if isinstance(each, OwnMetric)]

    @property
    def measured(self) -> Descriptor:
        """The game, with the own metrics among its metrics."""
        return self.game.with_metrics([*self.compared_metrics, *(each.metric for each in self.every_own_metric)])

    def with_own_metrics(self, change: Callable[[tuple[OwnMetric, ...]], tuple[OwnMetric, ...]]) -> "Experiment":
        """With each list of them changed."""
        variants = {
            name: replace(each, plugins=each.plugins | {OWN_METRICS: change(each.plugins[OWN_METRICS])})
            for name, each in self.variants.items()
            if OWN_METRICS in each.plugins
        }
        return replace(self, own_metrics=change(self.own_metrics), variants=self.variants | variants).refocused()

    def refocused(self) -> "Experiment":
        """Reads `show` and the targets again, since an own metric may now be known as a share."""
        show = [each.key for each in self.show]
        return self.updated({"show": show, "targets": targets_table(self.targets), "tune": self.tune.table()})

    def without_own_focuses(self) -> "Experiment":
        targets = tuple(each for each in self.targets if not each.focus.metric.own)
        return replace(self, show=tuple(each for each in self.show if not each.metric.own), targets=targets)

    def updated(self, typed: Mapping[str, object], folder: Path = Path()) -> "Experiment":
        """With these keys laid over it. Rules are merged; any other key is replaced."""
        keys = proper_keys(typed, self.game)
        if "game" in keys and (other := find_game(keys["game"])) is not self.game:
            raise InputError(f"game = {other.name} does not fit: this is for {self.game.name}.", "game")
        new = replace(self, **{key: kind.read(key, keys[key]) for key, kind in _SIMPLE.items() if key in keys})
        new = replace(new, **_plugins(self.game, keys, folder))
        for table in (table for table in TABLES if table in keys):
            with in_table(table):
                new = replace(new, **{table: new._read_table(table, keys[table], folder)})
        if "show" in keys:
            shows = keys["show"] if isinstance(keys["show"], list | tuple) else [keys["show"]]
            with in_table("show"):
                new = replace(new, show=tuple(read_focus(new.measured, each) for each in shows))
        return new._labelled()

    def every(self, key: str) -> list[Plugin]:
        """All the plugins of one sort. The swept ones come first, so that namesakes are numbered as in their labels."""
        swept = [lineup for axis in self.sweep if axis.key == key for lineup in axis.values]
        lineups = [*swept, getattr(self, key), *(variant.plugins.get(key, ()) for variant in self.variants.values())]
        return [plugin for lineup in lineups for plugin in lineup]

    def _labelled(self) -> "Experiment":
        labels: dict[str, Any] = {key: labeller(self.every(key)) for key in PLUGINS}
        return replace(
            self,
            **{key: label(getattr(self, key)) for key, label in labels.items()},
            sweep=tuple(
                Axis(a.swept, tuple(map(labels[a.key], a.values))) if a.key in labels else a for a in self.sweep
            ),
            variants={
                name: replace(variant, plugins={key: labels[key](each) for key, each in variant.plugins.items()})
                for name, variant in self.variants.items()
            },
        )

    def _read_table(self, table: str, given: Any, folder: Path) -> Any:
        if table == "variants":
            return _variants(self.game, given, folder, self.lineup)
        if table == "tune":
            return read_aim(self.measured, given)
        _check_places(self.measured if table == "targets" else self.game, given, table, self.lineup)
        if table == "rules":
            return layered(self.rules, self.game.rules.read(given))
        if table == "targets":
            return read_targets(self.measured, given)
        unswept = replace(self, policies=self.lineup, sweep=())
        return read_axes(self.game, given, {key: unswept.every(key) for key in LISTS}, folder)

    def check(self) -> None:
        if not self.question.takes_sweep and (self.sweep or self.variants):
            table = "sweep" if self.sweep else "variants"
            raise InputError(f"kind = {self.kind} takes no [sweep] or [variants].", table)
        if self.question.ranks_policies and self.targets:
            advice = "Use `sweep` with the policies that you care about."
            raise InputError(f"a {self.kind} takes no [targets]. {advice}", "targets")
        if self.question.searches and not (self.targets or self.tune.objective):
            raise InputError(
                f"{self.kind} needs [targets], such as minutes = {{ min = 20, max = 30 }}, or under [tune] something "
                "to maximise, minimise or be closest to.",
                "kind",
            )
        if self.tune.is_set and not self.question.searches:
            tell('Warning: [tune] is left aside. To search, run `tune` or add kind = "tune".')
        for focus in self.focuses:
            if focus.metric.own:
                read_focus(self.measured, focus.key)  # a later list of own metrics may have replaced it
            elif self.metrics == "core" and focus.metric.name not in CORE:
                raise InputError(f"{focus.key} is not recorded with metrics = core. Use metrics = all.", "metrics")


def proper_keys(typed: Mapping[str, object], game: Descriptor | None = None) -> dict[str, Any]:
    """The top-level keys under their proper names, leaving out those that are None."""
    if game:
        _check_places(game, typed, "", ())
    keys: dict[str, Any] = {}
    for spelling, value in typed.items():
        key = plugin_key(spelling) or names.choose(spelling, KEYS, "key")
        if key in keys:
            raise InputError(f"{key} is given twice.", spelling)
        if value is not None:
            keys[key] = values.as_table(value) if key in TABLES else values.native(value)
    return keys


def game_in(typed: Mapping[str, object]) -> Descriptor | None:
    given = (values.native(value) for key, value in typed.items() if names.plain(str(key)) == "game")
    return next((find_game(value) for value in given if value is not None), None)


def plugin_key(spelling: object) -> str | None:
    return next((key for key, sort in PLUGINS.items() if sort.naming.is_key(spelling)), None)


def _plugins(game: Descriptor, keys: Mapping[str, object], folder: Path) -> dict[str, Any]:
    """The lists of plugins among `keys`."""
    found = {}
    for key in (key for key in PLUGINS if key in keys):
        try:
            found[key] = read_plugins(game, PLUGINS[key], keys[key], folder)
        except InputError as error:
            raise type(error)(str(error), key) from None
    return found


def _variants(game: Descriptor, table: object, folder: Path, lineup: tuple[Policy, ...]) -> dict[str, Variant]:
    if not isinstance(table, Mapping) or not all(isinstance(each, Mapping) for each in table.values()):
        raise InputError("variants must be named tables of rules, as in [variants.gentle].")
    variants = {}
    for name, given in table.items():
        own = [key for key in given if plugin_key(key) or names.find(key, ("adapt", "rules"))]
        keys, loose = proper_keys({key: given[key] for key in own}), {k: v for k, v in given.items() if k not in own}
        with in_table(name), concerning(f"variant {shown(name)}"):
            _check_places(game, loose, "rules", lineup)
            if (label := Text().read("the name", str(name))) in variants:
                raise InputError("that name is given twice.")
            variants[label] = Variant(
                layered(game.rules.read(keys.get("rules", {})), game.rules.read(loose)),
                {key: each for key, each in _plugins(game, keys, folder).items() if each or key != POLICIES},
                Switch().read("adapt", keys["adapt"]) if "adapt" in keys else None,
            )
    return variants


def _check_places(game: Descriptor, given: object, table: str, lineup: tuple[Policy, ...]) -> None:
    """Tell a key that is in the wrong table where it belongs."""
    rules = {key.partition(".")[0] for key in keys_of(game.rules)}
    parameters = {name for policy in (*lineup, *game.built_in) for name in policy.settable}
    homes = (
        (("rules", "sweep"), rules, "under [rules], or under [sweep] with a list of values"),
        (("",), KEYS, "at the top of the file, before any [table]"),
        ((), AIM_KEYS, "under [tune]"),
        (("targets",), {metric.name for metric in game.metrics}, "under [targets]"),
        ((), parameters, "in the policy's brackets, or under [sweep] as policy.{}"),
    )
    for key in given if isinstance(given, Mapping) else ():
        stem = str(key).partition(".")[0]
        found = [(tables, home.format(name)) for tables, known, home in homes if (name := names.find(stem, known))]
        is_axis = table == "sweep" and plugin_key(stem) in LISTS
        if found and not is_axis and not any(table in tables for tables, _ in found):
            raise InputError(
                f"{key} does not belong {f'under [{table}]' if table else 'here'}. Put it {found[0][1]}.", key
            )
