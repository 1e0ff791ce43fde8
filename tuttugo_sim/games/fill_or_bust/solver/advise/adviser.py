"""`advise fill-or-bust`: every move in a position, valued for the win or for points."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .....base.errors import InputError
from .....engine.position import Adviser, Appraisal, Move, Position
from .....measure.metrics import SHARE
from .....plugins.policy import Policy
from ...rules import FillOrBustRules
from ..points.best_play import points_problem
from ..points.turn import streak_of
from ..solve import INDEPENDENT, notes_on_cards
from ..strategy_card.strategy import fewest_points
from ..turn.model import turn_unit
from ..win.best_play import best_win_for, win_problem
from .keys import KEYS
from .legal_moves import Decision
from .move_values import TurnForPoints, TurnToWin
from .scores import Standing, read_standing
from .turn_state import Situation, Stage, read_situation


def _least_points(rules: FillOrBustRules, now: Situation) -> int:
    """That the dice set aside under this card, and its success, can have brought."""
    card, fewest = now.card, fewest_points(rules, now.card) if now.card.has_tosses else {}
    if now.stage is not Stage.FILLED:
        return fewest.get(0, 0) * now.fills_made + (fewest.get(now.dice, 0) if now.dice else 0)
    return 0 if card.then == "bank" else max(fewest.get(0, 0) * card.fills + card.bonus, 0) * card.multiplier


def _turn_points(rules: FillOrBustRules, now: Situation, at: Position, notes: list[str]) -> int:
    points: int = at.take("turn_points", least := _least_points(rules, now))
    if least and not points:
        raise at.impossible("turn_points", f"the dice that are set aside have brought at least {least:,}")
    if points < least:  # a table of when to bank still has such a line
        notes.append(f"In play these dice would have brought at least {least:,} turn points.")
    return points


def _check_steps(at: Position, unit: int, **amounts: int) -> None:
    for name, amount in amounts.items():
        if amount % unit:
            raise at.impossible(name, f"under these rules points come in steps of {unit}")


def _minimum(rules: FillOrBustRules, score: int) -> int:
    return max(rules.bank_minimum, rules.opening_minimum if score <= 0 else 0)


def _is_banked(now: Situation) -> bool:
    return now.stage is Stage.FILLED and now.card.then == "bank"


def _check_barred(now: Situation, standing: Standing, at: Position) -> bool:
    """Returns whether the player leads alone."""
    leads = standing.score > standing.rival
    if leads and now.card.barred_to_leader and now.stage in (Stage.MID_DICE, Stage.TOSSED):
        raise at.impossible("card", f"the sole leader may not play {now.card.title}")
    return leads


def _for_the_win(rules: FillOrBustRules, now: Situation, points: int, at: Position) -> Appraisal:
    standing = read_standing(rules, at)
    leads = _check_barred(now, standing, at)
    at.refuse_the_rest()
    try:
        board = win_problem(rules)
    except InputError as error:
        raise InputError(f"{error} For the move that banks most, give --objective points.", error.key) from None
    _check_steps(at, board.unit, turn_points=points, score=standing.score, rival=standing.rival)
    if _is_banked(now):
        standing, points = standing._replace(score=standing.score + points), 0
        if standing.score >= rules.goal and rules.ending == "first_to_goal":
            return Appraisal([Move("bank", 1.0, "end the game")], SHARE, [], "The card has banked enough to win.")
    best = best_win_for(board)
    if max(standing.score, standing.rival) >= (reach := best.board.last_row * board.unit):
        raise InputError(f"the win solver follows scores only below {reach:,} under these rules.", "score")
    turn = TurnToWin(best, standing, points)
    moves, why = Decision(rules, now, turn, points, _minimum(rules, standing.score), leads).moves()
    return Appraisal(moves, SHARE, list(_win_notes(rules)), why, condition=_condition(rules))


def _condition(rules: FillOrBustRules) -> str:
    """How the game that was solved differs from the one that was asked about."""
    conditions = []
    if rules.players > 2:
        conditions.append("against one rival")
    if rules.max_length < FillOrBustRules.max_length:
        conditions.append("if games are never cut off")
    return ", ".join(conditions)


def _win_notes(rules: FillOrBustRules) -> Iterator[str]:
    if rules.players > 2:
        yield (
            f"With {rules.players} players this is an approximation: it plays against the leading rival, and the "
            "chances are those of a game between the two of you."
        )
    yield "The chances assume that both of you play as well as possible from here on."
    if "max_length" in rules.given():
        yield "max_length is left out: games are never cut off."


def _streak_layer(rules: FillOrBustRules, now: Situation, at: Position) -> int:
    """As in `Moves`."""
    if not streak_of(rules):
        return 0
    if (blank_turns := int(at.take("blank_turns", 0))) >= rules.bust_streak:
        raise at.impossible("blank_turns", f"the count starts again after bust_streak = {rules.bust_streak}")
    banks = any(card.can_succeed and card.then == "bank" for card in rules.deck)
    return 0 if banks and at.take("has_banked", _is_banked(now)) else blank_turns + 1


def _for_points(rules: FillOrBustRules, now: Situation, points: int, at: Position) -> Appraisal:
    """The scores count only if they are given, and then only for what the rules allow."""
    banked, minimum, leads = points if _is_banked(now) else 0, rules.bank_minimum, False
    if at.given.keys() & {"score", "rival", "seat", "last_turn"}:
        standing = read_standing(rules, at)
        minimum, leads = _minimum(rules, standing.score + banked), _check_barred(now, standing, at)
    layer = _streak_layer(rules, now, at)
    at.refuse_the_rest()
    solved = points_problem(rules.changed({"bank_minimum": minimum}))
    _check_steps(at, turn_unit(solved), turn_points=points)
    turn = TurnForPoints(solved, points - banked, layer)
    moves, why = Decision(rules, now, turn, points - banked, minimum, leads).moves()
    moves = [move._replace(value=move.value + banked) for move in moves]
    return Appraisal(moves, "points", list(_points_notes(rules, minimum)), why)


def _points_notes(rules: FillOrBustRules, minimum: int) -> Iterator[str]:
    yield "The turn is played for the most points, with no regard to who leads or to the end of the game."
    if minimum > rules.bank_minimum:
        yield f"opening_minimum = {minimum:,} is taken to hold for the whole turn."
    elif rules.opening_minimum > minimum:
        yield f"opening_minimum = {rules.opening_minimum:,} is left out. It counts if you give a score of 0."
    if streak_of(rules):
        yield "A turn that banks nothing counts as a loss: what it adds, in the long run, to the streak penalties."
    yield from notes_on_cards(rules)


def appraise(rules: FillOrBustRules, policies: Sequence[Policy], objective: str, at: Position) -> Appraisal:
    if policies:
        raise InputError("advise finds best play for this game and takes no policy.", "policies")
    now, notes = read_situation(rules, at), list[str]()
    points = _turn_points(rules, now, at, notes)
    if _is_banked(now) and points:
        notes.append(f"{now.card.title} has banked the {points:,} turn points, so another card would start from 0.")
    if now.stage is Stage.FILLED and now.card.leader_loses and objective == "win":
        notes.append(f"The scores are taken as they stand after the leader has paid for {now.card.title}.")
    found = (_for_points if objective == "points" else _for_the_win)(rules, now, points, at)
    deck = [INDEPENDENT] if rules.has_cards and rules.draw == "deck" else []
    return replace(found, notes=[*notes, *found.notes, *deck])


ADVISER = Adviser(KEYS, ("win", "points"), appraise)
