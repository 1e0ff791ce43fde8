"""A policy makes a player's decisions, with either the designer's functions or a built-in table of tactics."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, overload

from ..base import names
from ..base.aliases import Function, Parameters
from ..base.errors import PolicyError, concerning
from ..base.kinds import Kind, Real, Whole
from ..base.limits import MOST_POLICIES
from ..base.rules import Rules
from ..jit.cache import digest
from ..jit.sources import is_own_module
from .capture.bytecode import first_line_of
from .plugin import Naming, Plugin
from .window.memory import MemoryLayout
from .window.window import BaseView

if TYPE_CHECKING:
    from .capture.snapshot import Snapshot

MISTAKES = "mistakes"
LEARNED, RANDOM = "learned", "random"  # built-in policies of every game
GAMES = "games"  # the parameter of `learned`
MOST_PRACTICE = 2_000_000  # its default


@dataclass(frozen=True)
class PolicyInterface:
    """What a game lets a policy see and decide."""

    game: str
    decisions: Mapping[str, str]  # the game's own, each with the method that would ask it. `@policy` makes the first
    view: type[BaseView]
    constants: Mapping[str, int] = field(default_factory=dict)  # names that a parameter may take
    synonyms: Mapping[str, str] = field(default_factory=dict)  # further names for its decisions

    @overload
    def policy(self, function: Function, /) -> "Policy": ...
    @overload
    def policy(self, decision: str, /, *, base: "str | Policy | None" = None) -> Callable[[Function], "Policy"]: ...
    def policy(self, *given: Any, **keywords: Any) -> Any:
        """Decorate `function(view, **parameters)` to make a policy of it.

        `@policy("name")` answers the decision of that name, and leaves the game's own to `base`.
        """
        if len(given) == 1 and isinstance(given[0], str) and keywords.keys() <= {"base"}:
            return self.deciding(given[0], '@policy("DECISION")', **keywords)
        return self.deciding(next(iter(self.decisions)), "")(Policy.naming.decorated(given, keywords))

    def deciding(self, decision: object, decorator: str, base: object = None) -> Callable[[Function], "Policy"]:
        """The decorator for a function that makes a new policy, which answers that decision."""
        name = _decision_named(decision, decorator)

        def decorate(decorated: Function) -> Policy:
            function = Policy.naming.decorated((decorated,), {}, decorator)
            doc, is_own = inspect.getdoc(function) or "", _is_designers(function)
            return Policy(function.__name__, self, doc, own=is_own, base_spec=base).decide(name, function)

        return decorate

    def learned(self) -> "Policy":
        """The built-in policy that learns every decision."""
        doc = "Learns to win by playing under the rules in force, for at most so many games."
        return Policy(LEARNED, self, doc, {GAMES: MOST_PRACTICE}, {GAMES: Whole(1, 10**10)})

    def built_in(
        self, check: Callable[[Any], object] | None = None, solved: bool = False, **kinds: Kind[Any]
    ) -> Callable[[Function], "Policy"]:
        """Decorate `make_tactics(rules, **parameters)`, which returns what the kernel looks moves up in.

        A `solved` one takes the rules that it is solved for as well, after the rules in force.
        """

        def decorate(make_tactics: Function) -> Policy:
            defaults = {name: inspect.signature(make_tactics).parameters[name].default for name in kinds}
            doc = inspect.getdoc(make_tactics) or ""
            return Policy(
                make_tactics.__name__, self, doc, defaults, kinds, make_tactics=make_tactics, check=check, solved=solved
            )

        return decorate


@dataclass(frozen=True, eq=False, repr=False)
class Policy(Plugin):
    """A way of playing. Call it with parameters to get a variation: `cautious(limit=500)`."""

    naming = Naming("policy", "policies", "policy", "@policy", "view, limit=400", MOST_POLICIES, may_repeat=True)

    interface: PolicyInterface
    own: bool = False
    make_tactics: Function | None = None
    check: Callable[[Any], object] | None = None  # refuses rules that it cannot play
    solved: bool = False
    solved_for: Rules | None = None  # None: the rules in force
    base_spec: object = None  # as the decorator was given it
    base: "Policy | None" = None  # once it is pinned: what makes a built-in game's decisions that it does not
    memory: MemoryLayout = MemoryLayout()  # all that `view.memory` has  # noqa: RUF009
    learner: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # in play: what to call for learned decisions

    def decide(self, decision: str, function: Function) -> "Policy":
        """Let `function` make one of this policy's decisions."""
        if self.make_tactics or self.is_learned or (_is_designers(function) and not self.own):
            raise PolicyError(f"{self.name} is built in and cannot be changed. Write a policy of your own.")
        return self._add(self.interface.synonyms.get(decision, decision), function)

    def decides(self, decision: str) -> Callable[[Function], "Policy"]:
        """Decorate `function(view, **parameters)` to have this policy answer that decision too."""
        decorator = f'@{self.name}.decides("DECISION")'
        name = _decision_named(decision, decorator)
        return lambda decorated: self.decide(name, self.naming.decorated((decorated,), {}, decorator))

    def for_game(self, interface: PolicyInterface) -> "Policy":
        """As the policy of a game whose code may have been read since, which must have its decisions."""
        for decision, function in self.functions.items():
            if decision not in interface.decisions:
                hint = names.suggestion(decision, interface.decisions)
                raise PolicyError(f"{first_line_of(function)}: {interface.game} has no decision '{decision}'. {hint}")
        return self if interface is self.interface else replace(self, interface=interface)

    def based_on(self, base: "Policy") -> "Policy":
        """With a pinned policy that makes the decisions that it does not."""
        if base.mistakes:
            raise PolicyError(f"the base of {self.subject} cannot have {MISTAKES}. Give them to {self.name} itself.")
        return replace(self, base=base, base_spec=None, solved=base.solved, check=base.check)

    def seeing(self, memory: MemoryLayout) -> "Policy":
        """With this as `view.memory`, if a pinned policy reads that."""
        if not any("memory" in code.first_uses for code in self.all_code):
            return self
        return replace(self, memory=memory, base=self.base and self.base.seeing(memory))

    @property
    def with_bases(self) -> list["Policy"]:
        """Itself, its base, and so on."""
        return [self, *self.base.with_bases] if self.base else [self]

    @property
    def all_code(self) -> list["Snapshot"]:
        """A pinned policy's functions, with those of its base."""
        return [code for policy in self.with_bases for code in policy.code.values()]

    def answering(self, decision: str) -> "Policy | None":
        """Itself or the base that has a function for a decision, if any does."""
        return next((policy for policy in self.with_bases if decision in policy.code), None)

    @property
    def is_learned(self) -> bool:
        """Whether it is `learned`, or has that for its base."""
        return self.base.is_learned if self.base else self.name == LEARNED and not self.own

    @property
    def practice_games(self) -> int | None:
        """The most that its learner may play, if that was given."""
        return self.with_bases[-1].given.get(GAMES) if self.is_learned else None

    def learns(self, decision: str, is_printed: bool) -> bool:
        """Whether a pinned policy leaves a decision to the learner. A printed one is of a built-in game's own rules."""
        if self.answering(decision) or (self.name == RANDOM and not self.own):
            return False
        return self.is_learned or not is_printed

    def __getattr__(self, name: str) -> Callable[[Function], "Policy"]:
        """`@cautious.keep` adds the decision of that name."""
        if "interface" not in vars(self):  # while it is being unpickled
            raise AttributeError(name)
        if name not in (*self.interface.decisions, *self.interface.synonyms):
            hint = names.suggestion(name, self.interface.decisions)
            raise AttributeError(f"a policy has no decision or attribute '{name}'. {hint}")

        def decorate(*decorated: Function, **keywords: Any) -> Policy:
            return self.decide(name, self.naming.decorated(decorated, keywords, f"@{self.name}.{name}"))

        return decorate

    @property
    def takes_mistakes(self) -> bool:
        """Whether `mistakes` can be given. A parameter of that name is the policy's own affair."""
        return not names.find(MISTAKES, self.kinds)

    @property
    def mistakes(self) -> float:
        """The chance that a decision is made at random."""
        return self.given.get(MISTAKES, 0) if self.takes_mistakes else 0

    @property
    def settable(self) -> Mapping[str, Kind[Any]]:
        """Its parameters, and `mistakes`."""
        return self.kinds | {MISTAKES: Real(0, 1)} if self.takes_mistakes else self.kinds

    @property
    def in_force(self) -> Parameters:
        """Its parameters, and its mistakes if it makes any."""
        return self.parameters | {MISTAKES: self.mistakes} if self.mistakes else self.parameters

    def as_helper(self) -> Function | None:
        """Its first decision. Mistakes are made by the kernel, so a policy that has them is refused."""
        if self.mistakes:
            raise PolicyError(
                f"{self.label} would make no mistakes as a helper. Give them to the policy that calls it."
            )
        return super().as_helper()

    def hint_for(self, reason: str) -> str:
        """The nearest field, for one that the view does not have."""
        unknown = re.search(r"the (view|memory) has no '(\w+)'", reason)
        if not unknown:
            return ""
        if unknown[1] == "view":
            return names.suggestion(unknown[2], self.interface.view._members())
        hint = names.suggestion(unknown[2], self.memory.names)
        return f"It has RULE_NAME for each memory of a house rule in the experiment. {hint}"

    @property
    def fingerprint(self) -> str:
        """Of its code, the values that it reads, and its base."""
        return digest(super().fingerprint, self.base and (self.base.fingerprint, self.base.name, self.base.parameters))

    def identity(self) -> object:
        """All that a pinned policy's moves depend on, beside the game's own code and rules."""
        solved_for = self.solved_for and self.solved_for.flat()
        return self.reuse_keys or self.name, self.in_force, solved_for, self.base and self.base.identity()

    def check_for(self, rules: Rules) -> None:
        """Raises if it cannot play under these rules."""
        if self.check:
            with concerning(self.subject):
                self.check(self.solved_for or rules)

    def tactics(self, rules: Rules) -> Any:
        """The table in which the kernel looks up the moves that no function makes, if any. This may solve it."""
        if self.base:
            return replace(self.base, solved_for=self.solved_for).tactics(rules)
        if self.make_tactics is None:
            return None
        if self.solved:
            return self.make_tactics(rules, self.solved_for or rules, **self.parameters)
        return self.make_tactics(rules, **self.parameters)


Lineup = tuple[Policy, ...]  # who plays: one policy for all, one for each seat, or each with its `place`


def _decision_named(given: object, decorator: str) -> str:
    if not isinstance(given, str):
        raise Policy.naming.misuse("the decorator needs the name of a decision", decorator)
    return given


def _is_designers(function: Function) -> bool:
    return not is_own_module(function.__module__ or "")
