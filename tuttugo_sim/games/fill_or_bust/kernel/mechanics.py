"""The rules of Fill or Bust, one function per step. This is the definition of the game."""

from ....engine.block import note
from ....jit.compiling import inlined
from ....jit.lanes import WIDTH, bits, count, lane_numbers, load, store, where
from ....jit.memory import rarely
from ....jit.streams import below
from ..rules import BONUS, DOUBLE_TROUBLE, EQUAL_TURNS, FIRST_TO_GOAL, MUST_BUST, NO_DICE, ROUNDS, VENGEANCE
from ..tactics import FIRST_DOUBLE_PHASE, SECOND_DOUBLE_PHASE
from .decisions import choose_keep, plays_vengeance, wants_to_stop
from .setup import LONGEST_TURN
from .state import (
    BANK,
    BANKED,
    CLOSING,
    DECLINE,
    DOCK,
    DRAW,
    DRAWS,
    FILLED,
    FILLS,
    KEEP,
    LOSE,
    LOST,
    SHUFFLE,
    TOSS,
    Game,
    credit_card,
    first_luck_of_next_turn,
    luck,
)

BUSTED, STOPPED, FILLED_UP = range(3)


@inlined
def shuffle(game: Game) -> None:
    game.state.cards_left = game.rules.deck_size
    store(game.position.deck, load(game.rules.deck))
    store(game.position.deck[WIDTH:], load(game.rules.deck[WIDTH:]))


@inlined
def card_at(game: Game, place: int) -> int:
    """The deck is kept as running totals by kind, so the kind is the number of totals up to `place`."""
    card = count(bits(load(game.position.deck) <= place))
    return card + count(bits(load(game.position.deck[WIDTH:]) <= place)) if rarely(game.rules.kinds > WIDTH) else card


@inlined
def take_from_deck(game: Game, card: int) -> None:
    deck, removed = game.position.deck, 1 - game.rules.independent
    store(deck, load(deck) - where(lane_numbers() >= card, removed, 0))
    if rarely(game.rules.kinds > WIDTH):
        store(deck[WIDTH:], load(deck[WIDTH:]) - where(lane_numbers() >= card - WIDTH, removed, 0))
    game.state.cards_left -= removed


@inlined
def foresee_card(game: Game) -> None:
    """The card that opens the next turn, unless the deck changes first. Knowing it early saves waiting for it."""
    game.state.opening_card = card_at(game, below(first_luck_of_next_turn(game), game.state.cards_left))


@inlined
def draw_card(game: Game) -> int:
    """Drawing evenly from the cards left is the same as shuffling them first."""
    rules, state = game.rules, game.state
    if state.draws:
        card = card_at(game, luck(game, state.cards_left))
    else:
        card, state.draws = state.opening_card, 1
    take_from_deck(game, card)
    state.card, state.phase, state.dice_left = card, rules.phase_of[card], 6
    credit_card(game, DRAWS, 1)
    note(game.log, DRAW, state.seat, card, state.turn_points, 0)
    if rarely(not state.cards_left):
        note(game.log, SHUFFLE, state.seat, 0, 0, 0)
        shuffle(game)
    foresee_card(game)
    return int(card)


@inlined
def toss_dice(game: Game) -> int:
    rules, state = game.rules, game.state
    toss = rules.first_toss[state.dice_left] + luck(game, rules.ways[state.dice_left])
    game.outcome.tosses += 1
    note(game.log, TOSS, state.seat, toss, state.dice_left, 0)
    return int(toss)


@inlined
def set_aside(game: Game, keep: int) -> None:
    state = game.state
    state.turn_points, state.dice_left = state.turn_points + (keep >> 3), keep & 7
    note(game.log, KEEP, state.seat, keep >> 3, state.dice_left, state.turn_points)


@inlined
def toss_for_fill(game: Game, may_stop: bool) -> int:
    while True:
        keep = choose_keep(game, toss_dice(game))
        if not keep:
            return BUSTED
        set_aside(game, keep)
        if not game.state.dice_left:
            game.outcome.fills += 1
            return FILLED_UP
        if may_stop and wants_to_stop(game):
            return STOPPED


@inlined
def set_score(game: Game, score: int) -> None:
    game.state.score = game.position.scores[game.state.seat] = score


@inlined
def bank(game: Game, points: int) -> None:
    """Negative points are a Must Bust penalty."""
    state = game.state
    points = max(points, -state.score)
    set_score(game, state.score + points)
    state.banked, state.net, state.turn_points = state.banked + max(points, 0), state.net + points, 0
    credit_card(game, BANKED, points)
    note(game.log, BANK, state.seat, points, state.score, 0)


@inlined
def lose_turn_points(game: Game) -> None:
    credit_card(game, LOST, game.state.turn_points)
    note(game.log, LOSE, game.state.seat, game.state.turn_points, 0, 0)
    game.state.turn_points = 0


@inlined
def play_must_bust(game: Game) -> None:
    rules, state = game.rules, game.state
    carried, fills = state.turn_points, 0
    while state.draws < LONGEST_TURN:
        keep = game.setup.keep_all[toss_dice(game)]
        if not keep:
            break
        set_aside(game, keep)
        fills += state.dice_left == 0
        state.dice_left = where(state.dice_left == 0, 6, state.dice_left)
    game.outcome.fills += fills
    credit_card(game, FILLS, fills > 0)
    if rules.must_bust_risks_carry and state.turn_points == carried:
        lose_turn_points(game)
    else:
        bank(game, -state.turn_points if rules.must_bust_penalty else state.turn_points)


@inlined
def take_vengeance(game: Game) -> None:
    """No score has changed since the card was drawn, so the leaders are those on `best_rival`."""
    rules, state, scores = game.rules, game.state, game.position.scores
    lead, state.best_rival = state.best_rival, 0
    for seat in range(rules.players):
        if scores[seat] == lead and (seat != state.seat or rules.vengeance_hits_drawer):
            scores[seat] = max(lead - rules.vengeance_penalty, 0)
            note(game.log, DOCK, seat, lead - scores[seat], scores[seat], 0)
        if seat != state.seat:
            state.best_rival = max(state.best_rival, scores[seat])
    state.score = scores[state.seat]
    game.outcome.vengeance_landed += 1


@inlined
def toss_under_card(game: Game, card: int) -> int:
    state = game.state
    while True:
        result = toss_for_fill(game, card >= BONUS)
        if result != FILLED_UP or state.phase != FIRST_DOUBLE_PHASE:
            return result
        state.phase, state.dice_left = SECOND_DOUBLE_PHASE, 6


@inlined
def reward_fill(game: Game, card: int) -> None:
    state = game.state
    state.turn_points += state.turn_points if card == DOUBLE_TROUBLE else game.rules.fill_values[card]
    credit_card(game, FILLS, 1)
    note(game.log, FILLED, state.seat, card, state.turn_points, 0)
    if card == VENGEANCE:
        take_vengeance(game)
    if card == VENGEANCE or card == DOUBLE_TROUBLE:  # noqa: SIM109
        bank(game, state.turn_points)


@inlined
def draws_again(game: Game) -> bool:
    state = game.state
    if game.rules.ending == FIRST_TO_GOAL and state.score >= game.rules.goal:
        return False
    again = not wants_to_stop(game)
    game.outcome.redraw_choices += state.turn_points > 0
    game.outcome.redraws += again & (state.turn_points > 0)
    return again


@inlined
def play_turn(game: Game) -> None:
    state = game.state
    while state.draws < LONGEST_TURN:
        card = draw_card(game)
        if card == NO_DICE:
            return lose_turn_points(game)
        if card == MUST_BUST:
            return play_must_bust(game)
        if card == VENGEANCE:
            if state.score > state.best_rival or not plays_vengeance(game):
                note(game.log, DECLINE, state.seat, state.score > state.best_rival, 0, 0)
                continue
            game.outcome.vengeance_played += 1
        result = toss_under_card(game, card)
        if result == BUSTED:
            return lose_turn_points(game)
        if result == FILLED_UP:
            reward_fill(game, card)
        if result == STOPPED or not draws_again(game):
            return bank(game, state.turn_points)
    return None


@inlined
def game_is_over(game: Game, highest: int) -> bool:
    """Judged at the end of a turn. `last_turn` is 0 until a closing phase has fixed it."""
    rules, state = game.rules, game.state
    if rules.ending == FIRST_TO_GOAL:
        return bool(highest >= rules.goal)
    if rules.ending != ROUNDS and (highest >= rules.goal) != (state.last_turn != 0):
        others = rules.players - 1 - (state.seat if rules.ending == EQUAL_TURNS else 0)
        state.last_turn = state.length + others if highest >= rules.goal else 0
        note(game.log, CLOSING, state.seat, state.last_turn, 0, 0)
    return bool(state.length == state.last_turn)
