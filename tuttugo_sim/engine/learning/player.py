"""A learned player, as plain data."""

import io
import json
import zipfile
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Array
from ...base.limits import MOST_LOCALS
from ...jit.neurons import WIDTH
from ...plugins.window.memory import MemoryLayout
from ...plugins.window.position import FACTS, LOCALS, MOST_FACTS_OF_A_SEAT, OPTION_SIZE, POSITION_SIZE
from .encoding import INPUT, Encoding
from .network import FIRST_INPUT, new_rows


@dataclass(frozen=True, eq=False)
class Player:
    """A network, and what its inputs mean. It makes any other decision at random."""

    decisions: tuple[str, ...]  # those that it has practised
    memory: MemoryLayout  # of the house rules that it practised under
    encoding: Encoding
    weights: Array
    games: int = 0  # of practice
    why_no_more: str = ""  # why it stopped at once, if it did

    def copy(self) -> "Player":
        """With weights of its own."""
        weights = new_rows(len(self.weights) // WIDTH)
        weights[:] = self.weights
        return replace(self, weights=weights)

    def to_bytes(self) -> bytes:
        """As an .npz file, which holds no code."""
        facts = [self.decisions, self.memory, self.encoding.rows, self.games, self.why_no_more]
        arrays = {"inputs": self.encoding.inputs, "starts": self.encoding.starts, "weights": self.weights}
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:  # numpy's own writer would add the time
            for name, array in (arrays | {"facts": np.array(json.dumps(facts))}).items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, array)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Player | None":
        """The player in such a file, or None if that is damaged."""
        try:
            with np.load(io.BytesIO(content)) as stored:
                decisions, memory, rows, games, why_no_more = json.loads(str(stored["facts"]))
                encoding = Encoding(stored["inputs"].astype(INPUT), stored["starts"].astype(np.int64), int(rows))
                weights = new_rows(len(stored["weights"]) // WIDTH)
                weights[:] = stored["weights"]
            player = cls(tuple(decisions), MemoryLayout(*map(tuple, memory)), encoding, weights, games, why_no_more)
            return player if player._stays_in_bounds() else None
        except (ValueError, TypeError, KeyError, OSError, EOFError, zipfile.BadZipFile):
            return None

    def _stays_in_bounds(self) -> bool:
        """Compiled code trusts these numbers, and a result folder may come from anyone."""
        inputs, starts, rows = self.encoding
        if len(starts) != 2 * len(self.decisions) + 2 or starts[0] or starts[-1] != len(inputs):
            return False
        stretches = [(FACTS, POSITION_SIZE)]
        stretches += [(LOCALS, LOCALS + MOST_LOCALS), (0, OPTION_SIZE + MOST_FACTS_OF_A_SEAT)] * len(self.decisions)
        for (lowest, beyond), start, end in zip(stretches, starts, starts[1:], strict=False):
            places = inputs["place"][start:end]
            if not 0 <= end - start <= beyond - lowest or ((places < lowest) | (places >= beyond)).any():
                return False
        ends = inputs["row"].astype(np.int64) + inputs["knots"]
        has_knots = ((inputs["knots"] == 0) | (inputs["knots"] >= 2)) & (inputs["stretch"] >= 0)
        has_rows = ((inputs["row"] >= 0) & has_knots & (inputs["stretch"] < np.inf) & (ends < rows)).all()
        return bool(has_rows and len(self.decisions) <= rows and len(self.weights) == WIDTH * (FIRST_INPUT + rows))
