"""Kernels that solve one turn to win, for WIDTH positions at a time.

A position is a layer, a score and the rival's score, in units. A turn in layer LAST ends the game if anyone is then at
the goal. With `first_to_goal` there is only the layer OPEN.
"""

from typing import NamedTuple

from .....jit.compiling import Array, Record, inlined, kernel
from .....jit.reals import WIDTH, Reals, put
from ...tactics import LAST, OPEN
from ..turn.best_play import solve_row
from ..turn.model import TurnModel
from ..turn.move_writer import MoveWriter, write_row
from ..turn.workspace import Payoffs, Workspace, at_bust, card_row, rewarded, with_carry_risk


class Race(NamedTuple):
    """The rules beyond a turn, in units."""

    goal: int
    closes: bool  # there is a closing phase
    equal_turns: bool
    cap: int  # a rival past it is told apart only by how far ahead they are...
    far: int  # ...as if they had this score
    hits_drawer: bool
    subtracts: bool
    minimum: float
    opening_minimum: float


class Chances(NamedTuple):
    """By `cell`."""

    wins: Array  # for the player about to start a turn
    tops: Array  # of turn points
    # Only if a card changes the scores while points are at risk: the worth of drawing, by turn points.
    first_draw: Array
    draws: Array


class Rows(NamedTuple):
    """Of turn points. The defaults solve a whole turn, from as high as best play needs."""

    lowest: int = 0
    least_top: int = 0


class WinModel(NamedTuple):
    turn: TurnModel
    race: Race
    gains: Array  # [kind, units]: the chance that tossing until a BUST adds them
    gains_from: Array  # and that it adds at least that many


@inlined
def cell(race: Race, layer: int, score: int, rival: int) -> tuple[int, int, int]:
    if rival > race.cap:
        return layer, min(max(score + race.far - rival, 0), race.far + 1), race.cap + 1
    return layer, min(score, race.cap + 1), rival


@inlined
def next_layer(race: Race, layer: int, score: int) -> int:
    """The rival's, if the game goes on."""
    return LAST if layer == OPEN and (race.equal_turns or score >= race.goal) else OPEN


@inlined
def end_turn(race: Race, wins: Array, layer: int, score: int, rival: int) -> float:
    if max(score, rival) >= race.goal and (layer == LAST or not race.closes):
        return 0.5 if score == rival else 1.0 if score > rival else 0.0
    return float(1 - wins[cell(race, next_layer(race, layer, score), rival, score)])


@inlined
def _minimum(race: Race, score: int) -> float:
    return race.minimum if score else race.opening_minimum


@inlined
def _after_success(
    race: Race, chances: Chances, card: Record, layer: int, score: int, rival: int, points: int
) -> float:
    """Once the leader has paid."""
    if card.wins:
        return 1.0
    ended = end_turn(race, chances.wins, layer, score + points, rival)
    if card.ends or (card.banks and score + points >= race.goal and not race.closes):
        return ended
    if card.banks:
        return float(max(ended, chances.wins[cell(race, layer, score + points, rival)]))
    here = cell(race, layer, score, rival)
    drawing = float(chances.draws[chances.first_draw[here] + min(points, chances.tops[here])])
    return max(ended, drawing) if card.may_end and not 0 < points < _minimum(race, score) else drawing


@inlined
def _set_payoffs(model: WinModel, chances: Chances, payoffs: Payoffs, lane: int, position: Array, top: int) -> None:
    race, layer, score, rival = model.race, position[0], position[1], position[2]
    payoffs.leads[0, lane], payoffs.minimum[0, lane] = score > rival, _minimum(race, score)
    for points in range(payoffs.last[0] + 1):
        payoffs.bank[points, lane] = end_turn(race, chances.wins, layer, score + points, rival)
    for points in range(payoffs.last[1] + 1 if race.subtracts else 0):
        payoffs.subtract[points, lane] = end_turn(race, chances.wins, layer, max(score - points, 0), rival)
    for card in model.turn.cards:
        own_loss = min(card.leader_loses, score) if race.hits_drawer and score >= rival else 0
        loss = min(card.leader_loses, rival) if rival >= score else 0
        for points in range(top + 1 if card.succeeds and not card.goes_on else 0):
            reward = rewarded(card, points) + (own_loss + loss) * card.steals
            value = _after_success(race, chances, card, layer, score - own_loss, rival - loss, reward)
            payoffs.by_card[card_row(payoffs, card, points), lane] = value


@inlined
def _until_bust(model: WinModel, payoffs: Payoffs, card: Record, points: int) -> Reals:
    last, gains = payoffs.last[1 if card.bust_sign < 0 else 0], model.gains[card.kind]
    reach = max(last - points, 1)
    total = (
        at_bust(payoffs, card, points) * gains[0] + at_bust(payoffs, card, last) * model.gains_from[card.kind, reach]
    )
    for gain in range(1, reach):
        total = total + at_bust(payoffs, card, points + gain) * gains[gain]
    return total


@inlined
def _prepare(model: WinModel, chances: Chances, payoffs: Payoffs, positions: Array, nudges: Array, top: int) -> int:
    """Returns the top row, which is at least `top`."""
    race, last, deepest = model.race, 0, model.race.goal
    for position in positions:
        layer, score, rival = position[0], position[1], position[2]
        top, deepest = max(top, chances.tops[cell(race, layer, score, rival)]), max(deepest, score)
        last = max(last, top, race.far + rival - score if race.closes and layer == OPEN else 0)
    payoffs.last[0], payoffs.last[1] = last, max(last, deepest)
    for lane in range(len(positions)):
        _set_payoffs(model, chances, payoffs, lane, positions[lane], top)
        payoffs.bank[0, lane] += nudges[lane] if len(nudges) else 0.0
        payoffs.subtract[0, lane] = payoffs.bank[0, lane]
    for card in model.turn.cards:
        for points in range(0 if card.succeeds or card.last_phase >= card.first_phase else top + 1):
            adds = card.scores and card.bust_sign
            value = _until_bust(model, payoffs, card, points) if adds else at_bust(payoffs, card, points)
            put(payoffs.by_card, card_row(payoffs, card, points), with_carry_risk(payoffs, card, points, value))
    return top


@kernel
def solve_turns(
    model: WinModel,
    chances: Chances,
    space: Workspace,
    positions: Array,
    starts: Array,
    nudges: Array,
    to: Chances,
    rows: Rows,
) -> None:
    """Solves the WIDTH positions from each of `starts`, and puts what it finds in `to`.

    Any `nudges` are added to the worth of a turn that banks nothing.
    """
    for start in starts:
        batch = positions[start : start + WIDTH]
        top = _prepare(model, chances, space.payoffs, batch, nudges[start:], rows.least_top)
        for points in range(top, rows.lowest - 1, -1):
            solve_row(model.turn, space.payoffs, space.worth, points, top)
        for lane in range(len(batch)):
            here = cell(model.race, batch[lane, 0], batch[lane, 1], batch[lane, 2])
            to.wins[here] = space.worth.draw[0, lane]
            for points in range(to.tops[here] + 1 if len(to.draws) and not len(nudges) else 0):
                to.draws[to.first_draw[here] + points] = space.worth.draw[points, lane]


@kernel
def write_turns(model: WinModel, chances: Chances, space: Workspace, positions: Array, to: MoveWriter) -> int:
    """Returns the top row."""
    top = _prepare(model, chances, space.payoffs, positions, to.weights[:0], 0)
    for points in range(top, -1, -1):
        solve_row(model.turn, space.payoffs, space.worth, points, top)
        write_row(model.turn, space.payoffs, space.worth, to, points)
    return top
