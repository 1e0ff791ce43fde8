"""Records what the metrics need to know of a game, by watching the steps of `play.py`."""

from typing import Any

from ....engine.kernel.recording import record_leader, write_columns, write_outcome
from ....engine.kernel.seats import NO_SEATS, Seats
from ....jit.steps import Counts, Watcher, counts, out_of_reach, rounded_quotient, step
from ....measure.columns import CORE_COLUMNS, Columns
from ..cards import MOST_KINDS, VENGEANCE
from ..metrics import BANDS, TURN_BANDS
from ..rules import FillOrBustRules
from . import choices, play
from .game import Game, draw_card, piles, toss_dice

_COLUMNS = (
    *CORE_COLUMNS,
    *("lead_changes", "comeback", "margin", "points", "tosses", "cards", "fills", "ticks"),
    *("redraw_choices", "redraws", "vengeance_played", "vengeance_landed"),
)
_BY_CARD = ("draws", "filled", "banked", "lost")
_DRAWS, _FILLED, _BANKED, _LOST = range(4)

RECORDER = Watcher()


def columns(rules: FillOrBustRules) -> Columns:
    """What an outcome row holds: the named columns, turns by band, four for each kind of card, and the scores."""
    cards = [card.name for card in rules.card_table]
    scores = [f"score_{seat}" for seat in range(1, rules.players + 1)]
    by_card = [f"{card}_{column}" for card in cards for column in _BY_CARD]
    return Columns(
        (*_COLUMNS, *BANDS, *by_card, *scores),
        pairs=(
            ("redraws", "redraw_choices"),
            *((column, "length") for column in ("points", *BANDS)),
            *((f"{card}_{column}", f"{card}_draws") for card in cards for column in _BY_CARD[1:]),
        ),
        histograms=(*CORE_COLUMNS, "ticks"),
    )


class RecordedGame(Game):
    """A game with the running counts behind its outcome row."""

    lead_changes: int
    leader: Seats  # the last sole one
    behind: Seats  # those who trailed when a turn first ended with someone halfway to the goal
    tosses: int
    fills: int
    redraw_choices: int
    redraws: int
    vengeance_played: int
    bands: Counts = counts(len(BANDS), lambda game: len(BANDS))  # turns, by the points that they banked
    by_card: Counts = counts(MOST_KINDS, piles, len(_BY_CARD))  # by pile
    bound: int  # no count or sum here is larger
    streak_penalties: int

    # What this toss adds to its card.
    drew: bool
    filled: bool
    banked: int
    lost: int

    @property
    @step
    def may_overflow(self) -> bool:
        """Whether the next toss could take the points, or any count, past 32 bits."""
        return max(abs(self.score), self.turn_points, self.bound) >= self.setup.most_points


@RECORDER.before(play.advance)
def _begin_toss(game: RecordedGame) -> None:
    game.drew = game.filled = False
    game.banked = game.lost = 0


@RECORDER.after(play.advance)
def _count_toss_for_its_card(game: RecordedGame) -> None:
    game.bound += abs(game.banked) + game.lost + 1
    game.by_card.add(game.pile, game.drew, game.filled, game.banked, game.lost)
    if not game.in_turn or game.cut_off:
        banked = min(game.banked_in_turn, TURN_BANDS * game.setup.band)
        nearest = rounded_quotient(banked, game.setup.per_band)
        rounded_up = nearest + (nearest * game.setup.band < banked)
        game.bands.add(rounded_up, 1)


@RECORDER.after(draw_card)
def _note_draw(game: RecordedGame) -> None:
    game.drew = True


@RECORDER.after(play.take_up_card)
def _count_vengeance(game: RecordedGame) -> None:
    game.vengeance_played += game.pile == game.setup.pile_of[VENGEANCE] and game.dice > 0


@RECORDER.after(toss_dice)
def _count_toss(game: RecordedGame, toss: int) -> None:
    game.tosses += 1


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
def _margin(game: RecordedGame) -> int:
    """The sole winner's lead over the runner-up, or 0. It is negative if a card won the game from behind."""
    winner = runner_up = -out_of_reach()
    for seat in game.seats:
        if seat in game.winners:
            winner = game.scores[seat]
        else:
            runner_up = max(runner_up, game.scores[seat])
    return winner - runner_up if len(game.winners) == 1 else 0


@step
def _total_of(game: RecordedGame, kind: int, column: int) -> int:
    """One of the counts by card, for a kind that the deck may lack."""
    pile = game.setup.pile_of[kind]
    return game.by_card.get(max(pile, 0), column) * (pile >= 0)  # type: ignore[no-any-return]


@RECORDER.after(write_outcome)
def _write_row(game: RecordedGame, outcome: Any) -> None:
    cards = 0
    points = -game.streak_penalties
    for pile in range(len(game.by_card)):
        cards += game.by_card.get(pile, _DRAWS)
        points += game.by_card.get(pile, _BANKED)
    kinds = len(game.setup.pile_of)
    first_card = len(_COLUMNS) + len(BANDS)
    for kind in range(kinds):
        for column in range(len(_BY_CARD)):
            outcome[first_card + kind * len(_BY_CARD) + column] = _total_of(game, kind, column)
    first_score = first_card + kinds * len(_BY_CARD)
    for seat in game.seats:
        outcome[first_score + seat] = game.scores[seat]
    if game.cut_off:  # perhaps in mid-turn
        outcome[first_score + game.seat] = game.score
    for band in range(len(BANDS)):
        outcome[len(_COLUMNS) + band] = game.bands.get(band)
    per_turn, per_card, per_toss = game.setup.ticks[0], game.setup.ticks[1], game.setup.ticks[2]
    # The columns that are not named here are the game's fields of the same names.
    write_columns(
        game,
        outcome,
        _COLUMNS,
        comeback=(game.winners & game.behind) != NO_SEATS,
        margin=_margin(game),
        points=points,
        cards=cards,
        ticks=per_turn * game.length + per_card * cards + per_toss * game.tosses,
        vengeance_landed=_total_of(game, VENGEANCE, _FILLED),
    )
