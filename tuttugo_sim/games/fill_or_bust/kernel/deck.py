"""The deck in play. A pile is all its cards of one kind.

For each pile, a game counts the cards left in it and in all before it. Several counts share one number, so that a draw
can look at them together. Each count has a field of bits, whose top bit it never needs.
"""

from ....jit.steps import pick, step
from .game import Game, next_random_number, piles


@step
def shuffle(game: Game) -> None:
    """Puts every card back into the deck."""
    game.cards_left = game.tables.cards_in_deck
    for place in range(len(game.deck)):
        game.deck[place] = game.tables.deck[place]


@step
def draw_card(game: Game) -> None:
    """Draws evenly from the cards left, which is the same as shuffling them. The last card starts the deck again."""
    take_card(game, next_random_number(game, game.cards_left))


@step
def take_card(game: Game, drawn: int) -> None:
    """Takes the card that has so many before it, when those left are in the order of their piles."""
    tables = game.tables
    top_bit = tables.count_bits - 1
    is_taken = game.rules.draw == "deck"
    game.cards_left -= is_taken
    is_empty = game.cards_left == 0
    if is_empty:
        game.cards_left = tables.cards_in_deck

    to_top = ((1 << top_bit) - 1 - drawn) * tables.ones  # takes the counts that are above `drawn` to their top bits
    above = 0
    for place in range(len(game.deck)):
        are_above = ((game.deck[place] + to_top) >> top_bit) & tables.ones
        above += are_above
        game.deck[place] = tables.deck[place] if is_empty else game.deck[place] - (are_above & (tables.ones * is_taken))
    piles_above = ((above * tables.ones) >> (32 - tables.count_bits)) & 63  # the product's top field has their sum
    game.card_traits = pick(tables.cards[0], piles(game) - piles_above)  # row 0 has the traits


@step
def cards_in(game: Game, first: int, beyond: int) -> int:
    """The cards left in the piles from `first` up to `beyond`."""
    return _cards_before(game, beyond) - _cards_before(game, first)


@step
def _cards_before(game: Game, pile: int) -> int:
    bits = game.tables.count_bits
    first_bit = max(pile - 1, 0) * bits
    count: int = (game.deck[first_bit >> 5] >> (first_bit & 31)) & ((1 << bits) - 1)
    return count if pile else 0
