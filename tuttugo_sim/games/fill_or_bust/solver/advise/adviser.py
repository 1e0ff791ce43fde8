"""Fill or Bust's adviser: reads a position, and values its moves for the win or for points."""

import re
from dataclasses import replace
from typing import Any

from .....base.errors import InputError
from .....base.kinds import ListOf, Switch, Text, Whole
from .....base.limits import MOST_PLAYERS
from .....base.rules import Key
from .....engine.definition.adviser import Adviser, Appraisal, Move, Position
from .....measure.metrics import SHARE
from .....plugins.policy import Lineup
from ...rules import FillOrBustRules
from ...tactics import LAST, OPEN
from ..points.best_play import points_problem, turn_solved_to
from ..solve import INDEPENDENT, notes_on_cards
from ..turn.model import turn_unit
from ..turn.tosses import fewest_points
from ..win.best_play import win_problem, win_turn_solved_to
from .legal_moves import Decision
from .scores import Scores, read_scores
from .turn_state import Stage, TurnState, read_turn_state

_MOST_POINTS = 10**9
_SCORE = Whole(-_MOST_POINTS, _MOST_POINTS)


class _Faces(ListOf):
    """A list of faces, which may also be typed as they are read off the table: 1 1 5, or 115."""

    def convert(self, value: object) -> Any:
        if isinstance(value, str | int) and re.fullmatch(r"[1-6 ]+", str(value)):
            value = re.findall(r"\d", str(value))
        return super().convert(value)


class _Scores(ListOf):
    """One score or a list of them. 6,100 is read as one, since no score is as low as 6."""

    def convert(self, value: object) -> Any:
        score = self.item.convert(value)
        return super().convert(value) if score is None else score


# The keys of a position, as `--at` takes them.
_KEYS = {
    "score": Key(_SCORE, "your score, without the turn points"),
    "rival": Key(_Scores(_SCORE, 1, MOST_PLAYERS - 1, or_single=True), "the leading rival's score, or each rival's"),
    "seat": Key(Whole(1, MOST_PLAYERS), "your seat"),
    "last_turn": Key(Switch(), "this turn is your last, if it ends with someone at the goal"),
    "card": Key(Text(60), "the card in play"),
    "turn_points": Key(Whole(0, _MOST_POINTS), "points at risk, with any bonus already won"),
    "dice_left": Key(Whole(0, 6), "dice to toss"),
    "toss": Key(_Faces(Whole(1, 6), 1, 6), "the faces just tossed"),
    "filled": Key(Switch(), "a FILL has just completed the card"),
    "fills_made": Key(Whole(0, 1000), "earlier FILLs under this card"),
    "held": Key(_Faces(Whole(1, 6), 0, 5), "the faces set aside for a straight"),
    "blank_turns": Key(Whole(0, 99), "your turns in a row that banked nothing, for bust_streak"),
    "has_banked": Key(Switch(), "a card has banked in this turn, which ends a bust_streak"),
}


def _appraise(rules: FillOrBustRules, policies: Lineup, objective: str, at: Position) -> Appraisal:
    if policies:
        raise InputError("advise finds best play for this game and takes no policy.", "policies")
    state = read_turn_state(rules, at)
    least = _least_points(rules, state)
    points = at.take("turn_points", least)
    if least and not points:
        raise at.impossible("turn_points", f"the dice that are set aside have brought at least {least:,}")

    notes = []
    if points < least:  # a table of when to bank still has such a line
        notes.append(f"In play these dice would have brought at least {least:,} turn points.")
    if state.has_just_banked and points:
        notes.append(f"{state.card.title} has banked the {points:,} turn points, so another card would start from 0.")
    if objective == "points":
        found = _for_points(rules, state, points, at)
    else:
        found = _for_the_win(rules, state, points, at)
        if state.stage is Stage.FILLED and state.card.leader_loses:
            notes.append(f"The scores are taken as they stand after the leader has paid for {state.card.title}.")
    notes += found.notes
    if rules.has_cards and rules.draw == "deck":
        notes.append(INDEPENDENT)
    return replace(found, notes=notes)


def _least_points(rules: FillOrBustRules, state: TurnState) -> int:
    """The fewest turn points that the dice set aside under this card, and its success, can have brought."""
    card = state.card
    fewest = fewest_points(rules.chart, card) if card.has_tosses else {}
    per_fill = fewest.get(0, 0)
    if state.stage is Stage.NO_CARD or state.has_just_banked:
        return 0
    if state.stage is Stage.FILLED:
        return max(per_fill * card.fills + card.bonus, 0) * card.multiplier
    return per_fill * state.fills_made + fewest.get(state.dice, 0)


def _for_the_win(rules: FillOrBustRules, state: TurnState, points: int, at: Position) -> Appraisal:
    scores = _read_scores(rules, state, at)
    at.refuse_the_rest()
    try:
        problem = win_problem(rules)
    except InputError as error:
        raise InputError(f"{error} For the move that banks most, give --objective points.", error.key) from None
    _check_steps(at, problem.unit, turn_points=points, score=scores.own, rival=scores.rival)
    if state.has_just_banked:
        scores = scores._replace(own=scores.own + points)
        points = 0
        if scores.own >= rules.goal and rules.ending == "first_to_goal":
            return Appraisal([Move("bank", 1.0, "end the game")], SHARE, [], "The card has banked enough to win.")
    space = win_turn_solved_to(problem, points, LAST if scores.is_last_turn else OPEN, scores.own, scores.rival)
    minimum = _minimum(rules, scores.own)
    moves, why = Decision(rules, state, space, problem.unit, points, minimum, scores.leads_alone).options()

    notes = []
    conditions = []  # how the game that was solved differs from the one that was asked about
    if rules.players > 2:
        conditions.append("against one rival")
        notes.append(
            f"With {rules.players} players this is an approximation: it plays against the leading rival, and the "
            "chances are those of a game between the two of you."
        )
    notes.append("The chances assume that both of you play as well as possible from here on.")
    if rules.max_length < FillOrBustRules.max_length:
        conditions.append("if games are never cut off")
    if "max_length" in rules.given():
        notes.append("max_length is left out: games are never cut off.")
    return Appraisal(moves, SHARE, notes, why, condition=", ".join(conditions))


def _for_points(rules: FillOrBustRules, state: TurnState, points: int, at: Position) -> Appraisal:
    """The scores count only if they are given, and then only for what the rules allow."""
    banked = points if state.has_just_banked else 0
    minimum, leads_alone = rules.bank_minimum, False
    has_scores = at.given.keys() & {"score", "rival", "seat", "last_turn"}
    if has_scores:
        scores = _read_scores(rules, state, at)
        minimum, leads_alone = _minimum(rules, scores.own + banked), scores.leads_alone
    layer = _read_streak_layer(rules, state, at)
    at.refuse_the_rest()
    problem = points_problem(rules.changed({"bank_minimum": minimum}))
    unit = turn_unit(problem)
    _check_steps(at, unit, turn_points=points)
    space = turn_solved_to(problem, points - banked, layer)
    moves, why = Decision(rules, state, space, unit, points - banked, minimum, leads_alone).options()
    moves = [move._replace(value=move.value * unit + banked) for move in moves]

    notes = ["The turn is played for the most points, with no regard to who leads or to the end of the game."]
    if minimum > rules.bank_minimum:
        notes.append(f"opening_minimum = {minimum:,} is taken to hold for the whole turn.")
    elif rules.opening_minimum > minimum and not has_scores:
        notes.append(f"opening_minimum = {rules.opening_minimum:,} is left out. It counts if you give a score of 0.")
    if rules.costly_streak:
        notes.append(
            "A turn that banks nothing counts as a loss: what it adds, in the long run, to the streak penalties."
        )
    return Appraisal(moves, "points", [*notes, *notes_on_cards(rules)], why)


def _read_scores(rules: FillOrBustRules, state: TurnState, at: Position) -> Scores:
    scores = read_scores(rules, at)
    if scores.leads_alone and state.card.barred_to_leader and state.stage in (Stage.MID_DICE, Stage.TOSSED):
        raise at.impossible("card", f"the sole leader may not play {state.card.title}")
    return scores


def _read_streak_layer(rules: FillOrBustRules, state: TurnState, at: Position) -> int:
    """The player's place in a streak of blank turns, as a layer of `Moves`."""
    if not rules.costly_streak:
        return 0
    blank_turns: int = at.take("blank_turns", 0)
    if blank_turns >= rules.bust_streak:
        raise at.impossible("blank_turns", f"the count starts again after bust_streak = {rules.bust_streak}")
    if "bank" in rules.after_success and at.take("has_banked", state.has_just_banked):
        return 0
    return blank_turns + 1


def _check_steps(at: Position, unit: int, **amounts: int) -> None:
    for name, amount in amounts.items():
        if amount % unit:
            raise at.impossible(name, f"under these rules points come in steps of {unit}")


def _minimum(rules: FillOrBustRules, score: int) -> int:
    """The fewest turn points with which a player on this score may stop."""
    return rules.minimum_to_open if score <= 0 else rules.bank_minimum


ADVISER = Adviser(_KEYS, ("win", "points"), _appraise)
