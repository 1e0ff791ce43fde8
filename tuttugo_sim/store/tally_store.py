"""Stored tallies. A tally file holds the first N games of some work, and is named by the work's key and N."""

import hashlib
import io
import pickle
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..measure.tally import Tally, total
from .bundles import Bundled

TALLY_FILE = re.compile(r"(?P<key>[0-9a-f]{24})-(?P<games>\d+)\.parquet")
_MOST_LOOSE = 500  # while the work goes on
_MOST_FILES = 16  # once it is done


def tally_file_name(key: str, games: int) -> str:
    """The name of the file with the first `games` games of the work that has this key."""
    return f"{key}-{games}.parquet"


class TallyStore:
    """Tally files in memory, for results that have no folder."""

    def __init__(self) -> None:
        self._games: defaultdict[str, set[int]] = defaultdict(set)  # by key: the games in each of its files
        self._files: dict[str, bytes] = {}

    def longest(self, key: str, most: int) -> list[Tally]:
        """The batches of the longest intact file of at most `most` games. Empty if there is none."""
        fitting = [games for games in self._games.get(key, ()) if games <= most]
        for games in sorted(fitting, reverse=True):
            batches = self.read(tally_file_name(key, games))
            if batches:
                return batches
        return []

    def save(self, key: str, batches: list[Tally]) -> None:
        """Stores the first games of some work."""
        games = sum(tally.games for tally in batches)
        self._write(tally_file_name(key, games), batches)
        self._games[key].add(games)

    def delete(self, name: str) -> None:
        """Deletes a file if there is one, such as a checkpoint that a later one has replaced."""
        self._files.pop(name, None)

    def tidy(self) -> None:
        """Leaves only a few files, once the work is done."""

    def read(self, name: str) -> list[Tally]:
        """A file's batches. Empty if it is missing or damaged."""
        if name not in self._files:
            return []
        batches: list[Tally] = pickle.loads(self._files[name])
        return batches

    def in_memory(self, names: Iterable[str]) -> "TallyStore":
        """A copy that can read these files, each as one batch."""
        copy = TallyStore()
        for name in set(names):
            batches = self.read(name)
            if batches:
                copy._write(name, [total(batches)])
        return copy

    def _write(self, name: str, batches: list[Tally]) -> None:
        self._files[name] = pickle.dumps(batches)  # a tenth of the size; it never leaves this process


class ParquetTallyStore(TallyStore):
    """Tally files in a folder. Each has the columns batch, name, bin (null for a sum) and total, and a checksum."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.files = Bundled(folder.absolute(), "*.parquet")
        self.files.loose = set(filter(TALLY_FILE.fullmatch, self.files.loose))  # any others are the designer's
        for name in self.files.names:
            match = TALLY_FILE.fullmatch(name)
            if match:
                self._games[match["key"]].add(int(match["games"]))

    def read(self, name: str) -> list[Tally]:
        import pyarrow.parquet as pq

        if not TALLY_FILE.fullmatch(name):
            return []
        try:
            table = pq.ParquetFile(io.BytesIO(self.files.read(name))).read(use_threads=False)
            batch_numbers, counters, bins, totals = table.to_pydict().values()
            columns = batch_numbers, counters, bins, list(map(int, totals))
            if table.schema.metadata[b"checksum"].decode() != _checksum(name, columns):
                return []
        except Exception:  # damage can surface as almost any error
            return []
        batches: defaultdict[int, Tally] = defaultdict(Tally)
        for batch, counter, bin_number, amount in zip(*columns, strict=True):
            if bin_number is None:
                batches[batch].sums[counter] = amount
            else:
                batches[batch].bins[counter][bin_number] = amount
        return list(batches.values())

    def _write(self, name: str, batches: list[Tally]) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        columns = tuple(map(list, zip(*_rows(batches), strict=True)))
        types = {"batch": pa.int32(), "name": pa.string(), "bin": pa.int64(), "total": pa.decimal256(76, 0)}
        table = pa.table(list(columns), schema=pa.schema(types, {"checksum": _checksum(name, columns)}))
        file = io.BytesIO()
        pq.write_table(table, file, write_statistics=False)
        if len(self.files.loose) >= _MOST_LOOSE:
            self.files.bundle(self.files.loose)
        self.files.write(name, file.getvalue())

    def tidy(self) -> None:
        if self.files.places > _MOST_FILES:
            self.files.bundle_all()

    def delete(self, name: str) -> None:
        self.files.delete(self.files.loose & {name})


def _rows(batches: list[Tally]) -> Iterator[tuple[int, str, int | None, int]]:
    for batch, tally in enumerate(batches):
        for counter, amount in tally.sums.items():
            yield batch, counter, None, amount
        for counter, bins in tally.bins.items():
            for bin_number, amount in bins.items():
                yield batch, counter, bin_number, amount


def _checksum(name: str, columns: tuple[list[Any], ...]) -> str:
    """It covers the file's name too, so that a file under another's name is not taken for it."""
    return hashlib.sha256(repr((name, columns)).encode()).hexdigest()
