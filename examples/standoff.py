"""Standoff: a game with elimination and a choice of victim."""

import tuttugo_sim as ts


class Standoff(ts.Game):
    """Pick a rival and roll: a high roll costs them a life. The last one standing wins."""

    players = ts.key(3, "how many play", low=2, high=8)
    starting_lives = ts.key(3, "lives to start with", low=1, high=20)
    hits_from = ts.key(4, "the lowest roll that hits", low=1, high=6)

    lives = ts.score("lives left")
    misses = ts.count("shots that miss")

    def set_up(self):
        for seat in self.seats:
            self.lives[seat] = self.starting_lives

    def play_turn(self):
        rivals = [seat for seat in self.seats if seat != self.seat and not self.is_out(seat)]
        victim = self.choose_seat(self.seat, "victim", rivals)
        if self.roll(6) < self.hits_from:
            self.misses += 1
            return
        self.lives[victim] -= 1
        if self.lives[victim] == 0:
            self.knock_out(victim)


@Standoff.policy("victim")
def strongest(view):
    """Shoots at the rival with most lives. In a tie, that is the first in seat order."""
    return max(view.options, key=lambda seat: view.lives[seat])


@Standoff.policy("victim")
def weakest(view):
    """Shoots at the rival with fewest lives."""
    return min(view.options, key=lambda seat: view.lives[seat])
