"""What the policies pick in every position of a chain, and so the chance of each move."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....base.errors import EndlessError, InputError
from ....jit.compiling import Array
from ....jit.steps.lanes import POOL
from ....plugins.policy import Policy
from ....plugins.policy_calls import ask_directly
from ..policies import AT_RANDOM, FIRST_FREE, Tactics, tabulated
from ..rules import BLUE, TuttugoRules
from ..view import ALL_FREE, POSITION
from .chain import Chain
from .positions import HEADS_UP, OVER, Positions, pickers

# Colours count from blue here.
ORDERS = tuple(itertools.permutations(range(3)))
_ASKED_TOGETHER = 100_000


class Picks(NamedTuple):
    first: Array  # [position, colour]: the chance that the first picker takes it
    second: Array  # [position, colour gone, colour]


def known_tactics(rules: TuttugoRules, seats: Sequence[Policy]) -> list[Tactics | None]:
    """None for a seat whose pick depends on more than the free chips."""
    tactics = [policy.tactics(rules) or tabulated(policy, rules, seat) for seat, policy in enumerate(seats, 1)]
    return tactics if rules.die.picks_matter else [each and FIRST_FREE for each in tactics]


def picks_of(rules: TuttugoRules, seats: Sequence[Policy], now: Positions) -> Picks:
    tactics = known_tactics(rules, seats)
    order = np.where((now.stage == OVER)[:, None], -1, pickers(now))
    order[now.stage == HEADS_UP, 1] = -1  # the rival has no choice

    def chances(picker: Array, free: int) -> Array:
        is_free = np.array([free >> colour & 1 for colour in range(3)])
        found = np.empty((len(picker), 3))
        for seat, each in [(-1, FIRST_FREE), *enumerate(tactics)]:
            rows = np.flatnonzero(picker == seat)
            if each is None:
                found[rows] = np.eye(3)[_asked(rules, seats[seat], seat, now.only(rows), free) - BLUE]
            else:
                found[rows] = is_free / is_free.sum() if each[free] == AT_RANDOM else np.eye(3)[each[free] - BLUE]
            if seat >= 0:
                found[rows] += seats[seat].mistakes * (is_free / is_free.sum() - found[rows])
        return found

    seconds = [chances(order[:, 1], ALL_FREE ^ 1 << gone) for gone in range(3)]
    return Picks(chances(order[:, 0], ALL_FREE), np.stack(seconds, axis=1))


def move_chances(rules: TuttugoRules, chain: Chain, picks: Picks) -> Array:
    red, *faces = np.array(rules.die.faces[:-1]) / sum(rules.die.faces)
    by_chip = np.tile([red, 0, 0, 0, 1], (len(chain.keys), 1))
    for one, two, three in ORDERS:
        taken = picks.first[:, one] * picks.second[:, one, two]
        by_chip[:, 1:4] += taken[:, None] * [faces[one], faces[two], faces[three]]
    chances: Array = chain.moves.chance * by_chip[chain.moves.source, chain.moves.chip]
    return chances


def _asked(rules: TuttugoRules, policy: Policy, seat: int, now: Positions, free: int) -> Array:
    answers = np.zeros(len(now.stage), np.int64)
    for start in range(0, len(answers), _ASKED_TOGETHER):
        rows = np.arange(start, min(start + _ASKED_TOGETHER, len(answers)))
        shown = _as_shown(rules, now.only(np.resize(rows, -(-len(rows) // POOL) * POOL)), free)
        try:
            ask_directly(policy, "pick", seat, shown)
        except EndlessError:
            raise
        except Exception as error:
            raise InputError(
                f"policy {policy.label} raised {error!r}. Use `run` to find a game where it does."
            ) from None
        if shown["draws"].any():
            raise InputError(f"policy {policy.label} draws random numbers, so it cannot be solved. Use `run`.")
        answers[rows] = shown["answer"].ravel()[: len(rows)]
    if not np.isin(answers, [BLUE + colour for colour in range(3) if free >> colour & 1]).all():
        raise InputError(f"policy {policy.label} picks a chip that is not in view.free. Use `run` to find such a game.")
    return answers


def _as_shown(rules: TuttugoRules, now: Positions, free: int) -> Array:
    """A record for each POOL positions."""
    shown = np.zeros(len(now.stage) // POOL, POSITION)
    shown["stacks"][:, : rules.players] = now.stacks.reshape(-1, POOL, rules.players).swapaxes(1, 2)
    shown["players"], shown["free"], shown["die"] = rules.players, free, rules.die.faces
    worked_out = {"pot": rules.total_dd - now.stacks.sum(axis=1), "heads_up": now.stage == HEADS_UP}
    for name in ("pot", "heads_up", "roller", "direction", "streak", "ante"):
        shown[name] = (worked_out[name] if name in worked_out else getattr(now, name)).reshape(-1, POOL)
    return shown
