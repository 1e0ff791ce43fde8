"""Puts each choice to the player in turn: to the designer's function if there is one, and otherwise to the tactics."""

from typing import Any

from ....engine.kernel.decisions import MistakeRoll, call_policy, check_answer, has_own_policy, roll_for_mistake
from ....engine.kernel.seats import Seats
from ....jit.steps import pick, rarely, step
from ..scoring import MOST_KEEPS
from ..tactics import DARING_SHIFT, DECLINES, STRAIGHT_COLUMNS, straight_column
from ..view import DECISIONS
from .game import Game, Keep, Offer, finish_line
from .solved_moves import deck_is_against, is_last_chance, solved_entry, solved_keep
from .straights import how_many, keep_of

STOP, KEEP, PLAY = range(len(DECISIONS))
_FARTHEST_BEHIND = 2**20  # more would overflow a lane


@step
def choose_keep(game: Game, toss: int) -> Keep:
    """The dice that the player sets aside from a toss. It is false for a BUST."""
    setup = game.setup
    roll = roll_for_mistake(game, game.seat)
    keep = _scoring_keep(game, toss, roll)
    if game.tables.has_straights:  # noqa: SIM102
        if game.card.task == "straight":
            keep = _straight_keep(game, roll)
    if setup.own is not None and setup.own.seats[KEEP]:  # noqa: SIM102
        if has_own_policy(game, game.seat, KEEP) and keep and not (game.card.keep_all or roll.is_mistake):
            keep = _ask_for_keep(game, toss, keep)
    return keep


@step
def _straight_keep(game: Game, roll: MistakeRoll) -> Keep:
    """The keep that the tactics, or a mistake, make towards a straight."""
    offered = how_many(game.new_faces)
    choice = solved_keep(game, straight_column(game.dice, max(offered, 1)))
    if roll.is_mistake and not game.card.keep_all:
        choice = roll.choice(offered)
    return keep_of(game, offered - choice)


@step
def _scoring_keep(game: Game, toss: int, roll: MistakeRoll) -> Keep:
    """The keep that the tactics, or a mistake, make from the dice that score."""
    setup = game.setup
    if setup.solved is None and setup.mistakes is None:
        return Keep(game.tables.keep_all[toss])
    offer = Offer(game.tables.offers[toss])
    choice = solved_keep(game, STRAIGHT_COLUMNS + offer.toss_class)
    if roll.is_mistake and not game.card.keep_all:
        choice = roll.choice(offer.keeps)
    return Keep(game.tables.keeps[offer.toss_class * MOST_KEEPS + choice])


@step
def wants_to_stop(game: Game) -> bool:
    """Whether the player stops and banks.

    Tactics stop as soon as that wins, and go on while a rival is past the finish line. Those that mind the closing
    phase decide for themselves while a rival can still answer, and on a tie.
    """
    total = game.score + game.turn_points
    line = finish_line(game)
    wins = total >= line and total > game.best_rival
    may_settle = game.best_rival < line
    if game.setup.solved is not None and game.setup.solved.minds_closing:  # noqa: SIM102
        if game.seat in Seats(game.setup.solved.minds_closing):
            wins = wins and is_last_chance(game)
            may_settle = may_settle or total == game.best_rival
    stops = wins or (may_settle and _has_enough(game))
    roll = roll_for_mistake(game, game.seat)
    if roll.is_mistake:
        stops = roll.choice(2) == 0
    elif has_own_policy(game, game.seat, STOP):
        stops = _ask_yes_or_no(game, STOP)
    return stops


@step
def _has_enough(game: Game) -> Any:
    """Whether the tactics would bank these turn points, by a threshold or by a solved move."""
    setup = game.setup
    points = game.turn_points
    if setup.dares:
        behind = min(max(game.best_rival - game.score, 0), _FARTHEST_BEHIND)
        points -= (behind * pick(setup.daring, game.seat)) >> DARING_SHIFT
    enough = points >= pick(setup.stop_at, game.seat * 8 + game.dice)
    if setup.solved is not None:
        enough |= (solved_entry(game) >> game.dice) & 1 == 1
        if rarely(game.dice == 0 and game.seat in Seats(setup.solved.card_counters)):
            enough = deck_is_against(game)
    return enough


@step
def plays_card(game: Game) -> Any:
    """Whether the player plays an optional card."""
    roll = roll_for_mistake(game, game.seat)
    plays = not roll.is_mistake or roll.choice(2) == 0
    if game.setup.solved is not None or game.setup.own is not None:  # noqa: SIM102
        if rarely(not roll.is_mistake):
            if has_own_policy(game, game.seat, PLAY):
                plays = _ask_yes_or_no(game, PLAY)
            elif game.setup.solved is not None:
                plays = not solved_entry(game) & DECLINES
    return plays


@step
def _ask_yes_or_no(game: Game, decision: int) -> bool:
    """What the designer's function answers to STOP or PLAY."""
    answer = call_policy(game, game.seat, decision)
    check_answer(answer == 0 or answer == 1, "it must be True or False")
    return answer == 1


@step
def _ask_for_keep(game: Game, toss: int, largest: Keep) -> Keep:
    """The keep that the designer's function chooses. `largest` is the one that keeps most dice."""
    offer = Offer(game.tables.offers[toss])
    offered = how_many(game.new_faces) if game.card.task == "straight" else offer.keeps
    game.keeps_on_offer = offered
    choice = call_policy(game, game.seat, KEEP)
    game.keeps_on_offer = 0
    check_answer(choice >= 0 and choice < offered, "it must be a place in view.keep_points")
    if game.card.task == "straight":
        return Keep(largest.bits + choice)  # each further choice leaves one more die
    return Keep(game.tables.keeps[offer.toss_class * MOST_KEEPS + choice])
