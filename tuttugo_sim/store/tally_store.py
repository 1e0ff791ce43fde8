"""Stored tallies. A tally file holds the first N games of some work, and is named by the work's hash and N."""

import hashlib
import pickle
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..base.files import replacing
from ..measure.tally import Tally, total

TALLY_FILE = re.compile(r"(?P<key>[0-9a-f]{24})-(?P<games>\d+)\.parquet")


def tally_file_name(key: str, games: int) -> str:
    return f"{key}-{games}.parquet"


class TallyStore:
    """Tally files in memory, for results that have no folder."""

    def __init__(self) -> None:
        self.counts: defaultdict[str, set[int]] = defaultdict(set)
        self._held: dict[str, bytes] = {}

    def longest(self, key: str, most: int) -> list[Tally]:
        """The batches of the longest sound file of at most `most` games."""
        for games in sorted((games for games in self.counts.get(key, ()) if games <= most), reverse=True):
            if batches := self.read(tally_file_name(key, games)):
                return batches
        return []

    def save(self, key: str, batches: list[Tally]) -> None:
        games = sum(tally.games for tally in batches)
        self._write(tally_file_name(key, games), batches)
        self.counts[key].add(games)

    def discard(self, key: str, games: int) -> None:
        self.counts[key].discard(games)
        self._delete(tally_file_name(key, games))

    def read(self, name: str) -> list[Tally]:
        """Empty if the file is missing or damaged."""
        batches: list[Tally] = pickle.loads(self._held[name]) if name in self._held else []
        return batches

    def in_memory(self, names: Iterable[str]) -> "TallyStore":
        """A copy that can read these files, each as one batch."""
        copy = TallyStore()
        for name in set(names):
            if batches := self.read(name):
                copy._write(name, [total(batches)])
        return copy

    def _write(self, name: str, batches: list[Tally]) -> None:
        self._held[name] = pickle.dumps(batches)  # a tenth of the size; it never leaves this process

    def _delete(self, name: str) -> None:
        self._held.pop(name, None)


class ParquetTallyStore(TallyStore):
    """A file has the columns batch, name, bin (null for a sum) and total, and a checksum in its metadata."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder.absolute()
        for match in filter(None, (TALLY_FILE.fullmatch(path.name) for path in folder.glob("*.parquet"))):
            self.counts[match["key"]].add(int(match["games"]))

    def read(self, name: str) -> list[Tally]:
        import pyarrow.parquet as pq

        if not TALLY_FILE.fullmatch(name):
            return []
        try:
            with (self.folder / name).open("rb") as file:  # pyarrow would take a name with a colon for a URI
                table = pq.ParquetFile(file).read(use_threads=False)
            numbers, names, bins, totals = (table[column].to_pylist() for column in _schema().names)
            columns = numbers, names, bins, list(map(int, totals))
            if table.schema.metadata[b"checksum"].decode() != _checksum(name, columns):
                return []
        except Exception:  # damage can surface as almost any error
            return []
        batches: defaultdict[int, Tally] = defaultdict(Tally)
        for number, counter, place, amount in zip(*columns, strict=True):
            if place is None:
                batches[number].sums[counter] = amount
            else:
                batches[number].bins[counter][place] = amount
        return list(batches.values())

    def _write(self, name: str, batches: list[Tally]) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        columns = tuple(map(list, zip(*_rows(batches), strict=True)))
        schema = _schema().with_metadata({"checksum": _checksum(name, columns)})
        table = pa.Table.from_arrays(
            [pa.array(*each) for each in zip(columns, schema.types, strict=True)], schema=schema
        )
        with replacing(self.folder / name) as partial, partial.open("wb") as file:
            pq.write_table(table, file, write_statistics=False)

    def _delete(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)


def _rows(batches: list[Tally]) -> Iterator[tuple[int, str, int | None, int]]:
    for number, tally in enumerate(batches):
        yield from ((number, counter, None, total) for counter, total in tally.sums.items())
        for counter, bins in tally.bins.items():
            yield from ((number, counter, place, total) for place, total in bins.items())


def _schema() -> Any:
    import pyarrow as pa

    return pa.schema({"batch": pa.int32(), "name": pa.string(), "bin": pa.int64(), "total": pa.decimal128(38, 0)})


def _checksum(name: str, columns: tuple[list[Any], ...]) -> str:
    return hashlib.sha256(repr((name, columns)).encode()).hexdigest()
