"""What the metrics need to know of a game, noted as it is played."""

import numpy as np

from ....base.limits import MOST_PLAYERS
from ....jit.compiling import Array, inlined, layout
from ....jit.lanes import WIDTH, bits, count, first, least, load, most, spread, where
from ....jit.memory import unvectorised
from ....measure.columns import CORE_COLUMNS
from .mechanics import Game

COLUMNS = (
    *CORE_COLUMNS,
    *("lead_changes", "heads_up", "heads_up_rounds", "comeback", "peak_ante", "peak_ante_paid", "ante_capped"),
    *("largest_pot", "first_broke_round", "steals", "rescues", "reversals", "revived_winner"),
)
OUTCOME = layout(" ".join(COLUMNS))
SEAT_COLUMNS = ("rounds_broke", "rounds_out")  # these follow, seat by seat
ROUNDS_BROKE, ROUNDS_OUT = len(COLUMNS), len(COLUMNS) + 1

# By heads-up round, and then by band of the richer finalist's share of DD.
CURVES = ("running", "paid", "paid_squares", "pot", "pot_squares", "entered", "richer_won")
RUNNING, PAID, PAID_SQUARES, POT, POT_SQUARES, ENTERED, RICHER_WON = range(7)
CURVE_STEPS = 200
SHARE_BANDS = 5  # above one half; band 0 is a level start

# Each seat's DD after each of the last WIDTH rounds. Judging them together is faster than one by one.
HISTORY = layout("", stacks=(np.int32, (MOST_PLAYERS, WIDTH)))


@inlined
def remember_stacks(game: Game, history: Array) -> None:
    """As a vector this would be a scatter, which takes longer than the rest of the round."""
    for seat in range(game.rules.players):
        history[seat, game.state.length & WIDTH - 1] = unvectorised(game.position.stacks[seat])


@inlined
def review_rounds(game: Game, history: Array, row: Array, start: int) -> None:
    """Judge the table rounds played since `start`. A set of rounds is a number with a bit for each."""
    state, outcome = game.state, game.outcome
    played, highest, second = (1 << state.length - start) - 1, spread(0), spread(0)
    for seat in range(game.rules.players):
        stacks = load(history[seat])
        highest, second = most(highest, stacks), most(second, least(highest, stacks))
    led, someone_broke, leader, latest = bits(highest > second) & played, 0, state.leader, 0
    for seat in range(game.rules.players):
        broke, leading = bits(load(history[seat]) == 0) & played, bits(load(history[seat]) == highest) & led
        row[ROUNDS_BROKE + 2 * seat] += count(broke)
        someone_broke |= broke
        # Adding the tied rounds carries each bit on to the next round that has a sole leader.
        defending = (leading << 1 | state.leader >> seat & 1) + ~led
        outcome.lead_changes += count(leading & ~defending)
        leader, latest = where(leading > latest, 1 << seat, leader), most(latest, leading)
    state.leader = leader
    if not outcome.first_broke_round and someone_broke:
        outcome.first_broke_round = start + first(someone_broke) + 1


@inlined
def richer_finalist(game: Game) -> int:
    """As a set of seats, which is empty in a tie."""
    state, stacks = game.state, game.position.stacks
    lead = stacks[state.roller] - stacks[state.rival]
    return int((lead > 0) << state.roller | (lead < 0) << state.rival)


@inlined
def share_band(game: Game) -> int:
    state, stacks = game.state, game.position.stacks
    held, lead = game.rules.total_dd - state.pot, abs(stacks[state.roller] - stacks[state.rival])
    return int(np.uint32(lead * SHARE_BANDS + held - 1) // np.uint32(held))


@inlined
def watch_ante(game: Game, curves: Array, paid: int) -> None:
    state, outcome = game.state, game.outcome
    if outcome.heads_up_rounds < CURVE_STEPS:
        step, pot = curves[outcome.heads_up_rounds], state.pot + 2 * paid
        step[RUNNING] += 1
        step[PAID] += paid
        step[PAID_SQUARES] += paid * paid
        step[POT] += pot
        step[POT_SQUARES] += pot * pot
    outcome.heads_up_rounds += 1
    outcome.ante_capped += paid < state.ante
    outcome.peak_ante, outcome.peak_ante_paid = state.ante, most(outcome.peak_ante_paid, paid)


@inlined
def watch_finalists(game: Game) -> None:
    state, outcome, richer = game.state, game.outcome, richer_finalist(game)
    leader = where(richer, richer, state.leader)
    outcome.lead_changes += leader != state.leader
    state.leader = leader
    if not outcome.first_broke_round and count(state.holders) < 2:
        outcome.first_broke_round = state.length


@inlined
def close_outcome(game: Game, row: Array, last_holders: int) -> None:
    """`last_holders` held DD when play at the table ended."""
    outcome = game.outcome
    outcome.length = game.state.length
    outcome.lead_changes -= game.state.leader != 0  # the first leader is no change
    for seat in range(game.rules.players):
        out = 1 - (last_holders >> seat & 1)
        row[ROUNDS_BROKE + 2 * seat] -= out  # a round that ends broke is followed by one begun broke, but the last
        row[ROUNDS_OUT + 2 * seat] = out * outcome.heads_up_rounds
        outcome.revived_winner |= outcome.winners >> seat & (row[ROUNDS_BROKE + 2 * seat] > 0)
