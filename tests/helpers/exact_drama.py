"""Tuttugo's drama from the solver's exact chances, along games that are drawn from its chain."""

import numpy as np

from tuttugo_sim.games.tuttugo.policies import likeliest
from tuttugo_sim.games.tuttugo.rules import TuttugoRules
from tuttugo_sim.games.tuttugo.solver.exact import win_chances
from tuttugo_sim.games.tuttugo.solver.rounds import NO_CHIP, OVER, branches, opening


def exact_drama(games, **keys):
    """The figures by metric. The die's four colours must have a face each."""
    rules = TuttugoRules.from_typed(keys)
    known = win_chances(rules, (likeliest.pinned(),) * rules.players, unit=1)
    generator = np.random.default_rng(0)
    now, playing = opening(rules).select(np.zeros(games, int)), np.arange(games)
    lengths, winners, rounds = np.zeros(games, int), np.zeros(games, int), []
    while len(playing):
        rounds.append((playing, known.by_seat(now).T))
        lengths[playing] += 1
        now = after_a_round(rules, now, generator)
        is_over = now.stage == OVER
        winners[playing[is_over]] = now.roller[is_over]
        now, playing = now.select(~is_over), playing[~is_over]
    chances = np.concatenate([each for _, each in rounds])
    upsets = 0
    for number, (playing, by_seat) in enumerate(rounds, 1):
        is_late = 3 * lengths[playing] // 4 + 1 == number
        favourites = np.isclose(by_seat[is_late], by_seat[is_late].max(axis=1, keepdims=True))
        upsets += (1 - favourites[np.arange(len(favourites)), winners[playing[is_late]]] / favourites.sum(axis=1)).sum()
    return {
        "suspense": (chances.max(axis=1) < 0.9).mean(),
        "hopeless": (chances * rules.players < 0.2).mean(),
        "late_upsets": upsets / games,
    }


def after_a_round(rules, now, generator):
    left = generator.random(len(now.stage))
    after = now.select(np.arange(len(left)))
    for branch in branches(rules, now):
        chance = branch.chance * (1 if branch.chip == NO_CHIP else rules.die.chances[0])
        is_taken = (left[branch.rows] >= 0) & (left[branch.rows] < chance)
        left[branch.rows] -= chance
        for column, values in zip(after, branch.after, strict=True):
            column[branch.rows[is_taken]] = np.broadcast_to(values, (len(is_taken), *column.shape[1:]))[is_taken]
    return after
