"""An experiment, and how its keys are read. The keys are the same in a file and in Python."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from ..base import limits, names, values
from ..base.aliases import Keys, Typed
from ..base.containers import without
from ..base.errors import InputError, add_once, concerning, in_table, shown
from ..base.kinds import Choice, Kind, Prose, Real, Switch, Text
from ..base.progress import warn
from ..base.rules import BY_PLAYERS, layered
from ..engine.definition.descriptor import Descriptor
from ..games import find_game
from ..measure.metrics import CORE, Metric
from ..measure.statistics import Z
from ..plugins.edits import Fingerprints, fingerprints_of
from ..plugins.house.rule import HouseRule
from ..plugins.metric.metric import OwnMetric
from ..plugins.policy import Lineup
from ..plugins.window.memory import MemoryLayout
from .files.toml_file import TomlFile
from .goals.aim import AIM_KEYS, Aim, read_aim
from .goals.targets import Quantity, Target, read_quantity, read_targets, targets_table
from .plugin_lists.by_seat import one_or_several
from .plugin_lists.labels import file_labeller
from .plugin_lists.specs import PLUGINS, plugin_key, read_plugins
from .sweep.axes import LISTS, Axis, read_axes
from .sweep.keys import HOUSE_RULES, POLICIES, PolicyParameter

# The keys that take one value. Each is a field of `Experiment`.
SIMPLE_KEYS: dict[str, Kind[Any]] = {
    "title": Text(),
    "summary": Prose(),
    "kind": Choice(("sweep", "tune", "audit", "tournament", "strategy", "edition")),
    "seed": limits.SEED,
    "games": limits.GAMES,
    "precision": Real(1e-6, 0.5),
    "adapt": Switch(),
    "metrics": Choice(("all", "core", "drama")),
    "outcomes": Switch(),
}
OWN_METRICS = OwnMetric.naming.key
TABLES = ("rules", "variants", "sweep", "targets", "tune")  # each may refer to those before it
KEYS = ("game", *SIMPLE_KEYS, *PLUGINS, "show", *TABLES)


@dataclass(frozen=True)
class Variant:
    """A named bundle of changes to an experiment."""

    rules: Keys = field(default_factory=dict)
    keys: Keys = field(default_factory=dict)  # those that it replaces: lists of plugins, and `adapt`


@dataclass(frozen=True)
class Experiment:
    """All that a designer asks for, with each key checked on its own. `checked_plan` checks them together."""

    game: Descriptor
    title: str = ""
    summary: str = ""
    kind: str = "sweep"
    seed: int = limits.DEFAULT_SEED
    games: int | None = None
    precision: float | None = None
    adapt: bool = True
    metrics: str = "all"
    outcomes: bool = False
    policies: Lineup = ()  # as given; none means the game's default
    house_rules: tuple[HouseRule, ...] = ()
    own_metrics: tuple[OwnMetric, ...] = ()
    show: tuple[Quantity, ...] = ()
    rules: Keys = field(default_factory=dict)
    sweep: tuple[Axis, ...] = ()
    variants: dict[str, Variant] = field(default_factory=dict)
    targets: tuple[Target, ...] = ()
    tune: Aim = field(default_factory=Aim)
    rules_files: tuple[TomlFile, ...] = ()  # for the lines of keys that are wrong only together
    compared_metrics: tuple[Metric, ...] = ()  # in a comparison, the own metrics of its sides
    compared_rules: tuple[HouseRule, ...] = ()  # and their house rules

    @property
    def is_search(self) -> bool:
        """Whether the table [tune] applies."""
        return self.kind == "tune"

    @property
    def plays_the_ladder(self) -> bool:
        """Whether it is a tournament that leaves its entrants to the game."""
        return self.kind == "tournament" and not self.policies

    @property
    def lineup(self) -> Lineup:
        """The policies that were given, or else the game's default."""
        return self.policies or (self.game.built_in[0].pinned(),)

    @property
    def names_policies(self) -> bool:
        """Whether the designer has said how anyone plays."""
        return bool(self.every(POLICIES)) or any(isinstance(axis.swept, PolicyParameter) for axis in self.sweep)

    @property
    def ceiling(self) -> int:
        """The most games that a point plays."""
        return self.games or (limits.DEFAULT_CEILING if self.precision else limits.DEFAULT_GAMES)

    @property
    def fixed_games(self) -> int:
        """The games to play for work that cannot stop early. They give any win rate the `precision`."""
        if not self.precision:
            return self.ceiling
        return min(self.ceiling, math.ceil((Z / 2 / self.precision) ** 2))

    @property
    def quantities(self) -> list[Quantity]:
        """The figures that it shows or aims at."""
        return [
            *self.show,
            *(each.quantity for each in self.targets),
            *(each.quantity for each in self.tune.objectives),
        ]

    @cached_property
    def requested(self) -> tuple[str, ...]:
        """The names of the metrics that it wants, and that need further play."""
        wanted = self.measured.metrics if self.metrics == "drama" else [each.metric for each in self.quantities]
        return tuple(metric.name for metric in wanted if metric.further_play)

    @property
    def every_plugin(self) -> list[Any]:
        """The policies, house rules and own metrics of all its points."""
        return [plugin for key in PLUGINS for plugin in self.every(key)]

    @property
    def fingerprints(self) -> Fingerprints:
        """Those of all the designer's code in it."""
        return fingerprints_of(self.every_plugin, self.game.fingerprints)

    @property
    def every_own_metric(self) -> list[OwnMetric]:
        """Its own metrics, with those of its variants."""
        return self.every(OWN_METRICS)

    @property
    def measured(self) -> Descriptor:
        """The game, with the own metrics among its metrics."""
        return self.game.with_metrics([*self.compared_metrics, *(each.metric for each in self.every_own_metric)])

    def every(self, key: str) -> list[Any]:
        """All its plugins of one sort. The swept ones come first, so that they are numbered as in their labels."""
        lists = [plugins for axis in self.sweep if axis.key == key for plugins in axis.values]
        lists.append(getattr(self, key))
        lists += [variant.keys.get(key, ()) for variant in self.variants.values()]
        return list(chain(*lists))

    def updated(self, typed: Typed, folder: Path = Path()) -> "Experiment":
        """The experiment with these keys laid over it. Rules are merged, and any other key is replaced."""
        keys = proper_keys(typed, self.game)
        if "game" in keys:
            game = find_game(keys["game"], folder)
            if not game.is_version_of(self.game):
                raise InputError(f"game = {game.name} does not fit: this is for {self.game.name}.", "game")
        simple = {key: kind.read(key, keys[key]) for key, kind in SIMPLE_KEYS.items() if key in keys}
        new = replace(self, **simple, **_read_plugin_lists(self.game, keys, folder))
        for key in (*TABLES, "show"):
            if key in keys:
                with in_table(key):
                    new = replace(new, **{key: new.read(key, keys[key], folder)})
        for key in PLUGINS:
            new = new.with_plugins(key, file_labeller(new.every(key)))
        memory = MemoryLayout.joined(rule.shared_memory for rule in (*new.every(HOUSE_RULES), *new.compared_rules))
        return new.with_plugins(POLICIES, lambda policies: tuple(policy.seeing(memory) for policy in policies))

    def with_plugins(self, key: str, change: Callable[[Any], Any]) -> "Experiment":
        """The experiment with each list of one sort of plugin changed: at the top, under [sweep] and in variants."""
        sweep = []
        for axis in self.sweep:
            if axis.key == key:
                axis = Axis(key, tuple(map(change, axis.values)))
            sweep.append(axis)
        variants = dict(self.variants)
        for name, variant in self.variants.items():
            if key in variant.keys:
                variants[name] = replace(variant, keys=variant.keys | {key: change(variant.keys[key])})
        return replace(self, sweep=tuple(sweep), variants=variants, **{key: change(getattr(self, key))})

    def with_quantities_reread(self) -> "Experiment":
        """The experiment with `show` and its goals read again, since an own metric may now be known as a share."""
        show = [quantity.key for quantity in self.show]
        return self.updated({"show": show, "targets": targets_table(self.targets), "tune": self.tune.table()})

    def without_own_quantities(self) -> "Experiment":
        """The experiment with no own metric among `show` and the targets."""
        show = tuple(quantity for quantity in self.show if not quantity.metric.own)
        targets = tuple(target for target in self.targets if not target.quantity.metric.own)
        return replace(self, show=show, targets=targets)

    def check(self) -> None:
        """Refuse keys that do not go together, whatever the point."""
        if any(self.tune) and not self.is_search:
            warn('[tune] is left aside. To search, run `tune` or add kind = "tune".')
        for quantity in self.quantities:
            if quantity.metric.own:
                read_quantity(self.measured, quantity.key)  # a later list of own metrics may have replaced it
            elif self.metrics == "core" and quantity.metric.name not in CORE:
                raise InputError(f"{quantity.key} is not recorded with metrics = core. Use metrics = all.", "metrics")

    def read(self, key: str, given: Any, folder: Path = Path()) -> Any:
        """The value that `show`, or one of the `TABLES`, would have with `given` laid over it."""
        if key in ("rules", "sweep", "targets"):
            _refuse_misplaced(self.measured if key == "targets" else self.game, given, key, self.policies)
        match key:
            case "rules":
                return layered(self.rules, self.game.rules.read(given))
            case "variants":
                return _read_variants(self, given, folder)
            case "sweep":
                unswept = replace(self, policies=self.lineup, sweep=())
                plugins = {each: unswept.every(each) for each in (POLICIES, HOUSE_RULES)}
                return read_axes(self.game, given, plugins, folder)
            case "targets":
                return read_targets(self.measured, given)
            case "tune":
                return read_aim(self.measured, given)
        return tuple(read_quantity(self.measured, each) for each in one_or_several(given))


def proper_keys(typed: Typed, game: Descriptor | None = None) -> Keys:
    """The top-level keys under their proper names, leaving out those that are None."""
    if game:
        _refuse_misplaced(game, typed, "", ())
    keys: Keys = {}
    for spelling, value in typed.items():
        key = plugin_key(spelling) or names.choose(spelling, KEYS, "key")
        if value is not None:
            add_once(keys, key, values.as_table(value) if key in TABLES else values.native(value), spelling)
    return keys


def split_bare_rules(table: Typed, known: Sequence[str] = KEYS) -> tuple[Typed, Typed]:
    """A table's `known` keys and lists of plugins, and its other keys, which are rules with no [rules] above them."""
    keys = {key: value for key, value in table.items() if names.find(key, known) or plugin_key(key)}
    return keys, without(table, keys)


def game_in(typed: Typed, folder: Path = Path()) -> Descriptor | None:
    """The game that these keys name, if they name one."""
    name = typed.get(names.find("game", typed) or "game")
    return None if name is None else find_game(values.native(name), folder)


def _read_plugin_lists(game: Descriptor, keys: Keys, folder: Path) -> Keys:
    lists = {}
    for key, sort in PLUGINS.items():
        if key in keys:
            with concerning(key=key):
                lists[key] = read_plugins(game, sort, keys[key], folder)
    return lists


def _read_variant(experiment: Experiment, table: Typed, folder: Path) -> Variant:
    game = experiment.game
    keys, bare_rules = split_bare_rules(table, ("adapt", "rules"))
    keys = proper_keys(keys)
    _refuse_misplaced(game, bare_rules, "rules", experiment.policies)
    rules = layered(game.rules.read(keys.get("rules", {})), game.rules.read(bare_rules))
    replaced = _read_plugin_lists(game, keys, folder)
    if replaced.get(POLICIES) == ():  # somebody must play, so an empty list replaces nothing
        del replaced[POLICIES]
    if "adapt" in keys:
        replaced["adapt"] = Switch().read("adapt", keys["adapt"])
    return Variant(rules, replaced)


def _read_variants(experiment: Experiment, table: object, folder: Path) -> dict[str, Variant]:
    if not isinstance(table, Mapping) or not all(isinstance(each, Mapping) for each in table.values()):
        raise InputError("variants must be named tables of rules, as in [variants.gentle].")
    variants: dict[str, Variant] = {}
    for spelling, given in table.items():
        with in_table(spelling), concerning(f"variant {shown(spelling)}"):
            add_once(variants, Text().read("the name", str(spelling)), _read_variant(experiment, given, folder))
    return variants


def _refuse_misplaced(game: Descriptor, given: object, table: str, policies: Lineup) -> None:
    """Refuse a key that belongs in another table, and say where. The top of the file is the table ""."""
    if not isinstance(given, Mapping):
        return
    rules = {BY_PLAYERS, *(key.partition(".")[0] for key in game.rules.all_keys)}
    parameters = {name for policy in (*policies, *game.built_in) for name in policy.settable}
    # Each group of names, which of the checked tables take them, and where to put them.
    homes = (
        (rules, ("rules", "sweep"), "under [rules], or under [sweep] with a list of values"),
        (KEYS, ("",), "at the top of the file, before any [table]"),
        (("policy", "house_rule"), ("", "sweep"), "at the top, with any parameters in its brackets, or under [sweep]"),
        (AIM_KEYS, (), "under [tune]"),
        ({metric.name for metric in game.metrics}, ("targets",), "under [targets]"),
        (parameters, (), "in the policy's brackets, or under [sweep] as policy.{}"),
    )
    for key in given:
        start = str(key).partition(".")[0]
        is_in_place = table == "sweep" and plugin_key(start) in LISTS
        advice = []
        for known, tables, home in homes:
            name = names.find(start, known)
            if name:
                advice.append(home.format(name))
                is_in_place |= table in tables
        if advice and not is_in_place:
            where = f"under [{table}]" if table else "here"
            raise InputError(f"{key} does not belong {where}. Put it {advice[0]}.", key)
