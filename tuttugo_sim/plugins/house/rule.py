"""A house rule: a function for each of its moments, with parameters and a memory."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from ...base import limits, names
from ...base.aliases import Function, Typed
from ...base.errors import PolicyError, shown
from ...base.rules import Rules
from ...jit.cache import digest
from ...measure.wording import listed
from ..plugin import Naming, Plugin
from ..window.memory import MemoryLayout
from ..window.named import name_for
from .table import DECIDE, FINISH, FORMS, REMEMBER, BaseTable

Moment = TypeVar("Moment", bound=str)

RETURNS_NOTHING = "A house rule returns nothing: it acts through the table."


@dataclass(frozen=True)
class HouseInterface(Generic[Moment]):
    """What a game lets a house rule see and do."""

    game: str
    table: type[BaseTable]
    constants: Mapping[str, int] = field(default_factory=dict)  # names that a parameter may take
    keys: tuple[str, ...] = ()  # of the rules: those that a house rule can give an effect
    histograms: tuple[str, ...] = ()  # outcome columns whose distribution is kept only under house rules
    warnings: Callable[[Any, "HouseRule"], list[str]] = lambda rules, rule: []  # about a pinned rule, under these rules

    def house_rule(
        self,
        moment: Moment | None = None,
        *more: object,
        memory: Sequence[str] = (),
        memory_per_seat: Sequence[str] = (),
        **unknown: object,
    ) -> Callable[[Function], "HouseRule"]:
        """Decorate `function(table, **parameters)` to have it called at that moment of every game."""
        when = self.moment(moment, more, unknown)
        layout = MemoryLayout.declared(memory, memory_per_seat)

        def decorate(decorated: Function) -> HouseRule:
            if isinstance(decorated, HouseRule):
                raise PolicyError(f'{decorated.name} is a house rule already. Use @{decorated.name}.also("{when}").')
            function = HouseRule.naming.decorated((decorated,), {}, f'@house_rule("{when}")')
            rule = HouseRule(function.__name__, self, inspect.getdoc(function) or "", memory=layout)
            return rule.also(when)(function)

        return decorate

    def moment(self, given: object, more: tuple[object, ...], unknown: Typed) -> str:
        """The moment that a decorator was given. It must have been given nothing `more`, and nothing `unknown`."""
        moments = self.table._MOMENTS
        if not isinstance(given, str):
            raise PolicyError(f'the decorator needs a moment, as in ("{moments[-1]}"). Allowed: {", ".join(moments)}.')
        if more or unknown:
            raise PolicyError(
                f"the decorator takes one moment, and not {', '.join([*map(shown, more), *unknown])}. Add a moment "
                f'with @NAME.also("MOMENT"), a parameter in the function, as in ({HouseRule.naming.usage}), and a '
                'memory in @house_rule, as memory=["pot"] or memory_per_seat.'
            )
        found = names.find(given, moments)
        if found is None:
            raise PolicyError(f"unknown moment {shown(given)}. {names.suggestion(given, moments)}")
        return found


@dataclass(frozen=True, eq=False, repr=False)
class HouseRule(Plugin):
    """A change to the rules, written as code. Call it with parameters to get a variation: `jackpot(percent=25)`."""

    naming = Naming(
        "house rule", "house_rules", "house-rule", '@house_rule("MOMENT")', "table, amount=2", limits.MOST_HOUSE_RULES
    )

    interface: HouseInterface[Any]
    memory: MemoryLayout = MemoryLayout()  # noqa: RUF009

    def also(self, moment: str | None = None, *more: object, **unknown: object) -> Callable[[Function], "HouseRule"]:
        """Decorate `function(table, **parameters)` for a further moment. It gets the parameters that it names."""
        when = self.interface.moment(moment, more, unknown)

        def decorate(decorated: Function) -> HouseRule:
            if isinstance(decorated, HouseRule):  # one function under two decorators
                decorated = [*decorated.functions.values()][-1]
            function = self.naming.decorated((decorated,), {}, f'@{self.name}.also("{when}")')
            earlier = self.functions.get(when, function).__name__
            if earlier != function.__name__:
                raise PolicyError(f"{self.name} has {earlier} for {when} already. Make one function of the two.")
            return self._add(when, function)

        return decorate

    def __call__(self, /, *unnamed: object, **parameters: object) -> Self:
        """A variation. But given a table, as by another rule that is being tried, it runs its first function."""
        function = self.as_helper()
        if function and unnamed and isinstance(unnamed[0], BaseTable):
            function(*unnamed, **parameters)
            return self
        return super().__call__(*unnamed, **parameters)

    def try_on(self, table: BaseTable, moment: str | None = None) -> list[str]:
        """Runs one moment, by default the first, as plain Python. It changes the table, and returns what it did."""
        if not isinstance(table, self.interface.table):
            raise PolicyError(f"try_on needs a Table of {self.interface.game}, not {shown(table)}.")
        when = names.choose(moment, self.functions, f"moment of {self.name}") if moment else next(iter(self.functions))
        function, parameters = self.functions[when], self.parameters
        arguments = [parameters[name] for name in list(inspect.signature(function).parameters)[1:]]
        table._begin_moment(self.name, self.memory, when)
        result = function(table, *arguments)
        if result is not None:
            raise PolicyError(f"{function.__name__} returns {shown(result)}. {RETURNS_NOTHING}")
        return [self.action_in_words(action, table.players) for action in table._actions]

    def action_in_words(self, action: Sequence[int], players: int) -> str:
        """One of its actions in words."""
        kind, first, second, third = action
        if kind == REMEMBER:
            name, seat = self.memory.cells(players)[first]
            index = f"[{seat}]" if seat else ""
            return f"{self.name} remembers {name}{index} = {second}."
        if kind == FINISH:
            seats = [seat for seat in range(1, players + 1) if first >> (seat - 1) & 1]
            winners = f" in favour of {'seats' if len(seats) > 1 else 'seat'} {listed(seats, players)}" if seats else ""
            return f"{self.name} ends the game{winners}."
        if kind == DECIDE:
            number, form = divmod(first, len(FORMS))
            answer = ("yes" if third else "no", third, f"seat {third}")[form]
            return f"{self.name} asks seat {second} to decide {name_for(number)}: {answer}."
        return f"{self.name} {self.interface.table._words(*action)}."

    def is_part(self, name: str) -> bool:
        """Whether that is the name of a function that was added with `also`."""
        return name != self.name and name in (function.__name__ for function in self.functions.values())

    def columns(self, rules: Rules) -> list[str]:
        """The outcome columns of its memory."""
        cells = self.memory.cells(rules.players)
        return [f"{self.name}_{name}_{seat}" if seat else f"{self.name}_{name}" for name, seat in cells]

    @property
    def shared_memory(self) -> MemoryLayout:
        """Its memory, by the names that a policy's view has for it."""
        single, per_seat = (tuple(f"{self.name}_{name}" for name in names) for names in self.memory)
        return MemoryLayout(single, per_seat)

    def hint_for(self, reason: str) -> str:
        """What to write instead, where a house rule has a better way than compiled code in general."""
        table = self.interface.table
        undefined = re.search(r"'(\w+)' is not defined", reason)
        if not undefined:
            return table._hint_for(reason)
        name = undefined[1]
        if name in self.kinds:
            return f"A further moment gets only the parameters that it names: write (table, {name})."
        if name in self.memory.names:
            return f"For the rule's memory, write table.memory.{name}."
        meant = f"table.{name}" if name in table._members() else table._meant_by(name)
        return f"Did you mean {meant}?" if meant else ""

    @property
    def fingerprint(self) -> str:
        """Of its code, the values that it reads, and its memory."""
        return digest(super().fingerprint, self.memory)

    def identity(self) -> object:
        """All that a pinned rule's effect and its columns depend on, beside the game's own code and rules."""
        return self.name, self.reuse_keys, self.memory, self.parameters
