"""What a kernel can take as given, so that its loops are written out and its untaken branches are dropped.

A job's givens decide the path through the code: the number of players, the switches and choices, the keys that are 0,
the sizes of the tables, and how many house rules each moment has. An amount, such as a goal, is never one.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from ...base.rules import Rules
from ...jit.steps.machine.numbers import known
from .block import House
from .rule_values import switch_values

Givens: TypeAlias = frozenset[tuple[str, Any]]  # names, such as "rules.players", with their values


def givens_of(rules: Rules, tables: Any, setup: Any) -> Givens:
    """All that could be given, of a job with these rules, tables and setup."""
    found: dict[str, Any] = {f"rules.{key}": value for key, value in switch_values(rules).items()}
    for group, members in (("tables", tables), ("setup", setup)):
        for name, member in members._asdict().items():
            if isinstance(member, bool):
                found[f"{group}.{name}"] = member
            elif isinstance(member, np.ndarray):
                found[f"{group}.{name}"] = member.shape
    return frozenset(found.items())


def givens_of_house(house: House | None) -> Givens:
    """How many rules are called at each moment."""
    callees = house.callees if house else ()
    return frozenset((f"house.{moment}", len(rows)) for moment, rows in enumerate(callees) if rows is not None)


def with_given_moments(block: Any, given: Mapping[str, int]) -> Any:
    """The block as a step sees it, with those counts written in. A moment that has no rule is compiled out."""
    if not given:
        return block
    callees = list(block.house.callees)
    for moment, count in given.items():
        rows = callees[int(moment)]
        rows.shape = [count, *rows.shape[1:]]
        if not count:
            callees[int(moment)] = None
    return block._replace(house=block.house._replace(callees=tuple(callees)))


def given_in(group: str, givens: Givens) -> dict[str, Any]:
    """Those of "rules", "tables", "setup" or "house", by their names there."""
    return {name.removeprefix(f"{group}."): value for name, value in givens if name.startswith(f"{group}.")}


def with_given(members: Any, given: Mapping[str, Any]) -> Any:
    """The tables or the setup as a step sees them, with what is given written in."""
    for name, value in given.items():
        if isinstance(value, bool):
            members = members._replace(**{name: known(value)})
        else:
            getattr(members, name).shape = list(map(known, value))
    return members
