"""The rules of Fill or Bust, as docs/reference/rules.md gives them.

Seats count from 0, and `cards/` describes a card.
During a turn the player's own score is `game.score`. It goes back into `game.scores` when the turn ends.
"""

from ....engine.kernel.game import seat_after
from ....engine.kernel.seats import NO_SEATS, Seats
from ....jit.steps import out_of_reach, rarely, step
from . import house
from .choices import choose_keep, plays_card, wants_to_stop
from .deck import draw_card, shuffle
from .game import EVERY_DIE, FORCED, NO_KEEP, Game, Keep, look_at_scores, toss_dice
from .straights import add_to_straight, look_for_new_faces, start_straight

LONGEST_TURN = 100_000  # tosses and draws
MOST_POINTS = 10**15
CUT_OFFS = (f"in an endless turn ({LONGEST_TURN:,} tosses and draws)", "as a score or the turn points passed 10^15")
ENDLESS_TURN, TOO_MANY_POINTS = 1, 2


@step
def start(game: Game) -> None:
    """Each seat gets its head start, and the deck is shuffled."""
    for seat in game.seats:
        game.scores[seat] = game.rules.by_seat(game.rules.head_start)[seat]
    shuffle(game)


@step
def advance(game: Game) -> None:
    """Plays one toss, with all that comes before it and all that follows from it."""
    if not game.in_turn:
        begin_turn(game)
        house.before_turn(game)
        game.dice = 0  # only now, since those rules see the dice that the last turn left
    if game.dice == 0 and not game.is_skipped:  # a new turn, or the player draws again
        draw_card(game)
        house.after_draw(game)
        if not game.is_redrawn:
            take_up_card(game)
    if game.dice > 0:
        play_dice(game)
    if max(abs(game.score), game.turn_points) > MOST_POINTS or game.is_past_the_limit:
        cut_off(game, TOO_MANY_POINTS)
    elif game.tosses_and_draws >= LONGEST_TURN:
        cut_off(game, ENDLESS_TURN)
    elif not game.in_turn:
        end_turn(game)


@step
def cut_off(game: Game, reason: int) -> None:
    """Leaves the game unfinished. The turn counts towards its length."""
    game.cut_off = reason
    game.length += 1


@step
def begin_turn(game: Game) -> None:
    """A turn begins before its first card is drawn."""
    game.in_turn = True
    game.tosses_and_draws = game.banked_in_turn = 0
    look_at_scores(game)


@step
def take_up_card(game: Game) -> None:
    """The player takes the card's dice. One who may not or will not play it gets none, and so draws again."""
    game.fills_made = 0
    game.has_kept = False
    start_straight(game)
    game.dice = game.first_dice if game.first_dice and game.card.has_tosses else game.card.dice
    barred = game.card.barred_to_leader and game.score > game.best_rival
    if barred or (game.card.optional and not plays_card(game)):
        pass_card_up(game, barred)


@step
def pass_card_up(game: Game, barred: bool) -> None:
    """The card is not played. Only the narrator needs to know why."""
    game.dice = 0


@step
def play_dice(game: Game) -> None:
    """The player tosses and sets dice aside, and then may stop. A toss with nothing to set aside is a BUST."""
    keep = toss_for_keep(game) if game.card.has_tosses else keep_without_toss(game)
    if keep:
        set_aside(game, keep.points if game.card.dice_score else 0, keep.dice_left)
        if game.dice == 0:
            fill(game)
        if game.in_turn and may_stop(game) and stops(game):
            stop(game)
    else:
        settle_bust(game)


@step
def toss_for_keep(game: Game) -> Keep:
    """The player tosses, and chooses what to set aside. The keep is false for a BUST."""
    toss = house.after_toss(game, toss_dice(game))
    if game.tables.has_straights:
        look_for_new_faces(game, toss)
    keep = NO_KEEP if game.is_called_bust else choose_keep(game, toss)
    if game.tables.has_straights:  # noqa: SIM102
        if keep and game.card.task == "straight":
            add_to_straight(game, keep)
    return keep


@step
def keep_without_toss(game: Game) -> Keep:
    """A gift is as good as setting every die aside. The other card that has no toss is a BUST."""
    return EVERY_DIE if game.card.task == "gift" else NO_KEEP


@step
def set_aside(game: Game, points: int, dice_left: int) -> None:
    """The kept dice add to the turn points."""
    game.turn_points += points
    game.dice = dice_left
    game.has_kept = True


@step
def fill(game: Game) -> None:
    """The last die is set aside. The card succeeds, or brings fresh dice."""
    game.fills_made += 1
    if game.card.task == "until_bust" or game.fills_made < game.card.fills:
        game.dice = game.card.dice
        start_straight(game)
    else:
        succeed(game)


@step
def succeed(game: Game) -> None:
    """The card's task is done. It gives its reward, and then does whatever else it says."""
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
    """The card's bonus is added to the turn points, and then they are multiplied."""
    game.turn_points = max(game.turn_points + game.card.bonus, 0) * game.card.multiplier


@step
def dock_leaders(game: Game) -> None:
    """Each leader loses the card's `leader_loses`. A drawer who leads is spared, unless `vengeance_hits_drawer`."""
    game.scores[game.seat] = game.score
    lead = max(game.score, game.best_rival)
    for seat in game.seats:
        if game.scores[seat] == lead and (seat != game.seat or game.rules.vengeance_hits_drawer):
            dock(game, seat, as_much_as_can_be_lost(game, game.card.leader_loses, lead))
    look_at_scores(game)


@step
def dock(game: Game, seat: int, points: int) -> None:
    """The seat loses the points. If the card steals, they join the turn points."""
    game.scores[seat] -= points
    if game.card.steals:
        game.turn_points += points


@step
def as_much_as_can_be_lost(game: Game, points: int, score: int) -> int:
    """A score falls no lower than 0, unless `negative_scores`."""
    return min(points, out_of_reach() if game.rules.negative_scores else score)


@step
def win_at_once(game: Game) -> None:
    """The card wins the game, whatever the scores."""
    game.winners = Seats.of(game.seat)
    game.in_turn = False


@step
def may_stop(game: Game) -> bool:
    """Whether the card allows a stop here, after its success or in mid-dice, and the turn points are none or enough."""
    allowed = not game.card.forces_draw if game.dice == 0 else game.card.may_stop
    if game.rules.bank_minimum or game.rules.opening_minimum:
        to_open = game.rules.opening_minimum if game.score <= 0 else 0
        minimum = max(game.rules.bank_minimum, to_open)
        allowed = allowed and (game.turn_points == 0 or game.turn_points >= minimum)
    return allowed


@step
def stops(game: Game) -> bool:
    """Whether the player stops. That is their choice, unless a house rule makes it."""
    house.before_stop(game)
    return game.stop_ruling == FORCED if game.stop_ruling else wants_to_stop(game)


@step
def stop(game: Game) -> None:
    """The player banks the turn points, and the turn is over."""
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
    """The points go into the score, and the turn points start again from 0."""
    game.score += points
    game.banked_in_turn += max(points, 0)
    game.turn_points = 0


@step
def lose_turn_points(game: Game) -> None:
    """The turn points are lost."""
    game.turn_points = 0


@step
def end_turn(game: Game) -> None:
    """The game ends, or the next seat is up."""
    if game.rules.bust_streak:  # noqa: SIM102
        if not game.winners:
            follow_streak(game)
    game.scores[game.seat] = game.score
    house.after_turn(game)
    game.length += 1
    if game.is_past_the_limit:
        game.cut_off = TOO_MANY_POINTS
        return
    if (has_ended(game) or game.is_finished) and not game.winners:
        game.winners = leaders(game)
    game.seat = seat_after(game, game.seat)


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
    """The player pays the penalty for a streak."""
    game.score -= points


@step
def has_ended(game: Game) -> bool:
    """Whether this turn was the last, by the rules' `ending`."""
    at_goal = max(game.score, game.best_rival) >= game.rules.goal
    if game.rules.ending == "first_to_goal":
        return at_goal
    if game.rules.ending == "rounds":
        return game.length == game.rules.rounds * game.rules.players
    follow_closing_phase(game, at_goal)
    return game.length == game.last_turn


@step
def follow_closing_phase(game: Game, at_goal: bool) -> None:
    """A closing phase begins when a turn ends with someone at the goal, and is called off if one ends with nobody."""
    if at_goal and not game.last_turn:
        others = game.rules.players - 1
        later_seats = others - game.seat
        turns_left = others if game.rules.ending == "show_down" else later_seats
        set_last_turn(game, game.length + turns_left)
    elif game.last_turn and not at_goal:
        set_last_turn(game, 0)


@step
def set_last_turn(game: Game, turn: int) -> None:
    """Sets the turn that ends the game, or calls the closing phase off with 0."""
    game.last_turn = turn


@step
def leaders(game: Game) -> Seats:
    """Everyone on the highest score, between turns."""
    found = NO_SEATS
    for seat in game.seats:
        if game.scores[seat] == max(game.score, game.best_rival):
            found |= Seats.of(seat)
    return found
