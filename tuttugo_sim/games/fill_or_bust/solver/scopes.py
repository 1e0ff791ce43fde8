"""The keys and card properties that each solver follows. It refuses any other that is not at its default."""

from ....base.errors import InputError, concerning, shown
from ....engine.scope import Scope
from ....jit import cache
from ..cards import Card
from ..rules import FillOrBustRules

_TURN = """single_one single_five triples straight three_pairs two_triples four_and_pair four_of_a_kind five_of_a_kind
    six_of_a_kind combo_five bonus_values bonus_counts no_dice_cards fill_cards must_bust_cards vengeance_cards
    double_trouble_cards fill_bonus vengeance_penalty must_bust_penalty must_bust_risks_carry"""
_TABLE = "preset players head_start max_length rounds draw pace.turn pace.card pace.toss"
_CARD = "name title count optional task fills may_stop keep_all on_bust bonus multiplier leader_loses then"

POINTS = Scope("the points solver", _TURN, leaves_out=f"{_TABLE} goal ending vengeance_hits_drawer")
_CARDS_FOR_POINTS = Scope(POINTS.solver, _CARD, leaves_out="barred_to_leader")
# Its solution holds every pair of scores, so a head start only says where to look.
WIN = Scope("the win solver", f"{_TURN} goal vengeance_hits_drawer", leaves_out=_TABLE)
_CARDS_FOR_THE_WIN = Scope(WIN.solver, f"{_CARD} barred_to_leader")


def _check_cards(rules: FillOrBustRules, scope: Scope) -> None:
    if not any(card.phases for card in rules.card_table):
        raise InputError(f"{scope.solver} needs a kind of card with task = fill.")
    for card in rules.card_table:
        with concerning(card.title):
            scope.refuse_others({name: v for name, v in vars(card).items() if v != getattr(type(card), name, None)})
            for name in (name for name, fine in _followed(card, scope).items() if not fine):
                raise InputError(f"{scope.solver} does not follow {name} = {shown(getattr(card, name))} on this card.")


def _followed(card: Card, scope: Scope) -> dict[str, bool]:
    return {
        "task": card.task in ("fill", "until_bust", "bust"),
        "on_bust": card.on_bust in ("lose", "bank", "subtract"),
        "then": card.then in ("choose", "bank"),
        "bonus": card.bonus >= 0,  # a turn is solved downwards, so its points may never fall
        # A card with no phase has no place for a choice in the table of moves.
        "optional": card.task == "fill" or not card.optional,
        "may_stop": card.task != "until_bust" or not card.may_stop,
        "keep_all": card.task != "until_bust" or card.keep_all,
        # A turn to win is solved for one pair of scores, which cannot change while points are at risk.
        "leader_loses": scope is _CARDS_FOR_POINTS or card.then == "bank" or not card.leader_loses,
    }


def rules_for_points(rules: FillOrBustRules) -> FillOrBustRules:
    _check_cards(rules, _CARDS_FOR_POINTS)
    return POINTS.followed(rules, ending="rounds")  # which allows a deck that cannot score


def rules_for_the_win(rules: FillOrBustRules) -> FillOrBustRules:
    _check_cards(rules, _CARDS_FOR_THE_WIN)
    return WIN.followed(rules)


def cache_name(what: str, followed: FillOrBustRules, detail: float) -> str:
    return f"solved/{what}-{cache.digest(cache.source_digest(__name__), followed.flat(), followed.card_table, detail)}"
