"""Puts each choice to the player in turn: to the designer's function if there is one, and otherwise to the tactics."""

from typing import Any

from ....engine.kernel import decides_itself
from ....engine.mistakes import Lapse, lapse_of
from ....engine.seats import Seats
from ....jit.steps import pick, rarely, step
from ..scoring import MOST_KEEPS
from ..tactics import DARING_SHIFT, DECLINES, STRAIGHT_COLUMNS
from .game import Game, Keep, Offer, finish_line
from .own_choices import KEEP, PLAY, STOP, asked_for_keep, asked_yes_or_no
from .solved_moves import chosen_keep, deck_is_against, entry_for, faces_to_keep, is_last_chance
from .straights import how_many, keep_of

_FARTHEST_BEHIND = 2**20  # more would overflow a lane


@step
def choose_keep(game: Game, toss: int) -> Keep:
    setup, lapse = game.setup, lapse_of(game, game.seat)
    keep = _scoring_keep(game, toss, lapse)
    if setup.has_straights:  # noqa: SIM102
        if game.card.task == "straight":
            offered = how_many(game.new_faces)
            is_at_random = lapse.is_mistake and not game.card.keep_all
            keep = keep_of(game, offered - lapse.choice(offered) if is_at_random else faces_to_keep(game, offered))
    if setup.own is not None and setup.own.seats[KEEP]:  # noqa: SIM102
        if decides_itself(game, game.seat, KEEP) and keep and not (game.card.keep_all or lapse.is_mistake):
            keep = asked_for_keep(game, toss, keep)
    return keep


@step
def _scoring_keep(game: Game, toss: int, lapse: Lapse) -> Keep:
    setup = game.setup
    if setup.mistakes is not None:
        offer = Offer(setup.offers[toss])
        choice = _planned_keep(game, offer.toss_class)
        if lapse.is_mistake and not game.card.keep_all:
            choice = lapse.choice(offer.keeps)
        return Keep(setup.keeps[offer.toss_class * MOST_KEEPS + choice])
    if setup.solved is None:
        return Keep(setup.keep_all[toss])
    kind = setup.class_of[toss]
    return Keep(setup.keeps[kind * MOST_KEEPS + _planned_keep(game, kind)])


@step
def _planned_keep(game: Game, toss_class: int) -> Any:
    return 0 if game.setup.solved is None else chosen_keep(game, STRAIGHT_COLUMNS + toss_class)


@step
def wants_to_stop(game: Game) -> bool:
    """Tactics stop as soon as that wins, and go on while a rival is past the finish line.

    Those that mind the closing phase decide for themselves while a rival can still answer, and on a tie.
    """
    total, line = game.score + game.turn_points, finish_line(game)
    wins, may_settle = total >= line and total > game.best_rival, game.best_rival < line
    if game.setup.solved is not None and game.setup.solved.closers:  # noqa: SIM102
        if game.seat in Seats(game.setup.solved.closers):
            wins, may_settle = wins and is_last_chance(game), may_settle or total == game.best_rival
    stops = wins or (may_settle and _has_enough(game))
    lapse = lapse_of(game, game.seat)
    if lapse.is_mistake:
        stops = lapse.choice(2) == 0
    elif decides_itself(game, game.seat, STOP):
        stops = asked_yes_or_no(game, STOP)
    return stops


@step
def _has_enough(game: Game) -> Any:
    setup, points = game.setup, game.turn_points
    if setup.dares:
        behind = min(max(game.best_rival - game.score, 0), _FARTHEST_BEHIND)
        points -= behind * pick(setup.daring, game.seat) >> DARING_SHIFT
    enough = points >= pick(setup.stop_at, game.seat * 8 + game.dice)
    if setup.solved is not None:
        enough |= entry_for(game) >> game.dice & 1 == 1
        if rarely(game.dice == 0 and game.seat in Seats(setup.solved.counters)):
            enough = deck_is_against(game)
    return enough


@step
def plays_card(game: Game) -> Any:
    """An optional one."""
    lapse = lapse_of(game, game.seat)
    plays = not lapse.is_mistake or lapse.choice(2) == 0
    if game.setup.solved is not None or game.setup.own is not None:  # noqa: SIM102
        if rarely(not lapse.is_mistake):
            if decides_itself(game, game.seat, PLAY):
                plays = asked_yes_or_no(game, PLAY)
            elif game.setup.solved is not None:
                plays = not entry_for(game) & DECLINES
    return plays
