"""Solves one turn for the win, for WIDTH positions at a time.

A position is a layer, a score and the rival's score. A turn in layer LAST ends the game if anyone is then at the goal.
Without a closing phase there is only the layer OPEN.
"""

from typing import NamedTuple

from .....jit.compiling import Array, inlined, kernel
from .....jit.reals import WIDTH, Reals, put
from ...tactics import LAST, OPEN
from ..turn.induction import solve_row
from ..turn.model import CardRecord, TurnModel
from ..turn.move_writer import MoveWriter, write_row
from ..turn.workspace import Payoffs, Workspace, bust_value, card_row, rewarded, with_carry_risk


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
    """What is known of each position, by `cell`."""

    wins: Array  # the chance of the player who is about to start a turn
    ceilings: Array
    # Only if a card changes the scores while points are at risk: the value of drawing, by turn points.
    first_draw: Array  # where the position starts in `draws`
    draws: Array


class WinModel(NamedTuple):
    """All that the win solver knows of the rules."""

    turn: TurnModel
    rules: ScoreRules
    gains: Array  # [kind, units]: the chance that tossing until a BUST adds just so many
    gains_from: Array  # and that it adds at least so many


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
def chance_after_turn(rules: ScoreRules, wins: Array, layer: int, score: int, rival: int) -> float:
    """The chance of a player whose turn ends with these scores."""
    is_over = max(score, rival) >= rules.goal and (layer == LAST or not rules.closes)
    if not is_over:
        return float(1 - wins[cell(rules, next_layer(rules, layer, score), rival, score)])
    if score == rival:
        return 0.5
    return 1.0 if score > rival else 0.0


@kernel
def solve_turns(
    model: WinModel,
    known: WinValues,
    space: Workspace,
    positions: Array,
    starts: Array,
    blank_offsets: Array,
    found: WinValues,
    lowest: int,
    least_ceiling: int,
) -> None:
    """Solve the WIDTH positions from each of `starts`, down to `lowest` turn points, and write to `found`.

    `blank_offsets`, unless it is empty, is added to the payoff of a turn that banks nothing.
    """
    for start in starts:
        batch = positions[start : start + WIDTH]
        ceiling = _prepare(model, known, space.payoffs, batch, blank_offsets[start:], least_ceiling)
        for points in range(ceiling, lowest - 1, -1):
            solve_row(model.turn, space.payoffs, space.values, points, ceiling, None)
        for lane in range(len(batch)):
            here = cell(model.rules, batch[lane, 0], batch[lane, 1], batch[lane, 2])
            found.wins[here] = space.values.draw[0, lane]
            if len(found.draws) and not len(blank_offsets):
                for points in range(found.ceilings[here] + 1):
                    found.draws[found.first_draw[here] + points] = space.values.draw[points, lane]


@kernel
def write_turns(model: WinModel, known: WinValues, space: Workspace, positions: Array, writer: MoveWriter) -> int:
    """Solve up to WIDTH positions and write their moves down. Returns the ceiling."""
    no_offsets = writer.weights[:0]
    ceiling = _prepare(model, known, space.payoffs, positions, no_offsets, 0)
    for points in range(ceiling, -1, -1):
        solve_row(model.turn, space.payoffs, space.values, points, ceiling, None)
        write_row(model.turn, space.payoffs, space.values, writer, points)
    return ceiling


@inlined
def _prepare(
    model: WinModel, known: WinValues, payoffs: Payoffs, positions: Array, blank_offsets: Array, ceiling: int
) -> int:
    """Fill in the payoffs, with a lane for each position. Returns a ceiling for all, which is at least `ceiling`."""
    rules = model.rules
    most_banked = 0
    most_subtracted = rules.goal
    for position in positions:
        layer, score, rival = position[0], position[1], position[2]
        ceiling = max(ceiling, known.ceilings[cell(rules, layer, score, rival)])
        most_subtracted = max(most_subtracted, score)
        most_banked = max(most_banked, ceiling)
        if rules.closes and layer == OPEN:
            most_banked = max(most_banked, rules.far_score + rival - score)
    payoffs.last[0] = most_banked
    payoffs.last[1] = max(most_banked, most_subtracted)
    for lane in range(len(positions)):
        _set_payoffs(model, known, payoffs, lane, positions[lane], ceiling)
        if len(blank_offsets):
            payoffs.bank[0, lane] += blank_offsets[lane]
        payoffs.subtract[0, lane] = payoffs.bank[0, lane]
    for card in model.turn.cards:
        if not (card.succeeds or card.has_choices):
            for points in range(ceiling + 1):
                value = _value_without_choices(model, payoffs, card, points)
                put(payoffs.by_card, card_row(payoffs, card, points), with_carry_risk(payoffs, card, points, value))
    return ceiling


@inlined
def _set_payoffs(model: WinModel, known: WinValues, payoffs: Payoffs, lane: int, position: Array, ceiling: int) -> None:
    rules = model.rules
    layer, score, rival = position[0], position[1], position[2]
    payoffs.leads[0, lane] = score > rival
    payoffs.minimum[0, lane] = _minimum(rules, score)
    for points in range(payoffs.last[0] + 1):
        payoffs.bank[points, lane] = chance_after_turn(rules, known.wins, layer, score + points, rival)
    if rules.subtracts:
        for points in range(payoffs.last[1] + 1):
            payoffs.subtract[points, lane] = chance_after_turn(rules, known.wins, layer, max(score - points, 0), rival)
    for card in model.turn.cards:
        if card.succeeds and not card.goes_on:
            own_loss = min(card.leader_loses, score) if rules.hits_drawer and score >= rival else 0
            rivals_loss = min(card.leader_loses, rival) if rival >= score else 0
            for points in range(ceiling + 1):
                reward = rewarded(card, points) + (own_loss + rivals_loss) * card.steals
                chance = _chance_after_success(rules, known, card, layer, score - own_loss, rival - rivals_loss, reward)
                payoffs.by_card[card_row(payoffs, card, points), lane] = chance


@inlined
def _minimum(rules: ScoreRules, score: int) -> float:
    return rules.minimum if score else rules.opening_minimum


@inlined
def _chance_after_success(
    rules: ScoreRules, known: WinValues, card: CardRecord, layer: int, score: int, rival: int, points: int
) -> float:
    """The chance once the reward is added and the leader has paid."""
    if card.wins:
        return 1.0
    stopping = chance_after_turn(rules, known.wins, layer, score + points, rival)
    if card.ends or (card.banks and score + points >= rules.goal and not rules.closes):
        return stopping
    if card.banks:
        return float(max(stopping, known.wins[cell(rules, layer, score + points, rival)]))
    here = cell(rules, layer, score, rival)
    drawing = float(known.draws[known.first_draw[here] + min(points, known.ceilings[here])])
    may_stop = card.may_end and not 0 < points < _minimum(rules, score)
    return max(stopping, drawing) if may_stop else drawing


@inlined
def _value_without_choices(model: WinModel, payoffs: Payoffs, card: CardRecord, points: int) -> Reals:
    """The value of a card that just runs to its BUST."""
    if not (card.scores and card.bust_sign):
        return bust_value(payoffs, card, points)
    last = payoffs.last[1 if card.bust_sign < 0 else 0]
    gains = model.gains[card.kind]
    reach = max(last - points, 1)  # any larger gain is worth the same
    beyond_reach = bust_value(payoffs, card, last) * model.gains_from[card.kind, reach]
    total = bust_value(payoffs, card, points) * gains[0] + beyond_reach
    for gain in range(1, reach):
        total = total + bust_value(payoffs, card, points + gain) * gains[gain]
    return total
