"""The rules of Fill or Bust, as docs/rules.md gives them. Seats count from 0, and `cards.py` describes a card.

During a turn the player's own score is `game.score`. It goes back into `game.scores` when the turn ends.
"""

from ....engine.seats import NO_SEATS, Seats
from ....jit.steps import rarely, step
from .choices import choose_keep, plays_card, wants_to_stop
from .game import DICE, NO_KEEP, Game, Keep, draw_card, reshuffle_if_empty, shuffle, toss_dice

LONGEST_TURN = 100_000  # tosses and draws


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
    if game.dice == 0:  # a new turn, or the player draws again
        draw_card(game)
        reshuffle_if_empty(game)
        take_up_card(game)
    if game.dice > 0:
        # Under a card whose task is "bust", nothing is tossed.
        keep = NO_KEEP if game.card.task == "bust" else choose_keep(game, toss_dice(game))
        if keep:
            set_aside(game, keep)
            if game.dice == 0:
                fill(game)
            stop_or_go_on(game)
        else:
            settle_bust(game)
    if game.tosses_and_draws >= LONGEST_TURN:  # an endless turn counts, and leaves the game unfinished
        game.cut_off = True
        game.length += 1
    elif not game.in_turn:
        end_turn(game)


@step
def begin_turn(game: Game) -> None:
    game.in_turn = True
    game.dice = game.tosses_and_draws = 0
    look_at_scores(game)


@step
def look_at_scores(game: Game) -> None:
    own = best_rival = 0
    for seat in game.seats:
        if seat == game.seat:
            own = game.scores[seat]
        else:
            best_rival = max(best_rival, game.scores[seat])
    game.score, game.best_rival = own, best_rival


@step
def take_up_card(game: Game) -> None:
    """A player who may not or will not play the card is left without dice, and so draws again."""
    game.fills_made, game.has_kept = 0, False
    game.dice = DICE
    barred = game.card.barred_to_leader and game.score > game.best_rival
    if barred or (game.card.optional and not plays_card(game)):
        pass_card_up(game, barred)


@step
def pass_card_up(game: Game, barred: bool) -> None:
    game.dice = 0


@step
def set_aside(game: Game, keep: Keep) -> None:
    game.turn_points += keep.points
    game.dice, game.has_kept = keep.dice_left, True


@step
def fill(game: Game) -> None:
    """The last die is set aside. The card succeeds, or brings fresh dice."""
    game.fills_made += 1
    if game.card.task == "until_bust" or game.fills_made < game.card.fills:
        game.dice = DICE
    else:
        add_reward(game)
        if rarely(game.card.leader_loses > 0 or game.card.then == "bank"):
            dock_leaders(game)
            if game.card.then == "bank":
                bank(game, game.turn_points)


@step
def add_reward(game: Game) -> None:
    game.turn_points = (game.turn_points + game.card.bonus) * game.card.multiplier


@step
def dock_leaders(game: Game) -> None:
    """A drawer who leads is spared, unless `vengeance_hits_drawer`."""
    game.scores[game.seat] = game.score
    lead = max(game.score, game.best_rival)
    for seat in game.seats:
        if game.scores[seat] == lead and (seat != game.seat or game.rules.vengeance_hits_drawer):
            dock(game, seat, min(game.card.leader_loses, lead))
    look_at_scores(game)


@step
def dock(game: Game, seat: int, points: int) -> None:
    game.scores[seat] -= points


@step
def stop_or_go_on(game: Game) -> None:
    """A player may stop after a card's success, or in mid-dice if the card allows it. At the goal, they must."""
    has_won = game.rules.ending == "first_to_goal" and game.score >= game.rules.goal
    if has_won or ((game.dice == 0 or game.card.may_stop) and wants_to_stop(game)):
        bank(game, game.turn_points)
        game.in_turn = False


@step
def settle_bust(game: Game) -> None:
    """A BUST ends the turn. The card says what becomes of the turn points."""
    carry_at_risk = game.rules.must_bust_risks_carry and game.card.task == "until_bust" and not game.has_kept
    if game.card.on_bust == "lose" or carry_at_risk:
        lose_turn_points(game)
    else:
        forfeit = min(game.turn_points, game.score)  # "subtract" stops at 0
        bank(game, game.turn_points if game.card.on_bust == "bank" else -forfeit)
    game.in_turn = False


@step
def bank(game: Game, points: int) -> None:
    game.score += points
    game.turn_points = 0


@step
def lose_turn_points(game: Game) -> None:
    game.turn_points = 0


@step
def end_turn(game: Game) -> None:
    game.scores[game.seat] = game.score
    game.length += 1
    if rarely(has_ended(game)):
        game.winners = leaders(game)
    game.seat = 0 if game.seat == game.rules.players - 1 else game.seat + 1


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
