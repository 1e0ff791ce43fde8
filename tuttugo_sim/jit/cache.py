"""The disk cache of compiled kernels and solved tables. Losing it costs only time."""

import atexit
import hashlib
import json
import os
import pickle
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

from ..base.errors import InputError
from ..base.files import replacing

T = TypeVar("T")

_UNDER_THE_GAMES = ("base", "jit", "measure", "plugins", "engine")
_sources: dict[Path, str] = {}
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def digest(*parts: object) -> str:
    """A short name for JSON-like data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:24]


def source_digest(module: str) -> str:
    """A hash of the sources that the games are built on, and of all those of the game that `module` belongs to.

    numba's own cache misses an edit to a helper in another file. The sources count as they were when first asked for.
    """
    folders, parts = [Path(__file__).parents[1] / name for name in _UNDER_THE_GAMES], module.split(".")
    if parts[1:2] == ["games"]:
        folders.append(Path(sys.modules[".".join(parts[:3])].__path__[0]))
    return digest([_sources.get(each) or _sources.setdefault(each, _digest_now(each)) for each in folders])


def _digest_now(folder: Path) -> str:
    return digest([path.read_text("utf-8") for path in sorted(folder.rglob("*.py"))])


def refuse_changed_sources() -> None:
    """Code that is read from now on would be mixed with code in memory, and kept under the old sources' name."""
    if any(_digest_now(each) != first for each, first in list(_sources.items())):
        raise InputError("tuttugo-sim has changed on disk since it was imported. Restart Python.")


@cache
def folder() -> Path:
    """The first writable place among the user's choice, their cache folder and the temporary one."""
    chosen = os.environ.get("TUTTUGO_SIM_CACHE") or os.environ.get("NUMBA_CACHE_DIR")
    user = os.getuid() if hasattr(os, "getuid") else None
    with suppress(OSError, RuntimeError):
        return _writable(Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("tuttugo-sim"))
    with suppress(OSError):
        shared = _writable(Path(tempfile.gettempdir()) / f"tuttugo-sim-{user}")
        # Machine code is loaded from here, so nobody else may be able to write to it.
        if user is None or (shared.lstat().st_uid == user and not shared.lstat().st_mode & 0o022):
            return shared
    private = tempfile.mkdtemp(prefix="tuttugo-sim-")
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    return Path(private)


def _writable(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=path).close()
    return path


def load(name: str) -> bytes | None:
    """What was saved under `name`, or None if it is missing or damaged."""
    try:
        stored = (folder() / name).read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    return content if hashlib.sha256(content).digest() == checksum else None


def save(name: str, content: bytes) -> None:
    with suppress(OSError), replacing(folder() / name) as partial:
        partial.write_bytes(hashlib.sha256(content).digest() + content)


def kept(name: str, make: Callable[[], T]) -> T:
    """What `make` returns, made only once on this machine. Like the machine code beside it, it is trusted."""
    if (stored := load(name)) is not None:
        return cast(T, pickle.loads(zlib.decompress(stored)))
    refuse_changed_sources()
    made = make()
    save(name, zlib.compress(pickle.dumps(made), 1))
    return made
