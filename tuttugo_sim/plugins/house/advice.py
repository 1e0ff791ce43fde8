"""What to write instead, where a house rule has a better way than compiled code in general."""

import re

from .rule import HouseRule

_ADVICE = {
    r"cannot change a global": 'Declare memory=["count"] in the decorator, and write table.memory.count.',
    r"breakpoint\(\)|pdb": "A debugger works on one position: call the rule's try_on(Table(...)).",
    r"the loop needs": "To go round the table, write `for seat in table.seats`.",
    r"len\(\) cannot be called with a number": "The number of seats is table.players.",
    r"a range cannot be indexed": "The first seat is 1, and the last is table.players.",
    r"a seat, and is a range": "Write it for one seat, under `for seat in table.seats`.",
}


def advice_on(message: str, rule: HouseRule) -> str:
    """For a message that the rule cannot be compiled. It may be empty."""
    if unknown := re.search(r"'(\w+)' is not defined", message):
        return _where_it_is(unknown[1], rule)
    known = _ADVICE | rule.interface.table._ADVICE
    return next((advice for pattern, advice in known.items() if re.search(pattern, message)), "")


def _where_it_is(name: str, rule: HouseRule) -> str:
    table = rule.interface.table
    if name in rule.kinds:
        return f"A further moment gets only the parameters that it names: write (table, {name})."
    if name in rule.memory.single + rule.memory.per_seat:
        return f"For the rule's memory, write table.memory.{name}."
    meant = f"table.{name}" if name in table._members() else table._OTHER_NAMES.get(name)
    return f"Did you mean {meant}?" if meant else ""
