"""Puts the kernel's events into words. It knows no rule."""

from collections.abc import Iterator, Sequence

from ...engine.definition.descriptor import Event, house_action
from ...engine.kernel.seats import NOBODY
from ...measure.wording import counted, winners_text
from ...plugins.house.rule import HouseRule
from .events import ANTE, END, FLIP, HEADS_UP, PICK, RESCUE, ROLL, ROUND, STACK, STEAL, TAKE
from .rules import COLOURS, TuttugoRules

_FACES = (*COLOURS, "T")


def narrate(rules: TuttugoRules, events: Sequence[Event], *house_rules: HouseRule) -> Iterator[str]:
    yield f"Stacks: {', '.join(map(str, rules.stacks))} DD."
    yield ""
    stacks, rounds, in_round = [], 0, False
    for event in events:
        in_round |= event[0] in (ROUND, ANTE)
        if action := house_action(event, house_rules, rules):
            yield f"  {action}" if in_round else f"Before round {rounds + 1}, {action}"
        elif event[0] == STACK:
            stacks.append(str(event[2]))
            if len(stacks) == rules.players:
                yield f"  Stacks: {', '.join(stacks)}. Pot: {event[3]}."
                yield ""
                stacks, rounds, in_round = [], rounds + 1, False
        elif line := _line(*event):
            yield line


def _line(kind: int, seat: int, first: int, second: int, third: int) -> str:
    who = f"Seat {seat + 1}"
    if kind == ROUND:
        return f"Round {first}. {who} {'has red' if second else 'is broke and rolls to steal'}."
    if kind == HEADS_UP:
        return f"Heads-up: seat {seat + 1} against seat {first + 1}, with {second} DD in the pot."
    if kind == ANTE:
        return f"Round {first}. {who} has red. The ante is {second} and both pay {third}."
    if kind == FLIP:
        flip = f" Play turns towards {'lower' if third else 'higher'} seats." if first else ""
        return f" {' A double!' if second else ''}{flip}".rstrip()
    if kind == END:
        return f"{winners_text(first)} after {counted(second, 'round')}."
    if seat == NOBODY:
        return f"  The pot of {first} DD stays." if kind == TAKE else ""
    if kind in (PICK, ROLL, RESCUE):
        return f"  {who} { {PICK: 'picks', ROLL: 'rolls', RESCUE: 'tries a rescue and rolls'}[kind] } {_FACES[first]}."
    return f"  {who} steals {first} DD." if kind == STEAL else f"  {who} takes the pot of {first} DD."
