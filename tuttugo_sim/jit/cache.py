"""The disk cache of compiled kernels and solved tables. Losing it costs only time.

An entry's name includes a hash of the code that made it, so an edit never meets a stale entry.
"""

import hashlib
import json
import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from ..base import progress
from ..base.files import replacing
from .sources import imported_code, refuse_changed_sources, sources_for

T = TypeVar("T")

_GZIP = 31  # zlib's name for the format that has a checksum and a length


def digest(*parts: object) -> str:
    """A short name for JSON-like data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:24]


@cache
def source_digest(module: str) -> str:
    """A hash that changes with any edit that could change the results of the game that `module` belongs to."""
    return digest({name: source.digest for name, source in sources_for(module).items()})


def code_digest(*modules: str) -> str:
    """A hash of the code that `modules` are built from. A comment, or a module that they never import, leaves it be.

    Parsing that code would slow every command down, so the hash is itself cached, under the sources' exact text.
    """
    name = f"digests/{digest(modules, *map(source_digest, modules))}"
    hashed: str | None = load(name)
    if hashed is None:
        hashed = digest(imported_code(modules))
        save(name, hashed)
    return hashed


def folder() -> Path:
    """Where the cache is: the folder that the user has chosen, or else their usual cache folder."""
    chosen = os.environ.get("TUTTUGO_SIM_CACHE") or os.environ.get("NUMBA_CACHE_DIR")
    if chosen:
        return Path(chosen).expanduser()
    return platformdirs.user_cache_path("tuttugo-sim")


def has(name: str) -> bool:
    """Whether anything is saved under `name`."""
    with suppress(OSError, RuntimeError):
        return (folder() / name).is_file()
    return False


def load(name: str) -> Any:
    """What was saved under `name`, or None if it is missing or damaged. Like the machine code, it is trusted."""
    try:
        return pickle.loads(zlib.decompress((folder() / name).read_bytes(), _GZIP))
    except (OSError, RuntimeError, zlib.error):  # RuntimeError: the user has no home folder
        return None


def save(name: str, value: object) -> bool:
    """Stores a value under `name`, and returns whether the cache could be written."""
    with suppress(OSError, RuntimeError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)  # private, because machine code is loaded from it
        with replacing(folder() / name) as partial:
            partial.write_bytes(zlib.compress(pickle.dumps(value), 1, _GZIP))
        return True
    return False


def before_compiling() -> None:
    """Tells the user why they must wait. It raises if the code on disk is no longer that in memory."""
    refuse_changed_sources()
    if save("kernels/writable", True):
        progress.tell_once("Compiling for this machine; later runs skip this.")
    else:
        progress.tell_once("Compiling. The cache cannot be written: set TUTTUGO_SIM_CACHE to a folder that can.")


def kept(name: str, make: Callable[[], T]) -> T:
    """What `make` returns, made only once on this machine.

    `name` must change with all the data that `make` is given. The code of its module is added here.
    """
    name = f"{name}-{code_digest(make.__module__)}"
    made: T | None = load(name)
    if made is None:
        refuse_changed_sources()
        made = make()
        save(name, made)
    return made
