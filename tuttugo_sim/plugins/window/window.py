"""What a policy's view and a house rule's table share.

A window's members are written once, on the game's own fields, in which seats count from 0. They are compiled as steps
(see `jit/steps`) into the designer's function, and a table's also run as plain Python when a rule is tried.
"""

import inspect
from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, ClassVar, TypeAlias

from ...base import names
from ...base.fields import BySeat, fields_of
from ...base.limits import MOST_PLAYERS
from ...jit.steps import array_at, raise_if
from ...jit.streams import policy_below
from . import position
from .arrays import Numbers

SEQUENCES = (Numbers, BySeat, list[int])  # what a member may give as an array
Seat: TypeAlias = Annotated[int, "counted from 1"]


class Outgrown(Exception):
    """Raised in a kernel when a game's numbers are about to overflow the 32 bits of a lane."""


class Shown(property):
    """A member that shows a field of the game as it is, or a rule. `path` leads to that from the game."""

    def __init__(self, path: str, annotation: Any) -> None:
        def read(window: Any) -> Any:
            value = attrgetter(path)(window._game)
            if annotation in SEQUENCES:
                return window._numbers(value)
            return value + 1 if annotation is Seat else value

        read.__annotations__["return"] = int if annotation is Seat else annotation
        super().__init__(read)


class Window:
    """A game as a designer's code sees it. Members that are not for the designer begin with an underscore.

    A subclass shows a field or a rule as it is by annotating its name, and works anything else out in a property.
    """

    _NOUN: ClassVar[str]
    _GAME: ClassVar[Any]  # the class of the game in play

    _game: Any
    _window: Any  # the record of `record.py`
    _occasion: str  # the moment, of a house rule

    def __init_subclass__(cls) -> None:
        for name, annotation in inspect.get_annotations(cls).items():
            if not name.startswith("_"):
                is_field = name in fields_of(getattr(cls, "_GAME", object))
                setattr(cls, name, Shown(name if is_field else f"rules.{name}", annotation))

    def _numbers(self, items: Iterable[int], count: int | None = None) -> Numbers:
        """A read-only array of the items, or of the first so many."""
        return Numbers.of(list(items)[:count])

    def _each(self, item_at: Callable[[int], int], count: int) -> Numbers:
        """Likewise of the items at so many places, from 0."""
        return self._numbers(item_at(place) for place in range(count))

    @staticmethod
    def _coded(name: str) -> int:
        """The number that stands for a name, if any member takes one."""
        raise NotImplementedError

    @staticmethod
    def _coded_in_play(name: str) -> int:
        """Likewise for a name that is known only in play. numba compiles this."""
        raise NotImplementedError

    @classmethod
    @cache
    def _members(cls) -> list[str]:
        return [name for name in dir(cls) if not name.startswith("_")]

    @classmethod
    def _result_of(cls, name: str) -> Any:
        """The annotation of what a member gives."""
        member = getattr(cls, name)
        return getattr(member, "fget", member).__annotations__["return"]

    @classmethod
    @cache
    def _arrays(cls) -> list[str]:
        """The members that give an array."""
        return [name for name in cls._members() if cls._result_of(name) in SEQUENCES]

    @classmethod
    def _lacks(cls, name: str) -> str:
        return f"the {cls._NOUN} has no '{name}'. {names.suggestion(name, cls._members())}"


class BaseView(Window):
    """A game as a policy sees it."""

    _NOUN = "view"
    _VARIETY: ClassVar[str] = ""  # all that its code depends on, beside the package's own

    @property
    def seat(self) -> int:
        """The seat that decides, from 1."""
        seat: int = self._game.decider + 1
        return seat

    @property
    def options(self) -> Numbers:
        """What the seat may answer, in the order given. For a yes or a no they are 0 and 1."""
        game = self._game
        count = game.option_count or self._printed_option_count()
        return self._each(
            lambda place: game.options.at(place) if game.option_count else self._printed_option(place), count
        )

    def _printed_option_count(self) -> int:
        """How many options a built-in game's own decision has."""
        return 0

    def _printed_option(self, place: int) -> int:
        return place

    @property
    def memory(self) -> Any:
        """The house rules' memory, read-only, as `memory.RULE_NAME` or `memory.RULE_NAME[seat]`."""
        raise NotImplementedError

    def random(self) -> float:
        """From 0 up to 1. It repeats with the seed and game, and does not move the dice."""
        return self._share_of_2_to_the_32(self._random_bits())

    # These are only ever compiled.

    def _share_of_2_to_the_32(self, number: int) -> float:
        raise NotImplementedError

    def _random_bits(self) -> int:
        """The next 32 of the policies' stream."""
        game = self._game
        game.policy_draws += 1
        bits: int = policy_below(2**32, game.key, game.other_key, game.third_key, game.policy_draws)
        return bits

    # What the learner sees. A game adds to it in `_facts`, `_facts_of_seat` and `_facts_of_option`.

    def _describe(self, address: int) -> None:
        """Writes the position into the array at that address, as `position.py` lays it out.

        A turn that is only watched has one option, which means nothing.
        """
        game, room = self._game, array_at(address, position.POSITION_SIZE)
        is_watched = room[position.IS_WATCHED] != 0
        room[position.SEAT], room[position.PLAYERS] = game.decider, game.rules.players
        room[position.GAME_NUMBER] = game.number
        count = 0
        for option in self.options:
            start = position.OPTIONS + position.OPTION_SIZE * count
            room[start] = option
            room[start + 1], room[start + 2] = self._facts_of_option(count)
            count += 1
        room[position.OPTION_COUNT] = count
        if is_watched:
            room[position.OPTION_COUNT] = 1
            room[position.OPTIONS] = room[position.OPTIONS + 1] = room[position.OPTIONS + 2] = 0
        if count > 1 or is_watched:
            self._describe_facts(room)

    def _describe_facts(self, room: Any) -> None:
        game = self._game
        room[position.FACTS], room[position.FACTS + 1] = game.decider, game.length
        count = position.COMMON_FACTS
        for fact in self._facts():
            room[position.FACTS + count] = fact
            count += 1
        room[position.FACT_COUNT] = count
        for seat in game.seats:
            count = 0
            for fact in self._facts_of_seat(seat):
                room[position.SEAT_FACTS + count * MOST_PLAYERS + seat] = fact
                count += 1
            room[position.SEAT_FACT_COUNT] = count
        for place in range(room[position.LOCAL_COUNT]):
            room[position.LOCALS + place] = self._local(place)

    def _facts(self) -> Iterable[int]:
        """The numbers that describe the position, apart from the seats' own. There are as many under any rules."""
        raise NotImplementedError

    def _facts_of_seat(self, seat: int) -> Iterable[int]:
        """Likewise those of one seat, counted from 0."""
        raise NotImplementedError

    def _facts_of_option(self, place: int) -> tuple[int, int]:
        """What an option means, if its number does not say."""
        return 0, 0

    def _local(self, place: int) -> int:
        """A number in a variable of the code that asks."""
        return int(self._window.locals[place])

    def _seats_on(self, seat: int) -> int:
        """How far round the table a seat is from the one that decides."""
        distance: int = seat - self._game.decider
        return distance + self._game.rules.players if distance < 0 else distance

    def _is_asked(self, seats: int) -> bool:
        """Whether the seat that decides has a bit among these."""
        return bool(seats >> self._game.decider & 1)

    def _needs_seeding(self) -> bool:
        """True only the first time in each game."""
        has_seeded: bool = self._game.has_seeded
        self._game.has_seeded = True
        return not has_seeded

    def _answer(self, answer: int) -> None:
        self._window.answered = answer
        raise_if(self._window.in_lanes != 0 and not -(2**31) <= answer < 2**31, Outgrown())
        self._game.answer = answer
