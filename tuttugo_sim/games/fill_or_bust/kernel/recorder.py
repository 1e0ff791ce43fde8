"""Records what the metrics need to know of a game, by watching the steps of `play.py`."""

from typing import Any

from ....base.fields import adjusted, count, field, row
from ....engine.kernel.recording import column, column_names, first_further_column, record_leader, write_outcome
from ....engine.kernel.seats import Seats
from ....engine.kernel.spectating import note_part, show_turn
from ....jit.steps import Watcher, counts, out_of_reach, pool_size, step
from ....measure.columns import CORE_COLUMNS, Columns
from ..cards import MOST_KINDS, VENGEANCE
from ..metrics import BANDS
from ..rules import FillOrBustRules
from . import choices, house, play
from .deck import draw_card
from .game import Game, piles, toss_dice

_BY_CARD = ("draws", "filled", "banked", "lost")
_DRAWS, _FILLED, _BANKED, _LOST = range(4)

RECORDER = Watcher()


def columns(rules: FillOrBustRules) -> Columns:
    """What an outcome row holds: the declared columns, turns by band, four for each kind of card, and the scores."""
    cards = [card.name for card in rules.card_table]
    by_card = [f"{card}_{name}" for card in cards for name in _BY_CARD]
    return Columns(
        column_names(RecordedGame, rules, (*BANDS, *by_card)),
        pairs=(
            ("redraws", "redraw_choices"),
            *((name, "length") for name in ("points", *BANDS)),
            *((f"{card}_{name}", f"{card}_draws") for card in cards for name in _BY_CARD[1:]),
        ),
        histograms=(*CORE_COLUMNS, "ticks"),
    )


class RecordedGame(Game):
    """A game with the columns of its outcome row, in their order, and the running counts behind them."""

    lead_changes = count("times that the sole leader changed")

    @column()
    def comeback(self) -> bool:
        """Whether a winner was behind at the halfway mark."""
        return bool(self.winners & self.behind)

    @column()
    def margin(self) -> int:
        """The sole winner's lead over the runner-up, or 0. It is negative if a card won the game from behind."""
        winner = runner_up = -out_of_reach()
        for seat in self.seats:
            if seat in self.winners:
                winner = self.scores[seat]
            else:
                runner_up = max(runner_up, self.scores[seat])
        return winner - runner_up if len(self.winners) == 1 else 0

    @column()
    def points(self) -> int:
        """The points banked, less any penalties."""
        return _total_of_all(self, _BANKED) - self.streak_penalties

    tosses = count("tosses")

    @column()
    def cards(self) -> int:
        """The cards drawn."""
        return _total_of_all(self, _DRAWS)

    fills = count("FILLs")

    @column()
    def ticks(self) -> int:
        """The time at a real table, in the steps of the game's clock."""
        per_turn, per_card, per_toss = self.tables.ticks[0], self.tables.ticks[1], self.tables.ticks[2]
        return per_turn * self.length + per_card * self.cards() + per_toss * self.tosses  # type: ignore[no-any-return]

    redraw_choices = count("FILLs after which the player could stop with points at risk")
    redraws = count("those after which they drew again")
    vengeance_played = count("Vengeance cards played")

    @column()
    def vengeance_landed(self) -> int:
        """Those that succeeded."""
        return _total_of(self, VENGEANCE, _FILLED)

    leader = field("the last sole leader", Seats)
    behind = field("those who trailed when a turn first ended with someone halfway to the goal", Seats)
    turns_above = row(len(BANDS) // 2, "by band, in half a number each: the turns that banked more points than it has")
    by_card = adjusted(counts(MOST_KINDS, "by pile"), length=piles)
    bound = field("no count or sum here is larger")
    streak_penalties = field("the points that those have cost")

    # What this toss adds to its card.
    drew = field("whether it was drawn", bool)
    filled = field("whether it succeeded", bool)
    banked = field("the points banked")
    lost = field("the points lost")

    @property
    @step
    def may_overflow(self) -> bool:
        """Whether the next toss could take the points, or any count, past 32 bits."""
        is_band_full = _turns_above(self, 0) >= 2**15
        return max(abs(self.score), self.turn_points, self.bound) >= self.tables.most_in_a_lane or is_band_full


@RECORDER.after(play.advance)
def _count_toss_for_card_and_band(game: RecordedGame) -> None:
    banked_in_turn = game.banked_in_turn if not game.in_turn or game.cut_off else 0
    for band in range(len(BANDS) - 1):
        if banked_in_turn > band * game.tables.band:
            game.turns_above[band // 2] += 1 << band % 2 * _half()
    game.bound += abs(game.banked) + game.lost + 1
    drew, filled, banked, lost = game.drew, game.filled, game.banked, game.lost
    game.drew = game.filled = False
    game.banked = game.lost = 0
    game.by_card.add(game.pile, drew, filled, banked, lost)


def _half() -> int:
    """The bits in half a number."""
    return 16 if pool_size() > 1 else 32


@step
def _turns_above(game: RecordedGame, band: int) -> int:
    return (game.turns_above[band // 2] >> band % 2 * _half()) & ((1 << _half()) - 1)


@RECORDER.after(play.begin_turn)
def _show_turn(game: RecordedGame) -> None:
    show_turn(game, game.seat)


@RECORDER.after(choices.plays_card)
def _note_choice_of_card(game: RecordedGame, plays: bool) -> None:
    note_part(game, Seats.of(game.seat))


@RECORDER.after(draw_card)
def _note_draw(game: RecordedGame) -> None:
    game.drew = True


@RECORDER.after(play.take_up_card)
def _count_vengeance(game: RecordedGame) -> None:
    game.vengeance_played += game.pile == game.tables.pile_of[VENGEANCE] and game.dice > 0


@RECORDER.after(toss_dice)
def _count_toss(game: RecordedGame, toss: int) -> None:
    note_part(game, Seats.of(game.seat))
    game.tosses += 1


@RECORDER.after(house.after_toss)
def _count_rerolls(game: RecordedGame, toss: int, final_toss: int) -> None:
    if game.has_house_rules:
        game.tosses += game.rerolls
        game.bound += game.rerolls


@RECORDER.after(play.fill)
def _count_fill(game: RecordedGame) -> None:
    """A card counts as filled when it succeeds or, if it never can, at its first FILL."""
    game.fills += game.card.has_tosses
    game.filled = game.fills_made == game.card.fills


@RECORDER.after(play.pay_for_streak)
def _count_streak_penalty(game: RecordedGame, points: int) -> None:
    game.streak_penalties += points
    game.bound += points


@RECORDER.after(choices.wants_to_stop)
def _count_redraw(game: RecordedGame, stops: bool) -> None:
    note_part(game, Seats.of(game.seat))
    if game.dice == 0 and game.turn_points > 0:
        game.redraw_choices += 1
        game.redraws += not stops


@RECORDER.before(play.bank)
def _note_banked(game: RecordedGame, points: int) -> None:
    game.banked += points


@RECORDER.before(play.lose_turn_points)
def _note_lost(game: RecordedGame) -> None:
    game.lost += game.turn_points


@RECORDER.after(play.end_turn)
def _note_standings(game: RecordedGame) -> None:
    leaders = play.leaders(game)
    if len(leaders) == 1:
        record_leader(game, leaders)
    if not game.behind and 2 * max(game.score, game.best_rival) >= game.rules.goal:
        game.behind = Seats(~leaders.bits)


@step
def _total_of_all(game: RecordedGame, counter: int) -> int:
    """One of the counts by card, over the whole deck."""
    total = 0
    for pile in range(len(game.by_card)):
        total += game.by_card.get(pile, counter)
    return total


@step
def _total_of(game: RecordedGame, kind: int, counter: int) -> int:
    """One of the counts by card, for a kind that the deck may lack."""
    pile = game.tables.pile_of[kind]
    return game.by_card.get(max(pile, 0), counter) * (pile >= 0)  # type: ignore[no-any-return]


@RECORDER.after(write_outcome)
def _write_further_columns(game: RecordedGame, outcome: Any) -> None:
    first_band = first_further_column(RecordedGame)
    turns = game.length  # those in this band or a higher one
    for band in range(len(BANDS) - 1):
        outcome[first_band + band] = turns - _turns_above(game, band)
        turns = _turns_above(game, band)
    outcome[first_band + len(BANDS) - 1] = turns
    first_card = first_band + len(BANDS)
    for kind in range(len(game.tables.pile_of)):
        for counter in range(len(_BY_CARD)):
            outcome[first_card + kind * len(_BY_CARD) + counter] = _total_of(game, kind, counter)
    if game.cut_off:  # perhaps in mid-turn
        game.scores[game.seat] = game.score
