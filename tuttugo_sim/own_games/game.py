"""The class that a designer's game extends.

Its methods are written once. They run as plain Python under `try_on`, and are compiled as steps into a kernel. Only
the *dealer* differs, which gives the dice and the answers, and tells what happens.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, overload

from ..base import names
from ..base.aliases import Function
from ..base.fields import place_of_declaration
from ..base.limits import MOST_OPTIONS
from ..engine.kernel.recording import record_leader
from ..engine.kernel.seats import NO_SEATS, Seats
from ..jit.steps import StepError, library_step, step
from ..jit.steps.python.source import definition_of
from ..plugins.metric.metric import MetricInterface, OwnMetric
from ..plugins.policy import Policy, PolicyInterface
from .dealing import Dealer
from .description import Description, OwnField
from .in_play import OwnGameInPlay, OwnView, stored_name

_MOST_SIDES = 10**9
_DRAWS_PER_TURN = (
    1024  # a turn's dice start at a multiple of this, so that two settings share them whatever went before
)
_NO_AND_YES = (0, 1)


class Game:
    """A game of dice or drawn cards. A subclass declares its keys and fields, and has a method `play_turn`.

    All its values are whole numbers or truths. Seats count from 1.
    """

    _place: ClassVar[str]  # the file and line of the subclass
    _description: Description
    _game: OwnGameInPlay
    _dealer: Dealer

    players: int  # how many play
    max_length: int  # the turns after which a game counts as unfinished

    def __init_subclass__(cls) -> None:
        cls._place = place_of_declaration()
        for member in vars(cls).values():
            if isinstance(member, FunctionType):
                with suppress(StepError):  # its source is read now, before the file can be edited
                    definition_of(member)

    # What a designer writes.

    def set_up(self) -> None:
        """Runs once, before the first turn."""

    def play_turn(self) -> None:
        """Plays the turn of `seat`. It is called again and again, until the game ends."""
        raise NotImplementedError

    # The table.

    @property
    @library_step
    def seats(self) -> range:
        """From 1 to `players`."""
        return range(1, self._game.rules.players + 1)

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self._dealer.seat_in_turn()

    @property
    def turn(self) -> int:
        """This turn's number, from 1, counted over all players. It is 0 in `set_up`."""
        return self._game.turn

    @library_step
    def next_seat(self, seat: int) -> int:
        """The nearest seat after that one which is still in, going round."""
        return self._nearest_in(self._index(seat), 1) + 1

    @library_step
    def previous_seat(self, seat: int) -> int:
        """The nearest seat before that one which is still in, going round."""
        return self._nearest_in(self._index(seat), -1) + 1

    @library_step
    def set_next(self, seat: int) -> None:
        """That seat has the next turn, if it is then still in."""
        self._game.plays_next = self._index(seat) + 1

    @library_step
    def is_out(self, seat: int) -> bool:
        """Whether it has been knocked out."""
        return self._index(seat) in self._game.out

    @library_step
    def knock_out(self, seat: int) -> None:
        """It gets no more turns. The last seat in is never knocked out, and wins as the turn ends."""
        game = self._game
        out = game.out | Seats.of(self._index(seat))
        if out != game.out and out != game.everyone:
            game.out = out
            self._dealer.say("  Seat {} is out.", seat)

    @library_step
    def finish(self, *seats: int) -> None:
        """The game ends when this turn does. These seats share the win, or else the highest score still in wins."""
        named = NO_SEATS
        for seat in seats:
            named |= Seats.of(self._index(seat))
        self._game.named_winners = named
        self._game.is_finished = True

    # Luck.

    @library_step
    def roll(self, sides: int) -> int:
        """Rolls a die, and gives 1 to `sides`."""
        if not 1 <= self._dealer.whole(sides) <= _MOST_SIDES:
            raise ValueError(f"a die must have 1 to 1,000,000,000 sides, not {sides}")
        face = self._dealer.roll(self._dealer.whole(sides))
        self._dealer.say("  Rolls {}.", face)
        return face

    @library_step
    def draw(self, row: list[int]) -> int:
        """A place in the row, from 0, with a chance in proportion to its number, which goes down by 1."""
        label = self._dealer.label_of(row)
        total = 0
        for number in row:
            if number < 0:
                raise ValueError(f"nothing can be drawn from {label} while it has a negative number, {number}")
            total += number
        if total == 0:
            raise ValueError(
                f"nothing can be drawn from {label}, which is empty. Test sum(...) first, or fill it again"
            )
        if total > _MOST_SIDES:
            raise ValueError(f"nothing can be drawn from {label}, which has more than 1,000,000,000")
        place = self._dealer.draw(row, total)
        self._dealer.say("  Draws from {}: place {}.", label, place)
        row[place] -= 1
        return place

    # Decisions.

    @library_step
    def ask(self, seat: int, decision: str) -> bool:
        """Whether the seat says yes. `decision` is the name by which a policy answers."""
        says_yes = self._decide(seat, decision, "ask", _NO_AND_YES) != 0
        self._dealer.say("  Seat {}, {}: {}.", seat, decision, "yes" if says_yes else "no")
        return says_yes

    @library_step
    def choose(self, seat: int, decision: str, options: Iterable[int]) -> int:
        """The seat's choice among 1 to 64 whole numbers. A single option is not asked."""
        return self._choose(seat, decision, "choose", self._dealer.in_order(options, "choose"))

    @library_step
    def choose_seat(self, seat: int, decision: str, seats: Iterable[int]) -> int:
        """As `choose`, where the options are seats."""
        options = self._dealer.in_order(seats, "choose_seat")
        for option in options:
            self._index(option)
        return self._choose(seat, decision, "choose_seat", options)

    @library_step
    def say(self, text: str, *numbers: object) -> None:
        """Adds a line to a replay, with a number in the place of each {}."""
        self._dealer.say("  {}", self._dealer.filled(text, *numbers))

    # For the designer's file.

    @classmethod
    def policy(cls, decision: str) -> Callable[[Function], Policy]:
        """Decorate `function(view, **parameters)` to make a policy that answers that decision."""
        return PolicyInterface(cls.__name__, {}, OwnView).deciding(decision, f'@{cls.__name__}.policy("DECISION")')

    @overload
    @classmethod
    def metric(cls, function: Function, /, *, unit: str = "") -> OwnMetric: ...
    @overload
    @classmethod
    def metric(cls, /, *, unit: str = "") -> Callable[[Function], OwnMetric]: ...
    @classmethod
    def metric(cls, *decorated: Any, **keywords: Any) -> Any:
        """Decorate `function(games)`, which gets a DataFrame and returns a number or a truth value for each row."""
        return MetricInterface(cls.__name__).metric(*decorated, **keywords)

    @classmethod
    def try_on(
        cls, dice: Iterable[int] = (), answers: Iterable[int] = (), rules: Mapping[str, object] | None = None
    ) -> list[str]:
        """Plays as plain Python until the game ends or the script runs out, and returns the replay's lines.

        `dice` has the result of each `roll` and `draw` in turn, and `answers` that of each decision.
        """
        from .script import play_script

        return play_script(cls, dice, answers, rules or {})

    # The rest is not for the designer.

    @classmethod
    def _playing(cls, description: Description, game: OwnGameInPlay, dealer: Dealer) -> "Game":
        """An instance whose fields are those of a game in play."""
        made = cls()
        vars(made).update(_description=description, _game=game, _dealer=dealer)
        return made

    @library_step
    def _index(self, seat: int) -> int:
        known = self._dealer.known_index(seat)
        if known is not None:
            return known
        if not 1 <= self._dealer.whole(seat) <= self._game.rules.players:
            raise IndexError(f"there is no seat {seat}. Seats count from 1 to {self._game.rules.players}")
        return self._dealer.whole(seat) - 1

    @step
    def _nearest_in(self, index: int, direction: int) -> int:
        index = self._beside(index, direction)
        while index in self._game.out:
            index = self._beside(index, direction)
        return index

    @step
    def _beside(self, index: int, direction: int) -> int:
        last = self._game.rules.players - 1
        if direction > 0:
            return 0 if index == last else index + 1
        return last if index == 0 else index - 1

    @library_step
    def _choose(self, seat: int, decision: str, form: str, options: Sequence[int]) -> int:
        if not 1 <= len(options) <= MOST_OPTIONS:
            raise ValueError(f"{form}() needs 1 to {MOST_OPTIONS} options, not {len(options)}")
        self._index(seat)
        self._dealer.check_decision(decision, form)
        if len(options) == 1:
            return self._dealer.whole(options[0])
        chosen = self._decide(seat, decision, form, options)
        self._dealer.say("  Seat {}, {}: {}{}.", seat, decision, "seat " if form == "choose_seat" else "", chosen)
        return chosen

    @library_step
    def _decide(self, seat: int, decision: str, form: str, options: Sequence[int]) -> int:
        self._dealer.check_decision(decision, form)
        return self._dealer.decide(self._index(seat), decision, form, options)

    @step
    def _set_game_up(self) -> None:
        self.set_up()
        self._game.seat = self._game.rules.players - 1  # so that seat 1 is next
        self._end_turn()

    @step
    def _play_one_turn(self) -> None:
        game = self._game
        game.turn += 1
        game.position = (game.position | (_DRAWS_PER_TURN - 1)) + 1
        self._dealer.say("Turn {}. Seat {}.", game.turn, game.seat + 1)
        self.play_turn()
        self._end_turn()

    @step
    def _end_turn(self) -> None:
        """The game ends, or the next seat is up."""
        game = self._game
        game.length = game.turn
        self._dealer.note_scores(self._stored(self._description.score))
        leaders = self._leaders()
        if game.turn and _is_single(leaders):
            record_leader(game, leaders)
        if game.named_winners:
            game.winners = game.named_winners
        elif game.is_finished or _is_single(game.everyone - game.out):
            game.winners = leaders
        if game.winners or game.length >= game.rules.max_length:
            self._dealer.end(game.winners.bits, game.length)
        following = self._nearest_in(game.seat, 1)
        if game.plays_next and game.plays_next - 1 not in game.out:
            following = game.plays_next - 1
        game.seat = following
        game.plays_next = 0

    @step
    def _leaders(self) -> Seats:
        """Those with the highest score, of the seats that are still in."""
        game = self._game
        scores = self._stored(self._description.score)
        best = 0
        found = NO_SEATS
        for index in game.seats:
            if index not in game.out:
                if not found or scores[index] > best:
                    found = NO_SEATS
                    best = scores[index]
                if scores[index] == best:
                    found |= Seats.of(index)
        return found

    # The fields. Each change of one is told.

    def _stored(self, field: OwnField) -> Any:
        return getattr(self._game, stored_name(field.name))

    def _tell_change(self, field: OwnField, index: int | None, before: int, after: int) -> None:
        where = "" if index is None else f", {'place' if field.form == 'row' else 'seat'} {{}}"
        place = () if index is None else (index if field.form == "row" else index + 1,)
        self._dealer.say_if(
            after != before, f"  {{}}{where}: {{}}.", field.text[0].upper() + field.text[1:], *place, after
        )

    def _field_named(self, name: str) -> OwnField | None:
        return next((each for each in self._description.fields if each.name == name), None)

    if not TYPE_CHECKING:  # or type checkers would allow any name

        def __getattr__(self, name):
            if name in ("_description", "_game", "_dealer"):
                raise TypeError(f"a game is not made by calling its class. Write {type(self).__name__}.try_on(...)")
            field = self._field_named(name)
            if field:
                return self._stored(field) if field.form in ("field", "count") else self._dealer.numbers_of(self, field)
            if name in (*(each.name for each in self._description.keys), "players", "max_length"):
                value = getattr(self._game.rules, name)
                return list(value) if isinstance(value, tuple) else value
            members = [each for each in (*dir(type(self)), "players") if not each.startswith("_")]
            hint = names.meant(name, members)
            advice = f"Did you mean self.{hint}?" if hint else _how_to_declare(name)
            raise AttributeError(f"the game has no '{name}'. {advice}")

        def __setattr__(self, name, value):
            if getattr(getattr(type(self), name, None), "fset", None):
                return super().__setattr__(name, value)
            field = self._field_named(name)
            if not field or field.form not in ("field", "count"):
                raise TypeError(f"self.{name} cannot be assigned. {self._instead_of_assigning(name)}")
            before, after = self._stored(field), self._dealer.whole(value)
            setattr(self._game, stored_name(name), after)
            return self._tell_change(field, None, before, after)

    def _instead_of_assigning(self, name: str) -> str:
        field = self._field_named(name)
        if field:
            return field.how_to_change
        if name in (*(each.name for each in self._description.keys), "players", "max_length"):
            return "A key stays the same for a whole game. Copy it into a field in set_up, and change that."
        if name == "seat":
            return "To say who plays next, write self.set_next(seat)."
        if hasattr(Game, name):
            return "Keep a number of your own in a field."
        meant = names.meant(name, [each.name for each in self._description.fields])
        return f"Did you mean self.{meant}?" if meant else _how_to_declare(name)


def _is_single(seats: Seats) -> Any:
    """Whether a set that is not empty has just one seat."""
    return seats.bits & (seats.bits - 1) == 0


def _how_to_declare(name: str) -> str:
    return f'To keep a number from turn to turn, declare it in the class: {name} = ts.field("what it is").'
