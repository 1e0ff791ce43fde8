"""What every game's `Table` has."""

import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from random import Random
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ...base import limits
from ...base.aliases import Keys, Typed
from ...base.errors import PolicyError, shown
from ...base.fields import BySeat
from ...base.kinds import ListOf, Whole
from ...base.values import native
from ...jit.steps import out_of_reach
from ..window.memory import Memory, MemoryLayout
from ..window.named import add_decision, number_for
from ..window.window import Window

LARGEST = 10**15
# Actions, for the log. A game numbers its own from OWN_ACTIONS.
REMEMBER, FINISH, DECIDE, OWN_ACTIONS = range(4)
FORMS = ("ask", "choose", "choose_seat")  # of a decision

Action = tuple[int, int, int, int]  # which one, and three numbers

_GUESSES = {
    "table.finish() or table.finish(seat)": "end end_game win winner",
    "table.players": "num_players n_players",
    "the value as a parameter of the function: (table, amount=2)": "rules",
}
_HINTS = {
    r"cannot change a global": 'Declare memory=["count"] in the decorator, and write table.memory.count.',
    r"breakpoint\(\)|pdb": "A debugger works on one position: call the rule's try_on(Table(...)).",
    r"the loop needs": "To go round the table, write `for seat in table.seats`.",
    r"len\(\) cannot be called with a number": "The number of seats is table.players.",
    r"a range cannot be indexed": "The first seat is 1, and the last is table.players.",
    r"a seat, and is a range": "Write it for one seat, under `for seat in table.seats`.",
}


def _place_of(form: str) -> int:
    return FORMS.index(form)


class BaseTable(Window):
    """A game as a house rule sees it."""

    _NOUN = "table"
    _MOMENTS: ClassVar[tuple[str, ...]]  # in order. A game can be finished in the last
    _RARE_MOMENTS: ClassVar[tuple[str, ...]]  # they are compiled out together, unless a rule has one
    _INSTEAD: ClassVar[dict[str, str]]  # of assigning to a member
    _GUESSES: ClassVar[dict[str, str]]  # what to write, and the names that are often guessed for it
    _HINTS: ClassVar[dict[str, str]]  # by a pattern in the reason why a rule cannot be compiled
    _NO_SEATS: ClassVar[dict[str, str]] = {}  # members that look like a seat, and what was meant

    _memory: list[int]  # of the rule in hand

    players: int

    @property
    def seats(self) -> range:
        """From 1 to `players`."""
        return range(1, self.players + 1)

    @property
    def memory(self) -> Memory:
        """The whole numbers that the rule declares, which are 0 as a game starts."""
        return Memory(self, self._memory_layout)

    def random(self) -> float:
        """From 0 up to 1. It repeats with the seed and game, and moves neither the dice nor a policy's draws."""
        return self._house_random()

    def finish(self, seat: int | None = None, *others: int) -> None:
        """Ends the game once this moment's rules have run. These seats share the win, or else the best placed."""
        self._only_in(self._MOMENTS[-1], "finish")
        named = 0 if seat is None else 1 << self._index(seat)
        for other in others:
            named |= 1 << self._index(other)
        self._game.finish(named)
        self._note(FINISH, named)

    def ask(self, seat: int, decision: str) -> bool:
        """Whether the seat says yes. `decision` is the name by which a policy answers."""
        return self._decide(seat, decision, "ask", (0, 1)) != 0

    def choose(self, seat: int, decision: str, options: Iterable[int]) -> int:
        """The seat's choice among 1 to 64 whole numbers. A single option is not asked."""
        return self._decide(seat, decision, "choose", self._listed_options(options))

    def choose_seat(self, seat: int, decision: str, seats: Iterable[int]) -> int:
        """As `choose`, where the options are seats."""
        return self._decide(seat, decision, "choose_seat", self._listed_options(seats))

    def _decide(self, seat: int, decision: str, form: str, options: Sequence[int]) -> int:
        index = self._index(seat)
        if not 1 <= len(options) <= limits.MOST_OPTIONS:
            self._refuse(f"{form}() needs 1 to {limits.MOST_OPTIONS} options, not {{}}", len(options))
        for option in options:
            self._fit_in_a_lane(abs(option))
            if form == "choose_seat":
                self._index(option)
        if len(options) == 1:
            return options[0]
        chosen = self._answer_of(index, decision, form, options)
        self._note(DECIDE, number_for(decision) * len(FORMS) + _place_of(form), seat, chosen)
        return chosen

    def _is_called_off(self) -> bool:
        """Whether an earlier rule has made this moment void."""
        return False

    def _is_in(self, moment: str) -> bool:
        return self._occasion == moment

    def _only_in(self, moment: str, action: str) -> None:
        if not self._is_in(moment):
            self._refuse(f'{action}() can be used only in {moment}. Move it to a function under .also("{moment}")')

    def _index(self, seat: int) -> int:
        if self._whole(seat) < 1 or seat > self.players:
            self._refuse("seat {} does not exist. Seats count from 1 to table.players", seat)
        return seat - 1

    def _fit_in_a_lane(self, amount: int) -> None:
        """Has the block played again in 64 bits if an amount is too large for a lane.

        The flag outlasts a `try` in the rule.
        """
        if self._window.in_lanes and amount > self._game.tables.most_in_a_lane:
            self._window.outgrown = 1
            self._refuse("{} does not fit in a lane", amount)

    def _first_with_most(self, sign: int, amounts: BySeat, last: int, direction: int, out: int) -> int:
        """The seat with most (`sign` 1) or least (-1), among those with no bit in `out`.

        A tie goes to the first in `direction` after the seat `last`. It has no `if`, which would often be mispredicted.
        """
        players = self.players
        best, most, most_steps = 0, -out_of_reach(), 0
        for index in range(players):
            steps = (last - 1 - index) * direction  # from this seat on to `last`
            steps += players * (steps < 0)
            amount = sign * amounts[index]
            is_ahead = (amount > most) | ((amount == most) & (steps > most_steps))
            is_best = is_ahead & (out >> index & 1 == 0)
            best = index if is_best else best
            most = amount if is_best else most
            most_steps = steps if is_best else most_steps
        return best + 1

    def _cell_for_seat(self, singles: int, row: int, seat: int) -> int:
        return singles + row * self.players + self._index(seat)

    def _is_logged(self) -> bool:
        return bool(self._window.log_size)

    def _recall(self, cell: int) -> int:
        return self._memory[cell]

    def _remember(self, cell: int, value: int) -> None:
        number = self._whole(value)
        if number > LARGEST or number < -LARGEST:
            self._refuse("memory cannot hold {}, which is beyond 10^15", number)
        if self._is_logged() and number != self._memory[cell]:
            self._note(REMEMBER, cell, number)
        self._memory[cell] = number

    @classmethod
    def _words(cls, action: int, first: int, second: int, third: int) -> str:
        """One of the game's own actions in words."""
        raise NotImplementedError

    # The rest is for plain Python only. `window/traced.py` has what compiled code needs of it, and of `memory`.

    def __init__(self, rules: Keys, tables: Keys, memory: Typed, **scripts: Iterable[Any]) -> None:
        """`rules` and `tables` have only what the members read. The scripts are `random`, `dice` and `answers`."""
        shared = {"rules": SimpleNamespace(**rules), "tables": SimpleNamespace(**tables)}
        self._game = self._GAME.plain(**shared, has_house_rules=True)
        self._window = SimpleNamespace(in_lanes=False, log_size=1)
        self._scripts = {name: list(map(native, script)) for name, script in scripts.items()}
        self._generator = Random(limits.DEFAULT_SEED)
        self._scripted_memory = dict(memory)
        self._memories: dict[str, list[int]] = {}  # by rule
        self._actions: list[Action] = []
        self._occasion, self._memory_layout, self._memory = "", MemoryLayout(), []

    @staticmethod
    def _listed(name: str, kind: Whole, by_seat: object) -> list[int]:
        return list(ListOf(kind, 2, limits.MOST_PLAYERS).read(f"{name}, by seat,", by_seat))

    def _begin_moment(self, rule: str, layout: MemoryLayout, moment: str) -> None:
        """Each rule finds its memory as it left it, or at first as it was scripted."""
        self._occasion, self._memory_layout = moment, layout
        if rule not in self._memories:
            scripted = {name: self._scripted(name, layout) for name in self._scripted_memory}
            cells = layout.cells(self.players)
            self._memories[rule] = [scripted[name][(seat or 1) - 1] if name in scripted else 0 for name, seat in cells]
        self._memory, self._actions = self._memories[rule], []

    def _scripted(self, name: str, layout: MemoryLayout) -> list[int]:
        given = self._scripted_memory[name]
        problem = layout.problem_with(name, has_seat=isinstance(given, Sequence))
        if problem:
            raise PolicyError(problem)
        if not isinstance(given, Sequence):
            return [self._whole(given)]
        if len(given) != self.players:
            raise PolicyError(f"memory.{name} has {len(given)} numbers for {self.players} players.")
        return list(map(self._whole, given))

    def _whole(self, value: Any) -> int:
        if not isinstance(value, Integral | np.bool_):
            raise PolicyError(f"{shown(value)} is not a whole number. Divide with //, or use int() or round().")
        return int(value)

    def _house_random(self) -> float:
        draws = self._scripts["random"]
        return float(draws.pop(0)) if draws else self._generator.random()

    def _rolled(self, lowest: int, highest: int) -> int:
        dice = self._scripts["dice"]
        return Whole(lowest, highest).read("dice", dice.pop(0)) if dice else self._generator.randint(lowest, highest)

    def _listed_options(self, options: Iterable[int]) -> Sequence[int]:
        return list(map(self._whole, options))

    def _answer_of(self, index: int, decision: str, form: str, options: Sequence[int]) -> int:
        try:
            add_decision({}, decision, form)
        except TypeError as error:
            raise PolicyError(f"{error}.") from None
        answers = self._scripts["answers"]
        if not answers or answers[0] not in options:
            allowed = "True or False" if form == "ask" else f"one of {shown(options)}"
            raise PolicyError(f"seat {index + 1} is asked {decision}. Give the Table answers=[...], with {allowed}.")
        return int(answers.pop(0))

    def _refuse(self, reason: str, culprit: int = 0) -> None:
        raise PolicyError(f"{reason.format(culprit)}.")

    def _note(self, action: int, first: int = 0, second: int = 0, third: int = 0) -> None:
        self._actions.append((action, first, second, third))

    @classmethod
    def _meant_by(cls, guess: str) -> str:
        return next((meant for meant, guesses in (_GUESSES | cls._GUESSES).items() if guess in guesses.split()), "")

    @classmethod
    def _lacks(cls, name: str) -> str:
        meant = cls._meant_by(name)
        return f"the table has no '{name}'. Write {meant}." if meant else super()._lacks(name)

    @classmethod
    def _cannot_assign(cls, name: str) -> str:
        instead = cls._INSTEAD.get(name, "Keep numbers of your own in table.memory, or in a variable.")
        return f"table.{name} cannot be assigned to. {instead}"

    @classmethod
    def _hint_for(cls, reason: str) -> str:
        return next((hint for pattern, hint in (_HINTS | cls._HINTS).items() if re.search(pattern, reason)), "")

    def __repr__(self) -> str:
        facts = (name for name in self._members() if isinstance(getattr(type(self), name), property))
        return f"Table({', '.join(f'{name}={getattr(self, name)}' for name in facts if name != 'seats')})"

    if not TYPE_CHECKING:  # or type checkers would allow any name

        def __getattr__(self, name):
            raise AttributeError(name if name.startswith("_") else self._lacks(name))

        def __setattr__(self, name, value):
            if not name.startswith("_"):
                raise PolicyError(self._cannot_assign(name))
            super().__setattr__(name, value)
