"""What the metrics need to know of a game, noted beside the rules."""

from typing import Any

from ....base.limits import MOST_PLAYERS
from ....engine.kernel import hand_in, write_columns
from ....engine.seats import NO_SEATS, Seats, by_seat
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
# By heads-up round, and then by band of the richer finalist's share of DD.
CURVES: tuple[str, ...] = ("running", "paid", "paid_squares", "pot", "pot_squares", "entered", "richer_won")
# Only house rules add to these: by heads-up round, and then a count of games.
CURVES += ("called", "called_squares", "housed", "too_large", "nobody_broke")
_ENTERED, _RICHER_WON, _CALLED, _CALLED_SQUARES, _HOUSED, _TOO_LARGE, _NOBODY_BROKE = range(5, len(CURVES))
_MOST_SQUARED = 2**21  # more DD than the keys allow. A block's squares of it add up within 64 bits

RECORDER = Watcher()


def columns(rules: TuttugoRules) -> Columns:
    by_seat = [f"{name}_{seat}" for seat in range(1, rules.players + 1) for name in ("rounds_broke", "rounds_out")]
    return Columns((*_COLUMNS, *by_seat), (("ante_capped", "heads_up_rounds"),), curves=CURVES, curve_steps=CURVE_STEPS)


class RecordedGame(Game):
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
    richer_finalist: Seats
    share_band: int


@RECORDER.after(house.before_round)
def _(game: RecordedGame) -> None:
    if not game.heads_up:
        for seat in game.seats:
            if seat in game.out:
                game.rounds_knocked_out[seat] += 1
            else:
                game.rounds_broke[seat] += game.dd[seat] == 0


@RECORDER.after(house.take_back)
def _(game: RecordedGame, with_stacks: bool) -> None:
    game.largest_pot = max(game.largest_pot, game.pot)


@step
def _squarable(game: RecordedGame, dd: int) -> int:
    return min(dd, _MOST_SQUARED) if game.has_house_rules else dd


@step
def _add_to_curves(game: RecordedGame, price: int) -> None:
    totals = game.block.curves[game.heads_up_rounds]
    called, paid, pot = _squarable(game, game.ante_called), _squarable(game, price), _squarable(game, game.pot)
    for curve, amount in enumerate((1, paid, paid * paid, pot, pot * pot)):
        totals[curve] += amount
    if game.has_house_rules:
        totals[_HOUSED] += 1
        totals[_CALLED] += called
        totals[_CALLED_SQUARES] += called * called
        totals[_TOO_LARGE] += called == _MOST_SQUARED or pot == _MOST_SQUARED


@RECORDER.after(play.pay_for_chips)
def _(game: RecordedGame, pickers: InTurn, price: int) -> None:
    game.largest_pot = max(game.largest_pot, game.pot)
    if rarely(game.heads_up and game.heads_up_rounds < CURVE_STEPS):
        _add_to_curves(game, price)
    if game.heads_up:
        game.heads_up_rounds += 1
        game.ante_capped += price < game.ante_called
        game.peak_ante, game.peak_ante_paid = max(game.peak_ante, game.ante_called), max(game.peak_ante_paid, price)


@RECORDER.after(play.steal)
def _(game: RecordedGame) -> None:
    game.steals += 1


@RECORDER.after(play.flip)
def _(game: RecordedGame, double: bool, changes: bool) -> None:
    game.reversals += changes


@RECORDER.after(play.roll_for_rescue)
def _(game: RecordedGame, seat: int, attempt: int, face: int) -> None:
    game.rescues += face == TUTTUGO


@RECORDER.before(play.end_round)
def _(game: RecordedGame) -> None:
    most, leader = 0, NO_SEATS
    for seat in game.seats:
        if game.dd[seat] >= most:
            leader = Seats.of(seat) if game.dd[seat] > most else NO_SEATS
        most = max(most, game.dd[seat])
    if leader:
        game.lead_changes += game.leader != NO_SEATS and leader != game.leader
        game.leader = leader
    if not game.first_broke_round and game.holders != game.everyone:
        game.first_broke_round = game.length + 1


@RECORDER.after(play.begin_heads_up)
def _(game: RecordedGame, roller: int, rival: int) -> None:
    lead, held = game.dd[roller] - game.dd[rival], game.dd[roller] + game.dd[rival]
    game.richer_finalist = Seats.of(roller if lead > 0 else rival) if lead else NO_SEATS
    game.share_band = (abs(lead) * SHARE_BANDS + held - 1) // held


@RECORDER.after(hand_in)
def _(game: RecordedGame, outcome: Any) -> None:
    revived_winner = False
    for seat in game.seats:
        is_out = (seat != game.roller) & (seat != game.rival)
        outcome[len(_COLUMNS) + 2 * seat] = game.rounds_broke[seat]
        knocked_out = game.rounds_knocked_out[seat] if game.has_house_rules else 0
        outcome[len(_COLUMNS) + 2 * seat + 1] = is_out * game.heads_up_rounds + knocked_out
        revived_winner |= (seat in game.winners) & (game.rounds_broke[seat] > 0)
    heads_up = game.heads_up_rounds > 0  # a game can be cut off just as it reaches heads-up
    decided, level = heads_up and game.winners != NO_SEATS, game.richer_finalist == NO_SEATS
    richer_won = not level and game.winners == game.richer_finalist
    comeback = decided and not level and not game.winners & game.richer_finalist
    game.block.curves[game.share_band][_ENTERED] += decided and (level or richer_won or comeback)  # not if they tie
    game.block.curves[game.share_band][_RICHER_WON] += heads_up and richer_won
    if game.has_house_rules:
        game.block.curves[0][_NOBODY_BROKE] += game.winners != NO_SEATS and not game.first_broke_round
    write_columns(
        game, outcome, _COLUMNS, {"heads_up": heads_up, "comeback": comeback, "revived_winner": revived_winner}
    )
