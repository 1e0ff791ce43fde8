"""What a Fill or Bust policy sees."""

from collections.abc import Iterator

from ...engine.definition.words import Facts, FactWords
from ...jit.steps import rarely, step
from ...plugins.policy import PolicyInterface
from ...plugins.window.arrays import Numbers
from ...plugins.window.window import BaseView
from .card_names import code_in_play, name_code
from .cards import BONUS, DOUBLE_TROUBLE, FILL, MUST_BUST, NO_DICE, VENGEANCE
from .kernel.card_rows import CardRow
from .kernel.deck import cards_in
from .kernel.game import AFTER_TOSS, AFTER_TURN, Game, Keep, Offer, finish_line, is_called, piles, score_of
from .rules import FillOrBustRules
from .scoring import MOST_KEEPS
from .scoring.patterns import MOST_DICE


class View(BaseView):
    """A game of Fill or Bust, as a player decides."""

    _GAME = Game
    _VARIETY = "fill_or_bust"
    _coded = staticmethod(name_code)
    _coded_in_play = staticmethod(code_in_play)
    _game: Game

    goal: int

    @property
    def active(self) -> int:
        """The seat whose turn it is. In a house rule's decision, `seat` may be another."""
        return self._game.seat + 1

    @property
    def turn_points(self) -> int:
        """What stopping would bank, an earned bonus included."""
        return 0 if self._is_asked_in(AFTER_TURN) else self._game.turn_points

    @property
    def score(self) -> int:
        """That of the seat that decides."""
        game = self._game
        score = game.score
        if rarely(game.decider != game.seat):
            score = game.scores[game.decider]
        return score

    @property
    def best_rival(self) -> int:
        """The highest other score."""
        game = self._game
        best = game.best_rival
        if rarely(game.decider != game.seat):
            best = game.score
            for seat in game.seats:
                if seat != game.decider:
                    best = max(best, score_of(game, seat))
        return best

    def _is_asked_in(self, moment: int) -> bool:
        """Whether this is a house rule's decision at that moment."""
        return self._game.option_count > 0 and bool(self._window.moment == moment)

    def _printed_option_count(self) -> int:
        return self._game.keeps_on_offer or 2

    @property
    def turn(self) -> int:
        """From 1, counted over all players."""
        return self._game.length + 1

    @property
    def scores(self) -> Numbers:
        """Every seat's score, seat 1 first."""
        return self._each(lambda seat: score_of(self._game, seat), self._game.rules.players)

    @property
    def would_win(self) -> bool:
        """Whether stopping reaches the goal and beats every rival."""
        total = self.score + self.turn_points * (self.seat == self.active)
        return (total >= finish_line(self._game)) & (total > self.best_rival)

    @property
    def must_chase(self) -> bool:
        """Whether stopping leaves a rival at the goal unbeaten."""
        return (not self.would_win) & (self.best_rival >= finish_line(self._game))

    # The dice.

    @property
    def filled(self) -> bool:
        """Whether the choice is to draw again or not."""
        return self._game.dice == 0

    @property
    def dice_left(self) -> int:
        """The dice that would be tossed next: all the game's after a FILL. In a keep, the dice just tossed."""
        return self._game.dice or self._game.rules.dice

    @property
    def toss(self) -> Numbers:
        """In a keep, and in a decision in after_toss: the faces."""
        game = self._game
        is_tossed = game.keeps_on_offer > 0 or self._is_asked_in(AFTER_TOSS)
        return self._numbers(game.tables.faces[game.toss], game.dice if is_tossed else 0)

    @property
    def keep_points(self) -> Numbers:
        """In a keep: the points of each keep on offer. Keep 0 is keeping all."""
        return self._each(lambda choice: _points_of_keep(self._game, choice), self._game.keeps_on_offer)

    @property
    def keep_dice(self) -> Numbers:
        """In a keep: how many dice each sets aside."""
        return self._each(lambda choice: _dice_of_keep(self._game, choice), self._game.keeps_on_offer)

    # The cards.

    @property
    def card(self) -> int:
        """The sort in play: BONUS, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE or OWN. Before the first it is -1."""
        game = self._game
        return int(game.tables.sorts[game.pile]) if game.tosses_and_draws else -1

    @property
    def bonus(self) -> int:
        """What a FILL adds under this card."""
        return self._game.card.bonus if self._game.tosses_and_draws else 0

    def card_is(self, name: str) -> bool:
        """Whether the card in play is that one: an own card's name, "bonus", "bonus_400", "no_dice" and so on."""
        game = self._game
        return is_called(game, game.pile if game.tosses_and_draws else -1, self._coded(name))

    @property
    def cards_left(self) -> int:
        """Own cards too."""
        return self._game.cards_left

    @property
    def undrawn(self) -> tuple[int, int, int, int, int, int]:
        """The cards left, by NO_DICE, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE and BONUS."""
        left = self._undrawn
        return left(NO_DICE), left(FILL), left(MUST_BUST), left(VENGEANCE), left(DOUBLE_TROUBLE), left(BONUS)

    def _undrawn(self, sort: int) -> int:
        first_piles = self._game.tables.first_piles
        return cards_in(self._game, first_piles[sort], first_piles[sort + 1])

    def undrawn_of(self, name: str) -> int:
        """How many cards of that name are left in the deck."""
        game = self._game
        code = self._coded(name)
        return sum(cards_in(game, pile, pile + 1) * is_called(game, pile, code) for pile in range(piles(game)))

    @property
    def undrawn_bonus_points(self) -> int:
        """The values of the Bonus cards left, added up."""
        game = self._game
        bonus_piles = range(game.tables.first_piles[BONUS], game.tables.first_piles[BONUS + 1])
        # A card's traits begin with its pile.
        return sum(cards_in(game, pile, pile + 1) * CardRow(game.tables.cards, pile).bonus for pile in bonus_piles)

    # What the learner sees.

    def _facts(self) -> Iterator[int]:
        game = self._game
        yield self.turn_points
        yield game.dice
        yield game.kind_of_card if game.tosses_and_draws else -1
        yield self.bonus
        yield game.fills_made
        yield game.has_kept
        yield game.has_banked
        yield self._seats_on(game.seat)
        yield self.would_win
        yield self.must_chase
        yield game.last_turn - game.length if game.last_turn else 0
        yield self.cards_left
        for sort in (NO_DICE, FILL, MUST_BUST, VENGEANCE, DOUBLE_TROUBLE):
            yield self._undrawn(sort)
        is_tossed = self._is_asked_in(AFTER_TOSS)
        yield Keep(game.tables.keep_all[game.toss]).points if is_tossed else 0
        for place in range(MOST_DICE):
            yield game.tables.faces[game.toss][place] if is_tossed else 0

    def _facts_of_seat(self, seat: int) -> tuple[int, int]:
        return score_of(self._game, seat), self._game.streaks[seat]

    def _facts_of_option(self, place: int) -> tuple[int, int]:
        game = self._game
        if not game.keeps_on_offer:
            return 0, 0
        return _points_of_keep(game, place), game.dice - _dice_of_keep(game, place)


def facts(rules: FillOrBustRules) -> Facts:
    """The words for what `View._facts` and `View._facts_of_seat` give."""
    unspoken = FactWords()
    of_position = (
        FactWords("the turn's total"),
        FactWords("the number of dice left", adds_to_score=False),
        FactWords(clauses={kind: f"the card is {card.title}" for kind, card in enumerate(rules.card_table)}),
        FactWords("the card's bonus", adds_to_score=False),
        FactWords("the number of FILLs under this card", adds_to_score=False),
        unspoken,
        unspoken,
        FactWords(clauses={0: "it is your turn"}),
        FactWords(clauses={0: "stopping would not win", 1: "stopping would win"}),
        FactWords(clauses={0: "no rival is past the goal", 1: "a rival past the goal is still ahead"}),
        *[unspoken] * 7,  # the closing phase, and what is left in the deck
        FactWords("this toss's score", adds_to_score=False),
        *[unspoken] * MOST_DICE,
    )
    return Facts(of_position, (FactWords("score"), FactWords("run of blank turns")))


def _keep(game: Game, choice: int) -> Keep:
    return Keep(game.tables.keeps[Offer(game.tables.offers[game.toss]).toss_class * MOST_KEEPS + choice])


@step
def _points_of_keep(game: Game, choice: int) -> int:
    return _keep(game, choice).points if game.card.dice_score and game.card.task != "straight" else 0


@step
def _dice_of_keep(game: Game, choice: int) -> int:
    if game.card.task == "straight":
        return game.keeps_on_offer - choice
    return game.dice - _keep(game, choice).dice_left


DECISIONS = {"stop": "ask", "keep": "choose", "play_card": "ask"}
INTERFACE = PolicyInterface("fill-or-bust", DECISIONS, View, synonyms={"vengeance": "play_card"})
