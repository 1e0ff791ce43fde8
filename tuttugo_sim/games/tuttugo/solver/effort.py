"""Foresees the work of following games to their end, so that too much is refused before it is done."""

import math

from ....base.errors import InputError
from ..rules import TuttugoRules

TOO_LONG = "these rules make games too long to solve."
TAIL = 1e-6  # the length distribution is followed until this share of games is left
_LEAST_WORK_PER_ROUND = 30_000


def work_per_round(moves: int) -> int:
    return moves + _LEAST_WORK_PER_ROUND


def check_work(rules: TuttugoRules, rounds: float, moves: int, most_work: float) -> None:
    # If games are cut off, all the rounds are followed again, for each seat.
    passes = rules.players + 0.5 if rounds > rules.max_length else 1
    if min(rounds, rules.max_length) * passes * work_per_round(moves) > most_work:
        raise InputError(TOO_LONG)


def least_rounds(rules: TuttugoRules, may_drift: bool) -> float:
    """A low guess from the rules alone. Stacks walk at random, so the time goes with their square over the bet's."""
    carry = rules.die.tuttugo / sum(rules.die.faces)
    grows = rules.ante_step or rules.ante_factor > 1
    ante = rules.highest_ante if grows else min(rules.first_ante, rules.highest_ante)
    bet = min(ante, 4 * max(rules.stake, rules.steal)) if rules.players > 2 else ante
    steps = rules.total_dd / bet
    rounds = -math.log(TAIL) * 2 * (steps / math.pi) ** 2 * (1 - carry) / (1 + carry)
    return min(rounds, 2 * steps) if may_drift else rounds


def rounds_foreseen(rules: TuttugoRules, ended: list[float], lately: int, left: float) -> float:
    """In all, if games go on ending as they have in the last few rounds."""
    decay = max(math.log1p(sum(ended[-lately:]) / left) / lately, 1e-300)
    rounds = len(ended) + math.log(left / TAIL) / decay
    return rounds if 3 * rounds < rules.max_length else len(ended) + math.log(left / TAIL**3) / decay
