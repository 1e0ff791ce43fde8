"""Reads how the game stands around a turn: the scores, and whether the turn is the last. It refuses the impossible."""

from typing import NamedTuple

from .....base.rules import PerSeat
from .....engine.definition.adviser import Position
from ...rules import FillOrBustRules


class Scores(NamedTuple):
    """The scores as the player sees them."""

    own: int
    rival: int  # the best of the others
    is_last_turn: bool = False  # as for the layer LAST

    @property
    def leads_alone(self) -> bool:
        """Whether the player is the sole leader."""
        return self.own > self.rival


def read_scores(rules: FillOrBustRules, at: Position) -> Scores:
    """The scores given, or else the head starts."""
    seat = _read_seat(rules, at)
    starts = list(rules.by_seat(rules.head_start))
    own = at.take("score", starts.pop(seat - 1))
    rivals = _as_tuple(at.take("rival", max(starts)))
    if len(rivals) not in (1, rules.players - 1):
        raise at.impossible(
            "rival", f"players = {rules.players}. Give the leading rival's score, or one for each rival"
        )
    for name, scores in (("score", (own,)), ("rival", rivals)):
        if min(scores) < 0 and not rules.negative_scores:
            raise at.impossible(name, "no score falls below 0 unless negative_scores = true")
        if max(scores) >= rules.goal and rules.ending == "first_to_goal":
            raise at.impossible(name, f"that has reached goal = {rules.goal:,}, so the game is over")
    if not rules.has_closing_phase:
        return Scores(own, max(rivals))
    if own >= rules.goal and "bank" not in rules.after_success:
        raise at.impossible("score", f"a player who has reached goal = {rules.goal:,} has no further turn")
    return Scores(own, max(rivals), _read_last_turn(rules, at, seat, max(rivals) >= rules.goal))


def _as_tuple(rival: PerSeat) -> tuple[int, ...]:
    return rival if isinstance(rival, tuple) else (rival,)


def _read_seat(rules: FillOrBustRules, at: Position) -> int:
    if not (rules.ending == "equal_turns" or rules.head_start or "seat" in at.given):
        return 1
    is_chasing = rules.ending == "equal_turns" and max(_as_tuple(at.given.get("rival", 0))) >= rules.goal
    seat: int = at.take("seat", rules.players if is_chasing else 1)
    if seat > rules.players:
        raise at.impossible("seat", f"players = {rules.players}")
    if is_chasing and seat == 1:
        raise at.impossible("seat", "a rival is at the goal and all have had equally many turns, so the game is over")
    return seat


def _read_last_turn(rules: FillOrBustRules, at: Position, seat: int, is_chasing: bool) -> bool:
    must_be = is_chasing or (rules.ending == "equal_turns" and seat == rules.players)
    # A rival may have reached the goal, and lost points to a card in this turn.
    may_be = rules.largest_penalty and (rules.ending == "show_down" or seat > 1)
    is_last: bool = at.take("last_turn", must_be)
    if must_be and not is_last:
        raise at.impossible("last_turn", "a rival is at the goal" if is_chasing else "the last seat plays last")
    if is_last and not (must_be or may_be):
        raise at.impossible("last_turn", "no rival is at the goal, or can have been")
    return is_last
