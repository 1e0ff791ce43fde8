"""Records what the metrics need to know of a game, by watching the steps of `play.py`."""

from typing import Any

from ....base.fields import adjusted, count, field, per_seat
from ....engine.kernel.moments import call_house_rules
from ....engine.kernel.recording import column, column_names, record_leader, write_outcome
from ....engine.kernel.seats import NO_SEATS, Seats
from ....engine.kernel.spectating import note_part, show_turn
from ....jit.steps import Watcher, add_with_squares, rarely, step
from ....measure.columns import Columns
from ..metrics import CURVE_STEPS, SHARE_BANDS
from ..rules import TUTTUGO, TuttugoRules
from . import house, play
from .game import Game, InTurn

# A curve is a total over games, with an entry for each step along it. The four that are added to at once come first,
# where they lie in one cache line.
CURVES = (
    *("paid", "paid_squares", "pot", "pot_squares", "running"),  # by heads-up round
    *("entered", "richer_won"),  # by band of the richer finalist's share of DD
    *("called", "called_squares", "too_large"),  # by heads-up round, under house rules only
    *("housed", "nobody_broke"),  # counts of games, likewise. The first is of those that had a heads-up round
)
_PAID, _RUNNING = 0, 4
_ENTERED, _RICHER_WON, _CALLED, _CALLED_SQUARES, _TOO_LARGE, _HOUSED, _NOBODY_BROKE = range(5, len(CURVES))
_MOST_SQUARED = 2**21  # more DD than the keys allow. A block's squares of it add up within 64 bits

RECORDER = Watcher()


def columns(rules: TuttugoRules) -> Columns:
    """What an outcome row holds."""
    names = column_names(RecordedGame, rules)
    return Columns(names, (("ante_capped", "heads_up_rounds"),), curves=CURVES, curve_steps=CURVE_STEPS)


class RecordedGame(Game):
    """A game with the columns of its outcome row, in their order, and the running counts behind them."""

    lead_changes = count("times that the sole leader changed")

    @column("heads_up")
    def reached_heads_up(self) -> bool:
        """A game can be cut off just as it reaches heads-up, and that does not count."""
        return self.heads_up_rounds > 0

    heads_up_rounds = count("rounds in heads-up")

    @column()
    def comeback(self) -> bool:
        """Whether the poorer finalist won."""
        is_decided = self.heads_up_rounds > 0 and self.winners != NO_SEATS
        return is_decided and self.richer_finalist != NO_SEATS and not self.winners & self.richer_finalist

    peak_ante = count("the highest ante called")
    peak_ante_paid = count("the highest ante paid")
    ante_capped = count("antes not paid in full")
    largest_pot = count("the largest pot")
    first_broke_round = count("the first round that ended with someone broke")
    steals = count("Ts rolled by broke rollers")
    rescues = count("rescue rolls that came up T")
    reversals = count("changes of direction")

    @column()
    def revived_winner(self) -> bool:
        """Whether a winner had begun a round broke."""
        revived = False
        for seat in self.seats:
            revived |= (seat in self.winners) & (self.rounds_broke[seat] > 0)
        return revived

    @column()
    def from_box(self) -> int:
        """The most DD that house rules had brought into the game at any time."""
        return self.most_from_the_box

    def ticks(self) -> int:
        """The time at a real table, in the steps of the game's clock."""
        return self.length

    rounds_broke = adjusted(per_seat("table rounds begun broke"), is_column=True)

    @column()
    def rounds_out(self, seat: int) -> int:
        """The rounds that the seat watched."""
        missed_heads_up = (seat != self.roller) & (seat != self.rival)
        knocked_out = self.rounds_knocked_out[seat] if self.has_house_rules else 0
        return missed_heads_up * self.heads_up_rounds + knocked_out

    rounds_knocked_out = adjusted(
        per_seat("table rounds"), length=lambda game: game.rules.players if game.has_house_rules else 0
    )
    leader = field("the last sole leader", Seats)
    richer_finalist = field("as heads-up began. It is empty if they were level", Seats)
    share_band = field("of that finalist's share of the DD in hand")


@RECORDER.before(play.play_round)
def _show_round(game: RecordedGame) -> None:
    show_turn(game, game.roller)
    note_part(game, Seats.of(game.roller))


@RECORDER.after(house.before_round)
def _count_rounds_broke(game: RecordedGame) -> None:
    if not game.heads_up:
        for seat in game.seats:
            if seat in game.out:
                game.rounds_knocked_out[seat] += 1
            else:
                game.rounds_broke[seat] += game.dd[seat] == 0


@RECORDER.after(call_house_rules)
def _note_pot_after_house_rules(game: RecordedGame, moment: int) -> None:
    if game.has_house_rules:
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
    totals[_RUNNING] += 1
    add_with_squares(totals, _PAID, paid, pot)
    if game.has_house_rules:
        totals[_CALLED] += called
        totals[_CALLED_SQUARES] += called * called
        if max(called, pot) == _MOST_SQUARED:
            totals[_TOO_LARGE] += 1


@RECORDER.after(play.pay_for_chips)
def _note_payments(game: RecordedGame, pickers: InTurn, price: int) -> None:
    note_part(game, Seats.of(pickers.first, pickers.second, pickers.third))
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
    note_part(game, Seats.of(seat))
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
    band = 0
    for boundary in range(SHARE_BANDS):  # dividing is slower
        band += abs(lead) * SHARE_BANDS > boundary * held
    game.share_band = band


@RECORDER.after(write_outcome)
def _add_to_totals(game: RecordedGame, outcome: Any) -> None:
    is_decided = game.heads_up_rounds > 0 and game.winners != NO_SEATS
    is_level = game.richer_finalist == NO_SEATS
    richer_won = is_decided and game.winners == game.richer_finalist
    game.block.curves[game.share_band][_ENTERED] += is_decided and (is_level or richer_won or game.comeback())  # no tie
    game.block.curves[game.share_band][_RICHER_WON] += richer_won
    if game.has_house_rules:
        game.block.curves[0][_HOUSED] += game.heads_up_rounds > 0
        game.block.curves[0][_NOBODY_BROKE] += game.winners != NO_SEATS and not game.first_broke_round
