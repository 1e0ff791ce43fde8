"""Policies that share a name are labelled by file."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from ..plugins.policy import Policy

Lineup = tuple[Policy, ...]


def labeller(policies: Iterable[Policy]) -> Callable[[Lineup], Lineup]:
    """What it returns gives any of `policies` as much of its file's path as tells it from its namesakes."""
    homes: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for policy in policies:
        homes[policy.name].add(_home(policy))

    def labelled(policy: Policy) -> Policy:
        home = _home(policy)
        others = homes[policy.name] - {home}
        ends = (home[-size:] for size in range(1, len(home) + 1) if others)
        shown = next((end for end in ends if all(other[-len(end) :] != end for other in others)), ())
        return replace(policy, shown_file="/".join(shown)) if policy.file else policy

    return lambda lineup: tuple(map(labelled, lineup))


def _home(policy: Policy) -> tuple[str, ...]:
    return Path(policy.file).resolve().parts if policy.file else ()
