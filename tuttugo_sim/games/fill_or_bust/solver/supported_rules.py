"""The keys and card properties that each solver follows. It refuses any other that is not at its default."""

from ....base.errors import InputError, concerning
from ....engine.scope import SupportedKeys
from ....jit import cache
from ..rules import FillOrBustRules

_TURN = """dice single_one single_five triples straight three_pairs two_triples four_and_pair four_of_a_kind
    five_of_a_kind six_of_a_kind triple_multiples no_score_toss combo_five combinations printed_cards bonus_values
    bonus_counts no_dice_cards fill_cards must_bust_cards vengeance_cards double_trouble_cards fill_bonus
    vengeance_penalty must_bust_penalty must_bust_risks_carry cards bank_minimum must_redraw"""
_TABLE = "preset players head_start max_length rounds draw pace.turn pace.card pace.toss box_minutes"
_CARD = """name title count optional task fills dice may_stop keep_all dice_score on_bust bonus multiplier leader_loses
    then"""

POINTS = SupportedKeys(
    "the points solver",
    f"{_TURN} bust_streak bust_streak_penalty",
    leaves_out=f"{_TABLE} goal ending vengeance_hits_drawer opening_minimum negative_scores",
)
_CARDS_FOR_POINTS = SupportedKeys(POINTS.solver, _CARD, leaves_out="barred_to_leader")
# Its solution holds every pair of scores, so a head start only says where to look.
WIN = SupportedKeys("the win solver", f"{_TURN} goal ending vengeance_hits_drawer opening_minimum", leaves_out=_TABLE)
_CARDS_FOR_THE_WIN = SupportedKeys(WIN.solver, f"{_CARD} barred_to_leader steals")


def _check_cards(rules: FillOrBustRules, scope: SupportedKeys) -> None:
    for card in rules.deck:
        changed = {name: value for name, value in vars(card).items() if value != getattr(type(card), name, None)}
        if not (card.can_succeed and card.leader_loses):
            changed.pop("steals", None)
        with concerning(card.title):
            scope.refuse_others(changed)
            if card.can_succeed and card.bonus < 0:  # a turn is solved downwards, so its points may never fall
                raise InputError(f"{scope.solver} does not follow bonus = {card.bonus}.", f"cards.{card.name}.bonus")


def _without_idle_streak(rules: FillOrBustRules) -> FillOrBustRules:
    is_idle = bool(rules.bust_streak) != bool(rules.bust_streak_penalty)
    return rules.changed({"bust_streak": 0, "bust_streak_penalty": 0}) if is_idle else rules


def rules_for_points(rules: FillOrBustRules) -> FillOrBustRules:
    _check_cards(rules, _CARDS_FOR_POINTS)
    prize = {"goal": rules.goal} if any(card.can_succeed and card.then == "win" for card in rules.card_table) else {}
    return POINTS.followed(rules, ending="rounds", **prize)  # that ending allows a deck that cannot score


def rules_for_the_win(rules: FillOrBustRules) -> FillOrBustRules:
    _check_cards(rules, _CARDS_FOR_THE_WIN)
    rules = _without_idle_streak(rules)
    can_lose = rules.bust_streak or any(card.leader_loses or card.on_bust == "subtract" for card in rules.deck)
    return WIN.followed(rules if can_lose or not rules.negative_scores else rules.changed({"negative_scores": False}))


def cache_name(what: str, followed: FillOrBustRules, *details: float) -> str:
    return f"solved/{what}-{cache.digest(followed.flat(), followed.card_table, details)}"
