"""Solves one turn for the win, for WIDTH positions at a time.

A position is a layer, a score and the rival's score. A turn in layer LAST ends the game if anyone is then at the goal.
Without a closing phase there is only the layer OPEN.
"""

from typing import NamedTuple

from .....base.arrays import Array
from .....jit.compiling import inlined, kernel
from .....jit.reals import WIDTH, Reals, put
from ...tactics import LAST, OPEN
from ..turn.induction import solve_row
from ..turn.model import CardRecord
from ..turn.move_writer import MoveWriter, write_row
from ..turn.workspace import Workspace, bust_value, rewarded, with_carry_risk


class ScoreRules(NamedTuple):
    """The rules that concern the scores, in units."""

    goal: int
    closes: bool  # there is a closing phase
    equal_turns: bool
    cap: int  # the highest score that is told apart. Of a rival past it, only the lead is known...
    far_score: int  # ...and both scores are shifted so that the rival has this one
    hits_drawer: bool
    subtracts: bool  # a BUST can take from a score
    minimum: float
    opening_minimum: float


class WinValues(NamedTuple):
    """What is known of a game, beyond the turn in hand."""

    rules: ScoreRules
    gains: Array  # [kind, units]: the chance that a card that runs to its BUST adds just so many
    gains_from: Array  # and that it adds at least so many

    # By `cell`.
    wins: Array  # the chance of the player who is about to start a turn
    ceilings: Array
    first_draw: Array  # where the position starts in `draws`

    draws: Array  # only if a card changes the scores while points are at risk: the value of drawing, by turn points

    @property
    def at_the_start(self) -> Array:
        """Seat 1's chance, by seat 1's score and seat 2's."""
        return self.wins[OPEN, : self.rules.goal, : self.rules.goal]


@inlined
def cell(rules: ScoreRules, layer: int, score: int, rival: int) -> tuple[int, int, int]:
    """Where a position is stored. The last column is for every rival past the cap."""
    if rival > rules.cap:
        shifted = score + rules.far_score - rival
        return layer, min(max(shifted, 0), rules.far_score + 1), rules.cap + 1
    return layer, min(score, rules.cap + 1), rival


@inlined
def next_layer(rules: ScoreRules, layer: int, score: int) -> int:
    """The layer of the rival's turn, if the game goes on."""
    return LAST if layer == OPEN and (rules.equal_turns or score >= rules.goal) else OPEN


@inlined
def chance_after_turn(known: WinValues, layer: int, score: int, rival: int) -> float:
    """The chance of a player whose turn ends with these scores."""
    rules = known.rules
    is_over = max(score, rival) >= rules.goal and (layer == LAST or not rules.closes)
    if not is_over:
        return float(1 - known.wins[cell(rules, next_layer(rules, layer, score), rival, score)])
    if score == rival:
        return 0.5
    return 1.0 if score > rival else 0.0


@kernel
def solve_turns(
    known: WinValues,
    space: Workspace,
    positions: Array,
    blank_offsets: Array,
    starts: Array,
    chances: Array,
    draws: Array,
    lowest: int,
    least_ceiling: int,
) -> None:
    """Solve the WIDTH positions from each of `starts`, down to `lowest` turn points, and write their `chances`.

    A position's blank offset is added to the payoff of a turn that banks nothing.
    `draws`, unless it is empty, takes the new values for `known.draws`.
    """
    for start in starts:
        batch = positions[start : start + WIDTH]
        ceiling = _prepare(known, space, batch, blank_offsets[start:], least_ceiling)
        for points in range(ceiling, lowest - 1, -1):
            solve_row(space, points, ceiling, None)
        for lane, (layer, score, rival) in enumerate(batch):
            chances[start + lane] = space.draw[0, lane]
            if len(draws):
                here = cell(known.rules, layer, score, rival)
                for points in range(known.ceilings[here] + 1):
                    draws[known.first_draw[here] + points] = space.draw[points, lane]


@kernel
def write_turns(known: WinValues, space: Workspace, positions: Array, blank_offsets: Array, writer: MoveWriter) -> int:
    """Solve up to WIDTH positions and write their moves down. Returns the ceiling."""
    ceiling = _prepare(known, space, positions, blank_offsets, 0)
    for points in range(ceiling, -1, -1):
        solve_row(space, points, ceiling, None)
        write_row(space, writer, points)
    return ceiling


@inlined
def _prepare(known: WinValues, space: Workspace, positions: Array, blank_offsets: Array, ceiling: int) -> int:
    """Fill in the payoffs, with a lane for each position. Returns a ceiling for all, which is at least `ceiling`."""
    rules = known.rules
    most_banked = 0
    most_subtracted = rules.goal
    for layer, score, rival in positions:
        ceiling = max(ceiling, known.ceilings[cell(rules, layer, score, rival)])
        most_subtracted = max(most_subtracted, score)
        if rules.closes and layer == OPEN:
            most_banked = max(most_banked, rules.far_score + rival - score)
    space.last[0] = max(most_banked, ceiling)
    space.last[1] = max(space.last[0], most_subtracted)
    for lane, (layer, score, rival) in enumerate(positions):
        _set_payoffs(known, space, lane, layer, score, rival, ceiling)
        space.bank[0, lane] += blank_offsets[lane]
        space.subtract[0, lane] = space.bank[0, lane]
    for card in space.model.cards:
        if not (card.can_succeed or card.has_choices):
            for points in range(ceiling + 1):
                value = _value_up_to_bust(known, space, card, points)
                put(space.by_card[card.kind], points, with_carry_risk(space, card, points, value))
    return ceiling


@inlined
def _set_payoffs(
    known: WinValues, space: Workspace, lane: int, layer: int, score: int, rival: int, ceiling: int
) -> None:
    rules = known.rules
    space.leads[0, lane] = score > rival
    space.minimum[0, lane] = _minimum(rules, score)
    for points in range(space.last[0] + 1):
        space.bank[points, lane] = chance_after_turn(known, layer, score + points, rival)
    if rules.subtracts:
        for points in range(space.last[1] + 1):
            space.subtract[points, lane] = chance_after_turn(known, layer, max(score - points, 0), rival)
    for card in space.model.cards:
        if card.can_succeed and not card.goes_on:
            own_loss = min(card.leader_loses, score) if rules.hits_drawer and score >= rival else 0
            rivals_loss = min(card.leader_loses, rival) if rival >= score else 0
            for points in range(ceiling + 1):
                reward = rewarded(card, points) + (own_loss + rivals_loss) * card.steals
                chance = _chance_after_success(known, card, layer, score - own_loss, rival - rivals_loss, reward)
                space.by_card[card.kind, points, lane] = chance


@inlined
def _minimum(rules: ScoreRules, score: int) -> float:
    return rules.minimum if score else rules.opening_minimum


@inlined
def _chance_after_success(known: WinValues, card: CardRecord, layer: int, score: int, rival: int, points: int) -> float:
    """The chance once the reward is added and the leader has paid."""
    rules = known.rules
    if card.wins:
        return 1.0
    stopping = chance_after_turn(known, layer, score + points, rival)
    if card.ends or (card.banks and score + points >= rules.goal and not rules.closes):
        return stopping
    if card.banks:
        return float(max(stopping, known.wins[cell(rules, layer, score + points, rival)]))
    here = cell(rules, layer, score, rival)
    drawing = float(known.draws[known.first_draw[here] + min(points, known.ceilings[here])])
    may_stop = card.may_end and not 0 < points < _minimum(rules, score)
    return max(stopping, drawing) if may_stop else drawing


@inlined
def _value_up_to_bust(known: WinValues, space: Workspace, card: CardRecord, points: int) -> Reals:
    """The value of a card that runs to its BUST."""
    at_once = bust_value(space, card, points)
    if not (card.scores and card.bust_sign):
        return at_once
    last = space.last[1 if card.bust_sign < 0 else 0]
    gains = known.gains[card.kind]
    reach = max(last - points, 1)  # any larger gain is worth the same
    total = at_once * gains[0] + bust_value(space, card, last) * known.gains_from[card.kind, reach]
    for gain in range(1, reach):
        total = total + bust_value(space, card, points + gain) * gains[gain]
    return total
