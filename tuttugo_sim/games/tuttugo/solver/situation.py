"""A position as `--at` gives it. Impossible ones are refused."""

import numpy as np

from ....base.kinds import Choice, ListOf, Switch, Whole
from ....base.limits import MOST_PLAYERS
from ....base.rules import Key
from ....engine.position import Position
from ....measure.wording import listed
from ..metrics import antes
from ..rules import BLUE, COLOURS, TuttugoRules
from .chain import money_unit
from .positions import HEADS_UP, TABLE, Positions, pickers

_DD, _SEAT = Whole(0, 10**7), Whole(1, MOST_PLAYERS)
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
    stacks = _stacks(rules, at)
    holders = [seat for seat, stack in enumerate(stacks, 1) if stack]
    roller = _seat(rules, at, "roller", holders[0] if 0 < len(holders) <= 2 else 1)
    if rival := _rival(rules, at, holders, roller):
        parts = HEADS_UP, roller - 1, rival - 1, 1, 0, _ante(rules, at)
    elif not at.take("direction", 1):
        raise at.impossible("direction", "it is 1 or -1")
    else:
        parts = TABLE, roller - 1, 0, at.facts["direction"].value, int(at.take("streak", False)), 0
    return Positions(*(np.array([each]) for each in (stacks, *parts)))


def _stacks(rules: TuttugoRules, at: Position) -> tuple[int, ...]:
    stacks: tuple[int, ...] = at.take("stacks", rules.stacks)
    if len(stacks) != rules.players:
        raise at.impossible("stacks", f"players = {rules.players}. For this table, add --set players={len(stacks)}")
    if (total := sum(stacks) + at.take("pot", max(rules.total_dd - sum(stacks), 0))) != rules.total_dd:
        raise at.impossible(
            "stacks",
            f"with the pot that makes {total:,} DD, and the game has {rules.total_dd:,}. DD never enter or leave it, "
            "so change the stacks, the pot or starting_dd",
        )
    if max(stacks) == total:
        raise at.impossible("stacks", f"seat {stacks.index(total) + 1} has every DD, so the game is over")
    if any(stack % money_unit(rules) for stack in stacks):
        raise at.impossible("stacks", f"under these rules DD change hands in steps of {money_unit(rules)}")
    return stacks


def _seat(rules: TuttugoRules, at: Position, name: str, default: int) -> int:
    seat: int = at.take(name, default)
    if seat > rules.players:
        raise at.impossible(name, f"players = {rules.players}")
    return seat


def _rival(rules: TuttugoRules, at: Position, holders: list[int], roller: int) -> int:
    """0 at the table. In heads-up, a player's DD may all be in the pot."""
    others = [seat for seat in (holders if rules.players > 2 else (1, 2)) if seat != roller]
    is_at_table = len(holders) > 2 or (len(holders) == 1 and rules.players > 2 and not rules.lone_holder_wins)
    if is_at_table and "rival" not in at.given:
        return 0
    if not others and "rival" not in at.given:
        raise at.impossible(
            "stacks",
            "with fewer than two holders the game is over, unless it is heads-up with a player whose DD are all in "
            "the pot. For that, give rival=SEAT",
        )
    rival = _seat(rules, at, "rival", others[0] if others else 0)
    if len(holders) > 2 or rival == roller:
        raise at.impossible("rival", "that is the roller" if rival == roller else "heads-up needs at most two holders")
    if not set(holders) <= {roller, rival}:
        outsider = "rival" if roller in holders else "roller"
        raise at.impossible(outsider, f"heads-up is between two seats, and the DD are with seat {listed(holders)}")
    return rival


def _ante(rules: TuttugoRules, at: Position) -> int:
    ante: int = min(at.take("ante", antes(rules, 1)[0]), rules.total_dd)  # a higher one changes no payment
    if ante not in (called := dict.fromkeys(antes(rules, ante + 1))):
        raise at.impossible("ante", f"the antes called are {listed(dict.fromkeys(antes(rules, len(called) + 8)))}")
    return ante


def read_picks(now: Positions, at: Position) -> tuple[list[int], int]:
    """The colours taken, counted from blue, and the seat that picks next, or -1 if nobody picks."""
    order = [seat for seat in pickers(now)[0, : 1 if now.stage[0] == HEADS_UP else 3].tolist() if seat >= 0]
    taken = at.take("taken", ()) if len(order) > 1 or "taken" in at.given else ()
    if len(set(taken)) < len(taken):
        raise at.impossible("taken", "there is one chip of each colour")
    if taken and len(taken) >= len(order):
        raise at.impossible("taken", "nobody would be left to pick")
    return [COLOURS.index(colour) - BLUE for colour in taken], order[len(taken)] if order else -1
