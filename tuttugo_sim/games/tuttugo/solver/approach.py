"""The rounds from a position that no game reaches, up to those whose chances are known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....jit.compiling import Array
from .chain import is_among
from .markov import SolvedChain
from .positions import OVER


@dataclass(frozen=True)
class Approach(SolvedChain):
    known_keys: Array
    known_wins: Array

    @cached_property
    def over(self) -> Array:
        return np.asarray(is_among(self.chain.keys, self.known_keys) | (self.chain.positions.stage == OVER), float)

    @cached_property
    def won(self) -> Array:
        known = self.known_wins.take(np.searchsorted(self.known_keys, self.chain.keys), axis=1, mode="clip")
        return np.where(is_among(self.chain.keys, self.known_keys), known, super().won.reshape(known.shape)).ravel()
