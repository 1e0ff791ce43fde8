"""How far the games of one seed are from independent. `python benchmarks/streams.py [GAMES]`"""

import sys

import numba
import numpy as np
from numba import types

from tuttugo_sim.jit import streams
from tuttugo_sim.jit.native import native
from tuttugo_sim.jit.steps.tracing import as_native

ROUNDS, PUBLISHED = 10, 2**24
OPENINGS = {"2 rounds": (16, 2), "17 rounds": (16, 17), "2 turns": (4099, 2), "50 turns": (4099, 50)}


def drawn(ways: int, seed_key: int, game: int, position: int) -> int:
    return streams.random_below(ways, *streams.keys_of_game(seed_key, game), position)


native(drawn, lambda ways, seed_key, game, position: types.int64)(as_native(drawn))


@numba.njit
def count_openings(seed_key: int, games: int, counts: np.ndarray) -> None:
    for game in range(games):
        opening = 0
        for number in range(ROUNDS):
            opening = opening * 6 + drawn(6, seed_key, game, 16 * number)
        counts[opening] += 1


@numba.njit
def fingerprints(seed_key: int, first: int, stride: int, draws: int) -> np.ndarray:
    found = np.zeros(PUBLISHED, np.int64)
    for game in range(PUBLISHED):
        for number in range(draws):
            found[game] = found[game] * 0x2545F4914F6CDD1D + drawn(2**32, seed_key, first + game, stride * number)
    return found


def main(games: int) -> None:
    seed_key = streams.seed_key(1)
    for first in (0, PUBLISHED):
        for what, (stride, draws) in OPENINGS.items():
            ordered = np.sort(fingerprints(seed_key, first, stride, draws))
            print(f"from game {first:,}: {(ordered[1:] == ordered[:-1]).sum():,} pairs open {what} alike", flush=True)
    counts = np.zeros(6**ROUNDS, np.int32)
    count_openings(seed_key, games, counts)
    expected, freedom = games / len(counts), len(counts) - 1
    chi_square = float(np.square(counts - expected).sum()) / expected
    print(f"{games:,} games: z = {(chi_square - freedom) / (2 * freedom) ** 0.5:.1f} over the first {ROUNDS} rolls")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10**9)
