"""The rules of Fill or Bust, as docs/rules.md gives them. Seats count from 0, and `cards.py` describes a card.

During a turn the player's own score is `game.score`. It goes back into `game.scores` when the turn ends.
"""

from ....engine.seats import NO_SEATS, Seats
from ....jit.steps import is_beyond, out_of_reach, rarely, step
from . import house
from .choices import choose_keep, plays_card, wants_to_stop
from .game import EVERY_DIE, NO_KEEP, Game, Keep, draw_card, look_at_scores, reshuffle_if_empty, shuffle, toss_dice
from .straights import add_to_straight, look_for_new_faces

LONGEST_TURN = 100_000  # tosses and draws
MOST_POINTS = 10**15
CUT_OFFS = (f"in an endless turn ({LONGEST_TURN:,} tosses and draws)", "as a score or the turn points passed 10^15")
ENDLESS_TURN, TOO_MANY_POINTS = 1, 2


@step
def start(game: Game) -> None:
    for seat in game.seats:
        game.scores[seat] = game.rules.by_seat(game.rules.head_start)[seat]
    shuffle(game)


@step
def play_on(game: Game) -> None:
    """One toss, with all that comes before it and all that follows from it."""
    if not game.in_turn:
        begin_turn(game)
        house.before_turn(game)
    if game.dice == 0 and not game.is_skipped:  # a new turn, or the player draws again
        draw_card(game)
        reshuffle_if_empty(game)
        take_up_card(game)
    if game.dice > 0:
        keep = toss_for_keep(game) if game.card.has_tosses else keep_without_toss(game)
        if keep:
            set_aside(game, keep.points if game.card.dice_score else 0, keep.dice_left)
            if game.dice == 0:
                fill(game)
            if game.in_turn and may_stop(game) and wants_to_stop(game):
                stop(game)
        else:
            settle_bust(game)
    if is_beyond(max(abs(game.score), game.turn_points), MOST_POINTS) or game.is_past_the_limit:
        cut_off(game, TOO_MANY_POINTS)
    elif game.tosses_and_draws >= LONGEST_TURN:
        cut_off(game, ENDLESS_TURN)
    elif not game.in_turn:
        end_turn(game)


@step
def cut_off(game: Game, reason: int) -> None:
    """The turn counts, and the game is left unfinished."""
    game.cut_off = reason
    game.length += 1


@step
def begin_turn(game: Game) -> None:
    game.in_turn = True
    game.dice = game.tosses_and_draws = game.banked_in_turn = 0
    look_at_scores(game)


@step
def take_up_card(game: Game) -> None:
    """A player who may not or will not play the card is left without dice, and so draws again."""
    game.fills_made, game.has_kept = 0, False
    game.dice = game.card.dice
    barred = game.card.barred_to_leader and game.score > game.best_rival
    if barred or (game.card.optional and not plays_card(game)):
        pass_card_up(game, barred)


@step
def pass_card_up(game: Game, barred: bool) -> None:
    game.dice = 0


@step
def toss_for_keep(game: Game) -> Keep:
    toss = toss_dice(game)
    if game.setup.has_straights:
        look_for_new_faces(game, toss)
    keep = NO_KEEP if house.after_toss(game, toss) else choose_keep(game, toss)
    if game.setup.has_straights:  # noqa: SIM102
        if keep and game.card.task == "straight":
            add_to_straight(game, keep)
    return keep


@step
def keep_without_toss(game: Game) -> Keep:
    """A gift is as good as setting every die aside. The other card that has no toss is a BUST."""
    return EVERY_DIE if game.card.task == "gift" else NO_KEEP


@step
def set_aside(game: Game, points: int, dice_left: int) -> None:
    game.turn_points += points
    game.dice, game.has_kept = dice_left, True


@step
def fill(game: Game) -> None:
    """The last die is set aside. The card succeeds, or brings fresh dice."""
    game.fills_made += 1
    if game.card.task == "until_bust" or game.fills_made < game.card.fills:
        game.dice = game.card.dice
    else:
        succeed(game)


@step
def succeed(game: Game) -> None:
    add_reward(game)
    if rarely(game.card.does_more_than_reward):
        dock_leaders(game)
        house.on_success(game)
        if game.card.then == "win":
            win_at_once(game)
        elif game.card.then == "bank" or game.card.then == "end":
            bank(game, game.turn_points)
            if game.card.then == "end" or (game.rules.ending == "first_to_goal" and game.score >= game.rules.goal):
                stop(game)
    else:
        house.on_success(game)


@step
def add_reward(game: Game) -> None:
    game.turn_points = max(game.turn_points + game.card.bonus, 0) * game.card.multiplier


@step
def dock_leaders(game: Game) -> None:
    """A drawer who leads is spared, unless `vengeance_hits_drawer`."""
    game.scores[game.seat] = game.score
    lead = max(game.score, game.best_rival)
    for seat in game.seats:
        if game.scores[seat] == lead and (seat != game.seat or game.rules.vengeance_hits_drawer):
            dock(game, seat, as_much_as_can_be_lost(game, game.card.leader_loses, lead))
    look_at_scores(game)


@step
def dock(game: Game, seat: int, points: int) -> None:
    game.scores[seat] -= points
    if game.card.steals:
        game.turn_points += points


@step
def as_much_as_can_be_lost(game: Game, points: int, score: int) -> int:
    return min(points, out_of_reach() if game.rules.negative_scores else score)


@step
def win_at_once(game: Game) -> None:
    game.winners, game.in_turn = Seats.of(game.seat), False


@step
def may_stop(game: Game) -> bool:
    """After a card's success or in mid-dice, if the card allows it and the turn points are none or enough."""
    allowed = not game.card.forces_draw if game.dice == 0 else game.card.may_stop
    if game.rules.bank_minimum or game.rules.opening_minimum:
        minimum = max(game.rules.bank_minimum, game.rules.opening_minimum if game.score <= 0 else 0)
        allowed = allowed and (game.turn_points == 0 or game.turn_points >= minimum)
    return allowed


@step
def stop(game: Game) -> None:
    bank(game, game.turn_points)
    game.in_turn = False


@step
def settle_bust(game: Game) -> None:
    """A BUST ends the turn. The card says what becomes of the turn points."""
    house.on_bust(game)
    carry_at_risk = game.rules.must_bust_risks_carry and game.card.task == "until_bust" and not game.has_kept
    if game.card.on_bust == "lose" or carry_at_risk:
        lose_turn_points(game)
    else:
        forfeit = as_much_as_can_be_lost(game, game.turn_points, game.score)
        bank(game, game.turn_points if game.card.on_bust == "bank" else -forfeit)
    game.in_turn = False


@step
def bank(game: Game, points: int) -> None:
    game.score += points
    game.banked_in_turn += max(points, 0)
    game.turn_points = 0


@step
def lose_turn_points(game: Game) -> None:
    game.turn_points = 0


@step
def end_turn(game: Game) -> None:
    if game.rules.bust_streak:  # noqa: SIM102
        if not game.winners:
            follow_streak(game)
    game.scores[game.seat] = game.score
    house.after_turn(game)
    game.length += 1
    if game.is_past_the_limit:
        game.cut_off = TOO_MANY_POINTS
    elif rarely(has_ended(game) or game.is_finished):  # noqa: SIM102
        if not game.winners:
            game.winners = leaders(game)
    game.seat = 0 if game.seat == game.rules.players - 1 else game.seat + 1


@step
def follow_streak(game: Game) -> None:
    """So many turns in a row that bank nothing cost the penalty, and the count starts again."""
    streak = 0 if game.has_banked else game.streaks[game.seat] + 1
    if streak == game.rules.bust_streak:
        pay_for_streak(game, as_much_as_can_be_lost(game, game.rules.bust_streak_penalty, game.score))
        streak = 0
    game.streaks[game.seat] = streak


@step
def pay_for_streak(game: Game, points: int) -> None:
    game.score -= points


@step
def has_ended(game: Game) -> bool:
    at_goal = max(game.score, game.best_rival) >= game.rules.goal
    if game.rules.ending == "first_to_goal":
        return at_goal
    if game.rules.ending == "rounds":
        return game.length == game.rules.rounds * game.rules.players
    follow_closing_phase(game, at_goal)
    return game.length == game.last_turn


@step
def follow_closing_phase(game: Game, at_goal: bool) -> None:
    """It begins when a turn ends with someone at the goal, and is called off if one ends with nobody there."""
    if at_goal and not game.last_turn:
        others, later_seats = game.rules.players - 1, game.rules.players - 1 - game.seat
        set_last_turn(game, game.length + (others if game.rules.ending == "show_down" else later_seats))
    elif game.last_turn and not at_goal:
        set_last_turn(game, 0)


@step
def set_last_turn(game: Game, turn: int) -> None:
    game.last_turn = turn


@step
def leaders(game: Game) -> Seats:
    """Everyone on the highest score, between turns."""
    found = NO_SEATS
    for seat in game.seats:
        if game.scores[seat] == max(game.score, game.best_rival):
            found |= Seats.of(seat)
    return found
