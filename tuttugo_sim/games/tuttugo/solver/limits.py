"""Foresees a chain's size and the work of following its games, so that too much is refused before it is done.

Size is counted in positions times players, and work in transitions followed. A billion of those take a second or two.
"""

import math
from typing import NamedTuple

from ....base.errors import InputError
from ..rules import TUTTUGO, TuttugoRules
from .chain import Numbering


class Limits(NamedTuple):
    """The most that one answer may take."""

    size: int
    work: float  # in one calculation


FULL = Limits(size=10_000_000, work=3e10)
QUICK = Limits(size=100_000, work=4e9)  # for the exact figures beside a run's
LARGEST_FOR_BEST_RESPONSE = 1_500_000

TOO_LONG = "these rules make games too long to solve."
TAIL = 1e-6  # the length distribution is followed until this share of games is left
_LEAST_WORK_PER_ROUND = 30_000
_LEAST_TRANSITIONS = 2  # for each position counted, of which some are never reached


def check_before_exploring(numbering: Numbering, limits: Limits) -> None:
    """Refuses what the rules alone show to be too large or too long."""
    rules = numbering.rules
    positions = estimated_positions(numbering)
    if positions * rules.players > limits.size:
        many = f"about {positions:,}" if positions < 10**12 else "over a trillion"
        raise InputError(
            f"the chain would have {many} states, and the limit for players = {rules.players} is "
            f"{limits.size // rules.players:,}."
        )
    rounds = _least_rounds(rules, may_drift=rules.die.picks_matter and not numbering.symmetric)
    check_work(rules, rounds, _LEAST_TRANSITIONS * positions, limits.work)


def estimated_positions(numbering: Numbering) -> int:
    """About the most positions that a chain can have, from the ways to share out the DD."""
    rules = numbering.rules
    players = rules.players
    units = rules.total_dd // numbering.unit
    antes = len(list(rules.distinct_antes()))
    with_a_pot = math.comb(units + 2, 2)  # ways to share the DD between two finalists and the pot
    # With no T, each heads-up round empties the pot, so only the first can begin with one.
    with_no_t = (units + 1) * antes
    if players == 2:
        at_table = 0
        heads_up = with_a_pot * antes // 2 if rules.die.tuttugo else with_no_t  # a pot that only antes fill is even
    else:
        at_table = 2 * math.comb(units + players, players)  # with and without a streak
        heads_up = with_a_pot * antes if rules.die.tuttugo else with_a_pot + with_no_t
    heads_up *= players - 1  # for each rival
    if numbering.symmetric:
        return at_table + heads_up
    return players * (2 * at_table + heads_up)  # for each roller and, at the table, each direction


def work_per_round(transitions: int) -> int:
    """The work of following all games for one round."""
    return transitions + _LEAST_WORK_PER_ROUND


def check_work(rules: TuttugoRules, rounds: float, transitions: int, most_work: float) -> None:
    """Refuses to follow games for so many rounds, if that is too much work."""
    # If games are cut off, all the rounds are followed again, for each seat.
    passes = rules.players + 0.5 if rounds > rules.max_length else 1
    if min(rounds, rules.max_length) * passes * work_per_round(transitions) > most_work:
        raise InputError(TOO_LONG)


def _least_rounds(rules: TuttugoRules, may_drift: bool) -> float:
    """A low guess at the rounds to follow. Stacks walk at random, so the time goes with their square over the bet's."""
    bet = max(rules.distinct_antes())
    if rules.players > 2:
        bet = min(bet, 4 * max(rules.stake, rules.steal))
    steps = rules.total_dd / bet
    carry = rules.die.chances[TUTTUGO]  # the chance that a pot is carried over
    rounds = -math.log(TAIL) * 2 * (steps / math.pi) ** 2 * (1 - carry) / (1 + carry)
    return min(rounds, 2 * steps) if may_drift else rounds


def rounds_foreseen(rules: TuttugoRules, ended: list[float], lately: int, left: float) -> float:
    """The rounds to follow in all, if the share of games that is `left` goes on ending as in the last `lately`."""
    decay = max(math.log1p(sum(ended[-lately:]) / left) / lately, 1e-300)
    rounds = len(ended) + math.log(left / TAIL) / decay
    if 3 * rounds < rules.max_length:
        return rounds
    return len(ended) + math.log(left / TAIL**3) / decay
