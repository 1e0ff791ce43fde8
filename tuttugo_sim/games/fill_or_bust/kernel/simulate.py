"""Plays whole games by the mechanics, and writes down what the metrics need."""

from collections.abc import Sequence

from ....engine.block import Block, Simulator, heed_stop, is_given, note
from ....engine.lane_pool import covers
from ....jit.compiling import Array, inlined, kernel, layout
from ....jit.lanes import count, least, most, where
from ....jit.memory import fields_of, local
from ....jit.streams import game_key
from ....measure.columns import CORE_COLUMNS, Columns
from ....plugins.policy import Policy
from ....plugins.policy_calls import begin_game
from ..rules import FillOrBustRules
from ..tactics import Tactics
from . import mechanics
from .in_lanes import COVERED, GROUP, play_in_lanes
from .setup import LONGEST_TURN, TURN_BANDS, Setup, finish_line, lay_out
from .state import CARD_COLUMNS, DRAWS, END, LUCK, SCORE, STATE, TURN, Game, prepare_luck

_COLUMNS = (
    *CORE_COLUMNS,
    *("lead_changes", "comeback", "margin", "points", "tosses", "cards", "fills", "ticks"),
    *("redraw_choices", "redraws", "vengeance_played", "vengeance_landed"),
)
OUTCOME = layout(" ".join(_COLUMNS))
BANDS = ("blank_turns", *(f"turns_in_band_{band}" for band in range(1, TURN_BANDS + 1)))
_FIRST_BAND, _FIRST_CARD = len(_COLUMNS), len(_COLUMNS) + len(BANDS)


def card_column(kind: int, column: str) -> str:
    special = ("no_dice", "fill", "must_bust", "vengeance", "double_trouble")
    return f"{special[kind] if kind < len(special) else f'bonus_{kind - len(special) + 1}'}_{column}"


def simulator(rules: FillOrBustRules, seats: Sequence[Policy], plans: Sequence[Tactics | None]) -> Simulator:
    kinds = range(len(rules.deck))
    table_shaped = all(plan and plan.card_worth is None for plan in plans)
    return Simulator(
        lay_out(rules, seats, plans),
        play_games,
        Columns(
            (*_COLUMNS, *BANDS, *(card_column(kind, column) for kind in kinds for column in CARD_COLUMNS)),
            pairs=(
                ("redraws", "redraw_choices"),
                *((column, "length") for column in ("points", *BANDS)),
                *(
                    (card_column(kind, column), card_column(kind, "draws"))
                    for kind in kinds
                    for column in CARD_COLUMNS[1:]
                ),
            ),
            histograms=(*CORE_COLUMNS, "ticks"),
        ),
        play_in_lanes=play_in_lanes if table_shaped and covers(COVERED, rules) else None,
        lane_group=GROUP,
    )


@kernel
def play_games(setup: Setup, block: Block) -> None:
    rules, position = setup.rules, block.position[0]
    position.players, position.goal, position.kinds = rules.players, rules.goal, rules.kinds
    for kind in range(rules.kinds):
        position.fill_values[kind] = rules.fill_values[kind]
    for number in range(len(block.outcomes)):
        row = block.outcomes[number]
        outcome, luck = fields_of(row, OUTCOME), local(LUCK).numbers
        game = Game(setup, rules, local(STATE), outcome, row[_FIRST_CARD:], position, luck, block.log)
        game.state.key = game_key(block.seed_key, block.first + number)
        begin_game(position, block.first + number, game.state.key)
        play_game(game, block.stop, row[_FIRST_BAND:])


@inlined
def play_game(game: Game, stop: Array, bands: Array) -> None:
    rules, state, outcome, scores = game.rules, game.state, game.outcome, game.position.scores
    for seat in range(rules.players):
        scores[seat] = rules.head_start[seat]
    mechanics.shuffle(game)
    prepare_luck(game, 1)
    mechanics.foresee_card(game)
    state.last_turn = rules.last_turn
    highest, second, leaders = standings(game)
    while state.length < rules.max_length:
        heed_stop(stop, state.length)
        begin_turn(game, highest, second)
        mechanics.play_turn(game)
        if state.draws >= LONGEST_TURN:
            break
        if state.banked | state.net or state.length == 1:
            highest, second, leaders = standings(game)
            watch_turn(game, bands, highest, leaders)
        note_scores(game)
        if mechanics.game_is_over(game, highest):
            outcome.winners, outcome.margin = leaders, highest - second
            break
        state.seat = where(state.seat + 1 == rules.players, 0, state.seat + 1)

    for kind in range(rules.kinds):
        outcome.cards += game.by_card[kind * len(CARD_COLUMNS) + DRAWS]
    bands[0] = state.length
    for band in range(1, TURN_BANDS + 1):
        bands[0] -= bands[band]
    outcome.length, outcome.comeback = state.length, outcome.winners & state.behind != 0
    outcome.ticks = rules.ticks[0] * state.length + rules.ticks[1] * outcome.cards + rules.ticks[2] * outcome.tosses
    note(game.log, END, 0, outcome.winners, state.length, 0)


@inlined
def begin_turn(game: Game, highest: int, second: int) -> None:
    state = game.state
    state.length += 1
    prepare_luck(game, state.length + 1)
    state.score = game.position.scores[state.seat]
    state.best_rival = where(state.score == highest, second, highest)
    state.finish_line = finish_line(game.rules, state.length)
    state.draws = state.banked = state.net = 0
    note(game.log, TURN, state.seat, state.length, state.score, 0)


@inlined
def standings(game: Game) -> tuple[int, int, int]:
    """The two highest scores, and the seats on the highest."""
    highest = second = leaders = 0
    for seat in range(game.rules.players):
        score = game.position.scores[seat]
        leaders = where(score > highest, 0, leaders) | where(score >= highest, 1 << seat, 0)
        highest, second = most(highest, score), most(second, least(highest, score))
    return highest, second, leaders


@inlined
def watch_turn(game: Game, bands: Array, highest: int, leaders: int) -> None:
    rules, state, outcome = game.rules, game.state, game.outcome
    outcome.points += state.net
    bands[(least(state.banked, TURN_BANDS * rules.band) + rules.band - 1) * rules.band_inverse >> 48] += 1
    leader = where(count(leaders) == 1, leaders, state.leader)
    outcome.lead_changes += (leader != state.leader) & (state.leader != 0)
    state.leader = leader
    state.behind = where((state.behind == 0) & (2 * highest >= rules.goal), ~leaders, state.behind)


@inlined
def note_scores(game: Game) -> None:
    if is_given(game.log):
        for seat in range(game.rules.players):
            note(game.log, SCORE, seat, game.position.scores[seat], 0, 0)
