"""A folder of many small files, which are gathered into zip files so that it never has more than a few."""

import uuid
import zipfile
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ..base.files import replacing

_BUNDLES = "bundle-*.zip"
_DAMAGE = (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile)


class Bundled:
    """The files of a folder that fit a pattern, wherever each lies. A loose file wins over a bundled one."""

    def __init__(self, folder: Path, pattern: str) -> None:
        self.folder = folder
        self.loose = {path.name for path in folder.glob(pattern) if path.is_file()}
        self._bundle_of: dict[str, Path] = {}
        for bundle in folder.glob(_BUNDLES):
            with suppress(*_DAMAGE):
                self._bundle_of |= dict.fromkeys(_index_of(bundle), bundle)

    @property
    def names(self) -> set[str]:
        """Those of all the files."""
        return self.loose | set(self._bundle_of)

    @property
    def places(self) -> int:
        """How many files the folder itself has for them."""
        return len(self.loose) + len(set(self._bundle_of.values()))

    def read(self, name: str) -> bytes:
        """A file's content. It is empty if the file is missing or damaged."""
        with suppress(OSError):
            return (self.folder / name).read_bytes()
        if name not in self._bundle_of:  # another run may have bundled it since
            self._bundle_of = Bundled(self.folder, name)._bundle_of
        with suppress(*_DAMAGE):
            bundle = self._bundle_of[name]
            start, size = _index_of(bundle)[name]
            with bundle.open("rb") as file:
                file.seek(start)
                return file.read(size)
        return b""

    def write(self, name: str, content: bytes) -> None:
        """Writes a loose file."""
        with replacing(self.folder / name) as partial:
            partial.write_bytes(content)
        self.loose.add(name)

    def delete(self, names: Collection[str]) -> None:
        """Deletes these files. Any that are bundled make all the others be bundled afresh."""
        if not self._bundle_of.keys().isdisjoint(names):
            self.bundle(self.names.difference(names), in_place_of=set(self._bundle_of.values()))
        for name in self.loose.intersection(names):
            (self.folder / name).unlink(missing_ok=True)
        self.loose.difference_update(names)

    def bundle_all(self) -> None:
        """Leaves one bundle."""
        self.bundle(self.names, in_place_of=set(self._bundle_of.values()))

    def bundle(self, names: Collection[str], in_place_of: Collection[Path] = ()) -> None:
        """Moves these files into a new bundle. Nothing is removed until that is whole."""
        bundle = self.folder / _BUNDLES.replace("*", uuid.uuid4().hex[:12])
        with replacing(bundle) as partial, zipfile.ZipFile(partial, "w") as archive:
            for name in sorted(names):
                archive.writestr(zipfile.ZipInfo(name), self.read(name))
        self._bundle_of = {name: old for name, old in self._bundle_of.items() if old not in in_place_of}
        self._bundle_of |= dict.fromkeys(names, bundle)
        for path in (*in_place_of, *(self.folder / name for name in self.loose.intersection(names))):
            path.unlink(missing_ok=True)
        self.loose = self.loose.difference(names)


@lru_cache(maxsize=256)
def _index_of(bundle: Path) -> dict[str, tuple[int, int]]:
    """Where each file starts in a bundle, and its size. Opening the zip file for each would take far longer."""
    with zipfile.ZipFile(bundle) as archive:
        return {
            each.filename: (each.header_offset + len(each.FileHeader()), each.file_size) for each in archive.infolist()
        }
