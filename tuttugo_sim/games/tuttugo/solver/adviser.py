"""Answers `advise`: each seat's chance in a position, and what each free chip is worth to the next picker."""

import math
from functools import partial

import numpy as np

from ....base.arrays import Array
from ....base.containers import distinct
from ....engine.definition.adviser import Adviser, Appraisal, Move, Position
from ....engine.jobs.seating import seated
from ....measure.metrics import SHARE
from ....measure.wording import listed
from ....plugins.policy import Lineup
from ..policies import likeliest
from ..rules import BLUE, COLOURS, TuttugoRules
from . import limits
from .chain import Chain, money_unit
from .exact import WinChances, win_chances
from .markov import SolvedChain
from .picks import chip_chances, picks_of
from .rounds import NO_CHIP, NO_SEAT, Positions, branches
from .situation import KEYS, read_picks, read_position


def appraise(rules: TuttugoRules, policies: Lineup, objective: str, at: Position) -> Appraisal:
    """The next picker's chance with each free chip. If nobody picks, the one move is the roller's."""
    seats = seated(policies or (likeliest,), rules)
    now = read_position(rules, at)
    taken, picker = read_picks(now, at)
    at.refuse_the_rest()
    wins = chip_chances(rules) @ _after_the_roll(rules, seats, now)
    chances_after = partial(_chances_after, wins, picks_of(rules, seats, now)[0])
    chances = chances_after(taken).tolist()
    labels = distinct(policy.label for policy in seats)
    notes = [f"Exact, if players pick as {listed(labels, 12)} from here on."]
    # A position does not say how many rounds have been played, so max_length cannot be followed.
    condition = "if games are never cut off" if "max_length" in rules.given() else ""
    appraisal = partial(Appraisal, unit=SHARE, notes=notes, chances=chances, condition=condition)
    if picker == NO_SEAT:
        roller = int(now.roller[0])
        roll = Move("roll", chances[roller], "roll")
        return appraisal([roll], why_forced="Nobody picks a chip.", seat=roller + 1)
    moves = []
    for colour, name in enumerate(COLOURS[BLUE:]):
        if colour not in taken:
            moves.append(Move(name, float(chances_after([*taken, colour])[picker]), f"take {name}"))
    return appraisal(moves, why_forced="One chip is left.", seat=picker + 1)


def _chances_after(wins: Array, picks: Array, taken: list[int]) -> Array:
    """Each seat's chance once these colours are taken. `wins` is by [first pick, second pick, seat]."""
    if len(taken) >= 2:
        chances = wins[taken[0], taken[1]]
    else:
        next_pick = picks[taken[0] + 1] if taken else picks[0]
        chances = next_pick @ [_chances_after(wins, picks, [*taken, colour]) for colour in range(3)]
    return np.asarray(chances).clip(0, 1)


def _after_the_roll(rules: TuttugoRules, seats: Lineup, now: Positions) -> Array:
    """[chip, seat]: the chances if that chip's colour is rolled. Row NO_CHIP has the others, times their chance."""
    known = win_chances(rules, seats, unit=math.gcd(money_unit(rules), *now.stacks[0]))
    if not known.covers(now):
        # No game reaches this position. A side chain goes from it, and ends in the known ones with their chances.
        side = Chain(known.numbering, now, stop_at=known.keys)
        side.has_won = np.maximum(side.has_won, known.by_seat(side.positions))
        known = WinChances(known.numbering, side.keys, SolvedChain(side, seats, limits.FULL.work).wins)
    wins = np.zeros((NO_CHIP + 1, rules.players))
    for branch in branches(rules, now):
        wins[branch.chip] += branch.chance * known.by_seat(branch.after)[:, 0]
    return wins


ADVISER = Adviser(KEYS, ("win",), appraise)
