"""How much of a position the learner can be shown."""

from collections.abc import Iterable, Sequence

from ...base.errors import InputError, PolicyError
from ...base.limits import MOST_LOCALS
from ...base.rules import Rules
from ...plugins.house.entries import uses_of
from ...plugins.house.rule import HouseRule
from ...plugins.window.memory import MemoryLayout
from ...plugins.window.position import COMMON_FACTS, MOST_FACTS, MOST_FACTS_OF_A_SEAT
from ..definition.descriptor import Descriptor


def local_variables(game: Descriptor, house_rules: Sequence[HouseRule], decision: str) -> list[str]:
    """The name of the variable behind each number that is in hand at a decision, in the code that has most."""
    found = [game.local_variables.get(decision, [])]
    for rule in house_rules:
        for use in uses_of(rule):
            if decision in use.decisions:
                found.append([name for (_, name, _), places in use.local_places.items() for _ in places])
    return max(found, key=len)


def check_can_learn(game: Descriptor, house_rules: Sequence[HouseRule], rules: Rules, decisions: Iterable[str]) -> None:
    """Raises if the learner could not be shown all of a position at these decisions."""
    for decision in decisions:
        names = local_variables(game, house_rules, decision)
        if len(names) > MOST_LOCALS:
            raise PolicyError(
                f"to learn {decision}, the learner can be shown {MOST_LOCALS} numbers in local variables, and "
                f"{names[MOST_LOCALS]} is beyond those. Declare it as a field or a memory."
            )
    memory = MemoryLayout.joined(rule.shared_memory for rule in house_rules)
    facts = game.facts(rules)
    single = COMMON_FACTS + len(facts.of_position) + len(memory.single)
    of_a_seat = len(facts.of_seat) + len(memory.per_seat)
    if of_a_seat > MOST_FACTS_OF_A_SEAT or single + of_a_seat * (rules.players + 1) > MOST_FACTS:
        raise InputError(
            f"the learner can be shown {MOST_FACTS:,} numbers, {MOST_FACTS_OF_A_SEAT} of them for each seat, and "
            "this game has more. Name a policy that answers every decision.",
            "policies",
        )
