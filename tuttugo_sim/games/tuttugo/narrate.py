"""Puts the kernel's events into words. It knows no rule."""

from collections.abc import Iterator, Sequence

from ...engine.definition.descriptor import Event, house_action
from ...engine.kernel.seats import NOBODY
from ...measure.wording import counted, winners_text
from ...plugins.house.rule import HouseRule
from . import events
from .rules import FACES, TuttugoRules


def narrate(rules: TuttugoRules, log: Sequence[Event], *house_rules: HouseRule) -> Iterator[str]:
    """The lines of a replay."""
    yield f"Stacks: {', '.join(map(str, rules.stacks))} DD."
    yield ""
    stacks = []
    number = 0  # of the latest round
    before_action = "Before round 1, "
    for event in log:
        action = house_action(event, house_rules, rules)
        if action:
            yield before_action + action
        who = f"Seat {event[1] + 1}"
        match event:
            case events.ROUND, _, number, has_red, _:
                before_action = "  "
                yield f"Round {number}. {who} {'has red' if has_red else 'is broke and rolls to steal'}."
            case events.ANTE, _, number, called, paid:
                before_action = "  "
                yield f"Round {number}. {who} has red. The ante is {called} and both pay {paid}."
            case events.PICK, seat, colour, *_ if seat != NOBODY:
                yield f"  {who} picks {FACES[colour]}."
            case events.ROLL, _, face, *_:
                yield f"  {who} rolls {FACES[face]}."
            case events.RESCUE, _, face, *_:
                yield f"  {who} tries a rescue and rolls {FACES[face]}."
            case events.TAKE, seat, pot, *_ if seat != NOBODY:
                yield f"  {who} takes the pot of {pot} DD."
            case events.TAKE, _, pot, *_:
                yield f"  The pot of {pot} DD stays."
            case events.STEAL, _, dd, *_:
                yield f"  {who} steals {dd} DD."
            case events.FLIP, _, 0, *_:  # a double that flips twice
                yield "  A double!"
            case events.FLIP, _, _, double, backwards:
                flip = f"Play turns towards {'lower' if backwards else 'higher'} seats."
                yield f"  A double! {flip}" if double else f"  {flip}"
            case events.STACK, _, dd, pot, _:
                stacks.append(str(dd))
                if len(stacks) == rules.players:
                    yield f"  Stacks: {', '.join(stacks)}. Pot: {pot}."
                    yield ""
                    stacks.clear()
                    before_action = f"Before round {number + 1}, "
            case events.HEADS_UP, _, rival, pot, _:
                yield f"Heads-up: {who.lower()} against seat {rival + 1}, with {pot} DD in the pot."
            case events.END, _, winners, rounds, _:
                yield f"{winners_text(winners)} after {counted(rounds, 'round')}."
