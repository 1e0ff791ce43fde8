"""Referees: each game's rules and metrics once more, as plainly as possible, to check the kernels against.

A referee shares no code with a kernel. It takes only the dice, cards and answers from a kernel's log, and works out
the game's outcome row for itself.
"""

import itertools

from house_tables import House

from tuttugo_sim.jit.streams import house_below, keys_of_game, seed_key
from tuttugo_sim.plugins.house.table import DECIDE


def count_lead_changes(positions):
    """How often one sole leader followed another, from each seat's DD or score after each round or turn."""
    leaders = [each.index(max(each)) for each in positions if each.count(max(each)) == 1]
    return sum(one != other for one, other in itertools.pairwise(leaders))


def house_for(played, house_rules, game, log):
    """The house rules as a referee plays them, with the random numbers that they had in that game of a simulation."""
    keys = keys_of_game(seed_key(played.job.seed), game)
    draws = (house_below(2**32, *keys, draw) / 2**32 for draw in itertools.count(1))
    answers = [row[3:] for row in log.events.tolist() if row[0] < 0 and row[1] == DECIDE]
    return House(house_rules, played.job.rules.players, draws, answers)


def assert_same_outcome(played, row, expected):
    """Compares every column of a finished game's row. Of an unfinished one, a referee gives only some."""
    found = dict(zip(played.columns.names, row.tolist(), strict=True))
    assert set(expected) <= set(found)
    names = found if expected["winners"] else expected
    differences = {name: (found[name], expected[name]) for name in names if found[name] != expected[name]}
    assert not differences, f"(kernel, referee): {differences}"
