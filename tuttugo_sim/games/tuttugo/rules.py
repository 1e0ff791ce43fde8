"""The keys of Tuttugo."""

from typing import Annotated

from ...base.errors import InputError
from ...base.kinds import Real, Switch, Whole
from ...base.rules import BoxMinutes, Group, Key, Players, Rules, per_seat

COLOURS = ("red", "blue", "green", "yellow")
RED, BLUE, GREEN, YELLOW, TUTTUGO = range(5)
MOST_FACES = 1000

_FACES = Whole(0, MOST_FACES)
_DD = Whole(0, 100_000)
_SOME_DD = Whole(1, _DD.high)


class Die(Group):
    red: Annotated[int, Key(_FACES, "red faces; the roller holds red", ruling=True)] = 1
    blue: Annotated[int, Key(_FACES, "blue faces", ruling=True)] = 1
    green: Annotated[int, Key(_FACES, "green faces", ruling=True)] = 1
    yellow: Annotated[int, Key(_FACES, "yellow faces", ruling=True)] = 1
    tuttugo: Annotated[int, Key(_FACES, "faces marked T", ruling=True)] = 2

    @property
    def faces(self) -> tuple[int, int, int, int, int]:
        return self.red, self.blue, self.green, self.yellow, self.tuttugo

    @property
    def picks_matter(self) -> bool:
        return not self.blue == self.green == self.yellow


class Pace(Group):
    round: Annotated[float, Key(Real(0, 3600), "seconds per round at a real table (an assumption)")] = 15


class TuttugoRules(Rules):
    players: Players = 4
    starting_dd: Annotated[int | tuple[int, ...], Key(per_seat(_SOME_DD), "DD that each seat starts with")] = 4
    die: Die = Die()
    stake: Annotated[int, Key(_SOME_DD, "price of a chip")] = 1
    steal: Annotated[int, Key(_DD, "what a broke roller takes from each holder on a T")] = 1
    first_ante: Annotated[int, Key(_DD, "the first heads-up ante")] = 1
    ante_step: Annotated[int, Key(_DD, "added to the ante after each heads-up round")] = 1
    ante_factor: Annotated[int, Key(Whole(1, 1000), "multiplies the ante after each heads-up round")] = 1
    ante_cap: Annotated[int, Key(_DD, "ceiling on the ante; 0 is none")] = 0
    pace: Pace = Pace()
    box_minutes: BoxMinutes = ()
    broke_tuttugo_counts: Annotated[bool, Key(Switch(), "a broke roller's T is also a full T", ruling=True)] = False
    double_flips_twice: Annotated[bool, Key(Switch(), "a double T flips the direction twice", ruling=True)] = False
    streak_resets: Annotated[bool, Key(Switch(), "a double T clears the streak", ruling=True)] = False
    lone_holder_wins: Annotated[
        bool, Key(Switch(), "the only holder wins without first taking the pot", ruling=True)
    ] = True

    @property
    def stacks(self) -> tuple[int, ...]:
        return self.by_seat(self.starting_dd)

    @property
    def total_dd(self) -> int:
        return sum(self.stacks)

    @property
    def highest_ante(self) -> int:
        return min(self.ante_cap or self.total_dd, self.total_dd)

    def check(self) -> None:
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
