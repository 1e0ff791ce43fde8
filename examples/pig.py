"""Pig: the smallest game that has a real decision."""

import tuttugo_sim as ts


class Pig(ts.Game):
    """Roll until you hold or roll a 1. The first to the goal wins."""

    goal = ts.key(100, "points that win", low=1, high=1000)
    score = ts.score("points banked")
    at_risk = ts.field("points in this turn")
    busts = ts.count("turns lost to a 1")

    def play_turn(self):
        self.at_risk = 0
        while (face := self.roll(6)) != 1:
            self.at_risk += face
            if self.score[self.seat] + self.at_risk >= self.goal or self.ask(self.seat, "hold"):
                self.score[self.seat] += self.at_risk
                if self.score[self.seat] >= self.goal:
                    self.finish()
                return
        self.busts += 1


@Pig.policy("hold")
def hold_at(view, points=20):
    """Holds once the turn has so many points."""
    return view.at_risk >= points
