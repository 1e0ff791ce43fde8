"""The descriptor through which all code outside `games/` knows a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ...base import names
from ...base.aliases import Keys, Typed
from ...base.progress import WARNING
from ...base.rules import Rules
from ...jit.cache import source_digest
from ...measure.metrics import Clock, Figure, Metric
from ...measure.tables import CardUse, FigureTable, StrategyCard
from ...measure.tally import Tally
from ...plugins.house.rule import HouseInterface
from ...plugins.metric.metric import MetricInterface
from ...plugins.plugin import Plugin
from ...plugins.policy import Lineup, Policy, PolicyInterface
from ..kernel.game import Kernel
from .adviser import Adviser
from .supported_keys import SupportedKeys
from .words import Facts, Words

if TYPE_CHECKING:
    from ...plugins.capture.classes import ClassSnapshot


class Standing(NamedTuple):
    """How a game stands after a round or a turn."""

    scores: list[int]
    winners: int  # a bit for each seat


class Note(NamedTuple):
    """Something that a reader of a run's figures must know."""

    text: str
    kind: str = ""  # shared by notes that say the same with other figures. Without one, a note is its own kind
    is_warning: bool = False  # the designer probably did not mean it
    incomplete_metrics: tuple[str, ...] = ()  # the own metrics that, as it says, leave games out

    def __str__(self) -> str:
        return WARNING + self.text if self.is_warning else self.text


@dataclass(frozen=True)
class Solution:
    """What a solver found."""

    figures: list[Figure]
    policies: list[str]  # the labels of those that the figures are for
    notes: list[str]
    tables: list[FigureTable] = field(default_factory=list)
    card: StrategyCard | None = None


@dataclass(frozen=True)
class Solver:
    """A game's exact answers, for `solve`, for the figures beside a run's, and for a replay's odds."""

    objectives: Mapping[str, SupportedKeys]  # the first is the default
    solve: Callable[[Any, Lineup, str], Solution]  # from the rules, the policies given and the objective
    # What can be said exactly of play by these seats within a second or so, if anything.
    quick: Callable[[Any, Lineup], Solution | None]
    # Seat 1's chance to win a two-player game, before it and after each of its rounds or turns.
    odds: Callable[[Any, Lineup, Sequence[Standing]], list[float]]
    odds_assume: str  # a sentence
    metrics: tuple[Metric, ...] = ()  # figures that only the solver gives


class Alternative(NamedTuple):
    """Another way to play a point that the printed rules leave open."""

    label: str
    changes: Keys  # to the rules
    ruling: str  # shared by alternatives that answer one question


class Offer(NamedTuple):
    """Where an optional card is offered: in this decision, when one of the position's facts has this value."""

    decision: str
    fact: int  # its place in `Facts.of_position`
    value: int


class OwnCard(NamedTuple):
    """A card that the designer added to the deck."""

    name: str
    taken_out: Keys  # the changes to the rules that take it out of the deck
    use: Callable[[Tally], CardUse]
    offer: Offer | None  # if it may be passed up


class Origin(NamedTuple):
    """Where a designer's own game comes from."""

    spec: str  # what names it in a command, such as mine.py:Mine
    description: Any  # what its class declares, as plain data
    code: "ClassSnapshot | None"  # a stored result's game has none


@dataclass(frozen=True, eq=False)
class Descriptor:
    """One game: its rules, how it is played, and what can be said about it. A field with a default is optional."""

    name: str
    title: str
    rules: type[Rules]
    interface: PolicyInterface  # what a designer's policy sees and decides
    built_in: tuple[Policy, ...]  # the first is the default
    kernel: Kernel
    metrics: tuple[Metric, ...]
    facts: Callable[[Any], Facts]  # from the rules
    origin: Origin | None = None  # of a designer's own

    # For the learner, by decision: the name of the local variable behind each number that it is shown.
    local_variables: Mapping[str, list[str]] = field(default_factory=dict)

    # What else the game can do.
    house: HouseInterface[Any] | None = None  # without it, the game takes no house rules
    clock: Clock | None = None  # turns a game into minutes
    solver: Solver | None = None
    adviser: Adviser | None = None
    own_cards: Callable[[Any], list[OwnCard]] = lambda rules: []
    # The readings that `audit` tries. A ruling that is a switch needs no entry.
    alternatives: Callable[[Any], list[Alternative]] = lambda rules: []
    # The policies of a tournament, from the weakest to the strongest. Without it, the built-in ones are used.
    ladder: Callable[[Any], list[str]] | None = None

    # What a reader must know about figures from these rules and seats.
    notes: Callable[[Any, Lineup], list[Note]] = lambda rules, seats: []
    # What the designer probably did not mean: seen before play, and seen in a tally of all the columns.
    warnings: Callable[[Any, Lineup], list[str]] = lambda rules, seats: []
    warnings_from_play: Callable[[Any, Lineup, Tally], list[str]] = lambda rules, seats, tally: []
    # False if the rules give every policy the same chances, and the note to give then.
    choices_matter: Callable[[Any], bool] = lambda rules: True
    why_not: str = ""

    # For reports.
    words: Words = field(default_factory=Words)
    tables: Callable[[Any, Tally], list[FigureTable]] = lambda rules, tally: []
    rulings: Callable[[Any], Sequence[str]] = lambda rules: []  # those that have no key, a sentence each
    headline: tuple[str, ...] = ()  # metrics that a short summary adds to the common ones
    starter: Typed = field(default_factory=dict)  # the [sweep] that `init` writes

    def __post_init__(self) -> None:
        source_digest(self.rules.__module__)  # now, while the sources are those that were imported

    @property
    def spec(self) -> str:
        """What names it in a command or a file."""
        return self.origin.spec if self.origin else self.name

    @property
    def family(self) -> tuple[str, ...]:
        """Its name, and those of the own games that it extends."""
        return self.origin.description.family if self.origin else (self.name,)

    def is_version_of(self, other: "Descriptor") -> bool:
        """Whether both are one game, of which either may be an edited or an extended form."""
        return bool(self.origin) == bool(other.origin) and not set(self.family).isdisjoint(other.family)

    def takes(self, plugin: Plugin) -> bool:
        """Whether a policy, a house rule or an own metric is for this game."""
        return plugin.interface.game in self.family

    @property
    def fingerprints(self) -> dict[str, str]:
        """That of a designer's code for it, if it has any, by what a message calls it."""
        code = self.origin and self.origin.code
        return {f"the game {self.name}": code.fingerprint} if code else {}

    @property
    def policies(self) -> dict[str, Policy]:
        """The built-in policies, by name."""
        return {policy.name: policy for policy in self.built_in}

    @property
    def metric_interface(self) -> MetricInterface:
        """What a designer's own metric is declared with."""
        return MetricInterface(self.name, self.interface.constants)

    def metric(self, name: str) -> Metric:
        """The metric of that name, which may be one of the solver's."""
        of_solver = self.solver.metrics if self.solver else ()
        by_name = {metric.name: metric for metric in (*self.metrics, *of_solver)}
        return by_name[names.choose(name, by_name, "metric")]

    def with_metrics(self, own: Iterable[Metric]) -> "Descriptor":
        """The game with a designer's own metrics added, for looking them up. Of two with one name, the first counts."""
        by_name: dict[str, Metric] = {}
        for metric in own:
            by_name.setdefault(metric.name, metric)
        kept = [metric for metric in self.metrics if not names.find(metric.name, by_name)]
        return replace(self, metrics=(*kept, *by_name.values())) if by_name else self

    @property
    def length_unit(self) -> str:
        """What a game's length is counted in, such as rounds."""
        return self.metric("length").unit
