"""Counter-based random numbers: draw number `position` of game K is a hash of the seed, K and `position`.

A game's stream is two 32-bit keys, hashed from the seed and K with SplitMix64. A draw mixes the position
with both keys through three multiplications (Wellons's triple32 constants). That needs only 32-bit
arithmetic, so the same function serves one game or a vector of them.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from .compiling import inlined
from .lane_types import I32, Call, lanes_or_number, native
from .lanes import Lanes

_GAMMA = 0x9E3779B97F4A7C15
_SPLITMIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
_TRIPLE32 = ((17, 0xED5AD4BB), (11, 0xAC4C1B51), (15, 0x31848BAB))
_POLICY_SALT = 0x2545F491
_LOW = 2**32 - 1
_I64 = ir.IntType(64)


def game_key(base: int, game: int) -> int:
    """64 bits for one game, as a signed number because numba mixes signs badly."""
    mixed = (int(base) + int(game) * _GAMMA) % 2**64
    for shift, factor in _SPLITMIX:
        mixed = (mixed ^ mixed >> shift) * factor % 2**64
    mixed ^= mixed >> 31
    return mixed - (mixed >> 63 << 64)


@native(game_key, lambda base, game: types.int64)
def _game_key(call: Call) -> Any:
    builder = call.builder
    mixed = builder.add(call.number(0), builder.mul(call.number(1), _I64(_GAMMA)))
    for shift, factor in _SPLITMIX:
        mixed = builder.mul(builder.xor(mixed, builder.lshr(mixed, _I64(shift))), _I64(factor))
    return builder.xor(mixed, builder.lshr(mixed, _I64(31)))


def seed_key(seed: int) -> int:
    """The seed is hashed first, so that seed 2 is not seed 1 shifted by a game."""
    return game_key(game_key(seed, 1), 2)


def draw(key: Lanes, other_key: Lanes, position: Lanes) -> Lanes:
    """32 random bits. Only the low 32 bits of each argument count."""
    mixed = _low_bits(key) + _low_bits(position) & _LOW
    for round_number, (shift, factor) in enumerate(_TRIPLE32):
        mixed = (mixed ^ mixed >> shift) * factor + (0 if round_number else _low_bits(other_key)) & _LOW
    return mixed.astype(np.int64)


def _low_bits(number: Lanes) -> Lanes:
    return np.asarray(number).astype(np.uint64) & _LOW


def _words(call: Call) -> list[Any]:
    places = range(len(call.arguments))
    return [call.vector(place) if call.width else call.number(place, types.int32) for place in places]


@native(draw, lambda key, other_key, position: lanes_or_number(key, other_key, position))
def _draw(call: Call) -> Any:
    builder, (key, other_key, position) = call.builder, _words(call)
    mixed = builder.add(key, position)
    for round_number, (shift, factor) in enumerate(_TRIPLE32):
        folded = builder.xor(mixed, builder.lshr(mixed, call.constant(I32(shift))))
        mixed = builder.mul(folded, call.constant(I32(factor)))
        mixed = mixed if round_number else builder.add(mixed, other_key)
    return mixed if call.width else builder.zext(mixed, _I64)


def below(drawn: Lanes, ways: Lanes) -> Lanes:
    """A draw as a number from 0 to `ways` - 1. No outcome's chance is off by more than 2^-32."""
    return (_low_bits(drawn) * _low_bits(ways) >> 32).astype(np.int64)


@native(below, lambda drawn, ways: lanes_or_number(drawn, ways))
def _below(call: Call) -> Any:
    builder, wide = call.builder, ir.VectorType(_I64, call.width) if call.width else _I64
    drawn, ways = (builder.zext(word, wide) for word in _words(call))
    scaled = builder.lshr(builder.mul(drawn, ways), call.constant(_I64(32)))
    return builder.trunc(scaled, ir.VectorType(I32, call.width)) if call.width else scaled


@inlined
def policy_draw(key: Lanes, other_key: Lanes, position: Lanes) -> Lanes:
    """A draw from the game's second stream, so that a policy's whims never move the dice."""
    return draw(other_key, key ^ _POLICY_SALT, position)
