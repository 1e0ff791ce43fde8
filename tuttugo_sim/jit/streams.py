"""Counter-based random numbers: draw number `position` of game K is a hash of the seed, K and `position`.

A game's stream is three 32-bit keys. Two are hashed from the seed and K with SplitMix64. A draw mixes the position
with them through three multiplications (Wellons's triple32 constants). That needs only 32-bit arithmetic, so the
same function serves one game or a vector of them.
"""

from typing import Any

from .steps.machine.lanes import current
from .steps.machine.numbers import Number, code_of, varies

_GAMMA = 0x9E3779B97F4A7C15  # SplitMix64's step
_SPLITMIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))  # each round's shift and factor
_LOW_HALF = 2**32 - 1
_TWO_KEY_GAMES = 2**24  # games before this one have 0 as their third key
_POLICY_SALT = 0x2545F491
_HOUSE_SALTS = 0x6A09E667, 0x3C6EF372


def _xor_shift(number: Any, shift: int, bits: int) -> Any:
    """`number ^ (number >> shift)` as for an unsigned number of so many bits. Any higher bits are left as noise."""
    return number ^ ((number >> shift) & ((1 << (bits - shift)) - 1))


def game_key(base: Any, game: Any) -> Any:
    """64 bits for one game. It takes Python's numbers as well as a step's."""
    mixed = base + game * _GAMMA
    for shift, factor in _SPLITMIX:
        mixed = _xor_shift(mixed, shift, 64) * factor
    return mixed


def seed_key(seed: int) -> int:
    """The hash of a seed that its games' keys start from, so that seed 2 is not seed 1 shifted by a game.

    It is signed, because numba mixes signed and unsigned numbers badly.
    """
    key: int = game_key(game_key(seed, 1), 2)
    return (key + 2**63) % 2**64 - 2**63


def keys_of_game(seed_key: Any, game: Any) -> tuple[Any, Any, Any]:
    """The three keys of a game's stream. Only their low 32 bits count.

    With two keys, some games draw alike. The third parts them, but is 0 for the games that have been published.
    """
    key = game_key(seed_key, game)
    third_key = (game >= _TWO_KEY_GAMES) * ((game * _GAMMA) >> 32)
    return key, key >> 32, third_key


def random_below(ways: Any, key: Any, other_key: Any, third_key: Any, position: Any) -> Any:
    """A number from 0 to `ways` - 1. No outcome's chance is off by more than 2^-32."""
    mixed = _xor_shift(key + position, 17, 32) * 0xED5AD4BB + other_key
    mixed = (_xor_shift(mixed, 11, 32) + third_key) * 0xAC4C1B51
    mixed = _xor_shift(mixed, 15, 32) * 0x31848BAB
    # The result is the high half of the 64-bit product of the hash and `ways`.
    if not varies(mixed):
        return (((mixed & _LOW_HALF) * ways) >> 32) & _LOW_HALF
    if isinstance(ways, int) and ways == 2**32:  # the top bit of the result is then the lane's sign
        return mixed
    return Number(current.get().high_halves(mixed.code, code_of(ways, True)))


def policy_below(ways: Any, key: Any, other_key: Any, third_key: Any, position: Any) -> Any:
    """Likewise from the game's second stream, so that a policy's random choices never move the dice."""
    return random_below(ways, other_key, key ^ _POLICY_SALT, third_key, position)


def house_below(ways: Any, key: Any, other_key: Any, third_key: Any, position: Any) -> Any:
    """Likewise from its third, which is the house rules'."""
    return random_below(ways, key ^ _HOUSE_SALTS[0], other_key ^ _HOUSE_SALTS[1], third_key, position)
