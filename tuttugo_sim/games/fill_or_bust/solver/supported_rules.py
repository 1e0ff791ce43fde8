"""The keys and card properties that each solver follows. It refuses any other that is not at its default."""

from ....base.aliases import Keys
from ....base.errors import InputError, concerning
from ....engine.definition.supported_keys import SupportedKeys
from ....jit import cache
from ..rules import FillOrBustRules

_TURN_KEYS = """dice single_one single_five triples straight three_pairs two_triples four_and_pair four_of_a_kind
    five_of_a_kind six_of_a_kind triple_multiples no_score_toss combo_five combinations printed_cards bonus_values
    bonus_counts no_dice_cards fill_cards must_bust_cards vengeance_cards double_trouble_cards fill_bonus
    vengeance_penalty must_bust_penalty must_bust_risks_carry cards bank_minimum must_redraw"""
# The win solver's solution holds every pair of scores, so a head start only says where to look.
_LEFT_OUT = "preset players head_start max_length rounds draw pace.turn pace.card pace.toss box_minutes"
_PROPERTIES = """name title count optional task fills dice may_stop keep_all dice_score on_bust bonus multiplier
    leader_loses then"""

POINTS = SupportedKeys(
    "the points solver",
    f"{_TURN_KEYS} bust_streak bust_streak_penalty",
    leaves_out=f"{_LEFT_OUT} goal ending vengeance_hits_drawer opening_minimum negative_scores",
)
WIN = SupportedKeys("the win solver", f"{_TURN_KEYS} goal ending vengeance_hits_drawer opening_minimum", _LEFT_OUT)
_CARDS_FOR_POINTS = SupportedKeys(POINTS.solver, _PROPERTIES, leaves_out="barred_to_leader")
_CARDS_FOR_THE_WIN = SupportedKeys(WIN.solver, f"{_PROPERTIES} barred_to_leader steals")


def rules_for_points(rules: FillOrBustRules) -> FillOrBustRules:
    """The rules as far as the points solver follows them."""
    _check_cards(rules, _CARDS_FOR_POINTS)
    fixed: Keys = {"ending": "rounds"}  # which allows a deck that cannot score
    if any(card.can_succeed and card.then == "win" for card in rules.card_table):
        fixed["goal"] = rules.goal  # what such a card is worth
    return POINTS.followed(rules, **fixed)


def rules_for_the_win(rules: FillOrBustRules) -> FillOrBustRules:
    """The rules as far as the win solver follows them. A key that it cannot follow is fine where it has no effect."""
    _check_cards(rules, _CARDS_FOR_THE_WIN)
    if not rules.costly_streak and (rules.bust_streak or rules.bust_streak_penalty):
        rules = rules.changed({"bust_streak": 0, "bust_streak_penalty": 0})
    if rules.negative_scores and not rules.can_lower_a_score:
        rules = rules.changed({"negative_scores": False})
    return WIN.followed(rules)


def _check_cards(rules: FillOrBustRules, supported: SupportedKeys) -> None:
    for card in rules.deck:
        changed = {name: value for name, value in vars(card).items() if value != getattr(type(card), name, None)}
        if not (card.can_succeed and card.leader_loses):
            changed.pop("steals", None)
        with concerning(card.title):
            supported.refuse_others(changed)
            if card.can_succeed and card.bonus < 0:  # a turn is solved downwards, so its points may never fall
                raise InputError(
                    f"{supported.solver} does not follow bonus = {card.bonus}.", f"cards.{card.name}.bonus"
                )


def cache_name(what: str, followed: FillOrBustRules, *details: float) -> str:
    """The name in the disk cache of something that was solved for these rules."""
    return f"solved/{what}-{cache.digest(followed.flat(), followed.card_table, details)}"
