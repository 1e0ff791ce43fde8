"""A file can only ask for a policy that was written in Python. The policies given with the file stand in for those."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..base.errors import InputError
from ..base.progress import tell
from ..engine.commands import spec_word
from ..measure.wording import listed
from ..plugins.policy import Policy
from .axes import names_policies
from .namesakes import code_of
from .plugin_spec import PYTHON_SPEC, with_parameters

Wanted = tuple[str, int]  # a name, and which policy of that name, from 1


def _mapped(value: Any, change: Callable[[str], object], is_policy: bool = False) -> Any:
    """With every policy's spec changed, in whichever table it is."""
    if isinstance(value, Mapping):
        return {key: _mapped(each, change, names_policies(key)) for key, each in value.items()}
    if isinstance(value, list) and is_policy:
        return [_mapped(each, change, is_policy) for each in value]
    return change(value) if is_policy and isinstance(value, str) else value


def _specs(table: Mapping[str, Any]) -> list[str]:
    specs: list[str] = []
    _mapped(table, specs.append)
    return specs


def _wanted(spec: str) -> Wanted | None:
    match = PYTHON_SPEC.fullmatch(spec.strip())
    return (match["name"], int(match["number"] or 1)) if match else None


def wanted_in(table: Mapping[str, Any]) -> list[Wanted]:
    return sorted(set(filter(None, map(_wanted, _specs(table)))))


def _chosen(table: Mapping[str, Any], given: Sequence[Policy]) -> dict[Wanted, Policy]:
    wanted, chosen = wanted_in(table), {}
    for name in {name for name, _ in wanted}:
        namesakes = [policy for policy in given if policy.own and policy.name == name]
        for number, code in enumerate(dict.fromkeys(map(code_of, namesakes)), 1):
            chosen[name, number] = min(
                (each for each in namesakes if code_of(each) == code), key=lambda p: len(p.given)
            )
    used = [code_of(policy) for key, policy in chosen.items() if key in wanted]
    # The rest of the line-up may be given too, as it was the first time.
    rest = {spec.rpartition(":")[2] for spec in _specs(table) if not _wanted(spec)}
    spare = [each for each in given if code_of(each) not in used and spec_word(each).rpartition(":")[2] not in rest]
    missing = [key for key in wanted if key not in chosen]
    if len(missing) == len(spare) == 1:
        return chosen | {missing[0]: spare[0]}
    if spare:
        raise InputError(
            f"policy {spare[0].label} has no place in this experiment. The policies that are given stand in, by name, "
            f"for those that were written in Python: {listed(name for name, _ in wanted)}.",
            "policies",
        )
    return chosen


def with_stand_ins(table: Mapping[str, Any], given: Sequence[Policy]) -> dict[str, Any]:
    """An entry keeps its parameters. One that nothing stands in for stays, to be refused when it is read."""
    chosen, placed = _chosen(table, given), []

    def stand_in(spec: str) -> object:
        match = PYTHON_SPEC.fullmatch(spec.strip())
        if not match or (key := _wanted(spec)) not in chosen:
            return spec
        placed.append(policy := with_parameters(chosen[key], match["inside"] or ""))
        return policy

    filled: dict[str, Any] = _mapped(table, stand_in)
    for policy in given:
        places = [each for each in placed if code_of(each) == code_of(policy)]
        if places and not any(each.given | policy.given == each.given for each in places):
            tell(f"Warning: {policy.label} plays with the parameters in the file, as {places[0].label}.")
    return filled
