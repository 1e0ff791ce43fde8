"""A job is a game, its rules, a policy per seat and a seed: all that decides game K, for every K."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from . import cache
from .block import CORE_COLUMNS, EVENT_SIZE, Block, IllegalAnswer, Simulator, Stopped
from .compiling import Array
from .errors import InputError, PolicyError
from .game import Event, Game
from .lane_pool import GROUPS
from .memory import aligned
from .policy import Policy
from .policy_calls import NOT_A_NUMBER, callees
from .rules import Rules
from .streams import seed_key
from .tally import Tallier, Tally

_BLOCK_WORDS = 1 << 18  # 2 MB of outcomes at a time
_FEWEST_IN_LANES = 128
_MOST_EVENTS = 2_000_000


def seated(policies: Sequence[Policy], rules: Rules) -> tuple[Policy, ...]:
    if len(policies) not in (1, rules.players):
        raise InputError(
            f"{len(policies)} policies were given for {rules.players} players. Give one for all, or one per seat.",
            "policies",
        )
    return tuple(policies) * (rules.players // len(policies))


def stop_flag() -> Array:
    return np.zeros(1, np.int64)


@dataclass(frozen=True, eq=False)
class Job:
    game: Game
    rules: Rules
    policies: tuple[Policy, ...]  # pinned: one for all seats, or one per seat
    seed: int
    core: bool = False

    @property
    def seats(self) -> tuple[Policy, ...]:
        return seated(self.policies, self.rules)

    def check(self) -> None:
        """Raise whatever would stop this job, without playing or solving."""
        seated(self.policies, self.rules)
        for policy in set(self.policies):
            policy.check_for(self.rules)
            policy.identity()
            for decision in policy.code:
                callees([policy], decision)

    @cached_property
    def digest(self) -> str:
        """Changes with anything that could change the tallies."""
        code = cache.source_digest(self.game.rules.__module__)
        identities = {policy: policy.identity() for policy in self.policies}
        seats = [identities[policy] for policy in self.seats]
        return cache.digest(self.game.name, code, self.rules.flat(), seats, self.seed, self.core)

    def plans(self) -> list[Any]:
        """Each seat's tables. This is where a policy is solved."""
        made = {policy: policy.plan(self.rules) for policy in self.policies}
        return [made[policy] for policy in self.seats]


class Sitting:
    """A job that is ready to play. Any number of threads can share it."""

    def __init__(self, job: Job, plans: Sequence[Any] | None = None) -> None:
        self.job, self._seed_key = job, seed_key(job.seed)
        self.simulator: Simulator = job.game.simulator(job.rules, job.seats, plans or job.plans())

    def tally(self, games: range, stop: Array) -> Tally:
        tallier = Tallier(self.simulator, self.job.core)
        for block in self.blocks(games, stop):
            tallier.add(block.outcomes, block.curves)
        return tallier.finish()

    @property
    def columns(self) -> tuple[str, ...]:
        return CORE_COLUMNS if self.job.core else self.simulator.columns

    def blocks(self, games: range, stop: Array) -> Iterator[Block]:
        """Play `games`. A block's outcomes start with `columns`, and are valid until the next block."""
        simulator, size = self.simulator, _BLOCK_WORDS // len(self.columns)
        space = np.empty((min(size, len(games)), len(self.columns)), np.int64)
        for first in games[::size]:
            outcomes = space[: games.stop - first]
            block = self._block(first, outcomes, stop)
            if not self.job.core:
                outcomes.fill(0)
                self._play(block)
            elif not (
                simulator.play_in_lanes
                and len(outcomes) >= _FEWEST_IN_LANES
                and simulator.play_in_lanes(simulator.setup, block, aligned(GROUPS, simulator.lane_group))
            ):
                self._play_core_in_full(block)
            yield block

    def _play_core_in_full(self, block: Block) -> None:
        size = _BLOCK_WORDS // len(self.simulator.columns)
        for start in range(0, len(block.outcomes), size):
            part = block.outcomes[start : start + size]
            full = np.zeros((len(part), len(self.simulator.columns)), np.int64)
            self._play(block._replace(first=block.first + start, outcomes=full))
            part[:] = full[:, : len(CORE_COLUMNS)]

    def events(self, game: int, stop: Array) -> tuple[list[Event], bool, PolicyError | None]:
        """What happens in one game, whether that is all of it, and the policy's failure if it ended in one."""
        log = np.zeros((_MOST_EVENTS + 1, EVENT_SIZE), np.int64)
        outcomes, failure = np.zeros((1, len(self.simulator.columns)), np.int64), None
        try:
            self._play(self._block(game, outcomes, stop)._replace(log=log))
        except PolicyError as error:
            failure = error
        return [tuple(row) for row in log[1 : log[0, 0] + 1].tolist()], bool(log[0, 0] <= _MOST_EVENTS), failure

    def _block(self, first: int, outcomes: Array, stop: Array) -> Block:
        curves = np.zeros((self.simulator.curve_steps, len(self.simulator.curves)), np.int64)
        position = aligned(1, self.job.game.interface.position)
        return Block(self._seed_key, first, outcomes, curves, position, None, stop)

    def _play(self, block: Block) -> None:
        try:
            self.simulator.play(self.simulator.setup, block)
        except (Stopped, InputError):
            raise
        except Exception as error:
            position, job = block.position[0], self.job
            if not job.seats[position.seat].code:
                raise
            answer = "something that is not a whole number" if position.answer == NOT_A_NUMBER else position.answer
            what = f"answered {answer}, but {error}" if isinstance(error, IllegalAnswer) else f"raised {error!r}"
            raise PolicyError(
                f"policy {job.seats[position.seat].label} in seat {position.seat + 1} {what}. "
                f"To see it, replay with the same rules and policies and --seed {job.seed} --game {position.game}"
            ) from None
