"""A whole result as plain data. This is all that a report, a comparison or `load` sees: none of it is code."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from ..base.aliases import Json, Namespace
from ..base.containers import distinct
from ..base.errors import InputError
from ..base.rules import Rules
from ..base.version import VERSION
from ..engine.definition.descriptor import Descriptor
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
    resolved,
    shared_stretch,
)
from ..experiment.spec import Experiment
from ..experiment.sweep.keys import VARIANT
from ..games import built_in_game
from ..measure.metrics import CORE
from ..measure.statistics import Estimate
from ..measure.tables import FigureTable, StrategyCard, length_table
from ..measure.tally import Tally, total
from ..own_games.description import Description
from ..own_games.descriptor import described
from ..plugins.edits import Fingerprints
from .pickled_jobs import PickledJobs
from .records import (
    CardWorth,
    DecisionRecord,
    Example,
    Labels,
    OwnMetricRecord,
    Proposal,
    Recommendation,
    Row,
    RunRecord,
    SearchExtent,
    Tried,
)
from .tally_store import TallyStore

_NOT_STORED = {"stored": False}  # marks a field that result.json does not hold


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
    extra_jobs: list[Job] = field(default_factory=list, metadata=_NOT_STORED)  # behind the extra runs
    proposals: list[Proposal] = field(default_factory=list)
    adapted: list[RunRecord] = field(default_factory=list)  # the proposals and their bases, played by learned players
    further_jobs: list[Job] = field(default_factory=list, metadata=_NOT_STORED)  # whose players the scorecard needed
    names_policies: bool = False  # the designer did, and so they are not just the default
    tried: Tried | None = None
    edition: Experiment | None = field(default=None, metadata=_NOT_STORED)  # a search's answer for each size of table
    decisions: list[DecisionRecord] = field(default_factory=list)
    exploitable: Estimate | None = None

    def job(self, place: int) -> Job | None:
        """The job behind one of `all_runs`. None for a result that was loaded."""
        if place >= len(self.runs):
            return self.extra_jobs[place - len(self.runs)] if self.extra_jobs else None
        return self.job_of(place) if self.job_of else None

    def add_extra(self, run: RunRecord, job: Job) -> int:
        """Adds an extra run, and returns its place in `all_runs`."""
        self.extra_runs.append(run)
        self.extra_jobs.append(job)
        return len(self.runs) + len(self.extra_runs) - 1

    @property
    def runs_with_tallies(self) -> list[RunRecord]:
        """Those of all its runs whose games were played for it."""
        return [run for run in self.all_runs + self.adapted if run.tally_file]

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
        tallies = self.tallies.in_memory(run.tally_file for run in self.runs_with_tallies)
        kept = {each.name: getattr(self, each.name) for each in fields(self)}
        return kept | {"job_of": jobs, "tallies": tallies, "extra_jobs": [], "further_jobs": [], "edition": None}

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
    def quantities(self) -> list[Quantity]:
        """The figures that the designer asked about: those to show, then the objectives and the targets."""
        return [*self.show, *(each.quantity for each in self.aim.objectives), *(each.quantity for each in self.targets)]

    @property
    def title(self) -> str:
        return self.experiment.get("title") or f"{self.game.title}: {self.kind}"

    @property
    def stretch(self) -> float:
        """How far intervals are stretched to judge a run that no search has judged."""
        return shared_stretch(len(self.runs) + len(self.extra_runs))

    def targets_for(self, run: RunRecord) -> list[Target]:
        """The targets at a run's size of table."""
        return resolved(self.targets, run.printed)

    def verdict(self, run: RunRecord) -> str:
        """How a run stands to all the targets."""
        if run.met:
            return MET
        verdict = overall(self.targets_for(run), list(run.figures), self.stretch if run.met is None else 1)
        return CLOSE if verdict == MET and run.met is False else verdict

    def is_ruled_out(self, run: RunRecord, quantity: Quantity) -> bool:
        """Whether a figure is true by construction, and so no finding."""
        return run.estimate(quantity).value in (0, 1) and self.game.words.rules_out(run.rules, quantity.metric.name)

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
