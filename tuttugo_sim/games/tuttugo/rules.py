"""The keys of Tuttugo: all that a designer can change about its rules."""

from collections.abc import Iterator
from itertools import islice

from ...base.errors import InputError
from ...base.kinds import Real, Switch, Whole
from ...base.rules import Group, PerSeat, Rules, box_minutes_key, per_seat, players_key, rule_key

COLOURS = ("red", "blue", "green", "yellow")
FACES = (*COLOURS, "T")
RED, BLUE, GREEN, YELLOW, TUTTUGO = range(5)
MOST_FACES = 1000

# A set of free chips has bit 0 for blue, bit 1 for green and bit 2 for yellow.
ALL_FREE = 0b111
FREE_COLOURS = [[colour for colour in (BLUE, GREEN, YELLOW) if free >> colour - 1 & 1] for free in range(8)]

_SIDES = Whole(0, MOST_FACES)
_DD = Whole(0, 100_000)
_SOME_DD = Whole(1, _DD.high)

# Keys that matter only in some part of a game, which other keys can rule out.
_OF_A_BROKE_ROLLER = ("steal", "broke_tuttugo_counts")
_OF_A_T = (*_OF_A_BROKE_ROLLER, "double_flips_twice", "streak_resets")
_OF_THE_TABLE = (*_OF_A_T, "stake", "lone_holder_wins")
# Those to which a house rule can give an effect, by taking a roller's DD or by bringing more into the game.
HOUSE_KEYS = (*_OF_A_BROKE_ROLLER, "ante_step", "ante_factor", "ante_cap")


class Die(Group):
    """How many faces of each sort the die has."""

    red: int = rule_key(1, _SIDES, "red faces; the roller holds red", ruling=True)
    blue: int = rule_key(1, _SIDES, "blue faces", ruling=True)
    green: int = rule_key(1, _SIDES, "green faces", ruling=True)
    yellow: int = rule_key(1, _SIDES, "yellow faces", ruling=True)
    tuttugo: int = rule_key(2, _SIDES, "faces marked T", ruling=True)

    @property
    def faces(self) -> tuple[int, ...]:
        """The number of faces of each colour, and then of T."""
        return self.red, self.blue, self.green, self.yellow, self.tuttugo

    @property
    def chances(self) -> tuple[float, ...]:
        """The chance of each colour, and then of a T."""
        return tuple(count / sum(self.faces) for count in self.faces)

    @property
    def text(self) -> list[str]:
        """The faces in words, from "1 red" to "2 T"."""
        return [f"{count} {name}" for count, name in zip(self.faces, FACES, strict=True)]

    @property
    def picks_matter(self) -> bool:
        """Whether one chip that can be picked is likelier than another."""
        return not self.blue == self.green == self.yellow


class Pace(Group):
    """How long play takes at a real table."""

    round: float = rule_key(15, Real(0, 3600), "seconds per round at a real table (an assumption)")


class TuttugoRules(Rules):
    """The rules of Tuttugo. The defaults are the printed game, for four."""

    players: int = players_key(4)
    starting_dd: PerSeat = rule_key(4, per_seat(_SOME_DD), "DD that each seat starts with")
    die: Die = Die()
    stake: int = rule_key(1, _SOME_DD, "price of a chip")
    steal: int = rule_key(1, _DD, "what a broke roller takes from each holder on a T")
    first_ante: int = rule_key(1, _DD, "the first heads-up ante")
    ante_step: int = rule_key(1, _DD, "added to the ante after each heads-up round")
    ante_factor: int = rule_key(1, Whole(1, 1000), "multiplies the ante after each heads-up round")
    ante_cap: int = rule_key(0, _DD, "ceiling on the ante; 0 is none")
    pace: Pace = Pace()
    box_minutes: tuple[float, ...] = box_minutes_key()
    broke_tuttugo_counts: bool = rule_key(False, Switch(), "a broke roller's T is also a full T", ruling=True)
    double_flips_twice: bool = rule_key(False, Switch(), "a double T flips the direction twice", ruling=True)
    streak_resets: bool = rule_key(False, Switch(), "a double T clears the streak", ruling=True)
    lone_holder_wins: bool = rule_key(True, Switch(), "the only holder wins without first taking the pot", ruling=True)

    @property
    def stacks(self) -> tuple[int, ...]:
        """Each seat's starting DD."""
        return self.by_seat(self.starting_dd)

    @property
    def total_dd(self) -> int:
        """All the DD in the game."""
        return sum(self.stacks)

    @property
    def highest_ante(self) -> int:
        """The ceiling on the ante: `ante_cap`, or all the DD in the game."""
        return min(self.ante_cap or self.total_dd, self.total_dd)

    @property
    def opening_ante(self) -> int:
        """The ante called in the first heads-up round."""
        return min(self.first_ante, self.highest_ante)

    def distinct_antes(self) -> Iterator[int]:
        """The antes called in heads-up, round by round until they rise no further."""
        highest = self.highest_ante
        previous, ante = None, self.opening_ante
        while ante != previous:
            yield ante
            previous, ante = ante, min(ante * self.ante_factor + self.ante_step, highest)

    def antes(self, rounds: int) -> list[int]:
        """The ante called in each of the first so many heads-up rounds."""
        rising = list(islice(self.distinct_antes(), rounds))
        return rising + rising[-1:] * (rounds - len(rising))

    def why_idle(self, key: str) -> str:
        """Why the key can have no effect under these rules, if that is so."""
        if key in _OF_THE_TABLE and self.players == 2:
            return "two players start in heads-up, and never play a round at the table"
        if key in _OF_A_T and not self.die.tuttugo:
            return "the die has no T"
        if key in _OF_A_BROKE_ROLLER and self.players == 3 and self.lone_holder_wins:
            return "with three players the first to go broke is out, and never rolls"
        raises_ante = {"ante_step": self.ante_step > 0, "ante_factor": self.ante_factor > 1}
        if raises_ante.get(key) and self.first_ante >= self.highest_ante:
            return f"the first ante is already the highest that can be called, {self.highest_ante:,} DD"
        if key == "ante_cap" and self.ante_cap >= self.total_dd:
            return f"no ante is higher than the {self.total_dd:,} DD in the game"
        if key == "ante_cap" and self.ante_cap >= self.first_ante and not any(raises_ante.values()):
            return f"the ante stays at {self.first_ante:,} DD"
        return ""

    def check(self) -> None:
        """Refuses rules under which no game could end."""
        if not any(self.die.faces[:TUTTUGO]):
            raise InputError(
                "die.red, die.blue, die.green and die.yellow are all 0, so no heads-up pot could ever be won. "
                "At least one colour needs a face.",
                "die.red",
            )
        if self.first_ante == self.ante_step == 0:
            raise InputError(
                "first_ante = 0 with ante_step = 0 means that heads-up could never end. One must be at least 1.",
                "first_ante",
            )
