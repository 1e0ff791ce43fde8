"""The rules of Tuttugo, as docs/reference/rules.md gives them. Seats count from 0."""

from ....engine.kernel.game import seat_after
from ....engine.kernel.moments import has_rule_at
from ....engine.kernel.seats import NO_SEATS, NOBODY, Seats
from ....jit.steps import rarely, step
from ..rules import TUTTUGO
from . import house
from .choices import pick_chip
from .game import NO_CHIP, NO_CHIPS, Chips, Game, InTurn, after_roller, count_holders, holder_of_chip, roll_die


@step
def start(game: Game) -> None:
    """Each seat gets its starting DD. Two players begin in heads-up."""
    for seat in game.seats:
        game.dd[seat] = game.rules.by_seat(game.rules.starting_dd)[seat]
    game.holders = game.everyone
    if game.rules.players == 2:
        begin_heads_up(game, 0, 1)


@step
def play_round(game: Game) -> None:
    """Plays one round, at the table or in heads-up.

    A broke roller at the table gets no chip: nobody picks or pays, and a T steals.
    """
    house.before_round(game)
    has_red = game.heads_up or game.roller in game.holders
    chips = NO_CHIPS
    if has_red:
        price = call_price(game)
        chips = pick_chips(game)
        pay_for_chips(game, chips.pickers, price)
    face = house.after_roll(game, has_red, chips, roll(game))
    if has_red:
        give_pot(game, holder_of_chip(game, chips, face))
    elif rarely(face == TUTTUGO):
        steal(game)
    count_holders(game)
    if not game.heads_up:
        follow_streak(game, face == TUTTUGO and (has_red or game.rules.broke_tuttugo_counts))
    house.after_round(game)
    end_round(game)


@step
def call_price(game: Game) -> int:
    """The price of a chip: the stake, or in heads-up the ante. There, neither pays more than the other can."""
    if not game.heads_up:
        return game.stake_called
    roller_dd = game.dd[game.roller]
    rival_dd = game.total_dd - game.pot - roller_dd
    return min(game.ante_called, roller_dd, rival_dd)


@step
def pick_chips(game: Game) -> Chips:
    """The roller has red, and the next three holders pick. In heads-up the roller picks, and the rival has the rest."""
    if game.heads_up:
        pickers = InTurn.of(game.roller, game.rival, game.rival)
    else:
        pickers = after_roller(game, game.holders - Seats.of(game.roller))
    first = pick_chip(game, pickers.first, NO_CHIP)
    second = NO_CHIP if game.heads_up else pick_chip(game, pickers.second, first)
    return Chips(pickers, first, second)


@step
def pay_for_chips(game: Game, pickers: InTurn, price: int) -> None:
    """The pickers pay: in heads-up, that is both players."""
    game.pot += collect(game, Seats.of(pickers.first, pickers.second, pickers.third), price)


@step
def collect(game: Game, payers: Seats, price: int) -> int:
    """Each payer pays the price, or all that they have. Returns the total."""
    collected = 0
    for seat in game.seats:
        paid = min(price if seat in payers else 0, game.dd[seat])
        game.dd[seat] -= paid
        collected += paid
    return collected


@step
def roll(game: Game) -> int:
    """The roller rolls the die."""
    return roll_die(game, 0)


@step
def give_pot(game: Game, taker: int) -> None:
    """The taker gets the pot. After a T, or a colour that nobody holds, the pot stays."""
    if taker != NOBODY:
        game.dd[taker] += game.pot
        game.pot = 0
        game.taker = taker


@step
def steal(game: Game) -> None:
    """A broke roller's T steals, as printed or as a house rule has it."""
    if has_rule_at(game, house.STEAL):
        house.steal(game)
    else:
        rob_every_holder(game)


@step
def rob_every_holder(game: Game) -> int:
    """The roller takes from every other holder, and the total is returned."""
    stolen = collect(game, game.holders - Seats.of(game.roller), game.rules.steal)
    game.dd[game.roller] += stolen
    return stolen


@step
def follow_streak(game: Game, tuttugo: bool) -> None:
    """A T flips the direction. A T after a T is a double, which gives the broke players a roll for the pot."""
    double = tuttugo and game.streak
    game.streak = tuttugo and not (double and game.rules.streak_resets)
    if tuttugo:
        flip(game, double)
    if rarely(double and game.holders != game.seats_in):
        rescue(game)


@step
def flip(game: Game, double: bool) -> bool:
    """Turns the direction round, and returns whether it changed: two flips leave it as it was."""
    changes = not (double and game.rules.double_flips_twice)
    game.backwards ^= changes
    return changes


@step
def rescue(game: Game) -> None:
    """Each broke player rolls once, from the roller on in the new direction. The first T takes the pot."""
    waiting = game.seats_in - game.holders
    attempt = 0
    while waiting:
        seat = after_roller(game, waiting).first
        waiting -= Seats.of(seat)
        attempt += 1
        if roll_for_rescue(game, seat, attempt) == TUTTUGO:
            give_pot(game, seat)
            count_holders(game)
            waiting = NO_SEATS


@step
def roll_for_rescue(game: Game, seat: int, attempt: int) -> int:
    """A broke player rolls the die. Only the narrator needs to know which."""
    return roll_die(game, attempt)


@step
def end_round(game: Game) -> None:
    """The game ends, heads-up goes on or begins, or the die passes on."""
    game.length += 1
    if game.named_winners:
        game.winners = game.named_winners
    elif holder_has_won(game):
        game.winners = game.holders
    elif game.heads_up:
        raise_ante(game)
        if game.roller not in game.rolls_next:
            game.roller, game.rival = game.rival, game.roller
    elif rarely(len(game.holders) == 2):
        finalists = after_roller(game, game.holders)
        if finalists.second in game.rolls_next:
            begin_heads_up(game, finalists.second, finalists.first)
        else:
            begin_heads_up(game, finalists.first, finalists.second)
    else:
        pass_the_die(game)


@step
def holder_has_won(game: Game) -> bool:
    """Whether one player has every DD. With `lone_holder_wins`, the only holder at the table need not take the pot."""
    return len(game.holders) == 1 and (game.pot == 0 or (game.rules.lone_holder_wins and not game.heads_up))


@step
def raise_ante(game: Game) -> None:
    """The ante rises after each heads-up round, up to its ceiling."""
    game.ante = min(game.ante * game.rules.ante_factor + game.rules.ante_step, game.highest_ante)


@step
def pass_the_die(game: Game) -> None:
    """The die goes to the next seat that is not out, unless a house rule hands it to another."""
    if game.backwards:
        game.roller = game.rules.players - 1 if game.roller == 0 else game.roller - 1
    else:
        game.roller = seat_after(game, game.roller)
    if rarely(game.rolls_next or game.roller in game.out):
        game.roller = after_roller(game, game.rolls_next if game.rolls_next else game.seats_in).first


@step
def begin_heads_up(game: Game, roller: int, rival: int) -> None:
    """The last two holders play on, and everyone else is out for good. The pot carries over."""
    game.heads_up = True
    game.roller, game.rival = roller, rival
    game.ante = min(game.rules.first_ante, game.highest_ante)
    game.backwards = game.streak = False
    game.out = game.everyone - Seats.of(roller, rival)
