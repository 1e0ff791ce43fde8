"""Records what the metrics need to know of a game, by watching the steps of `play.py`."""

from typing import Any

from ....base.limits import MOST_PLAYERS
from ....engine.kernel.recording import record_leader, write_columns, write_outcome
from ....engine.kernel.seats import NO_SEATS, Seats, by_seat
from ....jit.steps import Watcher, rarely, rows, step
from ....measure.columns import CORE_COLUMNS, Columns
from ..metrics import CURVE_STEPS, SHARE_BANDS
from ..rules import TUTTUGO, TuttugoRules
from . import house, play
from .game import Game, InTurn

_COLUMNS = (
    *CORE_COLUMNS,
    *("lead_changes", "heads_up", "heads_up_rounds", "comeback", "peak_ante", "peak_ante_paid", "ante_capped"),
    *("largest_pot", "first_broke_round", "steals", "rescues", "reversals", "revived_winner"),
)
# A curve is a total over games, with an entry for each step along it.
CURVES = (
    *("running", "paid", "paid_squares", "pot", "pot_squares"),  # by heads-up round
    *("entered", "richer_won"),  # by band of the richer finalist's share of DD
    *("called", "called_squares", "housed", "too_large"),  # by heads-up round, under house rules only
    "nobody_broke",  # a count of games, likewise
)
_ENTERED, _RICHER_WON, _CALLED, _CALLED_SQUARES, _HOUSED, _TOO_LARGE, _NOBODY_BROKE = range(5, len(CURVES))
_MOST_SQUARED = 2**21  # more DD than the keys allow. A block's squares of it add up within 64 bits

RECORDER = Watcher()


def columns(rules: TuttugoRules) -> Columns:
    """What an outcome row holds: the named columns, and then two for each seat."""
    by_seat = [f"{name}_{seat}" for seat in range(1, rules.players + 1) for name in ("rounds_broke", "rounds_out")]
    return Columns((*_COLUMNS, *by_seat), (("ante_capped", "heads_up_rounds"),), curves=CURVES, curve_steps=CURVE_STEPS)


class RecordedGame(Game):
    """A game with the running counts behind its outcome row."""

    lead_changes: int
    leader: Seats  # the last sole one
    heads_up_rounds: int
    peak_ante: int
    peak_ante_paid: int
    ante_capped: int
    largest_pot: int
    first_broke_round: int
    steals: int
    rescues: int
    reversals: int
    rounds_broke: list[int] = by_seat()
    rounds_knocked_out: list[int] = rows(MOST_PLAYERS, lambda game: game.rules.players if game.has_house_rules else 0)
    richer_finalist: Seats  # as heads-up began. It is empty if they were level
    share_band: int  # of that finalist's share of the DD in hand


@RECORDER.after(house.before_round)
def _count_rounds_broke(game: RecordedGame) -> None:
    if not game.heads_up:
        for seat in game.seats:
            if seat in game.out:
                game.rounds_knocked_out[seat] += 1
            else:
                game.rounds_broke[seat] += game.dd[seat] == 0


@RECORDER.after(house.take_back)
def _note_pot_after_house_rules(game: RecordedGame, with_stacks: bool) -> None:
    game.largest_pot = max(game.largest_pot, game.pot)


@step
def _squarable(game: RecordedGame, dd: int) -> int:
    """The amount, held to what can be squared. Only house rules can bring in more."""
    return min(dd, _MOST_SQUARED) if game.has_house_rules else dd


@step
def _add_to_curves(game: RecordedGame, price: int) -> None:
    """Adds a heads-up round to the totals for rounds of its number."""
    totals = game.block.curves[game.heads_up_rounds]
    called = _squarable(game, game.ante_called)
    paid = _squarable(game, price)
    pot = _squarable(game, game.pot)
    for curve, amount in enumerate((1, paid, paid * paid, pot, pot * pot)):
        totals[curve] += amount
    if game.has_house_rules:
        totals[_HOUSED] += 1
        totals[_CALLED] += called
        totals[_CALLED_SQUARES] += called * called
        totals[_TOO_LARGE] += called == _MOST_SQUARED or pot == _MOST_SQUARED


@RECORDER.after(play.pay_for_chips)
def _note_payments(game: RecordedGame, pickers: InTurn, price: int) -> None:
    game.largest_pot = max(game.largest_pot, game.pot)
    if rarely(game.heads_up and game.heads_up_rounds < CURVE_STEPS):
        _add_to_curves(game, price)
    if game.heads_up:
        game.heads_up_rounds += 1
        game.ante_capped += price < game.ante_called
        game.peak_ante = max(game.peak_ante, game.ante_called)
        game.peak_ante_paid = max(game.peak_ante_paid, price)


@RECORDER.after(play.steal)
def _count_steal(game: RecordedGame) -> None:
    game.steals += 1


@RECORDER.after(play.flip)
def _count_reversal(game: RecordedGame, double: bool, changes: bool) -> None:
    game.reversals += changes


@RECORDER.after(play.roll_for_rescue)
def _count_rescue(game: RecordedGame, seat: int, attempt: int, face: int) -> None:
    game.rescues += face == TUTTUGO


@RECORDER.before(play.end_round)
def _note_standings(game: RecordedGame) -> None:
    most = 0
    leader = NO_SEATS
    for seat in game.seats:
        if game.dd[seat] >= most:
            leader = Seats.of(seat) if game.dd[seat] > most else NO_SEATS
        most = max(most, game.dd[seat])
    if leader:
        record_leader(game, leader)
    if not game.first_broke_round and game.holders != game.everyone:
        game.first_broke_round = game.length + 1


@RECORDER.after(play.begin_heads_up)
def _note_finalists(game: RecordedGame, roller: int, rival: int) -> None:
    lead = game.dd[roller] - game.dd[rival]
    held = game.dd[roller] + game.dd[rival]
    game.richer_finalist = Seats.of(roller if lead > 0 else rival) if lead else NO_SEATS
    game.share_band = (abs(lead) * SHARE_BANDS + held - 1) // held  # rounded up


@RECORDER.after(write_outcome)
def _write_row(game: RecordedGame, outcome: Any) -> None:
    revived_winner = False
    for seat in game.seats:
        is_out = (seat != game.roller) & (seat != game.rival)
        column = len(_COLUMNS) + 2 * seat
        outcome[column] = game.rounds_broke[seat]
        knocked_out = game.rounds_knocked_out[seat] if game.has_house_rules else 0
        outcome[column + 1] = is_out * game.heads_up_rounds + knocked_out
        revived_winner |= (seat in game.winners) & (game.rounds_broke[seat] > 0)
    heads_up = game.heads_up_rounds > 0  # a game can be cut off just as it reaches heads-up
    decided = heads_up and game.winners != NO_SEATS
    level = game.richer_finalist == NO_SEATS
    richer_won = not level and game.winners == game.richer_finalist
    comeback = decided and not level and not game.winners & game.richer_finalist
    game.block.curves[game.share_band][_ENTERED] += decided and (level or richer_won or comeback)  # not if they tie
    game.block.curves[game.share_band][_RICHER_WON] += heads_up and richer_won
    if game.has_house_rules:
        game.block.curves[0][_NOBODY_BROKE] += game.winners != NO_SEATS and not game.first_broke_round
    write_columns(game, outcome, _COLUMNS, heads_up=heads_up, comeback=comeback, revived_winner=revived_winner)
