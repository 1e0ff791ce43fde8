"""How the game stands around a turn: the scores, and whether it is the last. Impossible ones are refused."""

from typing import NamedTuple

from .....engine.position import Position
from ...rules import FillOrBustRules


class Standing(NamedTuple):
    score: int
    rival: int  # the best of them
    is_last: bool  # as for the layer LAST


def read_standing(rules: FillOrBustRules, at: Position) -> Standing:
    seat, starts = _seat(rules, at), rules.by_seat(rules.head_start)
    score = at.take("score", starts[seat - 1])
    rivals = _as_scores(at.take("rival", max(starts[: seat - 1] + starts[seat:])))
    if len(rivals) not in (1, rules.players - 1):
        raise at.impossible(
            "rival", f"players = {rules.players}. Give the leading rival's score, or one for each rival"
        )
    for name, scores in (("score", (score,)), ("rival", rivals)):
        if min(scores) < 0 and not rules.negative_scores:
            raise at.impossible(name, "no score falls below 0 unless negative_scores = true")
        if max(scores) >= rules.goal and rules.ending == "first_to_goal":
            raise at.impossible(name, f"that has reached goal = {rules.goal:,}, so the game is over")
    if rules.ending not in ("show_down", "equal_turns"):
        return Standing(score, max(rivals), False)
    if score >= rules.goal and not any(card.can_succeed and card.then == "bank" for card in rules.deck):
        raise at.impossible("score", f"a player who has reached goal = {rules.goal:,} has no further turn")
    return Standing(score, max(rivals), _is_last(rules, at, seat, max(rivals) >= rules.goal))


def _as_scores(rival: int | tuple[int, ...]) -> tuple[int, ...]:
    return rival if isinstance(rival, tuple) else (rival,)


def _seat(rules: FillOrBustRules, at: Position) -> int:
    if not (rules.ending == "equal_turns" or rules.head_start or "seat" in at.given):
        return 1
    is_chasing = rules.ending == "equal_turns" and max(_as_scores(at.given.get("rival", 0))) >= rules.goal
    seat: int = at.take("seat", rules.players if is_chasing else 1)
    if seat > rules.players:
        raise at.impossible("seat", f"players = {rules.players}")
    if is_chasing and seat == 1:
        raise at.impossible("seat", "a rival is at the goal and all have had equally many turns, so the game is over")
    return seat


def _is_last(rules: FillOrBustRules, at: Position, seat: int, is_chasing: bool) -> bool:
    must_be = is_chasing or (rules.ending == "equal_turns" and seat == rules.players)
    docks = any(card.can_succeed and card.leader_loses for card in rules.deck)
    is_last: bool = at.take("last_turn", must_be)
    if must_be and not is_last:
        raise at.impossible("last_turn", "a rival is at the goal" if is_chasing else "the last seat plays last")
    if is_last and not (must_be or (docks and (rules.ending == "show_down" or seat > 1))):
        raise at.impossible("last_turn", "no rival is at the goal, or can have been")
    return is_last
