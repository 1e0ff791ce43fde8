"""An own game with no decisions, which so needs no learner."""

import tuttugo_sim as ts


class Race(ts.Game):
    goal = ts.key(60, "spaces to the finish", low=1)
    place = ts.score("spaces moved")
    sixes = ts.count("sixes")

    def play_turn(self):
        face = self.roll(6)
        self.place[self.seat] += face
        self.sixes += face == 6
        if self.place[self.seat] >= self.goal:
            self.finish()
