"""A job is a game, its rules, a policy per seat and a seed: all that decides game K, for every K."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..base.errors import InputError
from ..base.rules import Rules
from ..jit import cache
from ..plugins.policy import Policy
from ..plugins.policy_calls import entry_for
from .descriptor import Descriptor


def seated(policies: Sequence[Policy], rules: Rules) -> tuple[Policy, ...]:
    if len(policies) not in (1, rules.players):
        raise InputError(
            f"{len(policies)} policies were given for {rules.players} players. Give one for all, or one per seat.",
            "policies",
        )
    return tuple(policies) * (rules.players // len(policies))


@dataclass(frozen=True, eq=False)
class Job:
    game: Descriptor
    rules: Rules
    policies: tuple[Policy, ...]  # pinned: one for all seats, or one per seat
    seed: int
    core: bool = False

    @property
    def seats(self) -> tuple[Policy, ...]:
        return seated(self.policies, self.rules)

    def frozen_at(self, rules: Rules | None) -> "Job":
        """With its solved policies solved for `rules`. None lets them adapt."""
        return replace(self, policies=tuple(replace(p, solved_for=rules) if p.solved else p for p in self.policies))

    def check(self) -> None:
        """Raise whatever would stop this job, without playing or solving."""
        seated(self.policies, self.rules)
        for policy in set(self.policies):
            policy.check_for(self.rules)
            policy.identity()
            for decision in policy.code:
                entry_for(policy, decision)

    @cached_property
    def digest(self) -> str:
        """Changes with anything that could change the tallies."""
        code = cache.source_digest(self.game.rules.__module__)
        identities = {policy: policy.identity() for policy in self.policies}
        seats = [identities[policy] for policy in self.seats]
        return cache.digest(self.game.name, code, self.rules.flat(), seats, self.seed, self.core)

    def tactics(self) -> list[Any]:
        """Each seat's tables. This is where a policy is solved."""
        made = {policy: policy.tactics(self.rules) for policy in self.policies}
        return [made[policy] for policy in self.seats]
