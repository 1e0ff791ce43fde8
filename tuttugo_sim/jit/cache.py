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
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

from ..base.files import replacing
from .sources import code_hash, folders_for, refuse_changed_sources

T = TypeVar("T")

_CHECKSUM_SIZE = hashlib.sha256().digest_size


def digest(*parts: object) -> str:
    """A short name for JSON-like data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:24]


def source_digest(module: str) -> str:
    """A hash that changes with any edit that could change the results of the game that `module` belongs to."""
    return digest([each.text_hash for each in folders_for(module)])


def code_digest(*modules: str) -> str:
    """A hash of the code that `modules` are built from. A comment, or a module that they never import, leaves it be.

    Parsing that code would slow every command down, so the hash is itself cached, under the sources' exact text.
    """
    name = f"digests/{digest(modules, *map(source_digest, modules))}"
    stored = load(name)
    if stored is None:
        stored = code_hash(modules).encode()
        save(name, stored)
    return stored.decode()


def folder() -> Path:
    """Where the cache is: the folder that the user has chosen, or else their usual cache folder."""
    chosen = os.environ.get("TUTTUGO_SIM_CACHE") or os.environ.get("NUMBA_CACHE_DIR")
    if chosen:
        return Path(chosen).expanduser()
    return platformdirs.user_cache_path("tuttugo-sim")


def load(name: str) -> bytes | None:
    """What was saved under `name`, or None if it is missing or damaged."""
    try:
        stored = (folder() / name).read_bytes()
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder
        return None
    checksum, content = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    return content if hashlib.sha256(content).digest() == checksum else None


def save(name: str, content: bytes) -> None:
    """Store `content` under `name`. If the cache cannot be written, nothing is stored."""
    with suppress(OSError, RuntimeError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)  # private, because machine code is loaded from it
        with replacing(folder() / name) as partial:
            partial.write_bytes(hashlib.sha256(content).digest() + content)


def kept(name: str, make: Callable[[], T]) -> T:
    """What `make` returns, made only once on this machine. Like the machine code beside it, it is trusted.

    `name` must change with all the data that `make` is given. The code of its module is added here.
    """
    name = f"{name}-{code_digest(make.__module__)}"
    stored = load(name)
    if stored is not None:
        return cast(T, pickle.loads(zlib.decompress(stored)))
    refuse_changed_sources()
    made = make()
    save(name, zlib.compress(pickle.dumps(made), 1))
    return made
