"""Who sits where. Policies come as one for all, as one per seat, or by seat, each with its `place`."""

from collections.abc import Sequence
from dataclasses import replace

from ..base.errors import InputError
from ..base.rules import Rules
from ..plugins.policy import Policy

LAST, OTHERS = "last", "others"
_KEY = Policy.naming.key


def is_by_seat(policies: Sequence[Policy]) -> bool:
    return any(policy.place for policy in policies)


def in_seat_order(policies: Sequence[Policy], players: int) -> tuple[Policy, ...]:
    """Those that were given by seat become a plain list: one for all, or one per seat."""
    if not is_by_seat(policies):
        return tuple(policies)
    entries = {policy.place: replace(policy, place="") for policy in policies}
    if beyond := [place for place in entries if place.isdigit() and int(place) > players]:
        raise InputError(
            f"{_KEY}: seat {beyond[0]} does not exist with {players} players. `{LAST}` is the last seat of any table.",
            _KEY,
        )
    seats = []
    for seat in range(1, players + 1):
        if not (policy := entries.get(str(seat)) or (seat == players and entries.get(LAST)) or entries.get(OTHERS)):
            raise InputError(f"{_KEY}: seat {seat} of {players} has no policy. Give it one, or give `{OTHERS}`.", _KEY)
        seats.append(policy)
    return tuple(seats[:1] if list(entries) == [OTHERS] else seats)


def seated(policies: Sequence[Policy], rules: Rules) -> tuple[Policy, ...]:
    """One per seat."""
    policies = in_seat_order(policies, rules.players)
    if len(policies) not in (1, rules.players):
        raise InputError(
            f"{len(policies)} policies were given for {rules.players} players. Give one for all, or one per seat. "
            f"For any size of table give them by seat, as in '1=NAME' and '{OTHERS}=NAME'.",
            _KEY,
        )
    return policies * (rules.players // len(policies))
