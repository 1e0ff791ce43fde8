"""The descriptor through which all code outside `games/` knows a game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..base import names
from ..base.rules import Rules
from ..jit.cache import source_digest
from ..measure.metrics import Clock, Figure, Metric
from ..measure.tables import CardUse, StrategyCard, Table
from ..measure.tally import Tally
from ..plugins.house.rule import HouseInterface, HouseRule
from ..plugins.metric.metric import MetricInterface
from ..plugins.policy import Interface, Policy
from .kernel.game import Kernel
from .position import Adviser
from .scope import Scope
from .words import Words

Event = tuple[int, int, int, int, int]  # what happened, the seat (from 0) and three numbers


def house_action(event: Event, house_rules: Sequence[HouseRule], rules: Rules) -> str:
    """In words, if the event is one. Those of the first rule are of kind -1, and so on down."""
    return house_rules[-1 - event[0]].told(event[1:], rules.players) if event[0] < 0 else ""


@dataclass(frozen=True)
class Solution:
    figures: list[Figure]
    policies: list[str]
    notes: list[str]
    tables: list[Table] = field(default_factory=list)
    card: StrategyCard | None = None


class Alternative(NamedTuple):
    """Another way to play a point that the printed rules leave open."""

    label: str
    changes: dict[str, Any]
    ruling: str  # shared by alternatives that answer one question


class OwnCard(NamedTuple):
    """One that the designer added to the deck."""

    name: str
    taken_out: dict[str, Any]  # the changes to the rules that do that
    use: Callable[[Tally], CardUse]


@dataclass(frozen=True)
class Solver:
    objectives: Mapping[str, Scope]  # the first is the default
    solve: Callable[[Any, Sequence[Policy], str], Solution]  # rules, the policies given, objective
    # What can be said exactly of play by these seats within a second or so, if anything.
    quick: Callable[[Any, Sequence[Policy]], Solution | None]
    # Seat 1's chance to win a two-player game, before it and after each of its rounds or turns.
    odds: Callable[[Any, Sequence[Policy], Sequence[Event]], list[float]]
    odds_assume: str
    metrics: tuple[Metric, ...] = ()  # figures that only the solver gives


@dataclass(frozen=True, eq=False)
class Descriptor:
    name: str
    title: str
    rules: type[Rules]
    interface: Interface
    built_in: tuple[Policy, ...]  # the first is the default
    kernel: Kernel
    metrics: tuple[Metric, ...]
    # Lines of text, from the rules, the events and then each house rule. An empty one closes a round or turn.
    narrate: Callable[..., Iterable[str]]
    house: HouseInterface[Any] | None = None  # without it, the game takes no house rules
    clock: Clock | None = None
    tables: Callable[[Any, Tally], list[Table]] = lambda rules, tally: []
    # What a reader must know about figures from these rules and seats.
    notes: Callable[[Any, Sequence[Policy]], list[str]] = lambda rules, seats: []
    # What the designer probably did not mean: seen before play, and seen in a tally of all the columns.
    warnings: Callable[[Any, Sequence[Policy]], list[str]] = lambda rules, seats: []
    warnings_from_play: Callable[[Any, Sequence[Policy], Tally], list[str]] = lambda rules, seats, tally: []
    own_cards: Callable[[Any], list[OwnCard]] = lambda rules: []
    # For `audit`. Rulings that are switches need no entry.
    alternatives: Callable[[Any], list[Alternative]] = lambda rules: []
    # Policies from the weakest to the strongest. Without it, the built-in ones are used.
    ladder: Callable[[Any], list[str]] | None = None
    solver: Solver | None = None
    adviser: Adviser | None = None
    # False if the rules give every policy the same chances.
    choices_matter: Callable[[Any], bool] = lambda rules: True
    why_not: str = ""  # the note to give then
    rulings: Callable[[Any], Sequence[str]] = lambda rules: []  # those that have no key
    words: Words = field(default_factory=Words)
    headline: tuple[str, ...] = ()  # metrics that a short summary adds to the common ones
    frequencies: tuple[str, ...] = ()  # metrics that count how often a rule comes into play
    starter: Mapping[str, Any] = field(default_factory=dict)  # the [sweep] that `init` writes

    def __post_init__(self) -> None:
        source_digest(self.rules.__module__)  # now, while the sources are those that were imported

    @property
    def policies(self) -> dict[str, Policy]:
        return {policy.name: policy for policy in self.built_in}

    @property
    def metric_interface(self) -> MetricInterface:
        return MetricInterface(self.name, self.interface.constants)

    def metric(self, name: str) -> Metric:
        by_name = {metric.name: metric for metric in (*self.metrics, *(self.solver.metrics if self.solver else ()))}
        return by_name[names.choose(name, by_name, "metric")]

    def with_metrics(self, own: Iterable[Metric]) -> "Descriptor":
        """For looking metrics up, and never for playing. Of namesakes, the first counts."""
        by_name: dict[str, Metric] = {}
        for metric in own:
            by_name.setdefault(metric.name, metric)
        return replace(self, metrics=(*self.metrics, *by_name.values())) if by_name else self

    @property
    def length_unit(self) -> str:
        return self.metric("length").unit
