"""Who sits where.

A list of policies has one for all seats, one per seat, or entries by seat. Each entry by seat has a `place`: a seat's
number, `last` or `others`.
"""

from collections.abc import Collection
from dataclasses import replace

from ...base.errors import InputError
from ...base.rules import Rules
from ...plugins.policy import Lineup, Policy

LAST = "last"
OTHERS = "others"
_KEY = Policy.naming.key


def is_by_seat(policies: Lineup) -> bool:
    """Whether the policies were given by seat."""
    return any(policy.place for policy in policies)


def entries_of(policies: Lineup) -> dict[str, Policy]:
    """The policies by their places. Those of a plain list are numbered from 1."""
    return {policy.place or str(number): policy for number, policy in enumerate(policies, 1)}


def place_for(seat: int, places: Collection[str], players: int) -> str:
    """The place whose policy plays a seat. A number wins over `last`, and `last` over `others`."""
    if str(seat) in places:
        return str(seat)
    if seat == players and LAST in places:
        return LAST
    return OTHERS


def places_taken(places: Collection[str], players: int) -> list[str]:
    """The place whose policy plays each seat, in seat order."""
    return [place_for(seat, places, players) for seat in range(1, players + 1)]


def has_a_seat(policies: Lineup, players: int) -> dict[str, bool]:
    """Whether each entry by seat plays at a table of this size, by its label."""
    taken = places_taken(entries_of(policies), players)
    return {policy.label: policy.place in taken for policy in policies if policy.place}


def in_seat_order(policies: Lineup, players: int) -> Lineup:
    """The policies as a plain list: one for all, or one per seat."""
    if not is_by_seat(policies):
        return tuple(policies)
    entries = {policy.place: replace(policy, place="") for policy in policies}
    if list(entries) == [OTHERS]:
        return (entries[OTHERS],)
    for place in entries:
        if place.isdigit() and int(place) > players:
            advice = f"`{LAST}` is the last seat of any table."
            raise InputError(f"{_KEY}: seat {place} does not exist with {players} players. {advice}", _KEY)
    seats = []
    for seat, place in enumerate(places_taken(entries, players), 1):
        if place not in entries:
            raise InputError(f"{_KEY}: seat {seat} of {players} has no policy. Give it one, or give `{OTHERS}`.", _KEY)
        seats.append(entries[place])
    return tuple(seats)


def seated(policies: Lineup, rules: Rules) -> Lineup:
    """One policy for each seat."""
    policies = in_seat_order(policies, rules.players)
    if len(policies) not in (1, rules.players):
        raise InputError(
            f"{len(policies)} policies were given for {rules.players} players. Give one for all, or one per seat. "
            f"For any size of table give them by seat, as in '1=NAME' and '{OTHERS}=NAME'.",
            _KEY,
        )
    return policies * (rules.players // len(policies))
