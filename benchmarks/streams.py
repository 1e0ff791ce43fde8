"""How far the games of one seed are from independent. `python benchmarks/streams.py [GAMES]`"""

import sys

import numpy as np

from tuttugo_sim.jit import streams

ROUNDS, PUBLISHED = 10, 2**24
SEED_KEY = streams.seed_key(1) % 2**64
AT_A_TIME = 2**13  # games, which fit in the processor's cache
OPENINGS = {"2 rounds": (16, 2), "17 rounds": (16, 17), "2 turns": (4099, 2), "50 turns": (4099, 50)}


def openings(games: range, ways: int, stride: int, draws: int, base: int) -> np.ndarray:
    """For each game, its first draws as the digits of one number, of which 64 bits are kept."""
    found = []
    for first in games[::AT_A_TIME]:
        numbers = np.arange(first, min(first + AT_A_TIME, games.stop), dtype=np.uint64)
        keys = [key.astype(np.uint64) for key in streams.keys_of_game(SEED_KEY, numbers)]
        opening = np.zeros_like(numbers)
        for draw in range(draws):
            opening = opening * base + streams.random_below(ways, *keys, stride * draw)
        found.append(opening)
    return np.concatenate(found)


def main(games: int) -> None:
    for first in (0, PUBLISHED):
        for what, (stride, draws) in OPENINGS.items():
            ordered = np.sort(openings(range(first, first + PUBLISHED), 2**32, stride, draws, 0x2545F4914F6CDD1D))
            print(f"from game {first:,}: {(ordered[1:] == ordered[:-1]).sum():,} pairs open {what} alike", flush=True)
    counts = np.zeros(6**ROUNDS, np.int32)
    for first in range(0, games, PUBLISHED):
        np.add.at(counts, openings(range(first, min(first + PUBLISHED, games)), 6, 16, ROUNDS, 6), np.int32(1))
    expected, freedom = games / len(counts), len(counts) - 1
    chi_square = float(np.square(counts - expected).sum()) / expected
    print(f"{games:,} games: z = {(chi_square - freedom) / (2 * freedom) ** 0.5:.1f} over the first {ROUNDS} rolls")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10**9)
