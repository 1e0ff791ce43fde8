"""The rules of Tuttugo, one function per step. This is the definition of the game.

A set of seats is a number with a bit per seat. NOBODY is a seat with no DD, which stands in for a missing
picker or taker. `where` replaces `if` when the die decides: a wrongly guessed branch costs half a round.
"""

from typing import NamedTuple

from ....engine.block import IllegalAnswer, is_given, note
from ....jit.compiling import Array, Record, inlined, layout
from ....jit.lanes import WIDTH, count, lane_numbers, least, most, store, where
from ....jit.memory import rarely
from ....jit.streams import below, draw
from ....plugins.policy_calls import ask, next_policy_draw
from ..policies import AT_RANDOM
from ..rules import BLUE, GREEN, RED, TUTTUGO, YELLOW
from ..view import ALL_FREE, FREE_COLOURS
from .setup import DRAWS_PER_ROUND, NO_OWNERS, NOBODY, Setup, face_of, next_three, nth, with_owner

ROUND, PICK, ROLL, TAKE, STEAL, FLIP, RESCUE, HEADS_UP, ANTE, STACK, END = range(11)

# The stacks are in `position`, where a policy can see them.
STATE = layout("key length holders roller rival backwards streak pot ante leader")


class Game(NamedTuple):
    setup: Setup
    rules: Record
    state: Record
    outcome: Record
    position: Record
    rolls: Array
    log: Array | None


@inlined
def roll_ahead(game: Game) -> None:
    """Work out the rolls of the next WIDTH rounds at once."""
    key, rounds = game.state.key, lane_numbers() + game.state.length
    store(game.rolls, face_of(game.rules, draw(key, key >> 32, rounds * DRAWS_PER_ROUND)))


@inlined
def roll(game: Game) -> int:
    face = game.rolls[game.state.length & WIDTH - 1]
    note(game.log, ROLL, game.state.roller, face, 0, 0)
    return int(face)


@inlined
def roll_for_rescue(game: Game, attempt: int) -> int:
    key = game.state.key
    return int(face_of(game.rules, draw(key, key >> 32, game.state.length * DRAWS_PER_ROUND + attempt)))


@inlined
def take_from(game: Game, seat: int, price: int) -> int:
    """Returns what the seat could pay."""
    stack = game.position.stacks[seat]
    paid = least(stack, price)
    game.position.stacks[seat] = stack - paid
    game.state.holders &= ~((stack <= price) << seat)
    return int(paid)


@inlined
def give_to(game: Game, seat: int, amount: int) -> None:
    game.position.stacks[seat] += amount
    game.state.holders |= (amount > 0) << seat


@inlined
def give_pot(game: Game, taker: int) -> None:
    state = game.state
    game.outcome.largest_pot = most(game.outcome.largest_pot, state.pot)
    prize = where(taker != NOBODY, state.pot, 0)
    state.pot -= prize
    give_to(game, taker, prize)
    note(game.log, TAKE, taker, prize, state.pot, 0)


@inlined
def show_position(game: Game, heads_up: bool) -> None:
    state, position = game.state, game.position
    position.pot, position.ante, position.heads_up = state.pot, state.ante, heads_up
    position.roller, position.direction, position.streak = state.roller, 1 - 2 * state.backwards, state.streak


@inlined
def pick_chip(game: Game, seat: int, free: int) -> int:
    rules = game.rules
    colour = rules.plans[seat] >> 2 * free & 3
    if is_given(game.setup.picks_vary) and rules.callees[seat, 0]:
        game.position.free = free
        colour = ask(rules.callees, seat, game.position)
        if not (BLUE <= colour <= YELLOW and free >> colour - 1 & 1):
            raise IllegalAnswer("it must be a colour in view.free")
    elif is_given(game.setup.picks_vary) and colour == AT_RANDOM:
        colour = FREE_COLOURS[free, below(next_policy_draw(game.position), count(free))]
    note(game.log, PICK, seat, colour, 0, 0)
    return int(colour)


@inlined
def pick_chips(game: Game, pickers: int) -> int:
    """Returns the owner of each face. The last chip leaves no choice."""
    roller = game.state.roller
    if not (is_given(game.setup.picks_vary) or is_given(game.log)):
        return int(game.setup.owners[pickers & 0xFFF] | roller)
    show_position(game, False)
    one = pick_chip(game, nth(pickers, 0), ALL_FREE)
    two = pick_chip(game, nth(pickers, 1), ALL_FREE ^ 1 << one - 1)
    three = BLUE + GREEN + YELLOW - one - two
    note(game.log, PICK, nth(pickers, 2), three, 0, 0)
    owners = with_owner(NO_OWNERS | roller, one, nth(pickers, 0))
    return int(with_owner(with_owner(owners, two, nth(pickers, 1)), three, nth(pickers, 2)))


@inlined
def pay_for_chips(game: Game, pickers: int) -> None:
    stake, one, two, three = game.rules.stake, nth(pickers, 0), nth(pickers, 1), nth(pickers, 2)
    game.state.pot += take_from(game, one, stake) + take_from(game, two, stake) + take_from(game, three, stake)


@inlined
def steal_from_holders(game: Game) -> None:
    loot = 0
    for seat in range(game.rules.players):
        loot += take_from(game, seat, game.rules.steal)
    give_to(game, game.state.roller, loot)
    game.outcome.steals += 1
    note(game.log, STEAL, game.state.roller, loot, 0, 0)


@inlined
def rescue_broke_players(game: Game, broke: int) -> None:
    state, attempt = game.state, 0
    while rarely(broke):
        seat = nth(next_three(game.setup, broke, state.roller, state.backwards), 0)
        attempt += 1
        face = roll_for_rescue(game, attempt)
        note(game.log, RESCUE, seat, face, 0, 0)
        if face == TUTTUGO:
            game.outcome.rescues += 1
            return give_pot(game, seat)
        broke ^= 1 << seat
    return None


@inlined
def follow_streak(game: Game, full_tuttugo: bool) -> None:
    """A T flips the direction, and a double gives the broke players a roll for the pot."""
    rules, state = game.rules, game.state
    double = state.streak & full_tuttugo
    flips = full_tuttugo & ~(double & rules.double_flips_twice)
    state.backwards ^= flips
    state.streak = full_tuttugo & ~(double & rules.streak_resets)
    game.outcome.reversals += flips
    note(game.log, FLIP, state.roller, flips, double, state.backwards)
    rescue_broke_players(game, where(double, rules.everyone ^ state.holders, 0))


@inlined
def play_table_round(game: Game) -> None:
    state = game.state
    note(game.log, ROUND, state.roller, state.length + 1, state.holders >> state.roller & 1, 0)
    if state.holders >> state.roller & 1:
        pickers = next_three(game.setup, state.holders ^ 1 << state.roller, state.roller, state.backwards)
        owners = pick_chips(game, pickers)
        pay_for_chips(game, pickers)
        face = roll(game)
        give_pot(game, nth(owners, face))
        full_tuttugo = face == TUTTUGO
    else:
        full_tuttugo = False
        if roll(game) == TUTTUGO:
            steal_from_holders(game)
            full_tuttugo = game.rules.broke_tuttugo_counts != 0
    follow_streak(game, full_tuttugo)


@inlined
def pass_the_die(game: Game) -> None:
    seat, players = game.state.roller + 1 - 2 * game.state.backwards, game.rules.players
    game.state.roller = where(seat < 0, players - 1, where(seat == players, 0, seat))


@inlined
def lone_holder_has_won(game: Game) -> bool:
    return count(game.state.holders) == 1 and (game.rules.lone_holder_wins != 0 or game.state.pot == 0)


@inlined
def begin_heads_up(game: Game) -> None:
    state = game.state
    finalists = next_three(game.setup, state.holders, state.roller, state.backwards)
    state.roller, state.rival = nth(finalists, 0), nth(finalists, 1)
    state.ante, state.streak, state.backwards = min(game.rules.first_ante, game.rules.highest_ante), 0, 0
    note(game.log, HEADS_UP, state.roller, state.rival, state.pot, 0)


@inlined
def ante_to_pay(game: Game) -> int:
    state, stacks = game.state, game.position.stacks
    return int(least(state.ante, least(stacks[state.roller], stacks[state.rival])))


@inlined
def play_heads_up_round(game: Game) -> None:
    rules, state, paid = game.rules, game.state, ante_to_pay(game)
    note(game.log, ANTE, state.roller, state.length + 1, state.ante, paid)
    if is_given(game.setup.picks_vary):
        show_position(game, True)
    picked = pick_chip(game, state.roller, ALL_FREE)
    state.pot += take_from(game, state.roller, paid) + take_from(game, state.rival, paid)
    face = roll(game)
    give_pot(game, where((face == RED) | (face == picked), state.roller, where(face == TUTTUGO, NOBODY, state.rival)))
    state.ante = least(state.ante * rules.ante_factor + rules.ante_step, rules.highest_ante)
    state.roller, state.rival = state.rival, state.roller
