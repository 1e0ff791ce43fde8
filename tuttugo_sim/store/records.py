"""Results as plain data. This is all that a report, a comparison or `load` sees: none of it is code."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from ..base.aliases import Json, Namespace, Parameters, Setting
from ..base.containers import distinct
from ..base.errors import InputError
from ..base.rules import Rules
from ..base.values import as_json
from ..base.version import FORMAT, VERSION
from ..engine.definition.descriptor import Descriptor, Note
from ..engine.jobs.job import Job
from ..experiment.goals.aim import Aim, read_aim
from ..experiment.goals.targets import (
    CLOSE,
    MET,
    Quantity,
    Target,
    overall,
    read_quantity,
    read_targets,
    shared_stretch,
)
from ..experiment.spec import Experiment
from ..experiment.sweep.axes import LISTS
from ..experiment.sweep.keys import VARIANT
from ..games import built_in_game
from ..measure.metrics import CORE, Figure, Figures, Metric
from ..measure.own_figures import own_metric
from ..measure.tables import CardUse, FigureTable, StrategyCard, length_table
from ..measure.tally import Tally, total
from ..measure.wording import setting_text
from ..own_games.description import Description
from ..own_games.descriptor import described
from ..plugins.edits import Fingerprints
from ..plugins.plugin import Plugin
from .pickled_jobs import PickledJobs
from .tally_store import TallyStore

BASE_VARIANT = "base rules"  # their name among variants, where none of those is the base
_NOT_STORED = {"stored": False}  # marks a field of a study that result.json does not hold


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


@dataclass(eq=False)
class RunRecord:
    """One set of rules and policies, and its figures."""

    game: str
    rules: Json
    lineup: list[PluginRecord]  # one policy for all, or one for each seat
    specs: list[str]  # with every parameter, and the file
    seed: int | None
    games: int | None  # None for an exact answer
    figures: Figures
    notes: list[Note]
    setting: Setting = field(default_factory=dict)
    # In result.json it is a lasting name, from which `tally_list` leads to the file.
    tally_file: Annotated[str, Field(validation_alias="piece")] = ""
    digest: str = ""  # of its job
    exact: Figures = field(default_factory=Figures)  # a solver's figures for the same play
    met: bool | None = None
    house_rules: list[HouseRuleRecord] = field(default_factory=list)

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

    def to_json(self) -> Json:
        use = {name: estimate._asdict() for name, estimate in self.use._asdict().items()}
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


@dataclass
class Answer:
    """What an analysis finds."""

    runs: list[RunRecord]
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    reference: int = 0  # the run that a report looks at closely
    search: SearchExtent | None = None
    entrants: list[str] = field(default_factory=list)  # of a tournament
    labels: Labels = field(default_factory=dict)  # of the entrants, and those in the runs' settings
    is_ladder: bool = False  # they are the game's ladder of skill, weakest first
    tables: list[FigureTable] = field(default_factory=list)  # a solver's
    card: StrategyCard | None = None
    own_metrics: list[OwnMetricRecord] = field(default_factory=list)
    job_of: Any = field(default=None, metadata=_NOT_STORED)  # from a run's number to its Job, where it was played
    recommendations: list[Recommendation] = field(default_factory=list)
    extra_runs: list[RunRecord] = field(default_factory=list)  # the base rules, and what a summary quotes
    quoted: list[int] = field(default_factory=list)  # the places in `all_runs` of the settings that a summary names

    @property
    def main(self) -> RunRecord:
        """The run that a report looks at closely."""
        return self.runs[self.reference]

    @property
    def main_first(self) -> list[RunRecord]:
        """The runs, with the main one moved to the front."""
        return sorted(self.runs, key=lambda run: run is not self.main)

    @property
    def all_runs(self) -> list[RunRecord]:
        return self.runs + self.extra_runs


@dataclass(kw_only=True)
class Study(Answer):
    """An answer with the experiment that asked for it: all that a result folder holds."""

    kind: str  # the question's name
    experiment: Json
    own_game: Description | None = None  # if the game is a designer's
    warnings: list[str] = field(default_factory=list)  # about the whole study
    examples: list[Example] = field(default_factory=list)
    own_cards: list[CardWorth] = field(default_factory=list)
    fingerprints: Fingerprints = field(default_factory=dict)  # of the designer's code
    command: str = ""
    command_in_folder: bool = False  # whether it must be run in the result's folder
    versions: dict[str, str] = field(default_factory=lambda: {"tuttugo-sim": VERSION})
    tallies: TallyStore = field(default_factory=TallyStore, metadata=_NOT_STORED)
    used: set[str] = field(default_factory=set, metadata=_NOT_STORED)  # the tally files of all its work
    rebuild: str = field(default="Run its experiment again.", metadata=_NOT_STORED)  # what to do if a file is missing

    def __getstate__(self) -> Namespace:
        """A pickle or a copy has its tallies and jobs with it, whatever becomes of the folder."""
        jobs = self.job_of
        if jobs and not isinstance(jobs, PickledJobs):
            jobs = PickledJobs(map(self.job, range(len(self.runs))))
        tallies = self.tallies.in_memory(run.tally_file for run in self.runs)
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"job_of": jobs, "tallies": tallies}

    def only(self, run: RunRecord, kind: str) -> "Study":
        """A study of just one of its runs."""
        single = Answer([replace(run, setting={})], tables=self.tables, card=self.card, own_metrics=self.own_metrics)
        return replace(self, **vars(single), kind=kind, own_cards=[])

    @property
    def bare_game(self) -> Descriptor:
        """The game. An own one is as it was described, and cannot be played."""
        spec = self.experiment["game"]
        return described(self.own_game, spec) if self.own_game else built_in_game(spec)

    @cached_property
    def game(self) -> Descriptor:
        """The game, with the own metrics among its metrics."""
        return self.bare_game.with_metrics(each.metric for each in self.own_metrics)

    @property
    def own_names(self) -> list[str]:
        """Those of the designer's own metrics."""
        return distinct(each.name for each in self.own_metrics)

    @cached_property
    def base_rules(self) -> Rules:
        """The rules of [rules], or of the main run if they make no sense alone."""
        try:
            return self.game.rules.from_typed(self.experiment.get("rules", {}))
        except InputError:
            return self.rules_of(self.main)

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        return read_targets(self.game, self.experiment.get("targets", {}))

    @cached_property
    def aim(self) -> Aim:
        """The table [tune] of a search. It is empty for any other question."""
        if not self.search:
            return Aim()
        return read_aim(self.game, self.experiment.get("tune", {})).among(self.columns)

    @cached_property
    def show(self) -> list[Quantity]:
        """The figures that the designer asked to see."""
        return [read_quantity(self.game, key) for key in self.experiment.get("show", [])]

    @property
    def title(self) -> str:
        return self.experiment.get("title") or f"{self.game.title}: {self.kind}"

    @property
    def stretch(self) -> float:
        """How far intervals are stretched to judge a run that no search has judged."""
        return shared_stretch(len(self.runs) + len(self.extra_runs))

    def verdict(self, run: RunRecord) -> str:
        """How a run stands to all the targets."""
        if run.met:
            return MET
        verdict = overall(self.targets, list(run.figures), self.stretch if run.met is None else 1)
        return CLOSE if verdict == MET and run.met is False else verdict

    def job(self, number: int) -> Job | None:
        """The job behind a run. None for a result that was loaded."""
        return self.job_of(number) if self.job_of else None

    def rules_of(self, run: RunRecord) -> Rules:
        """A run's rules, as the game's own class."""
        return self.game.rules.from_typed(run.rules)

    def tally(self, run: RunRecord) -> Tally | None:
        """The totals of a run's games. None for a run that has no games of its own."""
        if not run.tally_file:
            return None
        batches = self.tallies.read(run.tally_file)
        if not batches:
            raise InputError(
                f"this needs the result's tallies, which are missing or damaged. Published results come without "
                f"them. {self.rebuild}"
            )
        return total(batches)

    def tables_of(self, run: RunRecord) -> list[FigureTable]:
        """The game's curves and tables for a run, or else a solver's."""
        is_core = {figure.metric for figure in run.figures} <= {*CORE, *self.own_names}
        tally = None if is_core else self.tally(run)
        return self.game.tables(self.rules_of(run), tally) if tally else self.tables

    def all_tables(self, run: RunRecord) -> list[FigureTable]:
        """A run's tables, after the distribution of its length."""
        tally = self.tally(run)
        length = [length_table(tally, self.game.length_unit)] if tally and tally.finished else []
        return length + self.tables_of(run)

    @property
    def columns(self) -> list[str]:
        """The keys that tell the runs apart."""
        return list(self.runs[0].setting)

    @property
    def is_swept(self) -> bool:
        """Whether its runs are points of the experiment's [sweep] and [variants]."""
        return set(self.columns) <= {VARIANT, *self.experiment.get("sweep", {})}

    @cached_property
    def has_one_box(self) -> bool:
        """Whether every run has the same time on the box."""
        return all(run.rules["box_minutes"] == self.main.rules["box_minutes"] for run in self.runs)

    def changes(self) -> list[Json]:
        """The rows that have a verdict, as plain data."""
        return [row.flat() | {"verdict": row.verdict} for row in self.rows if row.verdict]

    def recommendations_as_json(self) -> list[Json]:
        """What is recommended in each case, as plain data."""
        runs = self.all_runs
        return [
            {"case": each.case, "point": runs[each.run].setting, "met": each.met, "keeps_base": each.keeps_base}
            for each in self.recommendations
        ]
