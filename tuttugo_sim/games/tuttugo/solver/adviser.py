"""`advise tuttugo`: each seat's chance in a position, and what each free chip is worth to the next picker."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....engine.position import Adviser, Appraisal, Move, Position
from ....engine.seating import seated
from ....jit import cache
from ....jit.compiling import Array
from ....measure.metrics import SHARE
from ....measure.wording import listed
from ....plugins.policy import Policy
from ..policies import likeliest
from ..rules import BLUE, COLOURS, TuttugoRules
from .chain import FIXED, Numbering, explore
from .exact import MOST_WORK, solved_chain
from .picks import ORDERS, picks_of
from .positions import Positions, branches
from .situation import KEYS, read_picks, read_position


class _Chances(NamedTuple):
    """As in a solved chain."""

    symmetric: bool
    keys: Array
    wins: Array

    def by_seat(self, rules: TuttugoRules, now: Positions) -> Array | None:
        """None if the chain never gets there."""
        numbering = Numbering(rules, self.symmetric)
        key, (shift, turn) = numbering.keys(now)[0], numbering.frames(now)
        row = min(int(np.searchsorted(self.keys, key)), len(self.keys) - 1)
        return (
            self.wins[(np.arange(rules.players) - shift) * turn % rules.players, row] if self.keys[row] == key else None
        )


def _from_the_opening(rules: TuttugoRules, seats: Sequence[Policy]) -> _Chances:
    def solve() -> _Chances:
        play = solved_chain(rules, seats, MOST_WORK)
        return _Chances(play.chain.numbering.symmetric, play.chain.keys, play.wins)

    name = cache.digest(cache.source_digest(__name__), rules.flat(), [policy.identity() for policy in seats])
    return cache.kept(f"solved/chances-{name}", solve)


def _chances(rules: TuttugoRules, seats: Sequence[Policy], now: Positions) -> _Chances:
    """They cover `now`, and all that one round can make of it."""
    if (known := _from_the_opening(rules, seats)).by_seat(rules, now) is not None:
        return known
    from .approach import Approach  # it loads scipy

    chain = explore(rules, known.symmetric, now, known.keys)
    play = Approach(rules, chain, picks_of(rules, seats, chain.positions), MOST_WORK, known.keys, known.wins)
    return _Chances(known.symmetric, chain.keys, play.wins)


def _after_the_roll(rules: TuttugoRules, seats: Sequence[Policy], now: Positions) -> Array:
    """[chip, seat]: the chances if that chip's colour is rolled. Row FIXED has the other rolls, times their chance."""
    chances, found = _chances(rules, seats, now), np.zeros((FIXED + 1, rules.players))
    for way in branches(rules, now):
        if (wins := chances.by_seat(rules, way.after)) is not None:  # the chain lacks only what has no chance
            found[FIXED if way.chip is None else way.chip] += way.chance * wins
    return found


def _by_next_pick(
    rules: TuttugoRules, seats: Sequence[Policy], now: Positions, taken: list[int]
) -> tuple[Array, Array]:
    """[colour, seat]: the chances if it is picked next. And by colour, the chance that the policy picks it."""
    after, (first, second) = _after_the_roll(rules, seats, now), picks_of(rules, seats, now)
    red, *faces = np.array(rules.die.faces[:-1]) / sum(rules.die.faces)
    wins, picked = np.zeros((3, rules.players)), np.zeros(3)
    for order in (order for order in ORDERS if list(order[: len(taken)]) == taken):
        steps = first[0, order[0]], second[0, order[0], order[1]], 1.0
        rolled = np.array([red, *(faces[colour] for colour in order), 1]) @ after
        wins[order[len(taken)]] += np.prod(steps[len(taken) + 1 :]) * rolled
        picked[order[len(taken)]] = steps[len(taken)]
    return wins, picked


def appraise(rules: TuttugoRules, policies: Sequence[Policy], objective: str, at: Position) -> Appraisal:
    seats, now = seated(policies or [likeliest], rules), read_position(rules, at)
    taken, picker = read_picks(now, at)
    at.refuse_the_rest()
    wins, picked = _by_next_pick(rules, seats, now, taken)
    chances = (picked @ wins).clip(0, 1).tolist()
    notes = [f"Exact, if players pick as {listed(dict.fromkeys(each.label for each in seats), 12)} from here on."]
    notes += ["max_length is left out: games are never cut off."] if "max_length" in rules.given() else []
    if picker < 0:
        roller = int(now.roller[0])
        return Appraisal(
            [Move("roll", chances[roller], "roll")], SHARE, notes, "Nobody picks a chip.", roller + 1, chances
        )
    free = {colour: COLOURS[BLUE + colour] for colour in range(3) if colour not in taken}
    moves = [Move(name, float(wins[colour, picker].clip(0, 1)), f"take {name}") for colour, name in free.items()]
    return Appraisal(moves, SHARE, notes, "One chip is left.", picker + 1, chances)


ADVISER = Adviser(KEYS, ("win",), appraise)
