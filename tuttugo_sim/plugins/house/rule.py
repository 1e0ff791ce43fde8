"""A house rule: a function for each of its moments, parameters, and memory."""

import inspect
import keyword
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from ...base import limits, names
from ...base.errors import PolicyError, shown
from ...base.rules import Rules
from ..plugin import Naming, Plugin
from .memory import MemoryLayout
from .table import FINISH, REMEMBER, THE_BEST, Action, Table

Moment = TypeVar("Moment", bound=str)
Function = Callable[..., object]


@dataclass(frozen=True)
class HouseInterface(Generic[Moment]):
    """What a game lets a house rule see and do."""

    game: str
    table: type[Table]
    fixed: Callable[[Any], dict[str, Any]]  # what the rules fix of the table's record
    constants: Mapping[str, int] = field(default_factory=dict)  # names that a parameter may take
    keys: tuple[str, ...] = ()  # of the rules: those that a house rule can give an effect
    warnings: Callable[[Any, "HouseRule"], list[str]] = lambda rules, rule: []  # about a pinned rule, under these rules

    def house_rule(
        self, moment: Moment, *, memory: Sequence[str] = (), memory_per_seat: Sequence[str] = ()
    ) -> Callable[[Function], "HouseRule"]:
        """Decorate `function(table, **parameters)` to have it called at that moment of every game."""
        when, layout = self.moment(moment), _layout(memory, memory_per_seat)

        def decorate(function: Function) -> HouseRule:
            if isinstance(function, HouseRule):
                raise PolicyError(f'{function.name} is a house rule already. Use @{function.name}.also("{when}").')
            rule = HouseRule(function.__name__, self, inspect.getdoc(function) or "", memory=layout)
            return rule.also(when)(function)

        return decorate

    def moment(self, typed: object) -> str:
        moments = self.table._MOMENTS
        if not isinstance(typed, str):
            raise PolicyError(f'the decorator needs a moment, as in ("{moments[-1]}"). Allowed: {", ".join(moments)}.')
        if (found := names.find(typed, moments)) is None:
            raise PolicyError(f"unknown moment {shown(typed)}. {names.suggestion(typed, moments)}")
        return found


def _layout(single: object, per_seat: object) -> MemoryLayout:
    layout = MemoryLayout(_names("memory", single), _names("memory_per_seat", per_seat))
    every = layout.single + layout.per_seat
    if twice := [name for name in every if every.count(name) > 1]:
        raise PolicyError(f"the memory '{twice[0]}' is declared twice.")
    if len(every) > limits.MOST_MEMORIES:
        raise PolicyError(f"a rule declares {len(every)} memories. The limit is {limits.MOST_MEMORIES}.")
    return layout


def _names(key: str, given: object) -> tuple[str, ...]:
    listed = [given] if isinstance(given, str) else given
    if not isinstance(listed, list | tuple) or not all(map(_is_name, listed)):
        raise PolicyError(f'{key} = {shown(given)} must be a list of names that begin with a letter: ["pot", "paid"].')
    return tuple(listed)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and name[0] != "_" and not keyword.iskeyword(name)


@dataclass(frozen=True, eq=False, repr=False)
class HouseRule(Plugin):
    """Call it with parameters to get a variation: `jackpot(percent=25)`."""

    naming = Naming(
        "house rule", "house_rules", "house-rule", '@house_rule("MOMENT")', "table, amount=2", limits.MOST_HOUSE_RULES
    )

    interface: HouseInterface[Any]
    memory: MemoryLayout = MemoryLayout()  # noqa: RUF009

    def also(self, moment: str) -> Callable[[Function], "HouseRule"]:
        """Decorate `function(table, **parameters)` for a further moment. It gets the parameters that it names."""
        when = self.interface.moment(moment)

        def decorate(function: Function) -> HouseRule:
            if isinstance(function, HouseRule):  # one function under two decorators
                function = [*function.functions.values()][-1]
            if when in self.functions and (other := self.functions[when].__name__) != function.__name__:
                raise PolicyError(f"{self.name} has {other} for {when} already. Make one function of the two.")
            return self._add(when, function)

        return decorate

    def __call__(self, /, *unnamed: object, **parameters: object) -> Self:
        """Given a table, as by another rule that is being tried, it runs its first function."""
        if unnamed and hasattr(unnamed[0], "memory") and (function := self.as_helper()):
            function(*unnamed, **parameters)
            return self
        return super().__call__(*unnamed, **parameters)

    def try_on(self, table: Table, moment: str | None = None) -> list[str]:
        """Runs one moment, by default the first, as plain Python. It changes the table, and returns what it did."""
        if not isinstance(table, self.interface.table):
            raise PolicyError(f"try_on needs a Table of {self.interface.game}, not {shown(table)}.")
        when = names.choose(moment, self.functions, f"moment of {self.name}") if moment else next(iter(self.functions))
        function, parameters = self.functions[when], self.parameters
        table._hand_to(self.name, self.memory, when)
        result = function(table, *(parameters[name] for name in list(inspect.signature(function).parameters)[1:]))
        if result is not None:
            raise PolicyError(f"{function.__name__} returns {shown(result)}. {RETURNS_NOTHING}")
        return [self.told(action, table.players) for action in table._actions]

    def told(self, done: Action, players: int) -> str:
        """One of its actions in words."""
        action, first, second, _ = done
        if action == REMEMBER:
            name, seat = self.memory.cells(players)[first]
            return f"{self.name} remembers {name}{f'[{seat}]' if seat else ''} = {second}."
        if action == FINISH:
            return f"{self.name} ends the game{'' if first == THE_BEST else f' in favour of seat {first + 1}'}."
        return f"{self.name} {self.interface.table._words(*done)}."

    def is_part(self, name: str) -> bool:
        return name != self.name and name in (function.__name__ for function in self.functions.values())

    def columns(self, rules: Rules) -> list[str]:
        """The outcome columns of its memory."""
        return [f"{self.name}_{name}{f'_{seat}' if seat else ''}" for name, seat in self.memory.cells(rules.players)]

    @property
    def definition(self) -> str:
        return repr((super().definition, self.memory))

    def identity(self) -> object:
        """All that a pinned rule's effect and its columns depend on, beside the game's own code and rules."""
        return self.name, self.fingerprints, self.memory, self.parameters


RETURNS_NOTHING = "A house rule returns nothing: it acts through the table."
