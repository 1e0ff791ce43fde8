"""Counter-based random numbers: draw number `position` of game K is a hash of the seed, K and `position`.

A game's stream is three 32-bit keys. Two are hashed from the seed and K with SplitMix64. A draw mixes the position
with them through three multiplications (Wellons's triple32 constants). That needs only 32-bit arithmetic, so the
same function serves one game or a vector of them.
"""

from typing import Any

from llvmlite import ir
from numba import types

from .native import native
from .steps.lanes import current
from .steps.numbers import Number, code_of, varies
from .steps.tracing import as_native
from .steps.vectors import I64

_GAMMA = 0x9E3779B97F4A7C15
_SPLITMIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_TRIPLE32 = ((17, 0xED5AD4BB), (11, 0xAC4C1B51), (15, 0x31848BAB))
_TWO_KEY_GAMES = 2**24
_POLICY_SALT = 0x2545F491
_HOUSE_SALTS = 0x6A09E667, 0x3C6EF372


def game_key(base: Any, game: Any) -> Any:
    """64 bits for one game. It takes Python's numbers as well as a step's."""
    mixed = base + game * _GAMMA
    for shift, factor in _SPLITMIX:
        mixed = (mixed ^ mixed >> shift & (1 << 64 - shift) - 1) * factor
    return mixed


def seed_key(seed: int) -> int:
    """The seed is hashed first, so that seed 2 is not seed 1 shifted by a game. Signed, as numba mixes signs badly."""
    key: int = game_key(game_key(seed, 1), 2)
    return (key + 2**63) % 2**64 - 2**63


def keys_of_game(seed_key: Any, game: Any) -> tuple[Any, Any, Any]:
    """With two keys, some games draw alike. The third parts them, but is 0 for the games that have been published."""
    key = game_key(seed_key, game)
    return key, key >> 32, (game >= _TWO_KEY_GAMES) * (game * _GAMMA >> 32)


def random_below(ways: Any, key: Any, other_key: Any, third_key: Any, position: Any) -> Any:
    """A number from 0 to `ways` - 1. No outcome's chance is off by more than 2^-32."""
    mixed = key + position
    for (shift, factor), before, after in zip(_TRIPLE32, (0, third_key, 0), (other_key, 0, 0), strict=True):
        mixed = ((mixed ^ mixed >> shift & (1 << 32 - shift) - 1) + before) * factor + after
    if not varies(mixed):
        return (mixed & 2**32 - 1) * ways >> 32 & 2**32 - 1
    lanes = current.get()
    builder, wide = lanes.builder, ir.VectorType(I64, lanes.width)
    product = builder.mul(builder.zext(mixed.code, wide), builder.zext(code_of(ways, True), wide))
    found = Number(builder.trunc(builder.lshr(product, lanes.broadcast(I64(32))), lanes.vector))
    lanes.cut_pass()  # the hash is a long chain, which the next vector's can overlap
    return found


def policy_below(ways: Any, key: Any, other_key: Any, third_key: Any, position: Any) -> Any:
    """Likewise from the game's second stream, so that a policy's whims never move the dice."""
    return random_below(ways, other_key, key ^ _POLICY_SALT, third_key, position)


def house_below(ways: Any, key: Any, other_key: Any, third_key: Any, position: Any) -> Any:
    """Likewise from its third, which is the house rules'."""
    return random_below(ways, key ^ _HOUSE_SALTS[0], other_key ^ _HOUSE_SALTS[1], third_key, position)


native(policy_below, lambda ways, key, other_key, third_key, position: types.int64)(as_native(policy_below))
