"""Policies that share a name are labelled by file, or as made in Python."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..plugins.plugin import IN_PYTHON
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


def code_of(policy: Policy) -> str:
    """The same for a pinned policy with any parameters."""
    return repr((policy.name, sorted((key, code.fingerprint) for key, code in policy.code.items()), policy.defaults))


def python_homes(policies: Iterable[Policy]) -> dict[str, str]:
    """By `code_of`, what stands for the file of each that has none: python, then python#2 for a namesake."""
    homes: dict[str, dict[str, str]] = defaultdict(dict)
    for policy in (policy for policy in policies if policy.own and not policy.file):
        known = homes[policy.name]
        known.setdefault(code_of(policy), f"{IN_PYTHON}#{len(known) + 1}" if known else IN_PYTHON)
    return {code: home for known in homes.values() for code, home in known.items()}


def told_apart(lineups: Sequence[Lineup]) -> tuple[Lineup, ...]:
    """Labelled by file. If some still read the same, the policies made in Python are labelled so."""
    policies = [policy for lineup in lineups for policy in lineup]
    labelled = tuple(map(labeller(policies), lineups))
    if len({tuple(policy.label for policy in lineup) for lineup in labelled}) == len(labelled):
        return labelled
    homes = python_homes(policies)
    return tuple(
        tuple(each if each.file else replace(each, shown_file=homes.get(code_of(each), "")) for each in lineup)
        for lineup in labelled
    )


def _home(policy: Policy) -> tuple[str, ...]:
    return Path(policy.file).resolve().parts if policy.file else ()
