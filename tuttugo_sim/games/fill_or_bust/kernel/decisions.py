"""Puts each choice to the player: the designer's function if there is one, and otherwise the seat's plan."""

from ....engine.block import IllegalAnswer, is_given
from ....jit.compiling import inlined
from ....jit.lanes import steps
from ....plugins.policy_calls import ask
from ..scoring import MOST_KEEPS
from ..tactics import DECLINES_VENGEANCE, ROW_SHIFT, extra_risk
from .setup import entry_number, place_of
from .state import Game


@inlined
def _show_position(game: Game) -> None:
    state, position = game.state, game.position
    position.turn, position.card, position.best_rival = state.length, state.card, state.best_rival
    position.turn_points, position.dice_left = state.turn_points, state.dice_left
    position.finish_line, position.keeps = state.finish_line, 0


@inlined
def _yes_or_no(answer: int) -> bool:
    if answer & ~1:
        raise IllegalAnswer("it must be True or False")
    return answer == 1


@inlined
def _entry(game: Game) -> int:
    setup, state = game.setup, game.state
    if not is_given(setup.looks_up):
        return 0
    place = place_of(game.rules, state.seat, state.score, state.best_rival, state.phase, state.turn_points)
    return int(setup.entries[entry_number(setup.pages, place)])


@inlined
def choose_keep(game: Game, toss: int) -> int:
    """The packed keep, or 0 for a BUST."""
    setup, rules = game.setup, game.rules
    if is_given(setup.asks) and rules.keep[game.state.seat, 0] and setup.keep_all[toss]:
        return _ask_for_keep(game, toss)
    if not (is_given(setup.looks_up) and rules.has_tables):
        return int(setup.keep_all[toss])
    kind = setup.class_of[toss]
    choice = setup.rows[(_entry(game) >> ROW_SHIFT) * rules.classes + kind]
    return int(setup.keeps[int(kind) * MOST_KEEPS + choice])


@inlined
def _ask_for_keep(game: Game, toss: int) -> int:
    position, dice = game.position, game.state.dice_left
    keeps = game.setup.keeps[int(game.setup.class_of[toss]) * MOST_KEEPS :]
    _show_position(game)
    while keeps[position.keeps]:
        position.keep_points[position.keeps] = keeps[position.keeps] >> 3
        position.keep_dice[position.keeps] = dice - (keeps[position.keeps] & 7)
        position.keeps += 1
    faces = toss - game.rules.first_toss[dice]
    for die in range(6):
        faces, position.toss[die] = faces // 6, faces % 6 + 1
    choice = ask(game.rules.keep, game.state.seat, position)
    if not 0 <= choice < position.keeps:
        raise IllegalAnswer("it must be a place in view.keep_points")
    return int(keeps[choice])


@inlined
def _has_enough(game: Game) -> bool:
    rules, state = game.rules, game.state
    limit = rules.stop_at[state.seat * 8 + state.dice_left]
    if not is_given(game.setup.looks_up):
        return bool(state.turn_points >= limit)
    if rules.worth_rows[state.seat, 1] and not state.dice_left:
        return _deck_is_against(game)
    limit += extra_risk(rules.daring[state.seat], state.score, state.best_rival)
    return bool((state.turn_points >= limit) | (_entry(game) >> state.dice_left & 1 != 0))


@inlined
def wants_to_stop(game: Game) -> bool:
    """In mid-dice, or after a FILL, when no dice are left."""
    rules, state = game.rules, game.state
    if is_given(game.setup.asks) and rules.stop[state.seat, 0]:
        _show_position(game)
        return _yes_or_no(ask(rules.stop, state.seat, game.position))
    enough = _has_enough(game)
    banked = state.score + state.turn_points
    would_win = (banked >= state.finish_line) & (banked > state.best_rival)
    return bool(would_win | enough & (state.best_rival < state.finish_line))


@inlined
def _deck_is_against(game: Game) -> bool:
    """Whether the cards left make another draw worth less than the turn points."""
    rules, seat, deck = game.rules, game.state.seat, game.position.deck
    start, rows = rules.worth_rows[seat, 0], rules.worth_rows[seat, 1]
    gains = game.setup.card_worth[start + min(steps(game.state.turn_points, rules.inverse[seat]), rows - 1)]
    gain = deck[0] * gains[0]
    for kind in range(1, rules.kinds):
        gain += (deck[kind] - deck[kind - 1]) * gains[kind]
    return bool(gain <= 0)


@inlined
def plays_vengeance(game: Game) -> bool:
    if is_given(game.setup.asks) and game.rules.vengeance[game.state.seat, 0]:
        _show_position(game)
        return _yes_or_no(ask(game.rules.vengeance, game.state.seat, game.position))
    return not _entry(game) & DECLINES_VENGEANCE
