"""The parts of a result, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from ..base.aliases import Json, Parameters, Setting
from ..base.containers import distinct
from ..base.values import as_json
from ..base.version import FORMAT
from ..engine.definition.descriptor import Note
from ..experiment.goals.targets import (
    Quantity,
)
from ..experiment.spec import Experiment
from ..experiment.sweep.axes import LISTS
from ..measure.drama import ForecastBand
from ..measure.metrics import Figure, Figures, Metric
from ..measure.own_figures import own_metric
from ..measure.statistics import Estimate
from ..measure.tables import CardUse
from ..measure.wording import setting_text, typed
from ..plugins.plugin import Plugin

OTHER_ANSWERS = -(2**62)  # stands for all those whose numbers mean nothing
BASE_VARIANT = "base rules"  # their name among variants, where none of those is the base


def for_all_seats(value: Any, players: int) -> Any:
    """A list that has the same for every seat as that one value. Anything else stays as it is."""
    if isinstance(value, list | tuple) and len(value) in (1, players) and len(set(value)) == 1:
        return value[0]
    return value


class PluginRecord(NamedTuple):
    """A policy or a house rule: its label, and the parts that the label is made of."""

    label: str
    name: str  # after its file, if another has the same name
    given: Parameters  # the parameters that were set
    own: bool = False  # the designer's
    place: str = ""  # of a policy that was given by seat: a number, "last" or "others"
    copy: int = 1  # among a tournament's entrants that are the same policy

    @classmethod
    def of(cls, plugin: Plugin) -> "PluginRecord":
        """The record of a plugin. Its parameters are as they will be read back, with lists for tuples."""
        name = f"{plugin.shown_file}:{plugin.name}" if plugin.shown_file else plugin.name
        given = {key: plugin.given[key] for key in plugin.settable if key in plugin.given}
        return cls(plugin.label, name, as_json(given), plugin.own, plugin.place)


Labels = dict[str, list[PluginRecord]]  # the plugins behind each text that names some, such as "by_dice v random"


def swept_labels(experiment: Experiment) -> Labels:
    """The plugins behind each swept list of policies or of house rules."""
    axes = [axis for axis in experiment.sweep if axis.key in LISTS]
    return {axis.cell(plugins): list(map(PluginRecord.of, plugins)) for axis in axes for plugins in axis.values}


class HouseRuleRecord(NamedTuple):
    """A house rule that was in play."""

    plugin: PluginRecord
    spec: str  # with every parameter, and the file
    moments: list[str]
    doc: str
    parameters: Mapping[str, Any] = {}  # all of them, with their defaults
    only_measures: bool = False


class OwnMetricRecord(NamedTuple):
    """A metric of the designer's that was measured."""

    name: str
    unit: str
    definition: str
    spec: str  # with every parameter, and the file

    @property
    def metric(self) -> Metric:
        return own_metric(self.name, self.unit, self.definition)


def own_records(experiment: Experiment) -> list[OwnMetricRecord]:
    """A record of each own metric that an experiment has."""
    metrics = experiment.every_own_metric
    records = [OwnMetricRecord(own.name, own.metric.unit, own.metric.definition, own.full_spec) for own in metrics]
    return distinct(records)


class Habit(NamedTuple):
    """How learned players answer one decision."""

    decision: str
    form: str  # the method that asks
    per_game: Estimate
    answers: list[tuple[int, Estimate]]  # each with its share, the commonest first

    def key_for(self, answer: int) -> str:
        """An answer as a key in JSON."""
        return "other" if answer == OTHER_ANSWERS else typed(bool(answer) if self.form == "ask" else answer)

    def share_of(self, answer: int) -> float:
        """How often they give that answer."""
        return next((share.value or 0 for given, share in self.answers if given == answer), 0)


@dataclass(eq=False)
class RunRecord:
    """One set of rules and policies, and its figures."""

    # For `tally_file`, result.json has a lasting name, from which `tally_list` leads to the file.
    __pydantic_config__: ClassVar = {"alias_generator": lambda name: "piece" if name == "tally_file" else name}

    game: str
    rules: Json
    lineup: list[PluginRecord]  # one policy for all, or one for each seat
    specs: list[str]  # with every parameter, and the file
    seed: int | None
    games: int | None  # None for an exact answer
    figures: Figures
    notes: list[Note]
    setting: Setting = field(default_factory=dict)
    tally_file: str = ""
    digest: str = ""  # of its job
    exact: Figures = field(default_factory=Figures)  # a solver's figures for the same play
    met: bool | None = None
    house_rules: list[HouseRuleRecord] = field(default_factory=list)
    printed: Figures = field(default_factory=Figures)  # the printed rules' figures, for the targets that name them
    further: Figures = field(default_factory=Figures)  # those that were played only for the scorecard
    forecast: list[ForecastBand] = field(default_factory=list)  # the check of any fitted chances
    habits: list[Habit] = field(default_factory=list)  # of learned players, where a verdict was checked by them

    def estimate(self, quantity: Quantity) -> Estimate:
        """One figure, whether it was played for the run or for the scorecard."""
        own = self.figures.get(quantity.metric.name, quantity.seat)
        return self.further.get(quantity.metric.name, quantity.seat) if own.value is None else own

    def has(self, metric: str) -> bool:
        """Whether it has a figure of that metric, be it undefined."""
        return any(figure.metric == metric for figure in (*self.figures, *self.further))

    def plays_like(self, other: "RunRecord") -> bool:
        """Whether both have the same rules, house rules and policies, however those were written."""
        return self._play() == other._play()

    def _play(self) -> object:
        rules = {key: for_all_seats(value, self.players) for key, value in self.rules.items()}
        return rules, [rule.spec for rule in self.rules_in_play], for_all_seats(self.specs, self.players)

    @property
    def steps_a_game(self) -> float:
        """Its mean rounds or turns, with those of unfinished games."""
        length = self.figures.get("length").value or 0
        return float(length * (1 - self.unfinished) + self.rules["max_length"] * self.unfinished)

    @property
    def rules_in_play(self) -> list[HouseRuleRecord]:
        """Its house rules, but for those that only measure."""
        return [rule for rule in self.house_rules if not rule.only_measures]

    @property
    def name(self) -> str:
        return setting_text(self.setting)

    @property
    def players(self) -> int:
        return int(self.rules["players"])

    @property
    def policies(self) -> list[str]:
        """The labels of its lineup."""
        return [policy.label for policy in self.lineup]

    @property
    def unfinished(self) -> float:
        """The share of its games that were cut off."""
        return self.figures.get("unfinished").value or 0

    @property
    def is_exact(self) -> bool:
        return self.games is None

    def to_json(self) -> Json:
        """The run as `--json` prints it."""
        found = {
            "format": FORMAT,
            "game": self.game,
            "rules": self.rules,
            "policies": self.policies,
            "seed": self.seed,
            "games": self.games,
            "house_rules": [rule.plugin.label for rule in self.house_rules],
            "metrics": [figure._asdict() for figure in self.figures],
            "point": self.setting,
            "notes": list(map(str, self.notes)),
        }
        if self.met is not None:
            found["met"] = self.met
        return found


class Row(NamedTuple):
    """A figure made from several runs: a change, or a share of wins in a tournament."""

    setting: Setting
    figure: Figure
    games: int
    verdict: str = ""

    def flat(self) -> Json:
        """As a row of a data frame. Lists become tuples, which can be grouped by."""
        setting = {key: tuple(value) if isinstance(value, list) else value for key, value in self.setting.items()}
        return setting | self.figure._asdict() | {"games": self.games or None}


@dataclass
class Example:
    """One game of a run, told move by move."""

    title: str
    command: str
    lines: list[str]
    command_in_folder: bool = False  # whether it must be run in the result's folder


@dataclass
class CardWorth:
    """An own card in one run's deck, and the game without it."""

    name: str
    where: str  # the run's name
    games: int  # on each side
    use: CardUse
    with_it: list[Figure]
    without: list[Figure]
    changes: list[Row]  # from taking it out
    unplayable: str = ""  # why the game cannot be played without it
    played: Estimate | None = None  # of an optional card: the share of offers that learned players accept

    def to_json(self) -> Json:
        use = {name: estimate._asdict() for name, estimate in self.use._asdict().items()}
        if self.played:
            use["played"] = self.played._asdict()
        sides = {side: [figure._asdict() for figure in getattr(self, side)] for side in ("with_it", "without")}
        changes = [row.figure._asdict() | {"verdict": row.verdict} for row in self.changes]
        return {"card": self.name, "games": self.games} | use | sides | {"changes": changes}


@dataclass
class Recommendation:
    """What to print in one case, such as for four players. Its runs are places in `Answer.all_runs`."""

    case: Setting  # the values of the keys that are given, and not chosen
    run: int  # the setting to take, or else the nearest miss
    base: int | None  # the base rules in the same circumstances, if they can be played
    met: bool  # under `for_all`, at every value of that key
    rivals: list[Setting] = field(default_factory=list)  # the first few that the objective cannot tell from it
    rival_count: int = 0
    is_level: bool = False  # the objective is the same for every setting, or too close to matter

    @property
    def keeps_base(self) -> bool:
        return self.run == self.base


@dataclass
class SearchExtent:
    """How many candidates a search had, and what became of them."""

    settings: int
    tried: int
    meeting_each_target: list[int]  # by target, those that may meet it
    not_ruled_out: int = 0  # those that more games might show to be a better answer
    is_explored: bool = False  # the grid was too large to try in full


@dataclass
class Proposal:
    """A setting that the scorecard shows, and the rules that it is set against. Its runs are places in `all_runs`."""

    run: int
    base: int | None  # None if those cannot be played
    is_recommended: bool = False
    has_other_code: bool = False  # the designer's code differs between them, whatever their keys
    adapted: tuple[int, int] | None = None  # the same two as learned players play them: places in `Answer.adapted`


class Tried(NamedTuple):
    """Every setting that a search played, as a table: its keys, its games and its figures with their intervals."""

    columns: list[str]
    rows: list[list[Any]]


class Shortcut(NamedTuple):
    """A simple way to answer a decision, and the share of wins that it loses at a table of learned players."""

    lines: list[str]
    loses: Estimate
    answer: bool | int | None = None  # if it never changes


@dataclass
class DecisionRecord:
    """What `strategy` finds of one decision."""

    habit: Habit
    worth: Estimate
    best_fixed: Shortcut | None
    rule_of_thumb: Shortcut | None

    def to_json(self) -> Json:
        fixed, thumb = self.best_fixed, self.rule_of_thumb
        return {
            "name": self.habit.decision,
            "per_game": self.habit.per_game.value,
            "answers": {self.habit.key_for(answer): share.value for answer, share in self.habit.answers},
            "worth": self.worth._asdict(),
            "best_fixed": fixed and {"answer": fixed.answer, "text": fixed.lines[0], "loses": fixed.loses._asdict()},
            "rule_of_thumb": thumb and {"text": "\n".join(thumb.lines), "loses": thumb.loses._asdict()},
        }
