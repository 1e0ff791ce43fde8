"""Dive: a game with a deck."""

import tuttugo_sim as ts

SHARK = 0  # the kind of card in place 0 of the deck. One in any other place is worth that many pearls


class Dive(ts.Game):
    """Draw pearls until you come up or meet a second shark. The most pearls after the last round win."""

    cards = ts.key([4, 5, 4, 3], "sharks, and cards of 1, 2 and 3 pearls", low=0, high=20)
    rounds = ts.key(5, "dives for each player", low=1, high=50)
    keeps_half = ts.key(False, "a bitten diver keeps half", ruling=True)

    pearls = ts.score("pearls brought up")
    deck = ts.row(4, "cards left")
    in_hand = ts.field("pearls in this dive")
    sharks = ts.field("sharks met in this dive")
    bites = ts.count("dives lost to a shark")

    def play_turn(self):
        self.deck[:] = self.cards
        self.in_hand = self.sharks = 0
        while sum(self.deck) > 0:
            card = self.draw(self.deck)
            self.in_hand += card
            self.sharks += card == SHARK
            if self.sharks == 2:
                self.say("A second shark!")
                self.bites += 1
                self.in_hand = self.in_hand // 2 if self.keeps_half else 0
                break
            if self.sharks == 1 and self.ask(self.seat, "come_up"):
                break
        self.pearls[self.seat] += self.in_hand
        if self.turn == self.rounds * self.players:
            self.finish()


@Dive.policy("come_up")
def by_the_odds(view):
    """Comes up when the next card would lose more than it gains, on average."""
    gain = sum([pearls * left for pearls, left in enumerate(view.deck)])
    return view.in_hand * view.deck[SHARK] >= gain


@Dive.policy("come_up")
def content_with(view, pearls=5):
    """Comes up with so many pearls."""
    return view.in_hand >= pearls
