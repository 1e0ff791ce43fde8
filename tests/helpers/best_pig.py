"""Best play at the example Pig, for two players."""

from pathlib import Path

import numpy as np

from tuttugo_sim.plugins.files import run_file


def best_holds(goal):
    """By own score, the other's and the turn's points: whether holding wins more often. By value iteration."""
    mine, theirs, at_risk = np.ogrid[:goal, :goal, :goal]
    chance = np.ones((goal, goal, goal + 6))
    is_open = mine + at_risk < goal
    for _ in range(200):
        handed_over = 1 - chance[:, :, 0].T
        rolling = (handed_over[:, :, None] + sum(chance[:, :, face : goal + face] for face in range(2, 7))) / 6
        holding = handed_over[np.minimum(mine + at_risk, goal - 1), theirs]
        chance[:, :, :goal] = np.where(is_open, np.maximum(rolling, np.where(at_risk > 0, holding, 0)), 1)
    return holding > rolling


def best_pig():
    """The policy."""
    holds = best_holds(100)

    @run_file(Path(__file__).parents[2] / "examples" / "pig.py")["Pig"].policy("hold")
    def best_play(view):
        return holds[view.score[view.seat], view.score[3 - view.seat], view.at_risk]

    return best_play
