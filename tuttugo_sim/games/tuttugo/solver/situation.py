"""Reads a position from `--at`, and refuses one that is impossible."""

import math

from ....base.kinds import Choice, ListOf, Switch, Whole
from ....base.limits import MOST_PLAYERS
from ....base.rules import Key
from ....engine.definition.adviser import Position
from ....measure.wording import listed
from ..rules import BLUE, COLOURS, TuttugoRules
from .rounds import AT_TABLE, HEADS_UP, NO_SEAT, Positions, pickers

_DD = Whole(0, 10**7)
_SEAT = Whole(1, MOST_PLAYERS)
KEYS = {
    "stacks": Key(ListOf(_DD, 2, MOST_PLAYERS), "each seat's DD as the round begins"),
    "pot": Key(_DD, "DD in the pot as the round begins"),
    "roller": Key(_SEAT, "the seat that rolls"),
    "direction": Key(Whole(-1, 1), "1 is towards higher seats, -1 towards lower"),
    "streak": Key(Switch(), "the round before was a T"),
    "rival": Key(_SEAT, "the other seat in heads-up"),
    "ante": Key(_DD, "the ante called in heads-up"),
    "taken": Key(ListOf(Choice(COLOURS[BLUE:]), 0, 2), "the chips picked so far, in order"),
}


def read_position(rules: TuttugoRules, at: Position) -> Positions:
    """The position as the round begins. `--at` counts seats from 1, and the solver from 0."""
    stacks = _stacks(rules, at)
    holders = [seat for seat, stack in enumerate(stacks, 1) if stack]
    roller = _seat(rules, at, "roller", default=holders[0] if 0 < len(holders) <= 2 else 1)
    lone_holder_plays_on = len(holders) == 1 and rules.players > 2 and not rules.lone_holder_wins
    is_at_table = (len(holders) > 2 or lone_holder_plays_on) and "rival" not in at.given
    if not is_at_table:
        rival = _rival(rules, at, holders, roller)
        return Positions.single(stacks, HEADS_UP, roller - 1, rival - 1, ante=_ante(rules, at))
    direction = at.take("direction", 1)
    if not direction:
        raise at.impossible("direction", "it is 1 or -1")
    return Positions.single(stacks, AT_TABLE, roller - 1, direction=direction, streak=int(at.take("streak", False)))


def read_picks(now: Positions, at: Position) -> tuple[list[int], int]:
    """The colours taken, counted from blue, and the seat that picks next, or NO_SEAT if nobody picks."""
    order = [seat for seat in pickers(now)[0].tolist() if seat != NO_SEAT]
    taken = at.take("taken", ()) if len(order) > 1 or "taken" in at.given else ()
    if len(set(taken)) < len(taken):
        raise at.impossible("taken", "there is one chip of each colour")
    if taken and len(taken) >= len(order):
        raise at.impossible("taken", "nobody would be left to pick")
    picker = order[len(taken)] if order else NO_SEAT
    return [COLOURS.index(colour) - BLUE for colour in taken], picker


def _stacks(rules: TuttugoRules, at: Position) -> tuple[int, ...]:
    stacks: tuple[int, ...] = at.take("stacks", rules.stacks)
    if len(stacks) != rules.players:
        raise at.impossible("stacks", f"players = {rules.players}. For this table, add --set players={len(stacks)}")
    total = sum(stacks) + at.take("pot", max(rules.total_dd - sum(stacks), 0))
    if total != rules.total_dd:
        raise at.impossible(
            "stacks",
            f"with the pot that makes {total:,} DD, and the game has {rules.total_dd:,}. DD never enter or leave it, "
            "so change the stacks, the pot or starting_dd",
        )
    if total in stacks:
        raise at.impossible("stacks", f"seat {stacks.index(total) + 1} has every DD, so the game is over")
    step = math.gcd(*rules.stacks, rules.stake, rules.steal, rules.first_ante, rules.ante_step, rules.ante_cap)
    if any(stack % step for stack in stacks):
        raise at.impossible("stacks", f"under these rules DD change hands in steps of {step}")
    return stacks


def _seat(rules: TuttugoRules, at: Position, name: str, default: int) -> int:
    seat: int = at.take(name, default)
    if seat > rules.players:
        raise at.impossible(name, f"players = {rules.players}")
    return seat


def _rival(rules: TuttugoRules, at: Position, holders: list[int], roller: int) -> int:
    """The other finalist, who is no holder if their DD are all in the pot."""
    candidates = holders if rules.players > 2 else [1, 2]
    others = [seat for seat in candidates if seat != roller]
    if not others and "rival" not in at.given:
        raise at.impossible(
            "stacks",
            "with fewer than two holders the game is over, unless it is heads-up with a player whose DD are all in "
            "the pot. For that, give rival=SEAT",
        )
    rival = _seat(rules, at, "rival", default=others[0] if others else 0)
    if rival == roller:
        raise at.impossible("rival", "that is the roller")
    if len(holders) > 2:
        raise at.impossible("rival", "heads-up needs at most two holders")
    if not set(holders) <= {roller, rival}:
        outsider = "rival" if roller in holders else "roller"
        raise at.impossible(outsider, f"heads-up is between two seats, and the DD are with seat {listed(holders)}")
    return rival


def _ante(rules: TuttugoRules, at: Position) -> int:
    ante: int = min(at.take("ante", rules.opening_ante), rules.total_dd)  # a higher one changes no payment
    if ante not in rules.distinct_antes():
        raise at.impossible("ante", f"the antes called are {listed(rules.distinct_antes())}")
    return ante
